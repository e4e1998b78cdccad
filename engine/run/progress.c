#include "run/progress.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

enum { BAR = 20 };
static constexpr double BAR_INTERVAL = 0.1;
static constexpr double LINE_INTERVAL = 5;

static double seconds_since(gint64 then)
{
    return (double)(g_get_monotonic_time() - then) / G_USEC_PER_SEC;
}

const char *wf_duration(const void *owner, double seconds)
{
    if (seconds < 90)
        return wf_format(owner, "%.*f s", seconds < 1 ? 2 : seconds < 10, seconds);
    long whole = (long)seconds;
    return whole < 5400 ? wf_format(owner, "%ld min %ld s", whole / 60, whole % 60)
                        : wf_format(owner, "%ld h %ld min", whole / 3600, whole / 60 % 60);
}

WfProgress wf_progress_new(bool quiet)
{
    return (WfProgress){.quiet = quiet,
                        .terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb")};
}

static void wipe(WfProgress *progress)
{
    if (progress->drawn)
        fputs("\r\033[K", stderr);
    progress->drawn = false;
}

void wf_progress_begin(WfProgress *progress, const char *label)
{
    progress->label = label;
    progress->began = progress->shown = g_get_monotonic_time();
    progress->drawn = progress->terminal && !progress->quiet;
    if (progress->drawn)
        fputs(label, stderr);
}

void wf_progress_update(void *listener, double done)
{
    WfProgress *progress = listener;
    if (progress->quiet || !(done > 0) ||
        seconds_since(progress->shown) < (progress->terminal ? BAR_INTERVAL : LINE_INTERVAL))
        return;
    done = MIN(done, 1);
    progress->shown = g_get_monotonic_time();
    g_autoptr(WfOwner) scratch = wf_owner_new();
    const char *left = wf_duration(scratch, seconds_since(progress->began) * (1 - done) / done);
    if (!progress->terminal) {
        fprintf(stderr, "%s %.0f%%, about %s left\n", progress->label, 100 * done, left);
        return;
    }
    char bar[BAR + 1] = {0};
    memset(bar, '-', BAR);
    memset(bar, '#', (size_t)(done * BAR));
    fprintf(stderr, "\r%s [%s] %.0f%%, %s left\033[K", progress->label, bar, 100 * done, left);
    progress->drawn = true;
}

double wf_progress_end(WfProgress *progress, const char *outcome)
{
    double seconds = seconds_since(progress->began);
    g_autoptr(WfOwner) scratch = wf_owner_new();
    wipe(progress);
    if (!progress->quiet)
        fprintf(stderr, "%s %7s%s%s\n", progress->label, wf_duration(scratch, seconds),
                outcome ? "  " : "", outcome ? outcome : "");
    return seconds;
}

void wf_progress_say(WfProgress *progress, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    wipe(progress);
    fprintf(stderr, "%s\n", line);
}
