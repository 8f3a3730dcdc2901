#include "base/pool.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "base/system.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

/* Tasks follow each other within microseconds, sooner than a sleeping thread wakes. */
enum { YIELDS_BEFORE_SLEEP = 400 };

struct Pool {
    int workers;
    pthread_t threads[POOL_MOST_THREADS];
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_uint numbered, rounds_started, tasks_finished;
    PoolTask *task; /* NULL tells the threads to end */
    void *context;
};

int pool_cores(void) {
    return MIN(system_cores(), POOL_MOST_THREADS);
}

static void await(Pool *pool, atomic_uint *counter, unsigned value) {
    for (int turn = 0; turn < YIELDS_BEFORE_SLEEP; turn++) {
        if (*counter == value)
            return;
        sched_yield();
    }
    pthread_mutex_lock(&pool->lock);
    while (*counter != value)
        pthread_cond_wait(&pool->changed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static void advance(Pool *pool, atomic_uint *counter) {
    pthread_mutex_lock(&pool->lock);
    ++*counter;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

static void run_task(Pool *pool, int worker) {
#ifdef __SSE__
    enum { FLUSH_DENORMALS = 0x8040 };
    unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | FLUSH_DENORMALS);
#endif
    pool->task(pool->context, worker, pool->workers);
#ifdef __SSE__
    _mm_setcsr(mode);
#endif
}

static void *serve(void *argument) {
    Pool *pool = argument;
    int worker = (int)++pool->numbered;
    for (unsigned round = 1;; round++) {
        await(pool, &pool->rounds_started, round);
        if (!pool->task)
            return NULL;
        run_task(pool, worker);
        advance(pool, &pool->tasks_finished);
    }
}

Pool *pool_create(int workers, Error *error) {
    Pool *pool = calloc(1, sizeof *pool);
    if (!pool) {
        error_memory(error);
        return NULL;
    }
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    for (pool->workers = 1; pool->workers < MIN(workers, POOL_MOST_THREADS); pool->workers++) {
        if (pthread_create(&pool->threads[pool->workers], NULL, serve, pool)) {
            error_set(error, _("cannot start %d threads; ask for fewer"), workers);
            pool_free(pool);
            return NULL;
        }
    }
    return pool;
}

int pool_size(const Pool *pool) {
    return pool->workers;
}

void pool_run(Pool *pool, PoolTask *task, void *context) {
    pool->task = task;
    pool->context = context;
    advance(pool, &pool->rounds_started);
    run_task(pool, 0);
    await(pool, &pool->tasks_finished, pool->rounds_started * (pool->workers - 1));
}

void pool_free(Pool *pool) {
    if (!pool)
        return;
    pool->task = NULL;
    advance(pool, &pool->rounds_started);
    for (int worker = 1; worker < pool->workers; worker++)
        pthread_join(pool->threads[worker], NULL);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
