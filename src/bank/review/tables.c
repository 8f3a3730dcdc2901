#include "bank/review/tables.h"

#include "bank/review/decide.h"
#include "base/i18n.h"

#include <stdlib.h>

static const Column QUESTION[] = {{"id", 0}, {"text", 0}};
static const char *const SUGGESTED[TERM_KINDS] = {"suggested_verdict", "suggested_categories",
                                                  "suggested_labels", "suggested_topics",
                                                  "suggested_form"};

static void add_given(Table *table, const char *text) {
    table_text(table, text && *text ? text : NULL);
}

static void add_label_columns(const LoadedBank *loaded, bool suggested, Table *table) {
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (bank_shows_kind(loaded, kind))
            table_columns(table, &(Column){suggested ? SUGGESTED[kind] : term_kind_key(kind), 0},
                          1);
}

static void add_labels(const LoadedBank *loaded, const Labels *labels, Table *table) {
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (bank_shows_kind(loaded, kind))
            add_given(table, labels->cell[kind]);
}

void history_columns(const LoadedBank *loaded, Table *table) {
    static const Column WHO[] = {{"id", 0}, {"time", 0}, {"annotator", 0}, {"action", 0}};
    static const Column REST[] = {{"note", 0}, {"undone", 0}, {"text", 0}};
    table_columns(table, WHO, COUNT_OF(WHO));
    add_label_columns(loaded, false, table);
    table_columns(table, REST, COUNT_OF(REST) - !loaded->bank.edited);
}

void history_row(const LoadedBank *loaded, const Decision *decision, Table *table) {
    table_text(table, bank_question(loaded, decision->question)->id);
    table_text(table, decision->time);
    table_text(table, decision->annotator);
    table_text(table, decision_name(decision->kind));
    add_labels(loaded, &decision->labels, table);
    add_given(table, decision->note);
    table_integer(table, decision->undone);
    if (loaded->bank.edited)
        table_text(table, decision->text);
}

bool bank_progress_table(LoadedBank *loaded, const char *annotator, Table *table, Error *error) {
    static const Column TOTALS[] = {{"questions", 0}, {"reviewed", 0}, {"skipped", 0}};
    table_columns(table, TOTALS, COUNT_OF(TOTALS));
    for (int status = 0; status < STATUS_KINDS; status++)
        table_columns(table, &(Column){status_name(status), 0}, 1);
    ReviewProgress progress = bank_progress(loaded, annotator);
    table_integer(table, loaded->bank.info.questions);
    table_integer(table, progress.reviewed);
    table_integer(table, progress.skipped);
    for (int status = 0; status < STATUS_KINDS; status++)
        table_integer(table, progress.by_status[status]);
    return bank_ok(loaded, error);
}

/* What each annotator says, and their notes. */
static void add_opinions(const BankQuestion *question, Table *table) {
    Buffer text = {0};
    for (const Decision *decision = question->history; decision; decision = decision->next) {
        bool opinion = decision == question_opinion(question, decision->annotator);
        if (decision->undone || !(opinion || *decision->note))
            continue;
        buffer_printf(&text, "%s%s:", text.size ? " | " : "", decision->annotator);
        for (int kind = 0; opinion && kind < TERM_KINDS; kind++)
            if (*decision->labels.cell[kind])
                buffer_printf(&text, " %s", decision->labels.cell[kind]);
        if (*decision->note)
            buffer_printf(&text, " (%s)", decision->note);
    }
    table->failed |= text.failed;
    add_given(table, text.bytes);
    buffer_free(&text);
}

static void add_queue_columns(const LoadedBank *loaded, QueueKind kind, Table *table) {
    static const Column TWIN[] = {{"twin", 0}, {"conflict", 0}};
    table_columns(table, &QUESTION[0], 1);
    if (kind != QUEUE_BLIND) {
        table_columns(table, &(Column){"score", kind == QUEUE_RARE ? 0 : 3}, 1);
        add_label_columns(loaded, false, table);
        add_label_columns(loaded, true, table);
        table_columns(table, &(Column){"sure", 2}, 1);
    }
    if (kind == QUEUE_DUPLICATES)
        table_columns(table, TWIN, COUNT_OF(TWIN));
    if (kind == QUEUE_DISPUTED)
        table_columns(table, &(Column){"opinions", 0}, 1);
    table_columns(table, &QUESTION[1], 1);
}

static void add_queue_row(LoadedBank *loaded, const Orders *orders, QueueKind kind, int number,
                          Table *table) {
    const BankQuestion *question = bank_question(loaded, number);
    table_text(table, question->id);
    if (kind != QUEUE_BLIND) {
        table_real(table, queue_score(loaded, orders, kind, number));
        add_labels(loaded, &question->current, table);
        add_labels(loaded, &question->score.suggested, table);
        table_real(table, question_sureness(question));
    }
    if (kind == QUEUE_DUPLICATES) {
        table_text(table, bank_question(loaded, question->score.twin)->id);
        table_integer(table, bank_twin_conflicts(loaded, question));
    }
    if (kind == QUEUE_DISPUTED)
        add_opinions(question, table);
    table_text(table, question->text);
}

bool bank_queue_table(LoadedBank *loaded, QueueKind kind, const char *annotator, const char *search,
                      int most, Table *table, Error *error) {
    Orders orders = {0};
    bool *found = NULL;
    int *questions = calloc(loaded->bank.questions.count + 1, sizeof *questions);
    bool ok = questions ? queue_search(loaded, kind, search, &found, error) &&
                              orders_sort(loaded, &orders, error)
                        : error_memory(error);
    int count = ok ? queue_fill(loaded, &orders, kind, annotator, found, questions) : 0;
    ok = ok && bank_ok(loaded, error);
    add_queue_columns(loaded, kind, table);
    for (int i = 0; ok && i < count && i < most; i++)
        add_queue_row(loaded, &orders, kind, questions[i], table);
    orders_free(&orders);
    free(questions);
    free(found);
    return ok;
}
