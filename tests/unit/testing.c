#include "tests/unit/testing.h"

#include "base/arena.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char folder[] = "/tmp/ktlab-test-XXXXXX";
static Arena paths;

void testing_fail(const char *message, const char *file, int line) {
    _assert_true(false, message, file, line);
    abort();
}

void testing_near(double value, double expected, double tolerance, const char *file, int line) {
    if (!(fabs(value - expected) <= tolerance))
        testing_fail(
            arena_printf(&paths, "%.9g is not within %g of %.9g", value, tolerance, expected), file,
            line);
}

void testing_contains(const char *text, const char *part, const char *file, int line) {
    if (!strstr(text, part))
        testing_fail(arena_printf(&paths, "'%s' is not in '%s'", part, text), file, line);
}

static int remove_entry(const char *path, const struct stat *status __attribute__((unused)),
                        int kind __attribute__((unused)),
                        struct FTW *walk __attribute__((unused))) {
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) {
    static int made;
    if (!made++) {
        assert_non_null(mkdtemp(folder));
        atexit(remove_folder);
    }
    return arena_printf(&paths, "%s/%d-%s", folder, made, name);
}

const char *scratch_file(const char *name, const char *content) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(content, file);
    assert_int_equal(fclose(file), 0);
    return path;
}

Workspace *scratch_workspace(void) {
    Error error;
    Workspace *workspace = workspace_open(scratch_path("workspace.db"), false, &error);
    assert_ok(workspace, &error);
    return workspace;
}
