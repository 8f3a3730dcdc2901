/* Work on a background thread, at a lower priority than the interface. */
#pragma once

#include "base/progress.h"

#include <pthread.h>

typedef bool JobWork(void *context, Progress *progress, Error *error);

typedef struct {
    Progress progress;
    atomic_bool finished; /* then job_wait returns at once */
    bool succeeded, urgent;
    Error error;
    JobWork *work;
    void *context;
    int wake_fd;
    pthread_t thread;
} Job;

/* A byte is written to the non-blocking `wake_fd` on progress and at the end; -1 is none.
 * An `urgent` job keeps the caller's priority. The Job must stay in place until job_wait returns.
 */
bool job_start(Job *job, JobWork *work, void *context, int wake_fd, bool urgent, Error *error);

/* Waits at most that long for the end, and returns whether it came. */
bool job_ends_within(Job *job, int milliseconds);

/* Whether the work succeeded; if not, job->error says why. */
bool job_wait(Job *job);
