/* The compound file that an old workbook is kept in: streams, each a chain of sectors. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

/* Reads the stream of the workbook's records. False for a damaged file; the error is filled only
 * if memory ran out. */
bool compound_read_workbook(int fd, int64_t size, Buffer *stream, Error *error);

/* The number in `count` bytes at `at`, or 0 where they run past `size`. */
uint64_t little_endian(const void *bytes, size_t size, size_t at, int count);
