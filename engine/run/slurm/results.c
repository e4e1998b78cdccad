/* Finished courses: how they are known, found and brought into the output folder. */
#include <errno.h>
#include <string.h>

#include "registry/registry.h"
#include "run/record/record.h"
#include "run/slurm/cluster.h"

/* Any operation may be invoked by a step, so all of them count. */
static const char *digest_of_plugins(const void *owner)
{
    static char digest[65];
    if (*digest)
        return digest;
    json_auto_t *codes = json_object();
    WfTexts names = wf_registry_names(owner);
    for (size_t i = 0; i < names.count; i++)
        json_object_set_new(codes, names.item[i],
                            json_string(wf_digest_operation(wf_registry_find(names.item[i]))));
    g_strlcpy(digest, wf_digest_json(owner, codes), sizeof digest);
    return digest;
}

/* An output's signature holds its course's place in the sweep, which must not count here. */
static json_t *describe_node(const Node *node)
{
    json_t *parts = json_pack("[oo]", wf_json_text(node->step->name),
                              node->step->role >= WF_OUTPUT ? json_incref(node->recipe)
                                                            : json_string(node->signature));
    for (const Input *input = node->inputs; input < node->inputs + node->input_count; input++)
        json_array_append_new(parts, json_pack("[si]", input->node->signature, (int)input->result));
    for (size_t f = 0; f < node->file_count; f++) {
        g_autofree char *path = g_canonicalize_filename(node->files[f]->path, NULL);
        json_array_append_new(parts, wf_json_text(path)); /* the record says where it was */
    }
    return parts;
}

const char *wf_course_fingerprint(const Job *job, const Course *course)
{
    const WfVariant *variant = course->variant;
    json_auto_t *parts =
        json_pack("[sooo]", digest_of_plugins(job), wf_json_text(variant->folder),
                  wf_json_text(variant->document->title), wf_json_text(variant->document->about));
    for (size_t i = 0; i < variant->workflow->count; i++)
        if (course->nodes[i])
            json_array_append_new(parts, describe_node(course->nodes[i]));
    return wf_digest_json(job, parts);
}

const char *wf_finished_folder(const void *owner, const char *work, const char *fingerprint)
{
    return wf_format(owner, "%s/finished/%s", work, fingerprint);
}

const char *wf_failure_file(const void *owner, const char *submission, size_t task)
{
    return wf_format(owner, "%s/%zu.failure", submission, task);
}

static bool take_if_whole(Job *job, Course *course, const char *folder, const char *fingerprint)
{
    g_autoptr(WfOwner) scratch = wf_owner_new();
    json_t *record = wf_record_read(wf_call_new(scratch), folder);
    if (strcmp(wf_json_get(json_object_get(record, "slurm"), "fingerprint"), fingerprint) != 0)
        return false;
    if (!wf_record_check_outputs(wf_call_new(scratch), record, folder))
        return false;
    course->record = wf_json_own(job, json_incref(record));
    course->folder = folder;
    return course->finished = true;
}

void wf_cluster_find_finished(WfCluster *cluster)
{
    Job *job = cluster->job;
    /* Opening a folder makes NFS forget which names it has found missing there. */
    wf_folder_files(job, wf_finished_folder(job, cluster->work, ""), "");
    for (size_t c = 0; c < job->course_count; c++) {
        Course *course = &job->courses[c];
        const char *print = cluster->fingerprints[c];
        if (!course->finished &&
            !take_if_whole(job, course, wf_finished_folder(job, cluster->work, print), print))
            take_if_whole(job, course, wf_course_folder(job, course, job->options->out), print);
    }
}

static bool copy_file(WfCall *call, const char *from, const char *to, const char *name)
{
    g_autofree char *source = g_build_filename(from, name, NULL);
    g_autofree char *target = g_build_filename(to, name, NULL), *bytes = NULL;
    g_autoptr(GError) error = NULL;
    size_t size = 0;
    return (g_file_get_contents(source, &bytes, &size, &error) &&
            g_file_set_contents(target, bytes, (gssize)size, &error)) ||
           wf_fail(call, "%s", error->message);
}

static void repeat_notes(Job *job, const json_t *holder, const char *prefix, GHashTable *said)
{
    const json_t *notes = json_object_get(holder, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++) {
        char *note = g_strconcat(prefix, json_string_value(json_array_get(notes, i)), NULL);
        if (g_hash_table_add(said, note))
            wf_progress_say(&job->progress, "note: %s", note);
    }
}

bool wf_cluster_stage(WfCluster *cluster, const WfFolder *folder)
{
    Job *job = cluster->job;
    WfCall *call = cluster->call;
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (Course *course = job->courses; course < job->courses + job->course_count; course++) {
        if (course->failure)
            continue;
        const char *from = course->folder;
        course->folder = wf_course_folder(job, course, folder->staging);
        if (g_mkdir_with_parents(course->folder, 0777) != 0)
            return wf_fail(call, "cannot write to %s: %s", folder->path, g_strerror(errno));
        const json_t *outputs = json_object_get(course->record, "outputs"),
                     *steps = json_object_get(course->record, "steps");
        for (size_t i = 0; i <= json_array_size(outputs); i++) {
            const char *name =
                i ? wf_json_get(json_array_get(outputs, i - 1), "name") : WF_RECORD_FILE;
            if (!copy_file(call, from, course->folder, name))
                return false;
        }
        repeat_notes(job, course->record, "", said);
        for (size_t i = 0; i < json_array_size(steps); i++) {
            const json_t *step = json_array_get(steps, i);
            g_autofree char *prefix = g_strconcat(wf_json_get(step, "name"), ": ", NULL);
            repeat_notes(job, step, prefix, said);
        }
    }
    return true;
}
