#include "registry/field.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "value/convert.h"

bool wf_field_is_port(const WfField *field)
{
    return field->type & (WF_ANY | WF_VALUES);
}

bool wf_field_is_list(const WfField *field)
{
    return field->type & (WF_VALUES | WF_NUMBERS | WF_TEXTS | WF_FILES);
}

bool wf_field_is_file(const WfField *field)
{
    return field->type & (WF_FILE | WF_FILES);
}

unsigned wf_field_accepts(const WfField *field)
{
    return field->accepts ? field->accepts : field->type == WF_VALUES ? WF_ANY : field->type;
}

bool wf_key_is_reserved(const char *key)
{
    return g_strv_contains(WF_NAMES("use", "when", "before", "after"), key);
}

WfTexts wf_field_split(const void *owner, const WfField *field, const char *text)
{
    WfTexts items = {0};
    if (!wf_field_is_list(field)) {
        wf_texts_add(owner, &items, text);
        return items;
    }
    g_autoptr(GString) item = g_string_new("");
    for (const char *c = text;; c++) {
        if (*c && *c != ',') {
            c += c[0] == '\\' && c[1] == ',';
            g_string_append_c(item, *c);
            continue;
        }
        if (*g_strstrip(item->str))
            wf_texts_add(owner, &items, wf_text(owner, item->str));
        g_string_truncate(item, 0);
        if (!*c)
            return items;
    }
}

static WfTexts choices_of(const WfField *field)
{
    return (WfTexts){g_strv_length((char **)field->choices), (const char **)field->choices};
}

static const char *range_of(const void *owner, const WfField *field)
{
    const char *low = wf_format(owner, "%s %s", field->open_low ? "above" : "at least",
                                wf_number_text(owner, field->low));
    const char *high = wf_format(owner, "at most %s", wf_number_text(owner, field->high));
    if (field->has_low && field->has_high)
        return wf_format(owner, "%s and %s", low, high);
    return field->has_low ? low : field->has_high ? high : NULL;
}

static const char *parse_number(const void *owner, const WfField *field, const char *text,
                                double *number)
{
    bool whole = field->type == WF_INTEGER;
    *number = whole ? 0 : NAN;
    if (!text || g_strcmp0(text, field->word) == 0)
        return NULL;
    if (!wf_number_parse(text, number) || (whole && *number != floor(*number)))
        return wf_format(owner, "must be a %snumber%s%s, not '%s'", whole ? "whole " : "",
                         field->word ? " or " : "", field->word ? field->word : "", text);
    if ((field->has_low && (field->open_low ? *number <= field->low : *number < field->low)) ||
        (field->has_high && *number > field->high))
        return wf_format(owner, "must be %s, not %s", range_of(owner, field), text);
    if (whole && fabs(*number) > INT_MAX)
        return wf_format(owner, "must be no larger than %d, not %s", INT_MAX, text);
    return NULL;
}

static const char *parse_choice(const void *owner, const WfField *field, const char *text,
                                int *choice)
{
    *choice = text ? (int)wf_texts_find(choices_of(field), text) : -1;
    if (*choice >= 0 || !text)
        return NULL;
    return wf_format(owner, "must be one of %s, not '%s'%s",
                     wf_list(owner, choices_of(field), SIZE_MAX), text,
                     wf_suggest(owner, text, choices_of(field)));
}

static const char *parse_flag(const void *owner, const char *text, bool *flag)
{
    g_autofree char *lower = g_ascii_strdown(text ? text : "false", -1);
    *flag = g_strv_contains(WF_NAMES("true", "yes", "on"), lower);
    if (*flag || g_strv_contains(WF_NAMES("false", "no", "off"), lower))
        return NULL;
    return wf_format(owner, "must be true or false, not '%s'", text);
}

static const char *parse_numbers(const void *owner, const WfField *field, WfTexts items,
                                 WfNumbers *list)
{
    double *numbers = WF_NEW(owner, double, items.count);
    const char *problem = NULL;
    for (size_t i = 0; i < items.count && !problem; i++)
        problem = parse_number(owner, field, items.item[i], &numbers[i]);
    *list = (WfNumbers){items.count, numbers};
    return problem;
}

const char *wf_field_parse(const void *owner, const WfField *field, WfTexts items, void *slot)
{
    if (items.count == 0 && !field->optional)
        return "is needed";
    if (items.count > 1 && !wf_field_is_list(field))
        return "takes one value, not a list";
    slot = slot ? slot : WF_NEW(owner, WfTexts, 1);
    WfTexts copy = {0};
    for (size_t i = 0; i < items.count; i++)
        wf_texts_add(owner, &copy, wf_text(owner, items.item[i]));
    const char *text = copy.count ? copy.item[0] : NULL, *problem = NULL;
    double number = 0;
    switch (field->type) {
    case WF_NUMBER:
        return parse_number(owner, field, text, slot);
    case WF_INTEGER:
        if (field->choices)
            return parse_choice(owner, field, text, slot);
        problem = parse_number(owner, field, text, &number);
        *(int *)slot = problem ? 0 : (int)number;
        return problem;
    case WF_FLAG:
        return parse_flag(owner, text, slot);
    case WF_NUMBERS:
        return parse_numbers(owner, field, copy, slot);
    case WF_TEXTS:
        *(WfTexts *)slot = copy;
        return NULL;
    case WF_FILES:
        *(WfFiles *)slot = (WfFiles){copy.count, copy.item};
        return NULL;
    case WF_FILE:
        *(WfFile *)slot = (WfFile){text};
        return NULL;
    default:
        *(const char **)slot = text;
        return NULL;
    }
}

const char *wf_field_describe(const void *owner, const WfField *field)
{
    if (wf_field_is_port(field))
        return wf_format(owner, "%s%s", field->type == WF_VALUES ? "list of steps, each a " : "",
                         wf_types_name(owner, wf_field_accepts(field)));
    if (field->choices)
        return wf_format(owner, "one of %s", wf_list(owner, choices_of(field), SIZE_MAX));
    static const char *const names[] = {
        "number",          "whole number", "true or false", "text",
        "list of numbers", "list",         "file",          "files"};
    const char *text = names[__builtin_ctz(field->type / WF_NUMBER)];
    const char *range = range_of(owner, field);
    text = range ? wf_format(owner, "%s, %s", text, range) : text;
    return field->word ? wf_format(owner, "%s, or %s", text, field->word) : text;
}
