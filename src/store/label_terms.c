#include "store/label_terms.h"

#include "store/label_rows.h"
#include "store/query.h"

#include <string.h>

const char *term_action_name(TermAction action) {
    static const char *const NAMES[TERM_ACTIONS] = {"add", "rename", "move", "merge", "undo"};
    return NAMES[action];
}

bool term_changes_load(Workspace *workspace, int64_t bank, Arena *arena, TermChanges *changes,
                       Error *error) {
    Query query =
        query_start(workspace,
                    "SELECT uid, annotator, time, action, term, target, name, was, became,"
                    " uid IN (SELECT term FROM term_changes WHERE bank = ?1 AND action = 'undo')"
                    " FROM term_changes WHERE bank = ?1 ORDER BY time, uid",
                    "l", bank);
    while (query_row(&query)) {
        TermChange change = {query_copy(&query, 0, arena), query_copy(&query, 1, arena),
                             query_copy(&query, 2, arena), TERM_ADD,
                             query_copy(&query, 4, arena), query_copy(&query, 5, arena),
                             query_copy(&query, 6, arena), query_copy(&query, 7, arena),
                             query_copy(&query, 8, arena), query_int(&query, 9)};
        while (change.action < TERM_UNDO &&
               strcmp(term_action_name(change.action), query_text(&query, 3)) != 0)
            change.action++;
        arena->failed |= !ARRAY_PUSH(*changes, change);
    }
    return query_finish(&query, error) && arena_ok(arena, error);
}

bool term_changes_add(Workspace *workspace, int64_t bank, const TermChange *change, Error *error) {
    return query_run(workspace, error,
                     "INSERT INTO term_changes (bank, uid, annotator, time, action, term, target, "
                     "name, was, became)"
                     " VALUES (?1, coalesce(?2, lower(hex(randomblob(12)))), ?3, "
                     "coalesce(?4, " TIME_AFTER("(SELECT max(time) FROM term_changes WHERE bank = "
                                                "?1)") "), ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT "
                                                       "(uid) DO NOTHING",
                     "lttttttttt", bank, change->uid, change->annotator, change->time,
                     term_action_name(change->action), change->term, change->target, change->name,
                     change->was, change->became) &&
           query_run(workspace, error,
                     "UPDATE banks SET revision = revision + 1, stale = 1, applied = 0 WHERE id = "
                     "? AND changes()",
                     "l", bank);
}
