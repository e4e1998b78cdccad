/* Numbers as text, and the wording of messages. */
#pragma once

#include <wardflow/memory.h>

/* Reads a plain decimal number from the start of text..end. Returns where it stopped, or NULL if
 * there is none. Correctly rounded, whatever the locale; no hex, nan or inf. */
const char *wf_number_scan(const char *text, const char *end, double *number);

/* True if the whole of text is one number. */
bool wf_number_parse(const char *text, double *number);

enum { WF_NUMBER_WIDTH = 40, WF_NUMBERS_AT_ONCE = 64 };

/* Writes the shortest text that reads back as the same double, with a NUL, and returns its
 * length. A missing value (NaN) is the empty text. */
size_t wf_number_write(char text[WF_NUMBER_WIDTH], double number);
const char *wf_number_text(const void *owner, double number);

/* The same, faster, for up to WF_NUMBERS_AT_ONCE, each followed by the separator in place of a NUL.
 * text needs WF_NUMBER_WIDTH for each. */
size_t wf_numbers_write(char *text, const double *numbers, size_t count, char separator);

/* "188,880" */
const char *wf_count(const void *owner, size_t count);

/* "1 area", "3,646 areas" */
const char *wf_counted(const void *owner, size_t count, const char *singular);

/* A growing list of borrowed names. Start from {0}. */
typedef struct {
    size_t count;
    const char **item;
} WfTexts;

void wf_texts_add(const void *owner, WfTexts *texts, const char *text);

/* The position of text, or -1. */
ptrdiff_t wf_texts_find(WfTexts texts, const char *text);

/* "a, b, c and 12 more", naming at most `most`; SIZE_MAX names all. */
const char *wf_list(const void *owner, WfTexts names, size_t most);

/* "; did you mean 'x'?" for the likeliest of the candidates, or "". */
const char *wf_suggest(const void *owner, const char *word, WfTexts candidates);
