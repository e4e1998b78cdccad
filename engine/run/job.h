/* A job: the steps of one workflow, or of a sweep's variants, with those that they share merged. */
#pragma once

#include "run/cache/store.h"
#include "run/digest.h"
#include "run/progress.h"
#include "run/run.h"

typedef struct Node Node;

typedef struct {
    const WfField *port;
    Node *node;
    size_t result;
} Input;

typedef struct {
    size_t uses; /* by nodes that are still to run */
    const void *value;
    size_t bytes; /* when serialised; SIZE_MAX if it cannot be */
    bool stored;
    bool let_go; /* to make room, which happens only once */
    bool shared; /* other processes need it, so it is stored whatever its size */
} Slot;

struct Node {
    const WfStep *step;
    size_t input_count, file_count;
    Input *inputs;
    const WfFileDigest **files;
    Slot *slots; /* one for each result */

    json_t *recipe;        /* all that decides its results */
    const char *signature; /* of the recipe, as far as it is known before anything runs */
    const char *key;       /* of the whole recipe; NULL until its inputs have identities */
    const char *identity;  /* the key, with the code of what the step invoked */
    json_t *account;       /* what running it said and made; NULL until it has run or is recalled */
    const char *reason;    /* why the cache cannot answer */

    bool wanted, will_run, ran, shown;
    double seconds;
    double seconds_before; /* of the longest chain of unstored steps that leads to it */
    const char *failure;
};

typedef struct {
    const WfVariant *variant;
    Node **nodes; /* by step index; NULL for a step that nothing needs */
    const char *folder;
    const char *failure;
    bool unwritten; /* it failed in writing its files, as on a full disk */
    bool finished;
    json_t *record;
} Course;

typedef struct {
    const WfRunOptions *options;
    WfStore *store; /* NULL without a cache */
    WfProgress progress;
    GHashTable *files, *by_signature;
    size_t node_count, course_count;
    Node **nodes; /* each after its inputs */
    Course *courses;
    json_t *history; /* each step's recipe when this workflow last ran, by name */
    const char *history_name;
    WfTexts said_of_figures; /* in the course that is running */
    const char *started;
    gint64 began;
} Job;

/* graph.c: reads the input files' digests. NULL, having said why, if one cannot be read. */
Job *wf_job_new(const void *owner, const WfVariant *variants, size_t count,
                const WfRunOptions *options, WfStore *store);

/* The order to run the courses in: those that share most are together. */
Course **wf_job_order(Job *job);

/* The files that are read along with this one, such as a shapefile's table. */
WfTexts wf_companion_files(const void *owner, const char *path);

/* plan.c: decides what must run and what can be recalled, and lets go of values with no use left.
 */
void wf_job_plan(Job *job);
bool wf_node_owes_a_value(const Node *node); /* one that is needed, but neither held nor stored */
bool wf_slot_is_quick(const Node *node, size_t result); /* to compute again, for its size */
void wf_job_print_plan(Job *job);

/* Lets go of very large values that would wait through the next step, if they are quick to get
 * again. */
void wf_job_make_room(Job *job, const Course *course, const Node *next);

/* estimate.c */
size_t wf_file_cells(const WfFileDigest *file);
size_t wf_job_estimate(const Job *job);        /* the peak of the largest unfinished course */
size_t wf_node_least_memory(const Node *node); /* beyond its inputs, which must be loaded */

/* course.c: runs the steps up to the given role, and those that they turn out to need again. */
bool wf_course_run_steps(Job *job, Course *course, WfStepRole last, const WfSetting *for_report);

/* Runs all of it, into its folder under `parent`; or sets its failure and says so. */
void wf_course_run(Job *job, Course *course, const char *parent);
const char *wf_course_folder(const void *owner, const Course *course, const char *parent);

/* execute.c: one node, with `more` settings (may be NULL). False if it failed, or, with no failure
 * set, if an input had gone from the cache and the job must be planned again. */
bool wf_node_run(Job *job, Node *node, const char *label, const char *output,
                 const WfSetting *more);
void wf_node_show_cached(Job *job, Node *node, const char *label);

/* cache/recall.c */
void wf_node_recall(Job *job, Node *node);
bool wf_slot_load(Job *job, Node *node, size_t result);
void wf_node_remember(Job *job, Node *node, const WfResults *results);
void wf_history_load(Job *job);
void wf_history_save(Job *job);

/* record/account.c: what a step said, and a description of what it made or wrote (may be NULL). */
json_t *wf_account_new(const Node *node, const WfJournal *journal, const WfResults *results,
                       const void *written);
