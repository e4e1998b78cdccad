/* Columns and matrices as scripts see them: read-only, and views where they can be. */
#pragma once

#include "sandbox.h"

#define ARRAY "column or matrix"

enum { DOWN, ALONG };

/* Cell (i, j) lies at i * step[DOWN] + j * step[ALONG]. A column is held as one line: its cells
 * run ALONG. One of a matrix's steps is 1. */
typedef struct {
    size_t count[2], step[2];
    const WfKeys *keys[2]; /* either may be NULL, and then goes by position */
    bool matrix;
    const double *numbers;
    const char *const *text; /* instead of numbers; only in a column */
    const WfColumn *columns; /* the labels and roles that it came with, or NULL */
    const void *source;      /* the table or matrix that it is an unchanged view of, or NULL */
} Array;

static inline Array array_line(size_t count, const WfKeys *keys, const double *numbers)
{
    return (Array){{1, count}, {0, 1}, {NULL, keys}, .numbers = numbers};
}

static inline double array_cell(const Array *array, size_t i, size_t j)
{
    return array->numbers[i * array->step[DOWN] + j * array->step[ALONG]];
}

/* Sets line i's cells side by side. */
static inline void array_copy_line(const Array *array, size_t i, double *restrict to)
{
    const double *from = array->numbers + i * array->step[DOWN];
    for (size_t j = 0, count = array->count[ALONG], step = array->step[ALONG]; j < count; j++)
        to[j] = from[j * step];
}

static inline int push_cell(lua_State *L, const Array *column, size_t position)
{
    if (column->text)
        lua_pushstring(L, column->text[position]);
    else
        lua_pushnumber(L, array_cell(column, 0, position));
    return 1;
}

/* Pushes a view, which keeps alive the Lua value at `parent` unless that is 0. */
Array *array_view(lua_State *L, Array view, int parent);

/* Pushes an array with the shape and ids of `like`, and returns its cells to fill in, by rows. */
double *array_new(lua_State *L, const Array *like);

const Array *array_numbers(lua_State *L, int index);
const Array *array_column(lua_State *L, int index);
Array array_transposed(const Array *array);

/* Pushes a copy of the array at an index, with only these positions along an axis. */
const Array *array_gather(lua_State *L, int index, int axis, size_t count,
                          const uint32_t *positions, const WfKeys *keys);

/* The array at an index, with an axis matched to the given ids, or checked for length if either
 * side has none. A rearranged copy takes its place on the stack. */
const Array *array_align(lua_State *L, int index, int axis, size_t count, const WfKeys *keys);

/* The same, for a column of numbers. */
const Array *array_numbers_for(lua_State *L, int index, size_t count, const WfKeys *keys);

/* Pushes a column of the ids. */
void push_ids(lua_State *L, const WfKeys *keys);

/* keys.c: the position of an id, or WF_NO_ROW. */
uint32_t keys_find(lua_State *L, const WfKeys *keys, const char *id);

/* The position that the id or number at an index stands for. Raises an error if there is none. */
size_t keys_position(lua_State *L, int index, size_t count, const WfKeys *keys);

/* A position that a script holds as a number, counting from 1. */
uint32_t checked_position(lua_State *L, double position, size_t count);

/* Pushes and returns wf_suggest's text. */
const char *push_suggestion(lua_State *L, const char *word, WfTexts names);

/* methods.c: adds the functions that make arrays to the table on top of the stack. */
void array_open(lua_State *L);

/* arithmetic.c and statistics.c: add methods to the table on top, and operators to the one below.
 */
void arithmetic_open(lua_State *L);
void statistics_open(lua_State *L);

/* rows.c: what wf.by_row is built on. */
int each_row(lua_State *L);

/* build.c: adds to the table on top. */
void build_open(lua_State *L);
