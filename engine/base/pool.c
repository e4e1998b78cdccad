/* The one thread pool. Loops can be microseconds long (a sparse product inside an eigensolver), so
 * workers spin briefly before they sleep, and a loop never waits for a worker that has not joined.
 */
#include <pthread.h>
#include <sched.h>

#include "base/call.h"

enum { SPINS = 200, MOST_THREADS = 1024 };

typedef struct {
    WfCall *call;
    size_t count, grain, chunks;
    WfTask *task;
    void *context;
    atomic_size_t next, refused;
} Loop;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t wake;
    Loop *loop;
    atomic_uint generation;
    atomic_int busy, size, named;
    int started;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER, .size = 1};

static thread_local int thread_index;
static thread_local bool in_task;

static void run_chunk(const Loop *loop, size_t chunk)
{
    size_t begin = chunk * loop->grain;
    size_t end = begin + wf_min(loop->grain, loop->count - begin);
    loop->task(loop->context, (WfRange){begin, end, chunk, thread_index});
}

/* Relaxed, or ThreadSanitizer would take each chunk as ordered after those claimed before it. */
static size_t claim_chunk(Loop *loop)
{
    size_t chunk = atomic_fetch_add_explicit(&loop->next, 1, memory_order_relaxed);
#ifdef WF_SHARE_EVERY_LOOP /* a race shows only if a second thread takes part */
    while (atomic_load_explicit(&loop->next, memory_order_relaxed) == 1 && !wf_failed(loop->call))
        sched_yield();
#endif
    return chunk;
}

static void take_chunks(void *context)
{
    Loop *loop = context;
    while (!wf_failed(loop->call) && !loop->refused &&
           (wf_current_chunk = claim_chunk(loop)) < loop->chunks)
        run_chunk(loop, wf_current_chunk);
}

static void join(Loop *loop)
{
    in_task = true;
    size_t refused = wf_memory_guard(take_chunks, loop);
    if (refused)
        loop->refused = refused;
    in_task = false;
    wf_current_chunk = SIZE_MAX;
}

static void *work(void *unused)
{
    thread_index = ++pool.named;
    for (unsigned seen = 0;;) {
        for (int spin = 0; spin < SPINS && pool.generation == seen; spin++)
            sched_yield();
        pthread_mutex_lock(&pool.lock);
        while (pool.generation == seen)
            pthread_cond_wait(&pool.wake, &pool.lock);
        seen = pool.generation;
        Loop *loop = thread_index < pool.size ? pool.loop : NULL;
        pool.busy += loop != NULL;
        pthread_mutex_unlock(&pool.lock);
        if (loop) {
            join(loop);
            pool.busy--;
        }
    }
    return unused;
}

static void offer(Loop *loop)
{
    pthread_mutex_lock(&pool.lock);
    pool.loop = loop;
    if (loop) {
        pool.generation++;
        pthread_cond_broadcast(&pool.wake);
    }
    pthread_mutex_unlock(&pool.lock);
}

static void start_workers(void)
{
    pthread_t thread;
    while (pool.started < pool.size - 1 && pthread_create(&thread, NULL, work, NULL) == 0) {
        pthread_detach(thread);
        pool.started++;
    }
}

bool wf_parallel(WfCall *call, size_t count, size_t grain, WfTask *task, void *context)
{
    Loop loop = {call, count, grain, wf_chunks(count, grain), task, context, 0, 0};
    if (in_task || loop.chunks <= 1 || pool.size == 1) {
        for (size_t chunk = 0; chunk < loop.chunks && !wf_failed(call); chunk++)
            run_chunk(&loop, chunk);
        return !wf_failed(call);
    }
    start_workers();
    offer(&loop);
    join(&loop);
    offer(NULL);
    while (pool.busy)
        sched_yield();
    if (loop.refused)
        wf_memory_exhausted(loop.refused);
    return !wf_failed(call);
}

int wf_threads(void)
{
    return pool.size;
}

void wf_threads_set(int count)
{
    cpu_set_t allowed;
    if (count == 0)
        count = sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : CPU_COUNT(&allowed);
    pool.size = MIN(count, MOST_THREADS);
}
