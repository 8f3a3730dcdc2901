#include "ui/watch.h"

#include "base/progress.h"
#include "base/system.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A commit shows only after its last write has been synced, so looks go on for a while. */
static const double LOOK_EVERY = 0.25, LOOK_FOR = 2;

bool watch_open(Watch *watch, const char *path, Error *error) {
    *watch = (Watch){.fd = -1, .workspace = workspace_open(path, true, error)};
    if (!watch->workspace)
        return false;
    watch->version = workspace_version(watch->workspace);
    char *folder = realpath(path, NULL);
    if (!folder)
        return error_memory(error);
    char *slash = strrchr(folder, '/');
    watch->file_name = strdup(slash + 1);
    slash[1] = '\0';
    watch->fd = system_watch_folder(folder);
    free(folder);
    return watch->file_name || error_memory(error);
}

void watch_read(Watch *watch) {
    unsigned seen = system_read_watch(watch->fd, watch->file_name);
    if (!seen)
        return;
    watch->closed |= (seen & FILE_CLOSED) != 0;
    watch->last_write = clock_seconds();
    if (!watch->next_look)
        watch->next_look = watch->last_write + LOOK_EVERY;
}

bool watch_look(Watch *watch) {
    double now = clock_seconds();
    if (watch->next_look && now >= watch->next_look)
        watch->next_look = now < watch->last_write + LOOK_FOR ? now + LOOK_EVERY : 0;
    int64_t before = watch->version;
    watch->version = workspace_version(watch->workspace);
    return watch->version != before;
}

void watch_close(Watch *watch) {
    workspace_close(watch->workspace);
    if (watch->fd >= 0)
        close(watch->fd);
    free(watch->file_name);
}
