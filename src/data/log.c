#include "data/log.h"

void log_free(Log *log) {
    names_free(&log->students);
    names_free(&log->questions);
    names_free(&log->concepts);
    arena_free(&log->storage);
    *log = (Log){0};
}
