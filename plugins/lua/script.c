/* Reads the declaration that a Lua file returns, as the operation that C would have declared. */
#include <glib.h>
#include <glib/gstdio.h>
#include <string.h>

#include "program.h"

enum { MOST_SOURCE_BYTES = 1000000, MOST_ITEMS = 100, MOST_TEXT_BYTES = 4000 };

typedef enum { PORTS, PARAMS, RESULTS } Section;
static const char *const SECTIONS[] = {"ports", "params", "results"};

/* The functions below read the table on top of the stack. */

static void check_members(lua_State *L, const char *const *known, lua_Integer positions)
{
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (lua_isinteger(L, -2) && lua_tointeger(L, -2) <= positions)
            continue;
        const char *name = sandbox_text(L, -2, "each key of a declaration");
        WfTexts names = {g_strv_length((char **)known), (const char **)known};
        if (wf_texts_find(names, name) < 0)
            sandbox_error(L, "the declaration has an unknown key '%s'%s", name,
                          push_suggestion(L, name, names));
    }
}

/* Help is printed on terminals, so control characters are left out. */
static const char *pop_text(lua_State *L, const char *what)
{
    char *text = NULL;
    if (!lua_isnil(L, -1)) {
        const char *given = sandbox_text(L, -1, what);
        if (strlen(given) > MOST_TEXT_BYTES)
            sandbox_error(L, "%s is longer than %d bytes", what, MOST_TEXT_BYTES);
        text = (char *)wf_text(sandbox_of(L)->call, given);
    }
    for (char *c = text; c && *c; c++)
        *c = (char)(g_ascii_iscntrl(*c) && *c != '\n' ? ' ' : *c);
    lua_pop(L, 1);
    return text;
}

static const char *text_member(lua_State *L, const char *name)
{
    lua_getfield(L, -1, name);
    return pop_text(L, name);
}

static const char *text_item(lua_State *L, size_t position, const char *what)
{
    lua_rawgeti(L, -1, (lua_Integer)position);
    return pop_text(L, what);
}

static bool has(lua_State *L, const char *name)
{
    lua_getfield(L, -1, name);
    bool given = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return given;
}

static bool number_member(lua_State *L, const char *name, double *number)
{
    if (!has(L, name))
        return false;
    lua_getfield(L, -1, name);
    *number = program_pop_number(L, name);
    return true;
}

/* Pushes a list, which may be left out, and returns its length. */
static size_t push_list(lua_State *L, const char *name)
{
    int type = lua_getfield(L, -1, name);
    if (type == LUA_TNIL)
        return 0;
    size_t count = type == LUA_TTABLE ? lua_rawlen(L, -1) : SIZE_MAX;
    if (count > MOST_ITEMS)
        sandbox_error(L, "'%s' must be a list of at most %d items", name, MOST_ITEMS);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        if (!lua_isinteger(L, -2))
            sandbox_error(L, "'%s' must be a list, with no names before its items", name);
    return count;
}

static const char *const *names_member(lua_State *L, const char *name)
{
    size_t count = push_list(L, name);
    const char **names = WF_NEW(sandbox_of(L)->call, const char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        names[i] = text_item(L, i + 1, name);
        if (!names[i] || wf_texts_find((WfTexts){i, names}, names[i]) >= 0)
            sandbox_error(L, "'%s' must hold distinct names", name);
    }
    lua_pop(L, 1);
    return count ? names : NULL;
}

static unsigned type_named(lua_State *L, const char *name, Section section)
{
    static const struct {
        const char *name;
        unsigned type;
    } parameters[] = {{"number", WF_NUMBER}, {"integer", WF_INTEGER}, {"flag", WF_FLAG},
                      {"text", WF_TEXT},     {"numbers", WF_NUMBERS}, {"list", WF_TEXTS}};
    WfCall *call = sandbox_of(L)->call;
    WfTexts known = {0};
    for (size_t i = 0; section == PARAMS ? i < G_N_ELEMENTS(parameters) : 1U << i <= WF_FIGURE;
         i++) {
        wf_texts_add(call, &known, section == PARAMS ? parameters[i].name : wf_type_name(1U << i));
        if (strcmp(name, known.item[i]) == 0)
            return section == PARAMS ? parameters[i].type : 1U << i;
    }
    if (section == PORTS && strcmp(name, "any") == 0)
        return WF_ANY;
    sandbox_error(L, "'%s' is not a type of %s; they are %s", name, SECTIONS[section],
                  wf_list(call, known, SIZE_MAX));
}

static void read_parameter(lua_State *L, WfField *field)
{
    check_members(L, WF_NAMES("default", "optional", "choices", "above", "at_least", "at_most"), 3);
    push_from_library(L, "spell");
    lua_getfield(L, -2, "default");
    lua_call(L, 1, 1);
    field->fallback = pop_text(L, "a default");
    field->open_low = number_member(L, "above", &field->low);
    field->has_low = field->open_low || number_member(L, "at_least", &field->low);
    field->has_high = number_member(L, "at_most", &field->high);
    field->choices = names_member(L, "choices");
    if (field->choices)
        field->type = WF_INTEGER;
}

static const WfField *read_field(lua_State *L, Section section, size_t offset)
{
    WfField *field = WF_NEW(sandbox_of(L)->call, WfField, 1);
    const char *name = lua_istable(L, -1) ? text_item(L, 1, "a name") : NULL;
    const char *type = name ? text_item(L, 2, "a type") : NULL;
    if (!type || !*name || name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")])
        sandbox_error(L,
                      "each of the %s is written {\"name\", \"type\", \"Help.\"}, with only "
                      "letters, digits and _ in its name",
                      SECTIONS[section]);
    *field = (WfField){name, offset, type_named(L, type, section), text_item(L, 3, "help"),
                       .optional = has(L, "optional")};
    if (section == PARAMS)
        read_parameter(L, field);
    else
        check_members(L, section == PORTS ? WF_NAMES("optional", "list") : WF_NAMES("optional"), 3);
    if (section == PORTS && has(L, "list")) {
        field->accepts = field->type;
        field->type = WF_VALUES;
        field->keeps_gaps = true;
    }
    return field;
}

/* Adds to fields, which has `count` already, and returns how many it then has. */
static size_t read_fields(lua_State *L, Section section, const WfField **fields, size_t count)
{
    size_t listed = push_list(L, SECTIONS[section]);
    for (size_t i = 0; i < listed; i++, count++) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        size_t offset =
            section == RESULTS ? count * sizeof(void *) : sizeof(Args) + count * sizeof(WfValues);
        fields[count] = read_field(L, section, offset);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return count;
}

static void read_kind(lua_State *L, WfOp *op)
{
    bool run = has(L, "run"), kernel = has(L, "kernel"), apply = has(L, "apply");
    if (run + kernel + apply + has(L, "distance") != 1)
        sandbox_error(L, "the declaration needs exactly one of the functions run, kernel, "
                         "distance and apply");
    if (!run && (has(L, "ports") || has(L, "results")))
        sandbox_error(L, "only a step with a run function declares ports and results");
    op->check = has(L, "check") ? step_check : NULL;
    if (kernel) {
        op->kernel = kernel_weigh;
        op->prepare = kernel_prepare;
    } else if (apply) {
        op->statistics = names_member(L, "statistics");
        op->fit = has(L, "fit") ? standardiser_fit : NULL;
        op->apply = standardiser_apply;
        op->prepare = standardiser_prepare;
    } else {
        op->run = run ? step_run : distance_run;
    }
}

static int read_declaration(lua_State *L)
{
    static const WfField data = {"data", sizeof(Args), WF_MATRIX, "One row an area."};
    static const WfField distance = {"distance", 0, WF_DISTANCE,
                                     "The distance of every pair, as a recipe."};
    WfOp *op = lua_touserdata(L, 1);
    script_evaluate(L, op->state);
    check_members(L,
                  WF_NAMES("summary", "details", "formula", "citation", "example", "ports",
                           "params", "results", "check", "prepare", "run", "kernel", "decreasing",
                           "distance", "statistics", "fit", "apply"),
                  0);
    const char *summary = text_member(L, "summary");
    op->summary = summary ? summary : "A step written in Lua.";
    op->details = text_member(L, "details");
    op->formula = text_member(L, "formula");
    op->citation = text_member(L, "citation");
    op->example = text_member(L, "example");
    read_kind(L, op);

    const WfField **keys = WF_NEW(op, const WfField *, 2 * MOST_ITEMS + 1);
    const WfField **results = WF_NEW(op, const WfField *, MOST_ITEMS + 1);
    size_t added = op->run == distance_run;
    if (added) {
        keys[0] = &data;
        results[0] = &distance;
    }
    size_t count = read_fields(L, PARAMS, keys, read_fields(L, PORTS, keys, added));
    op->args_size = sizeof(Args) + count * sizeof(WfValues);
    op->results_size = read_fields(L, RESULTS, results, added) * sizeof(void *);
    op->params = keys;
    op->results = results;
    return 0;
}

static const Script *read_script(WfCall *call, const char *path)
{
    GStatBuf facts;
    if (g_stat(path, &facts) == 0 &&
        (!S_ISREG(facts.st_mode) || facts.st_size > MOST_SOURCE_BYTES)) {
        wf_fail(call, "%s: a script must be a file of at most 1 MB", path);
        return NULL;
    }
    Script *script = WF_NEW(call, Script, 1);
    char *source = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(path, &source, &script->length, &error)) {
        wf_fail(call, "%s", error->message);
        return NULL;
    }
    wf_defer(script, g_free, source);
    script->path = wf_text(script, path);
    script->source = source;
    return script;
}

static const WfOp *declare(WfCall *call, const char *path)
{
    WfOp *op = WF_NEW(call, WfOp, 1);
    *op = (WfOp){.revision = 1, .state = read_script(call, path)};
    const void *scratch = wf_alloc(call, 0, 0);
    Allowance *allowance = op->state ? allowance_new(call, scratch) : NULL;
    Sandbox *sandbox = allowance ? sandbox_new(call, scratch, path, allowance, true) : NULL;
    bool read = sandbox && sandbox_enter(sandbox, call, read_declaration, op);
    wf_release(call, scratch);
    return read ? op : NULL;
}

const WfOp script_lua = {
    .name = "script.lua",
    .revision = 1,
    .summary = "Lets a step use a Lua file, which declares an operation of its own.",
    .details =
        "Give the file's path as the step's `use`. `wardflow new lua NAME` writes a starter, "
        "and `wardflow help FILE` describes one.",
    .example = "smoothed: {use: ./lua/smooth.lua, data: census, graph: network}",
    .declare = declare,
};
