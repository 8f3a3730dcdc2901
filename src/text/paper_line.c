#include "text/paper_line.h"

#include "base/numeric.h"
#include "base/text.h"
#include "text/numbers.h"

enum { LONGEST_MARKS = 40, LONGEST_KEY_HEADING = 40, HIGHEST_NUMBER = 999 };

static const char32_t MARK_WORDS[] = U"分 marks mark points point pts pt";
static const char32_t SECTION_NAMES[] =
    U"单项选择题 多项选择题 单选题 多选题 选择题 填空题 判断题 计算题 口算题 解答题 应用题 证明题 "
    U"操作题 作图题 附加题 解决问题 multiplechoice multiple-choice trueorfalse true/false "
    U"fillintheblanks shortanswer wordproblems problemsolving calculations freeresponse";
static const char32_t FURNITURE[] =
    U"班级: 班级_ 姓名: 姓名_ 学校: 学校_ 学号: 考号: 得分: 得分_ 考试时间 (考试时间 (时间 (满分 "
    U"满分: 注意事项 题号一 name: name_ class: date: score: timeallowed instructions: "
    U"answerallquestions answerallthequestions showallyourwork showyourwork turnover endoftest";

Span span_trimmed(const char *text, Span span) {
    Span kept = {span.end, span.end};
    for (const char *at = text + span.start; at < text + span.end;) {
        int start = (int)(at - text);
        if (!is_one_of(text_next(&at), U" \t\r\n\f\v\u00A0\u3000\uFEFF"))
            kept = (Span){MIN(kept.start, start), (int)(at - text)};
    }
    return kept;
}

static int digits_value(const Glyph *at, int *length) {
    int value = 0;
    for (*length = 0; is_digit(at[*length].c) && (!*length || !at[*length].spaced); ++*length)
        value = MIN(value * 10 + (int)(at[*length].c - '0'), HIGHEST_NUMBER + 1);
    return value;
}

int paper_number(const Glyphs *glyphs, const Glyph *at, int expected, int *number) {
    int length = outline_question_number(glyphs, at), digits, first = 0;
    while (first < length && !is_digit(at[first].c) && chinese_digit(at[first].c) < 0 &&
           at[first].c != U'十')
        first++;
    *number = digits_value(at + first, &digits);
    if (length && !digits)
        *number = first < length ? (int)number_at(glyphs, at + first).value : expected;
    if (length || !digits || *number != expected)
        return length;
    if (at[digits].c == '.' && expected > 1)
        return digits + 1;
    return at[digits].spaced && at[digits].c - 'A' < 26 && is_letter(at[digits + 1].c) ? digits : 0;
}

/* The length of "5分" or "3 marks" here, or 0. */
static int stated_marks(const Glyphs *glyphs, const Glyph *at, double *marks) {
    if (!is_digit(at->c) || ((is_digit(at[-1].c) || at[-1].c == '.') && !at->spaced))
        return 0;
    Number number = number_at(glyphs, at);
    int word = glyphs_match(at + number.length, MARK_WORDS);
    if (!word || number.form > NUMBER_DECIMAL || is_one_of(at[number.length + word].c, U"钟米之"))
        return 0;
    *marks = number.value;
    return number.length + word;
}

int paper_marks(const Glyphs *glyphs, const Glyph *at, double *marks, bool *is_total) {
    if (!is_one_of(at->c, U"(["))
        return 0;
    int digits, bare = digits_value(at + 1, &digits);
    int lead =
        glyphs_match(at + 1, U"本小题满分 本题满分 本小题共 本题共 本小题 本题 满分 共 total");
    *is_total = lead > 0;
    if (at->c == '[' && digits && at[digits + 1].c == ']' && at->spaced && !glyphs->chinese &&
        (!at[digits + 2].c || at[digits + 2].c == '(')) {
        *marks = bare;
        return digits + 2;
    }
    int last = lead && !glyphs->chinese ? LONGEST_MARKS : lead + 1;
    for (int i = lead + 1; i <= last && at[i].c && !is_one_of(at[i].c, U")]"); i++) {
        int length = stated_marks(glyphs, at + i, marks);
        if (length && is_one_of(at[i + length].c, U")]"))
            return i + length + 1;
    }
    return 0;
}

/* Reads a heading's marks, and returns where the bracket or clause that has them starts. */
static const Glyph *read_section_marks(const Glyphs *glyphs, const Glyph *from,
                                       SectionMarks *marks) {
    const Glyph *end = glyphs->at + glyphs->count, *name_end = end, *clause = from, *opened = NULL;
    *marks = (SectionMarks){NAN, NAN, NAN};
    for (const Glyph *at = from; at < end; at++) {
        opened = is_one_of(at->c, U"([") ? at : is_one_of(at->c, U")]") ? NULL : opened;
        clause = is_one_of(at->c, U"([,;:") ? at : clause;
        double value;
        int length = stated_marks(glyphs, at, &value);
        if (!length)
            continue;
        bool each = glyphs_match(at + length, U"each per"), blank = false;
        for (const Glyph *before = MAX(clause, at - LONGEST_MARKS); before < at; before++) {
            each |= glyphs_match(before, U"每 各 each") > 0;
            blank |= glyphs_match(before, U"每空 每个空 每1空 每一空") > 0;
        }
        *(blank ? &marks->each_blank : each ? &marks->each_question : &marks->total) = value;
        name_end = MIN(name_end, opened ? opened : clause > from ? clause : at);
        clause = at;
    }
    return name_end;
}

int paper_section_number(const Glyphs *glyphs, const Glyph *at) {
    int word = glyphs_match(at, U"section part"), length = word + (at->c == U'第');
    if (word && at[word].spaced) {
        while ((is_digit(at[length].c) || at[length].c - 'A' < 26) &&
               (length == word || !at[length].spaced))
            length++;
        bool named = length > word && (!is_letter(at[length].c) || at[length].spaced);
        return named ? length + is_one_of(at[length].c, U".:-") : 0;
    }
    const Glyph *first = at + (at->c == U'第'), *mark = first;
    while (is_one_of(mark->c, U"一二三四五六七八九十IVX"))
        mark++;
    int ending = glyphs_match(mark, first > at ? U"部分: 部分、 部分 卷 大题" : U"、 .");
    if (!ending && mark->spaced && glyphs->chinese && glyphs_match(mark, SECTION_NAMES))
        return (int)(mark - at);
    return mark > first && ending ? (int)(mark - at) + ending : 0;
}

/* A line that is numbered as a section may still be a question, which asks or has sums. */
static bool read_heading(const Glyphs *glyphs, PaperLine *line) {
    const Glyph *name = glyphs->at + paper_section_number(glyphs, glyphs->at);
    const Glyph *end = read_section_marks(glyphs, name, &line->marks);
    while (end > name && is_one_of(end[-1].c, U".;:,-"))
        end--;
    int numbers = 0;
    for (const Glyph *at = name; at < end; at++) {
        numbers += is_digit(at->c) && !is_digit(at[1].c);
        if (glyphs_match(at, U"? 多少"))
            return false;
    }
    if (name == glyphs->at ? end == name || glyphs_match(name, SECTION_NAMES) != end - name
                           : numbers > 1)
        return false;
    name = name < end ? name : glyphs->at; /* a bare "Section A" */
    line->body = (Span){line->span.start + name->start, line->span.start + end[-1].end};
    return true;
}

static bool is_page_number(const Glyph *at) {
    int word = glyphs_match(at, U"第 page -"), digits;
    digits_value(at + word, &digits);
    const Glyph *rest = at + word + digits;
    if (at->c == U'第')
        return digits && rest->c == U'页' &&
               (!rest[1].c || glyphs_match(rest + 1, U"共 (共 ,共 /"));
    return word && digits &&
           (at->c == '-' ? rest->c == '-' && !rest[1].c : !rest->c || glyphs_match(rest, U"of"));
}

static bool is_key_heading(const Glyphs *glyphs) {
    const Glyph *end = glyphs->at + glyphs->count;
    while (end > glyphs->at && is_one_of(end[-1].c, U":]"))
        end--;
    if (glyphs->count > LONGEST_KEY_HEADING)
        return false;
    for (const Glyph *at = glyphs->at; at < end; at++)
        if (glyphs_match(at, U"参考答案与试题解析 参考答案与解析 参考答案及评分标准 参考答案 "
                             U"答案与解析 answerkey markscheme") == end - at)
            return true;
    return end > glyphs->at &&
           glyphs_match(glyphs->at, U"答案 answers solutions") == end - glyphs->at;
}

/* Where the next question starts on this line, as in "1. 3+4=  2. 5+6=". */
static int next_on_line(const Glyphs *glyphs, int from, int expected) {
    for (int i = from + 1, number; i < glyphs->count; i++) {
        const Glyph *at = glyphs->at + i;
        if (at->spaced && is_digit(at->c) && is_one_of(at[-1].c, U"=)?_;") &&
            paper_number(glyphs, at, -1, &number) && number == expected)
            return i;
    }
    return glyphs->count;
}

static void read_wording(const Glyphs *glyphs, int from, int to, PaperLine *line) {
    const Glyph *first = glyphs->at + from, *last = glyphs->at + to - 1;
    bool option = false, is_answer, is_total;
    double marks;
    for (char32_t letter = 'A'; letter < 'A' + MOST_OPTIONS; letter++)
        option |= outline_option_marker(first, letter) > 1 && first[2].c != letter + 1;
    int digits, part = digits_value(first + 1, &digits);
    if (first->c == '(' && digits && glyphs_match(first + 1 + digits, U")") &&
        first[digits + 2].c != U'班')
        line->part = part;
    line->follows = option || outline_answer_marker(first, &is_answer) ||
                    paper_marks(glyphs, first, &marks, &is_total) == to - from ||
                    glyphs_match(first, U"() _ 答: 解: 为什么 够 还剩 再 , ; ? (a) (b) (c) (d)");
    line->answers = outline_answer_start(glyphs, from) < to;
    line->asks = outline_asks(glyphs, from, to) || last->c == '=';
    line->closed = option || is_one_of(last->c, U"?)_=");
    line->full_stop = line->closed || line->answers || is_one_of(last->c, U".;!");
}

int paper_line_read(const Glyphs *glyphs, int from, Span span, int expected, PaperLine *line) {
    const Glyph *first = glyphs->at + from;
    *line = (PaperLine){.span = span, .body = span};
    if (!from && glyphs->count) {
        line->kind = is_key_heading(glyphs)                                    ? LINE_KEY
                     : glyphs_match(first, FURNITURE) || is_page_number(first) ? LINE_FURNITURE
                     : read_heading(glyphs, line)                              ? LINE_HEADING
                                                                               : LINE_WORDING;
    }
    if (line->kind != LINE_WORDING || !glyphs->count)
        return glyphs->count;
    int number, length = paper_number(glyphs, first, expected, &number);
    int to = length ? next_on_line(glyphs, from + length, number + 1) : glyphs->count;
    line->number = length ? MAX(number, 1) : 0;
    line->span = (Span){span.start + (from ? first->start : 0),
                        to < glyphs->count ? span.start + glyphs->at[to].start : span.end};
    line->body =
        (Span){length ? span.start + first[length - 1].end : line->span.start, line->span.end};
    read_wording(glyphs, from, to, line);
    return to;
}
