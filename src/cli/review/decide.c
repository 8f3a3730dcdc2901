/* The verbs that record and take back decisions. Each prints what it has committed. */
#include "app/review.h"
#include "bank/files/cells.h"
#include "bank/review/search.h"
#include "bank/review/tables.h"
#include "cli/review/bank_call.h"

#include <stdlib.h>
#include <string.h>

/* Prints the decisions from that place on, or those that they take back. */
static bool print_decisions(Call *call, const LoadedBank *loaded, size_t first, Error *error) {
    Table *table = review_follow(call->workspace, loaded->bank.info.name, cli_progress(), error)
                       ? call_table(call, TABLE_TEXT, error)
                       : NULL;
    if (table)
        history_columns(loaded, table);
    for (size_t i = first; table && i < loaded->bank.decisions.count; i++) {
        const Decision *made = loaded->bank.decisions.items[i], *shown = made;
        for (const Decision *other = bank_question(loaded, made->question)->history;
             made->undoes && other; other = other->next)
            shown = strcmp(other->uid, made->undoes) ? shown : other;
        if (!strcmp(made->annotator, call_annotator(call)))
            history_row(loaded, shown, table);
    }
    return table;
}

/* Leaves `*list` NULL without the option. */
static bool read_list(const Call *call, LoadedBank *loaded, const char *option, TermKind kind,
                      const char **list, Error *error) {
    const char *typed = call_text(call, option, NULL);
    Buffer ids = {0};
    bool ok =
        !typed ||
        (bank_list_ids(loaded->taxonomy, kind, typed, &ids, error) &&
         ((*list = arena_text(&loaded->bank.storage, buffer_text(&ids))) || error_memory(error)));
    buffer_free(&ids);
    return ok;
}

static bool read_labels(const Call *call, LoadedBank *loaded, Choice *choice, Error *error) {
    choice->suggested = call_flag(call, "suggested");
    if (!read_list(call, loaded, "add", TERM_CATEGORY, &choice->add, error) ||
        !read_list(call, loaded, "remove", TERM_CATEGORY, &choice->remove, error))
        return false;
    bool given = choice->suggested || choice->add || choice->remove;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        if (!read_list(call, loaded, term_kind_key(kind), kind, &choice->labels.cell[kind], error))
            return false;
        given |= choice->labels.cell[kind] != NULL;
    }
    return given || (choice->kind != DECISION_CORRECT && choice->kind != DECISION_BLIND) ||
           error_usage(error, _("give --verdict, --categories, --labels, --topics or --form"));
}

/* The questions are the operands before `end`, each once, or those of --search. */
static bool find_questions(const Call *call, LoadedBank *loaded, int end, int **questions,
                           int *count, Error *error) {
    const char *search = call_text(call, "search", NULL);
    if ((search != NULL) == (end > 1))
        return error_usage(error, _("give the questions' ids, or --search"));
    if (search)
        return bank_search(loaded, search, questions, count, error) &&
               (*count || error_set(error, _("the search finds no question"))) &&
               (*count == 1 || *count < loaded->bank.info.questions ||
                call_confirm(
                    call, error,
                    _("The search finds all %d questions of the bank. Decide on them all?"),
                    *count));
    if (!(*questions = calloc(end, sizeof **questions)))
        return error_memory(error);
    for (int i = 1; i < end; i++) {
        int question = bank_find(loaded, call->operands[i], error), at = 0;
        if (question < 0)
            return false;
        while (at < *count && (*questions)[at] != question)
            at++;
        (*questions)[at] = question;
        *count += at == *count;
    }
    return true;
}

/* The verb's second word is the decision's name. */
static bool record(Call *call, LoadedBank *loaded, Error *error) {
    Choice choice = {.annotator = call_annotator(call), .note = call_text(call, "note", NULL)};
    while (strcmp(decision_name(choice.kind), strchr(call->verb->name, ' ') + 1) != 0)
        choice.kind++;
    int end = call->operand_count, *questions = NULL;
    if (choice.kind == DECISION_NOTE || choice.kind == DECISION_EDIT)
        *(choice.kind == DECISION_NOTE ? &choice.note : &choice.text) = call->operands[--end];
    size_t first = loaded->bank.decisions.count;
    bool ok = read_labels(call, loaded, &choice, error) &&
              find_questions(call, loaded, end, &questions, &choice.count, error);
    choice.questions = questions;
    int made = 0;
    ok = ok && bank_decide(call->workspace, loaded, &choice, &made, error) &&
         print_decisions(call, loaded, first, error);
    if (ok && made < choice.count)
        cli_note(_("Questions passed over, with no change or no term to confirm: %d."),
                 choice.count - made);
    free(questions);
    return ok;
}

static bool decide(Call *call, Error *error) {
    return call_with_bank(call, record, error);
}

// clang-format off
#define OPTIONS_DECISION \
    OPTION_ANNOTATOR, {"note", "TEXT", N_("a note to keep with the decision")}, OPTION_JSON
#define OPTIONS_LABELS \
    {"verdict", "NAME", N_("awp, or the reason why not")}, \
    {"categories", "NAMES", N_("ids, names or aliases, joined by commas; - for none")}, \
    {"labels", "NAMES", N_("the same, for the labels")}, \
    {"topics", "NAMES", N_("the same, for the topics and knowledge points")}, \
    {"form", "NAME", N_("the question's form")}
// clang-format on

const Verb REVIEW_ACCEPT_VERB = {
    "review accept",
    "BANK [ID...]",
    N_("confirm a question's labels, or the suggested ones if it has none"),
    "review accept grade3 q17 --annotator ann",
    (const Option[]){OPTION_SEARCH, OPTION_YES, OPTIONS_DECISION, {0}},
    decide,
};

const Verb REVIEW_CORRECT_VERB = {
    "review correct",
    "BANK [ID...]",
    N_("change a question's labels; the kinds that are not given stay"),
    "review correct grade3 q17 --categories travel,ratio",
    (const Option[]){OPTIONS_LABELS,
                     {"suggested", NULL, N_("take the model's suggestion")},
                     {"add", "NAMES", N_("give these terms too")},
                     {"remove", "NAMES", N_("take these terms away, and those under them")},
                     OPTION_SEARCH,
                     OPTION_YES,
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
    "BANK [ID...]",
    N_("put a question aside for later"),
    "review skip grade3 q17",
    (const Option[]){OPTION_SEARCH, OPTION_YES, OPTIONS_DECISION, {0}},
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

const Verb REVIEW_EDIT_VERB = {
    "review edit",
    "BANK ID TEXT",
    N_("change a question's text; the earlier wording is kept"),
    "review edit grade3 q17 'Ann has 3 pens and buys 4. How many has she now?'",
    (const Option[]){OPTIONS_DECISION, {0}},
    decide,
};

static bool take_back(Call *call, LoadedBank *loaded, Error *error) {
    size_t first = loaded->bank.decisions.count;
    int count;
    return bank_undo(call->workspace, loaded, call_annotator(call), &count, error) &&
           print_decisions(call, loaded, first, error);
}

static bool undo(Call *call, Error *error) {
    return call_with_bank(call, take_back, error);
}

const Verb REVIEW_UNDO_VERB = {
    "review undo",
    "BANK",
    N_("take back your latest decision, on one question or many"),
    "review undo grade3 --annotator ann",
    (const Option[]){OPTION_ANNOTATOR, OPTION_JSON, {0}},
    undo,
};
