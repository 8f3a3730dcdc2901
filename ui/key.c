/* Keys are decoded here and not by curses, which blocks on a lone Esc, lacks bracketed paste for
 * some terminals, and hands over a sequence that it does not know as if it had been typed. */
#include "ui/key.h"

#include "base/i18n.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Over a slow link, the bytes of one arrow key may arrive 30 ms apart. */
static const double LONE_ESCAPE_SECONDS = 0.075, SEQUENCE_SECONDS = 0.5, PASTE_SECONDS = 2;

enum { PASTE_START = 200, PASTE_END = 201, OLD_MOUSE_LENGTH = 6, OLD_MOUSE_OFFSET = 32 };

bool key_is_mouse(const Key *key) {
    return key->code >= K_CLICK && key->code <= K_WHEEL_DOWN;
}

bool key_is_character(const Key *key) {
    return key->code >= ' ' && key->code < K_UP && text_visible(key->code) == key->code;
}

int32_t key_command(const Key *key) {
    static const int32_t TYPED[][2] = {{U'、', '/'}, {U'【', '['}, {U'】', ']'},
                                       {U'「', '['}, {U'」', ']'}, {U'《', '<'},
                                       {U'》', '>'}, {U'。', '.'}, {0x3000, ' '}};
    if (key->code >= (int32_t)U'！' && key->code <= (int32_t)U'～')
        return key->code - U'！' + '!';
    for (int i = 0; i < COUNT_OF(TYPED); i++)
        if (key->code == TYPED[i][0])
            return TYPED[i][1];
    return key->code;
}

int32_t key_motion(const Key *key) {
    int32_t code = key_command(key);
    return code == 'j'   ? K_DOWN
           : code == 'k' ? K_UP
           : code == 'h' ? K_LEFT
           : code == 'l' ? K_RIGHT
                         : code;
}

bool key_starts_search(const Key *key) {
    return key_command(key) == '/' || (key_is_character(key) && key_command(key) >= 0x3040);
}

const char *key_label(int32_t code, char name[static KEY_LABEL_SIZE]) {
    static const struct {
        int32_t code;
        const char *name;
    } NAMES[] = {{0, ""},
                 {' ', N_("Space")},
                 {K_TAB, "Tab"},
                 {K_BACK_TAB, "Shift-Tab"},
                 {K_ENTER, "Enter"},
                 {K_ESCAPE, "Esc"},
                 {K_BACKSPACE, "Backspace"},
                 {K_UP, "Up"},
                 {K_DOWN, "Down"},
                 {K_LEFT, "Left"},
                 {K_RIGHT, "Right"},
                 {K_HOME, "Home"},
                 {K_END, "End"},
                 {K_PAGE_UP, "PgUp"},
                 {K_PAGE_DOWN, "PgDn"},
                 {K_INSERT, "Ins"},
                 {K_DELETE, "Del"}};
    if (code >= K_F1)
        snprintf(name, KEY_LABEL_SIZE, "F%d", code - K_F1 + 1);
    else
        snprintf(name, KEY_LABEL_SIZE, code < ' ' ? "^%c" : "%c", code < ' ' ? code + '@' : code);
    for (int i = 0; i < COUNT_OF(NAMES); i++)
        if (NAMES[i].code == code)
            snprintf(name, KEY_LABEL_SIZE, "%s", code == ' ' ? _(NAMES[i].name) : NAMES[i].name);
    return name;
}

static bool end_paste(KeyDecoder *decoder, Key *key) {
    decoder->pasting = false;
    bool lost = decoder->paste_too_long || decoder->paste.failed;
    *key = (Key){lost ? K_LONG_PASTE : K_PASTE, .text = lost ? "" : buffer_text(&decoder->paste)};
    return true;
}

static void add_pasted(KeyDecoder *decoder, int32_t character) {
    bool ends_pair = character == '\n' && decoder->after_return;
    decoder->after_return = character == '\r';
    if (decoder->paste.size >= LONGEST_PASTE)
        decoder->paste_too_long = true;
    else if (character && !ends_pair)
        text_add_character(&decoder->paste, character == '\r' ? '\n' : character);
}

static bool decode_character(KeyDecoder *decoder, unsigned char byte, Key *key) {
    bool continues = !mbsinit(&decoder->character);
    wchar_t character;
    size_t outcome = mbrtowc(&character, (const char *)&byte, 1, &decoder->character);
    if (outcome == (size_t)-2)
        return false;
    if (outcome == (size_t)-1 || (int32_t)character >= K_UP) {
        decoder->character = (mbstate_t){0};
        character = byte < 0x80 && !decoder->pasting ? byte : 0xFFFD;
        if (decoder->pasting && continues && byte < 0x80) {
            add_pasted(decoder, character);
            character = byte;
        }
    }
    if (decoder->pasting) {
        add_pasted(decoder, character);
        return false;
    }
    *key = (Key){.code = character == '\n' ? K_ENTER : character == '\b' ? K_BACKSPACE : character};
    return character != 0;
}

static bool mouse_key(long button, long x, long y, Key *key) {
    enum { MODIFIERS = 4 | 8 | 16, WHEEL = 64, FURTHEST = 9999 };
    button &= ~MODIFIERS;
    if (x < 1 || y < 1 || x > FURTHEST || y > FURTHEST)
        return false;
    int32_t code = button == WHEEL ? K_WHEEL_UP : button == WHEEL + 1 ? K_WHEEL_DOWN : K_CLICK;
    *key = (Key){.code = code, .x = (int)x - 1, .y = (int)y - 1};
    return code != K_CLICK || button == 0;
}

static int32_t numbered_key(long number) {
    static const int32_t CODES[] = {
        [1] = K_HOME,      [2] = K_INSERT, [3] = K_DELETE, [4] = K_END,    [5] = K_PAGE_UP,
        [6] = K_PAGE_DOWN, [7] = K_HOME,   [8] = K_END,    [11] = K_F(1),  [12] = K_F(2),
        [13] = K_F(3),     [14] = K_F(4),  [15] = K_F(5),  [17] = K_F(6),  [18] = K_F(7),
        [19] = K_F(8),     [20] = K_F(9),  [21] = K_F(10), [23] = K_F(11), [24] = K_F(12)};
    return number >= 0 && number < COUNT_OF(CODES) ? CODES[number] : 0;
}

static int32_t lettered_key(char letter) {
    static const char LETTERS[] = "ABCDHFZMPQRS";
    static const int32_t CODES[] = {K_UP,       K_DOWN,  K_RIGHT, K_LEFT, K_HOME, K_END,
                                    K_BACK_TAB, K_ENTER, K_F(1),  K_F(2), K_F(3), K_F(4)};
    const char *found = strchr(LETTERS, letter);
    return found ? CODES[found - LETTERS] : 0;
}

/* `body` is what follows "ESC [" or "ESC O". */
static bool read_sequence(KeyDecoder *decoder, const char *body, char last, Key *key) {
    char *at;
    long number = strtol(body + (*body == '<'), &at, 10);
    if (decoder->pasting)
        return last == '~' && number == PASTE_END && end_paste(decoder, key);
    if (last == '~' && number == PASTE_START) {
        buffer_free(&decoder->paste);
        decoder->pasting = true;
        decoder->paste_too_long = decoder->after_return = false;
        return false;
    }
    if (*body == '<') {
        long x = *at == ';' ? strtol(at + 1, &at, 10) : 0;
        long y = *at == ';' ? strtol(at + 1, &at, 10) : 0;
        return last == 'M' && mouse_key(number, x, y, key);
    }
    if (*body == '[') /* the Linux console's F1 to F5 */
        *key = (Key){.code = last >= 'A' && last <= 'E' ? K_F1 + last - 'A' : 0};
    else
        *key = (Key){.code = last == '~' ? numbered_key(number) : lettered_key(last)};
    return key->code;
}

static bool continue_sequence(KeyDecoder *decoder, unsigned char byte, Key *key) {
    unsigned char *sequence = decoder->sequence;
    if (decoder->length == sizeof decoder->sequence - 1)
        decoder->length--;
    sequence[decoder->length++] = byte;
    sequence[decoder->length] = 0;
    bool is_csi = sequence[1] == '[';
    if (is_csi && sequence[2] == 'M' && !decoder->pasting) {
        if (decoder->length < OLD_MOUSE_LENGTH)
            return false;
        decoder->length = 0;
        return mouse_key(sequence[3] - OLD_MOUSE_OFFSET, sequence[4] - OLD_MOUSE_OFFSET,
                         sequence[5] - OLD_MOUSE_OFFSET, key);
    }
    if (decoder->length == 2 || (byte >= ' ' && byte < '@') ||
        (is_csi && decoder->length == 3 && byte == '['))
        return false;
    decoder->length = 0;
    return byte >= '@' && read_sequence(decoder, (char *)sequence + 2, (char)byte, key);
}

int key_decode(KeyDecoder *decoder, unsigned char byte, Key keys[static 2]) {
    int count = 0;
    if (decoder->length == 1 && byte != '[' && byte != 'O') {
        decoder->length = 0;
        if (!decoder->pasting)
            keys[count++] = (Key){.code = K_ESCAPE};
    }
    if (byte == K_ESCAPE) {
        decoder->sequence[0] = byte;
        decoder->length = 1;
        decoder->character = (mbstate_t){0};
        return count;
    }
    return count + (decoder->length ? continue_sequence(decoder, byte, keys + count)
                                    : decode_character(decoder, byte, keys + count));
}

double key_decode_patience(const KeyDecoder *decoder) {
    if (decoder->pasting)
        return PASTE_SECONDS;
    return decoder->length == 1 ? LONE_ESCAPE_SECONDS : decoder->length ? SEQUENCE_SECONDS : -1;
}

bool key_decode_timeout(KeyDecoder *decoder, Key *key) {
    bool lone_escape = decoder->length == 1;
    decoder->length = 0;
    *key = (Key){.code = K_ESCAPE};
    return decoder->pasting ? end_paste(decoder, key) : lone_escape;
}
