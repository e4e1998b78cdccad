/* The limit on processor time. A timer's signal sets a hook, so running scripts pay nothing. */
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "sandbox.h"

enum { BILLION = 1000000000, GRACE_SECONDS = 1, STEP_FAILED = 1 };

/* Before every instruction, so that a loop around pcall ends too. */
static void interrupt(lua_State *L, lua_Debug *)
{
    lua_pushliteral(L, "interrupted");
    lua_error(L);
}

/* No hook runs inside a pattern match or table.move, and nothing can unwind them safely. */
static void on_timer(int, siginfo_t *info, void *)
{
    Sandbox *sandbox = info->si_value.sival_ptr;
    if (info->si_code != SI_TIMER)
        return;
    if (sandbox->late && !sandbox->in_engine) {
        (void)!write(STDERR_FILENO, sandbox->last_words, strlen(sandbox->last_words));
        _exit(STEP_FAILED);
    }
    sandbox->late = true;
    lua_sethook(sandbox->L, interrupt, LUA_MASKCOUNT, 1);
}

static void install_handler(void)
{
    struct sigaction action = {.sa_sigaction = on_timer, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SIGVTALRM, &action, NULL);
}

static long long thread_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (long long)now.tv_sec * BILLION + now.tv_nsec;
}

bool timer_start(Sandbox *sandbox)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
    const Allowance *allowance = sandbox->allowance;
    long long left = (long long)(allowance->seconds * BILLION) - allowance->nanoseconds_used;
    sandbox->late = left <= 0;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = SIGVTALRM,
                             .sigev_value.sival_ptr = sandbox};
    event._sigev_un._tid = gettid();
    if (sandbox->late || timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &sandbox->timer))
        return false;
    sandbox->timed = true;
    sandbox->began = thread_time();
    struct itimerspec when = {{GRACE_SECONDS, 0}, {left / BILLION, left % BILLION}};
    return timer_settime(sandbox->timer, 0, &when, NULL) == 0;
}

void timer_stop(Sandbox *sandbox)
{
    if (!sandbox->timed)
        return;
    timer_delete(sandbox->timer);
    sandbox->timed = false;
    sandbox->allowance->nanoseconds_used += thread_time() - sandbox->began;
}
