/* One input event, and the decoder that makes events from a terminal's bytes. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>
#include <wchar.h>

#define K_CTRL(letter) ((letter)&0x1F)
#define K_F(number) (K_F1 - 1 + (number))

/* A code is a Unicode character, a K_CTRL, or one of these. */
enum {
    K_TAB = '\t',
    K_ENTER = '\r',
    K_ESCAPE = 0x1B,
    K_BACKSPACE = 0x7F,
    K_UP = 0x110000,
    K_DOWN,
    K_RIGHT,
    K_LEFT,
    K_HOME,
    K_END,
    K_PAGE_UP,
    K_PAGE_DOWN,
    K_INSERT,
    K_DELETE,
    K_BACK_TAB,
    K_PASTE,
    K_LONG_PASTE, /* past LONGEST_PASTE, and thrown away */
    K_CLICK,
    K_WHEEL_UP,
    K_WHEEL_DOWN,
    K_F1,
};

enum { LONGEST_PASTE = 1 << 20, KEY_LABEL_SIZE = 16 };

typedef struct {
    int32_t code;
    int x, y;         /* of the mouse, in screen cells */
    const char *text; /* of a paste: UTF-8, with "\n" line ends; valid until the next key */
} Key;

bool key_is_mouse(const Key *key);
bool key_is_character(const Key *key);

/* The code as a command: the punctuation of a Chinese input method reads as its key (： as :). */
int32_t key_command(const Key *key);

/* As key_command, with h, j, k and l read as arrows. */
int32_t key_motion(const Key *key);

/* `/`, or a character that only an input method types: a search may as well start with it. */
bool key_starts_search(const Key *key);

/* "Enter", "F9", "^L", "e". Returns `name`. */
const char *key_label(int32_t code, char name[static KEY_LABEL_SIZE]);

/* Zeroed, it is ready. Text is in the locale's encoding. Unknown sequences give no key. */
typedef struct {
    unsigned char sequence[32];
    int length; /* of the unfinished escape sequence */
    mbstate_t character;
    bool pasting, paste_too_long, after_return;
    Buffer paste;
} KeyDecoder;

/* Takes one byte. Returns how many keys it completed, at most two. */
int key_decode(KeyDecoder *decoder, unsigned char byte, Key keys[static 2]);

/* Seconds of silence after which key_decode_timeout is due; negative when nothing is pending. */
double key_decode_patience(const KeyDecoder *decoder);

/* Ends what is pending: a lone Esc, or a paste that was cut short. True if that gives a key. */
bool key_decode_timeout(KeyDecoder *decoder, Key *key);
