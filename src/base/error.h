/* A function that can fail takes an Error last, and returns false or NULL after filling it. */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

typedef enum {
    ERROR_FAILED,
    ERROR_USAGE,   /* the request itself was wrong: exit status 2 */
    ERROR_STOPPED, /* the user paused or cancelled */
} ErrorKind;

typedef struct {
    ErrorKind kind;
    char message[1024]; /* names the place and the remedy; may quote the user's text */
} Error;

void error_format(Error *error, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3);
void error_format_memory(Error *error);

/* Puts "<place>: " before the message. */
void error_locate(Error *error, const char *format, ...) PRINTF_LIKE(2);

static inline bool error_false(void) {
    return false;
}

/* Each fills the error and is false, for `return error_set(...)`. */
#define error_set(error, ...) (error_format(error, ERROR_FAILED, __VA_ARGS__), error_false())
#define error_usage(error, ...) (error_format(error, ERROR_USAGE, __VA_ARGS__), error_false())
#define error_memory(error) (error_format_memory(error), error_false())
