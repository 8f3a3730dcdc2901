/* The verbs that show a bank: its queues, progress, history and agreement. */
#include "bank/review/agreement.h"
#include "bank/review/tables.h"
#include "cli/review/bank_call.h"

static bool print_queue(Call *call, LoadedBank *loaded, Error *error) {
    const char *words = call->operand_count > 1 ? call->operands[1] : NULL; /* of `bank search` */
    QueueKind kind;
    int most = INT_MAX;
    if (!queue_named(call_text(call, "by", words ? "all" : "errors"), &kind, error) ||
        !call_integer(call, "limit", 1, INT_MAX, &most, error))
        return false;
    Table *table = call_table(call, TABLE_TEXT, error);
    const char *search = call_text(call, "search", words);
    return table && (kind == QUEUE_BLIND || call_rank(call, loaded, search, error)) &&
           bank_queue_table(loaded, kind, call_annotator(call), search, most, table, error);
}

static bool queue(Call *call, Error *error) {
    return call_with_bank(call, print_queue, error);
}

const Verb REVIEW_QUEUE_VERB = {
    "review queue",
    "BANK",
    N_("list the questions that wait, the likeliest label errors first"),
    "review queue grade3 --by uncertain --limit 20",
    (const Option[]){
        {"by", "QUEUE",
         N_("errors, uncertain, rare, duplicates, disputed, skipped, reviewed, all or blind")},
        {"limit", "N", N_("only the first so many")},
        OPTION_SEARCH,
        OPTION_ANNOTATOR,
        OPTIONS_TABLE,
        {0}},
    queue,
};

const Verb BANK_SEARCH_VERB = {
    "bank search",
    "BANK WORDS",
    N_("find questions by their words, term:NAME, status:NAME or COLUMN=VALUE"),
    "bank search grade3 'train term:travel -status:accepted'",
    (const Option[]){{"limit", "N", N_("only the first so many")}, OPTIONS_TABLE, {0}},
    queue,
};

static bool rank_again(Call *call, LoadedBank *loaded, Error *error) {
    Start start;
    return call_start(call, &start, error) &&
           bank_rank(call->workspace, loaded, start, cli_progress(), error);
}

static bool rank(Call *call, Error *error) {
    if (call_flag(call, "read-only"))
        return error_usage(error, _("--read-only stores no ranking; use `ktlab review queue`"));
    return call_with_bank(call, rank_again, error);
}

const Verb REVIEW_RANK_VERB = {
    "review rank",
    "BANK",
    N_("order the queues again, learning from the decisions so far"),
    "review rank grade3",
    (const Option[]){OPTIONS_START, {0}},
    rank,
};

static bool print_progress(Call *call, LoadedBank *loaded, Error *error) {
    Table *table = call_table(call, TABLE_TEXT, error);
    return table && bank_progress_table(loaded, call_annotator(call), table, error);
}

static bool progress(Call *call, Error *error) {
    return call_with_bank(call, print_progress, error);
}

const Verb REVIEW_PROGRESS_VERB = {
    "review progress",
    "BANK",
    N_("count a bank's questions by how far their review has come"),
    "review progress grade3",
    (const Option[]){OPTION_ANNOTATOR, OPTIONS_TABLE, {0}},
    progress,
};

static bool print_history(Call *call, LoadedBank *loaded, Error *error) {
    int question = -1;
    if (call->operand_count > 1 && (question = bank_find(loaded, call->operands[1], error)) < 0)
        return false;
    Table *table = call_table(call, TABLE_TEXT, error);
    if (!table)
        return false;
    history_columns(loaded, table);
    for (size_t i = 0; i < loaded->bank.decisions.count; i++)
        if (question < 0 || loaded->bank.decisions.items[i]->question == question)
            history_row(loaded, loaded->bank.decisions.items[i], table);
    return true;
}

static bool history(Call *call, Error *error) {
    return call_with_bank(call, print_history, error);
}

const Verb REVIEW_HISTORY_VERB = {
    "review history",
    "BANK [ID]",
    N_("list every decision, with who made it and when"),
    "review history grade3 q17",
    (const Option[]){OPTIONS_TABLE, {0}},
    history,
};

static bool print_agreement(Call *call, LoadedBank *loaded, Error *error) {
    Table *table = call_table(call, TABLE_TEXT, error);
    return table && bank_agreement(loaded, call_flag(call, "by-term"), table, error);
}

static bool agreement(Call *call, Error *error) {
    return call_with_bank(call, print_agreement, error);
}

const Verb REVIEW_AGREEMENT_VERB = {
    "review agreement",
    "BANK",
    N_("measure how far blind labels agree with the others, by Cohen's kappa"),
    "review agreement grade3 --by-term",
    (const Option[]){{"by-term", NULL, N_("add a row for each term, to find the disputed ones")},
                     OPTIONS_TABLE,
                     {0}},
    agreement,
};
