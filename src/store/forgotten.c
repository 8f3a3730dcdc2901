#include "store/forgotten.h"

#include "base/i18n.h"
#include "base/text.h"
#include "store/query.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

/* Without regard to spaces and the case of ASCII letters; 0 for no text. */
static int64_t hash_until(const char *text, const char *end, int64_t key) {
    uint64_t hash = 0;
    while (text < end) {
        int32_t character = text_next(&text);
        if (character >= 'A' && character <= 'Z')
            character += 'a' - 'A';
        if (character != ' ' && character != 0x3000)
            hash = XXH3_64bits_withSeed(&character, sizeof character, hash + (uint64_t)key);
    }
    return (int64_t)hash;
}

static int64_t hash_words(const char *text, int64_t key) {
    return text ? hash_until(text, text + strlen(text), key) : 0;
}

/* Without the class that tells "1 (5B)" from "1": which of them has it depends on who came first.
 */
static int64_t hash_id(const char *id, const char *group, int64_t key) {
    size_t size = strlen(id), class_size = group ? strlen(group) : 0,
           tail = class_size + strlen(" ()");
    bool qualified = class_size && size > tail && !strncmp(id + size - tail, " (", 2) &&
                     !strncmp(id + size - tail + 2, group, class_size);
    return hash_until(id, id + size - (qualified ? tail : 0), key);
}

static bool read_key(Workspace *workspace, int64_t *key, Error *error) {
    *key = 0;
    return query_integer(workspace, key, error, "SELECT key FROM pseudonym_key", "");
}

bool forgotten_find(Workspace *workspace, int64_t dataset, const char *id, const char *name,
                    const char *group, int *number, Error *error) {
    int64_t key, found = -1;
    bool ok = read_key(workspace, &key, error) &&
              query_integer(workspace, &found, error,
                            "SELECT number FROM forgotten WHERE dataset = ?1 AND CASE"
                            " WHEN id_hash = ?2 AND name_hash AND ?3 THEN name_hash = ?3"
                            /* A file without ids has names in their place. */
                            " ELSE (id_hash = ?2 OR (NOT ?3 AND name_hash = ?2)"
                            "  OR (NOT name_hash AND id_hash = ?3))"
                            " AND (NOT class_hash OR NOT ?4 OR class_hash = ?4) END",
                            "llll", dataset, hash_id(id, group, key), hash_words(name, key),
                            hash_words(group, key));
    *number = (int)found;
    return ok;
}

bool forgotten_refuse(Workspace *workspace, int64_t dataset, const char *id, const char *name,
                      const char *group, Error *error) {
    int number;
    return forgotten_find(workspace, dataset, id, name, group, &number, error) &&
           (number < 0 ||
            error_set(
                error,
                _("the student '%s' was forgotten; 'ktlab dataset readmit' lets them in again"),
                id));
}

static bool readmit(Workspace *workspace, int64_t dataset, const char *id, Error *error) {
    int64_t key;
    return read_key(workspace, &key, error) &&
           query_run(workspace, error,
                     "DELETE FROM forgotten WHERE dataset = ?1 AND ?2 IN (id_hash, name_hash)",
                     "ll", dataset, hash_words(id, key)) &&
           (sqlite3_changes64(workspace->db) ||
            error_set(error, _("no student with the id '%s' has been forgotten"), id));
}

bool forgotten_readmit(Workspace *workspace, int64_t dataset, const char *id, Error *error) {
    return workspace_begin(workspace, error) &&
           workspace_end(workspace, readmit(workspace, dataset, id, error), error);
}

void forgotten_stand_in(int number, char text[static 32]) {
    snprintf(text, 32, "[#%d]", number + 1);
}

bool forgotten_remember(Workspace *workspace, int64_t dataset, int student, Error *error) {
    int64_t key;
    if (!read_key(workspace, &key, error))
        return false;
    Query rows = query_start(
        workspace,
        "SELECT number, id, name, class FROM students WHERE dataset = ?1 AND number = ?2 UNION ALL"
        " SELECT former, id, name, NULL FROM student_aliases WHERE dataset = ?1 AND student = ?2",
        "li", dataset, student);
    Query put = query_start(workspace, "REPLACE INTO forgotten VALUES (?, ?, ?, ?, ?)", "");
    while (query_row(&rows))
        query_repeat(&put, "lllll", dataset, query_int(&rows, 0),
                     hash_id(query_text(&rows, 1), query_text(&rows, 3), key),
                     hash_words(query_text(&rows, 2), key), hash_words(query_text(&rows, 3), key));
    bool ok = query_finish(&put, error);
    return query_finish(&rows, error) && ok;
}
