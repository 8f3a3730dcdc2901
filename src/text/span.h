/* A place in a question's text. */
#pragma once

enum { QUESTION_MOST_BYTES = 32768 };

/* Bytes `start` to `end` - 1 of the text as it was given. */
typedef struct {
    int start, end;
} Span;
