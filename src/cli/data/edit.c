/* Changing a dataset: one mark, one question's concepts, one student, or all of it. */
#include "cli/data/verbs.h"
#include "formats/export/listing.h"

#include <stdlib.h>

enum { MOST_ATTEMPTS = 100000 };

static bool choose_attempt(const Call *call, const Search *search, int *attempt, Error *error) {
    int count = (int)search->responses.count;
    if (!count)
        return error_set(error,
                         _("'%s' has no response to '%s'; import a corrected sheet to add one"),
                         search->student, search->question);
    if (count > 1 && !call_flag(call, "attempt"))
        return error_usage(error,
                           _("'%s' answered '%s' %d times; choose one with --attempt N, "
                             "counting as 'ktlab dataset responses' lists them"),
                           search->student, search->question, count);
    return call_integer(call, "attempt", 1, count, attempt, error);
}

static bool correct(Call *call, const Dataset *dataset, Error *error) {
    Search search = {call->operands[1], call->operands[2], .most = MOST_ATTEMPTS};
    Table table = {0};
    int attempt = 1;
    bool ok =
        listing_search(call->workspace, dataset->id, &search, &table, cli_progress(), error) &&
        choose_attempt(call, &search, &attempt, error) &&
        listing_correct(call->workspace, dataset, search.responses.items[attempt - 1],
                        call->operands[3], error);
    if (ok) {
        const Cell *points = table_cell(&table, attempt - 1, LISTING_POINTS);
        const char *verdict = search.responses.items[attempt - 1].correct ? "1" : "0";
        cli_note(_("The mark was %s."), points->kind == CELL_TEXT ? points->text : verdict);
    }
    table_free(&table);
    free(search.responses.items);
    return ok;
}

static bool set_concepts(Call *call, const Dataset *dataset, Error *error) {
    Search search = {.question = call->operands[1], .most = 1};
    Table table = {0};
    bool ok =
        listing_search(call->workspace, dataset->id, &search, &table, cli_progress(), error) &&
        listing_set_concepts(call->workspace, dataset->id, search.question, call->operands[2],
                             false, error);
    if (ok && table_rows(&table) && table_cell(&table, 0, LISTING_CONCEPTS)->kind == CELL_TEXT)
        cli_note(_("The concepts were %s."), table_cell(&table, 0, LISTING_CONCEPTS)->text);
    table_free(&table);
    free(search.responses.items);
    return ok;
}

static bool forget(Call *call, const Dataset *dataset, Error *error) {
    const char *student = call->operands[1];
    int64_t responses;
    if (!call_confirm(call, error, _("Remove '%s' and all their responses from '%s' for good?"),
                      student, dataset->name) ||
        !datasets_forget_student(call->workspace, dataset->name, student, &responses,
                                 cli_progress(), error))
        return false;
    cli_note(_("Responses removed: %lld. Backups and exports made earlier still hold them."),
             (long long)responses);
    return true;
}

static bool delete_dataset(Call *call, const Dataset *dataset, Error *error) {
    return call_confirm(call, error, _("Delete '%s' and its %lld responses?"), dataset->name,
                        (long long)dataset->responses) &&
           datasets_delete(call->workspace, dataset->name, cli_progress(), error);
}

static bool run_correct(Call *call, Error *error) {
    return with_dataset(call, correct, error);
}

static bool run_concepts(Call *call, Error *error) {
    return with_dataset(call, set_concepts, error);
}

static bool run_forget(Call *call, Error *error) {
    return with_dataset(call, forget, error);
}

static bool run_delete(Call *call, Error *error) {
    return with_dataset(call, delete_dataset, error);
}

const Verb DATASET_CORRECT_VERB = {
    "dataset correct",
    "DATASET STUDENT QUESTION MARK",
    N_("change one mark; 'absent' removes the response"),
    "dataset correct maths 007 'Week 1 / Q3' 4",
    (const Option[]){{"attempt", "N", N_("which of several responses, from 1")}, {0}},
    run_correct,
};

const Verb DATASET_CONCEPTS_VERB = {
    "dataset concepts",
    "DATASET QUESTION CONCEPTS",
    N_("replace a question's concepts"),
    "dataset concepts maths 'Week 1 / Q3' 'fractions;ratio'",
    NULL,
    run_concepts,
};

const Verb DATASET_FORGET_VERB = {
    "dataset forget",
    "DATASET STUDENT",
    N_("remove one student's data entirely"),
    "dataset forget maths 007",
    (const Option[]){OPTION_YES, {0}},
    run_forget,
};

const Verb DATASET_DELETE_VERB = {
    "dataset delete",
    "DATASET",
    N_("delete a dataset"),
    "dataset delete maths",
    (const Option[]){OPTION_YES, {0}},
    run_delete,
};
