#include "bank/files/returned.h"

#include "base/i18n.h"

static void count_row(RowCount *rows, const BankQuestion *question) {
    if (!rows->count++)
        rows->first = question->id;
}

static bool has_wording(const BankQuestion *question, const char *text) {
    for (const Decision *decision = question->history; decision; decision = decision->next)
        if (decision->text && !decision->undone && !strcmp(decision->text, text))
            return true;
    return !strcmp(question->original_text, text);
}

/* Another text under a known id is an edit, unless most are: then the file merely has the same ids.
 */
static bool is_of_this_bank(const LoadedBank *loaded, const Examples *examples, const char **ids) {
    int balance = 0;
    for (size_t row = 0; row < examples->rows.count; row++) {
        int number = names_find(&loaded->bank.ids, ids[row]);
        if (number >= 0)
            balance +=
                has_wording(bank_question(loaded, number), examples->rows.items[row].text) ? 1 : -1;
    }
    return balance >= 0;
}

static bool says_otherwise(const Labels *given, const Labels *known) {
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (*given->cell[kind] && strcmp(given->cell[kind], known->cell[kind]) != 0)
            return true;
    return false;
}

static bool decide(ReturnedRows *returned, Decision decision, RowCount *rows) {
    decision.annotator = returned->annotator;
    decision.note = returned->note;
    count_row(rows, bank_question(returned->loaded, decision.question));
    return ARRAY_PUSH(returned->decisions, decision);
}

static bool compare_labels(ReturnedRows *returned, int number, Labels given, bool predicted) {
    const BankQuestion *question = bank_question(returned->loaded, number);
    if (!predicted && !question_trusted(question) && !labels_empty(&given)) {
        DecisionKind kind =
            labels_equal(&given, &question->current) ? DECISION_ACCEPT : DECISION_CORRECT;
        return decide(returned, (Decision){.question = number, .kind = kind, .labels = given},
                      &returned->taken);
    }
    if (says_otherwise(&given, &question->current))
        count_row(predicted ? &returned->guessed : &returned->overruled, question);
    return true;
}

bool returned_rows_compare(ReturnedRows *returned, Examples *examples, const QuestionExtras *extras,
                           Error *error) {
    LoadedBank *loaded = returned->loaded;
    const char **ids = bank_example_ids(examples, &examples->storage);
    bool ok = ids, edits = ok && !returned->predicted && is_of_this_bank(loaded, examples, ids);
    for (size_t row = 0; ok && row < examples->rows.count; row++) {
        Example *example = &examples->rows.items[row];
        int number = names_find(&loaded->bank.ids, example->id = ids[row]);
        if (number < 0)
            continue;
        const BankQuestion *question = bank_question(loaded, number);
        if (edits && !has_wording(question, example->text)) {
            Decision edit = {.question = number, .kind = DECISION_EDIT, .text = example->text};
            ok = decide(returned, edit, &returned->edited);
            example->text = question->original_text;
        }
        ok = ok &&
             compare_labels(returned, number, bank_translate(loaded, examples->taxonomy, example),
                            returned->predicted || extras->rows.items[row].classifier);
    }
    if (!ok)
        return error_memory(error);
    if (bank_ok(loaded, error))
        return true;
    error_locate(error, _("the bank '%s'"), loaded->bank.info.name);
    return false;
}

void returned_rows_describe(const ReturnedRows *returned, Buffer *notes) {
    if (returned->taken.count)
        buffer_printf(notes, _("Labels taken for questions that had none from a person: %d.\n"),
                      returned->taken.count);
    if (returned->edited.count)
        buffer_printf(notes, _("Texts changed as in the file: %d, the first with the id '%s'.\n"),
                      returned->edited.count, returned->edited.first);
    if (returned->decisions.count)
        buffer_printf(notes, _("That is one decision by %s, which an undo takes back.\n"),
                      returned->annotator);
    if (returned->overruled.count)
        buffer_printf(notes,
                      _("Labels not taken, since a person gave others in the bank: %d, the first "
                        "with the id '%s'.\n"),
                      returned->overruled.count, returned->overruled.first);
    if (returned->guessed.count)
        buffer_printf(notes,
                      _("Labels not taken, since they are only predicted or disputed: %d, the "
                        "first with the id '%s'.\n"),
                      returned->guessed.count, returned->guessed.first);
}
