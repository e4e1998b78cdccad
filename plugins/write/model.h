#pragma once

#include <jansson.h>
#include <wardflow/plugin.h>

/* A model in the form that read.model reads. The caller owns it; the call may fail. */
json_t *model_as_json(WfCall *call, const WfModel *model);
