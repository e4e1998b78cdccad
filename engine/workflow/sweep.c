#include "workflow/sweep.h"

#include <string.h>

#include "registry/field.h"

enum { MOST_VARIANTS = 2000, LONGEST_FOLDER = 120 };

typedef struct {
    const char *name;
    size_t count;
    const WfNode **values;
} Axis;

typedef struct {
    size_t count;
    Axis *item;
} Axes;

static void add_axis(const void *owner, Axes *axes, Axis axis)
{
    axes->item = wf_grow(owner, axes->item, axes->count + 1, sizeof axis);
    axes->item[axes->count++] = axis;
}

static bool is_set(WfOverrides overrides, const char *name)
{
    for (size_t i = 0; i < overrides.count; i++)
        if (strcmp(overrides.item[i].name, name) == 0)
            return true;
    return false;
}

/* What the command line sets or sweeps takes the place of the file's axis of that name. */
static Axes find_axes(WfProblems *problems, const WfNode *block, WfOverrides sets,
                      WfOverrides sweeps)
{
    static const WfField list = {.type = WF_TEXTS};
    Axes axes = {0};
    for (size_t i = 0; block && i < block->count; i++) {
        const WfNode *values = block->item[i];
        const char *name = block->key[i]->text;
        if (values->kind != WF_NODE_LIST || values->count == 0)
            wf_problem(problems, values, "the sweep of '%s' must be a list, such as [5, 10, 20]",
                       name);
        else if (!is_set(sets, name) && !is_set(sweeps, name))
            add_axis(problems, &axes, (Axis){name, values->count, values->item});
    }
    for (const WfOverride *sweep = sweeps.item; sweep < sweeps.item + sweeps.count; sweep++) {
        WfTexts texts =
            wf_field_split(problems, &list, sweep->value->text ? sweep->value->text : "");
        Axis axis = {sweep->name, texts.count, WF_NEW(problems, const WfNode *, texts.count)};
        for (size_t v = 0; v < texts.count; v++)
            axis.values[v] = wf_node_text(problems, sweep->value, texts.item[v]);
        if (texts.count == 0 || is_set(sets, sweep->name))
            wf_problem(problems, sweep->value,
                       texts.count ? "'%s' is both set and swept" : "'%s' has no values",
                       sweep->name);
        else
            add_axis(problems, &axes, axis);
    }
    return axes;
}

static const char *spelt(const void *owner, const WfNode *node, int depth)
{
    const char *text = node->text ? node->text : "";
    for (size_t i = 0; depth < 2 && i < wf_min(node->count, 16); i++) {
        bool keyed = node->kind == WF_NODE_MAP && strcmp(node->key[i]->text, "use") != 0;
        text = wf_format(owner, "%s%s%s%s%s", text, i ? " " : "", keyed ? node->key[i]->text : "",
                         keyed ? "=" : "", spelt(owner, node->item[i], depth + 1));
    }
    return text;
}

static void set(const void *owner, WfOverrides *overrides, const char *name, const WfNode *value)
{
    overrides->item = wf_grow(owner, overrides->item, overrides->count + 1, sizeof(WfOverride));
    overrides->item[overrides->count++] = (WfOverride){name, value};
}

/* A map is a whole alternative step: each of its keys is set. */
static void choose(const void *owner, WfVariant *variant, const char *name, const WfNode *value)
{
    for (size_t k = 0; value->kind == WF_NODE_MAP && k < value->count; k++)
        set(owner, &variant->overrides, wf_format(owner, "%s.%s", name, value->key[k]->text),
            value->item[k]);
    if (value->kind != WF_NODE_MAP)
        set(owner, &variant->overrides, name, value);
    variant->name = wf_format(owner, "%s%s%s=%s", variant->name ? variant->name : "",
                              variant->name ? ", " : "", name, spelt(owner, value, 0));
}

static const char *folder_for(const void *owner, const char *name, size_t number, GHashTable *taken)
{
    g_autoptr(GString) folder = g_string_new(name);
    g_string_replace(folder, ", ", ",", 0);
    g_string_truncate(folder, LONGEST_FOLDER);
    g_strcanon(folder->str, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "=,.+-", '_');
    while (!g_hash_table_add(taken, g_ascii_strdown(folder->str, -1)))
        g_string_append_printf(folder, "_%zu", number);
    return wf_text(owner, folder->str);
}

/* In a sweep, it is enough that one variant uses an override. */
static void check_effects(const WfShelf *shelf, const WfVariant *variants)
{
    for (const WfVariant *v = variants; v < variants + shelf->variants; v++)
        for (size_t i = 0; i < v->overrides.count; i++)
            if (!g_hash_table_contains(shelf->effective, v->overrides.item[i].value))
                wf_problem(shelf->problems, v->overrides.item[i].value,
                           "'%s' would have no effect: what it is meant for is left out of %s, or "
                           "is set another way",
                           v->overrides.item[i].name, v->name ? "every variant" : "this run");
}

const WfVariant *wf_variants_load(WfProblems *problems, const WfDocument *document,
                                  const WfLoading *loading, WfOverrides sweeps, size_t *count)
{
    Axes axes = find_axes(problems, document->sweep, loading->overrides, sweeps);
    size_t total = 1;
    *count = 0;
    for (size_t a = 0; a < axes.count; a++) {
        total *= axes.item[a].count;
        if (total > MOST_VARIANTS) {
            wf_problem(problems, axes.item[a].values[0], "a sweep may have at most 2,000 variants");
            return NULL;
        }
    }
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    WfVariant *variants = WF_NEW(problems, WfVariant, total);
    WfShelf *shelf = wf_shelf_new(problems, total);
    for (size_t v = 0; v < total && shelf->allowance && problems->count < WF_MOST_PROBLEMS; v++) {
        WfVariant *variant = &variants[v];
        for (size_t i = 0; i < loading->overrides.count; i++)
            set(problems, &variant->overrides, loading->overrides.item[i].name,
                loading->overrides.item[i].value);
        for (size_t a = 0, run = total; a < axes.count; a++) {
            const Axis *axis = &axes.item[a];
            run /= axis->count;
            choose(problems, variant, axis->name, axis->values[v / run % axis->count]);
        }
        WfLoading own = *loading;
        own.overrides = variant->overrides;
        variant->document = document;
        variant->folder = variant->name ? folder_for(problems, variant->name, v + 1, taken) : NULL;
        if (!loading->only || loading->only == v + 1)
            variant->workflow = wf_workflow_load(shelf, document, &own);
    }
    if (!problems->count && !loading->only)
        check_effects(shelf, variants);
    *count = problems->count ? 0 : total;
    return variants;
}
