/* Outputs and the report are steps too, run by the operations named write.EXTENSION. */
#include <string.h>

#include "registry/field.h"
#include "registry/registry.h"
#include "workflow/scope.h"

static const char *fault_in_name(const char *name)
{
    if (strchr(name, '/') || strchr(name, '\\') || name[0] == '.' || name[0] == '\0')
        return "must be a plain file name; outputs go only into the --out folder";
    for (const char *c = name; *c; c++)
        if (g_ascii_iscntrl(*c))
            return "holds a control character";
    if (g_strv_contains(WF_NAMES("run.json", "workflow.yaml", "report.html"), name))
        return "is written by every run; choose another name";
    return NULL;
}

static const WfOperation *writer_for(WfProblems *problems, const WfNode *name)
{
    const char *dot = strrchr(name->text, '.');
    g_autofree char *extension = g_ascii_strdown(dot ? dot : "", -1);
    const WfOperation *writer = wf_registry_find(wf_format(problems, "write%s", extension));
    if (writer && writer->keys.count && strcmp(extension, ".html") != 0)
        return writer;
    WfTexts all = wf_registry_names(problems), extensions = {0};
    for (size_t i = 0; i < all.count; i++)
        if (g_str_has_prefix(all.item[i], "write.") && strcmp(all.item[i], "write.html") != 0)
            wf_texts_add(problems, &extensions, strchr(all.item[i], '.'));
    wf_problem(problems, name, "output '%s': its extension must be one of %s", name->text,
               wf_list(problems, extensions, SIZE_MAX));
    return NULL;
}

/* `file: step`, or `file: {from: step, option: value}`; `from` goes to the writer's first key. */
static void add_output(Scope *top, const WfNode *name, const WfNode *node)
{
    Loader *loader = top->loader;
    const char *fault = fault_in_name(name->text);
    if (fault)
        wf_problem(loader->problems, name, "output '%s' %s", name->text, fault);
    const WfOperation *writer = fault ? NULL : writer_for(loader->problems, name);
    if (!writer)
        return;
    Givens keys = {0};
    if (wf_node_get(node, "from"))
        keys = wf_givens_of_map(top, node);
    else
        wf_givens_put(loader->problems, &keys, (Given){"from", name, node, top, NULL, false});
    ((Given *)wf_givens_find(keys, "from"))->name = writer->keys.item[0]->name;
    for (const Given *key = keys.item; key < keys.item + keys.count; key++)
        if (wf_key_is_reserved(key->name) && strcmp(key->name, "when") != 0)
            wf_problem(loader->problems, key->key, "output '%s' takes no '%s'; that is for steps",
                       name->text, key->name);
    const Given *when = wf_givens_find(keys, "when");
    bool wanted = !when || wf_condition_holds(loader, when);

    WfStep *step = wf_step_new(loader, name->text, name, writer);
    step->role = WF_OUTPUT;
    bool figure = wf_field_accepts(writer->keys.item[0]) == WF_FIGURE;
    if (wf_add_step(top, step, keys, wanted) == PRESENT && figure && !loader->loading->report)
        step->role = WF_STEP;
}

void wf_add_outputs(Scope *top)
{
    const WfNode *outputs = top->document->outputs, *results = top->document->results;
    for (size_t i = 0; outputs && i < outputs->count; i++)
        add_output(top, outputs->key[i], outputs->item[i]);

    static const WfField any = {.name = "result", .type = WF_VALUES, .optional = true};
    for (size_t i = 0; results && i < results->count; i++)
        wf_bind_port(top, wf_format(top->loader->problems, "result '%s'", results->key[i]->text),
                     results->key[i], &(Given){.value = results->item[i], .scope = top},
                     &(WfBinding){.field = &any});
}

static WfBinding *binding_named(WfStep *step, const char *name)
{
    return &step->bindings[wf_texts_find(wf_fields_names(step, step->operation->keys), name)];
}

/* `report` maps each heading to the figures and tables under it. The writer gets them as `items`,
 * with `headings` and `names` in step. */
void wf_add_report(Scope *top)
{
    Loader *loader = top->loader;
    const WfNode *report = top->document->report;
    static const WfField shown = {
        .name = "report", .type = WF_VALUES, .accepts = WF_FIGURE | WF_TABLE, .optional = true};
    WfBinding items = {.field = &shown};
    WfTexts headings = {0}, names = {0};
    for (size_t i = 0; report && i < report->count; i++) {
        wf_bind_port(top, "the report", report->key[i],
                     &(Given){.value = report->item[i], .scope = top}, &items);
        while (headings.count < items.count) {
            WfSource source = items.sources[headings.count];
            wf_texts_add(loader->problems, &headings, report->key[i]->text);
            wf_texts_add(loader->problems, &names,
                         wf_format(loader->problems, "%s.%s", source.step->name,
                                   wf_source_field(source)->name));
        }
    }
    const WfOperation *writer = loader->loading->report ? wf_registry_find("write.html") : NULL;
    if (!writer)
        return;
    WfStep *step = wf_step_new(loader, "report.html", top->document->root, writer);
    step->role = WF_REPORT;
    if (wf_add_step(top, step, (Givens){0}, true) != PRESENT)
        return;
    binding_named(step, "items")->count = items.count;
    binding_named(step, "items")->sources = items.sources;
    binding_named(step, "headings")->items = headings;
    binding_named(step, "names")->items = names;
}
