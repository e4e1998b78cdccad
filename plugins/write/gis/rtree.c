/* SQLite builds an R-tree an entry at a time, which takes longer than all the rest of a file. This
 * packs its nodes a level at a time, in tiles (Leutenegger, Lopez and Edgington 1997). */
#include "rtree.h"

#include <string.h>

enum { FAN = 51, CELL = 24, HEAD = 4, ROOT = 1 };

typedef struct {
    Database database;
    sqlite3_stmt *put_node;
    int64_t nodes;
} Tree;

static unsigned char *put_bits(unsigned char *at, uint64_t bits, int bytes)
{
    while (bytes-- > 0)
        *at++ = (unsigned char)(bits >> 8 * bytes);
    return at;
}

/* Rounded outwards. */
static unsigned char *put_bound(unsigned char *at, double bound, float outwards)
{
    float rounded = (float)bound;
    if (outwards > 0 ? rounded < bound : rounded > bound)
        rounded = nextafterf(rounded, outwards);
    uint32_t bits = 0;
    memcpy(&bits, &rounded, sizeof bits);
    return put_bits(at, bits, sizeof bits);
}

static WfBox write_node(const Tree *tree, int64_t id, int depth, const Entry *entries,
                        const uint32_t *chosen, size_t count)
{
    unsigned char node[HEAD + FAN * CELL] = {0};
    unsigned char *at = put_bits(put_bits(node, (uint64_t)depth, 2), count, 2);
    WfBox all = NO_BOX;
    for (const uint32_t *i = chosen; i < chosen + count; i++) {
        WfBox box = entries[*i].box;
        at = put_bits(at, (uint64_t)entries[*i].id, 8);
        at = put_bound(put_bound(at, box.low.x, -INFINITY), box.high.x, INFINITY);
        at = put_bound(put_bound(at, box.low.y, -INFINITY), box.high.y, INFINITY);
        all = enclosing(all, box);
    }
    sqlite3_bind_int64(tree->put_node, 1, id);
    sqlite3_bind_blob(tree->put_node, 2, node, sizeof node, SQLITE_STATIC);
    step(tree->database, tree->put_node);
    return all;
}

/* West to east in strips of whole nodes, and south to north within each. */
static const uint32_t *in_tiles(WfCall *call, const Entry *entries, size_t count)
{
    double *key = WF_NEW(call, double, count);
    uint32_t *tiled = WF_NEW(call, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        key[i] = entries[i].box.low.x + entries[i].box.high.x;
    const uint32_t *across = wf_order(key, key, count);
    size_t strip = FAN * (size_t)ceil(sqrt((double)count / FAN));
    for (size_t first = 0; first < count; first += strip) {
        size_t size = wf_min(strip, count - first);
        for (size_t i = 0; i < size; i++)
            key[i] = entries[across[first + i]].box.low.y + entries[across[first + i]].box.high.y;
        const uint32_t *up = wf_order(key, key, size);
        for (size_t i = 0; i < size; i++)
            tiled[first + i] = across[first + up[i]];
    }
    wf_release(call, key);
    return tiled;
}

static void pack(Database database, const char *name, const Entry *entries, size_t count)
{
    WfCall *call = database.call;
    Tree tree = {database, prepare(database, "REPLACE INTO \"%w_node\" VALUES (?, ?)", name), ROOT};
    for (int depth = 0; count > 0; depth++) {
        size_t nodes = wf_chunks(count, FAN);
        const uint32_t *tiled = in_tiles(call, entries, count);
        Entry *above = WF_NEW(call, Entry, nodes);
        int64_t *parent = WF_NEW(call, int64_t, count);
        for (size_t n = 0; n < nodes; n++) {
            size_t size = wf_min(FAN, count - n * FAN);
            int64_t id = nodes == 1 ? ROOT : ++tree.nodes;
            above[n] = (Entry){
                id, write_node(&tree, id, id == ROOT ? depth : 0, entries, tiled + n * FAN, size)};
            for (size_t i = 0; i < size; i++)
                parent[tiled[n * FAN + i]] = id;
        }
        sqlite3_stmt *link = prepare(database, "INSERT INTO \"%w_%s\" VALUES (?, ?)", name,
                                     depth ? "parent" : "rowid");
        for (size_t i = 0; i < count; i++) {
            sqlite3_bind_int64(link, 1, entries[i].id);
            sqlite3_bind_int64(link, 2, parent[i]);
            step(database, link);
        }
        entries = above;
        count = nodes == 1 ? 0 : nodes;
    }
}

/* The standard's triggers keep the index true when a GIS program edits the layer. */
static void add_triggers(Database database, const Features *features, const char *tree)
{
    WfCall *call = database.call;
    const char *id = features->number_field, *shape = features->shape_field;
    const char *full =
        wf_format(call, "(NEW.%s NOT NULL AND NOT ST_IsEmpty(NEW.%s))", shape, shape);
    const char *of_shape = wf_format(call, "UPDATE OF %s", shape);
    const char *same = wf_format(call, "OLD.%s = NEW.%s", id, id);
    const struct {
        const char *name, *event, *when, *removed;
        bool adds;
    } triggers[] = {
        {"insert", "INSERT", full, "", true},
        {"update1", of_shape, wf_format(call, "%s AND %s", same, full), "", true},
        {"update2", of_shape, wf_format(call, "%s AND NOT %s", same, full),
         wf_format(call, "OLD.%s", id)},
        {"update3", "UPDATE", wf_format(call, "NOT %s AND %s", same, full),
         wf_format(call, "OLD.%s", id), true},
        {"update4", "UPDATE", wf_format(call, "NOT %s AND NOT %s", same, full),
         wf_format(call, "OLD.%s, NEW.%s", id, id)},
        {"delete", "DELETE", wf_format(call, "OLD.%s NOT NULL", shape),
         wf_format(call, "OLD.%s", id)},
    };
    for (size_t t = 0; t < sizeof triggers / sizeof *triggers; t++)
        execute(
            database,
            "CREATE TRIGGER \"%w_%s\" AFTER %s ON \"%w\" WHEN %s BEGIN DELETE FROM \"%w\" WHERE id "
            "IN (%s); %z END",
            tree, triggers[t].name, triggers[t].event, features->name, triggers[t].when, tree,
            triggers[t].removed,
            !triggers[t].adds
                ? NULL
                : sqlite3_mprintf("INSERT OR REPLACE INTO \"%w\" VALUES (NEW.%s, ST_MinX(NEW.%s), "
                                  "ST_MaxX(NEW.%s), ST_MinY(NEW.%s), ST_MaxY(NEW.%s));",
                                  tree, id, shape, shape, shape, shape));
}

void add_index(Database database, const Features *features, const Entry *entries, size_t count)
{
    const char *tree =
        wf_format(database.call, "rtree_%s_%s", features->name, features->shape_field);
    execute(database,
            "CREATE VIRTUAL TABLE \"%w\" USING rtree(id, minx, maxx, miny, maxy);"
            "INSERT INTO gpkg_extensions VALUES (%Q, %Q, 'gpkg_rtree_index',"
            " 'http://www.geopackage.org/spec120/#extension_rtree', 'write-only')",
            tree, features->name, features->shape_field);
    pack(database, tree, entries, count);
    add_triggers(database, features, tree);
}
