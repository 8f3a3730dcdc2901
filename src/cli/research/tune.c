/* tune: a search of one model's settings. */
#include "app/training.h"
#include "cli/insight/view.h"
#include "cli/trace/request.h"
#include "research/summary.h"

static void report_trial(void *context, int number, const Run *trial) {
    (void)context;
    if (trial->state == RUN_FAILED)
        cli_note(_("trial %d: %s"), number, trial->note);
    else
        cli_note(_("trial %d: validation AUC %.4f after %d epochs%s%s"), number, trial->valid.auc,
                 trial->epochs, *trial->note ? ", " : "", *trial->note ? _(trial->note) : "");
}

static bool search(Call *call, const TuningRequest *request, Error *error) {
    Arena arena = {0};
    JoinChanges changes = {0};
    Run chosen;
    bool ok = call_table(call, TABLE_TEXT, error) && call_workspace(call, error) &&
              training_tune(call->workspace, request, &(TuningWatcher){.ended = report_trial},
                            &arena, &chosen, &changes, cli_progress(), error) &&
              summary_of_stored(call->workspace, chosen.experiment, &call->table, error);
    cli_note_join(changes);
    if (ok)
        cli_note(_("Chosen on validation: run %s, with %s"), chosen.name, chosen.settings);
    else if (error->kind == ERROR_STOPPED)
        error_format(error, ERROR_STOPPED, "%s", _("paused; repeat the command to go on"));
    arena_free(&arena);
    return ok;
}

static bool tune(Call *call, Error *error) {
    Buffer fixed = {0}, searched = {0};
    size_t cursor = 0;
    for (const char *word; (word = call_next(call, "search", &cursor));)
        buffer_printf(&searched, "%s ", word);
    TuningRequest request = {
        .searched = buffer_text(&searched), USUAL_TUNING_SECONDS, USUAL_TRIALS};
    const char *time = call_text(call, "time", NULL);
    bool ok = buffer_ok(&searched, error) && cli_read_request(call, &fixed, &request.base, error) &&
              (!time || tuning_read_time(time, &request.seconds, error)) &&
              call_integer(call, "trials", 1, MOST_TRIALS, &request.trials, error) &&
              search(call, &request, error);
    buffer_free(&fixed);
    buffer_free(&searched);
    return ok;
}

const Verb TUNE_VERB = {
    "tune",
    "DATASET",
    N_("search a model's settings on validation, within a time budget"),
    "tune assist09 --model dkt --time 5m",
    (const Option[]){
        {"model", "MODEL", N_("one that 'ktlab models' lists (evidence-irt)")},
        {"time", "TIME", N_("the budget, such as 90s, 10m or 2h (10m)")},
        {"trials", "N", N_("try at most this many settings (50)")},
        {"search", "KEY=VALUES", N_("search only this, over A,B,C or LOW..HIGH; may be repeated")},
        {"set", "KEY=VALUE", N_("keep a setting at this value; may be repeated")},
        {"fold", "K", N_("test on fold K, validate on the next, train on the rest (0)")},
        {"seed", "N", N_("of the search and of each trial (1)")},
        {"epochs", "N", N_("run exactly N epochs (stop when validation gains end)")},
        {"threads", "N", N_("threads for each new run")},
        OPTIONS_TABLE,
        {0}},
    tune,
};
