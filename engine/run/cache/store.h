/* The cache on disk: named entries, each sealed with a checksum and put in place by a rename. It
 * takes no locks, so runs on many machines can share it, and any entry may vanish at any time. */
#pragma once

#include "run/json.h"
#include "value/serialise.h"

typedef struct {
    const char *folder;
    size_t limit, written;
    const char *trouble; /* why an entry could not be written */
    size_t damaged;      /* entries that failed their check, and were removed */
} WfStore;

/* folder may be NULL for the user's own. NULL if WARDFLOW_CACHE_LIMIT is not a size. */
WfStore *wf_store_open(const void *owner, const char *folder);

/* "500M", "10GB" */
bool wf_size_parse(const char *text, size_t *bytes);
const char *wf_size_text(const void *owner, size_t bytes);

bool wf_store_has(const WfStore *store, const char *name);

typedef size_t WfWriter(const void *subject, WfSink *sink, void *context);
bool wf_store_put(WfStore *store, const char *name, WfWriter *write, const void *subject);

/* The bytes, which last as long as the owner; NULL if missing or damaged. */
const void *wf_store_get(WfStore *store, const void *owner, const char *name, size_t *size);

void wf_store_put_json(WfStore *store, const char *name, const json_t *json);
json_t *wf_store_get_json(WfStore *store, const void *owner, const char *name);

/* A fast checksum of what `write` gives. */
const char *wf_checksum(const void *owner, WfWriter *write, const void *subject);

typedef struct {
    size_t entries, bytes, removed;
} WfStoreUsage;

/* Removes the entries that were used longest ago until the rest fit. */
WfStoreUsage wf_store_prune(const WfStore *store, size_t limit);

/* Prunes to the limit, if enough has been written or enough time has passed to matter. */
void wf_store_tidy(const WfStore *store);
