#include "base/job.h"

#include "base/i18n.h"
#include "base/system.h"

#include <signal.h>
#include <unistd.h>

static pthread_mutex_t ending = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t ended = PTHREAD_COND_INITIALIZER; /* any job has */

static void wake(Progress *progress) {
    const Job *job = progress->context;
    /* A full pipe already holds a wake-up. */
    ssize_t written __attribute__((unused)) = write(job->wake_fd, "", 1);
}

static void *run(void *argument) {
    Job *job = argument;
    if (!job->urgent)
        system_lower_priority();
    job->succeeded = job->work(job->context, &job->progress, &job->error);
    pthread_mutex_lock(&ending);
    job->finished = true;
    pthread_cond_broadcast(&ended);
    pthread_mutex_unlock(&ending);
    wake(&job->progress);
    return NULL;
}

bool job_start(Job *job, JobWork *work, void *context, int wake_fd, bool urgent, Error *error) {
    *job = (Job){.progress = {.notify = wake, .context = job},
                 .urgent = urgent,
                 .work = work,
                 .context = context,
                 .wake_fd = wake_fd};
    /* Signals go to the interface's thread, except those that the job itself causes. */
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigdelset(&blocked, SIGILL);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int failure = pthread_create(&job->thread, NULL, run, job);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !failure || error_set(error, _("cannot start a thread; wait for other work to end"));
}

bool job_ends_within(Job *job, int milliseconds) {
    enum { SECOND = 1000000000 };
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    int64_t nanoseconds = end.tv_nsec + (int64_t)milliseconds * (SECOND / 1000);
    end = (struct timespec){end.tv_sec + nanoseconds / SECOND, nanoseconds % SECOND};
    pthread_mutex_lock(&ending);
    while (!job->finished && !pthread_cond_timedwait(&ended, &ending, &end))
        continue;
    pthread_mutex_unlock(&ending);
    return job->finished;
}

bool job_wait(Job *job) {
    pthread_join(job->thread, NULL);
    return job->succeeded;
}
