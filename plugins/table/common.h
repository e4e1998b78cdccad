/* What several table operations share. */
#pragma once

#include <wardflow/plugin.h>

enum { STOP, DROP, IDS_NAMED = 10, CELLS_AT_ONCE = 4096 };

/* The results of an operation that can be a stage of a model. */
typedef struct {
    const WfTable *data;
    const WfModel *model;
} Staged;

#define STAGED_RESULTS(help)                                                                       \
    WF_RESULTS(Staged, WF_RESULT(Staged, data, help),                                              \
               WF_RESULT(Staged, model, "This step, as a stage of a model."))

#define CHOICE_OF_COLUMNS(Struct, help)                                                            \
    WF_PARAM(Struct, columns, help, WF_OPTIONAL),                                                  \
        WF_PARAM(Struct, exclude, "Columns to leave out.", WF_OPTIONAL)

#define LOOKUP(Struct)                                                                             \
    WF_PORT(Struct, lookup,                                                                        \
            "A table of the same areas that holds the column, if the data do not.", WF_OPTIONAL),  \
        WF_PARAM(Struct, unmatched, "What to do about an area that the lookup does not place.",    \
                 WF_CHOICES("stop", "drop"))

/* A model of one stage: the running operation with these settings. */
const WfModel *model_of_step(WfCall *call, const WfSetting *settings);

/* A view of the columns that match `columns` (all if there are none), in that order, less those
 * that match `exclude`. An exact name wins over a pattern. NULL if a pattern matches nothing. */
WfTable *choose_columns(WfCall *call, const WfTable *table, WfTexts columns, WfTexts exclude);

/* Fails if two columns, or a column and the ids, have one name. */
bool check_names_differ(WfCall *call, const WfTable *table);

/* The rows that are marked, of every column. */
WfTable *marked_rows(WfCall *call, const WfTable *table, const bool *marked);

/* The areas of data that the lookup (which may be NULL) has, and the lookup's rows for them. */
bool match_lookup(WfCall *call, const WfTable **data, const WfTable **lookup, int unmatched);

/* Of two columns of one kind. Missing cells are the same as each other. */
bool same_cell(const WfColumn *a, size_t a_row, const WfColumn *b, size_t b_row);

/* Splits "left = right" at `equals`, which is NULL if there is no such sign. */
bool split_definition(WfCall *call, const char *text, const char *equals, const char *form,
                      const char *side[2]);

/* True if no number of the column has a fraction. */
bool is_whole(const double *x, size_t count);
