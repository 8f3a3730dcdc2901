/* Writing many new responses at once. */
#include "base/numeric.h"
#include "store/query.h"
#include "store/response_blocks.h"

enum { ROWS_A_STATEMENT = 64 };

/* A bit for each field that any of these rows has. Only those are bound. */
static unsigned fields_given(const ResponseRows *rows, size_t from) {
#define GIVEN_BIT(name, type, item, none, format)                                                  \
    | (unsigned)RESPONSE_GIVEN(response->name, none) << RESPONSE_FIELD_##name
    unsigned fields = 0;
    for (const Response *response = rows->items + from; response < rows->items + rows->count;
         response++)
        fields = fields RESPONSE_FIELDS(GIVEN_BIT);
    return fields;
}

/* Binding a number cannot fail, and NaN becomes NULL. An id of 0 is left to SQLite. Returns the
 * last place that it has filled. */
static int bind_response(sqlite3_stmt *statement, int at, int64_t id, const Response *response,
                         unsigned fields) {
    if (id)
        sqlite3_bind_int64(statement, ++at, id);
    else
        sqlite3_bind_null(statement, ++at);
    sqlite3_bind_int(statement, ++at, response->student);
    sqlite3_bind_int(statement, ++at, response->question);
    sqlite3_bind_int(statement, ++at, response->correct);
#define BIND(name, type, item, none, format)                                                       \
    if (fields >> RESPONSE_FIELD_##name & 1)                                                       \
        sqlite3_bind_double(statement, ++at,                                                       \
                            RESPONSE_GIVEN(response->name, none) ? (double)response->name : NAN);
    RESPONSE_FIELDS(BIND)
    return at;
}

static void add_insert(Buffer *sql, unsigned fields, int rows) {
    buffer_add_text(sql, "INSERT OR FAIL INTO responses (id, student, question, correct");
    for (int field = 0; field < RESPONSE_FIELD_COUNT; field++)
        if (fields >> field & 1)
            buffer_printf(sql, ", %s", response_field_name(field));
    for (int row = 0; row < rows; row++) {
        buffer_add_text(sql, row ? "), (?, ?, ?, ?" : ") VALUES (?, ?, ?, ?");
        for (int i = __builtin_popcount(fields); i > 0; i--)
            buffer_add_text(sql, ", ?");
    }
    buffer_add_text(sql, ")");
}

/* Writes the responses from `*done` on, `rows` to a statement, while that many are left. */
static bool insert_rows(Workspace *workspace, int64_t first, const ResponseRows *all, size_t *done,
                        int rows, Error *error) {
    int64_t last = 0; /* the id after it is SQLite's own choice, which saves a search */
    if (!query_integer(workspace, &last, error, "SELECT max(id) FROM responses", ""))
        return false;
    unsigned fields = fields_given(all, *done);
    Buffer sql = {0};
    add_insert(&sql, fields, rows);
    if (!buffer_ok(&sql, error)) {
        buffer_free(&sql);
        return false;
    }
    bool ok = true;
    Query insert = query_start(workspace, buffer_text(&sql), "");
    while (ok && insert.statement && *done + rows <= all->count) {
        for (int row = 0, at = 0; row < rows; row++) {
            int64_t id = first + (int64_t)*done;
            at = bind_response(insert.statement, at, id == last + 1 ? 0 : id,
                               &all->items[(*done)++], fields);
            last = MAX(last, id);
        }
        ok = query_repeat(&insert, "");
    }
    buffer_free(&sql);
    return query_finish(&insert, error) && ok;
}

bool responses_insert(Workspace *workspace, int64_t first, const ResponseRows *rows, Error *error) {
    size_t done = 0;
    return !rows->count ||
           (insert_rows(workspace, first, rows, &done, ROWS_A_STATEMENT, error) &&
            insert_rows(workspace, first, rows, &done, 1, error) &&
            response_blocks_write(workspace, first, rows->items, rows->count, error));
}
