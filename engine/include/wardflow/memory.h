/* Memory that cannot leak. Every block has an owner and lives as long as any owner does.
 * An owner is a call (scratch, freed when the step ends), a value, or another block.
 * All of these functions may be called from any thread. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define WF_PRINTF(text, first) __attribute__((format(printf, text, first)))

/* Zeroed and 64-byte aligned. Never NULL: when memory runs out, the step is abandoned. */
__attribute__((returns_nonnull)) void *wf_alloc(const void *owner, size_t count, size_t size);
#define WF_NEW(owner, Type, count) ((Type *)wf_alloc(owner, count, sizeof(Type)))

/* Room for at least count items, moving the block if need be. The block may be NULL. */
__attribute__((returns_nonnull)) void *wf_grow(const void *owner, void *block, size_t count,
                                               size_t size);

/* Makes owner a further owner of a block or a value. NULL is ignored. */
void wf_keep(const void *owner, const void *block);

/* Gives a block up early. */
void wf_release(const void *owner, const void *block);

/* Calls destroy(resource) when the owner goes; for what other libraries allocate. */
void wf_defer(const void *owner, void (*destroy)(void *), void *resource);

/* Copies of text that last as long as the owner. wf_text(owner, NULL) is NULL. */
const char *wf_text(const void *owner, const char *text);
const char *wf_text_n(const void *owner, const char *text, size_t length);
const char *wf_format(const void *owner, const char *format, ...) WF_PRINTF(2, 3);

/* Bytes that can still be allocated. */
size_t wf_memory_left(void);

/* Abandons the step now, saying what it needs, if so many more bytes will not fit. For a step that
 * would otherwise find out after long work. */
void wf_memory_require(double bytes);
