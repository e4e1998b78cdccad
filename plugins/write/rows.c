#include "rows.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>

enum { CELLS_AT_ONCE = 1 << 15, CHUNKS_AT_ONCE = 32 };

typedef struct {
    Rows rows;
    size_t first;
    Buffer buffers[CHUNKS_AT_ONCE];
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

const WfTable *table_to_write(WfCall *call, const void *value, int headings)
{
    const WfTable *source = wf_convert(call, value, WF_TABLE);
    WfTable *table = wf_table_new(call, source->keys);
    if (source->keys->name)
        wf_table_add(table, (WfColumn){.name = source->keys->name, .text = source->keys->id});
    for (size_t j = 0; j < source->width; j++)
        wf_table_add(table, source->columns[j]);
    if (headings == LABELS)
        head_by_labels(table);
    if (table->width == 0)
        wf_fail(call, "the table has no columns");
    return table->width ? table : NULL;
}

static void format_rows(void *context, WfRange range)
{
    Job *job = context;
    Buffer buffer = job->buffers[range.chunk];
    buffer.length = 0;
    for (size_t p = job->first + range.begin; p < job->first + range.end; p++)
        job->rows.put_row(job->rows.format, job->rows.table, p, &buffer);
    job->buffers[range.chunk] = buffer;
}

bool stream_rows(Rows rows, Sink sink)
{
    WfCall *call = rows.head.call;
    const WfTable *table = rows.table;
    Job job = {rows};
    for (size_t c = 0; c < CHUNKS_AT_ONCE; c++)
        job.buffers[c].call = call;
    bool written = !wf_failed(call) && sink.take(sink.to, rows.head.bytes, rows.head.length);
    while (written && table && job.first < table->rows) {
        size_t grain = CELLS_AT_ONCE / (table->width + 1) + 1;
        size_t count = wf_min(table->rows - job.first, grain * CHUNKS_AT_ONCE);
        written = wf_parallel(call, count, grain, format_rows, &job);
        for (size_t c = 0; written && c < wf_chunks(count, grain); c++)
            written = sink.take(sink.to, job.buffers[c].bytes, job.buffers[c].length);
        job.first += count;
        wf_progress(call, (double)job.first / (double)table->rows);
    }
    return written && sink.take(sink.to, rows.tail, strlen(rows.tail));
}

static bool to_file(void *file, const char *bytes, size_t count)
{
    return fwrite(bytes, 1, count, file) == count;
}

bool write_rows(Rows rows)
{
    WfCall *call = rows.head.call;
    FILE *file = fopen(wf_output_path(call), "wb");
    bool written = file && stream_rows(rows, (Sink){to_file, file});
    written &= file && fclose(file) == 0;
    return written || wf_fail(call, "cannot write %s: %s", wf_output_name(call), strerror(errno));
}
