/* Adding questions to a bank. They are hidden until one last commit counts them. */
#include "base/i18n.h"
#include "base/numeric.h"
#include "base/text.h"
#include "store/label_rows.h"
#include "store/query.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Workspace *workspace;
    BankAddition *addition;
    int64_t id;
    int stored; /* questions that the bank had */
    Names ids;  /* of the addition's questions */
    int *known; /* by the addition's question: 1 + its number in the bank, or 0 */
    Bank bank;  /* only its columns, with the new ones after the stored */
    int *given; /* by the bank's column: the addition's, or -1 */
    Buffer cells;
    Arena scratch;
    ARRAY(int) reworded; /* numbers of stored questions that give up their id */
} Adding;

static bool find_or_create(Adding *adding, Error *error) {
    const BankAddition *addition = adding->addition;
    return banks_find_id(adding->workspace, addition->bank, &adding->id, error) &&
           (adding->id ||
            query_integer(adding->workspace, &adding->id, error,
                          "INSERT INTO banks (dataset, taxonomy) VALUES (?, ?) RETURNING id", "tt",
                          addition->dataset, addition->taxonomy)) &&
           bank_claim(adding->workspace, adding->id, addition->bank, error);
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

/* A question is known by any wording that an edit gave it, too. */
static bool find_edited(Adding *adding, Error *error) {
    Query query = query_start(
        adding->workspace,
        "SELECT q.id, d.text, number FROM decisions d JOIN bank_questions q"
        " ON q.bank = d.bank AND number = question WHERE d.bank = ? AND d.text NOT NULL",
        "l", adding->id);
    while (query_row(&query)) {
        int i = names_find(&adding->ids, query_text(&query, 0));
        if (i >= 0 && !strcmp(adding->addition->questions[i].original_text, query_text(&query, 1)))
            adding->known[i] = 1 + (int)query_int(&query, 2);
    }
    return query_finish(&query, error);
}

static bool compare_with_stored(Adding *adding, Error *error) {
    const BankAddition *addition = adding->addition;
    Query query =
        query_start(adding->workspace, "SELECT id, text, number FROM bank_questions WHERE bank = ?",
                    "l", adding->id);
    bool ok = find_edited(adding, error);
    for (; ok && query_row(&query); adding->stored++) {
        int i = names_find(&adding->ids, query_text(&query, 0));
        if (i < 0 || adding->known[i])
            continue;
        if (!strcmp(addition->questions[i].original_text, query_text(&query, 1)))
            adding->known[i] = 1 + (int)query_int(&query, 2);
        else if (addition->reworded)
            ok = ARRAY_PUSH(adding->reworded, (int)query_int(&query, 2)) || error_memory(error);
        else
            ok = error_set(error,
                           _("the bank '%s' has another question with the id '%s'; change the "
                             "id, or use a new bank"),
                           addition->bank, addition->questions[i].id);
    }
    return query_finish(&query, error) && ok;
}

static bool match_columns(Adding *adding, Error *error) {
    const BankAddition *addition = adding->addition;
    Bank *bank = &adding->bank;
    bank->info.id = adding->id;
    if (!bank_load_columns(adding->workspace, bank, error))
        return false;
    size_t stored = bank->columns.count, most = stored + addition->column_count;
    if (!(adding->given = ARENA_NEW(&bank->storage, int, most + 1)))
        return error_memory(error);
    memset(adding->given, -1, most * sizeof *adding->given);
    for (int i = 0; i < addition->column_count; i++) {
        const OwnColumn *column = &addition->columns[i];
        size_t at = 0;
        while (at < stored && strcmp(bank->columns.items[at].heading, column->heading) != 0)
            at++;
        if (at == stored && !ARRAY_PUSH(bank->columns, *column))
            return error_memory(error);
        at = at == stored ? bank->columns.count - 1 : at;
        adding->given[at] = i;
        if (*column->part)
            bank->columns.items[at].part = column->part;
    }
    return true;
}

/* Leaves the question's cells in the bank's order. `stored` is what the bank has of it. */
static void arrange_cells(Adding *adding, const BankQuestion *question,
                          const BankQuestion *stored) {
    buffer_truncate(&adding->cells, 0);
    size_t used = 0;
    for (size_t at = 0; at < adding->bank.columns.count; at++) {
        const char *cell = question_cell(question, adding->given[at]),
                   *old = question_cell(stored, (int)at);
        cell = *old && !(*cell && adding->addition->renews_cells) ? old : cell;
        buffer_add(&adding->cells, cell, strlen(cell) + 1);
        used = *cell ? adding->cells.size : used;
    }
    buffer_truncate(&adding->cells, used);
}

static bool insert_some(Adding *adding, int first, int end, Error *error) {
    BankAddition *addition = adding->addition;
    Query query = query_start(
        adding->workspace,
        "INSERT INTO bank_questions (bank, number, id, text, verdict, categories, labels,"
        " topics, form, source, predicted, cells) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        "");
    for (int i = first; i < end; i++) {
        const BankQuestion *question = &addition->questions[i];
        if (adding->known[i])
            continue;
        arrange_cells(adding, question, &(BankQuestion){0});
        query_repeat(&query, "littttttttib", adding->id, adding->stored + addition->added++,
                     question->id, question->original_text, CELLS_OF(question->original),
                     question->source, question->predicted, buffer_text(&adding->cells),
                     adding->cells.size);
    }
    return query_finish(&query, error) && buffer_ok(&adding->cells, error);
}

/* Gives questions that the bank had the cells that they now come with. */
static bool renew_some(Adding *adding, int first, int end, Error *error) {
    Workspace *workspace = adding->workspace;
    Query read = query_start(workspace,
                             "SELECT cells FROM bank_questions WHERE bank = ? AND number = ?", "");
    bool ok = true, changed = false;
    for (int i = first; ok && i < end; i++) {
        if (!adding->known[i])
            continue;
        query_again(&read, "li", adding->id, adding->known[i] - 1);
        if (!query_row(&read))
            break;
        BankQuestion stored = {0};
        const void *cells = query_blob(&read, 0, &stored.cells_size);
        arena_reset(&adding->scratch);
        if (stored.cells_size &&
            !(stored.cells = arena_copy(&adding->scratch, cells, stored.cells_size)))
            break;
        const Buffer *now = &adding->cells;
        arrange_cells(adding, &adding->addition->questions[i], &stored);
        if (now->size == stored.cells_size &&
            (!now->size || !memcmp(now->bytes, stored.cells, now->size)))
            continue;
        changed = true;
        ok = query_run(workspace, error,
                       "UPDATE bank_questions SET cells = ? WHERE bank = ? AND number = ?", "bli",
                       buffer_text(now), now->size, adding->id, adding->known[i] - 1);
    }
    return query_finish(&read, error) && ok && buffer_ok(&adding->cells, error) &&
           arena_ok(&adding->scratch, error) &&
           (!changed ||
            query_run(workspace, error, "UPDATE banks SET revision = revision + 1 WHERE id = ?",
                      "l", adding->id));
}

static bool save_columns(Adding *adding, Error *error) {
    Query query =
        query_start(adding->workspace, "REPLACE INTO bank_columns VALUES (?, ?, ?, ?)", "");
    for (size_t at = 0; at < adding->bank.columns.count; at++) {
        const OwnColumn *column = &adding->bank.columns.items[at];
        query_repeat(&query, "litt", adding->id, (int)at, column->heading, column->part);
    }
    return query_finish(&query, error);
}

static bool publish(Adding *adding, Error *error) {
    Workspace *workspace = adding->workspace;
    const char *name = adding->addition->bank;
    int64_t namesake;
    if (!banks_find_id(workspace, name, &namesake, error))
        return false;
    if (namesake && namesake != adding->id)
        return error_set(error, _("the bank '%s' has just been created elsewhere; try again"),
                         name);
    Query rename = query_start(
        workspace,
        "UPDATE bank_questions SET id = id || '~' || number WHERE bank = ? AND number = ?", "");
    for (size_t i = 0; i < adding->reworded.count; i++)
        query_repeat(&rename, "li", adding->id, adding->reworded.items[i]);
    return query_finish(&rename, error) && save_columns(adding, error) &&
           query_run(workspace, error, "UPDATE banks SET name = ?, questions = ? WHERE id = ?",
                     "til", name, adding->stored + adding->addition->added, adding->id);
}

static bool in_steps(Adding *adding, bool (*step)(Adding *, int, int, Error *), Progress *progress,
                     Error *error) {
    Workspace *workspace = adding->workspace;
    int count = adding->addition->count;
    progress_begin(progress, _("storing questions"), count);
    for (int first = 0; first < count; first += BANK_ROWS_A_TRANSACTION) {
        int end = MIN(first + BANK_ROWS_A_TRANSACTION, count);
        if (!progress_update(progress, first, error) || !workspace_begin(workspace, error) ||
            !workspace_end(workspace, step(adding, first, end, error), error))
            return false;
    }
    return true;
}

static bool fill(Adding *adding, Progress *progress, Error *error) {
    Workspace *workspace = adding->workspace;
    const BankAddition *addition = adding->addition;
    return bank_sweep_questions(workspace, adding->id, error) &&
           compare_with_stored(adding, error) && match_columns(adding, error) &&
           in_steps(adding, insert_some, progress, error) && workspace_begin(workspace, error) &&
           workspace_end(workspace, publish(adding, error), error) &&
           (!addition->column_count || addition->added == addition->count ||
            in_steps(adding, renew_some, progress, error));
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
    bool ok = number_ids(&adding, error) && banks_sweep(workspace, error) &&
              workspace_begin(workspace, error) &&
              workspace_end(workspace, find_or_create(&adding, error), error) &&
              fill(&adding, progress, error);
    if (adding.id)
        bank_unclaim(workspace, adding.id);
    bank_free(&adding.bank);
    buffer_free(&adding.cells);
    arena_free(&adding.scratch);
    names_free(&adding.ids);
    free(adding.known);
    free(adding.reworded.items);
    return ok;
}
