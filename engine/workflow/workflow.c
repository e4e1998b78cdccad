/* Loads a document with the user's overrides, and sees which have an effect. */
#include <string.h>

#include "registry/field.h"
#include "workflow/scope.h"

enum { MOST_VALUES = 1000000, MORE_FOR_EACH_VARIANT = 20000, BYTES_A_VALUE = 16, CHUNK = 4096 };

bool wf_overrides_add(WfProblems *problems, WfOverrides *overrides, const char *option,
                      const char *text)
{
    WfOrigin *origin = WF_NEW(problems, WfOrigin, 1);
    *origin = (WfOrigin){wf_format(problems, "%s %s", option, text), ".", NULL};
    const char *equals = strchr(text, '=');
    const WfNode *value = wf_node_text(problems, &(WfNode){.origin = origin},
                                       equals && equals[1] ? equals + 1 : NULL);
    if (!equals || equals == text) {
        wf_problem(problems, value, "expected NAME=VALUE");
        return false;
    }
    const char *name = wf_text_n(problems, text, (size_t)(equals - text));
    for (size_t i = 0; i < overrides->count; i++)
        if (strcmp(overrides->item[i].name, name) == 0) {
            wf_problem(problems, value, "'%s' is set twice; separate a list with commas", name);
            return false;
        }
    overrides->item = wf_grow(problems, overrides->item, overrides->count + 1, sizeof(WfOverride));
    overrides->item[overrides->count++] = (WfOverride){name, value};
    return true;
}

const char *wf_pinned_name(const void *owner, const char *step)
{
    g_auto(GStrv) parts = g_strsplit(step, ".", -1);
    g_autofree char *name = g_strjoinv("--", parts);
    return wf_text(owner, g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-", '_'));
}

static void check_pinned_names(WfProblems *problems, const WfWorkflow *workflow)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < workflow->count; i++) {
        const WfStep *step = workflow->steps[i];
        const char *name = wf_pinned_name(problems, step->name);
        const WfStep *other = g_hash_table_lookup(taken, name);
        if (other)
            wf_problem(problems, step->at, "'%s' and '%s' would both be pinned as '%s'; rename one",
                       other->name, step->name, name);
        g_hash_table_insert(taken, (void *)name, (void *)step);
    }
}

/* False, after a problem, if the override names no parameter or step of the top file. */
static bool check_name(Scope *top, const Given *given)
{
    WfProblems *problems = top->loader->problems;
    const char *dot = strchr(given->name, '.');
    const char *head = wf_text_n(problems, given->name, strcspn(given->name, "."));
    WfTexts steps = wf_node_keys(problems, top->document->steps);
    WfTexts known = dot ? steps : wf_document_declared_names(problems, top->document);
    if (wf_texts_find(known, head) >= 0)
        return true;
    const char *hint = wf_suggest(problems, head, known);
    if (!dot && wf_texts_find(steps, head) >= 0)
        hint = wf_format(problems, "; for a key of that step, write %s.KEY", head);
    else if (!*hint && known.count)
        hint = wf_format(problems, "; there are %s", wf_list(problems, known, SIZE_MAX));
    wf_problem(problems, given->value, "no %s '%s'%s", dot ? "step" : "parameter", head, hint);
    return false;
}

static void mark_leaves(const Scope *top)
{
    for (size_t i = 0; i < top->document->steps->count; i++) {
        const Entry *entry = &top->entries[i];
        if (entry->state != PRESENT || !entry->step || entry->referred_to)
            continue;
        WfFields results = entry->step->operation->results;
        if (results.count == 0 || results.item[0]->type != WF_FIGURE)
            entry->step->role = WF_LEAF;
    }
}

static void clear_shelf(void *resource)
{
    WfShelf *shelf = resource;
    g_hash_table_unref(shelf->effective);
    g_hash_table_unref(shelf->files);
    g_string_chunk_free(shelf->texts);
}

WfShelf *wf_shelf_new(WfProblems *problems, size_t variants)
{
    WfShelf *shelf = WF_NEW(problems, WfShelf, 1);
    *shelf = (WfShelf){problems,
                       g_hash_table_new(g_str_hash, g_str_equal),
                       g_string_chunk_new(CHUNK),
                       MOST_VALUES + MORE_FOR_EACH_VARIANT * variants,
                       variants,
                       g_hash_table_new(NULL, NULL)};
    wf_defer(shelf, clear_shelf, shelf);
    return shelf;
}

bool wf_loader_spend(Loader *loader, const WfNode *node)
{
    WfShelf *shelf = loader->shelf;
    if (shelf->allowance == 0 || shelf->problems->count == WF_MOST_PROBLEMS)
        return false;
    size_t cost = 1 + (node->text ? strlen(node->text) / BYTES_A_VALUE : 0);
    shelf->allowance -= wf_min(cost, shelf->allowance);
    if (shelf->allowance == 0)
        wf_problem(loader->problems, node,
                   "the workflow expands to more than 1,000,000 values, and 20,000 a variant");
    return shelf->allowance > 0;
}

const WfWorkflow *wf_workflow_load(WfShelf *shelf, const WfDocument *document,
                                   const WfLoading *loading)
{
    g_autoptr(WfOwner) scratch = wf_owner_new();
    WfProblems *problems = WF_NEW(scratch, WfProblems, 1);
    problems->outer = shelf->problems;
    WfWorkflow *workflow = WF_NEW(problems, WfWorkflow, 1);
    workflow->document = document;
    Loader loader = {problems, shelf, workflow, loading, WF_MOST_STEPS};
    Scope top = {.loader = &loader, .document = document, .prefix = ""};
    bool *used = WF_NEW(problems, bool, loading->overrides.count);
    for (size_t i = 0; i < loading->overrides.count; i++) {
        WfOverride override = loading->overrides.item[i];
        Scope *written_in = override.value->origin->root ? &top : NULL;
        Given given = {override.name, override.value, override.value, written_in, &used[i], true};
        /* An unset shell variable must not pass for the default. */
        if (!override.value->origin->root && wf_node_is_null(override.value) &&
            !strchr(override.name, '.') && wf_document_declared(document, override.name))
            wf_problem(problems, override.value, "'%s' has no value; give one, or leave it out",
                       override.name);
        if (check_name(&top, &given))
            wf_givens_put(problems, &top.given, given);
    }

    wf_expand_scope(&top);
    if (workflow->count == 0 && !loading->lenient && !shelf->problems->count)
        wf_problem(problems, document->steps,
                   "every step is left out; --set what their 'when' asks for");
    check_pinned_names(problems, workflow);
    wf_add_outputs(&top);
    wf_add_report(&top);
    mark_leaves(&top);

    for (size_t i = 0; i < loading->overrides.count; i++)
        if (used[i])
            g_hash_table_add(shelf->effective, (void *)loading->overrides.item[i].value);
    return shelf->problems->count ? NULL : wf_workflow_compact(shelf, workflow);
}
