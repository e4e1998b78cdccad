#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <wardflow/plugin.h>

enum { CELLS_AT_ONCE = 1 << 15, CHUNKS_AT_ONCE = 32 };

typedef struct {
    const WfValue *value;
} Args;

typedef struct {
    char *text;
    size_t length;
} Buffer;

typedef struct {
    WfCall *call;
    const WfTable *table;
    size_t first;
    Buffer buffers[CHUNKS_AT_ONCE];
} Job;

static char *room(WfCall *call, Buffer *buffer, size_t more)
{
    buffer->text = wf_grow(call, buffer->text, buffer->length + more, 1);
    return buffer->text + buffer->length;
}

static void put_text(WfCall *call, Buffer *buffer, const char *text)
{
    text = text ? text : "";
    char *at = room(call, buffer, 2 * strlen(text) + 3);
    bool quoted = strpbrk(text, ",\"\r\n") != NULL;
    if (quoted)
        *at++ = '"';
    for (; *text; *at++ = *text++)
        if (*text == '"')
            *at++ = '"';
    if (quoted)
        *at++ = '"';
    *at++ = ',';
    buffer->length = (size_t)(at - buffer->text);
}

static void format_rows(void *context, WfRange range)
{
    Job *job = context;
    const WfTable *table = job->table;
    Buffer buffer = {job->buffers[range.chunk].text, 0};
    for (size_t p = job->first + range.begin; p < job->first + range.end; p++) {
        size_t row = table->keys->order[p];
        if (table->keys->name)
            put_text(job->call, &buffer, table->keys->id[row]);
        for (const WfColumn *c = table->columns; c < table->columns + table->width; c++) {
            if (c->text) {
                put_text(job->call, &buffer, c->text[row]);
                continue;
            }
            char *at = room(job->call, &buffer, WF_NUMBER_WIDTH);
            buffer.length += wf_number_write(at, c->numbers[row]);
            buffer.text[buffer.length++] = ',';
        }
        buffer.text[buffer.length - 1] = '\n';
    }
    job->buffers[range.chunk] = buffer;
}

static bool run(WfCall *call, const void *args, void *results)
{
    (void)results;
    const WfTable *table = wf_convert(call, ((const Args *)args)->value, WF_TABLE);
    Buffer header = {0};
    if (table->keys->name)
        put_text(call, &header, table->keys->name);
    for (size_t j = 0; j < table->width; j++)
        put_text(call, &header, table->columns[j].name);
    if (header.length == 0)
        return wf_fail(call, "the table has no columns");
    header.text[header.length - 1] = '\n';

    FILE *file = fopen(wf_output_path(call), "wb");
    bool written = file && fwrite(header.text, header.length, 1, file) == 1;
    size_t grain = CELLS_AT_ONCE / (table->width + 1) + 1;
    for (Job job = {.call = call, .table = table}; written && job.first < table->rows;) {
        size_t count = wf_min(table->rows - job.first, grain * CHUNKS_AT_ONCE);
        wf_parallel(call, count, grain, format_rows, &job);
        for (size_t c = 0; written && c < wf_chunks(count, grain); c++)
            written = fwrite(job.buffers[c].text, job.buffers[c].length, 1, file) == 1;
        job.first += count;
    }
    written &= file && fclose(file) == 0;
    return written || wf_fail(call, "cannot write %s: %s", wf_output_name(call), strerror(errno));
}

const WfOp write_csv = {
    .name = "write.csv",
    .revision = 1,
    .summary = "Writes comma-separated text, with numbers that read back exactly.",
    .example = "vectors.csv: spectrum.vectors",
    WF_ARGS(Args,
            WF_PORT(Args, value, "What to write.", WF_ACCEPTS(WF_TABLE | WF_GRAPH | WF_TREE))),
    .run = run,
};
