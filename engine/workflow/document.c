#include "workflow/document.h"

#include <stdlib.h>
#include <string.h>

#include "registry/field.h"
#include "registry/registry.h"
#include "workflow/paths.h"

static const struct {
    const char *name;
    unsigned type;
} PARAMETER_TYPES[] = {{"file", WF_FILES},      {"text", WF_TEXT}, {"number", WF_NUMBER},
                       {"integer", WF_INTEGER}, {"flag", WF_FLAG}, {"list", WF_TEXTS}};

bool wf_name_is_valid(const char *name)
{
    return *name && !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-")];
}

static void check_keys(WfProblems *problems, const WfNode *map, const char *const *allowed)
{
    WfTexts names = {g_strv_length((char **)allowed), (const char **)allowed};
    for (size_t i = 0; i < map->count; i++) {
        const char *key = map->key[i]->text, *hint = wf_suggest(problems, key, names);
        if (!g_strv_contains(allowed, key))
            wf_problem(problems, map->key[i], "unknown key '%s'%s", key,
                       *hint ? hint
                             : wf_format(problems, "; the keys here are %s",
                                         wf_list(problems, names, SIZE_MAX)));
    }
}

static const WfNode *section(WfProblems *problems, const WfNode *root, const char *name, bool named)
{
    const WfNode *map = wf_node_get(root, name);
    if (wf_node_is_null(map))
        return NULL;
    if (map->kind != WF_NODE_MAP) {
        wf_problem(problems, map, "'%s' must be a map, with lines of the form 'name: ...'", name);
        return NULL;
    }
    if (map->count > WF_MOST_STEPS && strcmp(name, "params") != 0) {
        wf_problem(problems, map, "a workflow may have at most 1,000 entries under '%s'", name);
        return NULL;
    }
    for (size_t i = 0; named && i < map->count; i++)
        if (!wf_name_is_valid(map->key[i]->text))
            wf_problem(problems, map->key[i],
                       "the name '%s' may hold only letters, digits, _ and -", map->key[i]->text);
    return map;
}

static unsigned read_type(WfProblems *problems, const WfNode *node, bool input)
{
    WfTexts names = {0};
    for (size_t i = 0; input ? 1U << i <= WF_FIGURE : i < G_N_ELEMENTS(PARAMETER_TYPES); i++) {
        wf_texts_add(problems, &names, input ? wf_type_name(1U << i) : PARAMETER_TYPES[i].name);
        if (g_strcmp0(node->text, names.item[i]) == 0)
            return input ? 1U << i : PARAMETER_TYPES[i].type;
    }
    wf_problem(problems, node, "the type must be one of %s", wf_list(problems, names, SIZE_MAX));
    return input ? WF_ANY : 0;
}

static void read_choices(WfProblems *problems, const WfNode *list, WfField *field)
{
    const char **choices = WF_NEW(problems, const char *, list->count + 1);
    for (size_t i = 0; i < list->count; i++)
        choices[i] = list->item[i]->text;
    if (list->kind != WF_NODE_LIST || !list->count || g_strv_length((char **)choices) < list->count)
        wf_problem(problems, list, "'choices' must be a list of words");
    else
        *field = (WfField){
            .name = field->name, .type = WF_INTEGER, .help = field->help, .choices = choices};
}

/* The short forms are `k: 10` for a parameter's default and `data: table` for an input's type. */
static WfDeclared declare(WfProblems *problems, const WfNode *name, const WfNode *node, bool input)
{
    bool full = node->kind == WF_NODE_MAP;
    if (full)
        check_keys(problems, node,
                   input ? WF_NAMES("type", "help")
                         : WF_NAMES("type", "default", "help", "choices"));
    const WfNode *type = full ? wf_node_get(node, "type") : input ? node : NULL;
    WfDeclared declared = {
        .field = {.name = name->text, .help = wf_node_get_text(node, "help")},
        .name = name,
        .fallback = full    ? wf_node_get(node, "default")
                    : input ? NULL
                            : node,
    };
    if (type || input)
        declared.field.type = read_type(problems, type ? type : node, input);
    if (wf_node_get(node, "choices"))
        read_choices(problems, wf_node_get(node, "choices"), &declared.field);
    if (wf_key_is_reserved(name->text))
        wf_problem(problems, name, "the name '%s' is reserved", name->text);
    return declared;
}

static void declare_all(WfProblems *problems, WfDocument *document, const char *name, bool input)
{
    const WfNode *map = section(problems, document->root, name, true);
    for (size_t i = 0; map && i < map->count; i++) {
        if (wf_document_declared(document, map->key[i]->text) ||
            (input && wf_node_get(document->steps, map->key[i]->text)))
            wf_problem(problems, map->key[i], "the name '%s' is used twice", map->key[i]->text);
        document->declared =
            wf_grow(problems, document->declared, document->count + 1, sizeof(WfDeclared));
        document->declared[document->count++] = declare(problems, map->key[i], map->item[i], input);
    }
}

static void check_plugins(WfProblems *problems, const WfNode *list)
{
    if (list && list->kind != WF_NODE_LIST)
        wf_problem(problems, list, "'plugins' must be a list of names, such as [my_kernels]");
    for (size_t i = 0; list && list->kind == WF_NODE_LIST && i < list->count; i++) {
        const char *name = list->item[i]->text;
        if (!name || !wf_name_is_valid(name))
            wf_problem(problems, list->item[i], "a workflow names its plugins, never their paths");
        else if (!wf_registry_has_plugin(name))
            wf_problem(problems, list->item[i],
                       "this workflow needs the plugin '%s'; install it, or name it with --plugin",
                       name);
    }
}

static bool check_format(WfProblems *problems, const WfNode *root)
{
    const WfNode *format = wf_node_get(root, "wardflow");
    if (!format)
        wf_problem(problems, root,
                   "a workflow begins with the line 'wardflow: " WF_WORKFLOW_FORMAT "'");
    else if (g_strcmp0(format->text, WF_WORKFLOW_FORMAT) != 0)
        wf_problem(problems, format,
                   "this wardflow reads workflow format " WF_WORKFLOW_FORMAT ", not '%s'",
                   format->text ? format->text : "");
    return root->kind == WF_NODE_MAP;
}

const WfDocument *wf_document_read(WfProblems *problems, const char *path, const char *root)
{
    g_autofree char *folder = g_path_get_dirname(path), *real = realpath(path, NULL);
    WfOrigin *origin = WF_NEW(problems, WfOrigin, 1);
    *origin = (WfOrigin){wf_text(problems, path), wf_text(problems, folder), root};
    const WfNode *top = wf_node_read(problems, path, origin);
    if (!top || !check_format(problems, top))
        return NULL;
    check_keys(problems, top,
               WF_NAMES("wardflow", "title", "about", "plugins", "params", "inputs", "steps",
                        "results", "outputs", "report", "sweep"));
    check_plugins(problems, wf_node_get(top, "plugins"));
    WfDocument *document = WF_NEW(problems, WfDocument, 1);
    *document = (WfDocument){
        .root = top,
        .path = wf_text(problems, real ? real : path),
        .title = wf_node_get_text(top, "title"),
        .about = wf_node_get_text(top, "about"),
        .steps = section(problems, top, "steps", true),
        .results = section(problems, top, "results", true),
        .outputs = section(problems, top, "outputs", false),
        .report = section(problems, top, "report", false),
        .sweep = section(problems, top, "sweep", false),
    };
    declare_all(problems, document, "params", false);
    declare_all(problems, document, "inputs", true);
    if (!document->steps && wf_node_is_null(wf_node_get(top, "steps")))
        wf_problem(problems, top, "the workflow has no 'steps'");
    return document->steps ? document : NULL;
}

const WfDeclared *wf_document_declared(const WfDocument *document, const char *name)
{
    for (size_t i = 0; i < document->count; i++)
        if (strcmp(document->declared[i].field.name, name) == 0)
            return &document->declared[i];
    return NULL;
}

WfTexts wf_document_declared_names(const void *owner, const WfDocument *document)
{
    WfTexts names = {0};
    for (size_t i = 0; i < document->count; i++)
        wf_texts_add(owner, &names, document->declared[i].field.name);
    return names;
}

const char *wf_shipped_path(const void *owner, const char *name)
{
    const char *path = wf_installed_path(owner, wf_format(owner, "workflows/%s.yaml", name));
    return !strchr(name, '.') && g_file_test(path, G_FILE_TEST_IS_REGULAR) ? path : NULL;
}

WfTexts wf_shipped_names(const void *owner)
{
    WfTexts names = wf_folder_files(owner, wf_installed_path(owner, "workflows"), ".yaml");
    for (size_t i = 0; i < names.count; i++) {
        const char *file = strrchr(names.item[i], '/') + 1;
        names.item[i] = wf_text_n(owner, file, strcspn(file, "."));
    }
    return names;
}

const WfDocument *wf_document_open(WfProblems *problems, const char *name)
{
    bool is_file = g_file_test(name, G_FILE_TEST_EXISTS) && !g_file_test(name, G_FILE_TEST_IS_DIR);
    const char *path = is_file ? name : wf_shipped_path(problems, name);
    if (path)
        return wf_document_read(problems, path, wf_path_real_folder(problems, path));
    static const WfOrigin program = {.name = "wardflow"};
    static const WfNode nowhere = {.origin = &program};
    const char *hint = wf_suggest(problems, name, wf_shipped_names(problems));
    wf_problem(problems, &nowhere, "no workflow file or shipped workflow '%s'%s", name,
               *hint ? hint : "; 'wardflow list' shows the shipped ones");
    return NULL;
}
