/* cmocka, and what most unit tests need. */
#pragma once

#include "store/workspace.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Stops the test with the error's message when `ok` is false. */
#define assert_ok(ok, error) ((ok) ? (void)0 : testing_fail((error)->message, __FILE__, __LINE__))
_Noreturn void testing_fail(const char *message, const char *file, int line);

/* Unlike cmocka's float comparison, this fails on NaN. */
#define assert_near(value, expected, tolerance)                                                    \
    testing_near(value, expected, tolerance, __FILE__, __LINE__)
void testing_near(double value, double expected, double tolerance, const char *file, int line);

#define assert_contains(text, part) testing_contains(text, part, __FILE__, __LINE__)
void testing_contains(const char *text, const char *part, const char *file, int line);

/* A new path, in a folder that is removed when the program ends. */
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const char *content);
Workspace *scratch_workspace(void);
