/* An operation as the engine holds it: the declaration, with the keys that its kind adds. */
#pragma once

#include <wardflow/op.h>

#include "base/call.h"

typedef struct {
    size_t count;
    const WfField **item;
} WfFields;

typedef struct WfOperation {
    WfOp op;
    WfFields keys, results;
    size_t args_size, results_size;
    const char *source;                 /* the plugin or script file */
    const struct WfOperation *language; /* for a script, the operation that declared it */
    bool by_path; /* a script that a step names by its path, so an input of the run */
} WfOperation;

/* Copies and checks a declaration of the given descriptor sizes. NULL after wf_fail. */
const WfOperation *wf_operation_new(WfCall *call, const void *owner, const WfOp *op, size_t op_size,
                                    size_t field_size, const char *source);

/* Runs the declaration's own check on these parameters. */
bool wf_operation_check(WfCall *call, const WfOperation *operation, const WfSetting *settings);

/* Results are owned by the call; the operation's scratch is gone. NULL if it failed. */
const WfResults *wf_operation_run(WfCall *call, const WfOperation *operation,
                                  const WfSetting *settings);

bool wf_operation_writes(const WfOperation *operation);

WfTexts wf_fields_names(const void *owner, WfFields fields);

/* A kind of operation whose loop the engine owns. Its keys lie after the operation's own. */
typedef struct {
    WfOp declaration;
    /* `own` holds the args and what they point to; a result that outlives the step may keep it. */
    bool (*run)(WfCall *call, WfCall *own, void *args, const void *keys, void *results);
} WfKind;

extern const WfKind wf_kernel_kind, wf_standardiser_kind;
