/* JSON Lines: an object a line. A first pass collects the keys, which become the header. */
#include "base/i18n.h"
#include "formats/containers/container.h"
#include "formats/values.h"

#include <cJSON.h>
#include <ctype.h>
#include <string.h>

enum { MOST_KEYS = 16384, MOST_DEPTH = 32, GLANCE_LINES = 10000 };

typedef struct {
    Names keys;
    Buffer line, cell;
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

/* The next object, or NULL at the end. */
static bool next_object(Rows *rows, cJSON **object) {
    Json *json = rows->state;
    char *line;
    size_t size;
    *object = NULL;
    do {
        if (!lines_next(rows, &line, &size))
            return false;
    } while (line && !line[strspn(line, " \t")]);
    if (!line)
        return true;
    rows->line = rows->lines.number;
    if (!quote_numbers(line, &json->line, &rows->error))
        return false;
    *object = cJSON_ParseWithOpts(json->line.bytes, NULL, true);
    if (cJSON_IsObject(*object))
        return true;
    cJSON_Delete(*object);
    return error_set(&rows->error, _("this is not a whole JSON object; write one on each line"));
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
}

const Container JSON_CONTAINER = {sizeof(Json), open_json, next_json, close_json};
