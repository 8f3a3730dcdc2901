/* A fixed team of threads that run one task together. */
#pragma once

#include "base/error.h"

#include <stddef.h>

enum { POOL_MOST_THREADS = 64 };

typedef struct Pool Pool;
typedef void PoolTask(void *context, int worker, int workers);

/* The cores that this process may use. */
int pool_cores(void);

Pool *pool_create(int workers, Error *error);
int pool_size(const Pool *pool);

/* Runs the task once for each worker, with denormals flushed, and waits for all.
 * The caller is worker 0. */
void pool_run(Pool *pool, PoolTask *task, void *context);
void pool_free(Pool *pool);

/* Where a worker's even share of `count` items starts; it ends where the next one's starts. */
static inline size_t pool_share(size_t count, int worker, int workers) {
    return count * worker / workers;
}
