/* Writing a table row by row, in the input's order, with the rows formatted on all threads. */
#pragma once

#include <string.h>
#include <wardflow/plugin.h>

enum { NAMES, LABELS };

#define WRITABLE (WF_TABLE | WF_GRAPH | WF_TREE)

#define HEADINGS(Struct)                                                                           \
    WF_PARAM(Struct, headings,                                                                     \
             "Whether a column that has a label is headed by its name or by that.",                \
             WF_CHOICES("names", "labels"))

typedef struct {
    WfCall *call;
    char *bytes;
    size_t length, capacity;
} Buffer;

/* Where to put up to `more` bytes; the caller then adds to the length. */
static inline char *room(Buffer *buffer, size_t more)
{
    if (!buffer->bytes || buffer->length + more > buffer->capacity) {
        buffer->capacity = 2 * (buffer->length + more);
        buffer->bytes = wf_grow(buffer->call, buffer->bytes, buffer->capacity, 1);
    }
    return buffer->bytes + buffer->length;
}

static inline void put_byte(Buffer *buffer, char byte)
{
    *room(buffer, 1) = byte;
    buffer->length++;
}

static inline void put_number(Buffer *buffer, double number)
{
    char *at = room(buffer, WF_NUMBER_WIDTH);
    buffer->length += wf_number_write(at, number);
}

/* Up to WF_NUMBERS_AT_ONCE numbers, each followed by the separator. */
static inline void put_run(Buffer *buffer, const double *numbers, size_t count, char separator)
{
    char *at = room(buffer, count * WF_NUMBER_WIDTH);
    buffer->length += wf_numbers_write(at, numbers, count, separator);
}

static inline void put_bytes(Buffer *buffer, const void *bytes, size_t count)
{
    memcpy(room(buffer, count), bytes, count);
    buffer->length += count;
}

static inline void put_string(Buffer *buffer, const char *text)
{
    put_bytes(buffer, text, strlen(text));
}

/* A value as it is written: a table whose ids, if they have a name, are its first column. */
const WfTable *table_to_write(WfCall *call, const void *value, int headings);

/* Appends the row that is written in this position. Runs on any thread. */
typedef void PutRow(void *format, const WfTable *table, size_t position, Buffer *buffer);

/* A document: `head`, each row of the table (which may be NULL), then `tail`. */
typedef struct {
    Buffer head;
    const WfTable *table;
    PutRow *put_row;
    void *format;
    const char *tail;
    size_t more_cells; /* about how many a row has besides the table's */
} Rows;

/* Where bytes go. `take` returns false if it could not write them all. It runs on any thread, but
 * on one at a time. */
typedef struct {
    bool (*take)(void *to, const char *bytes, size_t count);
    void *to;
} Sink;

bool stream_rows(Rows rows, Sink sink);

/* Streams to the step's output, and reports any failure. */
bool write_rows(Rows rows);
