/* The verbs that record and take back decisions. Each prints what it has committed. */
#include "bank/review/tables.h"
#include "cli/review/bank_call.h"

#include <string.h>

static bool print_decision(Call *call, const LoadedBank *loaded, const Decision *decision,
                           Error *error) {
    Table *table = call_table(call, TABLE_TEXT, error);
    if (table) {
        history_columns(table);
        history_row(loaded, decision, table);
    }
    return table;
}

static bool read_labels(const Call *call, const LoadedBank *loaded, Choice *choice, Error *error) {
    bool given = false;
    if (call_flag(call, "suggested")) {
        choice->labels = question_as_suggested(bank_question(loaded, choice->question));
        if (!(given = !labels_empty(&choice->labels)))
            return error_set(error, _("there is no suggestion yet; run `ktlab review rank`"));
    }
    for (int kind = 0; kind < LABEL_CELLS; kind++) {
        choice->labels.cell[kind] = call_text(call, term_kind_key(kind), choice->labels.cell[kind]);
        given |= choice->labels.cell[kind] != NULL;
    }
    return given || (choice->kind != DECISION_CORRECT && choice->kind != DECISION_BLIND) ||
           error_usage(error, _("give --verdict, --categories or --labels"));
}

/* The verb's second word is the decision's name. */
static bool record(Call *call, LoadedBank *loaded, Error *error) {
    Choice choice = {.question = bank_find(loaded, call->operands[1], error),
                     .annotator = call_annotator(call),
                     .note = call->operand_count > 2 ? call->operands[2]
                                                     : call_text(call, "note", NULL)};
    while (strcmp(decision_name(choice.kind), strchr(call->verb->name, ' ') + 1) != 0)
        choice.kind++;
    return choice.question >= 0 && read_labels(call, loaded, &choice, error) &&
           bank_decide(call->workspace, loaded, &choice, error) &&
           print_decision(
               call, loaded,
               question_last_word(bank_question(loaded, choice.question), choice.annotator), error);
}

static bool decide(Call *call, Error *error) {
    return call_at_desk(call, record, error);
}

// clang-format off
#define OPTIONS_DECISION \
    OPTION_ANNOTATOR, {"note", "TEXT", N_("a note to keep with the decision")}, OPTION_JSON
#define OPTIONS_LABELS \
    {"verdict", "NAME", N_("awp, or the reason why not")}, \
    {"categories", "NAMES", N_("ids, names or aliases, joined by commas; - for none")}, \
    {"labels", "NAMES", N_("the same, for the labels")}
// clang-format on

const Verb REVIEW_ACCEPT_VERB = {
    "review accept",
    "BANK ID",
    N_("confirm a question's labels, or the suggested ones if it has none"),
    "review accept grade3 q17 --annotator ann",
    (const Option[]){OPTIONS_DECISION, {0}},
    decide,
};

const Verb REVIEW_CORRECT_VERB = {
    "review correct",
    "BANK ID",
    N_("change a question's labels; the kinds that are not given stay"),
    "review correct grade3 q17 --categories travel,ratio",
    (const Option[]){OPTIONS_LABELS,
                     {"suggested", NULL, N_("take the model's suggestion")},
                     OPTIONS_DECISION,
                     {0}},
    decide,
};

const Verb REVIEW_BLIND_VERB = {
    "review blind",
    "BANK ID",
    N_("label a question as a second annotator, without seeing its labels"),
    "review blind grade3 q17 --categories travel --annotator bo",
    (const Option[]){OPTIONS_LABELS, OPTIONS_DECISION, {0}},
    decide,
};

const Verb REVIEW_SETTLE_VERB = {
    "review settle",
    "BANK ID",
    N_("end a disagreement, with these labels or the current ones"),
    "review settle grade3 q17 --categories travel --note 'speed is given'",
    (const Option[]){OPTIONS_LABELS, OPTIONS_DECISION, {0}},
    decide,
};

const Verb REVIEW_SKIP_VERB = {
    "review skip",
    "BANK ID",
    N_("put a question aside for later"),
    "review skip grade3 q17",
    (const Option[]){OPTIONS_DECISION, {0}},
    decide,
};

const Verb REVIEW_NOTE_VERB = {
    "review note",
    "BANK ID TEXT",
    N_("leave a note on a question"),
    "review note grade3 q17 'is a clock a journey?'",
    (const Option[]){OPTION_ANNOTATOR, OPTION_JSON, {0}},
    decide,
};

static bool take_back(Call *call, LoadedBank *loaded, Error *error) {
    const Decision *undone = bank_undo(call->workspace, loaded, call_annotator(call), error);
    return undone && print_decision(call, loaded, undone, error);
}

static bool undo(Call *call, Error *error) {
    return call_at_desk(call, take_back, error);
}

const Verb REVIEW_UNDO_VERB = {
    "review undo",
    "BANK",
    N_("take back your latest decision"),
    "review undo grade3 --annotator ann",
    (const Option[]){OPTION_ANNOTATOR, OPTION_JSON, {0}},
    undo,
};
