#include "registry/registry.h"

#include <cblas.h>
#include <dlfcn.h>
#include <errno.h>
#include <gmodule.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wardflow/plugin.h>

static struct {
    WfOwner *owner;
    GHashTable *operations; /* by name */
    GHashTable *loaded;     /* real paths */
    GHashTable *plugins;    /* names */
} registry;

/* OpenBLAS's last bits change with its thread count; the pool supplies the threads instead. */
__attribute__((constructor)) static void hold_blas_to_one_thread(void)
{
    openblas_set_num_threads(1);
}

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

static bool add_operations(WfCall *call, const WfPlugin *plugin, const char *path)
{
    for (const WfOp *const *op = plugin->ops; *op; op++) {
        const WfOperation *added =
            wf_operation_new(call, registry.owner, *op, plugin->op_size, plugin->field_size, path);
        if (!added)
            return false;
        const WfOperation *other = g_hash_table_lookup(registry.operations, added->op.name);
        if (other)
            return wf_fail(call, "both %s and %s have an operation '%s'; rename it, or remove one",
                           other->source, path, added->op.name);
        g_hash_table_insert(registry.operations, (void *)added->op.name, (void *)added);
    }
    return true;
}

static bool load(WfCall *call, const char *path)
{
    char *real = realpath(path, NULL);
    if (!real)
        return wf_fail(call, "plugin %s: %s", path, g_strerror(errno));
    if (!g_hash_table_add(registry.loaded, real))
        return true;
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

static bool load_folder(WfCall *call, const char *folder)
{
    WfTexts paths = wf_folder_files(call, folder, ".so");
    for (size_t i = 0; i < paths.count; i++)
        load(call, paths.item[i]);
    return !wf_failed(call);
}

/* One family's plugin, or all of them for NULL. */
static void load_built_in(const char *family)
{
    start();
    g_autoptr(WfOwner) scratch = wf_owner_new();
    WfCall *call = wf_call_new(scratch);
    const char *folder = beside_engine(call, "wardflow", NULL);
    const char *path = family ? wf_format(call, "%s/%s.so", folder, family) : NULL;
    if (!path)
        load_folder(call, folder);
    else if (!strchr(family, '/') && g_file_test(path, G_FILE_TEST_EXISTS))
        load(call, path);
    if (wf_failed(call))
        fprintf(stderr, "wardflow: %s\n", call->journal->failure);
}

bool wf_registry_open(WfCall *call, const char *const *named)
{
    start();
    WfTexts places =
        wf_folder_files(call, wf_format(call, "%s/wardflow/plugins", g_get_user_data_dir()), ".so");
    const char *search_path = g_getenv("WARDFLOW_PLUGIN_PATH");
    g_auto(GStrv) folders = g_strsplit(search_path ? search_path : "", ":", -1);
    for (char **folder = folders; *folder; folder++)
        if (**folder && g_file_test(*folder, G_FILE_TEST_EXISTS))
            wf_texts_add(call, &places, *folder);
    for (; named && *named; named++)
        wf_texts_add(call, &places, *named);
    if (places.count)
        load_built_in(NULL); /* so that a clash of names is always seen */
    for (size_t i = 0; i < places.count; i++) {
        if (g_file_test(places.item[i], G_FILE_TEST_IS_DIR))
            load_folder(call, places.item[i]);
        else
            load(call, places.item[i]);
    }
    return !wf_failed(call);
}

const WfOperation *wf_registry_find(const char *name)
{
    start();
    g_autofree char *family = g_strndup(name, strcspn(name, "."));
    if (!g_hash_table_contains(registry.operations, name))
        load_built_in(family);
    if (!g_hash_table_contains(registry.operations, name))
        load_built_in(name); /* a link to the plugin, where that is not its family's */
    if (!g_hash_table_contains(registry.operations, name))
        load_built_in(NULL);
    return g_hash_table_lookup(registry.operations, name);
}

const WfOp *wf_op_find(const char *name)
{
    const WfOperation *operation = wf_registry_find(name);
    return operation ? &operation->op : NULL;
}

WfTexts wf_registry_names(const void *owner)
{
    load_built_in(NULL);
    WfTexts names = {0};
    GHashTableIter each;
    g_hash_table_iter_init(&each, registry.operations);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);)
        wf_texts_add(owner, &names, name);
    return sorted(names);
}

bool wf_registry_has_plugin(const char *name)
{
    load_built_in(name);
    return g_hash_table_contains(registry.plugins, name);
}
