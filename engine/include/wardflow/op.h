/* Declaring an operation. Checks, defaults, help, the reference and cache keys all come from it. */
#pragma once

#include <wardflow/classes.h>
#include <wardflow/figure.h>
#include <wardflow/graph.h>
#include <wardflow/model.h>
#include <wardflow/pairs.h>

typedef struct {
    size_t count;
    const double *item;
} WfNumbers;

/* A file to read. The engine has checked that it exists and that the workflow may read it. */
typedef struct {
    const char *path;
} WfFile;

/* One or more files; patterns such as *.csv are already expanded. */
typedef struct {
    size_t count;
    const char *const *path;
} WfFiles;

/* A port that takes a list of steps. Narrow it with WF_ACCEPTS. */
typedef struct {
    size_t count;
    const void **item;
} WfValues;

/* The types of keys that are not one value; they share bits with WfType. */
enum {
    WF_VALUES = 1 << 16,
    WF_NUMBER = 1 << 17,
    WF_INTEGER = 1 << 18,
    WF_FLAG = 1 << 19,
    WF_TEXT = 1 << 20,
    WF_NUMBERS = 1 << 21,
    WF_TEXTS = 1 << 22,
    WF_FILE = 1 << 23,
    WF_FILES = 1 << 24,
};

/* A parameter, a port or a result, and where it lies in the operation's struct. */
typedef struct {
    const char *name;
    size_t offset;
    unsigned type;
    const char *help;
    const char *fallback;       /* the default, as a user would write it */
    bool optional;              /* if left out: NULL, empty, NaN or 0 */
    const char *word;           /* a word such as "auto", taken for a number as if left out */
    const char *const *choices; /* an int holds the position of the one chosen */
    bool has_low, has_high, open_low;
    double low, high;
    unsigned accepts; /* of WfValue and WfValues */
    bool keeps_gaps;  /* of WfValues: an optional result that was not made is NULL, not dropped */
} WfField;

/* A column that a standardiser is fitted or applied to. */
typedef struct {
    size_t count;
    const double *x;
    const char *name;
    WfCall *call; /* for wf_fail and scratch */
    int thread;
    WfNumbers sorted; /* with keeps_values: the column that was fitted, from smallest to largest */
} WfSample;

/* Set one of run, kernel and apply. Arguments are borrowed; results must come from the call.
 * Callbacks run on the main thread unless they say otherwise. New members go at the end. */
typedef struct WfOp {
    const char *name; /* family.name; write.EXTENSION writes outputs of that extension */
    int revision;     /* raise it when results change */
    const char *summary;
    const char *details, *formula, *citation;
    const char *example; /* lines to add to the steps (a writer: outputs) of examples/basics.yaml */

    size_t args_size;
    const WfField *const *params;
    size_t results_size;
    const WfField *const *results; /* a step's bare name means the first */

    /* Optional: refuses parameters that contradict each other, before any work. Ports are NULL. */
    bool (*check)(WfCall *call, const void *args);

    /* A general step. */
    bool (*run)(WfCall *call, const void *args, void *results);

    /* A kernel, on any thread. The engine adds the port `distance` and the result `similarity`. */
    WfKernel *kernel;
    WfShape shape;

    /* A standardiser, on any thread. The engine adds the ports `data` and `fitted`, and the results
     * `data`, `fitted` and `model`. With a fit, constant columns are dropped beforehand. */
    const char *const *statistics;
    void (*fit)(const void *args, const WfSample *column, double *statistic);
    void (*apply)(const void *args, const WfSample *column, const double *statistic,
                  double *scaled);

    /* Optional: runs once before a kernel or a standardiser, and may complete its args. What the
     * call owns lasts as long as they do. A kernel's subject is its WfSimilarity, whose shape and
     * scale may be changed; a standardiser's is the WfTable of its variables. */
    bool (*prepare)(WfCall *call, void *args, void *subject);

    /* For an operation named script.EXTENSION, which lets a step `use` such files: the operation
     * that a file declares, owned by the call, or NULL after wf_fail. The engine names it. */
    const struct WfOp *(*declare)(WfCall *call, const char *path);

    const void *state; /* the declarer's own; see wf_op */

    /* Optional, for a standardiser: sees what was just fitted, one row a variable, and returns the
     * table to go by (the variables it lacks are dropped), or NULL after wf_fail. */
    const WfTable *(*review)(WfCall *call, const void *args, const WfTable *fitted);

    /* For a standardiser with no fit: what is fitted is the whole distribution of each variable. */
    bool keeps_values;

    /* For a standardiser: apply may be given any run of a column's cells, which is faster. */
    bool cell_by_cell;
} WfOp;

/* The operation that is running. */
const WfOp *wf_op(const WfCall *call);

/* Its parameters as text, without ports, with `more` (which may be NULL) added: for a WfStage. */
const WfSetting *wf_settings(WfCall *call, const WfSetting *more);

/* The file that a writer is to write, and the name that it will be published under. */
const char *wf_output_path(const WfCall *call);
const char *wf_output_name(const WfCall *call);

typedef struct {
    size_t count;
    const char **name;
    const void **value;
} WfResults;

/* A loaded operation by name, or NULL. */
const WfOp *wf_op_find(const char *name);

/* Runs another operation as part of this one. NULL, with the call failed, if it fails. A file
 * setting must be one that the engine gave to this step. */
const WfResults *wf_invoke(WfCall *call, const char *name, const WfSetting *settings);

/* The named result, or NULL. */
const void *wf_result(const WfResults *results, const char *name);

/* clang-format off */
#define WF_TYPE_OF(field) _Generic((field),                                                        \
    double: WF_NUMBER, int: WF_INTEGER, bool: WF_FLAG, const char *: WF_TEXT,                      \
    WfNumbers: WF_NUMBERS, WfTexts: WF_TEXTS, WfFile: WF_FILE, WfFiles: WF_FILES,                  \
    const WfTable *: WF_TABLE, const WfMatrix *: WF_MATRIX, const WfDistance *: WF_DISTANCE,       \
    const WfSimilarity *: WF_SIMILARITY, const WfGraph *: WF_GRAPH,                                \
    const WfLaplacian *: WF_LAPLACIAN, const WfTree *: WF_TREE, const WfClasses *: WF_CLASSES,     \
    const WfShapes *: WF_SHAPES, const WfModel *: WF_MODEL, const WfFigure *: WF_FIGURE,           \
    const WfValue *: WF_ANY, WfValues: WF_VALUES)

/* WF_PARAM(Struct, member, "Help.", options...). The member's C type gives the key's type. */
#define WF_PARAM(Struct, member, ...)                                                              \
    (&(const WfField){.name = #member, .offset = offsetof(Struct, member),                         \
                      .type = WF_TYPE_OF(((Struct *)0)->member), .help = __VA_ARGS__})
#define WF_PORT WF_PARAM
#define WF_RESULT WF_PARAM

#define WF_ARGS(Struct, ...)                                                                       \
    .args_size = sizeof(Struct), .params = (const WfField *const[]){__VA_ARGS__, NULL}
#define WF_RESULTS(Struct, ...)                                                                    \
    .results_size = sizeof(Struct), .results = (const WfField *const[]){__VA_ARGS__, NULL}
#define WF_NAMES(...) (const char *const[]){__VA_ARGS__, NULL}
#define WF_SETTINGS(...) (const WfSetting[]){__VA_ARGS__, {0}}

/* The keys `weights` and `weight`, for wf_table_weights. */
#define WF_WEIGHT_KEYS(Struct)                                                                     \
    WF_PORT(Struct, weights, "A table of each area's weight. By default, all are equal.",          \
            WF_OPTIONAL),                                                                          \
    WF_PARAM(Struct, weight, "Its column, if it has several.", WF_OPTIONAL)

/* Options. A key is required unless it has a default, choices (the first is the default) or
 * WF_OPTIONAL, or is a bool (false by default). */
#define WF_DEFAULT(text) .fallback = (text)
#define WF_OPTIONAL .optional = true
#define WF_OR_WORD(text) .word = (text)
#define WF_CHOICES(...) .choices = WF_NAMES(__VA_ARGS__)
#define WF_ABOVE(bound) .has_low = true, .open_low = true, .low = (bound)
#define WF_AT_LEAST(bound) .has_low = true, .low = (bound)
#define WF_AT_MOST(bound) .has_high = true, .high = (bound)
#define WF_ACCEPTS(types) .accepts = (types)
/* clang-format on */
