#include "formats/containers/json_text.h"

#include "base/i18n.h"

#include <ctype.h>
#include <string.h>

/* Puts numbers in quotes, since cJSON would round a long id. Also refuses what it would cut. */
static bool quote_numbers(const char *text, Buffer *out, Error *error) {
    const char *copied = text;
    buffer_truncate(out, 0);
    for (int depth = 0; *text;) {
        const char *start = text++;
        bool number = *start == '-' || isdigit((unsigned char)*start);
        if (number)
            text += strspn(text, "0123456789+-.eE");
        for (bool open = *start == '"'; open && *text; text++) {
            if (*text == '\\' && !strncmp(text, "\\u0000", 6))
                return error_set(error, _("the text holds a zero character; remove it"));
            open = *text != '"';
            text += *text == '\\' && text[1];
        }
        depth += (*start == '[' || *start == '{') - (*start == ']' || *start == '}');
        if (depth > JSON_MOST_DEPTH)
            return error_set(error, _("the JSON is nested more than %d deep"), JSON_MOST_DEPTH);
        if (number) {
            buffer_add(out, copied, start - copied);
            buffer_add(out, "\"", 1);
            buffer_add(out, start, text - start);
            buffer_add(out, "\"", 1);
            copied = text;
        }
    }
    buffer_add(out, copied, text - copied);
    return buffer_ok(out, error);
}

/* Moves `rest` to the next character that is not one of `ignored`; to NULL at the file's end. */
static bool skip(Rows *rows, const char *ignored) {
    JsonText *json = rows->state;
    while (!json->rest || !*(json->rest += strspn(json->rest, ignored))) {
        char *line;
        size_t size;
        if (!lines_next(rows, &line, &size))
            return false;
        if (!(json->rest = line))
            break;
    }
    return true;
}

static bool cut_short(Rows *rows) {
    return error_set(&rows->error, _("the JSON is not closed; the file may be cut short"));
}

/* Copies the next object or string, however its lines are broken. */
static bool gather_element(Rows *rows) {
    JsonText *json = rows->state;
    buffer_truncate(&json->element, 0);
    int depth = 0;
    do {
        if (!skip(rows, ""))
            return false;
        if (!json->rest)
            return cut_short(rows);
        const char *start = json->rest;
        depth += (*start == '[' || *start == '{') - (*start == ']' || *start == '}');
        for (bool open = *json->rest++ == '"'; open && *json->rest; json->rest++) {
            open = *json->rest != '"';
            json->rest += *json->rest == '\\' && json->rest[1];
        }
        buffer_add(&json->element, start, json->rest - start);
        if (json->element.size > ROWS_MOST_BYTES)
            return rows_too_long(rows);
    } while (depth > 0 && depth <= JSON_MOST_DEPTH);
    return buffer_ok(&json->element, &rows->error);
}

/* The text of the next value, or NULL at the end. */
static bool next_value(Rows *rows, const char **text) {
    JsonText *json = rows->state;
    *text = NULL;
    for (;; json->rest++) {
        if (!skip(rows, json->place == PLACE_ARRAY ? " \t," : " \t"))
            return false;
        if (!json->rest)
            return json->place != PLACE_ARRAY || cut_short(rows);
        rows->line = rows->lines.number;
        if (json->place == PLACE_START && *json->rest == '[')
            json->place = PLACE_ARRAY;
        else if (json->place == PLACE_ARRAY && *json->rest == ']')
            json->place = PLACE_PAST_ARRAY;
        else
            break;
    }
    if (json->place == PLACE_PAST_ARRAY)
        return error_set(&rows->error, _("there is more after the JSON array; remove it"));
    if (json->place == PLACE_ARRAY)
        return gather_element(rows) && (*text = json->element.bytes);
    json->place = PLACE_LINES;
    if (strchr("{[,", json->rest[strlen(json->rest) - 1])) /* an object over several lines */
        return gather_element(rows) && (*text = json->element.bytes);
    *text = json->rest;
    json->rest = NULL;
    return true;
}

bool json_next_object(Rows *rows, cJSON **object) {
    JsonText *json = rows->state;
    const char *text;
    *object = NULL;
    if (!next_value(rows, &text) || (text && !quote_numbers(text, &json->line, &rows->error)))
        return false;
    if (!text)
        return true;
    bool in_array = json->place == PLACE_ARRAY;
    cJSON *value = cJSON_ParseWithOpts(json->line.bytes, NULL, true);
    if (cJSON_IsObject(value))
        return (*object = value);
    if (value && in_array && *text == '"' &&
        cJSON_AddItemToObjectCS(*object = cJSON_CreateObject(), "text", value))
        return true;
    cJSON_Delete(value);
    return in_array ? error_set(&rows->error, _("this is not a whole JSON object; correct it"))
                    : error_set(&rows->error,
                                _("this is not a whole JSON object; write one on each line"));
}
