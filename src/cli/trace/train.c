/* ktlab train, and ktlab run resume. */
#include "trace/train.h"
#include "cli/insight/view.h"
#include "cli/trace/request.h"
#include "cli/trace/run_table.h"

#include <math.h>

static void note_epoch(void *context, const CurvePoint *point) {
    (void)context;
    if (isnan(point->train_seconds))
        return;
    if (isnan(point->valid.auc))
        cli_note(_("epoch %3d  loss %.4f"), (int)point->epoch, point->train_loss);
    else
        cli_note(_("epoch %3d  loss %.4f  validation loss %.4f  AUC %.4f"), (int)point->epoch,
                 point->train_loss, point->valid.log_loss, point->valid.auc);
}

static void print_epoch(void *context, const CurvePoint *point) {
    Table *table = context;
    if (isnan(point->train_seconds))
        return;
    cli_progress_erase();
    table_integer(table, (int)point->epoch);
    table_real(table, point->train_loss);
    table_real(table, point->train_seconds);
    table_real(table, point->seconds);
    table_metrics(table, point->valid);
    table_write_rows(table);
    fflush(stdout);
}

static bool train_and_report(Call *call, const char *name, const Log *log, Error *error) {
    static const Column COLUMNS[] = {
        {"epoch", 0}, {"train_loss", 6}, {"train_seconds", 5}, {"seconds", 3}};
    Table epochs = {0};
    table_output(&epochs, stdout, TABLE_JSON);
    table_columns(&epochs, COLUMNS, COUNT_OF(COLUMNS));
    table_columns(&epochs, VALID_COLUMNS, METRIC_COUNT);
    RunWatcher watcher = {call_flag(call, "json") ? print_epoch : note_epoch, &epochs};
    Arena arena = {0};
    Run run;
    bool ok = run_train(call->workspace, name, log, &watcher, cli_progress(), error) &&
              table_finish(&epochs, error) &&
              runs_find(call->workspace, name, &arena, &run, error) && print_run(call, &run, error);
    if (!ok && error->kind == ERROR_STOPPED)
        error_format(error, ERROR_STOPPED, _("paused; 'ktlab run resume %s' goes on"), name);
    table_free(&epochs);
    arena_free(&arena);
    return ok;
}

bool cli_read_request(const Call *call, Buffer *settings, RunRequest *request, Error *error) {
    size_t cursor = 0;
    for (const char *pair; (pair = call_next(call, "set", &cursor));)
        buffer_printf(settings, "%s ", pair);
    bool whole_class = call_flag(call, "whole-class");
    if (whole_class && call_flag(call, "fold"))
        return error_usage(error, _("choose --fold or --whole-class, not both"));
    *request = (RunRequest){.dataset = call->operands[0],
                            .model = call_text(call, "model", NULL),
                            .settings = buffer_text(settings),
                            .name = call_text(call, "run", NULL),
                            .from = call_text(call, "from", NULL),
                            .freeze = call_text(call, "freeze", NULL),

                            .fold = whole_class ? FOLD_WHOLE_CLASS : 0,
                            .seed = USUAL_SEED};
    return buffer_ok(settings, error) &&
           protocol_parse(call_text(call, "protocol", NULL), &request->protocol, error) &&
           call_integer(call, "fold", 0, FOLD_COUNT - 1, &request->fold, error) &&
           call_integer(call, "seed", 0, INT_MAX, &request->seed, error) &&
           call_integer(call, "threads", 1, INT_MAX, &request->threads, error) &&
           call_integer(call, "epochs", 1, INT_MAX, &request->exact_epochs, error);
}

static bool train(Call *call, Error *error) {
    Buffer settings = {0};
    Arena arena = {0};
    Log log = {0};
    RunRequest request;
    Run run;
    bool ok = cli_read_request(call, &settings, &request, error) && call_workspace(call, error) &&
              run_check(call->workspace, &request, error) &&
              cli_join(call->workspace, request.dataset, error) &&
              log_load(call->workspace, request.dataset, &log, cli_progress(), error) &&
              run_check_split(&request, &log, error) &&
              run_check_origin(call->workspace, &request, &log, error) &&
              run_create(call->workspace, &request, &arena, &run, error);
    if (ok && run_is_leaky(&run))
        cli_note(
            _("The paper protocol leaks answers; its figures only serve to reproduce papers."));
    ok = ok && train_and_report(call, run.name, &log, error);
    log_free(&log);
    arena_free(&arena);
    buffer_free(&settings);
    return ok;
}

const Verb TRAIN_VERB = {
    "train",
    "DATASET",
    N_("train a model, and score it on held-out students"),
    "train school --model gakt-irt --run first --set dim=32",
    (const Option[]){
        OPTIONS_REQUEST,
        {"run", "NAME", N_("the run's name (the model and a number)")},
        {"fold", "K", N_("test on fold K, validate on the next, train on the rest (0)")},
        {"whole-class", NULL, N_("fit on every student, for a teacher; there is no test")},
        OPTIONS_START,
        {"threads", "N", N_("how many threads (the cores, up to 8)")},
        OPTION_JSON,
        {0}},
    train,
};

static bool resume(Call *call, Error *error) {
    return call_workspace(call, error) && train_and_report(call, call->operands[0], NULL, error);
}

const Verb RUN_RESUME_VERB = {
    "run resume",
    "RUN",
    N_("go on with a paused, interrupted or queued run"),
    "run resume first",
    (const Option[]){OPTION_JSON, {0}},
    resume,
};
