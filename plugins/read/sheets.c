/* Choosing a sheet of a workbook, or a layer of a map. */
#include "records.h"
#include "source.h"

/* Cover sheets, contents and notes have hardly any rows with numbers. */
static bool holds_numbers(const void *owner, Bytes cells)
{
    const Records sheet = split_records(owner, cells, ',', SAMPLED_ROWS);
    size_t with = 0;
    for (size_t r = 0; r < sheet.count; r++) {
        Row row = split_row(owner, &sheet, sheet.start[r]);
        bool number = false;
        for (size_t j = 1; j < row.span; j++)
            number |= is_number(row.cell[j]);
        with += number;
    }
    return with >= 2 && 5 * with >= sheet.count;
}

static bool read_layers(WfCall *call, const Source *source, bool outlines, Layers *layers)
{
    if (is_workbook(source)) {
        const Zip *zip = zip_module(call);
        return (source->format == XLSX ? zip->read_xlsx : zip->read_ods)(
            source->archive, source->sheet, source->decimal_comma, layers);
    }
    const Gdal *gdal = gdal_module(call);
    return gdal && gdal->read(call, &source->dataset, source->sheet, outlines, layers);
}

const Layer *source_layer(WfCall *call, const Source *source, bool outlines)
{
    if (source->format == GEOJSON)
        return read_geojson(call, source, outlines);
    const char *only = source->sheet;
    Layers layers = {0};
    if (!read_layers(call, source, outlines, &layers))
        return NULL;
    bool workbook = is_workbook(source);
    WfTexts all = {0}, likely = {0};
    const Layer *chosen = layers.item;
    for (const Layer *layer = layers.item; layer < layers.item + layers.count; layer++) {
        wf_texts_add(call, &all, layer->name);
        if (only       ? strcmp(only, layer->name) == 0
            : workbook ? holds_numbers(source->owner, cells_bytes(&layer->cells))
                       : layer->has_geometry) {
            wf_texts_add(call, &likely, layer->name);
            chosen = layer;
        }
    }
    const char *kind = workbook ? "sheet" : "layer";
    if (likely.count == 1 && !only && all.count > 1)
        wf_note(call, "%s: read the %s '%s'; the others hold no %s", source->path, kind,
                chosen->name, workbook ? "table of numbers" : "shapes");
    if (likely.count == 1 || (!only && all.count == 1))
        return chosen;
    if (all.count == 0)
        wf_fail(call, "%s: there is no %s with anything in it", source->path, kind);
    else
        wf_fail(call, "%s: %schoose a %s with %s=NAME: there are %s", source->path,
                only ? wf_format(call, "there is no %s '%s'; ", kind, only) : "", kind,
                outlines ? "layer" : "sheet", wf_list(call, likely.count ? likely : all, SIZE_MAX));
    return NULL;
}
