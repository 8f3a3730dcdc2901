/* The verbs that show and change a bank's terms. */
#include "app/review.h"
#include "cli/review/bank_call.h"

#include <string.h>

static bool print_terms(Call *call, LoadedBank *loaded, Error *error) {
    int levels = INT_MAX;
    Table *table = call_integer(call, "level", 1, INT_MAX, &levels, error)
                       ? call_table(call, TABLE_TEXT, error)
                       : NULL;
    return table && bank_terms_table(loaded, levels, table, error);
}

static bool list(Call *call, Error *error) {
    return call_with_bank(call, print_terms, error);
}

const Verb BANK_TERMS_VERB = {
    "bank terms",
    "BANK",
    N_("count a bank's questions under each of its terms"),
    "bank terms grade3 --level 2",
    (const Option[]){
        {"level", "N", N_("only the first so many levels of a tree")}, OPTIONS_TABLE, {0}},
    list,
};

static bool read_kind(const Call *call, TermKind *kind, Error *error) {
    const char *key = call_text(call, "kind", term_kind_key(TERM_CATEGORY));
    for (*kind = TERM_CATEGORY; *kind <= TERM_TOPIC; (*kind)++)
        if (!strcmp(term_kind_key(*kind), key))
            return true;
    return error_usage(error, _("--kind takes categories, labels or topics"));
}

/* The verb's second word is the action's name. */
static bool change(Call *call, Error *error) {
    const char *first = call->operand_count > 1 ? call->operands[1] : NULL,
               *second = call->operand_count > 2 ? call->operands[2] : NULL;
    TermEdit edit = {.annotator = call_annotator(call), .term = first};
    while (strcmp(term_action_name(edit.action), strchr(call->verb->name, ' ') + 1) != 0)
        edit.action++;
    edit.name = edit.action == TERM_ADD ? first : second;
    edit.target = edit.action == TERM_MERGE ? second : call_text(call, "under", NULL);
    Workspace *workspace = read_kind(call, &edit.kind, error) ? call_workspace(call, error) : NULL;
    Buffer done = {0};
    bool ok = workspace &&
              review_edit_terms(workspace, call->operands[0], &edit, &done, cli_progress(), error);
    if (done.size)
        cli_note("%s", done.bytes);
    buffer_free(&done);
    return ok;
}

// clang-format off
#define OPTION_UNDER {"under", "TERM", N_("its parent (default: the top of the tree)")}
// clang-format on

const Verb TERM_ADD_VERB = {
    "term add",
    "BANK NAME",
    N_("add a term to a bank"),
    "term add grade3 'Clock hands' --under travel",
    (const Option[]){
        OPTION_UNDER,
        {"kind", "KIND", N_("of a term at the top: categories (the default), labels or topics")},
        OPTION_ANNOTATOR,
        {0}},
    change,
};

const Verb TERM_RENAME_VERB = {
    "term rename",
    "BANK TERM NAME",
    N_("give one of a bank's terms another name"),
    "term rename grade3 travel Journeys",
    (const Option[]){OPTION_ANNOTATOR, {0}},
    change,
};

const Verb TERM_MOVE_VERB = {
    "term move",
    "BANK TERM",
    N_("move a term, with those under it, to another parent"),
    "term move grade3 grazing --under work",
    (const Option[]){OPTION_UNDER, OPTION_ANNOTATOR, {0}},
    change,
};

const Verb TERM_MERGE_VERB = {
    "term merge",
    "BANK TERM INTO",
    N_("give a term's questions and children to another term"),
    "term merge grade3 grazing work",
    (const Option[]){OPTION_ANNOTATOR, {0}},
    change,
};

const Verb TERM_UNDO_VERB = {
    "term undo",
    "BANK",
    N_("take back the latest change to a bank's terms"),
    "term undo grade3",
    (const Option[]){OPTION_ANNOTATOR, {0}},
    change,
};

static bool history(Call *call, Error *error) {
    LoadedBank loaded = {0};
    Workspace *workspace = call_workspace(call, error);
    Table *table = workspace && bank_open_terms(workspace, call->operands[0], &loaded, error)
                       ? call_table(call, TABLE_TEXT, error)
                       : NULL;
    if (table)
        bank_term_history(&loaded, table);
    bank_close(&loaded);
    return table;
}

const Verb TERM_HISTORY_VERB = {
    "term history",
    "BANK",
    N_("list the changes to a bank's terms, with who made them and when"),
    "term history grade3",
    (const Option[]){OPTIONS_TABLE, {0}},
    history,
};
