/* Questions one to a line, plain or as JSON objects, read in batches as they arrive. Unlike a
 * table's reader, this one keeps blank lines and goes on after a bad one. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"

#include <stdint.h>

typedef struct {
    const char *bytes; /* followed by a zero byte; NULL for a line that is too long to keep */
    size_t size;
} RawLine;

typedef struct {
    ARRAY(RawLine) batch;
    int fd;
    Buffer bytes;
    size_t used;   /* by the batch, of `bytes` */
    bool skipping; /* the rest of a line that is too long */
    bool after_return, ended;
} QuestionLines;

/* "-" is standard input. Close the reader whatever the outcome. */
bool question_lines_open(QuestionLines *lines, const char *path, Error *error);

/* Waits for at least one whole line. The batch is empty at the end of the file. */
bool question_lines_next(QuestionLines *lines, Error *error);
void question_lines_close(QuestionLines *lines);

/* The line's question, and its id or NULL. A line is read as a JSON object with the key "text"
 * if `json` is set, or if it begins like one. */
bool question_line_parse(RawLine line, bool json, Arena *arena, const char **text, const char **id,
                         Error *error);
