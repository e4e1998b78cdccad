/* Tables, held by column, and matrices, held by row. */
#pragma once

#include <wardflow/keys.h>

/* What a column means, for comparisons and reports to go by. */
typedef enum { WF_PLAIN, WF_EMBEDDING, WF_CLASS, WF_STATISTIC } WfRole;

typedef struct {
    const char *name;
    const char *label; /* readable name, or NULL */
    WfRole role;
    /* In a table exactly one of these is set; in a matrix neither. */
    const double *numbers;   /* NaN is missing */
    const char *const *text; /* NULL is missing */
} WfColumn;

typedef struct {
    WfType type;
    const WfKeys *keys;
    size_t rows, width;
    WfColumn *columns;
} WfTable;

/* Dense, finite doubles: row i starts at cells + i * width. */
typedef struct {
    WfType type;
    const WfKeys *keys;
    size_t rows, width;
    WfColumn *columns;
    double *cells;
} WfMatrix;

WfTable *wf_table_new(WfCall *call, const WfKeys *keys);

/* Adds a column without copying its cells, which the table must own or keep. */
void wf_table_add(WfTable *table, WfColumn column);

/* Add a column of zeros, or of missing text, to fill in. Own text with wf_text(table, ...). */
double *wf_table_add_numbers(WfTable *table, const char *name, WfRole role);
const char **wf_table_add_text(WfTable *table, const char *name, WfRole role);

/* Adds a column of source. Row i takes source's row rows[i], or is missing for WF_NO_ROW. With
 * rows NULL, or rows that change nothing, the cells are shared. */
void wf_table_add_from(WfTable *table, const WfTable *source, const WfColumn *column,
                       const uint32_t *rows);

/* Every column of source under other keys, with rows as for wf_table_add_from, but not NULL. */
WfTable *wf_table_gather(WfCall *call, const WfTable *source, const WfKeys *keys,
                         const uint32_t *rows);

/* Zeros for many columns in one block, which is quicker to fill than a block for each. */
double *wf_cells_new(WfCall *call, const void *owner, size_t rows, size_t width);

/* The given rows, which must increase, of every column. */
WfTable *wf_table_subset(WfCall *call, const WfTable *table, size_t count, const uint32_t *rows);

typedef struct {
    const char *name;
    double value;
} WfMeasured;

/* A summary, keyed `measure`, with the one column `value`. The list ends with {0}. */
WfTable *wf_table_of_measures(WfCall *call, const WfMeasured *measures);

/* The named column, or NULL. */
const WfColumn *wf_table_find(const WfTable *table, const char *name);

/* The named column; NULL, with the call failed and the likely name suggested, if there is none. */
const WfColumn *wf_table_column(WfCall *call, const WfTable *table, const char *name);

/* A column's cells, checked to be numbers with none missing; otherwise NULL and a failed call. */
const double *wf_table_numbers(WfCall *call, const WfTable *table, const char *name);

/* A positive weight for each of these areas, from the named column or the table's only one. With
 * no table, ones. Otherwise NULL and a failed call. */
const double *wf_table_weights(WfCall *call, const WfKeys *areas, const WfTable *table,
                               const char *name);

/* A column as text, with numbers spelt out: for codes and labels. NULL if there is no column. */
const char *const *wf_table_text(WfCall *call, const WfTable *table, const char *name);

/* A view of the number columns, checked to have nothing missing. Text columns are noted. */
const WfTable *wf_table_variables(WfCall *call, const WfTable *table);

/* A view of the named columns, in that order; NULL, with the call failed, if any is absent. */
WfTable *wf_table_take(WfCall *call, const WfTable *table, WfTexts names);

/* The variables that are not constant; the others are noted. Fails if none is left. */
const WfTable *wf_table_varying(WfCall *call, const WfTable *variables);

/* The variables that the rows of `fitted` name, as written; each must be complete and numbers. */
const WfTable *wf_table_as_fitted(WfCall *call, const WfTable *table, const WfTable *fitted);

/* Ends a table that has one row for each of these variables with the column `label`, if any of
 * them has a label. */
void wf_table_add_labels(WfTable *table, const WfColumn *variables);

/* Zeros. Names, labels and roles are copied from columns; with NULL they are x1, x2 and so on. */
WfMatrix *wf_matrix_new(WfCall *call, const WfKeys *keys, size_t width, const WfColumn *columns);

static inline double *wf_row(const WfMatrix *matrix, size_t row)
{
    return matrix->cells + row * matrix->width;
}

WfTexts wf_column_names(const void *owner, const WfColumn *columns, size_t width);
