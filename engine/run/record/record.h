/* run.json, and the pinned workflow beside it. docs/reruns.md gives the format. */
#pragma once

#include "run/job.h"

#define WF_RECORD_FORMAT 1
#define WF_RECORD_FILE "run.json"
#define WF_PINNED_FILE "workflow.yaml"
#define WF_REPORT_FILE "report.html"

/* The members that every record has: versions, platform and times. */
json_t *wf_record_new(const void *owner, const WfDocument *document, const char *started);

/* A course so far. `published` is where its folder will finally be. */
json_t *wf_record_course(Job *job, const Course *course, const char *published);

/* Lists a file of the folder among the record's outputs, and returns its entry. */
json_t *wf_record_add_output(json_t *record, const char *folder, const char *name);

/* Whether the file has the digest of one of a record's inputs or outputs. */
bool wf_record_matches(const json_t *entry, const char *path);

/* Fails if an output is missing from the folder, or has been changed. */
bool wf_record_check_outputs(WfCall *call, const json_t *record, const char *folder);

bool wf_record_write(WfCall *call, const json_t *record, const char *folder);

/* NULL after wf_fail. Its outputs and variants are sure to have plain names. */
json_t *wf_record_read(WfCall *call, const char *folder);

/* The member of a list with this name, or NULL. */
json_t *wf_record_find(const json_t *record, const char *list, const char *name);

/* The parameter of the pinned workflow that stands for one file of a step. */
const char *wf_pinned_parameter(const void *owner, const WfStep *step, const char *key,
                                size_t item);

/* Writes the course's steps, with every default filled in and nothing left to look up. */
bool wf_pin(WfCall *call, const Course *course);

/* Where a pack keeps an input, and where the pinned workflow looks by default. */
const char *wf_packed_path(const void *owner, const char *parameter, const char *path);

/* Where one of the record's inputs is now: in the folder, or where it was. NULL if nowhere. */
const char *wf_record_find_input(const void *owner, const char *folder, const json_t *input);
