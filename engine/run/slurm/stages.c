/* Splits a job into tasks. Steps that the same courses share make one task, which comes before
 * those that need it; the courses themselves make the last stage. */
#include "registry/operation.h"
#include "run/slurm/cluster.h"

typedef struct {
    size_t stage;
    bool worthwhile; /* it has a value to pass on */
    json_t *task;
} Group;

typedef struct {
    const Course *first; /* of those that use the node, in running order */
    size_t index;        /* of its step there */
    size_t users;
    Group *group;
    bool remade; /* by a later task, since the cache cannot hold its result */
} Share;

typedef struct {
    const WfCluster *cluster;
    Job *job;
    GHashTable *shares;
} Split;

static Share *share_of(const Split *s, const Node *node)
{
    return g_hash_table_lookup(s->shares, node);
}

static WfType type_of(const Input *input)
{
    return input->node->step->operation->results.item[input->result]->type;
}

static void count_users(const Split *s, Course *const *order)
{
    for (size_t n = 0; n < s->job->node_count; n++)
        g_hash_table_insert(s->shares, s->job->nodes[n], WF_NEW(s->job, Share, 1));
    for (Course *const *c = order; c < order + s->job->course_count; c++)
        for (size_t i = 0; !(*c)->finished && i < (*c)->variant->workflow->count; i++) {
            Share *share = share_of(s, (*c)->nodes[i]);
            if (share && share->users++ == 0)
                *share = (Share){*c, i, .users = 1};
        }
}

/* A distance is only a recipe: its work is the search that its first user sets off. That user has
 * the largest k, and joins the distance's task so that the others find the neighbours cached. */
static void join_recipe(const Split *s, const Node *node)
{
    const Input *narrowest = NULL;
    for (const Input *input = node->inputs; input < node->inputs + node->input_count; input++)
        if (!narrowest || share_of(s, input->node)->users < share_of(s, narrowest->node)->users)
            narrowest = input;
    Share *share = share_of(s, node);
    if (narrowest && type_of(narrowest) & (WF_DISTANCE | WF_SIMILARITY) &&
        node->step->role < WF_OUTPUT && share_of(s, narrowest->node)->first == share->first)
        share->users = share_of(s, narrowest->node)->users;
}

static void form_groups(const Split *s)
{
    g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t n = 0; n < s->job->node_count; n++) {
        Share *share = share_of(s, s->job->nodes[n]);
        if (share->users)
            join_recipe(s, s->job->nodes[n]);
        if (share->users < 2)
            continue;
        char *key = g_strdup_printf("%td %zu", share->first - s->job->courses, share->users);
        Group *known = g_hash_table_lookup(groups, key);
        g_hash_table_insert(groups, key, share->group = known ? known : WF_NEW(s->job, Group, 1));
    }
}

static void mark_passed_on(const Split *s)
{
    for (size_t n = s->job->node_count; n-- > 0;) {
        const Node *node = s->job->nodes[n];
        const Share *share = share_of(s, node);
        for (size_t i = 0; node->will_run && i < node->input_count; i++) {
            const Input *input = &node->inputs[i];
            Share *source = share_of(s, input->node);
            Slot *slot = &input->node->slots[input->result];
            if (!source->group || slot->stored || (source->group == share->group && !share->remade))
                continue;
            if (wf_serialisable(type_of(input)))
                slot->shared = source->group->worthwhile = true;
            else
                source->remade = true;
        }
    }
}

/* Returns the stage after the last of the groups'. */
static size_t assign_stages(const Split *s)
{
    size_t end = 0;
    for (bool moved = true; moved;) {
        moved = false;
        for (size_t n = 0; n < s->job->node_count; n++) {
            const Node *node = s->job->nodes[n];
            Group *group = share_of(s, node)->group;
            for (size_t i = 0; group && i < node->input_count; i++) {
                const Group *source = share_of(s, node->inputs[i].node)->group;
                size_t least = source == group ? 0 : source->stage + source->worthwhile;
                moved |= least > group->stage;
                group->stage = wf_max(group->stage, least);
            }
            end = group ? wf_max(end, group->stage + group->worthwhile) : end;
        }
    }
    return end;
}

static json_t *task_new(const Split *s, const Course *course, size_t stage, const char *name)
{
    ptrdiff_t c = course - s->job->courses;
    return json_pack("{si ss si so}", "course", (int)c, "fingerprint", s->cluster->fingerprints[c],
                     "stage", (int)stage, "name", wf_json_text(name));
}

static void add_shared_step(const Split *s, const Node *node, json_t *tasks)
{
    const Share *share = share_of(s, node);
    Group *group = share->group;
    if (!group->task) {
        const char *name = wf_format(s->job, "the steps from '%s' that %s share", node->step->name,
                                     wf_counted(s->job, share->users, "variant"));
        json_array_append_new(tasks, group->task = task_new(s, share->first, group->stage, name));
        json_object_set_new(group->task, "steps", json_array());
    }
    json_t *results = json_array();
    for (size_t r = 0; r < node->step->operation->results.count; r++)
        json_array_append_new(results, json_boolean(node->slots[r].shared));
    json_array_append_new(json_object_get(group->task, "steps"),
                          json_pack("{si so}", "index", (int)share->index, "shared", results));
}

json_t *wf_cluster_tasks(const WfCluster *cluster)
{
    Job *job = cluster->job;
    g_autoptr(GHashTable) shares = g_hash_table_new(NULL, NULL);
    Split s = {cluster, job, shares};
    Course **order = wf_job_order(job);
    wf_job_plan(job);
    count_users(&s, order);
    form_groups(&s);
    mark_passed_on(&s);
    size_t last = assign_stages(&s);

    json_t *tasks = wf_json_own(job, json_array());
    for (size_t stage = 0; stage < last; stage++)
        for (size_t n = 0; n < job->node_count; n++) {
            const Group *group = share_of(&s, job->nodes[n])->group;
            if (group && group->worthwhile && group->stage == stage && job->nodes[n]->will_run)
                add_shared_step(&s, job->nodes[n], tasks);
        }
    for (size_t c = 0; c < job->course_count; c++) {
        const char *name = order[c]->variant->name;
        if (!order[c]->finished)
            json_array_append_new(tasks, task_new(&s, order[c], last, name ? name : "the run"));
    }
    return tasks;
}
