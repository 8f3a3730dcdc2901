#include "text/paper_line.h"

#include "base/numeric.h"
#include "base/text.h"
#include "text/numbers.h"

enum { LONGEST_MARKS = 40, LONGEST_KEY_HEADING = 40, LONGEST_HEADING = 300, HIGHEST_NUMBER = 999 };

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

int paper_answer_space(const Glyph *at) {
    bool is_answer = false;
    int length = outline_answer_marker(at, &is_answer);
    if (!length && (at->c == 'A' || at->c == U'答'))
        length = glyphs_match(at, U"answer ans 答:");
    if (!length)
        return 0;
    length += is_letter(at[length].c) && at[length + 1].c == '=' ? 2 : 0;
    length += is_one_of(at[length].c, U"$£€¥");
    if (!glyphs_match(at + length, U"__ ... …"))
        return 0;
    while (is_one_of(at[length].c, U"_.…"))
        length++;
    int word = 0; /* "__12__" has been filled in */
    while (word < LONGEST_MARKS && at[length + word].c && at[length + word].c != '_' &&
           !at[length + word].spaced)
        word++;
    bool filled = word ? at[length + word].c == '_' : is_digit(at[length].c);
    return filled ? 0 : length;
}

int paper_answer_start(const Glyphs *glyphs, int from) {
    int start = outline_answer_start(glyphs, from);
    for (int space; start < glyphs->count && (space = paper_answer_space(glyphs->at + start));)
        start = outline_answer_start(glyphs, start + space);
    return start;
}

int paper_marks(const Glyphs *glyphs, const Glyph *at, double *marks, bool *is_total) {
    if (!is_one_of(at->c, U"(["))
        return 0;
    int digits, bare = digits_value(at + 1, &digits);
    int lead =
        glyphs_match(at + 1, U"本小题满分 本题满分 本小题共 本题共 本小题 本题 满分 共 total");
    *is_total = lead > 0;
    if (at->c == '[' && digits && at[digits + 1].c == ']' &&
        (at->spaced || is_one_of(at[-1].c, U"_.…")) && !glyphs->chinese &&
        (!at[digits + 2].c || at[digits + 2].c == '(' ||
         glyphs_match(at + digits + 2, U"answer ans: ... …"))) {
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

/* The length of "第1题", "第2、3题", "4~6题" or "Questions 1-3" here, or 0. "5题" is a count. */
static int named_questions(const Glyph *at, int number, bool *named) {
    int english =
        is_letter(at[-1].c) && !at->spaced ? 0 : glyphs_match(at, U"questions question q");
    int length = english + (at->c == U'第'), count = 0, end = 0, from = 0;
    bool led = length, has = false;
    for (int digits, range = 0;; count++) {
        int value = digits_value(at + length, &digits);
        const Glyph *rest = at + length + digits;
        if (!digits || (!led && is_digit(at[-1].c)) || glyphs_match(rest, MARK_WORDS))
            break;
        from = range ? from : value;
        has |= from <= number && number <= value;
        int word = glyphs_match(rest, U"小题 题");
        length += digits + word;
        end = word || english ? length : end;
        range = glyphs_match(at + length, U"- 〜 至 到 to");
        int joint = range ? range : glyphs_match(at + length, U"、 , 和 与 and &");
        range |= !word && is_digit(at[length].c); /* glyphs have a space for "~" */
        if ((!joint && !range) || (word && !led && !count)) {
            count++;
            break;
        }
        length += joint + glyphs_match(at + length + joint, U"第 q");
    }
    if (!end || (!led && count < 2))
        return 0;
    *named = has;
    return end;
}

/* Reads a heading's marks as they hold for the question with this number, or for any with 0.
 * Returns where the bracket or clause that has them starts. */
static const Glyph *read_section_marks(const Glyphs *glyphs, const Glyph *from, int number,
                                       SectionMarks *marks) {
    const Glyph *end = glyphs->at + glyphs->count, *name_end = end, *clause = from, *opened = NULL;
    const Glyph *naming = NULL; /* of the questions that the next marks are for */
    SectionMarks own = *marks = (SectionMarks){NAN, NAN, NAN, false};
    bool named = false;
    for (const Glyph *at = from; at < end; at++) {
        opened = is_one_of(at->c, U"([") ? at : is_one_of(at->c, U")]") ? NULL : opened;
        clause = is_one_of(at->c, U"([,;:") ? at : clause;
        int length = glyphs->count <= LONGEST_HEADING ? named_questions(at, number, &named) : 0;
        if (length) {
            naming = at;
            at += length - 1;
            continue;
        }
        double value;
        if (!(length = stated_marks(glyphs, at, &value)))
            continue;
        bool each = glyphs_match(at + length, U"each per"), blank = false, together = false;
        for (const Glyph *before = MAX(clause, at - LONGEST_MARKS); before < at; before++) {
            each |= glyphs_match(before, U"每 各 each") > 0;
            blank |= glyphs_match(before, U"每空 每个空 每1空 每一空") > 0;
            together |= glyphs_match(before, U"共 total") > 0;
        }
        if (!naming)
            *(blank ? &marks->each_blank : each ? &marks->each_question : &marks->total) = value;
        else if (named && (each || !together))
            *(blank ? &own.each_blank : &own.each_question) = value;
        marks->by_number |= naming != NULL;
        name_end = MIN(name_end, opened ? opened : clause > from ? clause : at);
        name_end = naming ? MIN(name_end, naming) : name_end;
        clause = at;
        naming = NULL;
    }
    if (!isnan(own.each_question) || !isnan(own.each_blank))
        *marks = own;
    return name_end;
}

SectionMarks paper_section_marks(const Glyphs *heading, int number) {
    SectionMarks marks;
    read_section_marks(heading, heading->at + paper_section_number(heading, heading->at), number,
                       &marks);
    return marks;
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
    const Glyph *end = read_section_marks(glyphs, name, 0, &line->marks);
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
                    paper_answer_space(first) ||
                    paper_marks(glyphs, first, &marks, &is_total) == to - from ||
                    glyphs_match(first, U"() _ 答: 解: 为什么 够 还剩 再 , ; ? (a) (b) (c) (d)");
    line->answers = paper_answer_start(glyphs, from) < to;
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
    if (length) {
        const Glyph *dot = first + length - 1;
        line->dot = dot->c == '.' && dot->wide ? U'．' : dot->c;
        line->doubtful = dot->c == '.' && !outline_question_number(glyphs, first);
    }
    line->span = (Span){span.start + (from ? first->start : 0),
                        to < glyphs->count ? span.start + glyphs->at[to].start : span.end};
    line->body =
        (Span){length ? span.start + first[length - 1].end : line->span.start, line->span.end};
    read_wording(glyphs, from, to, line);
    return to;
}
