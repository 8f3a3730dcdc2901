#include "text/outline.h"

#include "base/numeric.h"
#include "text/numbers.h"

enum { LONGEST_SOURCE_TAG = 30, LONGEST_UNIT = 4 };

static int count_digits(const Glyph *at) {
    int length = 0;
    while (is_digit(at[length].c))
        length++;
    return length;
}

/* After "3." comes a question, unless the two make a decimal. */
static bool dot_ends_number(const Glyph *dot) {
    int digits = count_digits(dot + 1);
    bool year = digits == 4 && dot[5].c == U'年';
    bool second_dot = digits && dot[digits + 1].c == '.' && is_digit(dot[digits + 2].c);
    return !digits || dot[1].spaced || dot->wide != dot[1].wide || year || second_dot;
}

/* After "3、" comes a question, unless a list such as "3、4年级" or "3、5、7" goes on. */
static bool comma_ends_number(const Glyphs *glyphs, const Glyph *first, const Glyph *comma) {
    Number next = number_at(glyphs, comma + 1);
    if (!next.length || is_digit(first->c) != is_digit(comma[1].c))
        return true;
    char32_t after = comma[1 + next.length].c;
    bool follows = next.value == number_at(glyphs, first).value + 1;
    return after != U'、' && !(follows && is_one_of(after, U"年班两月"));
}

int outline_question_number(const Glyphs *glyphs, const Glyph *at) {
    int word = glyphs_match(at, U"第 例题 例 练习 习题 题目 问题 question problem exercise no. q");
    const Glyph *first = at + word;
    int digits = count_digits(first);
    if (is_digit(first->c) && word && first[1].spaced)
        digits = 1;
    while (!is_digit(first->c) && (chinese_digit(first[digits].c) > 0 || first[digits].c == U'十'))
        digits++;
    const Glyph *mark = first + digits;
    int length = word + digits;
    if (!digits || digits > 3)
        return word > 1 && first->c == ':' ? word + 1 : 0;
    if (at->c == U'第')
        return mark->c == U'题' && !is_one_of(mark[1].c, U"的得有做答对错和") ? length + 1 : 0;
    if (word)
        return is_one_of(mark->c, U".:、)") ? length + 1 : is_digit(first->c) ? length : 0;
    bool ends = mark->c == ')' || (mark->c == '.' && dot_ends_number(mark)) ||
                (mark->c == U'、' && comma_ends_number(glyphs, first, mark));
    return ends ? length + 1 : 0;
}

/* "(3)", "(5分)", "(2019·北京)" or anything short in square brackets. */
static int bracketed_heading(const Glyph *at) {
    if (at->c != '(' && at->c != '[')
        return 0;
    int close = 1, digits = count_digits(at + 1);
    while (close < LONGEST_SOURCE_TAG && at[close].c && at[close].c != (at->c == '(' ? ')' : ']'))
        close++;
    if (!is_one_of(at[close].c, U")]") || is_one_of(at[close + 1].c, U"+-×÷=/班"))
        return 0;
    const Glyph *rest = at + 1 + digits;
    bool counted = digits && (close == digits + 1 || glyphs_match(rest, U"分) marks) points)"));
    bool dated = digits == 4 && glyphs_match(at + 1, U"19 20") && !is_one_of(rest->c, U"+-×÷");
    bool titled = at->c == '[' ? is_han(at[1].c) && !glyphs_match(at + 1, U"判断")
                               : glyphs_match(at + 1, U"本题 本小题 单选 填空 ★") > 0;
    return counted || dated || titled ? close + 1 : 0;
}

static int skip_headings(const Glyphs *glyphs) {
    int from = 0;
    for (bool numbered = false;;) {
        const Glyph *at = glyphs->at + from;
        int length = bracketed_heading(at);
        if (!length && !numbered)
            numbered = (length = outline_question_number(glyphs, at)) > 0;
        if (!length)
            length =
                glyphs_match(at, U"解决问题: 解决问题; 解决问题. 应用题: 应用题; 填空题: 填空: "
                                 U"选择题: . : 、 ★");
        if (!length || from + length >= glyphs->count)
            return from;
        from += length;
    }
}

bool outline_asks(const Glyphs *glyphs, int from, int to) {
    for (int i = from; i < to; i++)
        if (glyphs_match(glyphs->at + i, U"? _ () □ 多少 几 求 吗 哪 how what find which"))
            return true;
    return false;
}

int outline_answer_marker(const Glyph *at, bool *is_answer) {
    int open = at->c == '[';
    int length =
        glyphs_match(at + open, U"参考答案 正确答案 标准答案 答案 correctanswer answer ans");
    *is_answer = length > 0;
    if (!length)
        length = glyphs_match(at + open,
                              U"试题分析 解析 分析 详解 解答 点评 点睛 考点 explanation solution");
    /* Without brackets it starts a sentence, unlike that of "写出答案：" and "find the solution:".
     */
    bool capital = at->c - 'A' < 26, apart = is_han(at->c) && (at->spaced || !is_han(at[-1].c));
    if (!length || at[open + length].c != (open ? ']' : ':') || !(open || capital || apart))
        return 0;
    return open + length + 1 + (open && at[length + 2].c == ':');
}

int outline_answer_start(const Glyphs *glyphs, int from) {
    enum { LONGEST_MARKER = 13 };
    bool is_answer;
    for (int end = from; end < glyphs->count; end++)
        if (glyphs->at[end].c == ':' || glyphs->at[end].c == ']')
            for (int i = MAX(from, end - LONGEST_MARKER); i < end; i++)
                if (outline_answer_marker(glyphs->at + i, &is_answer))
                    return i;
    return glyphs->count;
}

/* "(2)", "2)" or "(b)" for the second sub-question, but not the class 六(2)班. */
static int part_marker(const Glyph *at, int number) {
    int open = at->c == '(', digits = number < 10 ? 1 : 2;
    if (!open && !is_one_of(at[-1].c, U"?;.:"))
        return 0;
    const Glyph *name = at + open;
    if (open && name->c == (char32_t)('a' + number - 1) && !is_letter(at[-1].c))
        digits = 1;
    else if (count_digits(name) != digits || name[digits - 1].c != (char32_t)('0' + number % 10) ||
             (digits == 2 && name->c != (char32_t)('0' + number / 10)))
        return 0;
    bool names_something = is_one_of(name[digits + 1].c, U"班号、和与(=") ||
                           (at[-1].c < 0x80 ? at[-1].c == 'f' : chinese_digit(at[-1].c) > 0) ||
                           is_one_of(at[-1].c, U"图级在第由");
    return name[digits].c == ')' && !names_something ? open + digits + 1 : 0;
}

static bool find_parts(const Glyphs *glyphs, int from, Outline *outline) {
    Section *sections = outline->sections;
    int count = 1, asking = 0;
    sections[0] = (Section){.from = from};
    for (int i = from; i < glyphs->count && count <= MOST_PARTS; i++) {
        char32_t c = glyphs->at[i].c;
        int length = c == '(' || is_digit(c) ? part_marker(glyphs->at + i, count) : 0;
        if (length) {
            sections[count - 1].to = i;
            sections[count++] = (Section){.from = i + length};
            i += length - 1;
        }
    }
    sections[count - 1].to = glyphs->count;
    for (int part = 1; part < count; part++) /* a list of conditions asks only at its end */
        asking += outline_asks(glyphs, sections[part].from, sections[part].to) * (1 + (part == 1));
    outline->count = count;
    return count > 2 && asking >= 2;
}

int outline_option_marker(const Glyph *at, char32_t letter) {
    if (at->c == '(')
        return at[1].c == letter && at[2].c == ')' ? 3 : 0;
    if (at->c != letter || (at[-1].c - 'A' < 26 && !at->spaced) || at[-1].c == '(')
        return 0;
    return is_one_of(at[1].c, U".、:)") ? 2 : is_digit(at[1].c);
}

/* Whether the option is one number, perhaps with a unit. */
static bool is_numeric_option(const Glyphs *glyphs, int from, int to) {
    from += is_one_of(glyphs->at[from].c, U"¥£€约");
    Number number = number_at(glyphs, glyphs->at + from);
    to -= is_one_of(glyphs->at[to - 1].c, U".;,");
    int width = 0;
    for (const Glyph *at = glyphs->at + from + number.length; at < glyphs->at + to; at++) {
        bool exponent = at->c == '^' || at[-1].c == '^' || (at[-1].c == 'm' && is_digit(at->c));
        if (!is_han(at->c) && !is_letter(at->c) && !exponent && !is_one_of(at->c, U"/°"))
            return false;
        width += is_han(at->c) ? 4 : 1;
    }
    return number.length && width <= 4 * LONGEST_UNIT;
}

int outline_option_end(const Glyphs *glyphs, const Section *section, int from, int option,
                       int marker) {
    while (from < section->to && outline_option_marker(glyphs->at + from, 'B' + option) != marker)
        from++;
    return from;
}

/* Whether options A, B and so on fill the section from `first`; if so, notes them. */
static bool read_options(const Glyphs *glyphs, int first, Section *section) {
    int marker = outline_option_marker(glyphs->at + first, 'A');
    int count = 0, numeric = 0;
    for (int from = first + marker; from < section->to && count < MOST_OPTIONS;) {
        int to = outline_option_end(glyphs, section, from, count++, marker);
        if (to == from)
            return false;
        numeric += is_numeric_option(glyphs, from, to) ||
                   (count > 2 && glyphs_match(glyphs->at + from, U"无法 不能确定 以上 noneof"));
        from = to + marker;
    }
    bool plain_marker = marker == 3 || glyphs->at[first + 1].c == '.';
    bool after_question = is_one_of(glyphs->at[first - 1].c, U"?)_");
    bool certain = numeric == count ? count > 2 || after_question
                                    : marker > 1 && (after_question || (plain_marker && count > 2));
    if (count < 2 || !certain)
        return false;
    section->options = first;
    section->numeric_options = numeric == count;
    return true;
}

static void find_options(const Glyphs *glyphs, Section *section) {
    enum { MOST_TRIES = 8 };
    section->options = section->to;
    for (int i = section->to - 1, tries = 0; i > section->from && tries < MOST_TRIES; i--) {
        const Glyph *at = glyphs->at + i;
        if ((at->c == 'A' || at->c == '(') && outline_option_marker(at, 'A')) {
            if (read_options(glyphs, i, section))
                return;
            tries++;
        }
    }
}

void outline_read(const Glyphs *whole, Outline *outline) {
    int from = skip_headings(whole);
    const Glyphs *glyphs =
        &(Glyphs){whole->at, outline_answer_start(whole, from + 1), whole->chinese};
    /* What looked like a heading may have been the first sub-question's "(1)". */
    if (!find_parts(glyphs, from, outline) &&
        (from < 3 || !find_parts(glyphs, from - 3, outline))) {
        outline->sections[0] = (Section){.from = from, .to = glyphs->count};
        outline->count = 1;
    }
    for (int i = 0; i < outline->count; i++)
        find_options(glyphs, &outline->sections[i]);
}
