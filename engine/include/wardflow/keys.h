/* The names of a value's rows: area ids, or variables, classes or levels. */
#pragma once

#include <wardflow/value.h>

#define WF_NO_ROW UINT32_MAX

typedef struct {
    size_t count;
    const char *name;      /* the id column's heading; NULL if writers should leave ids out */
    const char *const *id; /* distinct */
    const uint32_t *order; /* order[p] is the row that writers put p-th */
} WfKeys;

/* Rows held in the order given, for summary tables. The ids are copied. */
const WfKeys *wf_keys_new(WfCall *call, const char *name, size_t count, const char *const *ids);

/* Rows 1, 2, 3 and so on. */
const WfKeys *wf_keys_numbered(WfCall *call, const char *name, size_t count);

/* Rows held in id order, as areas always are, so that the input's order changes no result. The
 * p-th id given becomes row order[p]. Fails on a repeated id, unless repeated is given: it then
 * gets the two positions, and NULL is returned for the caller to report. */
const WfKeys *wf_keys_sorted(WfCall *call, const char *name, size_t count, const char *const *ids,
                             size_t repeated[2]);

/* The given rows, which must increase. They keep their order for writers. */
const WfKeys *wf_keys_subset(WfCall *call, const WfKeys *keys, size_t count, const uint32_t *rows);

/* Id order: whole numbers by value, then other text by its bytes. */
int wf_id_compare(const char *a, const char *b);

/* For each row of wanted, the row of `in` with the same id, or WF_NO_ROW. Owned by the call. */
const uint32_t *wf_keys_match(WfCall *call, const WfKeys *wanted, const WfKeys *in);

/* The same, but an id with no match fails the call, which names it as missing from `where`. */
const uint32_t *wf_keys_require(WfCall *call, const WfKeys *wanted, const WfKeys *in,
                                const char *where);

/* The ids that wf_keys_match did not find. */
WfTexts wf_keys_unmatched(WfCall *call, const WfKeys *wanted, const uint32_t *match);
