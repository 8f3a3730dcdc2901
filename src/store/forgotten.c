#include "store/forgotten.h"

#include "base/i18n.h"
#include "base/text.h"
#include "store/query.h"

#include <xxhash.h>

/* Of the letters and digits, whatever their case; 0 for no text. */
static int64_t hash_words(const char *text, int64_t key) {
    uint64_t hash = 0;
    while (text && *text) {
        int32_t character = text_next(&text);
        if (character >= 'A' && character <= 'Z')
            character += 'a' - 'A';
        if (character != ' ' && character != 0x3000)
            hash = XXH3_64bits_withSeed(&character, sizeof character, hash + (uint64_t)key);
    }
    return (int64_t)hash;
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
                            "llll", dataset, hash_words(id, key), hash_words(name, key),
                            hash_words(group, key));
    *number = (int)found;
    return ok;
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
