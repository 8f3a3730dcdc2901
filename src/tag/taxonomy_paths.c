/* Makes a tree of categories from paths, or from an outline. */
#include "base/i18n.h"
#include "base/numeric.h"
#include "base/text.h"
#include "tag/spellings.h"
#include "text/glyphs.h"

enum { DEEPEST_OUTLINE = 64, TAB_WIDTH = 4, HEADING_DEPTHS = 16 };

typedef struct {
    Buffer json;
    Names seen; /* folded ids, so that spellings of one id count once */
    Names ids;  /* numbered as `seen` */
    Buffer id, name;
} TreeWriter;

static void set_trimmed(Buffer *out, const char *from, const char *to) {
    while (from < to && (unsigned char)*from <= ' ')
        from++;
    while (from < to && (unsigned char)to[-1] <= ' ')
        to--;
    buffer_truncate(out, 0);
    buffer_add(out, from, to - from);
}

/* Where the first name of a path ends, and where the rest starts. A ">" needs spaces or Chinese
 * on both sides, since "x>3" is one name. */
static const char *name_end(const char *path, const char **rest) {
    int32_t before = 0;
    for (*rest = path; **rest;) {
        const char *at = *rest;
        int32_t c = text_next(rest);
        const char *beyond = *rest;
        int32_t after = *beyond ? text_next(&beyond) : 0;
        if ((c == '>' || c == U'＞') && (before == ' ' || is_han(before)) &&
            (after == ' ' || is_han(after)))
            return at;
        before = c;
    }
    return *rest;
}

/* The number of the term with the writer's id, which is written if it is new; or -1. */
static int put_term(TreeWriter *writer, int parent) {
    char folded[LONGEST_TERM_NAME + 1];
    const char *id = buffer_text(&writer->id), *name = buffer_text(&writer->name);
    int before = writer->seen.count;
    int number = names_add(&writer->seen, spelling_fold(id, folded) ? folded : "");
    if (number < before)
        return number;
    Buffer *json = &writer->json;
    buffer_add_text(json, before ? ",\n{\"id\":" : "{\"id\":");
    text_add_json(json, id);
    if (parent >= 0) {
        buffer_add_text(json, ",\"parent\":");
        text_add_json(json, writer->ids.text[parent]);
    }
    for (int chinese = 0; strcmp(id, name) != 0 && chinese < 2; chinese++) {
        buffer_add_text(json, chinese ? ",\"zh\":" : ",\"en\":");
        text_add_json(json, name);
    }
    buffer_add_text(json, "}");
    return names_add(&writer->ids, id);
}

static bool put_path(TreeWriter *writer, const char *path) {
    int parent = -1;
    for (const char *at = path, *rest; *at; at = rest) {
        const char *end = name_end(at, &rest);
        set_trimmed(&writer->name, at, end);
        set_trimmed(&writer->id, path, end);
        if (writer->name.size && (parent = put_term(writer, parent)) < 0)
            return false;
    }
    return !writer->id.failed && !writer->name.failed;
}

Taxonomy *taxonomy_of_paths(const Names *paths, Error *error) {
    TreeWriter writer = {0};
    buffer_add_text(&writer.json, "{\"categories\":[");
    for (int i = 0; i < paths->count && !writer.json.failed; i++)
        writer.json.failed |= !put_path(&writer, paths->text[i]);
    buffer_add_text(&writer.json, "]}\n");
    Taxonomy *taxonomy =
        buffer_ok(&writer.json, error) ? taxonomy_parse(writer.json.bytes, error) : NULL;
    names_free(&writer.seen);
    names_free(&writer.ids);
    buffer_free(&writer.json);
    buffer_free(&writer.id);
    buffer_free(&writer.name);
    return taxonomy;
}

void path_add_name(Buffer *path, const char *name) {
    buffer_add_text(path, path->size ? PATH_JOINT : "");
    while (*name) {
        int32_t c = text_next(&name);
        text_add_character(path, is_one_of(c, U";,|；，\n") ? ' ' : c);
    }
}

/* Steps over "2.", "2.1 " or "2.1.3、", and returns how many numbers it has. */
static int skip_numbering(const char **line) {
    const char *at = *line;
    int numbers = 0;
    bool dotted = false;
    while (is_digit(*at) && (!numbers || dotted)) {
        at += strspn(at, "0123456789");
        at += dotted = *at == '.';
        numbers++;
    }
    const char *beyond = at;
    int32_t next = *at ? text_next(&beyond) : 0;
    bool marked = is_one_of(next, U"、)）．");
    /* "20以内的加法" and "3 digit numbers" start with no number of the outline. */
    if (!numbers || !next || !(marked || dotted || numbers > 1))
        return 0;
    *line = marked ? beyond : at;
    return numbers;
}

/* Steps over what marks a line's level, and returns a number that grows with the level. From the
 * top: "#" headings, then chapters such as 第一章 and 一、, then by indent and by numbering. */
static int skip_marks(const char **line) {
    int hashes = (int)strspn(*line, "#"), indent = 0;
    *line += hashes;
    for (const char *at = *line; *at; *line = at) {
        int32_t c = text_next(&at);
        bool bullet = is_one_of(c, U"•·│├└─\u00A0") || (is_one_of(c, U"-*+") && *at == ' ');
        if (!bullet && !is_one_of(c, U" \t\u3000"))
            break;
        indent += c == '\t' ? TAB_WIDTH : c == U'\u3000' ? 2 : 1;
    }
    const char *at = *line, *beyond = at;
    int32_t first = *at ? text_next(&at) : 0, c = first;
    bool ordinal = c == U'第';
    for (int i = 0;
         *at && (is_one_of(c, U"一二三四五六七八九十") || (ordinal && (!i || is_digit(c)))); i++) {
        c = text_next(&at);
        beyond = at;
    }
    bool chapter = beyond > *line && (ordinal ? is_one_of(c, U"章单") : c == U'、');
    if (chapter && !ordinal)
        *line = beyond;
    int numbers = skip_numbering(line);
    if (hashes)
        return MIN(hashes, HEADING_DEPTHS) - HEADING_DEPTHS - 1;
    int within = chapter ? 0 : numbers ? MIN(numbers, HEADING_DEPTHS - 2) : HEADING_DEPTHS - 1;
    return MIN(indent, LONGEST_TERM_NAME) * HEADING_DEPTHS + within;
}

Taxonomy *taxonomy_of_outline(const char *text, Error *error) {
    struct {
        int depth;
        size_t size; /* of its path */
    } open[DEEPEST_OUTLINE];
    int levels = 0;
    Names paths = {0};
    Buffer line = {0}, name = {0}, path = {0};
    bool ok = text_is_utf8(text, strlen(text)) ||
              error_set(error, _("the text is not UTF-8; save it as UTF-8"));
    for (size_t size; ok && *text; text += size + (text[size] != 0)) {
        buffer_truncate(&line, 0);
        buffer_add(&line, text, size = strcspn(text, "\r\n"));
        const char *start = buffer_text(&line);
        int depth = skip_marks(&start);
        set_trimmed(&name, start, start + strlen(start));
        if (!name.size)
            continue;
        while (levels && (open[levels - 1].depth >= depth || levels == DEEPEST_OUTLINE))
            levels--;
        buffer_truncate(&path, levels ? open[levels - 1].size : 0);
        path_add_name(&path, name.bytes);
        open[levels].depth = depth;
        open[levels++].size = path.size;
        ok = names_add(&paths, buffer_text(&path)) >= 0 || error_memory(error);
    }
    ok = ok && buffer_ok(&line, error) && buffer_ok(&name, error) && buffer_ok(&path, error);
    Taxonomy *taxonomy = ok ? taxonomy_of_paths(&paths, error) : NULL;
    names_free(&paths);
    buffer_free(&line);
    buffer_free(&name);
    buffer_free(&path);
    return taxonomy;
}
