/* How far long work has come, and whether it should stop. One thread works; any may read or
 * stop. A zeroed Progress is ready, and the worker's functions accept NULL for "unwatched". */
#pragma once

#include "base/error.h"

#include <stdatomic.h>
#include <stdint.h>

typedef enum { STOP_NONE, STOP_PAUSE, STOP_CANCEL } StopRequest;

typedef struct Progress {
    double notified;             /* when `notify` was last called */
    _Atomic(const char *) stage; /* translated, and never freed */
    _Atomic int64_t done, total; /* a total of 0 is unknown */
    _Atomic double started;
    _Atomic StopRequest stop;          /* set it to ask; safe in a signal handler */
    void (*notify)(struct Progress *); /* on the working thread, at most four times a second */
    void *context;
} Progress;

/* Seconds on a clock that only moves forward. */
double clock_seconds(void);

void progress_begin(Progress *progress, const char *stage, int64_t total);

/* False, with an ERROR_STOPPED, when the work should stop. */
bool progress_update(Progress *progress, int64_t done, Error *error);

double progress_fraction(const Progress *progress);

/* Negative while unknown. */
double progress_seconds_left(const Progress *progress);
