#include "bank/review/tables.h"

#include "bank/review/decide.h"
#include "base/i18n.h"

#include <stdlib.h>

static const Column QUESTION[] = {{"id", 0}, {"text", 0}};
static const Column LABELS[] = {{"verdict", 0}, {"categories", 0}, {"labels", 0}};

static void add_given(Table *table, const char *text) {
    table_text(table, text && *text ? text : NULL);
}

static void add_labels(Table *table, const Labels *labels) {
    for (int kind = 0; kind < LABEL_CELLS; kind++)
        add_given(table, labels->cell[kind]);
}

void history_columns(Table *table) {
    static const Column WHO[] = {{"id", 0}, {"time", 0}, {"annotator", 0}, {"action", 0}};
    static const Column REST[] = {{"note", 0}, {"undone", 0}};
    table_columns(table, WHO, COUNT_OF(WHO));
    table_columns(table, LABELS, COUNT_OF(LABELS));
    table_columns(table, REST, COUNT_OF(REST));
}

void history_row(const LoadedBank *loaded, const Decision *decision, Table *table) {
    table_text(table, bank_question(loaded, decision->question)->id);
    table_text(table, decision->time);
    table_text(table, decision->annotator);
    table_text(table, decision_name(decision->kind));
    add_labels(table, &decision->labels);
    add_given(table, decision->note);
    table_integer(table, decision->undone);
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
        for (int kind = 0; opinion && kind < LABEL_CELLS; kind++)
            if (*decision->labels.cell[kind])
                buffer_printf(&text, " %s", decision->labels.cell[kind]);
        if (*decision->note)
            buffer_printf(&text, " (%s)", decision->note);
    }
    table->failed |= text.failed;
    add_given(table, text.bytes);
    buffer_free(&text);
}

static void add_queue_columns(QueueKind kind, Table *table) {
    static const Column SUGGESTED[] = {
        {"suggested_verdict", 0}, {"suggested_categories", 0}, {"suggested_labels", 0}};
    table_columns(table, &QUESTION[0], 1);
    if (kind != QUEUE_BLIND) {
        table_columns(table, &(Column){"score", kind == QUEUE_RARE ? 0 : 3}, 1);
        table_columns(table, LABELS, COUNT_OF(LABELS));
        table_columns(table, SUGGESTED, COUNT_OF(SUGGESTED));
    }
    if (kind == QUEUE_DUPLICATES || kind == QUEUE_DISPUTED)
        table_columns(table, &(Column){kind == QUEUE_DISPUTED ? "opinions" : "twin", 0}, 1);
    table_columns(table, &QUESTION[1], 1);
}

static void add_queue_row(const LoadedBank *loaded, const Orders *orders, QueueKind kind,
                          int number, Table *table) {
    const BankQuestion *question = bank_question(loaded, number);
    table_text(table, question->id);
    if (kind != QUEUE_BLIND) {
        table_real(table, queue_score(loaded, orders, kind, number));
        add_labels(table, &question->current);
        add_labels(table, &question->score.suggested);
    }
    if (kind == QUEUE_DUPLICATES)
        table_text(table, bank_question(loaded, question->score.twin)->id);
    if (kind == QUEUE_DISPUTED)
        add_opinions(question, table);
    table_text(table, question->text);
}

bool bank_queue_table(LoadedBank *loaded, QueueKind kind, const char *annotator, int most,
                      Table *table, Error *error) {
    Orders orders = {0};
    int *questions = calloc(loaded->bank.questions.count + 1, sizeof *questions);
    bool ok = questions ? orders_sort(loaded, &orders, error) : error_memory(error);
    int count = ok ? queue_fill(loaded, &orders, kind, annotator, questions) : 0;
    ok = ok && bank_ok(loaded, error);
    add_queue_columns(kind, table);
    for (int i = 0; ok && i < count && i < most; i++)
        add_queue_row(loaded, &orders, kind, questions[i], table);
    orders_free(&orders);
    free(questions);
    return ok;
}
