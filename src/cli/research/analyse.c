/* compare, slices, roc, calibration, lengths and ahead: the verbs that predict a run's fold again.
 */
#include "cli/verb.h"
#include "research/compare.h"
#include "research/diagnose.h"
#include "research/horizon.h"

#include <string.h>

// clang-format off
#define OPTION_SPLIT {"split", "SPLIT", N_("score the test fold (the default) or the valid one")}
// clang-format on

static bool read_split(const Call *call, bool *validation, Error *error) {
    const char *split = call_text(call, "split", "test");
    *validation = !strcmp(split, "valid");
    return *validation || !strcmp(split, "test") ||
           error_usage(error, _("--split takes valid or test, not '%s'"), split);
}

static bool compare(Call *call, Error *error) {
    Comparison comparison = {
        .runs = {call->operands[0], call->operands[1]}, .resamples = USUAL_RESAMPLES, .seed = 1};
    return read_split(call, &comparison.validation, error) &&
           call_integer(call, "resamples", 100, 1000000, &comparison.resamples, error) &&
           call_integer(call, "seed", 0, INT_MAX, &comparison.seed, error) &&
           call_table(call, TABLE_TEXT, error) && call_workspace(call, error) &&
           compare_runs(call->workspace, &comparison, &call->table, cli_progress(), error);
}

const Verb COMPARE_VERB = {
    "compare",
    "FIRST SECOND",
    N_("compare two runs, with an interval from resampling students"),
    "compare gakt-irt-1 dkt-1",
    (const Option[]){OPTION_SPLIT,
                     {"resamples", "N", N_("how many resamples to draw (default 2000)")},
                     {"seed", "N", N_("of the resampling (default 1)")},
                     OPTIONS_TABLE,
                     {0}},
    compare,
};

static bool load(Call *call, TableFormat usual, Scored *scored, Error *error) {
    bool validation;
    return read_split(call, &validation, error) && call_table(call, usual, error) &&
           call_workspace(call, error) &&
           scored_load(call->workspace, call->operands[0], validation, NULL, scored, cli_progress(),
                       error);
}

static bool diagnose(Call *call, Diagnosis *diagnosis, TableFormat usual, Error *error) {
    Scored scored = {0};
    bool ok = load(call, usual, &scored, error) && diagnosis(&scored, &call->table, error);
    scored_free(&scored);
    return ok;
}

static const Option DIAGNOSE_OPTIONS[] = {OPTION_SPLIT, OPTIONS_TABLE, {0}};

static bool slices(Call *call, Error *error) {
    return diagnose(call, diagnose_slices, TABLE_TEXT, error);
}

const Verb SLICES_VERB = {
    "slices",
    "RUN",
    N_("score first answers, rare questions and each concept apart"),
    "slices dkt-1",
    DIAGNOSE_OPTIONS,
    slices,
};

static bool roc(Call *call, Error *error) {
    return diagnose(call, diagnose_roc, TABLE_CSV, error);
}

const Verb ROC_VERB = {
    "roc",
    "RUN",
    N_("print a run's ROC curve beside the baseline's"),
    "roc dkt-1 --output roc.svg",
    DIAGNOSE_OPTIONS,
    roc,
};

static bool calibration(Call *call, Error *error) {
    return diagnose(call, diagnose_calibration, TABLE_TEXT, error);
}

const Verb CALIBRATION_VERB = {
    "calibration",
    "RUN",
    N_("set predicted chances beside what happened, in ten bins"),
    "calibration dkt-1",
    DIAGNOSE_OPTIONS,
    calibration,
};

static bool lengths(Call *call, Error *error) {
    return diagnose(call, horizon_lengths, TABLE_TEXT, error);
}

const Verb LENGTHS_VERB = {
    "lengths",
    "RUN",
    N_("score a run by the length of the student's history"),
    "lengths dkt-1 --output lengths.svg",
    DIAGNOSE_OPTIONS,
    lengths,
};

static bool ahead(Call *call, Error *error) {
    int steps = USUAL_STEPS;
    Scored scored = {0};
    bool ok = call_integer(call, "steps", 1, MOST_STEPS, &steps, error) &&
              load(call, TABLE_TEXT, &scored, error) &&
              horizon_ahead(call->workspace, &scored, steps, &call->table, cli_progress(), error);
    scored_free(&scored);
    return ok;
}

const Verb AHEAD_VERB = {
    "ahead",
    "RUN",
    N_("score predictions made several steps ahead"),
    "ahead dkt-1 --steps 5",
    (const Option[]){{"steps", "N", N_("from 1 to this many steps ahead (10)")},
                     OPTION_SPLIT,
                     OPTIONS_TABLE,
                     {0}},
    ahead,
};
