#include "rows.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>

enum { CELLS_AT_ONCE = 1 << 13, CHUNKS_A_THREAD = 8, ROWS_FETCHED = 64, WRITTEN_AT_ONCE = 1 << 18 };

typedef struct {
    size_t count;
    Buffer *buffers;
} Batch;

/* One batch of rows is formatted while the one before is sent. */
typedef struct {
    Rows rows;
    Sink sink;
    size_t first, grain;
    Batch formatting, sending;
    bool sent;
    int cause; /* errno, from the thread that sent */
} Job;

/* A label that another column shares, as "Total" often is, keeps the name beside it. */
static void head_by_labels(WfTable *table)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
    WfColumn *end = table->columns + table->width;
    for (const WfColumn *c = table->columns; c < end; c++)
        if (!g_hash_table_add(seen, (void *)(c->label ? c->label : c->name)))
            g_hash_table_add(shared, (void *)(c->label ? c->label : c->name));
    for (WfColumn *c = table->columns; c < end; c++)
        if (c->label) {
            c->name = g_hash_table_contains(shared, c->label)
                          ? wf_format(table, "%s (%s)", c->label, c->name)
                          : c->label;
            c->label = NULL;
        }
}

/* Numbered rows are headed "row", which a column of the data may be too. */
static const char *id_heading(WfCall *call, const WfTable *table)
{
    const char *wanted = table->keys->name, *name = wanted;
    for (int n = 2; wf_table_find(table, name); n++)
        name = wf_format(call, "%s_%d", wanted, n);
    if (name != wanted)
        wf_note(call, "headed the ids '%s', since a column is named '%s'", name, wanted);
    return name;
}

const WfTable *table_to_write(WfCall *call, const void *value, int headings)
{
    const WfTable *source = wf_convert(call, value, WF_TABLE);
    WfTable *table = wf_table_new(call, source->keys);
    if (source->keys->name)
        wf_table_add(table, (WfColumn){.name = id_heading(call, source), .text = source->keys->id});
    for (size_t j = 0; j < source->width; j++)
        wf_table_add(table, source->columns[j]);
    if (headings == LABELS)
        head_by_labels(table);
    if (table->width == 0)
        wf_fail(call, "the table has no columns");
    return table->width ? table : NULL;
}

/* Asked for together, cells come from memory side by side, in whatever order the rows are. */
static void fetch_rows(const WfTable *table, size_t first, size_t end)
{
    const uint32_t *order = table->keys->order;
    for (const WfColumn *c = table->columns; c < table->columns + table->width; c++) {
        const volatile double *numbers = c->numbers;
        for (size_t p = first; numbers && p < end; p++)
            (void)numbers[order[p]];
        for (size_t p = first; c->text && p < end; p++)
            if (c->text[order[p]])
                (void)*(const volatile char *)c->text[order[p]];
    }
}

static void format_rows(const Job *job, size_t chunk)
{
    const WfTable *table = job->rows.table;
    size_t first = job->first + chunk * job->grain, end = wf_min(first + job->grain, table->rows);
    Buffer buffer = job->formatting.buffers[chunk];
    buffer.call = job->rows.head.call;
    buffer.length = 0;
    for (size_t p = first; p < end; p++) {
        if ((p - first) % ROWS_FETCHED == 0)
            fetch_rows(table, p, wf_min(p + ROWS_FETCHED, end));
        job->rows.put_row(job->rows.format, table, p, &buffer);
    }
    job->formatting.buffers[chunk] = buffer;
}

static void send_or_format(void *context, WfRange range)
{
    Job *job = context;
    if (range.begin > 0) {
        format_rows(job, range.begin - 1);
        return;
    }
    const Buffer *buffers = job->sending.buffers;
    for (size_t c = 0; job->sent && c < job->sending.count; c++)
        job->sent = job->sink.take(job->sink.to, buffers[c].bytes, buffers[c].length);
    job->cause = errno;
}

static bool stream_table(Rows rows, Sink sink)
{
    WfCall *call = rows.head.call;
    size_t at_once = CHUNKS_A_THREAD * (size_t)wf_threads(), total = rows.table->rows;
    Job job = {rows,
               sink,
               .grain = CELLS_AT_ONCE / (rows.table->width + rows.more_cells + 1) + 1,
               .formatting.buffers = WF_NEW(call, Buffer, at_once),
               .sending.buffers = WF_NEW(call, Buffer, at_once),
               .sent = true};
    while (job.sent && (job.first < total || job.sending.count)) {
        job.formatting.count = wf_min(wf_chunks(total - job.first, job.grain), at_once);
        if (!wf_parallel(call, 1 + job.formatting.count, 1, send_or_format, &job))
            return false;
        job.first = wf_min(job.first + at_once * job.grain, total);
        Batch ready = job.formatting;
        job.formatting = job.sending;
        job.sending = ready;
        wf_progress(call, (double)job.first / (double)total);
    }
    errno = job.cause;
    return job.sent;
}

bool stream_rows(Rows rows, Sink sink)
{
    return !wf_failed(rows.head.call) && sink.take(sink.to, rows.head.bytes, rows.head.length) &&
           (!rows.table || stream_table(rows, sink)) &&
           sink.take(sink.to, rows.tail, strlen(rows.tail));
}

static bool to_file(void *file, const char *bytes, size_t count)
{
    return fwrite(bytes, 1, count, file) == count;
}

bool write_rows(Rows rows)
{
    WfCall *call = rows.head.call;
    FILE *file = fopen(wf_output_path(call), "wb");
    /* The kernel takes large, aligned pieces in much less time. */
    if (file)
        setvbuf(file, WF_NEW(call, char, WRITTEN_AT_ONCE), _IOFBF, WRITTEN_AT_ONCE);
    bool written = file && stream_rows(rows, (Sink){to_file, file});
    written &= file && fclose(file) == 0;
    return written || wf_fail(call, "cannot write %s: %s", wf_output_name(call), strerror(errno));
}
