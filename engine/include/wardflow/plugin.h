/* All that a plugin includes. It links libwardflow and ends with WF_PLUGIN(&op, ...). */
#pragma once

#include <math.h>

#include <wardflow/earth.h>
#include <wardflow/kdtree.h>
#include <wardflow/maths.h>
#include <wardflow/neighbours.h>
#include <wardflow/op.h>
#include <wardflow/weights.h>

/* Raised only when plugins built for the previous number could no longer work. */
#define WF_ABI 1

typedef struct {
    int abi;
    size_t op_size, field_size; /* as the plugin was built, since descriptors may grow */
    const WfOp *const *ops;
} WfPlugin;

#define WF_PLUGIN(...)                                                                             \
    __attribute__((visibility("default"))) const WfPlugin wardflow_plugin = {                      \
        WF_ABI, sizeof(WfOp), sizeof(WfField), (const WfOp *const[]){__VA_ARGS__, NULL}}
