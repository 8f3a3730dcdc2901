#include "text/glyphs.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "base/text.h"
#include "text/span.h"

#include <utf8proc.h>

enum { GLYPHS_PER_BYTE = 2, DEEPEST_FRACTION = 64, LONGEST_TAG = 300 };

typedef struct {
    const char *text;
    int size, start, end; /* the piece being read is bytes start to end - 1 */
    Glyph *out;
    bool spaced;
    int depth;           /* of braces */
    uint64_t numerators; /* bit d: the brace that closes to depth d ends a numerator */
} GlyphReader;

/* Pairs of a character and its usual form, where NFKC gives none: punctuation, and the radicals
 * that PDFs put in place of simplified characters. */
static const char32_t VARIANTS[] =
    U"。;【[】]〔(〕)〖[〗]—-–-−-―-‐-∶:⁄/∕/✕×∗×⋅×•·・·⋯…▢□☐□〇零"
    U"⺠民⻄西⻅见⻆角⻉贝⻋车⻓长⻔门⻘青⻙韦⻚页⻛风⻜飞⻝食⻢马⻣骨⻤鬼⻥鱼⻦鸟⻧卤⻨麦⻩黄"
    U"⻬齐⻮齿⻰龙⻳龟戶户黃黄靑青";

static const struct {
    const char *name;
    char32_t c; /* 0: it only sets type */
} COMMANDS[] = {
    {"text", 0},
    {"left", 0},
    {"right", 0},
    {"mathrm", 0},
    {"rm", 0},
    {"quad", 0},
    {"qquad", 0},
    {"textbf", 0},
    {"mathbf", 0},
    {"mbox", 0},
    {"textrm", 0},
    {"textit", 0},
    {"mathit", 0},
    {"bf", 0},
    {"displaystyle", 0},
    {"boldsymbol", 0},
    {"operatorname", 0},
    {"emph", 0},
    {"times", U'×'},
    {"cdot", U'×'},
    {"div", U'÷'},
    {"pi", U'π'},
    {"circ", U'°'},
    {"sqrt", U'√'},
    {"le", U'≤'},
    {"leq", U'≤'},
    {"leqslant", U'≤'},
    {"ge", U'≥'},
    {"geq", U'≥'},
    {"geqslant", U'≥'},
    {"ne", U'≠'},
    {"neq", U'≠'},
    {"angle", U'∠'},
    {"in", U'∈'},
    {"triangle", U'△'},
    {"cdots", U'…'},
    {"ldots", U'…'},
    {"dots", U'…'},
    {"perp", U'⊥'},
    {"bot", U'⊥'},
    {"square", U'□'},
    {"Box", U'□'},
    {"underline", '_'},
    {"uline", '_'},
    {"approx", U'≈'},
    {"colon", ':'},
    {"textless", '<'},
    {"textgreater", '>'},
    {"sim", 0},
    {"textasciitilde", 0},
    {"textquotesingle", 0},
    {"textbackslash", 0},
    {"textbar", '|'},
    {"textsuperscript", '^'},
    {"mathsf", 0},
    {"limits", 0},
    {"blacktriangle", U'▲'},
    {"bigcirc", U'○'},
    {"bigstar", U'★'},
    {"lt", '<'},
    {"gt", '>'},
    {"pounds", U'£'},
};

INLINE void emit(GlyphReader *reader, char32_t c, bool wide) {
    *reader->out++ = (Glyph){c, reader->start, reader->end, reader->spaced, wide};
    reader->spaced = false;
}

static void emit_plain(GlyphReader *reader, char32_t c, bool wide) {
    if (c <= ' ' || c == '~' || c == 0x7F)
        reader->spaced = true;
    else if (!is_one_of(c, U"$\"'`{}\\"))
        emit(reader, c == '*' ? U'×' : c, wide);
}

static void start_fraction(GlyphReader *reader) {
    reader->end += (int)strspn(reader->text + reader->end, " ");
    const char *next = reader->text + reader->end;
    if (is_digit(next[0]) && is_digit(next[1])) { /* \frac12 */
        reader->end += 2;
        emit(reader, next[0], false);
        emit(reader, '/', false);
        emit(reader, next[1], false);
    } else if (reader->depth < DEEPEST_FRACTION) {
        reader->numerators |= UINT64_C(1) << reader->depth;
    }
}

static void close_brace(GlyphReader *reader) {
    reader->depth -= reader->depth > 0;
    if (reader->depth < DEEPEST_FRACTION && reader->numerators >> reader->depth & 1) {
        reader->numerators ^= UINT64_C(1) << reader->depth;
        emit(reader, '/', false);
    }
}

bool glyphs_is_fraction(const char *name, int length) {
    return length >= 4 && length <= 5 && !memcmp(name + length - 4, "frac", 4);
}

bool glyphs_command(const char *name, int length, char32_t *symbol) {
    for (int i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (!strncmp(COMMANDS[i].name, name, length) && !COMMANDS[i].name[length]) {
            *symbol = COMMANDS[i].c;
            return true;
        }
    }
    return false;
}

/* A LaTeX command. One that is not listed, such as \sin, is left to be read as a word. */
static void read_command(GlyphReader *reader) {
    const char *name = reader->text + reader->end;
    int length = 0;
    while (is_letter(name[length]))
        length++;
    if (!length) {
        reader->end += *name && strchr("()[],;!:{}", *name);
        return;
    }
    reader->spaced = true;
    char32_t symbol;
    if (glyphs_is_fraction(name, length)) {
        reader->end += length;
        start_fraction(reader);
    } else if (glyphs_command(name, length, &symbol)) {
        reader->end += length;
        if (symbol)
            emit(reader, symbol, false);
    }
}

/* Steps over the HTML that question banks leave in their texts. */
static bool skip_html(GlyphReader *reader) {
    static const char *const MARKUP[] = {"&nbsp;", "<br>", "<br/>", "<br />", "<p>",    "</p>",
                                         "<u>",    "</u>", "<div>", "</div>", "</span>"};
    const char *at = reader->text + reader->start;
    for (int i = 0; i < COUNT_OF(MARKUP); i++) {
        if (*at == *MARKUP[i] && !strncmp(at, MARKUP[i], strlen(MARKUP[i]))) {
            reader->end = reader->start + (int)strlen(MARKUP[i]);
            return reader->spaced = true;
        }
    }
    bool picture = !strncmp(at, "<img ", 5);
    if (!picture && strncmp(at, "<span ", 6) != 0 && strncmp(at, "<p ", 3) != 0)
        return false;
    const char *close = memchr(at, '>', MIN(reader->size - reader->start, LONGEST_TAG));
    if (!close)
        return false;
    reader->end = (int)(close + 1 - reader->text);
    if (picture) {
        emit(reader, U'如', false);
        emit(reader, U'图', false);
    }
    return true;
}

static void read_ascii(GlyphReader *reader, char c) {
    if (c == '\\')
        read_command(reader);
    else if (c == '{')
        reader->depth++;
    else if (c == '}')
        close_brace(reader);
    else if ((c != '<' && c != '&') || !skip_html(reader))
        emit_plain(reader, c, false);
}

static char32_t usual_form(char32_t c) {
    for (const char32_t *pair = VARIANTS; *pair; pair += 2)
        if (*pair == c)
            return pair[1];
    return c;
}

static void read_rare(GlyphReader *reader, char32_t c) {
    bool circled = c >= U'①' && c <= U'⑳';
    if (circled || c == U'²' || c == U'³')
        emit(reader, circled ? '(' : '^', false);
    utf8proc_int32_t pieces[4 * GLYPHS_PER_BYTE];
    int room = (reader->end - reader->start) * GLYPHS_PER_BYTE, boundary = 0;
    utf8proc_ssize_t count = utf8proc_decompose_char(
        (utf8proc_int32_t)c, pieces, room, UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT, &boundary);
    for (int i = 0; i < MIN(count, room); i++) {
        switch (utf8proc_category(pieces[i])) {
        case UTF8PROC_CATEGORY_ZS:
        case UTF8PROC_CATEGORY_ZL:
        case UTF8PROC_CATEGORY_ZP:
        case UTF8PROC_CATEGORY_CC:
            reader->spaced = true;
            break;
        case UTF8PROC_CATEGORY_MN: /* accents, invisible marks and quotation marks */
        case UTF8PROC_CATEGORY_CF:
        case UTF8PROC_CATEGORY_PI:
        case UTF8PROC_CATEGORY_PF:
            break;
        default:
            emit_plain(reader, usual_form(pieces[i]), c >= U'⒈' && c <= U'⒛');
        }
    }
    if (circled)
        emit(reader, ')', false);
}

/* False at bytes that are not UTF-8. */
static bool read_wide(GlyphReader *reader) {
    utf8proc_int32_t code;
    utf8proc_ssize_t length =
        utf8proc_iterate((const utf8proc_uint8_t *)reader->text + reader->start,
                         reader->size - reader->start, &code);
    if (length < 0)
        return false;
    char32_t c = code;
    reader->end = reader->start + (int)length;
    if (c >= U'！' && c <= U'～')
        emit_plain(reader, c - U'！' + '!', true);
    else if (c == U'。' || c == U'、')
        emit(reader, c == U'。' ? ';' : c, true);
    else
        read_rare(reader, c);
    return true;
}

bool glyphs_check(const char *text, Error *error) {
    size_t size = strnlen(text, QUESTION_MOST_BYTES + 1);
    if (size > QUESTION_MOST_BYTES)
        return error_set(error, _("the text is longer than %d bytes; give one question at a time"),
                         QUESTION_MOST_BYTES);
    return text_is_utf8(text, size) ||
           error_set(error, _("the text is not UTF-8; save it as UTF-8"));
}

bool glyphs_read(const char *text, Arena *arena, Glyphs *glyphs, Error *error) {
    size_t size = strnlen(text, QUESTION_MOST_BYTES + 1);
    if (size > QUESTION_MOST_BYTES)
        return glyphs_check(text, error) && error_false();
    Glyph *first = arena_reserve(arena, size * GLYPHS_PER_BYTE + GLYPH_PADDING + 1, sizeof *first);
    if (!first)
        return error_memory(error);
    *first++ = (Glyph){0}; /* for looking back */
    GlyphReader reader = {.text = text, .size = (int)size, .out = first};
    for (; reader.start < reader.size; reader.start = reader.end) {
        const unsigned char *at = (const unsigned char *)text + reader.start;
        reader.end = reader.start + 1;
        if (*at >= 0xE4 && *at <= 0xE9 && (at[1] & 0xC0) == 0x80 && (at[2] & 0xC0) == 0x80) {
            reader.end += 2;
            emit(&reader, (at[0] & 0x0F) << 12 | (at[1] & 0x3F) << 6 | (at[2] & 0x3F), false);
        } else if (is_digit(*at) || is_letter(*at)) {
            emit(&reader, *at, false);
        } else if (*at < 0x80) {
            read_ascii(&reader, (char)*at);
            size_t markup = reader.end - reader.start - 1;
            if (markup && !text_is_utf8((const char *)at + 1, markup))
                return glyphs_check(text, error) && error_false();
        } else if (!read_wide(&reader)) {
            return glyphs_check(text, error) && error_false();
        }
    }
    memset(reader.out, 0, GLYPH_PADDING * sizeof *first);
    int han = 0, letters = 0;
    for (const Glyph *glyph = first; glyph < reader.out; glyph++) {
        han += is_han(glyph->c);
        letters += is_letter(glyph->c);
    }
    *glyphs = (Glyphs){first, (int)(reader.out - first), han * 3 > letters};
    return true;
}

int glyphs_match(const Glyph *at, const char32_t *words) {
    while (*words) {
        int length = 0;
        while (words[length] > ' ' && words[length] == lower_case(at[length].c))
            length++;
        if (words[length] <= ' ')
            return length;
        for (words += length; *words > ' ';)
            words++;
        words += *words == ' ';
    }
    return 0;
}

int glyphs_word_length(const Glyphs *glyphs, const Glyph *at) {
    int length = 0;
    while (is_letter(at[length].c) && (!length || glyphs->chinese || !at[length].spaced))
        length++;
    return length;
}
