/* Counts, lists and suggestions for messages. */
#include <glib.h>
#include <string.h>
#include <wardflow/text.h>

enum { LONGEST_COMPARED = 128 };

const char *wf_count(const void *owner, size_t count)
{
    return count < 1000 ? wf_format(owner, "%zu", count)
                        : wf_format(owner, "%s,%03zu", wf_count(owner, count / 1000), count % 1000);
}

const char *wf_counted(const void *owner, size_t count, const char *singular)
{
    const char *ending = g_str_has_suffix(singular, "s") ? "es" : "s";
    return wf_format(owner, "%s %s%s", wf_count(owner, count), singular, count == 1 ? "" : ending);
}

void wf_texts_add(const void *owner, WfTexts *texts, const char *text)
{
    texts->item = wf_grow(owner, texts->item, texts->count + 1, sizeof *texts->item);
    texts->item[texts->count++] = text;
}

ptrdiff_t wf_texts_find(WfTexts texts, const char *text)
{
    for (size_t i = 0; i < texts.count; i++)
        if (strcmp(texts.item[i], text) == 0)
            return (ptrdiff_t)i;
    return -1;
}

const char *wf_list(const void *owner, WfTexts names, size_t most)
{
    g_autoptr(GString) list = g_string_new("");
    for (size_t i = 0; i < MIN(names.count, most); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", names.item[i]);
    if (names.count > most)
        g_string_append_printf(list, " and %s more", wf_count(owner, names.count - most));
    return wf_text(owner, list->str);
}

/* Edits, counting a swap of neighbours as one and a change of case as none. */
static size_t edits_between(const char *a, const char *b)
{
    size_t a_length = strnlen(a, LONGEST_COMPARED), b_length = strnlen(b, LONGEST_COMPARED);
    size_t rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            bool differ = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

const char *wf_suggest(const void *owner, const char *word, WfTexts candidates)
{
    const char *best = NULL;
    size_t fewest = strlen(word) / 3 + 2;
    for (size_t i = 0; i < candidates.count; i++) {
        size_t edits = edits_between(word, candidates.item[i]);
        if (edits < fewest && edits < strlen(word) + (edits == 0)) {
            fewest = edits;
            best = candidates.item[i];
        }
    }
    return best ? wf_format(owner, "; did you mean '%s'?", best) : "";
}
