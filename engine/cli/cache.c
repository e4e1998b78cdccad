#include <string.h>

#include "cli/cli.h"
#include "run/cache/store.h"

static int cache(WfProblems *problems, int, char **argv)
{
    g_autofree char *folder = NULL;
    const GOptionEntry entries[] = {CACHE_OPTION(&folder), {0}};
    WfTexts arguments = {0};
    if (!parse_options(problems, &cache_command, entries, argv, 0, 2, &arguments))
        return WF_EXIT_WRONG;
    const WfStore *store = wf_store_open(problems, folder);
    if (!store)
        return refuse("WARDFLOW_CACHE_LIMIT must be a size, such as 500MB or 10GB");
    const char *action = arguments.count ? arguments.item[0] : "show";
    bool prune = strcmp(action, "prune") == 0, clear = strcmp(action, "clear") == 0;
    size_t keep = prune ? store->limit : clear ? 0 : SIZE_MAX;
    if ((!prune && !clear && strcmp(action, "show") != 0) ||
        (arguments.count == 2 && !(prune && wf_size_parse(arguments.item[1], &keep))))
        return refuse("usage: wardflow cache %s", cache_command.arguments);
    WfStoreUsage usage = wf_store_prune(store, keep);
    if (prune || clear)
        printf("Removed %s.\n", wf_size_text(problems, usage.removed));
    printf("%s holds %s in %s; its limit is %s.\n", store->folder,
           wf_size_text(problems, usage.bytes), wf_counted(problems, usage.entries, "file"),
           wf_size_text(problems, store->limit));
    return WF_EXIT_DONE;
}

const Command cache_command = {"cache", "[show | prune [SIZE] | clear]",
                               "Show the cache, or remove what was used longest ago.", cache};
