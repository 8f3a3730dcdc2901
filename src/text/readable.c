#include "text/readable.h"

#include "base/numeric.h"
#include "base/text.h"
#include "text/glyphs.h"

#include <string.h>

enum { DEEPEST_GROUP = 8 };

typedef struct {
    Buffer *out;
    const char *at, *end;
    int depth;
    bool maths;  /* braces only group, and are not shown */
    bool marked; /* see readable_add_marked */
} ReadableWriter;

static void write_all(ReadableWriter writer);

/* The brace that closes the one at the writer's place, or NULL. */
static const char *group_end(const ReadableWriter *writer) {
    if (writer->at == writer->end || *writer->at != '{' || writer->depth >= DEEPEST_GROUP)
        return NULL;
    int open = 0;
    for (const char *at = writer->at; at < writer->end; at++) {
        open += (*at == '{') - (*at == '}');
        if (!open)
            return at;
    }
    return NULL;
}

static void write_inner(const ReadableWriter *writer, const char *from, const char *to) {
    write_all((ReadableWriter){writer->out, from, to, writer->depth + 1, true, writer->marked});
}

static void add_mark(const ReadableWriter *writer, MathsMark mark) {
    buffer_add(writer->out, &(char){(char)mark}, writer->marked);
}

/* What a fraction, a power or a root applies to: in brackets, if it is more than one term. */
static void write_operand(ReadableWriter *writer) {
    const char *close = group_end(writer), *from = writer->at;
    if (!close) {
        writer->at += from < writer->end && (is_digit(*from) || is_letter(*from));
        buffer_add(writer->out, from, writer->at - from);
        return;
    }
    bool compound = false;
    for (const char *at = from + 1; !writer->marked && at < close; at++)
        compound |= strchr("+-*/", *at) || !strncmp(at, "frac", 4) ||
                    (at > from + 1 && (*at == '\\' || *at & 0x80));
    buffer_add(writer->out, "(", compound);
    write_inner(writer, from + 1, close);
    buffer_add(writer->out, ")", compound);
    writer->at = close + 1;
}

static void write_fraction(ReadableWriter *writer) {
    Buffer *out = writer->out;
    bool mixed_number = out->size && is_digit(out->bytes[out->size - 1]);
    buffer_add(out, " ", mixed_number && !writer->marked);
    add_mark(writer, MATHS_FRACTION);
    write_operand(writer);
    add_mark(writer, MATHS_DENOMINATOR);
    buffer_add(out, "/", !writer->marked);
    writer->at += writer->at < writer->end && *writer->at == ' ';
    write_operand(writer);
    add_mark(writer, MATHS_END);
}

static void write_marked_operand(ReadableWriter *writer, MathsMark mark) {
    add_mark(writer, mark);
    write_operand(writer);
    add_mark(writer, MATHS_END);
}

/* Commands that the tagger reads as words. */
static const char *spelling_of(const char *name, int length) {
    static const char *const SPELLINGS[][2] = {
        {"alpha", "α"},      {"beta", "β"},      {"gamma", "γ"},
        {"theta", "θ"},      {"Delta", "Δ"},     {"pm", "±"},
        {"cong", "≌"},       {"parallel", "∥"},  {"odot", "⊙"},
        {"because", "∵"},    {"therefore", "∴"}, {"to", "→"},
        {"rightarrow", "→"}, {"infty", "∞"},     {"sin", "sin "},
        {"cos", "cos "},     {"tan", "tan "},    {"oplus", "⊕"},
        {"otimes", "⊗"},     {"ast", "*"},       {"star", "★"},
        {"mid", "|"},        {"vert", "|"},      {"lvert", "|"},
        {"rvert", "|"},      {"frown", "⌒"},     {"widehat", "⌒"},
        {"overarc", "⌒"},    {"overset", ""},    {"overrightarrow", "→"},
        {"Rightarrow", "⇒"}, {"backsim", "∽"},   {"degree", "°"}};
    for (int i = 0; i < COUNT_OF(SPELLINGS); i++)
        if (!strncmp(SPELLINGS[i][0], name, length) && !SPELLINGS[i][0][length])
            return SPELLINGS[i][1];
    return NULL;
}

static bool skip(ReadableWriter *writer, const char *text) {
    size_t size = strlen(text);
    bool found = size <= (size_t)(writer->end - writer->at) && !strncmp(writer->at, text, size);
    writer->at += found ? size : 0;
    return found;
}

/* A dot or a bar over digits makes a decimal recur. Each becomes a combining character. */
static void write_accented(ReadableWriter *writer, const char *accent) {
    const char *close = group_end(writer), *end = close ? close : MIN(writer->at + 1, writer->end);
    for (const char *at = writer->at + !!close; at < end; at++) {
        buffer_add(writer->out, at, 1);
        buffer_add_text(writer->out, is_digit(*at) || is_letter(*at) ? accent : "");
    }
    writer->at = end + !!close;
}

/* After a backslash: systems of equations, cube roots and accents. */
static bool write_construct(ReadableWriter *writer) {
    if (skip(writer, "begin{cases}")) {
        buffer_add_text(writer->out, "{ ");
    } else if (skip(writer, "end{cases}")) {
        buffer_add_text(writer->out, " }");
    } else if (writer->maths && skip(writer, "\\")) {
        buffer_add_text(writer->out, "; ");
    } else if (skip(writer, "sqrt[3]")) {
        buffer_add_text(writer->out, "∛");
        write_marked_operand(writer, MATHS_ROOT);
    } else if (skip(writer, "dot{") || skip(writer, "overline{") || skip(writer, "bar{")) {
        writer->at--;
        write_accented(writer, writer->at[-1] == 't' ? "\u0307" : "\u0305");
    } else {
        return false;
    }
    return true;
}

/* After a backslash. False if no known command follows. */
static bool write_command(ReadableWriter *writer) {
    const char *name = writer->at;
    int length = 0;
    while (name + length < writer->end && is_letter(name[length]))
        length++;
    char32_t symbol = 0;
    bool fraction = glyphs_is_fraction(name, length);
    if (!length && name < writer->end && strchr("()[],;!: %${}_", *name)) {
        buffer_add(writer->out, writer->at++, strchr(" %${}_", *name) != NULL);
        writer->maths = strchr("([", *name) || (writer->maths && !strchr(")]", *name));
        return true;
    }
    const char *spelling = spelling_of(name, length);
    if (!fraction && !spelling && !glyphs_command(name, length, &symbol))
        return false;
    writer->at += length;
    if (spelling)
        buffer_add_text(writer->out, spelling);
    else if (symbol)
        text_add_character(writer->out, (int32_t)symbol);
    else if (*name == 'q') /* \quad */
        buffer_add_text(writer->out, " ");
    else if (!strncmp(name, "sim", 3))
        buffer_add_text(writer->out, "~");
    writer->at += writer->at < writer->end && *writer->at == ' ';
    if (fraction)
        write_fraction(writer);
    else if (group_end(writer) && symbol == U'√')
        write_marked_operand(writer, MATHS_ROOT);
    else if (group_end(writer) && !writer->maths)
        write_operand(writer);
    return true;
}

/* After a dollar sign. As in pandoc, a single one opens a formula only if no space follows it, and
 * the next has no space before it and no digit after it. */
static bool write_formula(ReadableWriter *writer) {
    bool doubled = writer->at < writer->end && *writer->at == '$';
    const char *from = writer->at + doubled;
    const char *close = strstr(from, doubled ? "$$" : "$");
    if (!close || close + doubled >= writer->end ||
        (!doubled && (*from == ' ' || close[-1] == ' ' || is_digit(close[1]))))
        return false;
    write_inner(writer, from, close);
    writer->at = close + 1 + doubled;
    return true;
}

static size_t count_digits(const char *at, const char *end) {
    size_t count = 0;
    while (at + count < end && is_digit(at[count]))
        count++;
    return count;
}

/* At a number in plain text. 3/4 is a fraction; 2024/9/18 and 1.5/3 stay as they are. */
static void write_plain_number(ReadableWriter *writer, const char *from) {
    const char *end = from;
    while (end < writer->end && (is_digit(*end) || (strchr("./", *end) && is_digit(end[1]))))
        end++;
    const char *slash = from + count_digits(from, end);
    if (slash < end && *slash == '/' && slash + 1 + count_digits(slash + 1, end) == end &&
        *end != '^') {
        add_mark(writer, MATHS_FRACTION);
        buffer_add(writer->out, from, slash - from);
        add_mark(writer, MATHS_DENOMINATOR);
        buffer_add(writer->out, slash + 1, end - slash - 1);
        add_mark(writer, MATHS_END);
    } else {
        buffer_add(writer->out, from, end - from);
    }
    writer->at = end;
}

/* After a caret in plain text: x^2, 10^-3, a^n and 2^(n+1). */
static bool write_plain_power(ReadableWriter *writer) {
    const char *from = writer->at, *end = from + (*from == '-');
    const char *close = *from == '(' ? memchr(from, ')', writer->end - from) : NULL;
    size_t size = is_letter(*end) ? 1 : count_digits(end, writer->end);
    if (close ? memchr(from + 1, '(', close - from) != NULL : !size)
        return false;
    add_mark(writer, MATHS_POWER);
    buffer_add(writer->out, from + !!close, close ? close - from - 1 : end + size - from);
    add_mark(writer, MATHS_END);
    writer->at = close ? close + 1 : end + size;
    return true;
}

static void write_script(ReadableWriter *writer, const char *sign) {
    if (!strncmp(writer->at + (*writer->at == '{'), "\\circ", 5)) {
        write_operand(writer);
        return;
    }
    buffer_add(writer->out, sign, !writer->marked);
    write_marked_operand(writer, *sign == '^' ? MATHS_POWER : MATHS_INDEX);
}

static void write_all(ReadableWriter writer) {
    while (writer.at < writer.end) {
        const char *close = writer.maths ? group_end(&writer) : NULL, *next = writer.at++;
        bool plain_marked = writer.marked && !writer.maths;
        if (close) {
            write_inner(&writer, writer.at, close);
            writer.at = close + 1;
        } else if (writer.maths && (*next == '^' || (*next == '_' && writer.marked &&
                                                     next[1] != '_' && next[-1] != '_'))) {
            write_script(&writer, next);
        } else if (plain_marked && is_digit(*next)) {
            write_plain_number(&writer, next);
        } else if (writer.marked && (unsigned char)*next <= MATHS_END) {
            buffer_add_text(writer.out, " ");
        } else if (!(*next == '\\' && (write_construct(&writer) || write_command(&writer))) &&
                   !(*next == '^' && plain_marked && write_plain_power(&writer)) &&
                   !(*next == '$' && !writer.maths && write_formula(&writer))) {
            buffer_add(writer.out, next, 1);
        }
    }
}

static void add(Buffer *out, const char *text, bool marked) {
    enum { LONGEST = 8192 }; /* beyond it, unmatched braces would make this slow */
    size_t size = strlen(text);
    if (size <= LONGEST && (marked || strpbrk(text, "\\$")))
        write_all((ReadableWriter){.out = out, .at = text, .end = text + size, .marked = marked});
    else
        buffer_add(out, text, size);
}

void readable_add(Buffer *out, const char *text) {
    add(out, text, false);
}

void readable_add_marked(Buffer *out, const char *text) {
    add(out, text, true);
}

const char *readable_text(Buffer *scratch, const char *text) {
    buffer_truncate(scratch, 0);
    readable_add(scratch, text);
    return buffer_text(scratch);
}

bool text_is_chinese(const char *text) {
    while (*text)
        if (is_han((char32_t)text_next(&text)))
            return true;
    return false;
}
