/* JSON Lines, or one JSON array of objects. A first pass collects the keys, which become the
 * header. */
#include "base/i18n.h"
#include "formats/cells/values.h"
#include "formats/containers/container.h"

#include <cJSON.h>
#include <ctype.h>
#include <string.h>

enum { MOST_KEYS = 16384, MOST_DEPTH = 32, GLANCE_LINES = 10000 };

typedef struct {
    Names keys;
    Buffer line, cell;
    Buffer element;   /* of an array, gathered from its lines */
    const char *rest; /* of the line in which the last element ended */
    enum { PLACE_START, PLACE_LINES, PLACE_ARRAY, PLACE_PAST_ARRAY } place;
    bool header_given;
} Json;

/* Puts numbers in quotes, since cJSON would round a long id. Also refuses what it would cut. */
static bool quote_numbers(const char *text, Buffer *out, Error *error) {
    buffer_truncate(out, 0);
    for (int depth = 0; *text;) {
        const char *start = text++;
        bool number = *start == '-' || isdigit((unsigned char)*start);
        if (number)
            text += strspn(text, "0123456789+-.eE");
        for (bool open = *start == '"'; open && *text; text++) {
            if (!strncmp(text, "\\u0000", 6))
                return error_set(error, _("the text holds a zero character; remove it"));
            open = *text != '"';
            text += *text == '\\' && text[1];
        }
        depth += (*start == '[' || *start == '{') - (*start == ']' || *start == '}');
        if (depth > MOST_DEPTH)
            return error_set(error, _("the JSON is nested more than %d deep"), MOST_DEPTH);
        buffer_add(out, "\"", number);
        buffer_add(out, start, text - start);
        buffer_add(out, "\"", number);
    }
    return buffer_ok(out, error);
}

/* Moves `rest` to the next character that is not one of `ignored`; to NULL at the file's end. */
static bool skip(Rows *rows, const char *ignored) {
    Json *json = rows->state;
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
    return error_set(&rows->error, _("the JSON array is not closed; the file may be cut short"));
}

/* Copies the array's next object or string, however its lines are broken. */
static bool gather_element(Rows *rows) {
    Json *json = rows->state;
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
    } while (depth > 0);
    return buffer_ok(&json->element, &rows->error);
}

/* The text of the next value, or NULL at the end. */
static bool next_value(Rows *rows, const char **text) {
    Json *json = rows->state;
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
    *text = json->rest;
    json->rest = NULL;
    return true;
}

/* The next object, or NULL at the end. A string in an array stands for {"text": string}. */
static bool next_object(Rows *rows, cJSON **object) {
    Json *json = rows->state;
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

static bool open_json(Rows *rows) {
    Json *json = rows->state;
    while (!rows->source.glance || rows->lines.number < GLANCE_LINES) {
        cJSON *object;
        if (!next_object(rows, &object))
            return false;
        if (!object)
            break;
        bool ok = true;
        for (const cJSON *item = object->child; ok && item; item = item->next)
            ok = names_add(&json->keys, item->string) >= 0;
        cJSON_Delete(object);
        if (!ok)
            return error_memory(&rows->error);
        if (json->keys.count > MOST_KEYS)
            return error_set(&rows->error, _("the objects have more than %d keys"), MOST_KEYS);
    }
    json->rest = NULL;
    json->place = PLACE_START;
    return lines_open(rows);
}

static const char *scalar_text(const cJSON *item) {
    if (cJSON_IsBool(item))
        return cJSON_IsTrue(item) ? "true" : "false";
    if (cJSON_IsString(item))
        return item->valuestring;
    return item->child ? "{...}" : "";
}

static bool put_value(Rows *rows, int column, const cJSON *value) {
    Buffer *cell = &((Json *)rows->state)->cell;
    buffer_truncate(cell, 0);
    if (cJSON_IsArray(value) && !value->child && rows->source.empty_list)
        buffer_add_text(cell, rows->source.empty_list);
    else if (cJSON_IsArray(value))
        for (const cJSON *item = value->child; item; item = item->next)
            concepts_join(cell, scalar_text(item));
    else
        buffer_add_text(cell, scalar_text(value));
    return buffer_ok(cell, &rows->error) && rows_put(rows, column, cell->bytes, cell->size);
}

static bool next_json(Rows *rows) {
    Json *json = rows->state;
    bool ok = true;
    if (!json->header_given) {
        json->header_given = true;
        rows->line = 1;
        for (int i = 0; ok && i < json->keys.count; i++)
            ok = rows_put(rows, i, json->keys.text[i], strlen(json->keys.text[i]));
        return ok;
    }
    cJSON *object;
    if (!next_object(rows, &object))
        return false;
    rows->ended = !object;
    rows->unterminated = false;
    ok = !json->keys.count || rows_put(rows, json->keys.count - 1, "", 0);
    for (const cJSON *item = object ? object->child : NULL; ok && item; item = item->next) {
        int column = names_find(&json->keys, item->string);
        ok = column < 0 || put_value(rows, column, item);
    }
    cJSON_Delete(object);
    return ok;
}

static void close_json(Rows *rows) {
    Json *json = rows->state;
    names_free(&json->keys);
    buffer_free(&json->line);
    buffer_free(&json->cell);
    buffer_free(&json->element);
}

const Container JSON_CONTAINER = {sizeof(Json), open_json, next_json, close_json};
