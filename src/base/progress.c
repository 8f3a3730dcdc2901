#include "base/progress.h"

#include "base/i18n.h"
#include "base/numeric.h"

#include <time.h>

static const double NOTIFY_SECONDS = 0.25;

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void progress_begin(Progress *progress, const char *stage, int64_t total) {
    if (!progress)
        return;
    progress->done = 0;
    progress->total = total;
    progress->stage = stage;
    progress->started = clock_seconds();
    if (!progress->notified)
        progress->notified = progress->started;
}

bool progress_update(Progress *progress, int64_t done, Error *error) {
    if (!progress)
        return true;
    progress->done = done;
    double now = clock_seconds();
    if (progress->notify && now - progress->notified >= NOTIFY_SECONDS) {
        progress->notified = now;
        progress->notify(progress);
    }
    StopRequest stop = progress->stop;
    if (stop != STOP_NONE)
        error_format(error, ERROR_STOPPED, "%s", stop == STOP_PAUSE ? _("paused") : _("cancelled"));
    return stop == STOP_NONE;
}

double progress_fraction(const Progress *progress) {
    int64_t done = progress->done, total = progress->total;
    return total > 0 ? MIN(1.0, (double)done / (double)total) : 0;
}

double progress_seconds_left(const Progress *progress) {
    double fraction = progress_fraction(progress);
    return fraction > 0 ? (clock_seconds() - progress->started) * (1 - fraction) / fraction : -1;
}
