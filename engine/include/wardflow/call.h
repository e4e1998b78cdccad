/* One run of one operation: where its threads, messages and failure go. */
#pragma once

#include <wardflow/memory.h>

typedef struct WfCall WfCall;

/* Records why the step failed, and returns false. From any thread; the earliest item's message
 * wins. Name the thing and the way out; the engine adds the step, file and line. */
bool wf_fail(WfCall *call, const char *format, ...) WF_PRINTF(2, 3);
bool wf_failed(const WfCall *call);

/* What was dropped, filled in or left unmatched. Shown and recorded. Not from inside a task,
 * since the order of notes must repeat. */
void wf_note(WfCall *call, const char *format, ...) WF_PRINTF(2, 3);

/* A line for the closing summary and the report. */
void wf_finding(WfCall *call, const char *format, ...) WF_PRINTF(2, 3);

/* The name of the step that is running; NULL while a workflow is being checked. */
const char *wf_step_name(const WfCall *call);

/* How much of the step is done, from 0 to 1. From any thread. */
void wf_progress(WfCall *call, double done);

/* Items begin to end - 1: the chunk-th piece of a loop. */
typedef struct {
    size_t begin, end, chunk;
    int thread; /* below wf_threads(); for choosing scratch, never for choosing a result */
} WfRange;

typedef void WfTask(void *context, WfRange range);

/* Runs task over count items in chunks of grain, on all threads. The chunks do not depend on the
 * number of threads, so sums kept by chunk and added in order give the same bits every time.
 * A loop inside a task runs on that task's thread. Returns false if the call has failed. */
bool wf_parallel(WfCall *call, size_t count, size_t grain, WfTask *task, void *context);
int wf_threads(void);

static inline size_t wf_chunks(size_t count, size_t grain)
{
    return (count + grain - 1) / grain;
}

static inline size_t wf_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t wf_max(size_t a, size_t b)
{
    return a > b ? a : b;
}
