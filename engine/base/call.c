#include "base/call.h"

#include <pthread.h>

thread_local size_t wf_current_chunk;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

WfCall *wf_call_new(const void *owner)
{
    WfCall *call = WF_NEW(owner, WfCall, 1);
    call->journal = WF_NEW(call, WfJournal, 1);
    call->operation_name = "";
    return call;
}

WfCall *wf_call_within(const void *owner, const WfCall *parent)
{
    WfCall *call = WF_NEW(owner, WfCall, 1);
    *call = *parent;
    wf_keep(call, call->journal);
    return call;
}

static const char *compose(WfJournal *journal, const char *format, va_list arguments)
{
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    g_autofree char *text = g_utf8_make_valid(raw, -1);
    /* Messages quote the input, whose control characters must not reach a terminal. */
    for (char *c = text; *c; c++)
        if (g_ascii_iscntrl(*c) && *c != '\n')
            *c = ' ';
    return wf_text(journal, text);
}

bool wf_fail(WfCall *call, const char *format, ...)
{
    WfJournal *journal = call->journal;
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&lock);
    if (!journal->failure || wf_current_chunk < journal->failed_chunk) {
        journal->failure = compose(journal, format, arguments);
        journal->failed_chunk = wf_current_chunk;
    }
    pthread_mutex_unlock(&lock);
    va_end(arguments);
    return false;
}

bool wf_failed(const WfCall *call)
{
    return call->journal->failure != NULL;
}

const char *wf_step_name(const WfCall *call)
{
    return call->journal->step_name;
}

static void say(WfJournal *journal, WfTexts *lines, const char *format, va_list arguments)
{
    const char *line = compose(journal, format, arguments);
    pthread_mutex_lock(&lock);
    wf_texts_add(journal, lines, line);
    pthread_mutex_unlock(&lock);
}

void wf_note(WfCall *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(call->journal, &call->journal->notes, format, arguments);
    va_end(arguments);
}

void wf_finding(WfCall *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(call->journal, &call->journal->findings, format, arguments);
    va_end(arguments);
}

void wf_progress(WfCall *call, double done)
{
    WfJournal *journal = call->journal;
    if (journal->on_progress && pthread_mutex_trylock(&lock) == 0) {
        journal->on_progress(journal->listener, done);
        pthread_mutex_unlock(&lock);
    }
}
