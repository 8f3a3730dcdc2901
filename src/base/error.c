#include "base/error.h"

#include "base/i18n.h"

#include <stdarg.h>
#include <stdio.h>

void error_format(Error *error, ErrorKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->kind = kind;
}

void error_format_memory(Error *error) {
    error_format(error, ERROR_FAILED, _("out of memory; close other programs and try again"));
}

void error_locate(Error *error, const char *format, ...) {
    Error cause = *error;
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    error_format(error, cause.kind, "%s: %s", place, cause.message);
}
