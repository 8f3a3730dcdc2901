/* What the libFuzzer targets share. tests/fuzz/run gives each its seeds and a folder to work in. */
#pragma once

#include "base/buffer.h"
#include "store/workspace.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Reports the input as a fault unless the condition holds. */
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
#define REQUIRE_OK(ok, error) ((ok) ? (void)0 : fuzz_fail((error)->message, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *message, const char *file, int line);

/* The input as a string, cut at its first zero. Free it. */
char *fuzz_text(const uint8_t *data, size_t size);

/* Writes the file, and returns its name. */
const char *fuzz_file(const char *name, const void *bytes, size_t size);

/* Puts the checksum of a model image right, so that a changed one is still read. */
void fuzz_seal_model(char *image, size_t size);

/* The folder's workspace, in a transaction that fuzz_undo rolls back. */
Workspace *fuzz_workspace(void);
void fuzz_undo(Workspace *workspace);
