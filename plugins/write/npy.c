#include "rows.h"

enum { PREAMBLE = 10, ALIGNMENT = 64 };

typedef struct {
    const WfValue *value;
} Args;

static void put_row(void *, const WfTable *table, size_t position, Buffer *buffer)
{
    size_t row = table->keys->order[position];
    char *at = room(buffer, table->width * sizeof(double));
    for (size_t j = 0; j < table->width; j++)
        memcpy(at + j * sizeof(double), table->columns[j].numbers + row, sizeof(double));
    buffer->length += table->width * sizeof(double);
}

static void put_matrix_row(void *format, const WfTable *table, size_t position, Buffer *buffer)
{
    const WfMatrix *matrix = format;
    put_bytes(buffer, wf_row(matrix, table->keys->order[position]), matrix->width * sizeof(double));
}

static Buffer header_of(WfCall *call, size_t rows, size_t width)
{
    const char *shape =
        wf_format(call, "{'descr': '%cf8', 'fortran_order': False, 'shape': (%zu, %zu), }",
                  __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<', rows, width);
    size_t length = wf_chunks(PREAMBLE + strlen(shape) + 1, ALIGNMENT) * ALIGNMENT - PREAMBLE;
    Buffer header = {call};
    put_bytes(&header,
              (const uint8_t[PREAMBLE]){0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, (uint8_t)length, 0},
              PREAMBLE);
    put_bytes(&header, wf_format(call, "%-*s\n", (int)length - 1, shape), length);
    return header;
}

static bool write_table(WfCall *call, const WfTable *table)
{
    WfTable *numbers = wf_table_new(call, table->keys);
    WfTexts text = {0};
    for (const WfColumn *c = table->columns; c < table->columns + table->width; c++) {
        if (c->numbers)
            wf_table_add(numbers, *c);
        else
            wf_texts_add(call, &text, c->name);
    }
    if (numbers->width == 0)
        return wf_fail(call, "the table has no number columns; write it as .csv");
    if (text.count)
        wf_note(call, "an array holds only numbers, so it lacks %s", wf_list(call, text, SIZE_MAX));
    return write_rows(
        (Rows){header_of(call, numbers->rows, numbers->width), numbers, put_row, NULL, ""});
}

static bool run(WfCall *call, const void *args, void *)
{
    const void *value = ((const Args *)args)->value;
    if (wf_type(value) != WF_MATRIX)
        return write_table(call, wf_convert(call, value, WF_TABLE));
    const WfMatrix *matrix = value;
    return write_rows((Rows){header_of(call, matrix->rows, matrix->width),
                             wf_table_new(call, matrix->keys), put_matrix_row, (void *)matrix, "",
                             matrix->width});
}

const WfOp write_npy = {
    .name = "write.npy",
    .revision = 1,
    .summary = "Writes a table's numbers as a NumPy array of doubles, without ids or names.",
    .example = "scaled.npy: scaled",
    WF_ARGS(Args, WF_PORT(Args, value, "What to write. Rows keep the input's order.",
                          WF_ACCEPTS(WF_TABLE | WF_MATRIX))),
    .run = run,
};
