#include <glib.h>
#include <stdlib.h>
#include <wardflow/classes.h>
#include <wardflow/maths.h>

WfClasses *wf_classes_new(WfCall *call, const WfKeys *keys)
{
    WfClasses *classes = WF_NEW(call, WfClasses, 1);
    *classes = (WfClasses){.type = WF_CLASSES, .keys = keys, .rows = keys->count};
    wf_keep(classes, keys);
    return classes;
}

WfLevel *wf_classes_add_level(WfClasses *classes, const char *name, size_t count)
{
    classes->levels = wf_grow(classes, classes->levels, classes->depth + 1, sizeof(WfLevel));
    WfLevel *level = &classes->levels[classes->depth++];
    *level =
        (WfLevel){wf_text(classes, name), count, WF_NEW(classes, const char *, count),
                  WF_NEW(classes, const char *, count), WF_NEW(classes, uint32_t, classes->rows)};
    for (size_t c = 0; c < count; c++)
        level->code[c] = wf_number_text(classes, (double)c + 1);
    return level;
}

/* a to z, then aa, ab and so on. */
static const char *letters(const void *owner, size_t position)
{
    return wf_format(owner, "%s%c", position < 26 ? "" : letters(owner, position / 26 - 1),
                     (char)('a' + position % 26));
}

WfLevel *wf_classes_add_labels(WfClasses *classes, const char *name, const uint32_t *labels,
                               size_t bound)
{
    size_t depth = classes->depth, count = 0;
    WfLevel above = depth ? classes->levels[depth - 1] : (WfLevel){0};

    /* Classes in order of first row, each with a rank that sorts by parent and then by size. */
    double *rank = WF_NEW(classes, double, bound);
    uint32_t *class_after = WF_NEW(rank, uint32_t, bound), *parent = WF_NEW(rank, uint32_t, bound);
    for (size_t i = 0; i < classes->rows; i++) {
        if (labels[i] == WF_NO_CLASS)
            continue;
        if (!class_after[labels[i]]) {
            parent[count] = above.of ? above.of[i] : 0;
            rank[count] = (double)parent[count] * (double)(classes->rows + 1);
            class_after[labels[i]] = (uint32_t)++count;
        }
        rank[class_after[labels[i]] - 1]--;
    }

    const uint32_t *order = wf_order(rank, rank, count);
    uint32_t *number = WF_NEW(rank, uint32_t, count);
    WfLevel *level = wf_classes_add_level(classes, name, count);
    for (size_t c = 0, sibling = 0; c < count; c++) {
        number[order[c]] = (uint32_t)c;
        sibling = c > 0 && parent[order[c]] == parent[order[c - 1]] ? sibling + 1 : 0;
        if (above.code)
            level->code[c] =
                wf_format(classes, "%s%s", above.code[parent[order[c]]],
                          depth % 2 ? letters(rank, sibling) : wf_format(rank, "%zu", sibling + 1));
    }
    for (size_t i = 0; i < classes->rows; i++)
        level->of[i] = labels[i] == WF_NO_CLASS ? WF_NO_CLASS : number[class_after[labels[i]] - 1];
    wf_release(classes, rank);
    return level;
}

static int compare_codes(const void *a, const void *b)
{
    return wf_id_compare(*(const char *const *)a, *(const char *const *)b);
}

/* Neighbours in id order mostly share a code, which spares hashing it. */
static bool repeats(const char *const *codes, size_t i)
{
    return i > 0 && g_strcmp0(codes[i - 1], codes[i]) == 0;
}

WfLevel *wf_classes_add_codes(WfClasses *classes, const char *name, const char *const *codes)
{
    g_autoptr(GHashTable) class_of = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < classes->rows; i++)
        if (codes[i] && !repeats(codes, i))
            g_hash_table_add(class_of, (void *)codes[i]);
    guint count = 0;
    g_autofree void **distinct = g_hash_table_get_keys_as_array(class_of, &count);
    qsort(distinct, count, sizeof *distinct, compare_codes);
    WfLevel *level = wf_classes_add_level(classes, name, count);
    for (guint c = 0; c < count; c++) {
        level->code[c] = wf_text(classes, distinct[c]);
        g_hash_table_insert(class_of, distinct[c], GUINT_TO_POINTER(c));
    }
    for (size_t i = 0; i < classes->rows; i++)
        level->of[i] = repeats(codes, i) ? level->of[i - 1]
                       : codes[i]        ? GPOINTER_TO_UINT(g_hash_table_lookup(class_of, codes[i]))
                                         : WF_NO_CLASS;
    return level;
}

const WfClasses *wf_classes_for(WfCall *call, const WfClasses *classes, const WfKeys *keys)
{
    if (classes->keys == keys)
        return classes;
    const uint32_t *row = wf_keys_require(call, keys, classes->keys, "the classes");
    if (!row)
        return NULL;
    WfClasses *chosen = wf_classes_new(call, keys);
    wf_keep(chosen, classes);
    for (const WfLevel *from = classes->levels; from < classes->levels + classes->depth; from++) {
        WfLevel *level = wf_classes_add_level(chosen, from->name, from->count);
        level->code = from->code;
        level->name_of = from->name_of;
        for (size_t i = 0; i < keys->count; i++)
            level->of[i] = from->of[row[i]];
    }
    return chosen;
}

WfTree *wf_tree_new(WfCall *call, const WfKeys *keys, size_t leaves, size_t merges)
{
    WfTree *tree = WF_NEW(call, WfTree, 1);
    *tree = (WfTree){WF_TREE,
                     keys,
                     keys->count,
                     leaves,
                     merges,
                     WF_NEW(tree, uint32_t, keys->count),
                     WF_NEW(tree, WfMerge, merges)};
    for (size_t i = 0; leaves == keys->count && i < leaves; i++)
        tree->leaf[i] = (uint32_t)i;
    wf_keep(tree, keys);
    return tree;
}
