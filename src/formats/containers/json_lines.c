/* JSON Lines, or one JSON array of objects. A first pass collects the keys, which become the
 * header. Where the source asks for it, an object that holds a list of records gives a row for each
 * record, with the object's other keys repeated. */
#include "base/i18n.h"
#include "formats/cells/values.h"
#include "formats/containers/json_text.h"

#include <string.h>

enum { MOST_KEYS = 16384, GLANCE_LINES = 10000 };

/* An object whose keys go into the row: the outermost one, or a record of the level above. */
typedef struct {
    const cJSON *record;
    const cJSON *list; /* its member that holds the next level's records, or NULL */
} Level;

typedef struct {
    JsonText text;
    cJSON *object;
    Level levels[JSON_MOST_DEPTH + 1];
    int depth;       /* how many levels the row has */
    Buffer path;     /* the key in hand, after those above it */
    bool collecting; /* the keys, in the first pass */
    int listed;      /* the column of the list in `cell`, or -1 */
    size_t row_bytes;
    Names keys;
    Buffer cell;
    bool header_given;
} Json;

/* Adds a key to the path, and returns the size to cut it back to. */
static size_t enter(Json *json, const char *key) {
    size_t size = json->path.size;
    buffer_add(&json->path, ".", size > 0);
    buffer_add_text(&json->path, key);
    return size;
}

/* Whether the member is a list of records, or py-irt's "responses": {question: mark}. */
static bool holds_records(Rows *rows, const cJSON *member) {
    Json *json = rows->state;
    if (cJSON_IsObject(member))
        return !strcmp(member->string, "responses") && member->child;
    if (!cJSON_IsArray(member) || !cJSON_IsObject(member->child))
        return false;
    bool holds = false;
    size_t outer = enter(json, member->string);
    for (const cJSON *key = member->child->child; key && !holds; key = key->next) {
        size_t size = enter(json, key->string);
        holds = rows->source.starts_rows(rows->source.context, buffer_text(&json->path));
        for (const cJSON *inner = key->child; inner && inner->string; inner = inner->next) {
            size_t middle = enter(json, inner->string);
            holds |= rows->source.starts_rows(rows->source.context, buffer_text(&json->path));
            buffer_truncate(&json->path, middle);
        }
        buffer_truncate(&json->path, size);
    }
    buffer_truncate(&json->path, outer);
    return holds;
}

/* Makes the record the next level, and the first record of each list below it the rest. */
static void descend(Rows *rows, const cJSON *record) {
    Json *json = rows->state;
    buffer_truncate(&json->path, 0);
    for (int i = 0; i < json->depth; i++)
        enter(json, json->levels[i].list->string);
    while (record) {
        const cJSON *list =
            rows->source.starts_rows && cJSON_IsObject(record) ? record->child : NULL;
        while (list && !(list->child && holds_records(rows, list)))
            list = list->next;
        json->levels[json->depth++] = (Level){record, list};
        if (list)
            enter(json, list->string);
        record = list ? list->child : NULL;
    }
}

/* Steps to the next row. At the end there is no object. */
static bool next_record(Rows *rows) {
    Json *json = rows->state;
    while (json->depth > 1) {
        const cJSON *next = json->levels[--json->depth].record->next;
        if (next) {
            descend(rows, next);
            return true;
        }
    }
    cJSON_Delete(json->object);
    json->depth = 0;
    bool ok = json_next_object(rows, &json->object);
    descend(rows, ok ? json->object : NULL);
    return ok;
}

/* Adds the text to the cell of the key in hand; as one of a list, if `listed`. */
static bool put_text(Rows *rows, const char *text, bool listed) {
    Json *json = rows->state;
    if (json->collecting)
        return (names_add(&json->keys, buffer_text(&json->path)) >= 0 ||
                error_memory(&rows->error)) &&
               (json->keys.count <= MOST_KEYS ||
                error_set(&rows->error, _("the objects have more than %d keys"), MOST_KEYS));
    int column = names_find(&json->keys, buffer_text(&json->path));
    if (column < 0 || !listed)
        return column < 0 || rows_put(rows, column, text, strlen(text));
    if (column != json->listed) {
        buffer_truncate(&json->cell, 0);
        buffer_add_text(&json->cell, rows->cells.items[column]);
        json->row_bytes += json->cell.size;
    }
    json->listed = column;
    concepts_join(&json->cell, text);
    return buffer_ok(&json->cell, &rows->error) &&
           (json->row_bytes <= ROWS_MOST_BYTES || rows_too_long(rows));
}

static const char *scalar_text(const cJSON *item) {
    if (cJSON_IsBool(item))
        return cJSON_IsTrue(item) ? "true" : "false";
    if (cJSON_IsString(item))
        return item->valuestring;
    return item->child ? "{...}" : "";
}

static bool is_nested(const cJSON *value) {
    bool nested = cJSON_IsObject(value) && value->child;
    for (const cJSON *item = value->child; item; item = item->next)
        nested |= cJSON_IsObject(item) || cJSON_IsArray(item);
    return nested;
}

static bool put_nested(Rows *rows, const cJSON *value) {
    if (((Json *)rows->state)->collecting)
        return put_text(rows, "", false);
    char *text = cJSON_PrintUnformatted(value);
    bool ok = text ? put_text(rows, text, false) : error_memory(&rows->error);
    cJSON_free(text);
    return ok;
}

static bool put_value(Rows *rows, const cJSON *value, bool listed);

// NOLINTNEXTLINE(misc-no-recursion): as deep as JSON_MOST_DEPTH
static bool put_members(Rows *rows, const cJSON *object, const cJSON *except, bool listed) {
    Json *json = rows->state;
    bool ok = true;
    for (const cJSON *member = object->child; ok && member; member = member->next) {
        size_t size = enter(json, member->string);
        ok = member == except || put_value(rows, member, listed);
        if (ok && json->listed >= 0)
            ok = rows_put(rows, json->listed, json->cell.bytes, json->cell.size);
        json->listed = -1;
        buffer_truncate(&json->path, size);
    }
    return ok;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as JSON_MOST_DEPTH
static bool put_value(Rows *rows, const cJSON *value, bool listed) {
    if (rows->source.nested_as_text && is_nested(value))
        return put_nested(rows, value);
    if (cJSON_IsObject(value) && rows->source.starts_rows)
        return put_members(rows, value, NULL, listed);
    if (!cJSON_IsArray(value) || listed)
        return put_text(rows, scalar_text(value), listed);
    if (!value->child)
        return put_text(rows, rows->source.empty_list ? rows->source.empty_list : "", false);
    bool ok = true;
    for (const cJSON *item = value->child; ok && item; item = item->next)
        ok = put_value(rows, item, true);
    return ok;
}

static bool put_named(Rows *rows, const char *key, const char *text) {
    Json *json = rows->state;
    size_t size = enter(json, key);
    bool ok = put_text(rows, text, false);
    buffer_truncate(&json->path, size);
    return ok;
}

static bool put_row(Rows *rows) {
    Json *json = rows->state;
    bool ok = true;
    json->listed = -1;
    json->row_bytes = 0;
    buffer_truncate(&json->path, 0);
    for (const Level *level = json->levels; ok && level < json->levels + json->depth; level++) {
        const cJSON *record = level->record;
        ok = (!record->string || put_named(rows, "question", record->string)) &&
             (cJSON_IsObject(record) ? put_members(rows, record, level->list, false)
                                     : put_named(rows, "score", scalar_text(record)));
        if (level->list)
            enter(json, level->list->string);
    }
    return ok && buffer_ok(&json->path, &rows->error);
}

static bool open_json(Rows *rows) {
    Json *json = rows->state;
    json->collecting = true;
    while (!rows->source.glance || rows->lines.number < GLANCE_LINES || !json->keys.count) {
        if (!next_record(rows) || !put_row(rows))
            return false;
        if (!json->object)
            break;
    }
    json->collecting = false;
    json->depth = 0;
    json->text.rest = NULL;
    json->text.place = PLACE_START;
    return lines_open(rows);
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
    if (!next_record(rows))
        return false;
    rows->ended = !json->object;
    rows->unterminated = false;
    return (!json->keys.count || rows_put(rows, json->keys.count - 1, "", 0)) && put_row(rows);
}

static void close_json(Rows *rows) {
    Json *json = rows->state;
    cJSON_Delete(json->object);
    buffer_free(&json->path);
    names_free(&json->keys);
    buffer_free(&json->text.line);
    buffer_free(&json->cell);
    buffer_free(&json->text.element);
}

const Container JSON_CONTAINER = {sizeof(Json), open_json, next_json, close_json};
