/* The engine's values, on their way into and out of a script. */
#pragma once

#include "array.h"

/* A value that is neither a table nor a matrix, held as a pointer. */
#define VALUE "wardflow value"

/* values.c. The value must outlive the script's run. Its cells are not copied. */
void push_value(lua_State *L, const void *value);
const void *value_at(lua_State *L, int index, unsigned types);

/* The whole matrix. The keys that name its columns belong to the call. */
Array matrix_view(WfCall *call, const WfMatrix *matrix);

/* Adds the functions that make values to the table on top of the stack. */
void values_open(lua_State *L);

/* links.c: adds the methods of graphs, distances and similarities to the table on top, and
 * wf.graph to the one below. */
void links_open(lua_State *L);

/* results.c. What a script returned at an index, as a value of the call. */
const void *result_at(lua_State *L, int index, const WfField *field);

/* Pushes a function that lua/wardflow.lua returned. */
static inline void push_from_library(lua_State *L, const char *name)
{
    lua_getfield(L, LUA_REGISTRYINDEX, LIBRARY_CHUNK);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}
