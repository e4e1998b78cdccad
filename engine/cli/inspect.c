/* Shows how read.table will read a file. */
#include <math.h>
#include <string.h>

#include "cli/cli.h"
#include "registry/field.h"
#include "registry/registry.h"
#include "run/ceiling.h"
#include "workflow/paths.h"

enum { SHOWN_ROWS = 5, SHOWN_COLUMNS = 40, NAME_WIDTH = 40, CELL_WIDTH = 11, NAMED = 20 };

/* Padded or cut to a width, with nothing that a terminal would act on. */
static void print_cell(const char *text, int width)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    bool cut = g_utf8_strlen(valid, -1) > width;
    int shown = 0;
    for (const char *c = valid; *c && shown < width - cut; c = g_utf8_next_char(c), shown++) {
        if (g_unichar_iscntrl(g_utf8_get_char(c)))
            putchar(' ');
        else
            fwrite(c, 1, (size_t)(g_utf8_next_char(c) - c), stdout);
    }
    printf("%s%*s", cut ? "~" : "", width - shown - cut + 1, "");
}

static const char *cell_text(WfCall *call, const WfColumn *column, size_t row)
{
    if (column->numbers)
        return wf_number_text(call, column->numbers[row]);
    return column->text ? column->text[row] : NULL;
}

static bool is_missing(const WfColumn *column, size_t row)
{
    return column->text ? !column->text[row] : isnan(column->numbers[row]);
}

static size_t count_missing(const WfColumn *column, size_t rows)
{
    size_t missing = 0;
    for (size_t i = 0; i < rows; i++)
        missing += is_missing(column, i);
    return missing;
}

static bool is_constant(const WfColumn *column, size_t rows)
{
    for (size_t i = 0, first = SIZE_MAX; i < rows; i++) {
        if (is_missing(column, i))
            continue;
        first = MIN(first, i);
        if (column->text ? strcmp(column->text[i], column->text[first]) != 0
                         : column->numbers[i] != column->numbers[first])
            return false;
    }
    return true;
}

static void print_fact(const char *name, const char *text)
{
    printf("%-10s", name);
    print_cell(text, (int)g_utf8_strlen(text, -1));
    putchar('\n');
}

static void print_summary(WfCall *call, const WfTable *table)
{
    WfTexts text = {0}, missing = {0}, constant = {0};
    for (const WfColumn *c = table->columns; c < table->columns + table->width; c++) {
        size_t gaps = count_missing(c, table->rows);
        if (c->text)
            wf_texts_add(call, &text, c->name);
        if (gaps)
            wf_texts_add(call, &missing, wf_format(call, "%s (%s)", c->name, wf_count(call, gaps)));
        if (is_constant(c, table->rows))
            wf_texts_add(call, &constant, c->name);
    }
    print_fact("Id", table->keys->name);
    print_fact("Size", wf_format(call, "%s, %s", wf_counted(call, table->rows, "row"),
                                 wf_counted(call, table->width - text.count, "number column")));
    print_fact("Text", text.count ? wf_list(call, text, NAMED) : "none");
    print_fact("Missing", missing.count ? wf_list(call, missing, NAMED) : "none");
    print_fact("Constant", constant.count ? wf_list(call, constant, NAMED) : "none");
}

/* One line a column, so that a wide table fits. */
static void print_columns(WfCall *call, const WfTable *table, size_t most)
{
    const WfColumn id = {.name = table->keys->name, .text = table->keys->id};
    printf("\n%-*s %-6s First rows\n", NAME_WIDTH, "Column", "Type");
    for (size_t j = 0; j <= MIN(table->width, most); j++) {
        const WfColumn *c = j ? &table->columns[j - 1] : &id;
        print_cell(c->label ? wf_format(call, "%s (%s)", c->name, c->label) : c->name, NAME_WIDTH);
        printf("%-7s", j == 0 ? "id" : c->text ? "text" : "number");
        for (size_t p = 0; p < MIN(table->rows, SHOWN_ROWS); p++)
            print_cell(cell_text(call, c, table->keys->order[p]), CELL_WIDTH);
        putchar('\n');
    }
    if (table->width > most)
        printf("and %s more; --all shows them.\n", wf_count(call, table->width - most));
}

static void print_layout(WfCall *call, WfTexts paths, const WfTable *layout)
{
    const char *const *format = wf_table_text(call, layout, "format");
    const char *const *header = wf_table_text(call, layout, "header");
    const char *const *decimal = wf_table_text(call, layout, "decimal");
    for (size_t f = 0; f < paths.count; f++) {
        print_fact("File", paths.item[f]);
        print_fact("Format", decimal[f] ? wf_format(call, "%s, decimal %s", format[f], decimal[f])
                                        : format[f]);
        if (header[f])
            print_fact("Header", wf_format(call, "line %s", header[f]));
    }
}

static const char *add_options(WfCall *call, char **given, WfSetting *settings)
{
    WfTexts keys = wf_fields_names(call, wf_registry_find("read.table")->keys);
    for (; given && *given; given++) {
        const char *equals = strchr(*given, '=');
        if (!equals)
            return wf_format(call, "--set %s: expected NAME=VALUE", *given);
        const char *key = wf_text_n(call, *given, (size_t)(equals - *given));
        key += g_str_has_prefix(key, "census.") ? strlen("census.") : 0;
        if (wf_texts_find(keys, key) <= 0)
            return wf_format(call, "read.table has no option '%s'%s", key,
                             wf_suggest(call, key, keys));
        *settings++ = (WfSetting){key, equals + 1};
    }
    return NULL;
}

static int inspect(WfProblems *problems, int argc, char **argv)
{
    g_auto(GStrv) given = NULL;
    gboolean all = false;
    const GOptionEntry entries[] = {
        {"set", 's', 0, G_OPTION_ARG_FILENAME_ARRAY, &given, "Set a key of read.table",
         "NAME=VALUE"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &all, "Show every column", NULL},
        {0},
    };
    WfTexts files = {0}, paths = {0};
    if (!parse_options(problems, &inspect_command, entries, argv, 1, SIZE_MAX, &files))
        return WF_EXIT_WRONG;
    if (!wf_registry_find("read.table"))
        return refuse("the plugin 'read' is not installed");
    wf_ceiling_apply();
    WfCall *call = wf_call_new(problems);
    WfSetting *settings = WF_NEW(call, WfSetting, (size_t)argc + 1);
    const char *mistake = add_options(call, given, settings + 1);
    const WfNode here = {.origin = &(WfOrigin){.folder = "."}};
    for (size_t f = 0; !mistake && f < files.count; f++)
        mistake = wf_paths_resolve(call, &here, files.item[f], true, &paths);
    if (mistake)
        return refuse("%s", mistake);
    settings[0] = (WfSetting){"path", .items = paths};
    if (!wf_operation_check(call, wf_registry_find("read.table"), settings))
        return refuse("%s", call->journal->failure);
    const WfResults *read = wf_invoke(call, "read.table", settings);
    for (size_t i = 0; i < call->journal->notes.count; i++)
        fprintf(stderr, "note: %s\n", call->journal->notes.item[i]);
    if (!read) {
        refuse("%s", call->journal->failure);
        return WF_EXIT_FAILED;
    }
    print_layout(call, paths, wf_result(read, "layout"));
    print_summary(call, wf_result(read, "data"));
    print_columns(call, wf_result(read, "data"), all ? SIZE_MAX : SHOWN_COLUMNS);
    return WF_EXIT_DONE;
}

const Command inspect_command = {"inspect", "FILE...", "Show how a data file will be read.",
                                 inspect};
