#include "run/json.h"

#include <glib.h>

static void drop(void *json)
{
    json_decref(json);
}

json_t *wf_json_own(const void *owner, json_t *json)
{
    wf_defer(owner, drop, json);
    return json;
}

json_t *wf_json_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

json_t *wf_json_texts(WfTexts texts)
{
    json_t *array = json_array();
    for (size_t i = 0; i < texts.count; i++)
        json_array_append_new(array, wf_json_text(texts.item[i]));
    return array;
}

const char *wf_json_get(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}
