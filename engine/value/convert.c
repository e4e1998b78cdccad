/* Where one type of value may stand for another. */
#include "value/convert.h"

#include <glib.h>
#include <wardflow/classes.h>
#include <wardflow/graph.h>
#include <wardflow/maths.h>
#include <wardflow/shapes.h>

enum { ROWS_AT_ONCE = 256, COLUMNS_AT_ONCE = 8 };

static const char *const TYPE_NAMES[] = {"table",  "matrix",    "distance", "similarity",
                                         "graph",  "laplacian", "tree",     "classes",
                                         "shapes", "model",     "figure"};

const char *wf_type_name(WfType type)
{
    for (size_t bit = 0; bit < G_N_ELEMENTS(TYPE_NAMES); bit++)
        if (type == 1U << bit)
            return TYPE_NAMES[bit];
    return "value";
}

const char *wf_types_name(const void *owner, unsigned types)
{
    const char *name = NULL;
    for (size_t bit = 0; types != WF_ANY && bit < G_N_ELEMENTS(TYPE_NAMES); bit++)
        if (types & 1U << bit)
            name = name ? wf_format(owner, "%s or %s", name, TYPE_NAMES[bit]) : TYPE_NAMES[bit];
    return name ? name : "value";
}

unsigned wf_types_accepted(unsigned wanted)
{
    return wanted | (wanted & WF_TABLE ? WF_MATRIX | WF_CLASSES | WF_SHAPES : 0) |
           (wanted & WF_MATRIX ? WF_TABLE : 0);
}

WF_VECTORISED void wf_transpose(const double *const *lines, size_t count, size_t length, double *to,
                                size_t step)
{
    size_t whole_count = count / 4 * 4, whole_length = length / 4 * 4;
    for (size_t i = 0; i < whole_length; i += 4)
        for (size_t l = 0; l < whole_count; l += 4) {
            WfQuad a = *(const WfQuad *)(lines[l] + i), b = *(const WfQuad *)(lines[l + 1] + i);
            WfQuad c = *(const WfQuad *)(lines[l + 2] + i), d = *(const WfQuad *)(lines[l + 3] + i);
            WfQuad ab[] = {{a[0], b[0], a[2], b[2]}, {a[1], b[1], a[3], b[3]}};
            WfQuad cd[] = {{c[0], d[0], c[2], d[2]}, {c[1], d[1], c[3], d[3]}};
            for (size_t k = 0; k < 2; k++) {
                *(WfQuad *)(to + (i + k) * step + l) =
                    (WfQuad){ab[k][0], ab[k][1], cd[k][0], cd[k][1]};
                *(WfQuad *)(to + (i + k + 2) * step + l) =
                    (WfQuad){ab[k][2], ab[k][3], cd[k][2], cd[k][3]};
            }
        }
    for (size_t l = 0; l < count; l++)
        for (size_t i = l < whole_count ? whole_length : 0; i < length; i++)
            to[i * step + l] = lines[l][i];
}

typedef struct {
    const WfTable *table;
    const WfMatrix *matrix;
    double *cells; /* all of the table's, if it is the one being made */
} Transpose;

static void make_rows(void *context, WfRange rows)
{
    const Transpose *t = context;
    for (size_t first = 0, width = t->matrix->width; first < width; first += COLUMNS_AT_ONCE) {
        const double *lines[COLUMNS_AT_ONCE] = {0};
        size_t count = wf_min(COLUMNS_AT_ONCE, width - first);
        for (size_t j = 0; j < count; j++)
            lines[j] = t->table->columns[first + j].numbers + rows.begin;
        wf_transpose(lines, count, rows.end - rows.begin, wf_row(t->matrix, rows.begin) + first,
                     width);
    }
}

static void make_columns(void *context, WfRange rows)
{
    const Transpose *t = context;
    const double *lines[ROWS_AT_ONCE] = {0};
    size_t count = rows.end - rows.begin;
    for (size_t i = 0; i < count; i++)
        lines[i] = wf_row(t->matrix, rows.begin + i);
    wf_transpose(lines, count, t->matrix->width, t->cells + rows.begin, t->matrix->rows);
}

static const WfMatrix *table_as_matrix(WfCall *call, const WfTable *table)
{
    const WfTable *variables = wf_table_variables(call, table);
    if (!variables)
        return NULL;
    WfMatrix *matrix = wf_matrix_new(call, table->keys, variables->width, variables->columns);
    wf_parallel(call, table->rows, ROWS_AT_ONCE, make_rows, &(Transpose){variables, matrix});
    return matrix;
}

static const WfTable *matrix_as_table(WfCall *call, const WfMatrix *matrix)
{
    WfTable *table = wf_table_new(call, matrix->keys);
    double *cells = wf_cells_new(call, table, matrix->rows, matrix->width);
    for (size_t j = 0; j < matrix->width; j++) {
        WfColumn column = matrix->columns[j];
        column.numbers = cells + j * matrix->rows;
        wf_table_add(table, column);
    }
    wf_parallel(call, table->rows, ROWS_AT_ONCE, make_columns, &(Transpose){table, matrix, cells});
    return table;
}

static void add_by_class(WfTable *table, const char *name, WfRole role, const WfLevel *level,
                         const char *const *of_class)
{
    const char **text = wf_table_add_text(table, name, role);
    for (size_t i = 0; i < table->rows; i++)
        text[i] = level->of[i] == WF_NO_CLASS ? NULL : of_class[level->of[i]];
}

static const WfTable *classes_as_table(WfCall *call, const WfClasses *classes)
{
    WfTable *table = wf_table_new(call, classes->keys);
    wf_keep(table, classes);
    const WfLevel *end = classes->levels + classes->depth;
    for (const WfLevel *level = classes->levels; level < end; level++)
        add_by_class(table, level->name, WF_CLASS, level, level->code);
    for (const WfLevel *level = classes->levels; level < end; level++) {
        bool named = false;
        for (size_t c = 0; c < level->count; c++)
            named |= level->name_of[c] != NULL;
        if (named)
            add_by_class(table, wf_format(call, "%s_name", level->name), WF_PLAIN, level,
                         level->name_of);
    }
    return table;
}

static const WfTable *graph_as_table(WfCall *call, const WfGraph *graph)
{
    WfTable *table = wf_table_new(call, wf_keys_numbered(call, NULL, wf_graph_links(graph)));
    wf_keep(table, graph->keys);
    const char **from = wf_table_add_text(table, "from", WF_PLAIN);
    const char **to = wf_table_add_text(table, "to", WF_PLAIN);
    double *weight = wf_table_add_numbers(table, "weight", WF_PLAIN);
    for (size_t i = 0; i < graph->rows; i++)
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++)
            if (graph->directed || graph->to[e] >= i) {
                *from++ = graph->keys->id[i];
                *to++ = graph->keys->id[graph->to[e]];
                *weight++ = graph->weight[e];
            }
    return table;
}

static const WfTable *tree_as_table(WfCall *call, const WfTree *tree)
{
    WfTable *table = wf_table_new(call, wf_keys_numbered(call, "merge", tree->count));
    double *left = wf_table_add_numbers(table, "left", WF_PLAIN);
    double *right = wf_table_add_numbers(table, "right", WF_PLAIN);
    double *height = wf_table_add_numbers(table, "height", WF_PLAIN);
    double *size = wf_table_add_numbers(table, "size", WF_PLAIN);
    for (size_t m = 0; m < tree->count; m++) {
        left[m] = tree->merges[m].left;
        right[m] = tree->merges[m].right;
        height[m] = tree->merges[m].height;
        size[m] = tree->merges[m].size;
    }
    return table;
}

const void *wf_convert(WfCall *call, const void *value, WfType wanted)
{
    WfType type = wf_type(value);
    if (type & wanted)
        return value;
    if (wanted & WF_MATRIX && type == WF_TABLE)
        return table_as_matrix(call, value);
    switch (wanted & WF_TABLE ? type : WF_ANY) {
    case WF_MATRIX:
        return matrix_as_table(call, value);
    case WF_CLASSES:
        return classes_as_table(call, value);
    case WF_SHAPES:
        return ((const WfShapes *)value)->attributes;
    case WF_GRAPH:
        return graph_as_table(call, value);
    case WF_TREE:
        return tree_as_table(call, value);
    default:
        wf_fail(call, "a %s cannot serve as a %s", wf_type_name(type), wf_types_name(call, wanted));
        return NULL;
    }
}
