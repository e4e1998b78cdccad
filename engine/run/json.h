/* Jansson, with owned memory and text that need not be valid UTF-8. */
#pragma once

#include <jansson.h>
#include <wardflow/text.h>

/* Returns json, which now goes when the owner does. */
json_t *wf_json_own(const void *owner, json_t *json);

/* A string, or null for NULL. */
json_t *wf_json_text(const char *text);
json_t *wf_json_texts(WfTexts texts);

/* A member's text; "" if there is none. */
const char *wf_json_get(const json_t *object, const char *key);
