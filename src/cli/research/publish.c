/* table, folds and predictions import: setting models, ours and other tools', side by side. */
#include "cli/trace/run_table.h"
#include "research/external.h"
#include "research/results_table.h"

static bool print_results(Call *call, const ResultsTable *results, TableFormat format,
                          Error *error) {
    if (results->left_out)
        cli_note(
            _("Runs left out, as they are leaky, have no test fold or are from older data: %d"),
            results->left_out);
    if (results->pending)
        cli_note(_("Runs left out, as their experiment or search has not ended: %d"),
                 results->pending);
    for (int dataset = 0; !results->against_best && dataset < results->datasets.count; dataset++)
        if (!results_cell(results, dataset, results->reference[dataset])->competes)
            cli_note(_("Nothing on '%s' is tested, as '%s' lacks some folds; cross-validate it."),
                     results->datasets.text[dataset],
                     results->models.text[results->reference[dataset]]);
    if (format == TABLE_LATEX) {
        FILE *out = call_output(call, error);
        return out && results_table_latex(results, call_flag(call, "standalone"), out, error);
    }
    if (!call_table(call, TABLE_TEXT, error))
        return false;
    results_table_rows(results, &call->table);
    return true;
}

static bool table(Call *call, Error *error) {
    ResultsRequest request = {call->operands, call->operand_count, call_text(call, "metric", NULL),
                              call_text(call, "against", NULL)};
    ResultsTable results = {0};
    bool standalone = call_flag(call, "standalone");
    TableFormat format;
    bool ok = call_format(call, standalone ? TABLE_LATEX : TABLE_TEXT, &format, error) &&
              (!standalone || format == TABLE_LATEX ||
               error_usage(error, _("--standalone is for LaTeX"))) &&
              call_workspace(call, error) &&
              results_table_make(call->workspace, &request, &results, error) &&
              print_results(call, &results, format, error);
    results_table_free(&results);
    return ok;
}

const Verb TABLE_VERB = {
    "table",
    "[NAME...]",
    N_("print a paper's table of all runs, or of some experiments, models or runs"),
    "table cv pykt-akt --output results.tex",
    (const Option[]){{"metric", "NAME", N_("auc, accuracy, log_loss or rmse (auc)")},
                     {"against", "MODEL", N_("test the others against this model (the best)")},
                     {"standalone", NULL, N_("print a whole LaTeX document, not only the table")},
                     OPTIONS_TABLE,
                     {0}},
    table,
};

static bool folds(Call *call, Error *error) {
    Log log = {0};
    bool ok = call_workspace(call, error) &&
              log_load(call->workspace, call->operands[0], &log, cli_progress(), error) &&
              folds_table(&log, &call->table, error) && call_table(call, TABLE_CSV, error);
    log_free(&log);
    return ok;
}

const Verb FOLDS_VERB = {
    "folds",
    "DATASET",
    N_("list who trains, validates and is tested in each fold"),
    "folds assist09 --output folds.csv",
    (const Option[]){OPTIONS_TABLE, {0}},
    folds,
};

static bool import_predictions(Call *call, Error *error) {
    ExternalImport request = {.path = call->operands[1],
                              .dataset = call->operands[0],
                              .tool = call_text(call, "model", NULL),
                              .name = call_text(call, "run", NULL),
                              .map = call_text(call, "map", NULL),
                              .encoding = call_text(call, "encoding", NULL),
                              .fold = FOLD_INFERRED};
    if (!request.tool)
        return error_usage(error, _("name the model that made them, as in --model pykt-akt"));
    if (!strcmp(call_text(call, "fold", ""), "all"))
        request.fold = FOLD_EACH;
    else if (!call_integer(call, "fold", 0, FOLD_COUNT - 1, &request.fold, error))
        return false;
    Arena arena = {0};
    Run runs[FOLD_COUNT];
    int count;
    bool ok =
        call_workspace(call, error) &&
        external_import(call->workspace, &request, &arena, runs, &count, cli_progress(), error) &&
        print_runs(call, runs, count, error);
    arena_free(&arena);
    return ok;
}

const Verb PREDICTIONS_IMPORT_VERB = {
    "predictions import",
    "DATASET FILE",
    N_("add another tool's predictions as a run, to score and compare them"),
    "predictions import assist09 akt.csv --model pykt-akt",
    (const Option[]){
        {"model", "NAME", N_("what to call the model that made them")},
        {"fold", "K", N_("the fold that they test, or all (the one that has their students)")},
        {"run", "NAME", N_("the run's name (the model and the fold)")},
        {"map", "ROLE=COLUMN,...",
         N_("which columns are student, position, question, correct and p")},
        {"encoding", "NAME", N_("the file's encoding (UTF-8)")},
        OPTION_JSON,
        {0}},
    import_predictions,
};
