/* For a built-in plugin whose libraries are slow to load, and are needed by only some runs. */
#pragma once

#include <wardflow/call.h>

/* What lib/wardflow/modules/NAME.so exports as wardflow_NAME. It is loaded the first time. NULL if
 * it cannot be, with the call failed in words that name the libraries that it `needs`. */
const void *wf_module(WfCall *call, const char *name, const char *needs);

#define WF_EXPORTED __attribute__((visibility("default")))
