/* Dates and times in their usual spellings, as seconds since 1970 to the millisecond.
 * A time without a zone is taken as UTC. */
#pragma once

#include "base/buffer.h"

typedef enum { DATES_UNKNOWN, DATES_DAY_FIRST, DATES_MONTH_FIRST } DateOrder;

/* "day-first" or "month-first"; anything else is unknown. */
DateOrder date_order_named(const char *name);

enum { LAST_SERIAL = 2958465 }; /* 31 December 9999 in a spreadsheet */

/* What the dates so far have shown about a file. Zeroed, it knows nothing. */
typedef struct {
    DateOrder order;
    bool guessed; /* a date such as 01/02/2024 was read month first while the order was unknown */
    enum { NUMBERS_UNSEEN, NUMBERS_SERIAL, NUMBERS_PACKED, NUMBERS_SECONDS } numbers;

    /* A date without a year is put as close as it can be to `near`, and becomes `near` itself.
     * While that is 0, it is the last such day, or one in the coming month. */
    double near;
    bool year_assumed;
    bool local; /* an offset is ignored, so that a time keeps the day on which it was written */
} DateReader;

/* A blank gives NaN. The first number decides what a file's numbers are: spreadsheet serials,
 * digits such as 20260907, or seconds (or their fractions) since 1970. */
bool date_read(DateReader *reader, const char *text, double *time, Error *error);

/* The date within a title or a file's name, or NaN. Sets the bytes that it spans. */
double date_within(DateReader *reader, const char *text, size_t *from, size_t *to);
double date_from_serial(double serial);

/* Seconds from "PT1M30S", "1:30", "0:01:30" or a number of units that last `unit` seconds each.
 * False for anything else. */
bool duration_read(const char *text, double unit, double *seconds);

/* Appends ISO 8601, without the parts that are zero; nothing for NaN. */
void date_add_text(Buffer *out, double time);
