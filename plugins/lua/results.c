/* What a script returns becomes a value only after it is checked, since later steps trust values.
 * The Lua library lies within a script's reach, so what comes from it is checked too. */
#include <string.h>

#include "values.h"

/* The library takes a table apart into these, which lie on the stack from `at`. */
enum { IDS, NAMES, COLUMNS, CODES, ROWS, PARTS };

typedef struct {
    int at;
    const WfKeys *keys;
    size_t width;
    const uint32_t *rows; /* to take from each column, if the table was filtered */
    size_t reach;         /* how long the columns must then be */
} Parts;

/* The positions take the place of their column on the stack. */
static void read_rows(lua_State *L, Parts *parts)
{
    const Array *given = array_numbers_for(L, parts->at + ROWS, parts->keys->count, NULL);
    uint32_t *rows = sandbox_scratch(L, parts->keys->count, sizeof *rows);
    for (size_t i = 0; i < parts->keys->count; i++) {
        rows[i] = checked_position(L, array_cell(given, 0, i), UINT32_MAX);
        parts->reach = wf_max(parts->reach, (size_t)rows[i] + 1);
    }
    parts->rows = rows;
    lua_replace(L, parts->at + ROWS);
}

static Parts take_apart(lua_State *L, int index, const WfField *field)
{
    Parts parts = {lua_gettop(L) + 1};
    push_from_library(L, "unwrap");
    lua_pushvalue(L, index);
    lua_pushstring(L, field->name);
    lua_pushstring(L, wf_type_name(field->type));
    lua_call(L, 3, PARTS);
    parts.keys = array_column(L, parts.at + IDS)->keys[ALONG];
    luaL_argcheck(L, parts.keys, index, "has no ids");
    for (int part = NAMES; part <= CODES; part++)
        luaL_checktype(L, parts.at + part, LUA_TTABLE);
    parts.width = lua_rawlen(L, parts.at + NAMES);
    if (!lua_isnil(L, parts.at + ROWS))
        read_rows(L, &parts);
    return parts;
}

/* Leaves the j-th name and column on the stack, in place of the last. With `whole`, numbers
 * that the script has not changed keep all their rows, and the caller takes parts->rows of them. */
static const Array *part_column(lua_State *L, const Parts *parts, size_t j, const char **name,
                                bool *whole)
{
    lua_settop(L, parts->at + PARTS - 1);
    lua_rawgeti(L, parts->at + NAMES, (lua_Integer)j + 1);
    *name = sandbox_text(L, -1, "a column's name");
    sandbox_charge(L, (double)strlen(*name));
    lua_rawgeti(L, parts->at + COLUMNS, (lua_Integer)j + 1);
    const Array *cells = array_column(L, -1);
    if (!parts->rows)
        return array_align(L, -1, ALONG, parts->keys->count, parts->keys);
    if (cells->count[ALONG] < parts->reach)
        sandbox_error(L, "the column '%s' is too short", *name);
    if (whole && (*whole = cells->source && cells->numbers))
        return cells;
    return array_gather(L, -1, ALONG, parts->keys->count, parts->rows, parts->keys);
}

static const char **copy_text(lua_State *L, const WfTable *table, const Array *cells)
{
    size_t bytes = 0;
    for (size_t i = 0; i < table->rows; i++)
        bytes += cells->text[i] ? strlen(cells->text[i]) + 1 : 0;
    sandbox_charge(L, (double)bytes);
    const char **text = WF_NEW(table, const char *, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        text[i] = wf_text(table, cells->text[i]);
    return text;
}

static double *copy_numbers(lua_State *L, const WfTable *table, const char *name,
                            const Array *cells)
{
    double *numbers = WF_NEW(table, double, table->rows);
    for (size_t i = 0; i < table->rows; i++) {
        numbers[i] = array_cell(cells, 0, i);
        if (isinf(numbers[i]))
            sandbox_error(L, "'%s' of '%s' is infinite", name, table->keys->id[i]);
    }
    return numbers;
}

static void add_column(lua_State *L, WfTable *table, const char *name, const Array *cells,
                       bool whole)
{
    WfColumn column = cells->columns ? *cells->columns : (WfColumn){0};
    column.name = name;
    if (cells->source && !whole) {
        wf_table_add_from(table, cells->source, &column, NULL);
        return;
    }
    sandbox_charge(L, (double)table->rows * sizeof(double));
    column.text = cells->text ? copy_text(L, table, cells) : NULL;
    column.numbers = cells->text ? NULL
                     : whole     ? WF_NEW(table, double, table->rows)
                                 : copy_numbers(L, table, name, cells);
    wf_table_add(table, column);
}

typedef struct {
    const WfTable *table;
    const uint32_t *rows;
    const double **whole; /* by column; NULL for one that is filled already */
} Taking;

static void take_rows(void *context, WfRange column)
{
    const Taking *job = context;
    const double *whole = job->whole[column.begin];
    double *numbers = (double *)job->table->columns[column.begin].numbers;
    for (size_t i = 0; whole && i < job->table->rows; i++)
        numbers[i] = whole[job->rows[i]];
}

static const WfTable *table_at(lua_State *L, int index, const WfField *field)
{
    Parts parts = take_apart(L, index, field);
    WfCall *call = sandbox_charge(L, (double)parts.width * sizeof(double *));
    WfTable *table = wf_table_new(call, parts.keys);
    Taking taking = {table, parts.rows, WF_NEW(call, const double *, parts.width)};
    for (size_t j = 0; j < parts.width; j++) {
        const char *name = NULL;
        bool whole = false;
        const Array *cells = part_column(L, &parts, j, &name, &whole);
        if (wf_table_find(table, name))
            sandbox_error(L, "the column '%s' is repeated", name);
        add_column(L, table, name, cells, whole);
        taking.whole[j] = whole ? cells->numbers : NULL;
    }
    if (parts.rows && !wf_parallel(call, parts.width, 1, take_rows, &taking))
        sandbox_error(L, "stopped");
    return table;
}

static void check_nested(lua_State *L, const WfClasses *classes, const WfLevel *level)
{
    const WfLevel *above = level - 1;
    uint32_t *parent = sandbox_scratch(L, level->count, sizeof *parent);
    memset(parent, 0xff, level->count * sizeof *parent);
    for (size_t i = 0; i < classes->rows; i++) {
        uint32_t own = level->of[i];
        if (own == WF_NO_CLASS)
            continue;
        if (above->of[i] == WF_NO_CLASS ||
            (parent[own] != WF_NO_CLASS && parent[own] != above->of[i]))
            sandbox_error(L, "%s '%s' does not lie within one %s", level->name, level->code[own],
                          above->name);
        parent[own] = above->of[i];
    }
}

/* Each column holds positions in that level's list of codes. */
static const WfClasses *classes_at(lua_State *L, int index, const WfField *field)
{
    Parts parts = take_apart(L, index, field);
    if (parts.width == 0)
        sandbox_error(L, "classes need at least one column");
    WfClasses *classes = wf_classes_new(sandbox_charge(L, 0), parts.keys);
    for (size_t j = 0; j < parts.width; j++) {
        const char *name = NULL;
        part_column(L, &parts, j, &name, NULL);
        const Array *of = array_numbers(L, -1);
        lua_rawgeti(L, parts.at + CODES, (lua_Integer)j + 1);
        luaL_checktype(L, -1, LUA_TTABLE);
        size_t count = lua_rawlen(L, -1);
        sandbox_charge(L, 32.0 * (double)(count + classes->rows));
        WfLevel *level = wf_classes_add_level(classes, name, count);
        for (size_t c = 0; c < count; c++) {
            lua_rawgeti(L, -1, (lua_Integer)c + 1);
            const char *code = sandbox_text(L, -1, "a class");
            if (strlen(code) > 200)
                sandbox_error(L, "a class's code may have at most 200 bytes");
            level->code[c] = wf_text(classes, code);
            lua_pop(L, 1);
        }
        for (size_t i = 0; i < classes->rows; i++) {
            double position = array_cell(of, 0, i);
            level->of[i] = isnan(position) ? WF_NO_CLASS : checked_position(L, position, count);
        }
        if (j > 0)
            check_nested(L, classes, level);
    }
    return classes;
}

static const WfMatrix *matrix_of(lua_State *L, const Array *array)
{
    if (array->source)
        return array->source;
    size_t rows = array->count[DOWN], width = array->count[ALONG];
    const WfKeys *keys = array->keys[DOWN], *names = array->keys[ALONG];
    if (!keys || !names || rows == 0 || width == 0)
        sandbox_error(L, "a matrix needs rows with ids and columns with names");
    WfCall *call = sandbox_charge(L, ((double)rows + 16) * (double)width * sizeof(double));
    WfColumn *columns = WF_NEW(call, WfColumn, width);
    for (size_t j = 0; j < width; j++)
        columns[j] = array->columns ? array->columns[j] : (WfColumn){.name = names->id[j]};
    WfMatrix *matrix = wf_matrix_new(call, keys, width, columns);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < width; j++)
            if (!isfinite(wf_row(matrix, i)[j] = array_cell(array, i, j)))
                sandbox_error(L, "'%s' of '%s' is %f, but a matrix must be finite", names->id[j],
                              keys->id[i], array_cell(array, i, j));
    return matrix;
}

const void *result_at(lua_State *L, int index, const WfField *field)
{
    if (lua_isnil(L, index) && !field->optional)
        sandbox_error(L, "run did not return its result '%s'", field->name);
    if (lua_isnil(L, index))
        return NULL;
    const Array *array = luaL_testudata(L, index, ARRAY);
    if (field->type == WF_MATRIX && array && array->matrix)
        return matrix_of(L, array);
    if (field->type == WF_MATRIX)
        return wf_convert(sandbox_of(L)->call, table_at(L, index, field), WF_MATRIX);
    if (field->type == WF_TABLE)
        return table_at(L, index, field);
    if (field->type == WF_CLASSES)
        return classes_at(L, index, field);
    if (!luaL_testudata(L, index, VALUE) || wf_type(value_at(L, index, WF_ANY)) != field->type)
        sandbox_error(L, "the result '%s' must be a %s", field->name, wf_type_name(field->type));
    return value_at(L, index, WF_ANY);
}
