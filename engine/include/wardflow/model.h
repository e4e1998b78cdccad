/* What was fitted, as the steps that will apply it to other data. */
#pragma once

#include <wardflow/value.h>

/* One key of a step. A list of settings ends with {0}. */
typedef struct {
    const char *key;
    const char *text;  /* a parameter, as in --set */
    WfTexts items;     /* or a parameter's items, taken as they are */
    const void *value; /* or a port's value; repeat the key for a list */
} WfSetting;

/* An operation with a `data` port, and its other keys. Their values are tables. */
typedef struct {
    const char *use;
    const WfSetting *settings;
} WfStage;

/* Applied by passing data through each stage in turn. */
typedef struct {
    WfType type;
    size_t count;
    WfStage *stages;
} WfModel;

WfModel *wf_model_new(WfCall *call);

/* Copies the stage, and keeps its values. */
void wf_model_add(WfModel *model, WfStage stage);
