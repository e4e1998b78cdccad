/* What a node keeps in the cache: always its account, and those results that are worth their size.
 */
#include <string.h>

#include "registry/registry.h"
#include "run/job.h"
#include "value/pairs.h"

static constexpr size_t SMALL = 1 << 20;

static const char *slot_name(const void *owner, const Node *node, size_t result)
{
    return wf_format(owner, "%s.%zu", node->identity, result);
}

/* NULL if an operation that the step invoked is no longer there. */
static const char *identity_of(const Job *job, const Node *node, const json_t *account)
{
    json_auto_t *parts = json_pack("[s]", node->key);
    size_t i = 0;
    json_t *name = NULL;
    json_array_foreach (json_object_get(account, "invoked"), i, name) {
        const WfOperation *invoked =
            json_is_string(name) ? wf_registry_find(json_string_value(name)) : NULL;
        if (!invoked)
            return NULL;
        json_array_append_new(parts, json_string(wf_digest_operation(invoked)));
    }
    return wf_digest_json(job, parts);
}

static const char *shown(const void *owner, const json_t *items)
{
    WfTexts texts = {0};
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        wf_texts_add(owner, &texts,
                     json_string_value(json_is_array(item) ? json_array_get(item, 0) : item));
    }
    return texts.count ? wf_list(owner, texts, 4) : "none";
}

static void add_changed_parameters(const void *owner, const json_t *then, const json_t *now,
                                   WfTexts *changes)
{
    json_auto_t *names = json_copy((json_t *)now);
    json_object_update_missing(names, (json_t *)then);
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach (names, name, unused) {
        const json_t *before = json_object_get(then, name), *after = json_object_get(now, name);
        if (json_equal(before, after))
            continue;
        const char *was = shown(owner, before), *is = shown(owner, after);
        wf_texts_add(owner, changes,
                     strcmp(was, is) ? wf_format(owner, "%s: %s -> %s", name, was, is)
                                     : wf_format(owner, "%s changed", is));
    }
}

static bool differs(const json_t *then, const json_t *now, const char *member)
{
    return !json_equal(json_object_get(then, member), json_object_get(now, member));
}

/* How the node differs from the step of its name when this workflow last ran. */
static const char *reason_for(const void *owner, const Job *job, const Node *node)
{
    const json_t *then = json_object_get(job->history, node->step->name), *now = node->recipe;
    if (!json_is_object(then))
        return "first run";
    if (differs(then, now, "use"))
        return wf_format(owner, "use: %s -> %s", wf_json_get(then, "use"), wf_json_get(now, "use"));
    if (differs(then, now, "build"))
        return "wardflow or its BLAS changed";
    WfTexts changes = {0};
    if (differs(then, now, "code")) {
        const char *source = node->step->operation->source, *slash = strrchr(source, '/');
        wf_texts_add(owner, &changes, wf_format(owner, "%s changed", slash ? slash + 1 : source));
    }
    add_changed_parameters(owner, json_object_get(then, "params"), json_object_get(now, "params"),
                           &changes);
    const json_t *before = json_object_get(then, "inputs"), *after = json_object_get(now, "inputs");
    for (size_t i = 0; i < node->input_count; i++) {
        const Node *input = node->inputs[i].node;
        const char *change = wf_format(owner, "%s changed", input->step->name);
        bool changed = after ? !json_equal(json_array_get(before, i), json_array_get(after, i))
                             : !input->identity;
        if (changed && wf_texts_find(changes, change) < 0)
            wf_texts_add(owner, &changes, change);
    }
    return changes.count ? wf_list(owner, changes, 3) : "no longer in the cache";
}

static void complete_recipe(const Job *job, Node *node)
{
    json_auto_t *inputs = json_array();
    for (const Input *input = node->inputs; input < node->inputs + node->input_count; input++) {
        if (!input->node->identity)
            return;
        json_array_append_new(inputs, json_pack("[ssi]", input->port->name, input->node->identity,
                                                (int)input->result));
    }
    json_object_set(node->recipe, "inputs", inputs);
    node->key = wf_digest_json(job, node->recipe);
}

void wf_node_recall(Job *job, Node *node)
{
    if (!job->store || node->key || node->step->role >= WF_OUTPUT)
        return;
    complete_recipe(job, node);
    g_autoptr(WfOwner) scratch = wf_owner_new();
    node->reason = wf_text(job, reason_for(scratch, job, node));
    size_t damaged = job->store->damaged;
    json_t *account = node->key ? wf_store_get_json(job->store, node, node->key) : NULL;
    const char *identity = account ? identity_of(job, node, account) : NULL;
    if (job->store->damaged > damaged)
        node->reason = "its cache entry was damaged";
    if (account)
        node->reason = "a plugin that it calls changed";
    if (!identity || strcmp(identity, wf_json_get(account, "identity")) != 0)
        return;
    node->account = account;
    node->identity = identity;
    node->reason = "not stored, being quick to recompute";
    for (size_t r = 0; r < node->step->operation->results.count; r++)
        node->slots[r].stored = wf_store_has(job->store, slot_name(job, node, r));
}

bool wf_slot_load(Job *job, Node *node, size_t result)
{
    g_autoptr(WfOwner) scratch = wf_owner_new();
    size_t size = 0, damaged = job->store->damaged;
    const void *bytes = wf_store_get(job->store, scratch, slot_name(job, node, result), &size);
    Slot *slot = &node->slots[result];
    slot->value = bytes ? wf_value_read(wf_call_new(scratch), bytes, size) : NULL;
    if (slot->value && wf_type(slot->value) != node->step->operation->results.item[result]->type)
        slot->value = NULL;
    wf_keep(job, slot->value);
    slot->stored = slot->value != NULL;
    slot->bytes = size;
    if (!slot->value)
        node->reason = bytes || job->store->damaged > damaged ? "its cache entry was damaged"
                                                              : "no longer in the cache";
    return slot->stored;
}

typedef struct {
    WfStore *store;
    const char *name;
} Shelf;

static const WfNeighbours *load_neighbours(void *context, WfCall *call, size_t k)
{
    const Shelf *shelf = context;
    g_autoptr(WfOwner) scratch = wf_owner_new();
    size_t size = 0;
    const void *bytes = wf_store_get(shelf->store, scratch, shelf->name, &size);
    const WfNeighbours *neighbours = bytes ? wf_neighbours_read(call, bytes, size) : NULL;
    return neighbours && neighbours->k >= k ? neighbours : NULL;
}

static size_t write_neighbours(const void *neighbours, WfSink *sink, void *context)
{
    return wf_neighbours_write(neighbours, sink, context);
}

static void save_neighbours(void *context, WfCall *, const WfNeighbours *neighbours)
{
    const Shelf *shelf = context;
    wf_store_put(shelf->store, shelf->name, write_neighbours, neighbours);
}

static void remember_result(Job *job, Node *node, size_t result, const void *value)
{
    const char *name = slot_name(job, node, result);
    if (wf_type(value) == WF_DISTANCE && !wf_distance_memo(value)->store.load) {
        Shelf *shelf = WF_NEW(value, Shelf, 1);
        *shelf = (Shelf){job->store, wf_format(value, "%s.neighbours", name)};
        wf_distance_memo(value)->store =
            (WfNeighbourStore){load_neighbours, save_neighbours, shelf};
    }
    if (node->slots[result].stored)
        return;
    size_t bytes = node->slots[result].bytes;
    if (bytes <= job->store->limit &&
        (bytes <= SMALL || node->slots[result].shared || !wf_slot_is_quick(node, result)))
        node->slots[result].stored = wf_store_put(job->store, name, wf_value_write, value);
}

void wf_node_remember(Job *job, Node *node, const WfResults *results)
{
    if (!node->key)
        return;
    node->identity = identity_of(job, node, node->account);
    json_object_set_new(node->account, "identity", json_string(node->identity));
    for (size_t r = 0; r < results->count; r++)
        if (results->value[r])
            remember_result(job, node, r, results->value[r]);
    wf_store_put_json(job->store, node->key, node->account);
}

void wf_history_load(Job *job)
{
    const char *path = job->courses[0].variant->document->path;
    json_auto_t *name = wf_json_text(strrchr(path, '/') ? strrchr(path, '/') : path);
    job->history_name = wf_format(job, "%s.history", wf_digest_json(job, name));
    job->history = job->store ? wf_store_get_json(job->store, job, job->history_name) : NULL;
}

void wf_history_save(Job *job)
{
    json_auto_t *history = json_is_object(job->history) ? json_copy(job->history) : json_object();
    for (size_t n = 0; n < job->node_count; n++)
        if (job->nodes[n]->identity)
            json_object_set(history, job->nodes[n]->step->name, job->nodes[n]->recipe);
    if (job->store && !json_equal(history, job->history))
        wf_store_put_json(job->store, job->history_name, history);
}
