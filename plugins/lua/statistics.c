/* Reductions: a column gives a number, and a matrix one for each of its columns. Any missing
 * cell makes the answer missing. */
#include <glib.h>

#include "array.h"

enum { LANES = 16 };

typedef enum { SUM, MEAN, SD, LEAST, GREATEST } Reduction;
static const char *const REDUCTIONS[] = {"sum", "mean", "sd", "min", "max"};

/* Line i with its cells side by side, which may need a copy: something is pushed either way. */
static const double *push_packed(lua_State *L, const Array *lines, size_t i)
{
    if (lines->step[ALONG] == 1) {
        lua_pushnil(L);
        return lines->numbers + i * lines->step[DOWN];
    }
    double *x = sandbox_scratch(L, lines->count[ALONG], sizeof *x);
    array_copy_line(lines, i, x);
    return x;
}

WF_VECTORISED static bool is_complete(const double *x, size_t count)
{
    size_t present = 0;
    for (size_t i = 0; i < count; i++)
        present += !isnan(x[i]);
    return present == count && count > 0;
}

/* A Lua distance reduces a row for every pair of areas, so these run in a fixed number of lanes,
 * which gives the same bits with vectors of any width. */
#define FOLD(name, start, combined)                                                                \
    WF_VECTORISED static double name(const double *x, size_t count)                                \
    {                                                                                              \
        double lane[LANES], a = (start);                                                           \
        size_t whole = count - count % LANES;                                                      \
        for (size_t l = 0; l < LANES; l++)                                                         \
            lane[l] = a;                                                                           \
        for (size_t i = 0; i < whole; i += LANES)                                                  \
            _Pragma("GCC unroll 1") for (size_t l = 0; l < LANES; l++) lane[l] =                   \
                combined(lane[l], x[i + l]);                                                       \
        for (size_t l = 0; l < LANES; l++)                                                         \
            a = combined(a, lane[l]);                                                              \
        for (size_t i = whole; i < count; i++)                                                     \
            a = combined(a, x[i]);                                                                 \
        return a;                                                                                  \
    }
#define PLUS(a, b) ((a) + (b))
#define LESSER(a, b) ((((b) < (a)) | ((b) != (b))) ? (b) : (a))
#define GREATER(a, b) ((((b) > (a)) | ((b) != (b))) ? (b) : (a))

/* clang-format off */
FOLD(sum_of, 0, PLUS)
FOLD(least_of, INFINITY, LESSER)
FOLD(greatest_of, -INFINITY, GREATER)
/* clang-format on */

static double reduced(Reduction reduction, const double *x, size_t count)
{
    if (reduction == SUM)
        return sum_of(x, count);
    if (reduction >= LEAST && count > 0)
        return reduction == LEAST ? least_of(x, count) : greatest_of(x, count);
    if (!is_complete(x, count))
        return NAN;
    WfMoments moments = wf_moments(x, count);
    return reduction == MEAN ? moments.mean : moments.sd;
}

static int reduce(lua_State *L)
{
    Reduction reduction = (Reduction)lua_tointeger(L, lua_upvalueindex(1));
    const Array *array = array_numbers(L, 1);
    if (!array->matrix) {
        lua_pushnumber(L, reduced(reduction, push_packed(L, array, 0), array->count[ALONG]));
        return 1;
    }
    Array lines = array_transposed(array);
    Array shape = array_line(lines.count[DOWN], lines.keys[DOWN], NULL);
    double *answers = array_new(L, &shape);
    for (size_t i = 0; i < lines.count[DOWN]; i++) {
        answers[i] = reduced(reduction, push_packed(L, &lines, i), lines.count[ALONG]);
        lua_pop(L, 1);
    }
    return 1;
}

/* The column's cells, sorted or ranked by one of the engine's functions. */
static const double *push_ordered(lua_State *L, const WfKeys *keys,
                                  double *(*order)(const void *, const double *, size_t))
{
    size_t count = array_column(L, 1)->count[ALONG];
    const double *x = push_packed(L, array_numbers(L, 1), 0);
    Array shape = array_line(count, keys, NULL);
    double *cells = array_new(L, &shape);
    WfCall *call = sandbox_of(L)->call;
    const double *ordered = is_complete(x, count) ? order(call, x, count) : NULL;
    for (size_t i = 0; i < count; i++)
        cells[i] = ordered ? ordered[i] : NAN;
    wf_release(call, ordered);
    return cells;
}

static int ranks(lua_State *L)
{
    push_ordered(L, array_column(L, 1)->keys[ALONG], wf_ranks);
    return 1;
}

static int sorted(lua_State *L)
{
    push_ordered(L, NULL, wf_sorted);
    return 1;
}

/* One answer for each share given, from one sort. With none, the median. */
static int quantile(lua_State *L)
{
    if (lua_gettop(L) == 1)
        lua_pushnumber(L, 0.5);
    int last = lua_gettop(L);
    size_t count = array_column(L, 1)->count[ALONG];
    const double *x = push_ordered(L, NULL, wf_sorted);
    luaL_checkstack(L, last, NULL);
    for (int given = 2; given <= last; given++) {
        double p = luaL_checknumber(L, given);
        luaL_argcheck(L, p >= 0 && p <= 1, given, "must be from 0 to 1");
        lua_pushnumber(L, count ? wf_quantile(x, count, p, 7) : NAN);
    }
    return last - 1;
}

void statistics_open(lua_State *L)
{
    static const luaL_Reg methods[] = {
        {"ranks", ranks}, {"sorted", sorted}, {"quantile", quantile}, {"median", quantile}, {0}};
    luaL_setfuncs(L, methods, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(REDUCTIONS); i++) {
        lua_pushinteger(L, (lua_Integer)i);
        lua_pushcclosure(L, reduce, 1);
        lua_setfield(L, -2, REDUCTIONS[i]);
    }
}
