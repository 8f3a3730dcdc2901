/* Editable text of one line or many. Zeroed, it is one empty line. */
#pragma once

#include "ui/draw.h"
#include "ui/key.h"

enum { LONGEST_LINE_INPUT = 4096 };

typedef struct {
    bool multiline;          /* wraps, takes Enter and the up and down keys; to LONGEST_PASTE */
    const char *placeholder; /* shown while it is empty */
    /* Optional: the style of the character at a byte offset, for highlighting. */
    Style (*style_at)(void *context, size_t offset);
    void *context;

    Buffer text;   /* always valid UTF-8 */
    size_t cursor; /* a byte offset */
    size_t first;  /* the offset at the top left */
    bool refused;  /* the last key would have made it too long; input_draw says so */
    Rect area;
} Input;

typedef enum { INPUT_IGNORED, INPUT_MOVED, INPUT_CHANGED } InputResult;

/* Takes characters, pastes, clicks, arrows, Home, End, Backspace, Delete, ^A ^E ^K ^W, and ^U,
 * which clears everything. Leaves Tab, Esc and the function keys. */
InputResult input_key(Input *input, const Key *key);

/* When `focused`, the real cursor stands at the insertion point. */
void input_draw(Input *input, Rect area, bool focused);

/* Replaces the text, and puts the cursor at its end. */
void input_set(Input *input, const char *text);
const char *input_text(const Input *input);
void input_free(Input *input);
