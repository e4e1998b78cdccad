#include "workflow/node.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <yaml.h>

enum { MOST_BYTES = 1 << 20, MOST_DEPTH = 32, MOST_KEYS = 5000 };

const char *wf_node_place(const void *owner, const WfNode *node)
{
    return node->line ? wf_format(owner, "%s:%zu:%zu", node->origin->name, node->line, node->column)
                      : node->origin->name;
}

void wf_problem(WfProblems *problems, const WfNode *at, const char *format, ...)
{
    problems = problems->outer ? problems->outer : problems;
    if (problems->count == WF_MOST_PROBLEMS)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (char *c = what; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    g_autoptr(WfOwner) scratch = wf_owner_new();
    const char *text = wf_format(scratch, "%s: %s", wf_node_place(scratch, at), what);
    for (size_t i = 0; i < problems->count; i++)
        if (strcmp(problems->item[i].text, text) == 0)
            return;
    problems->item = wf_grow(problems, problems->item, problems->count + 1, sizeof *problems->item);
    size_t place = problems->count++;
    for (; place > 0; place--) {
        const struct WfProblem *before = &problems->item[place - 1];
        if (before->origin != at->origin || before->line <= at->line)
            break;
        problems->item[place] = problems->item[place - 1];
    }
    problems->item[place] = (struct WfProblem){at->origin, at->line, wf_text(problems, text)};
}

const char *wf_problems_text(WfProblems *problems)
{
    g_autoptr(GString) text = g_string_new("");
    for (size_t i = 0; i < problems->count; i++)
        g_string_append_printf(text, "%s\n", problems->item[i].text);
    return wf_text(problems, text->str);
}

const WfNode *wf_node_text(const void *owner, const WfNode *at, const char *text)
{
    WfNode *node = WF_NEW(owner, WfNode, 1);
    *node = (WfNode){WF_NODE_TEXT, at->origin, at->line, at->column, .text = wf_text(owner, text)};
    return node;
}

ptrdiff_t wf_node_find(const WfNode *map, const char *key)
{
    for (size_t i = 0; map && map->kind == WF_NODE_MAP && i < map->count; i++)
        if (strcmp(map->key[i]->text, key) == 0)
            return (ptrdiff_t)i;
    return -1;
}

const WfNode *wf_node_get(const WfNode *map, const char *key)
{
    ptrdiff_t at = wf_node_find(map, key);
    return at < 0 ? NULL : map->item[at];
}

const char *wf_node_get_text(const WfNode *map, const char *key)
{
    const WfNode *node = wf_node_get(map, key);
    return node ? node->text : NULL;
}

WfTexts wf_node_keys(const void *owner, const WfNode *map)
{
    WfTexts keys = {0};
    for (size_t i = 0; map && map->kind == WF_NODE_MAP && i < map->count; i++)
        wf_texts_add(owner, &keys, map->key[i]->text);
    return keys;
}

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    WfProblems *problems;
    const WfOrigin *origin;
    GHashTable *anchors;
    const char *text;
    bool stopped;
} Reader;

static WfNode *node_at(Reader *reader, yaml_mark_t mark)
{
    WfNode *node = WF_NEW(reader->problems, WfNode, 1);
    *node = (WfNode){.origin = reader->origin, .line = mark.line + 1, .column = mark.column + 1};
    return node;
}

static void stop(Reader *reader, yaml_mark_t mark, const char *why)
{
    wf_problem(reader->problems, node_at(reader, mark), "%s", why);
    reader->stopped = true;
}

/* libyaml's messages do not name the characters that cannot be seen. */
static const char *unseen_cause(const Reader *reader)
{
    g_auto(GStrv) lines = g_strsplit(reader->text, "\n", -1);
    size_t at = reader->parser.problem_mark.line;
    if (reader->parser.error == YAML_READER_ERROR)
        return "; save the file as UTF-8";
    if (at >= g_strv_length(lines))
        return "";
    if (lines[at][strspn(lines[at], " ")] == '\t')
        return "; indent with spaces, not tabs";
    if (strstr(lines[at], "\xc2\xa0") || (at > 0 && strstr(lines[at - 1], "\xc2\xa0")))
        return "; retype the no-break space on this line or the one above";
    return "";
}

/* The next event's type; YAML_NO_EVENT once reading has stopped. */
static yaml_event_type_t advance(Reader *reader)
{
    yaml_parser_t *parser = &reader->parser;
    yaml_event_delete(&reader->event);
    if (!reader->stopped && !yaml_parser_parse(parser, &reader->event))
        stop(reader, parser->problem_mark,
             wf_format(reader->problems, "not valid YAML: %s%s%s%s", parser->problem,
                       parser->context ? " " : "", parser->context ? parser->context : "",
                       unseen_cause(reader)));
    return reader->event.type;
}

static const WfNode *read_node(Reader *reader, int depth);

static void append(Reader *reader, WfNode *node, const WfNode *key, const WfNode *item)
{
    node->key = wf_grow(reader->problems, node->key, node->count + 1, sizeof(void *));
    node->item = wf_grow(reader->problems, node->item, node->count + 1, sizeof(void *));
    node->key[node->count] = key;
    node->item[node->count++] = item;
}

static void read_map(Reader *reader, WfNode *map, int depth)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    while (advance(reader) != YAML_MAPPING_END_EVENT && !reader->stopped) {
        const WfNode *key = read_node(reader, depth);
        const WfNode *item = advance(reader) ? read_node(reader, depth) : NULL;
        if (!item || reader->stopped)
            return;
        const WfNode *earlier = key->text ? g_hash_table_lookup(seen, key->text) : NULL;
        if (map->count == MOST_KEYS)
            stop(reader, reader->event.start_mark, "a map may have at most 5,000 keys");
        else if (!key->text)
            wf_problem(reader->problems, key, "a key must be plain text");
        else if (strcmp(key->text, "<<") == 0)
            wf_problem(reader->problems, key, "'<<' does not merge here; write the keys out");
        else if (earlier)
            wf_problem(reader->problems, key, "'%s' is given twice; the first is on line %zu",
                       key->text, earlier->line);
        else {
            g_hash_table_insert(seen, (void *)key->text, (void *)key);
            append(reader, map, key, item);
        }
    }
}

static const char *scalar_text(Reader *reader)
{
    const char *text = (const char *)reader->event.data.scalar.value;
    bool plain = reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (plain && (!*text || strcmp(text, "~") == 0 || strcmp(text, "null") == 0))
        return NULL;
    return wf_text(reader->problems, text);
}

/* Reads the node that the current event begins. An anchor counts only once its node is whole, so
 * aliases cannot make a cycle. */
static const WfNode *read_node(Reader *reader, int depth)
{
    yaml_event_t *event = &reader->event;
    yaml_event_type_t type = event->type;
    WfNode *node = node_at(reader, event->start_mark);
    /* Each kind of node event begins with its anchor. */
    const char *anchor = wf_text(reader->problems, (const char *)event->data.alias.anchor);
    if (type == YAML_ALIAS_EVENT) {
        const WfNode *shared = g_hash_table_lookup(reader->anchors, anchor);
        if (!shared)
            stop(reader, event->start_mark,
                 wf_format(reader->problems,
                           "no anchor '&%s' ends before this alias; put text "
                           "that begins with * in quotes",
                           anchor));
        return shared ? shared : node;
    }
    if (depth > MOST_DEPTH) {
        stop(reader, event->start_mark, "nested more than 32 deep");
    } else if (type == YAML_SCALAR_EVENT) {
        node->text = scalar_text(reader);
    } else if (type == YAML_MAPPING_START_EVENT) {
        node->kind = WF_NODE_MAP;
        read_map(reader, node, depth + 1);
    } else {
        node->kind = WF_NODE_LIST;
        while (advance(reader) != YAML_SEQUENCE_END_EVENT && !reader->stopped)
            append(reader, node, NULL, read_node(reader, depth + 1));
    }
    if (anchor)
        g_hash_table_insert(reader->anchors, (void *)anchor, node);
    return node;
}

static const WfNode *read_document(Reader *reader)
{
    advance(reader);
    if (advance(reader) == YAML_STREAM_END_EVENT)
        stop(reader, (yaml_mark_t){0}, "the file is empty");
    const WfNode *root = advance(reader) ? read_node(reader, 0) : NULL;
    advance(reader);
    if (advance(reader) == YAML_DOCUMENT_START_EVENT)
        stop(reader, reader->event.start_mark, "a second document; a file holds one workflow");
    return reader->stopped ? NULL : root;
}

const WfNode *wf_node_read(WfProblems *problems, const char *path, const WfOrigin *origin)
{
    WfNode *whole = WF_NEW(problems, WfNode, 1);
    whole->origin = origin;
    g_autofree unsigned char *bytes = g_malloc(MOST_BYTES + 1);
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(bytes, 1, MOST_BYTES + 1, file) : 0;
    const char *trouble = !file || ferror(file) ? g_strerror(errno)
                          : size > MOST_BYTES   ? "larger than the 1 MiB that a workflow may be"
                                                : NULL;
    if (file)
        fclose(file);
    if (trouble) {
        wf_problem(problems, whole, "%s", trouble);
        return NULL;
    }
    g_autoptr(GHashTable) anchors = g_hash_table_new(g_str_hash, g_str_equal);
    Reader reader = {.problems = problems,
                     .origin = origin,
                     .anchors = anchors,
                     .text = wf_text_n(problems, (const char *)bytes, size)};
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, bytes, size);
    const WfNode *root = read_document(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return root;
}
