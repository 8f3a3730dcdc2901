/* Listing and deleting banks, and the workspace's choice of tagger. */
#include "base/i18n.h"
#include "store/label_rows.h"
#include "store/query.h"

#include <stdlib.h>
#include <string.h>

/* Keeps a bank's claim apart from the other users of CLAIM_OTHER. */
#define BANK_CLAIM(id) (((int64_t)1 << 38) + (id))

static bool select_banks(Workspace *workspace, const char *name, Arena *arena, BankInfo **banks,
                         int *count, Error *error) {
    ARRAY(BankInfo) found = {0};
    Query query = query_start(workspace,
                              "SELECT id, name, dataset, taxonomy, questions, rankings, created,"
                              " revision, stale, tagged_by, applied"
                              " FROM banks WHERE name = coalesce(?, name) ORDER BY id",
                              "t", name);
    while (query_row(&query)) {
        BankInfo bank = {query_int(&query, 0),
                         arena_text(arena, query_text(&query, 1)),
                         arena_text(arena, query_text(&query, 2)),
                         arena_text(arena, query_text(&query, 3)),
                         (int)query_int(&query, 4),
                         (int)query_int(&query, 5),
                         arena_text(arena, query_text(&query, 6)),
                         (int)query_int(&query, 7),
                         query_int(&query, 8),
                         arena_text(arena, query_text(&query, 9)),
                         (int)query_int(&query, 10)};
        arena->failed |= !ARRAY_PUSH(found, bank);
    }
    *count = (int)found.count;
    *banks = found.count ? arena_copy(arena, found.items, found.count * sizeof **banks) : NULL;
    free(found.items);
    return query_finish(&query, error) && arena_ok(arena, error);
}

bool banks_list(Workspace *workspace, Arena *arena, BankInfo **banks, int *count, Error *error) {
    return select_banks(workspace, NULL, arena, banks, count, error);
}

bool banks_find(Workspace *workspace, const char *name, Arena *arena, BankInfo *bank,
                Error *error) {
    BankInfo *found;
    int count;
    if (!select_banks(workspace, name, arena, &found, &count, error))
        return false;
    if (!found)
        return error_set(error, _("there is no bank named '%s'; `ktlab banks` lists them"), name);
    *bank = *found;
    return true;
}

bool banks_find_id(Workspace *workspace, const char *name, int64_t *id, Error *error) {
    *id = 0;
    return query_integer(workspace, id, error, "SELECT id FROM banks WHERE name = ?", "t", name);
}

bool banks_exists(Workspace *workspace, const char *name, bool *exists, Error *error) {
    int64_t id;
    bool ok = banks_find_id(workspace, name, &id, error);
    *exists = id;
    return ok;
}

bool bank_claim(Workspace *workspace, int64_t id, const char *name, Error *error) {
    return workspace_claim(workspace, CLAIM_OTHER, BANK_CLAIM(id)) ||
           error_set(error, _("questions are being added to the bank '%s'; try again afterwards"),
                     name);
}

void bank_unclaim(Workspace *workspace, int64_t id) {
    workspace_release(workspace, CLAIM_OTHER, BANK_CLAIM(id));
}

/* Runs a statement that deletes some of a bank's rows until it finds none. */
static bool delete_in_steps(Workspace *workspace, const char *sql, int64_t id, Error *error) {
    for (int64_t deleted = 1; deleted;) {
        if (!workspace_begin(workspace, error))
            return false;
        bool ok = query_run(workspace, error, sql, "li", id, BANK_ROWS_A_TRANSACTION) &&
                  query_integer(workspace, &deleted, error, "SELECT changes()", "");
        if (!workspace_end(workspace, ok, error))
            return false;
    }
    return true;
}

bool bank_sweep_questions(Workspace *workspace, int64_t id, Error *error) {
    return delete_in_steps(
        workspace,
        "DELETE FROM bank_questions WHERE rowid IN (SELECT rowid FROM bank_questions"
        " WHERE bank = ?1 AND number >= (SELECT questions FROM banks WHERE id = ?1) LIMIT ?2)",
        id, error);
}

static bool delete_hidden_bank(Workspace *workspace, int64_t id, Error *error) {
    return bank_sweep_questions(workspace, id, error) &&
           delete_in_steps(workspace,
                           "DELETE FROM decisions WHERE id IN"
                           " (SELECT id FROM decisions WHERE bank = ?1 LIMIT ?2)",
                           id, error) &&
           delete_in_steps(workspace,
                           "DELETE FROM bank_scores WHERE bank = ?1 AND question IN"
                           " (SELECT question FROM bank_scores WHERE bank = ?1 LIMIT ?2)",
                           id, error) &&
           delete_in_steps(workspace, "DELETE FROM bank_columns WHERE bank = ?1 AND ?2", id,
                           error) &&
           delete_in_steps(workspace, "DELETE FROM term_changes WHERE bank = ?1 AND ?2", id,
                           error) &&
           delete_in_steps(workspace, "DELETE FROM banks WHERE id = ?1 AND name IS NULL AND ?2", id,
                           error);
}

bool banks_sweep(Workspace *workspace, Error *error) {
    for (int64_t after = 0;;) {
        int64_t id = 0, hidden = 0;
        if (!query_integer(workspace, &id, error,
                           "SELECT min(id) FROM banks WHERE name IS NULL AND id > ?", "l", after))
            return false;
        if (!id)
            return true;
        after = id;
        if (!workspace_claim(workspace, CLAIM_OTHER, BANK_CLAIM(id)))
            continue;
        bool ok = query_integer(workspace, &hidden, error,
                                "SELECT name IS NULL FROM banks WHERE id = ?", "l", id) &&
                  (!hidden || delete_hidden_bank(workspace, id, error));
        workspace_release(workspace, CLAIM_OTHER, BANK_CLAIM(id));
        if (!ok)
            return false;
    }
}

static bool hide(Workspace *workspace, const char *name, Error *error) {
    Arena arena = {0};
    BankInfo bank;
    bool ok = banks_find(workspace, name, &arena, &bank, error) &&
              bank_claim(workspace, bank.id, name, error);
    if (ok) {
        ok = query_run(workspace, error, "UPDATE banks SET name = NULL, questions = 0 WHERE id = ?",
                       "l", bank.id);
        workspace_release(workspace, CLAIM_OTHER, BANK_CLAIM(bank.id));
    }
    arena_free(&arena);
    return ok;
}

bool banks_delete(Workspace *workspace, const char *name, Progress *progress, Error *error) {
    progress_begin(progress, _("deleting"), 0);
    return workspace_begin(workspace, error) &&
           workspace_end(workspace, hide(workspace, name, error), error) &&
           banks_sweep(workspace, error);
}

bool labels_stamp(Workspace *workspace, int64_t *stamp, Error *error) {
    return query_integer(workspace, stamp, error,
                         "SELECT (coalesce(sum((questions + revision) * id), 0) << 24) +"
                         " (SELECT coalesce(max(id), 0) FROM decisions) FROM banks",
                         "");
}

bool labels_chosen_tagger(Workspace *workspace, Buffer *path, Error *error) {
    Query query = query_start(workspace, "SELECT path FROM chosen_tagger", "");
    if (query_row(&query))
        buffer_add_text(path, query_text(&query, 0));
    return query_finish(&query, error) && buffer_ok(path, error);
}

bool labels_choose_tagger(Workspace *workspace, const char *path, Error *error) {
    return workspace_begin(workspace, error) &&
           workspace_end(workspace,
                         query_run(workspace, error, "REPLACE INTO chosen_tagger VALUES (1, ?)",
                                   "t", path ? path : "") &&
                             query_run(workspace, error, "UPDATE banks SET stale = 1", ""),
                         error);
}
