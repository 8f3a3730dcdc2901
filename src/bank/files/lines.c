#include "bank/files/lines.h"

#include "base/i18n.h"
#include "base/text.h"

#include <cJSON.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 18, LONGEST_LINE = 1 << 20 };

bool question_lines_open(QuestionLines *lines, const char *path, Error *error) {
    int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    *lines = (QuestionLines){.fd = fd};
    return fd >= 0 || error_set(error, _("cannot read the file: %s"), strerror(errno));
}

static bool read_more(QuestionLines *lines, Error *error) {
    size_t before = lines->bytes.size;
    char *room = buffer_extend(&lines->bytes, CHUNK_BYTES);
    if (!room)
        return error_memory(error);
    ssize_t size = read(lines->fd, room, CHUNK_BYTES);
    if (size < 0)
        return error_set(error, _("cannot read the file: %s"), strerror(errno));
    buffer_truncate(&lines->bytes, before + size);
    lines->ended = size == 0;
    return true;
}

/* The first line feed or carriage return, or `end`, where a zero byte is. */
static char *find_break(char *at, const char *end) {
    while ((at += strcspn(at, "\r\n")) < end && !*at)
        at++;
    return at;
}

/* Adds the whole lines, searching for their ends from `fresh` on. */
static bool split(QuestionLines *lines, size_t fresh, Error *error) {
    char *start = lines->bytes.bytes, *end = start + lines->bytes.size;
    for (char *at = start + fresh; start < end || (lines->ended && lines->skipping); start = ++at) {
        if ((at = find_break(at, end)) == end && !lines->ended)
            break;
        bool ends_pair = lines->after_return && at == start && *at == '\n' && !lines->skipping;
        lines->after_return = *at == '\r';
        *at = '\0';
        RawLine line = {lines->skipping || at - start > LONGEST_LINE ? NULL : start, at - start};
        if (!ends_pair && !ARRAY_PUSH(lines->batch, line))
            return error_memory(error);
        lines->skipping = false;
    }
    lines->skipping |= end - start > LONGEST_LINE;
    lines->used = (lines->skipping || start > end ? end : start) - lines->bytes.bytes;
    return true;
}

bool question_lines_next(QuestionLines *lines, Error *error) {
    lines->batch.count = 0;
    while (!lines->batch.count && !lines->ended) {
        size_t left = lines->bytes.size - lines->used;
        if (lines->used)
            memmove(lines->bytes.bytes, lines->bytes.bytes + lines->used, left);
        buffer_truncate(&lines->bytes, left);
        if (!read_more(lines, error) || !split(lines, left, error))
            return false;
    }
    return true;
}

void question_lines_close(QuestionLines *lines) {
    if (lines->fd >= 0)
        close(lines->fd);
    buffer_free(&lines->bytes);
    free(lines->batch.items);
}

static bool parse_object(const char *json, Arena *arena, const char **text, const char **id,
                         Error *error) {
    cJSON *object = cJSON_ParseWithOpts(json, NULL, true);
    const char *found = cJSON_GetStringValue(cJSON_GetObjectItem(object, "text"));
    const cJSON *name = cJSON_GetObjectItem(object, "id");
    *text = found ? arena_text(arena, found) : NULL;
    if (cJSON_IsString(name) && text_is_utf8(name->valuestring, strlen(name->valuestring)))
        *id = arena_text(arena, name->valuestring);
    else if (cJSON_IsNumber(name))
        *id = arena_printf(arena, "%.16g", name->valuedouble);
    cJSON_Delete(object);
    return found ? arena_ok(arena, error)
                 : error_set(error, _("the line is not a JSON object with a text under \"text\""));
}

bool question_line_parse(RawLine line, bool json, Arena *arena, const char **text, const char **id,
                         Error *error) {
    *text = *id = NULL;
    if (!line.bytes)
        return error_set(error, _("the line is longer than %d MB; give one question a line"),
                         LONGEST_LINE >> 20);
    if (strlen(line.bytes) < line.size || (json && strstr(line.bytes, "\\u0000")))
        return error_set(error, _("the text is not UTF-8; save it as UTF-8"));
    const char *start = line.bytes + (strncmp(line.bytes, "\uFEFF", 3) ? 0 : 3);
    start += strspn(start, " \t");
    if (*start && (json || (*start == '{' && start[1 + strspn(start + 1, " ")] == '"')))
        return parse_object(start, arena, text, id, error);
    *text = start;
    return true;
}
