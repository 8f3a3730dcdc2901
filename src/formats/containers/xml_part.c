#include "base/i18n.h"
#include "base/text.h"
#include "formats/containers/workbook.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK = 1 << 16, MOST_DEPTH = 64, LONGEST_TAG = 1 << 20 };

static const char *local_name(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *part_attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (!strcmp(local_name(*attributes), name))
            return attributes[1];
    return "";
}

static void check(Part *part, bool ok) {
    part->quiet = 0;
    part->failed = !ok;
    if (!ok)
        XML_StopParser(part->parser, XML_FALSE);
}

static void on_start(void *context, const char *element, const char **attributes) {
    Part *part = context;
    buffer_truncate(&part->text, 0);
    if (!part->failed)
        check(part, (++part->depth <= MOST_DEPTH || workbook_damaged(part->rows)) &&
                        (!part->start || part->start(part, local_name(element), attributes)));
}

static void on_end(void *context, const char *element) {
    Part *part = context;
    part->depth--;
    if (!part->failed)
        check(part, !part->end || part->end(part, local_name(element)));
    buffer_truncate(&part->text, 0);
}

static void on_text(void *context, const char *text, int size) {
    Part *part = context;
    buffer_add(&part->text, text, size);
    if (!part->failed)
        check(part, buffer_ok(&part->text, &part->rows->error) &&
                        (part->text.size <= ROWS_MOST_BYTES || rows_too_long(part->rows)));
}

/* No workbook has one, and its entities could expand without bound. */
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int internal) {
    (void)name, (void)system, (void)public, (void)internal;
    check(context, workbook_damaged(((Part *)context)->rows));
}

static bool zip_failure(Part *part, const zip_error_t *failure) {
    return zip_error_code_zip(failure) == ZIP_ER_MEMORY ? error_memory(&part->rows->error)
                                                        : workbook_damaged(part->rows);
}

bool part_open(Part *part, zip_t *zip, const char *name) {
    zip_stat_t entry;
    if (zip_stat(zip, name, ZIP_FL_NOCASE, &entry) ||
        !(part->file = zip_fopen_index(zip, entry.index, 0)))
        return zip_failure(part, zip_get_error(zip));
    part->size = (int64_t)entry.size;
    part->packed =
        (int64_t)entry.comp_size < part->rows->size ? (int64_t)entry.comp_size : part->rows->size;
    if (!(part->parser = XML_ParserCreate(NULL)))
        return error_memory(&part->rows->error);
    XML_SetUserData(part->parser, part);
    XML_SetElementHandler(part->parser, on_start, on_end);
    XML_SetCharacterDataHandler(part->parser, on_text);
    XML_SetStartDoctypeDeclHandler(part->parser, on_doctype);
    return rows_check_unpacked(part->rows, part->size, part->packed);
}

static bool parse_chunk(Part *part, enum XML_Status *status) {
    Rows *rows = part->rows;
    void *room = XML_GetBuffer(part->parser, CHUNK);
    if (!room)
        return error_memory(&rows->error);
    zip_int64_t size = zip_fread(part->file, room, CHUNK);
    if (size < 0)
        return zip_failure(part, zip_file_get_error(part->file));
    part->unpacked += size;
    part->quiet += size;
    if (part->unpacked > part->size || part->quiet > LONGEST_TAG)
        return workbook_damaged(rows);
    *status = XML_ParseBuffer(part->parser, (int)size, !size);
    double share = (double)part->unpacked / (double)(part->size + 1);
    return part->failed || progress_update(rows->source.progress,
                                           (int64_t)(share * (double)rows->size), &rows->error);
}

bool part_continue(Part *part) {
    for (enum XML_Status status = XML_STATUS_OK; status != XML_STATUS_SUSPENDED;) {
        XML_ParsingStatus state;
        XML_GetParsingStatus(part->parser, &state);
        if (state.parsing == XML_FINISHED)
            return part->ended = true;
        if (state.parsing == XML_SUSPENDED)
            status = XML_ResumeParser(part->parser);
        else if (!parse_chunk(part, &status))
            return false;
        if (part->failed)
            return false;
        if (status == XML_STATUS_ERROR)
            return XML_GetErrorCode(part->parser) == XML_ERROR_NO_MEMORY
                       ? error_memory(&part->rows->error)
                       : workbook_damaged(part->rows);
    }
    return true;
}

void part_pause(Part *part) {
    XML_StopParser(part->parser, XML_TRUE);
}

void part_close(Part *part) {
    if (part->file)
        zip_fclose(part->file);
    XML_ParserFree(part->parser);
    buffer_free(&part->text);
    *part = (Part){0};
}

/* Control characters are written as _x000D_. */
static void add_unescaped(Buffer *out, const char *text) {
    for (const char *mark; (mark = strstr(text, "_x"));) {
        bool escape = strspn(mark + 2, "0123456789ABCDEFabcdef") == 4 && mark[6] == '_';
        long character = escape ? strtol(mark + 2, NULL, 16) : 0;
        escape = character && (character < 0xD800 || character > 0xDFFF);
        buffer_add(out, text, mark - text + !escape);
        if (escape)
            text_add_character(out, (int32_t)character);
        text = mark + (escape ? 7 : 1);
    }
    buffer_add_text(out, text);
}

void rich_text_start(RichText *string, const char *element, const char **attributes) {
    if (strcmp(element, "vertAlign") != 0)
        return;
    const char *place = part_attribute(attributes, "val");
    string->shift = !strcmp(place, "superscript") ? '^' : !strcmp(place, "subscript") ? '_' : '\0';
}

void rich_text_end(RichText *string, const Part *part, const char *element) {
    Buffer *out = &string->text;
    if (!strcmp(element, "t") && out->size <= ROWS_MOST_BYTES) {
        const char *run = buffer_text(&part->text);
        bool shifted = string->shift && run[strspn(run, " ")];
        bool bracketed = shifted && run[1] && run[strspn(run, "0123456789 ")];
        string->kept = out->size;
        buffer_add(out, &string->shift, shifted);
        buffer_add(out, "(", bracketed);
        add_unescaped(out, run);
        buffer_add(out, ")", bracketed);
        string->shift = '\0';
    } else if (!strcmp(element, "rPh") && string->kept <= out->size) { /* a pronunciation guide */
        buffer_truncate(out, string->kept);
    }
}

bool part_mentions(Part *part, const char *word, bool *found) {
    enum { OVERLAP = 32 };
    char chunk[OVERLAP + CHUNK] = "";
    zip_int64_t size = 0;
    for (*found = false; !*found && (size = zip_fread(part->file, chunk + OVERLAP, CHUNK)) > 0;) {
        if ((part->unpacked += size) > part->size)
            return workbook_damaged(part->rows);
        *found = memmem(chunk, OVERLAP + size, word, strlen(word));
        memmove(chunk, chunk + size, OVERLAP);
    }
    return size >= 0 || zip_failure(part, zip_file_get_error(part->file));
}
