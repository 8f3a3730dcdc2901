/* Work on a background thread, at a lower priority than the interface. */
#pragma once

#include "base/progress.h"

#include <pthread.h>

typedef bool JobWork(void *context, Progress *progress, Error *error);

typedef struct {
    Progress progress;
    atomic_bool finished; /* then job_wait returns at once */
    bool succeeded;
    Error error;
    JobWork *work;
    void *context;
    int wake_fd;
    pthread_t thread;
} Job;

/* A byte is written to the non-blocking `wake_fd` on progress and at the end.
 * The Job must stay in place until job_wait returns. */
bool job_start(Job *job, JobWork *work, void *context, int wake_fd, Error *error);

/* Whether the work succeeded; if not, job->error says why. */
bool job_wait(Job *job);
