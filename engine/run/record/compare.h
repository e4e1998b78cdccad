/* Sets finished runs beside the first of them, going by the roles of their outputs' columns. */
#pragma once

#include "run/record/record.h"

#define WF_COMPARISON_FILE "comparison.csv"

typedef struct {
    const char *name;
    const char *link, *folder; /* how a report refers to its folder, and where that is now */
    const json_t *record;      /* NULL if it failed */
    const char *failure;
} WfComparand;

typedef struct {
    const WfComparand *runs;
    WfTable *table; /* one row a run */
    WfTexts notes;
    WfTexts detail_names; /* for two runs: cross-tables, the areas that moved and so on */
    const void **details;
} WfComparison;

/* NULL after wf_fail. */
const WfComparison *wf_compare(WfCall *call, const WfComparand *runs, size_t count);

/* For a terminal. */
const char *wf_comparison_text(WfCall *call, const WfComparison *comparison);

/* Writes the tables, a report and the record, in which the runs are listed under `member`. */
bool wf_comparison_write(WfCall *call, const WfComparison *comparison, json_t *record,
                         const char *member, const char *folder, bool report);
