#include "areas.h"
#include "sheet.h"
#include "source.h"

typedef struct {
    const WfTable *data, *layout;
} Results;

typedef struct {
    WfCall *call;
    const Options *options;
    Source *sources;
    size_t first; /* of the files being loaded */
    const char **format, **decimal;
    double *header;
} Reader;

static void load(void *context, WfRange range)
{
    const Reader *reader = context;
    size_t f = reader->first + range.begin;
    source_load(reader->call, reader->options->path.path[f], &reader->sources[f]);
}

static void describe(const Reader *reader, WfTable *layout, size_t f, const Sheet *sheet,
                     const Layer *layer)
{
    const Source *source = &reader->sources[f];
    if (layer && source->format == GEOJSON)
        reader->format[f] = "GeoJSON";
    else if (layer && is_workbook(source))
        reader->format[f] = wf_format(layout, "%s, sheet '%s'",
                                      source->format == XLSX ? "XLSX" : "ODS", layer->name);
    else if (layer)
        reader->format[f] = source->dataset.driver;
    else
        reader->format[f] = wf_format(
            layout, "%s-separated text",
            WF_NAMES(
                SEPARATOR_NAMES)[strchr(SEPARATORS, sheet->records.separator) - &SEPARATORS[0]]);
    if (sheet->header && !sheet->layer)
        reader->header[f] = (double)line_of(&sheet->records, sheet->header);
    reader->decimal[f] = "point";
    for (size_t j = 0; j < sheet->width; j++)
        if (sheet->field[j].decimal == DECIMAL_COMMA)
            reader->decimal[f] = "comma";
}

static const WfTable *read_file(const Reader *reader, WfTable *layout, size_t f)
{
    WfCall *call = reader->call;
    const Options *options = reader->options;
    Source *source = &reader->sources[f];
    if (!source_open(call, source, options->sheet))
        return NULL;
    reader->header[f] = NAN;
    if (source->format == NUMPY) {
        reader->format[f] = "NumPy array";
        if (options->id && strcmp(options->id, "none") != 0)
            wf_fail(call, "%s: an array has no ids, so its rows are numbered; leave out id=%s",
                    source->path, options->id);
        return wf_failed(call) ? NULL : read_numpy(call, source);
    }
    Sheet sheet = {call, source->path, options};
    const Layer *layer = NULL;
    const WfTable *table = NULL;
    if (source->format != DELIMITED) {
        source->decimal_comma = options->decimal == DECIMAL_COMMA;
        layer = source_layer(call, source, false);
        table = layer ? read_layer(&sheet, layer, is_workbook(source)) : NULL;
    } else if (decode_text(call, source->owner, source->path, options->encoding, &source->bytes)) {
        table = read_sheet(&sheet, source->bytes);
    }
    if (!table)
        return NULL;
    describe(reader, layout, f, &sheet, layer);
    if (sheet.id >= 0) {
        table = without_total(call, source->path, options, table);
        return table ? one_level(call, source->path, options, table) : NULL;
    }
    if (options->path.count > 1 && !options->id)
        wf_fail(call, "%s has no id column to join the files by; set id=NAME", source->path);
    return wf_failed(call) ? NULL : table;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Options *options = args;
    size_t files = options->path.count, at_once = (size_t)wf_threads();
    WfTable *layout = wf_table_new(call, wf_keys_numbered(call, "file", files));
    Reader reader = {call, options, WF_NEW(call, Source, files)};
    reader.format = wf_table_add_text(layout, "format", WF_PLAIN);
    reader.header = wf_table_add_numbers(layout, "header", WF_PLAIN);
    reader.decimal = wf_table_add_text(layout, "decimal", WF_PLAIN);
    const WfTable **tables = WF_NEW(call, const WfTable *, files);
    for (size_t f = 0; f < files; f++) {
        /* A gzip stream has one thread's work in it, so several are unpacked side by side. */
        reader.first = f;
        if (f % at_once == 0 && !wf_parallel(call, wf_min(at_once, files - f), 1, load, &reader))
            return false;
        tables[f] = read_file(&reader, layout, f);
        if (!tables[f])
            return false;
        wf_release(call, reader.sources[f].owner);
        wf_progress(call, (double)(f + 1) / (double)files);
    }
    const WfTable *table = files == 1 ? tables[0] : join_files(call, options, tables);
    if (table && options->labels.path)
        table = with_labels(call, options, table);
    *(Results *)results = (Results){table, layout};
    return table != NULL;
}

const WfOp read_table = {
    .name = "read.table",
    .revision = 4,
    .summary = "Reads a table with one row an area, as its publisher saved it.",
    .details = "Reads delimited text, xlsx and ods workbooks, the attributes of a map, Parquet and "
               ".npy, plain or in gzip or zip. The layout is found from the file; where it could "
               "mean two things, the step stops and names the key that settles it.",
    .example = "again: {use: read.table, path: city/census.csv, id: area}",
    WF_ARGS(
        Options, WF_PARAM(Options, path, "The file. Several, or a pattern, are joined by id."),
        WF_PARAM(Options, id,
                 "The id column, where the choice is not plain; none numbers the rows.",
                 WF_OPTIONAL),
        WF_PARAM(Options, sheet, "The sheet, the layer, or the file in a zip archive.",
                 WF_OPTIONAL),
        WF_PARAM(Options, encoding, "The text's encoding, if not Unicode or Windows-1252.",
                 WF_OPTIONAL),
        WF_PARAM(Options, separator, "What lies between cells.", WF_CHOICES(SEPARATOR_NAMES)),
        WF_PARAM(Options, decimal, "The decimal mark.", WF_CHOICES("auto", "point", "comma")),
        WF_PARAM(Options, header, "The line that names the columns; 0 if none does.", WF_OPTIONAL,
                 WF_AT_LEAST(0)),
        WF_PARAM(Options, header_rows, "Rows that the names take up, to be joined.",
                 WF_DEFAULT("1"), WF_AT_LEAST(1), WF_AT_MOST(10)),
        WF_PARAM(Options, text, "Columns to keep as text, as names or patterns.", WF_OPTIONAL),
        WF_PARAM(Options, numbers, "Columns to read as numbers, though they look like codes.",
                 WF_OPTIONAL),
        WF_PARAM(Options, missing, "Further cells that mean a missing number, such as -999.",
                 WF_OPTIONAL),
        WF_PARAM(Options, dash, "What '-' means among numbers.",
                 WF_CHOICES("stop", "zero", "missing")),
        WF_PARAM(Options, censored, "What to take for a cell such as '250,000+' or '<5'.",
                 WF_CHOICES("stop", "bound", "missing")),
        WF_PARAM(Options, percent,
                 "Whether 5% is 5 or 0.05. By default 5, unless its column has other numbers "
                 "without the sign.",
                 WF_CHOICES("auto", "points", "fraction")),
        WF_PARAM(Options, totals, "What to do with a row that is the total of the others.",
                 WF_CHOICES("drop", "keep")),
        WF_PARAM(Options, level,
                 "The areas to keep from mixed levels: oa, lsoa, msoa, ward, district, county, "
                 "region, country, lowest, all, or patterns of ids.",
                 WF_OPTIONAL),
        WF_PARAM(Options, pivot, "In a long table, the columns that name each row's variable.",
                 WF_OPTIONAL),
        WF_PARAM(Options, values, "In a long table, the column of numbers.", WF_OPTIONAL),
        WF_PARAM(Options, labels, "A table that gives the variables readable names.", WF_OPTIONAL),
        WF_PARAM(Options, label_column, "The column of that table to take them from.", WF_OPTIONAL),
        WF_PARAM(Options, unmatched, "What to do about an id that one of several files lacks.",
                 WF_CHOICES("stop", "drop"))),
    WF_RESULTS(Results, WF_RESULT(Results, data, "The table."),
               WF_RESULT(Results, layout, "Each file's format, header line and decimal mark.")),
    .run = run,
};
