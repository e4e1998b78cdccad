/* The engine's side of owned memory. */
#pragma once

#include <glib.h>
#include <wardflow/memory.h>

/* An owner with no owner of its own; end it with wf_unref. */
typedef struct WfOwner WfOwner;
WfOwner *wf_owner_new(void);
void wf_unref(const void *block);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfOwner, wf_unref)

/* The most that all blocks together may take. Set it between steps. */
void wf_memory_restrict(size_t bytes);
size_t wf_memory_used(void);

/* Runs body(context). Returns 0, or the size of the allocation for which it was abandoned. */
size_t wf_memory_guard(void (*body)(void *), void *context);

/* Abandons the innermost guard on this thread. */
[[noreturn]] void wf_memory_exhausted(size_t wanted);

/* Tunes the heap for a program that owns its process. */
void wf_memory_prepare(void);
