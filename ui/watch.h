/* Notices commits to the workspace without polling: the kernel reports writes to its files. */
#pragma once

#include "store/workspace.h"

typedef struct {
    Workspace *workspace; /* a connection that never writes, and so sees every other's commits */
    int64_t version;
    int fd;           /* to wait on; negative when the kernel has no watches left */
    char *file_name;  /* without its folder */
    double next_look; /* by clock_seconds; 0 for none */
    double last_write;
    bool closed; /* a connection has ended since this was last cleared, perhaps by a kill */
} Watch;

bool watch_open(Watch *watch, const char *path, Error *error);

/* When `fd` is readable. Sets next_look. */
void watch_read(Watch *watch);

/* Whether anything was committed since the last look. Cheap enough for every frame. */
bool watch_look(Watch *watch);
void watch_close(Watch *watch);
