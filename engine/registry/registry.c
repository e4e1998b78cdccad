#include "registry/registry.h"

#include <dlfcn.h>
#include <errno.h>
#include <gmodule.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wardflow/module.h>
#include <wardflow/plugin.h>

static struct {
    WfOwner *owner;
    GHashTable *operations; /* by name */
    GHashTable *loaded;     /* real paths */
    GHashTable *plugins;    /* names */
} registry;

static void start(void)
{
    if (registry.owner)
        return;
    registry.owner = wf_owner_new();
    registry.operations = g_hash_table_new(g_str_hash, g_str_equal);
    registry.loaded = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    registry.plugins = g_hash_table_new(g_str_hash, g_str_equal);
}

const char *wf_engine_file(void)
{
    static char *file;
    Dl_info info;
    if (!file && dladdr(&registry, &info))
        file = realpath(info.dli_fname, NULL);
    return file;
}

static const char *beside_engine(const void *owner, const char *folder, const char *relative)
{
    g_autofree char *path = g_build_filename(wf_engine_file(), "..", folder, relative, NULL);
    g_autofree char *tidy = g_canonicalize_filename(path, NULL);
    return wf_text(owner, tidy);
}

const char *wf_installed_path(const void *owner, const char *relative)
{
    return beside_engine(owner, WF_DATA_FROM_LIBRARY, relative);
}

const void *wf_module(WfCall *call, const char *name, const char *needs)
{
    const char *path = beside_engine(call, "wardflow/modules", wf_format(call, "%s.so", name));
    GModule *module = g_module_open(path, G_MODULE_BIND_LOCAL | G_MODULE_BIND_LAZY);
    void *exported = NULL;
    if (!module || !g_module_symbol(module, wf_format(call, "wardflow_%s", name), &exported))
        wf_fail(call, "this format needs %s, which cannot be loaded: %s", needs, g_module_error());
    return exported;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static WfTexts sorted(WfTexts texts)
{
    if (texts.count)
        qsort(texts.item, texts.count, sizeof *texts.item, compare_names);
    return texts;
}

WfTexts wf_folder_files(const void *owner, const char *folder, const char *suffix)
{
    WfTexts paths = {0};
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));)
        if (g_str_has_suffix(name, suffix))
            wf_texts_add(owner, &paths, wf_format(owner, "%s/%s", folder, name));
    return sorted(paths);
}

static bool add(WfCall *call, const WfOperation *added)
{
    const WfOperation *other =
        added ? g_hash_table_lookup(registry.operations, added->op.name) : NULL;
    if (other)
        return wf_fail(call, "both %s and %s have an operation '%s'; rename it, or remove one",
                       other->source, added->source, added->op.name);
    if (added)
        g_hash_table_insert(registry.operations, (void *)added->op.name, (void *)added);
    return added != NULL;
}

static bool add_operations(WfCall *call, const WfPlugin *plugin, const char *path)
{
    for (const WfOp *const *op = plugin->ops; *op; op++)
        if (!add(call, wf_operation_new(call, registry.owner, *op, plugin->op_size,
                                        plugin->field_size, path)))
            return false;
    return true;
}

/* The real path of a file that is not loaded yet; otherwise NULL. */
static const char *first_time(WfCall *call, const char *path)
{
    char *real = realpath(path, NULL);
    if (!real)
        wf_fail(call, "plugin %s: %s", path, g_strerror(errno));
    return real && g_hash_table_add(registry.loaded, real) ? real : NULL;
}

static bool load_script(WfCall *call, const char *path, const char *name)
{
    const char *real = first_time(call, path);
    if (!real)
        return !wf_failed(call);
    g_hash_table_add(registry.plugins, (void *)wf_text(registry.owner, name));
    return add(call, wf_script_load_as(wf_call_within(registry.owner, call), real, name));
}

/* The loader would map such a file and die on the missing pages. The section table comes last. */
static bool is_cut_short(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    size_t size = file ? g_mapped_file_get_length(file) : 0;
    const ElfW(Ehdr) *header =
        size >= sizeof *header ? (void *)g_mapped_file_get_contents(file) : NULL;
    return header && memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 && header->e_shoff > size;
}

static bool load(WfCall *call, const char *path)
{
    if (g_str_has_suffix(path, ".lua"))
        return load_script(call, path, wf_script_name(call, path));
    const char *real = first_time(call, path);
    if (!real)
        return !wf_failed(call);
    if (is_cut_short(real))
        return wf_fail(call, "plugin %s cannot be loaded: the file is cut short", path);
    GModule *module = g_module_open(real, G_MODULE_BIND_LOCAL);
    if (!module)
        return wf_fail(call, "plugin %s cannot be loaded: %s", path, g_module_error());
    const WfPlugin *plugin = NULL;
    if (!g_module_symbol(module, "wardflow_plugin", (void **)&plugin) || !plugin)
        return wf_fail(call, "%s is not a wardflow plugin: it has no WF_PLUGIN", path);
    if (plugin->abi != WF_ABI)
        return wf_fail(call,
                       "plugin %s was built for ABI %d, but this wardflow has ABI %d; rebuild it",
                       path, plugin->abi, WF_ABI);
    if (plugin->op_size > sizeof(WfOp) || plugin->field_size > sizeof(WfField))
        return wf_fail(call, "plugin %s was built for a later wardflow; rebuild it", path);
    g_autofree char *file = g_path_get_basename(real);
    g_hash_table_add(registry.plugins, (void *)wf_text_n(registry.owner, file, strcspn(file, ".")));
    return add_operations(call, plugin, real);
}

static WfTexts plugins_in(const void *owner, const char *folder)
{
    WfTexts paths = wf_folder_files(owner, folder, ".so");
    WfTexts scripts = wf_folder_files(owner, folder, ".lua");
    for (size_t i = 0; i < scripts.count; i++)
        wf_texts_add(owner, &paths, scripts.item[i]);
    return paths;
}

static void load_each(WfCall *call, WfTexts paths)
{
    for (size_t i = 0; i < paths.count; i++)
        load(call, paths.item[i]);
}

/* The shipped operation FAMILY.NAME is lua/operations/FAMILY/NAME.lua. NULL loads them all. */
static void load_shipped_scripts(WfCall *call, const char *wanted)
{
    WfTexts families = wf_folder_files(call, wf_installed_path(call, "lua/operations"), "");
    for (size_t f = 0; f < families.count; f++) {
        WfTexts paths = wf_folder_files(call, families.item[f], ".lua");
        for (size_t i = 0; i < paths.count; i++) {
            const char *name = wf_format(call, "%s.%s", strrchr(families.item[f], '/') + 1,
                                         wf_script_name(call, paths.item[i]));
            if (!wanted || strcmp(name, wanted) == 0)
                load_script(call, paths.item[i], name);
        }
    }
}

/* The plugin of this name, or all of them for NULL. */
static void load_shipped_plugins(WfCall *call, const char *name)
{
    const char *folder = beside_engine(call, "wardflow", NULL);
    const char *path = name ? wf_format(call, "%s/%s.so", folder, name) : NULL;
    if (!path)
        load_each(call, plugins_in(call, folder));
    else if (!strchr(name, '/') && g_file_test(path, G_FILE_TEST_EXISTS))
        load(call, path);
}

/* A broken part of the installation is reported, and the rest still works. */
static void load_built_in(void (*load_shipped)(WfCall *, const char *), const char *name)
{
    start();
    g_autoptr(WfOwner) scratch = wf_owner_new();
    WfCall *call = wf_call_new(scratch);
    load_shipped(call, name);
    if (wf_failed(call))
        fprintf(stderr, "wardflow: %s\n", call->journal->failure);
}

static void load_everything(void)
{
    load_built_in(load_shipped_plugins, NULL);
    load_built_in(load_shipped_scripts, NULL);
}

bool wf_registry_open(WfCall *call, const char *const *named)
{
    start();
    WfTexts places =
        plugins_in(call, wf_format(call, "%s/wardflow/plugins", g_get_user_data_dir()));
    const char *search_path = g_getenv("WARDFLOW_PLUGIN_PATH");
    g_auto(GStrv) folders = g_strsplit(search_path ? search_path : "", ":", -1);
    for (char **folder = folders; *folder; folder++)
        if (**folder && g_file_test(*folder, G_FILE_TEST_EXISTS))
            wf_texts_add(call, &places, *folder);
    for (; named && *named; named++)
        wf_texts_add(call, &places, *named);
    if (places.count)
        load_everything(); /* so that a clash of names is always seen */
    for (size_t i = 0; i < places.count; i++) {
        if (g_file_test(places.item[i], G_FILE_TEST_IS_DIR))
            load_each(call, plugins_in(call, places.item[i]));
        else
            load(call, places.item[i]);
    }
    return !wf_failed(call);
}

const WfOperation *wf_registry_find(const char *name)
{
    start();
    if (!strchr(name, '.')) /* every built-in operation has a family */
        return g_hash_table_lookup(registry.operations, name);
    g_autofree char *family = g_strndup(name, strcspn(name, "."));
    if (!g_hash_table_contains(registry.operations, name))
        load_built_in(load_shipped_plugins, family);
    if (!g_hash_table_contains(registry.operations, name)) /* a link to another family's plugin */
        load_built_in(load_shipped_plugins, name);
    if (!g_hash_table_contains(registry.operations, name))
        load_built_in(load_shipped_scripts, name);
    if (!g_hash_table_contains(registry.operations, name))
        load_built_in(load_shipped_plugins, NULL);
    return g_hash_table_lookup(registry.operations, name);
}

const WfOp *wf_op_find(const char *name)
{
    const WfOperation *operation = wf_registry_find(name);
    return operation ? &operation->op : NULL;
}

WfTexts wf_registry_names(const void *owner)
{
    load_everything();
    WfTexts names = {0};
    GHashTableIter each;
    g_hash_table_iter_init(&each, registry.operations);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);)
        wf_texts_add(owner, &names, name);
    return sorted(names);
}

bool wf_registry_has_plugin(const char *name)
{
    load_built_in(load_shipped_plugins, name);
    return g_hash_table_contains(registry.plugins, name);
}
