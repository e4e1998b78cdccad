/* Whole-column arithmetic and matrix products. Operands are matched by id and by name. */
#include <cblas.h>
#include <glib.h>
#include <lualib.h>
#include <string.h>

#include "array.h"

enum { ROWS_AT_ONCE = 256 };

typedef void Loop(size_t count, const double *x, size_t x_step, const double *y, size_t y_step,
                  double *restrict out);

/* The first two loops are the common cases, which the compiler can vectorise. */
#define LOOP(name, formula)                                                                        \
    WF_VECTORISED static void name(size_t count, const double *x, size_t x_step, const double *y,  \
                                   size_t y_step, double *restrict out)                            \
    {                                                                                              \
        size_t j = 0;                                                                              \
        for (; x_step == 1 && y_step == 1 && j < count; j++) {                                     \
            double a = x[j], b = y[j];                                                             \
            out[j] = (formula);                                                                    \
        }                                                                                          \
        for (; x_step == 1 && y_step == 0 && j < count; j++) {                                     \
            double a = x[j], b = *y;                                                               \
            out[j] = (formula);                                                                    \
        }                                                                                          \
        for (; j < count; j++) {                                                                   \
            double a = x[j * x_step], b = y[j * y_step];                                           \
            out[j] = (formula);                                                                    \
        }                                                                                          \
    }

/* clang-format off */
LOOP(add, a + b)
LOOP(subtract, a - b)
LOOP(multiply, a * b)
LOOP(divide, a / b)
LOOP(raise_to, b == 2 ? a * a : pow(a, b))
LOOP(at_least, a < b || b != b ? b : a)
LOOP(at_most, a > b || b != b ? b : a)
LOOP(less, a < b)
LOOP(less_or_equal, a <= b)
LOOP(greater, a > b)
LOOP(greater_or_equal, a >= b)
LOOP(equal, a == b)
LOOP(unequal, a != b)
LOOP(absolute, ((void)b, fabs(a)))
/* clang-format on */

static const struct {
    const char *name;
    Loop *loop;
} BINARY[] = {
    {"__add", add},        {"__sub", subtract},    {"__mul", multiply},      {"__div", divide},
    {"__pow", raise_to},   {"at_least", at_least}, {"at_most", at_most},     {"lt", less},
    {"le", less_or_equal}, {"gt", greater},        {"ge", greater_or_equal}, {"eq", equal},
    {"ne", unequal}};

static double negate(double x)
{
    return -x;
}

static double missing(double x)
{
    return isnan(x) != 0;
}

static const struct {
    const char *name;
    double (*function)(double);
} UNARY[] = {{"__unm", negate}, {"abs", fabs},    {"sqrt", sqrt},      {"exp", exp},
             {"log", log},      {"log1p", log1p}, {"expm1", expm1},    {"asinh", asinh},
             {"tanh", tanh},    {"sin", sin},     {"cos", cos},        {"floor", floor},
             {"ceil", ceil},    {"erf", erf},     {"missing", missing}};

/* Whether a column gives one number for each of a matrix's columns, rather than for each row. */
static bool runs_along(lua_State *L, const Array *line, const Array *matrix)
{
    const WfKeys *own = line->keys[ALONG], *names = matrix->keys[ALONG];
    if (!own || !names || own->count == 0)
        return line->count[ALONG] == matrix->count[ALONG];
    return own == names ||
           (own != matrix->keys[DOWN] && keys_find(L, names, own->id[0]) != WF_NO_ROW);
}

/* The operand at an index, repeated and rearranged to the shape of `like`. */
static Array conform(lua_State *L, int index, const Array *like, double *number)
{
    if (!lua_isuserdata(L, index)) {
        *number = luaL_checknumber(L, index);
        return (Array){.numbers = number};
    }
    const Array *array = array_numbers(L, index);
    if (array->matrix)
        array_align(L, index, DOWN, like->count[DOWN], like->keys[DOWN]);
    int axis = array->matrix || !like->matrix || runs_along(L, array, like) ? ALONG : DOWN;
    Array operand = *array_align(L, index, ALONG, like->count[axis], like->keys[axis]);
    if (!operand.matrix)
        operand.step[DOWN] = 0;
    return axis == DOWN ? array_transposed(&operand) : operand;
}

static int binary(lua_State *L)
{
    Loop *loop = BINARY[lua_tointeger(L, lua_upvalueindex(1))].loop;
    const Array *left = luaL_testudata(L, 1, ARRAY), *right = luaL_testudata(L, 2, ARRAY);
    bool by_right = !left || (right && !left->matrix && (right->matrix || !left->keys[ALONG]));
    Array like = *array_numbers(L, by_right ? 2 : 1);
    double numbers[2];
    Array a = conform(L, 1, &like, &numbers[0]), b = conform(L, 2, &like, &numbers[1]);
    double *cells = array_new(L, &like);
    for (size_t i = 0; i < like.count[DOWN]; i++)
        loop(like.count[ALONG], a.numbers + i * a.step[DOWN], a.step[ALONG],
             b.numbers + i * b.step[DOWN], b.step[ALONG], cells + i * like.count[ALONG]);
    return 1;
}

/* Serves as a method and in `math`, where numbers go to Lua's own function if it has one. */
static int unary(lua_State *L)
{
    bool whole = lua_isuserdata(L, 1);
    lua_CFunction standard = whole ? NULL : lua_tocfunction(L, lua_upvalueindex(2));
    if (standard)
        return standard(L);
    double (*function)(double) = UNARY[lua_tointeger(L, lua_upvalueindex(1))].function;
    if (!whole) {
        lua_pushnumber(L, function(luaL_checknumber(L, 1)));
        return 1;
    }
    const Array *array = array_numbers(L, 1);
    luaL_argcheck(L, function != log || lua_isnone(L, 2), 2, "a column's logarithm is natural");
    double *cells = array_new(L, array);
    size_t count = array->count[ALONG], step = array->step[ALONG];
    for (size_t i = 0; i < array->count[DOWN]; i++, cells += count) {
        const double *x = array->numbers + i * array->step[DOWN];
        if (function == fabs) /* the inner loop of most distances */
            absolute(count, x, step, x, step, cells);
        else
            for (size_t j = 0; j < count; j++)
                cells[j] = function(x[j * step]);
    }
    return 1;
}

typedef struct {
    Array a, b;
    double *cells;
} Product;

static bool by_rows(const Array *array)
{
    return array->step[ALONG] == 1 || array->count[ALONG] == 1;
}

static int leading(const Array *array)
{
    return (int)(by_rows(array) ? wf_max(array->step[DOWN], array->count[ALONG])
                                : wf_max(array->step[ALONG], array->count[DOWN]));
}

static void multiply_rows(void *context, WfRange rows)
{
    const Product *p = context;
    size_t width = p->b.count[ALONG];
    cblas_dgemm(CblasRowMajor, by_rows(&p->a) ? CblasNoTrans : CblasTrans,
                by_rows(&p->b) ? CblasNoTrans : CblasTrans, (int)(rows.end - rows.begin),
                (int)width, (int)p->a.count[ALONG], 1, p->a.numbers + rows.begin * p->a.step[DOWN],
                leading(&p->a), p->b.numbers, leading(&p->b), 0, p->cells + rows.begin * width,
                (int)width);
}

static int times(lua_State *L)
{
    Product p = {*array_numbers(L, 1)};
    bool by_matrix = array_numbers(L, 2)->matrix;
    const Array *b = array_align(L, 2, by_matrix ? DOWN : ALONG, p.a.count[ALONG], p.a.keys[ALONG]);
    if (!p.a.matrix && !by_matrix) {
        double sum = 0;
        for (size_t j = 0; j < b->count[ALONG]; j++)
            sum += array_cell(&p.a, 0, j) * array_cell(b, 0, j);
        lua_pushnumber(L, sum);
        return 1;
    }
    p.b = by_matrix ? *b : array_transposed(b);
    if (p.a.count[ALONG] == 0 || p.b.count[ALONG] == 0)
        sandbox_error(L, "cannot multiply what is empty");
    Array shape = {{p.a.count[DOWN], p.b.count[ALONG]},
                   .keys = {p.a.keys[DOWN], p.b.keys[ALONG]},
                   .matrix = p.a.matrix && by_matrix};
    shape = by_matrix ? shape : array_transposed(&shape);
    p.cells = array_new(L, &shape);
    if (!wf_parallel(sandbox_of(L)->call, p.a.count[DOWN], ROWS_AT_ONCE, multiply_rows, &p))
        sandbox_error(L, "stopped");
    return 1;
}

/* Pops a function into the operators or the methods. */
static void file_under(lua_State *L, int methods, const char *name)
{
    lua_setfield(L, g_str_has_prefix(name, "__") ? methods - 1 : methods, name);
}

void arithmetic_open(lua_State *L)
{
    int methods = lua_gettop(L);
    lua_getglobal(L, LUA_MATHLIBNAME);
    for (size_t i = 0; i < G_N_ELEMENTS(BINARY); i++) {
        lua_pushinteger(L, (lua_Integer)i);
        lua_pushcclosure(L, binary, 1);
        file_under(L, methods, BINARY[i].name);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(UNARY); i++) {
        lua_pushinteger(L, (lua_Integer)i);
        lua_getfield(L, methods + 1, UNARY[i].name);
        lua_pushcclosure(L, unary, 2);
        if (UNARY[i].function != negate && UNARY[i].function != missing) {
            lua_pushvalue(L, -1);
            lua_setfield(L, methods + 1, UNARY[i].name);
        }
        file_under(L, methods, UNARY[i].name);
    }
    lua_pop(L, 1);
    lua_pushcfunction(L, times);
    file_under(L, methods, "times");
}
