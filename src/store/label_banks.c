/* Listing banks, adding questions to them and deleting them. */
#include "base/i18n.h"
#include "base/text.h"
#include "store/labels.h"
#include "store/query.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS_A_TRANSACTION = 2000 };

/* Keeps a bank's claim apart from the other users of CLAIM_OTHER. */
#define BANK_CLAIM(id) (((int64_t)1 << 38) + (id))

static bool select_banks(Workspace *workspace, const char *name, Arena *arena, BankInfo **banks,
                         int *count, Error *error) {
    ARRAY(BankInfo) found = {0};
    Query query = query_start(workspace,
                              "SELECT id, name, dataset, taxonomy, questions, rankings, created"
                              " FROM banks WHERE name = coalesce(?, name) ORDER BY id",
                              "t", name);
    while (query_row(&query)) {
        BankInfo bank = {query_int(&query, 0),
                         arena_text(arena, query_text(&query, 1)),
                         arena_text(arena, query_text(&query, 2)),
                         arena_text(arena, query_text(&query, 3)),
                         (int)query_int(&query, 4),
                         (int)query_int(&query, 5),
                         arena_text(arena, query_text(&query, 6))};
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

static bool find_id(Workspace *workspace, const char *name, int64_t *id, Error *error) {
    *id = 0;
    return query_integer(workspace, id, error, "SELECT id FROM banks WHERE name = ?", "t", name);
}

bool banks_exists(Workspace *workspace, const char *name, bool *exists, Error *error) {
    int64_t id;
    bool ok = find_id(workspace, name, &id, error);
    *exists = id;
    return ok;
}

static bool claim(Workspace *workspace, int64_t id, const char *name, Error *error) {
    return workspace_claim(workspace, CLAIM_OTHER, BANK_CLAIM(id)) ||
           error_set(error, _("questions are being added to the bank '%s'; try again afterwards"),
                     name);
}

/* Runs a statement that deletes some of a bank's rows until it finds none. */
static bool delete_in_steps(Workspace *workspace, const char *sql, int64_t id, Error *error) {
    for (int64_t deleted = 1; deleted;) {
        if (!workspace_begin(workspace, error))
            return false;
        bool ok = query_run(workspace, error, sql, "li", id, ROWS_A_TRANSACTION) &&
                  query_integer(workspace, &deleted, error, "SELECT changes()", "");
        if (!workspace_end(workspace, ok, error))
            return false;
    }
    return true;
}

static bool delete_hidden_questions(Workspace *workspace, int64_t id, Error *error) {
    return delete_in_steps(
        workspace,
        "DELETE FROM bank_questions WHERE rowid IN (SELECT rowid FROM bank_questions"
        " WHERE bank = ?1 AND number >= (SELECT questions FROM banks WHERE id = ?1) LIMIT ?2)",
        id, error);
}

static bool delete_hidden_bank(Workspace *workspace, int64_t id, Error *error) {
    return delete_hidden_questions(workspace, id, error) &&
           delete_in_steps(workspace,
                           "DELETE FROM decisions WHERE id IN"
                           " (SELECT id FROM decisions WHERE bank = ?1 LIMIT ?2)",
                           id, error) &&
           delete_in_steps(workspace,
                           "DELETE FROM bank_scores WHERE bank = ?1 AND question IN"
                           " (SELECT question FROM bank_scores WHERE bank = ?1 LIMIT ?2)",
                           id, error) &&
           delete_in_steps(workspace, "DELETE FROM banks WHERE id = ?1 AND name IS NULL AND ?2", id,
                           error);
}

/* Frees the hidden banks that nobody is filling. */
static bool sweep(Workspace *workspace, Error *error) {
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
    bool ok =
        banks_find(workspace, name, &arena, &bank, error) && claim(workspace, bank.id, name, error);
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
           workspace_end(workspace, hide(workspace, name, error), error) && sweep(workspace, error);
}

typedef struct {
    Workspace *workspace;
    BankAddition *addition;
    int64_t id;
    int stored;          /* questions that the bank had */
    Names ids;           /* of the addition's questions */
    bool *known;         /* by the addition's question: the bank has it */
    ARRAY(int) reworded; /* numbers of stored questions that give up their id */
} Adding;

static bool find_or_create(Adding *adding, Error *error) {
    const BankAddition *addition = adding->addition;
    return find_id(adding->workspace, addition->bank, &adding->id, error) &&
           (adding->id ||
            query_integer(adding->workspace, &adding->id, error,
                          "INSERT INTO banks (dataset, taxonomy) VALUES (?, ?) RETURNING id", "tt",
                          addition->dataset, addition->taxonomy)) &&
           claim(adding->workspace, adding->id, addition->bank, error);
}

static bool number_ids(Adding *adding, Error *error) {
    for (int i = 0; i < adding->addition->count; i++) {
        const char *id = adding->addition->questions[i].id;
        int number = names_add(&adding->ids, id);
        if (number < 0)
            return error_memory(error);
        if (number != i)
            return error_set(error,
                             _("two questions have the id '%s'; give each its own, or leave the "
                               "ids unread with --map id="),
                             id);
    }
    return (adding->known = calloc(adding->addition->count + 1, sizeof *adding->known)) ||
           error_memory(error);
}

static bool compare_with_stored(Adding *adding, Error *error) {
    const BankAddition *addition = adding->addition;
    Query query =
        query_start(adding->workspace, "SELECT id, text, number FROM bank_questions WHERE bank = ?",
                    "l", adding->id);
    bool ok = true;
    for (; ok && query_row(&query); adding->stored++) {
        int i = names_find(&adding->ids, query_text(&query, 0));
        if (i < 0)
            continue;
        adding->known[i] = !strcmp(addition->questions[i].text, query_text(&query, 1));
        if (!adding->known[i] && addition->reworded)
            ok = ARRAY_PUSH(adding->reworded, (int)query_int(&query, 2)) || error_memory(error);
        else if (!adding->known[i])
            ok = error_set(error,
                           _("the bank '%s' has another question with the id '%s'; change the "
                             "id, or use a new bank"),
                           addition->bank, addition->questions[i].id);
    }
    return query_finish(&query, error) && ok;
}

static bool insert_some(Adding *adding, int first, Error *error) {
    BankAddition *addition = adding->addition;
    Query query = query_start(adding->workspace,
                              "INSERT INTO bank_questions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", "");
    for (int i = first; i < addition->count && i < first + ROWS_A_TRANSACTION; i++) {
        const BankQuestion *question = &addition->questions[i];
        const char *const *cell = question->original.cell;
        if (!adding->known[i])
            query_repeat(&query, "litttttti", adding->id, adding->stored + addition->added++,
                         question->id, question->text, cell[0], cell[1], cell[2], question->source,
                         question->predicted);
    }
    return query_finish(&query, error);
}

static bool publish(Adding *adding, Error *error) {
    Workspace *workspace = adding->workspace;
    const char *name = adding->addition->bank;
    int64_t namesake;
    if (!find_id(workspace, name, &namesake, error))
        return false;
    if (namesake && namesake != adding->id)
        return error_set(error, _("the bank '%s' has just been created elsewhere; try again"),
                         name);
    Query rename = query_start(
        workspace,
        "UPDATE bank_questions SET id = id || '~' || number WHERE bank = ? AND number = ?", "");
    for (size_t i = 0; i < adding->reworded.count; i++)
        query_repeat(&rename, "li", adding->id, adding->reworded.items[i]);
    return query_finish(&rename, error) &&
           query_run(workspace, error, "UPDATE banks SET name = ?, questions = ? WHERE id = ?",
                     "til", name, adding->stored + adding->addition->added, adding->id);
}

static bool fill(Adding *adding, Progress *progress, Error *error) {
    Workspace *workspace = adding->workspace;
    if (!delete_hidden_questions(workspace, adding->id, error) ||
        !compare_with_stored(adding, error))
        return false;
    progress_begin(progress, _("storing questions"), adding->addition->count);
    for (int first = 0; first < adding->addition->count; first += ROWS_A_TRANSACTION)
        if (!progress_update(progress, first, error) || !workspace_begin(workspace, error) ||
            !workspace_end(workspace, insert_some(adding, first, error), error))
            return false;
    return workspace_begin(workspace, error) &&
           workspace_end(workspace, publish(adding, error), error);
}

bool banks_check_name(const char *name, Error *error) {
    size_t size = strlen(name);
    return (name[strspn(name, " ")] && size < BANK_NAME_SIZE && !strpbrk(name, "\t\n") &&
            text_is_utf8(name, size)) ||
           error_usage(error, _("a bank needs a name of one line, in UTF-8 and under %d bytes"),
                       BANK_NAME_SIZE);
}

bool banks_add(Workspace *workspace, BankAddition *addition, Progress *progress, Error *error) {
    addition->added = 0;
    if (!banks_check_name(addition->bank, error))
        return false;
    Adding adding = {.workspace = workspace, .addition = addition};
    bool ok = number_ids(&adding, error) && sweep(workspace, error) &&
              workspace_begin(workspace, error) &&
              workspace_end(workspace, find_or_create(&adding, error), error) &&
              fill(&adding, progress, error);
    if (adding.id)
        workspace_release(workspace, CLAIM_OTHER, BANK_CLAIM(adding.id));
    names_free(&adding.ids);
    free(adding.known);
    free(adding.reworded.items);
    return ok;
}

bool labels_stamp(Workspace *workspace, int64_t *stamp, Error *error) {
    return query_integer(workspace, stamp, error,
                         "SELECT (coalesce(sum(questions * id), 0) << 24) +"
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
                                   "t", path ? path : ""),
                         error);
}
