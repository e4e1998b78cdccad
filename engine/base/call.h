/* The engine's side of a call. */
#pragma once

#include <stdatomic.h>
#include <wardflow/call.h>
#include <wardflow/text.h>

#include "base/memory.h"

/* What a step has to say. Operations that a step invokes share it. */
typedef struct {
    const char *_Atomic failure;
    size_t failed_chunk;
    WfTexts notes, findings;
    const char *step_name;
    WfTexts invoked; /* operations, since their code decides the results too */
    size_t searches; /* for neighbours */
    const char *output_path, *output_name;
    void (*on_progress)(void *listener, double done);
    void *listener;
} WfJournal;

struct WfCall {
    WfJournal *journal;
    const char *operation_name;
    const struct WfOperation *operation;
    const void *settings;
};

WfCall *wf_call_new(const void *owner);

/* A call with scratch of its own, which reports as its parent does. */
WfCall *wf_call_within(const void *owner, const WfCall *parent);

/* The chunk of the outermost loop that this thread is on, which decides whose failure is kept. */
extern thread_local size_t wf_current_chunk;

/* Sets the size of the one thread pool; 0 means every core. Call it between steps. */
void wf_threads_set(int count);
