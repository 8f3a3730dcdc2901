#include "data/name_search.h"

#include "base/text.h"

#include <string.h>
#include <utf8proc.h>

enum { FIRST_IDEOGRAPH = 0x2E80, SHORTEST_TELLING_ID = 5 };

static bool is_gap(int32_t character) {
    return character == 0x3000 || character == 0xB7 ||
           (character && character < 128 && strchr(" ._-,", character));
}

/* 1 for a letter of an alphabet, 2 for a digit, and 0 for what ends a word. */
static int word_kind(int32_t character) {
    if (character >= '0' && character <= '9')
        return 2;
    utf8proc_category_t category = utf8proc_category(character);
    return character < FIRST_IDEOGRAPH && category >= UTF8PROC_CATEGORY_LU &&
           category <= UTF8PROC_CATEGORY_LO;
}

static int32_t peek(const char *text) {
    return *text ? text_next(&text) : 0;
}

static bool joined(int32_t first, int32_t second) {
    return word_kind(first) && word_kind(first) == word_kind(second);
}

/* Where the name ends if the text starts with it, or else NULL. */
static const char *match(const char *text, const char *name) {
    int32_t last = 0;
    int length = 0;
    for (bool parted = false; *name;) {
        int32_t wanted = text_next(&name);
        if (is_gap(wanted)) {
            parted = length;
            continue;
        }
        while ((parted || last >= FIRST_IDEOGRAPH) && is_gap(peek(text)))
            text_next(&text);
        if (!*text || utf8proc_tolower(last = text_next(&text)) != utf8proc_tolower(wanted))
            return NULL;
        parted = false;
        length++;
    }
    return length > 1 && !joined(last, peek(text)) ? text : NULL;
}

bool name_replace(const char *text, const char *name, const char *stand_in, Buffer *out) {
    bool found = false;
    for (int32_t before = 0; *text;) {
        const char *end = joined(before, peek(text)) ? NULL : match(text, name), *start = text;
        if (end) {
            buffer_add_text(out, stand_in);
            text = end;
            before = 0;
            found = true;
        } else {
            before = text_next(&text);
            buffer_add(out, start, text - start);
        }
    }
    return found;
}

bool name_may_be_in(const char *text, const char *name) {
    bool ascii = true;
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        ascii &= *at < 128;
        if (*at >= 0xE4 ? !strchr(text, *at)
                        : ascii && !is_gap(*at) && !strchr(text, *at) && !strchr(text, *at ^ 0x20))
            return false;
    }
    return true;
}

bool id_is_telling(const char *id) {
    return strlen(id) >= SHORTEST_TELLING_ID || !strpbrk(id, "0123456789");
}
