#include "run/ceiling.h"

#include <malloc.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/call.h"

/* Address space that is kept free: OpenBLAS spins for ever if a thread cannot map its buffer, and
 * GLib aborts. */
static constexpr size_t FOR_EACH_THREAD = (size_t)140 << 20;
static constexpr size_t FOR_LIBRARIES = (size_t)64 << 20;

/* The number that a file begins with; SIZE_MAX if there is none. */
static size_t number_in(const char *path)
{
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) && g_ascii_isdigit(*text)
               ? g_ascii_strtoull(text, NULL, 10)
               : SIZE_MAX;
}

/* A group is held to the limits of those above it too. */
static size_t least_above(const char *mount, char *group, const char *file)
{
    size_t least = SIZE_MAX;
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        g_autofree char *path = g_strconcat(mount, group, "/", file, NULL);
        least = wf_min(least, number_in(path));
    }
    return least;
}

static size_t group_limit(void)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/self/cgroup", &text, NULL, NULL))
        return SIZE_MAX;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    size_t least = SIZE_MAX;
    for (char **line = lines; *line; line++) {
        char *group = strchr(*line, '/');
        if (group && g_str_has_prefix(*line, "0::"))
            least = wf_min(least, least_above("/sys/fs/cgroup", group, "memory.max"));
        else if (group && strstr(*line, ":memory:"))
            least =
                wf_min(least, least_above("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
    }
    return least;
}

static size_t address_space_limit(size_t page)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return SIZE_MAX;
    mallopt(M_ARENA_MAX, 1); /* each further arena would take 64 MiB */
    size_t pages = number_in("/proc/self/statm");
    size_t taken = FOR_LIBRARIES + (pages == SIZE_MAX ? 0 : pages * page);
    size_t room = limit.rlim_cur - wf_min(taken, limit.rlim_cur);
    size_t threads = wf_max(1, wf_min((size_t)wf_threads(), room / 4 / FOR_EACH_THREAD));
    wf_threads_set((int)threads);
    return room > threads * FOR_EACH_THREAD ? wf_memory_used() + room - threads * FOR_EACH_THREAD
                                            : 0;
}

WfCeiling wf_ceiling_apply(void)
{
    static WfCeiling lowest;
    if (lowest.set_by)
        return lowest;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const WfCeiling limits[] = {{(size_t)sysconf(_SC_PHYS_PAGES) * page, "the machine"},
                                {group_limit(), "the control group"},
                                {address_space_limit(page), "ulimit -v"}};
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
        if (i == 0 || limits[i].bytes < lowest.bytes)
            lowest = limits[i];
    wf_memory_restrict(lowest.bytes);
    return lowest;
}
