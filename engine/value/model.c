#include <wardflow/model.h>

WfModel *wf_model_new(WfCall *call)
{
    WfModel *model = WF_NEW(call, WfModel, 1);
    model->type = WF_MODEL;
    return model;
}

void wf_model_add(WfModel *model, WfStage stage)
{
    size_t count = 0;
    while (stage.settings && stage.settings[count].key)
        count++;
    WfSetting *copy = WF_NEW(model, WfSetting, count + 1);
    for (size_t s = 0; s < count; s++) {
        const WfSetting *given = &stage.settings[s];
        copy[s] = (WfSetting){.key = wf_text(model, given->key),
                              .text = wf_text(model, given->text),
                              .value = given->value};
        for (size_t i = 0; i < given->items.count; i++)
            wf_texts_add(model, &copy[s].items, wf_text(model, given->items.item[i]));
        wf_keep(model, given->value);
    }
    model->stages = wf_grow(model, model->stages, model->count + 1, sizeof stage);
    model->stages[model->count++] = (WfStage){wf_text(model, stage.use), copy};
}
