/* How much memory a step or a run will take. Both count copies of the table of areas, which is
 * nearly all of it. */
#include <stdio.h>
#include <string.h>

#include "registry/field.h"
#include "run/job.h"

enum { SAMPLE = 1 << 16, PROGRAM_BYTES = 60000000, ZIP_RATIO = 5, BYTES_A_COUNT = 3 };
enum { CELLS = WF_TABLE | WF_MATRIX, RECIPES = WF_DISTANCE | WF_SIMILARITY };

static size_t number_bytes(const void *value)
{
    if (!value || !(wf_type(value) & CELLS))
        return 0;
    if (wf_type(value) == WF_MATRIX)
        return ((const WfMatrix *)value)->rows * ((const WfMatrix *)value)->width * sizeof(double);
    const WfTable *table = value;
    size_t width = 0;
    for (size_t j = 0; j < table->width; j++)
        width += table->columns[j].numbers != NULL;
    return table->rows * width * sizeof(double);
}

static unsigned type_of(const Input *input)
{
    return input->node->step->operation->results.item[input->result]->type;
}

static bool is_converted(const Input *input)
{
    return !(type_of(input) & wf_field_accepts(input->port));
}

size_t wf_node_least_memory(const Node *node)
{
    /* A standardiser that is given what was fitted may take only a few of the columns. */
    bool standardises = node->step->operation->op.apply && node->input_count == 1;
    size_t bytes = 0;
    for (const Input *input = node->inputs; input < node->inputs + node->input_count; input++)
        bytes += number_bytes(input->node->slots[input->result].value) *
                 ((size_t)is_converted(input) + standardises);
    return bytes;
}

/* Plain text is sampled. Packed text is taken to be census counts. */
size_t wf_file_cells(const WfFileDigest *file)
{
    FILE *stream = fopen(file->path, "rb");
    if (!stream)
        return 0;
    g_autofree char *sample = g_malloc0(SAMPLE);
    size_t size = fread(sample, 1, 2, stream), separators = 0;
    bool gzip = memcmp(sample, "\x1f\x8b", 2) == 0, zip = memcmp(sample, "PK", 2) == 0;
    if (fseek(stream, gzip ? -4 : (long)(file->bytes / 2), gzip ? SEEK_END : SEEK_SET) == 0)
        size = fread(sample, 1, SAMPLE, stream);
    fclose(stream);
    uint32_t stated = 0;
    memcpy(&stated, sample, sizeof stated);
    if (gzip || zip)
        return (gzip ? wf_max(GUINT32_FROM_LE(stated), file->bytes) : file->bytes * ZIP_RATIO) /
               BYTES_A_COUNT;
    for (size_t i = 0; i < size; i++)
        separators += sample[i] && strchr(",;\t|\n", sample[i]);
    return wf_max(file->bytes / sizeof(double), file->bytes * separators / wf_max(size, 1));
}

typedef struct {
    size_t table;    /* the size of the table of areas that reaches the step */
    bool holds;      /* its first result is a copy of that table */
    size_t last_use; /* of that result */
} Footprint;

/* Only a step's first result is taken to be large. The others share the empty one under NULL. */
static Footprint *footprint_of(GHashTable *footprints, const Input *input)
{
    return g_hash_table_lookup(footprints, input->result == 0 ? input->node : NULL);
}

static unsigned first_result(const Node *node)
{
    WfFields results = node->step->operation->results;
    return results.count ? results.item[0]->type : 0;
}

static void trace(const Node *node, GHashTable *footprints, Footprint *print)
{
    for (size_t f = 0; f < node->file_count; f++)
        print->table += node->files[f]->cells * sizeof(double);
    print->holds = print->table > 0;
    for (const Input *input = node->inputs; input < node->inputs + node->input_count; input++) {
        const Footprint *source = footprint_of(footprints, input);
        if (source->holds || type_of(input) & RECIPES)
            print->table = wf_max(print->table, source->table);
        print->holds |= first_result(node) & RECIPES && is_converted(input);
    }
    /* By convention, a step that transforms the table calls its result `data`. */
    print->holds |= first_result(node) & CELLS &&
                    strcmp(node->step->operation->results.item[0]->name, "data") == 0;
}

/* Follows the plan, holding each copy until its last use. A step works in half a copy more. */
static size_t peak_of(Node *const *nodes, size_t count)
{
    g_autoptr(GHashTable) footprints = g_hash_table_new(NULL, NULL);
    g_autofree Footprint *prints = g_new0(Footprint, count + 1);
    g_autofree size_t *freed = g_new0(size_t, count + 1);
    g_hash_table_insert(footprints, NULL, &prints[count]);
    for (size_t n = 0; n < count; n++) {
        if (!nodes[n])
            continue;
        prints[n].last_use = n;
        trace(nodes[n], footprints, &prints[n]);
        g_hash_table_insert(footprints, nodes[n], &prints[n]);
    }
    /* A recipe keeps what it is made from. */
    for (size_t n = count; n-- > 0;)
        for (size_t i = 0; nodes[n] && nodes[n]->will_run && i < nodes[n]->input_count; i++) {
            Footprint *source = footprint_of(footprints, &nodes[n]->inputs[i]);
            source->last_use =
                wf_max(source->last_use, first_result(nodes[n]) & RECIPES ? prints[n].last_use : n);
        }
    size_t held = 0, peak = 0;
    for (size_t n = 0; n < count; held -= freed[n++]) {
        if (!nodes[n] || (!nodes[n]->will_run && prints[n].last_use == n))
            continue;
        size_t working = prints[n].table / 2, made = prints[n].holds ? prints[n].table : 0;
        for (const Input *input = nodes[n]->inputs;
             input < nodes[n]->inputs + nodes[n]->input_count; input++)
            if (is_converted(input) && footprint_of(footprints, input)->holds &&
                !(first_result(nodes[n]) & RECIPES))
                working += footprint_of(footprints, input)->table;
        held += made;
        freed[prints[n].last_use] += made;
        peak = wf_max(peak, held + (nodes[n]->will_run ? working : 0));
    }
    return PROGRAM_BYTES + peak;
}

size_t wf_job_estimate(const Job *job)
{
    size_t most = 0;
    for (const Course *c = job->courses; c < job->courses + job->course_count; c++)
        if (!c->finished)
            most = wf_max(most, peak_of(c->nodes, c->variant->workflow->count));
    return most;
}
