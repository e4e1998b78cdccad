#include "registry/operation.h"

#include <string.h>

#include "registry/field.h"
#include "registry/registry.h"

static const WfField *find_field(WfFields fields, const char *name)
{
    for (size_t i = 0; i < fields.count; i++)
        if (strcmp(fields.item[i]->name, name) == 0)
            return fields.item[i];
    return NULL;
}

WfTexts wf_fields_names(const void *owner, WfFields fields)
{
    WfTexts names = {0};
    for (size_t i = 0; i < fields.count; i++)
        wf_texts_add(owner, &names, fields.item[i]->name);
    return names;
}

bool wf_operation_writes(const WfOperation *operation)
{
    return g_str_has_prefix(operation->op.name, "write.");
}

static const WfKind *kind_of(const WfOp *op)
{
    return op->kernel ? &wf_kernel_kind : op->apply ? &wf_standardiser_kind : NULL;
}

static size_t kind_offset(const WfOp *op)
{
    return wf_chunks(op->args_size, sizeof(max_align_t)) * sizeof(max_align_t);
}

static void add_fields(const void *owner, WfFields *fields, const WfField *const *declared,
                       size_t field_size, size_t offset)
{
    for (; declared && *declared; declared++) {
        WfField *field = WF_NEW(owner, WfField, 1);
        memcpy(field, *declared, MIN(field_size, sizeof *field));
        field->offset += offset;
        if (!field->fallback && !field->optional)
            field->fallback = field->choices           ? field->choices[0]
                              : field->type == WF_FLAG ? "false"
                                                       : NULL;
        fields->item = wf_grow(owner, fields->item, fields->count + 1, sizeof(void *));
        fields->item[fields->count++] = field;
    }
}

static const char *fault_in(WfCall *call, const WfOperation *operation)
{
    const WfOp *op = &operation->op;
    if (!op->name || !op->summary)
        return "it needs a name and a summary";
    if (!!op->run + !!op->kernel + !!op->apply + !!op->declare != 1)
        return "it must have exactly one of run, kernel and apply";
    if (!op->fit != !op->statistics)
        return "fit and statistics go together";
    for (size_t i = 0; i < operation->keys.count; i++) {
        const WfField *key = operation->keys.item[i];
        if (find_field(operation->keys, key->name) != key || wf_key_is_reserved(key->name))
            return wf_format(call, "the key '%s' is taken", key->name);
        const char *problem =
            key->fallback && !wf_field_is_port(key)
                ? wf_field_parse(call, key, wf_field_split(call, key, key->fallback), NULL)
                : NULL;
        if (problem)
            return wf_format(call, "the default of '%s' %s", key->name, problem);
    }
    for (size_t i = 0; i < operation->results.count; i++)
        if (operation->results.item[i]->type >= WF_ANY)
            return "each result must be one type of value";
    return NULL;
}

const WfOperation *wf_operation_new(WfCall *call, const void *owner, const WfOp *op, size_t op_size,
                                    size_t field_size, const char *source)
{
    WfOperation *operation = WF_NEW(owner, WfOperation, 1);
    memcpy(&operation->op, op, MIN(op_size, sizeof *op));
    op = &operation->op;
    operation->source = wf_text(operation, source);
    operation->args_size = op->args_size;
    operation->results_size = op->results_size;
    const WfKind *kind = kind_of(op);
    if (kind) {
        const WfOp *added = &kind->declaration;
        add_fields(operation, &operation->keys, added->params, sizeof(WfField), kind_offset(op));
        add_fields(operation, &operation->results, added->results, sizeof(WfField), 0);
        operation->args_size = kind_offset(op) + added->args_size;
        operation->results_size = added->results_size;
    } else {
        add_fields(operation, &operation->results, op->results, field_size, 0);
    }
    add_fields(operation, &operation->keys, op->params, field_size, 0);
    const char *fault = fault_in(call, operation);
    if (fault)
        wf_fail(call, "%s: operation '%s' is wrongly declared: %s", source,
                op->name ? op->name : "", fault);
    return fault ? NULL : operation;
}

static bool bind_port(WfCall *call, const WfField *field, const void *value, void *slot)
{
    value = value ? wf_convert(call, value, wf_field_accepts(field)) : NULL;
    if (field->type == WF_VALUES) {
        WfValues *values = slot;
        values->item = wf_grow(call, values->item, values->count + 1, sizeof value);
        values->item[values->count++] = value;
    } else {
        *(const void **)slot = value;
    }
    return !wf_failed(call);
}

static bool bind_key(WfCall *call, const WfField *field, const WfSetting *settings, bool ports,
                     void *slot)
{
    WfTexts items = field->fallback ? wf_field_split(call, field, field->fallback) : (WfTexts){0};
    bool wired = false;
    for (const WfSetting *setting = settings; setting->key; setting++) {
        if (strcmp(setting->key, field->name) != 0)
            continue;
        if (setting->text || setting->items.count)
            items = setting->text ? wf_field_split(call, field, setting->text) : setting->items;
        if ((setting->value || field->keeps_gaps) && wf_field_is_port(field)) {
            wired = true;
            if (!bind_port(call, field, setting->value, slot))
                return false;
        }
    }
    if (wf_field_is_port(field))
        return wired || field->optional || !ports || wf_fail(call, "'%s' is needed", field->name);
    const char *problem = wf_field_parse(call, field, items, slot);
    return !problem || wf_fail(call, "'%s' %s", field->name, problem);
}

/* Makes the call the operation's, and returns its arguments; NULL if they are wrong. */
static void *begin(WfCall *call, const WfOperation *operation, const WfSetting *settings,
                   bool ports)
{
    call->operation = operation;
    call->operation_name = operation->op.name;
    call->settings = settings;
    for (const WfSetting *setting = settings; setting->key; setting++)
        if (!find_field(operation->keys, setting->key)) {
            wf_fail(call, "%s has no key '%s'", operation->op.name, setting->key);
            return NULL;
        }
    char *args = wf_alloc(call, 1, operation->args_size);
    for (size_t i = 0; i < operation->keys.count; i++) {
        const WfField *field = operation->keys.item[i];
        if (!bind_key(call, field, settings, ports, args + field->offset))
            return NULL;
    }
    return args;
}

bool wf_operation_check(WfCall *call, const WfOperation *operation, const WfSetting *settings)
{
    if (!operation->op.check)
        return true;
    WfCall *own = wf_call_within(call, call);
    const void *args = begin(own, operation, settings, false);
    return args && operation->op.check(own, args);
}

static const WfResults *gather(WfCall *call, const WfOperation *operation, const char *filled)
{
    size_t count = operation->results.count;
    WfResults *results = WF_NEW(call, WfResults, 1);
    *results = (WfResults){count, WF_NEW(results, const char *, count),
                           WF_NEW(results, const void *, count)};
    for (size_t i = 0; i < count; i++) {
        const WfField *field = operation->results.item[i];
        const void *value = *(const void *const *)(filled + field->offset);
        if (value ? wf_type(value) != field->type : !field->optional) {
            wf_fail(call, "%s did not make its result '%s'", operation->op.name, field->name);
            return NULL;
        }
        results->name[i] = field->name;
        results->value[i] = value;
        wf_keep(results, value);
    }
    return results;
}

const WfResults *wf_operation_run(WfCall *call, const WfOperation *operation,
                                  const WfSetting *settings)
{
    const WfOp *op = &operation->op;
    const WfKind *kind = kind_of(op);
    WfCall *scratch = wf_call_within(call, call), *own = wf_call_within(scratch, call);
    char *args = begin(own, operation, settings, true);
    void *filled = wf_alloc(scratch, 1, operation->results_size);
    bool ran = args && (kind ? kind->run(scratch, own, args, args + kind_offset(op), filled)
                             : op->run && op->run(own, args, filled));
    if (!ran && !wf_failed(call))
        wf_fail(call, "%s failed without saying why", op->name);
    const WfResults *results = wf_failed(call) ? NULL : gather(call, operation, filled);
    wf_release(call, scratch);
    return results;
}

const WfResults *wf_invoke(WfCall *call, const char *name, const WfSetting *settings)
{
    const WfOperation *operation = wf_registry_find(name);
    if (!operation) {
        wf_fail(call, "no operation '%s'", name);
        return NULL;
    }
    if (wf_texts_find(call->journal->invoked, operation->op.name) < 0)
        wf_texts_add(call->journal, &call->journal->invoked, operation->op.name);
    WfSetting *params = NULL;
    size_t count = 0;
    for (const WfSetting *setting = settings;; setting++) {
        params = wf_grow(call, params, count + 1, sizeof *params);
        if (!setting->key)
            break;
        if (!setting->value)
            params[count++] = *setting;
    }
    return wf_operation_check(call, operation, params) ? wf_operation_run(call, operation, settings)
                                                       : NULL;
}

const void *wf_result(const WfResults *results, const char *name)
{
    ptrdiff_t at = results ? wf_texts_find((WfTexts){results->count, results->name}, name) : -1;
    return at < 0 ? NULL : results->value[at];
}

const WfOp *wf_op(const WfCall *call)
{
    return &call->operation->op;
}

const WfSetting *wf_settings(WfCall *call, const WfSetting *more)
{
    WfFields keys = call->operation->keys;
    size_t count = 0, extra = 0;
    while (more && more[extra].key)
        extra++;
    WfSetting *settings = WF_NEW(call, WfSetting, keys.count + extra + 1);
    for (size_t i = 0; i < keys.count; i++) {
        WfSetting setting = {.key = keys.item[i]->name, .text = keys.item[i]->fallback};
        for (const WfSetting *given = call->settings; given->key; given++)
            if (strcmp(given->key, setting.key) == 0 && (given->text || given->items.count))
                setting = *given;
        if (setting.text || setting.items.count)
            settings[count++] = setting;
    }
    for (size_t i = 0; i < extra; i++)
        settings[count++] = more[i];
    return settings;
}

const char *wf_output_path(const WfCall *call)
{
    return call->journal->output_path;
}

const char *wf_output_name(const WfCall *call)
{
    return call->journal->output_name;
}
