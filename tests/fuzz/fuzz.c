#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

void fuzz_fail(const char *message, const char *file, int line) {
    fprintf(stderr, "%s:%d: %s\n", file, line, message);
    abort();
}

char *fuzz_text(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    REQUIRE(text);
    return text;
}

const char *fuzz_file(const char *name, const void *bytes, size_t size) {
    remove(name); /* some file systems flush a file that is truncated */
    FILE *file = fopen(name, "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && !fclose(file));
    return name;
}

void fuzz_seal_model(char *image, size_t size) {
    enum { CHECKSUM_AT = 8, CHECKED_FROM = 16 };
    if (size < CHECKED_FROM)
        return;
    uint64_t checksum = XXH3_64bits(image + CHECKED_FROM, size - CHECKED_FROM);
    memcpy(image + CHECKSUM_AT, &checksum, sizeof checksum);
}

Workspace *fuzz_workspace(void) {
    static Workspace *workspace;
    Error error;
    if (!workspace)
        workspace = workspace_open("workspace.db", false, &error);
    REQUIRE_OK(workspace && workspace_begin(workspace, &error), &error);
    return workspace;
}

void fuzz_undo(Workspace *workspace) {
    Error ignored;
    workspace_end(workspace, false, &ignored);
    REQUIRE(!workspace->depth);
}
