/* Linked with ktlab's own objects and the linker's --wrap, this makes ktlab-faulty.
 *
 * FAIL_OWN=N fails the program's Nth allocation, and FAIL_SQLITE=N SQLite's. The last line on
 * standard error counts both kinds. The clock gains a second whenever it is read, so that a short
 * run saves many checkpoints, always at the same points. */
#include <errno.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    _Atomic long made;
    long doomed;
} Allocations;

static Allocations own, of_sqlite;
static sqlite3_mem_methods sqlite_allocator;

static bool fails(Allocations *allocations) {
    if (++allocations->made != allocations->doomed)
        return false;
    errno = ENOMEM;
    return true;
}

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker's names
#define WRAP(type, failure, name, parameters, arguments)                                           \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        return fails(&own) ? failure : __real_##name arguments;                                    \
    }

WRAP(void *, NULL, malloc, (size_t size), (size))
WRAP(void *, NULL, calloc, (size_t count, size_t size), (count, size))
WRAP(void *, NULL, aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WRAP(int, ENOMEM, posix_memalign, (void **out, size_t align, size_t size), (out, align, size))
WRAP(void *, NULL, reallocarray, (void *old, size_t count, size_t size), (old, count, size))
WRAP(char *, NULL, strdup, (const char *text), (text))
WRAP(char *, NULL, strndup, (const char *text, size_t size), (text, size))
WRAP(int, -1, vasprintf, (char **out, const char *format, va_list values), (out, format, values))

double __wrap_clock_seconds(void) {
    static _Atomic long seconds;
    return (double)++seconds;
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

static void *sqlite_malloc(int size) {
    return fails(&of_sqlite) ? NULL : sqlite_allocator.xMalloc(size);
}

static void *sqlite_realloc(void *old, int size) {
    return fails(&of_sqlite) ? NULL : sqlite_allocator.xRealloc(old, size);
}

static long setting(const char *name) {
    const char *value = getenv(name);
    return value ? strtol(value, NULL, 10) : 0;
}

__attribute__((constructor)) static void start(void) {
    own.doomed = setting("FAIL_OWN");
    of_sqlite.doomed = setting("FAIL_SQLITE");
    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &sqlite_allocator);
    sqlite3_mem_methods failing = sqlite_allocator;
    failing.xMalloc = sqlite_malloc;
    failing.xRealloc = sqlite_realloc;
    sqlite3_config(SQLITE_CONFIG_MALLOC, &failing);
}

__attribute__((destructor)) static void report(void) {
    fprintf(stderr, "allocations: FAIL_OWN %ld FAIL_SQLITE %ld\n", (long)own.made,
            (long)of_sqlite.made);
}
