#include "text/readable.h"

#include "base/text.h"
#include "text/glyphs.h"

#include <string.h>

enum { DEEPEST_GROUP = 8 };

typedef struct {
    Buffer *out;
    const char *at, *end;
    int depth;
    bool maths; /* braces only group, and are not shown */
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
    write_all((ReadableWriter){writer->out, from, to, writer->depth + 1, true});
}

/* What a fraction, a power or a root applies to: in brackets, if it is more than one term. */
static void write_operand(ReadableWriter *writer) {
    const char *close = group_end(writer), *from = writer->at;
    if (!close) {
        writer->at += from < writer->end && is_digit(*from);
        buffer_add(writer->out, from, writer->at - from);
        return;
    }
    bool compound = false;
    for (const char *at = from + 1; at < close; at++)
        compound |= strchr("+-*/", *at) || !strncmp(at, "frac", 4) ||
                    (at > from + 1 && (*at == '\\' || *at & 0x80));
    buffer_add(writer->out, "(", compound);
    write_inner(writer, from + 1, close);
    buffer_add(writer->out, ")", compound);
    writer->at = close + 1;
}

static void write_fraction(ReadableWriter *writer) {
    Buffer *out = writer->out;
    buffer_add(out, " ", out->size && is_digit(out->bytes[out->size - 1])); /* a mixed number */
    write_operand(writer);
    buffer_add_text(out, "/");
    writer->at += writer->at < writer->end && *writer->at == ' ';
    write_operand(writer);
}

/* After a backslash. False if no known command follows. */
static bool write_command(ReadableWriter *writer) {
    const char *name = writer->at;
    int length = 0;
    while (name + length < writer->end && is_letter(name[length]))
        length++;
    char32_t symbol = 0;
    bool fraction = glyphs_is_fraction(name, length);
    if (!length && name < writer->end && strchr("()[],;!: %${}", *name)) {
        buffer_add(writer->out, writer->at++, strchr(" %${}", *name) != NULL);
        writer->maths = strchr("([", *name) || (writer->maths && !strchr(")]", *name));
        return true;
    }
    if (!fraction && !glyphs_command(name, length, &symbol))
        return false;
    writer->at += length;
    if (symbol)
        text_add_character(writer->out, (int32_t)symbol);
    else if (*name == 'q') /* \quad */
        buffer_add_text(writer->out, " ");
    else if (!strncmp(name, "sim", 3))
        buffer_add_text(writer->out, "~");
    writer->at += writer->at < writer->end && *writer->at == ' ';
    if (fraction)
        write_fraction(writer);
    else if (group_end(writer) && (symbol == U'√' || !writer->maths))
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

static void write_all(ReadableWriter writer) {
    while (writer.at < writer.end) {
        const char *close = writer.maths ? group_end(&writer) : NULL, *next = writer.at++;
        if (close) {
            write_inner(&writer, writer.at, close);
            writer.at = close + 1;
        } else if (writer.maths && *next == '^') {
            buffer_add(writer.out, next, strncmp(writer.at + (next[1] == '{'), "\\circ", 5) != 0);
            write_operand(&writer);
        } else if (!(*next == '\\' && write_command(&writer)) &&
                   !(*next == '$' && !writer.maths && write_formula(&writer))) {
            buffer_add(writer.out, next, 1);
        }
    }
}

void readable_add(Buffer *out, const char *text) {
    enum { LONGEST = 8192 }; /* beyond it, unmatched braces would make this slow */
    size_t size = strlen(text);
    if (size <= LONGEST && strpbrk(text, "\\$"))
        write_all((ReadableWriter){.out = out, .at = text, .end = text + size});
    else
        buffer_add(out, text, size);
}

const char *readable_text(Buffer *scratch, const char *text) {
    buffer_truncate(scratch, 0);
    readable_add(scratch, text);
    return buffer_text(scratch);
}
