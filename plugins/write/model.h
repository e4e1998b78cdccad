#pragma once

#include "rows.h"

/* A model in the form that read.model reads. The call may fail. */
void put_model(Buffer *buffer, const WfModel *model);
