#include "text/tokens.h"

#include "base/buffer.h"
#include "base/numeric.h"
#include "text/numbers.h"

enum { TOKENS_PER_GLYPH = 2, TOKENS_PER_SECTION = 3, SHORTEST_QUESTION = 6 };

typedef struct {
    const Glyphs *glyphs;
    Token *first, *out;
    bool in_option;
    bool asked; /* the last sentence so far holds a TOKEN_ASK */
} TokenWriter;

/* Chinese books write a unit either way. */
static const struct {
    const char32_t *symbol, *name;
} UNIT_SYMBOLS[] = {
    {U"km", U"千米"}, {U"m", U"米"},     {U"dm", U"分米"}, {U"cm", U"厘米"}, {U"mm", U"毫米"},
    {U"kg", U"千克"}, {U"g", U"克"},     {U"t", U"吨"},    {U"ml", U"毫升"}, {U"l", U"升"},
    {U"h", U"小时"},  {U"min", U"分钟"}, {U"s", U"秒"},
};

INLINE Token *put(TokenWriter *writer, uint32_t id, const Glyph *at, int length) {
    *writer->out = (Token){
        .id = id, .start = at->start, .end = at[length - 1].end, .in_option = writer->in_option};
    return writer->out++;
}

static void put_break(TokenWriter *writer, const Glyph *at) {
    if (writer->out == writer->first)
        return;
    if (writer->out[-1].id != TOKEN_BREAK)
        put(writer, TOKEN_BREAK, at, 1);
    writer->out[-1].ends_question |= at->c == '?';
}

static void put_number(TokenWriter *writer, const Glyph *at, Number number) {
    bool year = number.value >= 1900 && number.value < 2100 &&
                (at[number.length].c == U'年' || glyphs_match(at - 1, U"n") > 0);
    uint32_t id = number.form != NUMBER_WHOLE ? TOKEN_DECIMAL + number.form - NUMBER_DECIMAL
                  : number.value == 1         ? TOKEN_ONE
                  : number.value == 2         ? TOKEN_TWO
                  : number.value < 10         ? TOKEN_DIGIT
                  : number.value < 100        ? TOKEN_TENS
                  : year                      ? TOKEN_YEAR
                                              : TOKEN_LARGE;
    put(writer, id, at, number.length)->value = (float)MIN(number.value, 1e30);
}

/* "( )", "____" or "□" in any mixture; returns its length, or 0. */
static int blank_length(const Glyph *at) {
    int length = 0, open = 0;
    for (; at[length].c == '('; length++)
        open++;
    int filling = length;
    while (is_one_of(at[length].c, open ? U"_□?" : U"_□"))
        length++;
    if (!open)
        return length - filling;
    for (; open && at[length].c == ')'; length++)
        open--;
    return open ? 0 : length;
}

static void put_blank(TokenWriter *writer, const Glyph *at, int length, bool last) {
    const Token *before = writer->out - 1;
    bool answer_space = last && (writer->asked || before->ends_question);
    if (!answer_space && !before->blank)
        put(writer, TOKEN_ASK, at, length)->blank = true;
}

/* Writes a unit's symbol as its Chinese name; returns the glyphs used, or 0. */
static int put_unit(TokenWriter *writer, const Glyph *at, int length) {
    uint32_t before = writer->out[-1].id;
    if (!token_is_number(before) && before != TOKEN_ASK && before != '/' && before != U'每')
        return 0;
    for (int i = 0; i < COUNT_OF(UNIT_SYMBOLS); i++) {
        if (glyphs_match(at, UNIT_SYMBOLS[i].symbol) != length)
            continue;
        const Glyph *power = at + length + (at[length].c == '^');
        if (at[length - 1].c == 'm' && is_one_of(power->c, U"23") && !is_digit(power[1].c)) {
            length = (int)(power + 1 - at);
            put(writer, power->c == '2' ? U'平' : U'立', at, length);
            put(writer, U'方', at, length);
        }
        for (const char32_t *c = UNIT_SYMBOLS[i].name; *c; c++)
            put(writer, *c, at, length);
        return length;
    }
    return 0;
}

static int put_word(TokenWriter *writer, const Glyph *at, int room) {
    const Glyphs *glyphs = writer->glyphs;
    int length = MIN(glyphs_word_length(glyphs, at), room);
    int used =
        glyphs->chinese ? put_unit(writer, at, length) : glyphs_match(at, U"howmany howmuch");
    if (used && !glyphs->chinese) {
        put(writer, TOKEN_ASK, at, used);
        writer->asked = true;
    }
    if (used)
        return used;
    uint32_t id = 0;
    for (int i = 0; i < length; i++)
        id = word_id_add(id, at[i].c);
    Token *token = put(writer, id, at, length);
    token->letters = at;
    token->letter_count = MIN(length, UINT8_MAX);
    return length;
}

static int put_sign(TokenWriter *writer, const Glyph *at, const Glyph *end) {
    int blank = blank_length(at);
    if (blank) {
        bool last = at + blank >= end || (at + blank + 1 >= end && is_one_of(at[blank].c, U".;"));
        put_blank(writer, at, blank, last);
        return blank;
    }
    bool ratio = at->c == ':' && token_is_number(writer->out[-1].id) &&
                 number_at(writer->glyphs, at + 1).length;
    bool hyphen = at->c == '-' && !writer->glyphs->chinese && is_letter(at[1].c) &&
                  is_letter(at[2].c) && !at->spaced;
    if (at->c == '=' && is_han(at[-1].c) && (at + 1 >= end || glyphs_match(at + 1, U"多少 ? . ;")))
        put(writer, U'是', at, 1); /* 它的面积=多少 */
    else if (!ratio && is_one_of(at->c, U",.;:!?"))
        put_break(writer, at);
    else if (!hyphen)
        put(writer, at->c, at, 1);
    return 1;
}

static void put_range(TokenWriter *writer, int from, int to) {
    const Glyph *at = writer->glyphs->at + from, *end = writer->glyphs->at + to;
    while (at < end) {
        char32_t c = at->c;
        Number number = may_start_number(c) ? number_at(writer->glyphs, at) : (Number){0};
        int length = 1;
        if (number.length) {
            put_number(writer, at, number);
            length = number.length;
        } else if ((c == U'多' && at[1].c == U'少') || (c == U'几' && at[1].c != U'何')) {
            put(writer, TOKEN_ASK, at, length = 1 + (c == U'多'));
            writer->asked = true;
        } else if (is_han(c)) {
            put(writer, c, at, 1);
        } else if (is_letter(c)) {
            length = put_word(writer, at, (int)(end - at));
        } else {
            length = put_sign(writer, at, end);
        }
        at += length;
    }
}

/* Where a blank was lost from the end of a question, as in 较短的长米 and 它的面积是; or NULL. */
static Token *lost_blank(Token *first, Token *end) {
    static const char32_t MEASURES[] =
        U"米克吨升元岁度个只本人张棵天种次名支条块道页辆倍层段根件枚颗场朵盒箱台分秒题";
    Token *at = end;
    if (end - first < SHORTEST_QUESTION)
        return NULL;
    if (is_one_of(end[-1].id, U"是为于"))
        return end;
    if (is_one_of(end[-1].id, MEASURES))
        at--;
    else if (end[-2].id == (end[-1].id == U'时' ? U'小' : end[-1].id == U'钟' ? U'分' : 0))
        at -= 2;
    else
        return NULL;
    while (at > first && is_one_of(at[-1].id, U"千厘分毫平立方"))
        at--;
    for (const Token *before = at - 1; before >= first && before >= at - 2; before--)
        if (token_is_number(before->id))
            return NULL;
    return at;
}

static bool has_ask_or_lacks_numbers(const Token *first, const Token *end) {
    bool numbers = false;
    for (; first < end; first++) {
        if (first->id == TOKEN_ASK)
            return true;
        numbers |= token_is_number(first->id);
    }
    return !numbers;
}

static void restore_blank(TokenWriter *writer) {
    Token *end = writer->out - (writer->out[-1].id == TOKEN_BREAK);
    if (writer->out[-1].ends_question || has_ask_or_lacks_numbers(writer->first, end))
        return;
    Token *at = lost_blank(writer->first, end);
    if (!at)
        return;
    memmove(at + 1, at, (writer->out++ - at) * sizeof *at);
    *at = (Token){.id = TOKEN_ASK, .start = at[-1].end, .end = at[-1].end, .blank = true};
}

static bool points_to_options(const Glyphs *glyphs, const Section *section) {
    for (int i = section->from; i < section->options; i++)
        if (glyphs_match(glyphs->at + i, U"下列 以下 下面 following these"))
            return true;
    return false;
}

static void put_section(TokenWriter *writer, const Section *section, bool last) {
    const Glyph *glyphs = writer->glyphs->at;
    writer->asked = writer->in_option = false;
    put_range(writer, section->from, section->options);
    if (last && writer->glyphs->chinese)
        restore_blank(writer);
    if (section->from < section->to)
        put_break(writer, glyphs + section->options - 1);
    if (section->options == section->to)
        return;
    writer->in_option = true;
    if (!section->numeric_options)
        put_range(writer, section->options, section->to);
    else if (points_to_options(writer->glyphs, section))
        put(writer, TOKEN_OPTIONS, glyphs + section->options, section->to - section->options);
    put_break(writer, glyphs + section->to - 1);
}

static Token *reserve_tokens(Arena *arena, size_t count) {
    Token *room = arena_reserve(arena, count + 2 * TOKEN_PADDING, sizeof *room);
    return room ? (Token *)memset(room, 0, TOKEN_PADDING * sizeof *room) + TOKEN_PADDING : NULL;
}

static Tokens finish_tokens(Token *first, int count) {
    memset(first + count, 0, TOKEN_PADDING * sizeof *first);
    return (Tokens){first, count, false};
}

bool question_read(const char *text, Arena *arena, Question *question, Error *error) {
    Glyphs glyphs;
    if (!glyphs_read(text, arena, &glyphs, error))
        return false;
    Outline outline;
    outline_read(&glyphs, &outline);
    Token *first =
        reserve_tokens(arena, glyphs.count * TOKENS_PER_GLYPH + TOKENS_PER_SECTION * outline.count);
    if (!first)
        return error_memory(error);
    TokenWriter writer = {.glyphs = &glyphs, .first = first, .out = first};
    for (int i = 0; i < outline.count; i++) {
        put_section(&writer, &outline.sections[i], i + 1 == outline.count);
        question->part_starts[i] = (int)(writer.out - first);
    }
    question->part_count = outline.count - 1;
    question->tokens = finish_tokens(first, (int)(writer.out - first));
    for (int i = 0; i < outline.count; i++)
        question->tokens.has_options |= outline.sections[i].options < outline.sections[i].to;
    return true;
}

bool question_part(const Question *question, int part, Arena *arena, Tokens *tokens, Error *error) {
    const int *starts = question->part_starts;
    int own = starts[part + 1] - starts[part];
    Token *first = reserve_tokens(arena, starts[0] + own);
    if (!first)
        return error_memory(error);
    memcpy(first, question->tokens.at, starts[0] * sizeof *first);
    memcpy(first + starts[0], question->tokens.at + starts[part], own * sizeof *first);
    *tokens = finish_tokens(first, starts[0] + own);
    return true;
}
