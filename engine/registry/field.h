/* A key's declared type converts its text. */
#pragma once

#include <wardflow/op.h>

bool wf_field_is_port(const WfField *field);
bool wf_field_is_list(const WfField *field);
bool wf_field_is_file(const WfField *field);

/* The types of value that a port hands to its operation. */
unsigned wf_field_accepts(const WfField *field);

/* A list is split at commas, other than "\,"; anything else is one item. */
WfTexts wf_field_split(const void *owner, const WfField *field, const char *text);

/* Stores the items in slot, if given. Returns NULL, or what is wrong: "must be at least 1, not 0".
 */
const char *wf_field_parse(const void *owner, const WfField *field, WfTexts items, void *slot);

/* "whole number, at least 1", "list of tables" */
const char *wf_field_describe(const void *owner, const WfField *field);

/* True for the keys that every step has: use, when, before and after. */
bool wf_key_is_reserved(const char *key);
