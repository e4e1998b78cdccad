/* What a run says on standard error: a bar with time left on a terminal, plain lines elsewhere. */
#pragma once

#include <glib.h>
#include <wardflow/memory.h>

typedef struct {
    bool quiet, terminal, drawn;
    const char *label;
    gint64 began, shown;
} WfProgress;

WfProgress wf_progress_new(bool quiet);
void wf_progress_begin(WfProgress *progress, const char *label);

/* A WfJournal's on_progress. */
void wf_progress_update(void *progress, double done);

/* Ends the step's line with how it went; returns the seconds that it took. */
double wf_progress_end(WfProgress *progress, const char *outcome);

/* A line that is shown even when quiet. */
void wf_progress_say(WfProgress *progress, const char *format, ...) WF_PRINTF(2, 3);

/* "0.04 s", "12 s", "3 min 20 s" */
const char *wf_duration(const void *owner, double seconds);
