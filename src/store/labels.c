/* A bank in memory, and the record of decisions from which its current labels follow. */
#include "store/labels.h"

#include "base/i18n.h"
#include "store/label_rows.h"
#include "store/query.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SCORES_A_TRANSACTION = 5000 };

static const char *const DECISION_NAMES[DECISION_KINDS] = {N_("accept"), N_("correct"), N_("blind"),
                                                           N_("settle"), N_("skip"),    N_("note"),
                                                           N_("edit"),   N_("undo")};

const char *decision_name(DecisionKind kind) {
    return DECISION_NAMES[kind];
}

bool labels_empty(const Labels *labels) {
    for (int i = 0; i < LABEL_CELLS; i++)
        if (*labels->cell[i])
            return false;
    return true;
}

bool labels_equal(const Labels *a, const Labels *b) {
    for (int i = 0; i < LABEL_CELLS; i++)
        if (strcmp(a->cell[i], b->cell[i]) != 0)
            return false;
    return true;
}

bool question_trusted(const BankQuestion *question) {
    return question->decided || (!question->predicted && !labels_empty(&question->original));
}

const char *question_cell(const BankQuestion *question, int column) {
    for (size_t at = 0; column >= 0 && at < question->cells_size;
         at += strlen(question->cells + at) + 1)
        if (!column--)
            return question->cells + at;
    return "";
}

Labels bank_stored_labels(const Bank *bank, const Labels *labels) {
    Labels stored = NO_LABELS;
    const CellSpelling *spelling = &bank->spelling;
    for (int i = 0; i < LABEL_CELLS; i++)
        if (labels->cell[i] && *labels->cell[i])
            stored.cell[i] = spelling->context
                                 ? spelling->stored(spelling->context, labels->cell[i])
                                 : labels->cell[i];
    return stored;
}

static const char *read_word(Bank *bank, Query *query, int column) {
    int word = names_add(&bank->words, query_text(query, column));
    bank->storage.failed |= word < 0;
    return word < 0 ? "" : bank->words.text[word];
}

static Labels read_labels(Bank *bank, Query *query, int column) {
    Labels labels;
    const CellSpelling *spelling = &bank->spelling;
    for (int i = 0; i < LABEL_CELLS; i++) {
        const char *cell = query_text(query, column + i);
        labels.cell[i] = !*cell              ? ""
                         : spelling->context ? spelling->shown(spelling->context, cell)
                                             : read_word(bank, query, column + i);
    }
    return labels;
}

static const char *read_text(Bank *bank, Query *query, int column) {
    const char *text = arena_text(&bank->storage, query_text(query, column));
    return text ? text : "";
}

static bool damaged(const Bank *bank, Error *error) {
    return error_set(error, _("the bank '%s' is damaged; restore the workspace from a backup"),
                     bank->info.name);
}

/* The last word counts. A blind label is a second opinion, and only fills a gap. */
static void replay(BankQuestion *question) {
    question->decided = NULL;
    question->text = question->original_text;
    for (Decision *decision = question->history; decision; decision = decision->next)
        for (Decision *other = question->history; decision->undoes && other; other = other->next)
            other->undone |= !strcmp(other->uid, decision->undoes);
    for (const Decision *decision = question->history; decision; decision = decision->next) {
        if (decision_labels(decision) &&
            (decision->kind != DECISION_BLIND || !question_trusted(question)))
            question->decided = decision;
        if (decision->text && !decision->undone)
            question->text = decision->text;
    }
    question->current = question->decided ? question->decided->labels : question->original;
}

static bool add_decision(Bank *bank, Query *query, Error *error) {
    Decision read = {.uid = read_text(bank, query, 1),
                     .number = (int)bank->decisions.count,
                     .question = (int)query_int(query, 2),
                     .annotator = read_word(bank, query, 3),
                     .time = read_text(bank, query, 4),
                     .labels = read_labels(bank, query, 6),
                     .note = read_word(bank, query, 11),
                     .undoes = query_copy(query, 12, &bank->storage),
                     .text = query_copy(query, 13, &bank->storage),
                     .batch = query_int(query, 14)};
    const char *action = read_word(bank, query, 5);
    Decision *decision = ARENA_NEW(&bank->storage, Decision, 1);
    if (!arena_ok(&bank->storage, error) || query->code != SQLITE_ROW)
        return error_memory(error);
    while (read.kind < DECISION_KINDS && strcmp(DECISION_NAMES[read.kind], action) != 0)
        read.kind++;
    if (read.kind == DECISION_KINDS || (size_t)read.question >= bank->questions.count)
        return damaged(bank, error);
    if (!ARRAY_PUSH(bank->decisions, decision))
        return error_memory(error);
    BankQuestion *question = &bank->questions.items[read.question];
    Decision **link = &question->history;
    while (*link && strcmp((*link)->time, read.time) <= 0)
        link = &(*link)->next;
    read.next = *link;
    *decision = read;
    *link = decision;
    replay(question);
    bank->edited |= read.text != NULL;
    bank->last_decision = query_int(query, 0);
    return true;
}

/* Decisions on questions that came after the load are left for the next one. */
static bool read_decisions(Workspace *workspace, Bank *bank, Error *error) {
    Query query =
        query_start(workspace,
                    "SELECT id, uid, question, annotator, time, action, verdict, categories,"
                    " labels, topics, form, note, undoes, text, batch FROM decisions"
                    " WHERE bank = ? AND id > ? AND question < ? ORDER BY id",
                    "lli", bank->info.id, bank->last_decision, bank->info.questions);
    bool ok = true;
    while (ok && query_row(&query))
        ok = add_decision(bank, &query, error);
    return query_finish(&query, error) && ok;
}

static QuestionScore read_score(Bank *bank, Query *query, int column) {
    QuestionScore score = {(float)query_real(query, column), (float)query_real(query, column + 1),
                           read_labels(bank, query, column + 5),
                           .twin = (int)query_int(query, column + 2),
                           .similarity = (float)query_real(query, column + 3)};
    size_t size;
    const void *sure = query_blob(query, column + 4, &size);
    if (size == sizeof score.sure)
        memcpy(score.sure, sure, size);
    return score;
}

static bool add_question(Bank *bank, Query *query, Error *error) {
    int number = names_add(&bank->ids, query_text(query, 0));
    BankQuestion question = {.original_text = read_text(bank, query, 1),
                             .original = read_labels(bank, query, 2),
                             .source = read_word(bank, query, 7),
                             .predicted = query_int(query, 8),
                             .score = read_score(bank, query, 10)};
    const void *cells = query_blob(query, 9, &question.cells_size);
    if (question.cells_size)
        question.cells = arena_copy(&bank->storage, cells, question.cells_size);
    if (number < 0 || bank->storage.failed)
        return error_memory(error);
    if ((size_t)number != bank->questions.count || question.score.twin >= bank->info.questions)
        return damaged(bank, error);
    question.id = bank->ids.text[number];
    question.text = question.original_text;
    question.current = question.original;
    return ARRAY_PUSH(bank->questions, question) || error_memory(error);
}

static bool read_questions(Workspace *workspace, Bank *bank, Progress *progress, Error *error) {
    progress_begin(progress, _("loading questions"), bank->info.questions);
    Query query = query_start(
        workspace,
        "SELECT id, text, q.verdict, q.categories, q.labels, q.topics, q.form, source, predicted,"
        " cells, error, uncertainty, coalesce(twin, -1), similarity, sure,"
        " s.verdict, s.categories, s.labels, s.topics, s.form"
        " FROM bank_questions q LEFT JOIN bank_scores s ON s.bank = q.bank AND question = number"
        " WHERE q.bank = ? AND number < ? ORDER BY number",
        "li", bank->info.id, bank->info.questions);
    bool ok = true;
    while (ok && query_row(&query))
        ok = add_question(bank, &query, error) &&
             progress_update(progress, (int64_t)bank->questions.count, error);
    return query_finish(&query, error) && ok &&
           (bank->questions.count == (size_t)bank->info.questions || damaged(bank, error));
}

bool bank_load_columns(Workspace *workspace, Bank *bank, Error *error) {
    Query query = query_start(
        workspace, "SELECT heading, part FROM bank_columns WHERE bank = ? ORDER BY number", "l",
        bank->info.id);
    while (query_row(&query)) {
        OwnColumn column = {read_text(bank, &query, 0), read_text(bank, &query, 1)};
        bank->storage.failed |= !ARRAY_PUSH(bank->columns, column);
    }
    return query_finish(&query, error) && arena_ok(&bank->storage, error);
}

bool bank_load(Workspace *workspace, Bank *bank, Progress *progress, Error *error) {
    return bank_load_columns(workspace, bank, error) &&
           read_questions(workspace, bank, progress, error) &&
           read_decisions(workspace, bank, error);
}

bool bank_refresh(Workspace *workspace, Bank *bank, bool *outdated, Error *error) {
    BankInfo *info = &bank->info;
    Query query = query_start(workspace,
                              "SELECT questions = ? AND rankings = ?, stale FROM banks"
                              " WHERE id = ? AND name NOT NULL AND revision = ?",
                              "iili", info->questions, info->rankings, info->id, info->revision);
    bool same_terms = query_row(&query);
    *outdated = !same_terms || !query_int(&query, 0);
    if (!*outdated && !workspace->read_only)
        info->stale = query_int(&query, 1);
    return query_finish(&query, error) && (!same_terms || read_decisions(workspace, bank, error));
}

void bank_free(Bank *bank) {
    names_free(&bank->ids);
    names_free(&bank->words);
    free(bank->columns.items);
    free(bank->questions.items);
    free(bank->decisions.items);
    arena_free(&bank->storage);
    *bank = (Bank){0};
}

static bool still_there(Workspace *workspace, const Bank *bank, Error *error) {
    int64_t named = 0;
    return query_integer(workspace, &named, error, "SELECT name NOT NULL FROM banks WHERE id = ?",
                         "l", bank->info.id) &&
           (named || error_set(error, _("the bank '%s' has been deleted"), bank->info.name));
}

/* A new decision is dated after the others on its question, whatever the clock says. */
static bool insert_decisions(Workspace *workspace, Bank *bank, const Decision *decisions, int count,
                             Error *error) {
    int64_t batch = 0;
    if (!still_there(workspace, bank, error) || !read_decisions(workspace, bank, error) ||
        (count > 1 && !query_integer(workspace, &batch, error, "SELECT random() | 1", "")))
        return false;
    Query query = query_start(
        workspace,
        "INSERT INTO decisions (uid, bank, question, annotator, time, action, verdict, categories,"
        " labels, topics, form, note, undoes, text, batch)"
        " VALUES (coalesce(?, lower(hex(randomblob(12)))), ?, ?, ?, coalesce(?, " TIME_AFTER(
            "?") "),"
                 " ?, ?, ?, ?, ?, ?, coalesce(?, ''), ?, ?, ?) ON CONFLICT (uid) DO NOTHING",
        "");
    for (const Decision *decision = decisions; decision < decisions + count; decision++) {
        const char *latest = "";
        for (const Decision *d = bank->questions.items[decision->question].history; d; d = d->next)
            latest = d->time;
        Labels labels = bank_stored_labels(bank, &decision->labels);
        query_repeat(&query, "tlittttttttttttl", decision->uid, bank->info.id, decision->question,
                     decision->annotator, decision->time, latest, decision_name(decision->kind),
                     CELLS_OF(labels), decision->note, decision->undoes, decision->text,
                     decision->uid ? decision->batch : batch);
    }
    return query_finish(&query, error) && arena_ok(&bank->storage, error);
}

bool bank_record(Workspace *workspace, Bank *bank, const Decision *decisions, int count,
                 Error *error) {
    return workspace_begin(workspace, error) &&
           workspace_end(workspace, insert_decisions(workspace, bank, decisions, count, error),
                         error) &&
           read_decisions(workspace, bank, error);
}

static bool update_predictions(Workspace *workspace, Bank *bank, const int *questions, int count,
                               const char *tagged_by, Error *error) {
    Query query = query_start(workspace,
                              "UPDATE bank_questions SET verdict = ?, categories = ?, labels = ?,"
                              " topics = ?, form = ? WHERE bank = ? AND number = ?",
                              "");
    for (int i = 0; i < count; i++) {
        Labels labels = bank_stored_labels(bank, &bank->questions.items[questions[i]].original);
        query_repeat(&query, "tttttli", CELLS_OF(labels), bank->info.id, questions[i]);
    }
    return query_finish(&query, error) && arena_ok(&bank->storage, error) &&
           query_run(workspace, error,
                     "UPDATE banks SET tagged_by = ?1, revision = revision + ?2, stale = stale OR "
                     "?2 WHERE id = ?3",
                     "til", tagged_by, count > 0, bank->info.id);
}

bool bank_save_predictions(Workspace *workspace, Bank *bank, const int *questions, int count,
                           const char *tagged_by, Error *error) {
    bool ok = workspace_begin(workspace, error) &&
              workspace_end(workspace,
                            update_predictions(workspace, bank, questions, count, tagged_by, error),
                            error);
    bank->info.revision += ok && count;
    return ok;
}

bool bank_save_applied(Workspace *workspace, const Bank *bank, Error *error) {
    return query_run(workspace, error, "UPDATE banks SET applied = ? WHERE id = ? AND revision = ?",
                     "ili", (int)bank->decisions.count, bank->info.id, bank->info.revision);
}

static bool save_some_scores(Workspace *workspace, Bank *bank, int first, Error *error) {
    if (!still_there(workspace, bank, error))
        return false;
    Query query = query_start(
        workspace,
        "REPLACE INTO bank_scores (bank, question, error, uncertainty, verdict, categories, labels,"
        " topics, form, twin, similarity, sure) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, -1), "
        "?, ?)",
        "");
    int number = first;
    for (; number < bank->info.questions && number < first + SCORES_A_TRANSACTION; number++) {
        const QuestionScore *score = &bank->questions.items[number].score;
        Labels labels = bank_stored_labels(bank, &score->suggested);
        query_repeat(&query, "liddtttttidb", bank->info.id, number, score->error,
                     score->uncertainty, CELLS_OF(labels), score->twin, score->similarity,
                     score->sure, sizeof score->sure);
    }
    return query_finish(&query, error) && arena_ok(&bank->storage, error) &&
           (number < bank->info.questions ||
            query_run(
                workspace, error,
                "UPDATE banks SET rankings = rankings + 1, stale = revision != ? WHERE id = ?",
                "il", bank->info.revision, bank->info.id));
}

bool bank_save_scores(Workspace *workspace, Bank *bank, Progress *progress, Error *error) {
    progress_begin(progress, _("storing the queue"), bank->info.questions);
    for (int first = 0; first < bank->info.questions; first += SCORES_A_TRANSACTION)
        if (!progress_update(progress, first, error) || !workspace_begin(workspace, error) ||
            !workspace_end(workspace, save_some_scores(workspace, bank, first, error), error))
            return false;
    bank->info.rankings++;
    return true;
}
