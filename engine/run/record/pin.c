/* The pinned workflow: flat, and with every key written out. Files become parameters, since a
 * workflow may not reach outside its folder by itself. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "registry/field.h"
#include "run/record/record.h"

const char *wf_pinned_parameter(const void *owner, const WfStep *step, const char *key, size_t item)
{
    const char *name = wf_format(owner, "%s_%s", wf_pinned_name(owner, step->name), key);
    return item ? wf_format(owner, "%s_%zu", name, item + 1) : name;
}

const char *wf_packed_path(const void *owner, const char *parameter, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return wf_format(owner, "inputs/%s/%s", parameter, name);
}

/* YAML refuses what cannot be printed, and folds every kind of line break. */
static const char *quoted(const void *owner, const char *text)
{
    if (!text)
        return "null";
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) out = g_string_new("\"");
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c == '"' || c == '\\' || c == '\n')
            g_string_append_printf(out, "\\%c", c == '\n' ? 'n' : *at);
        else if (c == ' ' || (g_unichar_isprint(c) && !g_unichar_isspace(c)))
            g_string_append_unichar(out, c);
        else
            g_string_append_printf(out, "\\U%08x", c);
    }
    return wf_format(owner, "%s\"", out->str);
}

typedef struct {
    WfCall *call;
    GString *params, *steps, *outputs, *report;
} Pinning;

static const char *pin_file(const Pinning *p, const WfStep *step, const char *key, size_t item,
                            const char *path)
{
    const char *name = wf_pinned_parameter(p->call, step, key, item);
    g_string_append_printf(p->params, "  %s: {type: file, default: %s}\n", name,
                           quoted(p->call, wf_packed_path(p->call, name, path)));
    return wf_format(p->call, "$%s", name);
}

static const char *pin_source(const Pinning *p, WfSource source)
{
    return wf_format(p->call, "%s.%s", wf_pinned_name(p->call, source.step->name),
                     wf_source_field(source)->name);
}

static const char *pin_value(const Pinning *p, const WfStep *step, const WfBinding *binding)
{
    WfTexts items = {0};
    for (size_t s = 0; s < binding->count; s++)
        wf_texts_add(p->call, &items, pin_source(p, binding->sources[s]));
    for (size_t i = 0; i < binding->items.count; i++) {
        const char *item = binding->items.item[i];
        wf_texts_add(
            p->call, &items,
            wf_field_is_file(binding->field)
                ? pin_file(p, step, binding->field->name, i, item)
                : quoted(p->call, wf_format(p->call, "%s%s", *item == '$' ? "$" : "", item)));
    }
    const char *list = items.count ? wf_list(p->call, items, SIZE_MAX) : NULL;
    return list && wf_field_is_list(binding->field) ? wf_format(p->call, "[%s]", list) : list;
}

static const WfBinding *binding_of(const Pinning *p, const WfStep *step, const char *key)
{
    return &step->bindings[wf_texts_find(wf_fields_names(p->call, step->operation->keys), key)];
}

static void pin_step(const Pinning *p, const WfWorkflow *workflow, const WfStep *step)
{
    bool output = step->role == WF_OUTPUT;
    GString *text = output ? p->outputs : p->steps;
    const WfOperation *operation = step->operation;
    g_string_append_printf(
        text, "  %s:\n",
        quoted(p->call, output ? step->name : wf_pinned_name(p->call, step->name)));
    if (!output)
        g_string_append_printf(text, "    use: %s\n",
                               operation->by_path ? pin_file(p, step, "use", 0, operation->source)
                                                  : operation->op.name);
    for (size_t k = 0; k < operation->keys.count; k++) {
        const char *value = pin_value(p, step, &step->bindings[k]);
        if (value)
            g_string_append_printf(text, "    %s: %s\n",
                                   output && k == 0 ? "from" : operation->keys.item[k]->name,
                                   value);
    }
    for (size_t i = 0; i < workflow->count; i++) {
        const WfStep *hook = workflow->steps[i];
        if (hook->guards == step)
            g_string_append_printf(text, "    %s: %s\n", strrchr(hook->name, '.') + 1,
                                   pin_value(p, hook, binding_of(p, hook, "code")));
    }
}

static void pin_report(const Pinning *p, const WfStep *report)
{
    const WfBinding *items = binding_of(p, report, "items");
    WfTexts headings = binding_of(p, report, "headings")->items;
    for (size_t i = 0; i < items->count; i++) {
        if (i == 0 || headings.item[i] != headings.item[i - 1])
            g_string_append_printf(p->report, "  %s:\n", quoted(p->call, headings.item[i]));
        g_string_append_printf(p->report, "    - %s\n", pin_source(p, items->sources[i]));
    }
}

bool wf_pin(WfCall *call, const Course *course)
{
    const WfWorkflow *workflow = course->variant->workflow;
    g_autoptr(GString) params = g_string_new("params:\n");
    g_autoptr(GString) steps = g_string_new("steps:\n");
    g_autoptr(GString) outputs = g_string_new("outputs:\n");
    g_autoptr(GString) report = g_string_new("report:\n");
    Pinning p = {call, params, steps, outputs, report};
    for (size_t i = 0; i < workflow->count; i++) {
        const WfStep *step = workflow->steps[i];
        if (course->nodes[i] && step->role == WF_REPORT)
            pin_report(&p, step);
        else if (course->nodes[i] && !step->guards)
            pin_step(&p, workflow, step);
    }
    const WfNode *plugins = wf_node_get(workflow->document->root, "plugins");
    WfTexts needed = {0};
    for (size_t i = 0; plugins && i < plugins->count; i++)
        wf_texts_add(call, &needed, plugins->item[i]->text);
    FILE *file = fopen(wf_format(call, "%s/" WF_PINNED_FILE, course->folder), "wb");
    bool written =
        file && fprintf(file,
                        "# What ran, with every default filled in. 'wardflow verify' reruns it on "
                        "the inputs that\n"
                        "# run.json lists; to run it yourself, give each file below with --set.\n"
                        "wardflow: " WF_WORKFLOW_FORMAT
                        "\ntitle: %s\nabout: %s\nplugins: [%s]\n\n%s\n%s\n%s\n%s",
                        quoted(call, workflow->document->title),
                        quoted(call, workflow->document->about), wf_list(call, needed, SIZE_MAX),
                        params->str, steps->str, outputs->str, report->str) > 0;
    written &= file && fclose(file) == 0;
    return written || wf_fail(call, "cannot write " WF_PINNED_FILE ": %s", g_strerror(errno));
}
