/* A bank in memory, and the record of decisions from which its current labels follow. */
#include "store/labels.h"

#include "base/i18n.h"
#include "store/query.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SCORES_A_TRANSACTION = 5000 };

static const char *const DECISION_NAMES[DECISION_KINDS] = {
    N_("accept"), N_("correct"), N_("blind"), N_("settle"), N_("skip"), N_("note"), N_("undo")};

const char *decision_name(DecisionKind kind) {
    return DECISION_NAMES[kind];
}

bool labels_empty(const Labels *labels) {
    return !*labels->cell[0] && !*labels->cell[1] && !*labels->cell[2];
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

static const char *read_word(Bank *bank, Query *query, int column) {
    int word = names_add(&bank->words, query_text(query, column));
    bank->storage.failed |= word < 0;
    return word < 0 ? "" : bank->words.text[word];
}

static Labels read_labels(Bank *bank, Query *query, int column) {
    Labels labels;
    for (int i = 0; i < LABEL_CELLS; i++)
        labels.cell[i] = read_word(bank, query, column + i);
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
    for (Decision *decision = question->history; decision; decision = decision->next)
        for (Decision *other = question->history; decision->undoes && other; other = other->next)
            other->undone |= !strcmp(other->uid, decision->undoes);
    for (const Decision *decision = question->history; decision; decision = decision->next)
        if (decision_labels(decision) &&
            (decision->kind != DECISION_BLIND || !question_trusted(question)))
            question->decided = decision;
    question->current = question->decided ? question->decided->labels : question->original;
}

static bool add_decision(Bank *bank, Query *query, Error *error) {
    Decision read = {.uid = read_text(bank, query, 1),
                     .question = (int)query_int(query, 2),
                     .annotator = read_word(bank, query, 3),
                     .time = read_text(bank, query, 4),
                     .labels = read_labels(bank, query, 6),
                     .note = read_word(bank, query, 9),
                     .undoes = query_is_null(query, 10) ? NULL : read_text(bank, query, 10)};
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
    bank->last_decision = query_int(query, 0);
    return true;
}

/* Decisions on questions that came after the load are left for the next one. */
static bool read_decisions(Workspace *workspace, Bank *bank, Error *error) {
    Query query =
        query_start(workspace,
                    "SELECT id, uid, question, annotator, time, action, verdict, categories,"
                    " labels, note, undoes FROM decisions"
                    " WHERE bank = ? AND id > ? AND question < ? ORDER BY id",
                    "lli", bank->info.id, bank->last_decision, bank->info.questions);
    bool ok = true;
    while (ok && query_row(&query))
        ok = add_decision(bank, &query, error);
    return query_finish(&query, error) && ok;
}

static bool add_question(Bank *bank, Query *query, Error *error) {
    int number = names_add(&bank->ids, query_text(query, 0));
    BankQuestion question = {.text = read_text(bank, query, 1),
                             .original = read_labels(bank, query, 2),
                             .source = read_word(bank, query, 5),
                             .predicted = query_int(query, 6),
                             .score = {(float)query_real(query, 7), (float)query_real(query, 8),
                                       read_labels(bank, query, 9), (int)query_int(query, 12),
                                       (float)query_real(query, 13)}};
    if (number < 0 || bank->storage.failed)
        return error_memory(error);
    if ((size_t)number != bank->questions.count || question.score.twin >= bank->info.questions)
        return damaged(bank, error);
    question.id = bank->ids.text[number];
    question.current = question.original;
    return ARRAY_PUSH(bank->questions, question) || error_memory(error);
}

static bool read_questions(Workspace *workspace, Bank *bank, Progress *progress, Error *error) {
    progress_begin(progress, _("loading questions"), bank->info.questions);
    Query query = query_start(
        workspace,
        "SELECT id, text, q.verdict, q.categories, q.labels, source, predicted, error,"
        " uncertainty, s.verdict, s.categories, s.labels, coalesce(twin, -1), similarity"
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

bool bank_load(Workspace *workspace, const char *name, Bank *bank, Progress *progress,
               Error *error) {
    *bank = (Bank){0};
    if (!workspace_begin_read(workspace, error))
        return false;
    bool ok = banks_find(workspace, name, &bank->storage, &bank->info, error) &&
              read_questions(workspace, bank, progress, error) &&
              read_decisions(workspace, bank, error);
    return workspace_end(workspace, ok, error);
}

bool bank_refresh(Workspace *workspace, Bank *bank, bool *outdated, Error *error) {
    int64_t same = 0;
    bool ok = query_integer(workspace, &same, error,
                            "SELECT name NOT NULL AND questions = ? AND rankings = ?"
                            " FROM banks WHERE id = ?",
                            "iil", bank->info.questions, bank->info.rankings, bank->info.id);
    *outdated = !same;
    return ok && read_decisions(workspace, bank, error);
}

void bank_free(Bank *bank) {
    names_free(&bank->ids);
    names_free(&bank->words);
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

static const char *or_empty(const char *text) {
    return text ? text : "";
}

/* A new decision is dated after the others on its question, whatever the clock says. */
static bool insert_decision(Workspace *workspace, Bank *bank, const Decision *decision,
                            Error *error) {
    if (!still_there(workspace, bank, error) || !read_decisions(workspace, bank, error))
        return false;
    const char *latest = "", *const *cell = decision->labels.cell;
    for (const Decision *d = bank->questions.items[decision->question].history; d; d = d->next)
        latest = d->time;
    return query_run(
        workspace, error,
        "INSERT INTO decisions (uid, bank, question, annotator, time, action, verdict, categories,"
        " labels, note, undoes) VALUES (coalesce(?, lower(hex(randomblob(12)))), ?, ?, ?,"
        " coalesce(?, max(strftime('%Y-%m-%dT%H:%M:%fZ'),"
        " coalesce(strftime('%Y-%m-%dT%H:%M:%fZ', ?, '+0.001 seconds'), ''))), ?, ?, ?, ?, ?, ?)"
        " ON CONFLICT (uid) DO NOTHING",
        "tlittttttttt", decision->uid, bank->info.id, decision->question, decision->annotator,
        decision->time, latest, decision_name(decision->kind), or_empty(cell[0]), or_empty(cell[1]),
        or_empty(cell[2]), or_empty(decision->note), decision->undoes);
}

bool bank_record(Workspace *workspace, Bank *bank, const Decision *decision, Error *error) {
    return workspace_begin(workspace, error) &&
           workspace_end(workspace, insert_decision(workspace, bank, decision, error), error) &&
           read_decisions(workspace, bank, error);
}

static bool save_some_scores(Workspace *workspace, Bank *bank, int first, Error *error) {
    if (!still_there(workspace, bank, error))
        return false;
    Query query = query_start(
        workspace, "REPLACE INTO bank_scores VALUES (?, ?, ?, ?, ?, ?, ?, nullif(?, -1), ?)", "");
    int number = first;
    for (; number < bank->info.questions && number < first + SCORES_A_TRANSACTION; number++) {
        const QuestionScore *score = &bank->questions.items[number].score;
        const char *const *cell = score->suggested.cell;
        query_repeat(&query, "liddtttid", bank->info.id, number, score->error, score->uncertainty,
                     cell[0], cell[1], cell[2], score->twin, score->similarity);
    }
    return query_finish(&query, error) &&
           (number < bank->info.questions ||
            query_run(workspace, error, "UPDATE banks SET rankings = rankings + 1 WHERE id = ?",
                      "l", bank->info.id));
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
