/* experiment and crossval: training a grid of runs, and printing its table. */
#include "app/training.h"
#include "base/pool.h"
#include "base/system.h"
#include "cli/insight/view.h"
#include "cli/trace/request.h"
#include "research/jobs.h"
#include "research/run_facts.h"
#include "research/summary.h"

#include <errno.h>

// clang-format off
#define OPTION_THREADS {"threads", "N", N_("threads for each new run")}
#define OPTION_REDO {"redo", NULL, N_("delete failed runs and those from older data, and train again")}
// clang-format on

typedef struct {
    Call *call;
    Experiment experiment;
    Run *runs; /* one for each job */
    int count;
    Arena arena;
} Session;

static bool read_runs(Session *session, Error *error) {
    session->count = (int)session->experiment.jobs.count;
    return experiment_runs(session->call->workspace, &session->experiment, &session->arena,
                           &session->runs, error);
}

static bool print_summary(Session *session, Error *error) {
    bool behind = false;
    for (int i = 0; i < session->count; i++)
        behind |= run_lacks_added_answers(&session->runs[i]);
    if (behind)
        cli_note("%s", _("These figures leave out the answers that were added after the experiment "
                         "began; --redo trains it again with them."));
    Summary summary = {session->runs, session->count, experiment_as_stored(&session->experiment)};
    return summary_table(session->call->workspace, &summary, &session->call->table, error);
}

static void print_jobs(const Session *session, Table *table) {
    static const Column COLUMNS[] = {{"run", 0},  {"dataset", 0}, {"model", 0}, {"protocol", 0},
                                     {"fold", 0}, {"seed", 0},    {"state", 0}, {"settings", 0}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (const Run *run = session->runs; run < session->runs + session->count; run++) {
        table_text(table, run->name);
        table_text(table, run->dataset);
        table_text(table, run->model);
        table_text(table, run_protocol_label(run));
        table_integer(table, run->fold);
        table_integer(table, run->seed);
        table_text(table, run->id ? run_state_name(run->state) : "new");
        table_text(table, run->settings);
    }
}

static bool queue(Session *session, Error *error) {
    Call *call = session->call;
    ExperimentStart start = {.data_fixed = call_flag(call, "data")};
    if (!training_survey_experiment(call->workspace, &session->experiment, &start, cli_progress(),
                                    error))
        return false;
    cli_note_join(start.changes);
    int spoilt = call_flag(call, "redo") ? start.spoilt : 0;
    return (!spoilt ||
            call_confirm(call, error,
                         _("Runs that failed or are from older data: %d. Delete them and "
                           "train them again?"),
                         spoilt)) &&
           experiment_queue(call->workspace, &session->experiment, spoilt, cli_progress(), error);
}

static bool print_commands(Session *session, const char *folder, Error *error) {
    Call *call = session->call;
    Buffer commands = {0};
    FILE *out = call_output(call, error);
    bool ok = out && queue(session, error) &&
              jobs_prepare(call->workspace, &session->experiment, folder, system_program_name(),
                           &commands, cli_progress(), error);
    if (ok)
        fputs(buffer_text(&commands), out);
    buffer_free(&commands);
    return ok;
}

static void report_end(void *context, int job, const Run *run, const Error *failure) {
    int jobs = (int)((const Experiment *)context)->jobs.count;
    if (failure)
        cli_note("%d/%d %s: %s", job + 1, jobs, run->name, failure->message);
    else
        cli_note(_("%d/%d %s: %s on %s, %s, validation AUC %.4f"), job + 1, jobs, run->name,
                 run->model, run->dataset, run_protocol_label(run), run->valid.auc);
}

/* An incomplete table still shows, but the exit status tells a script not to trust it. */
static bool check_complete(Session *session, Error *error) {
    int failed = 0, unfinished = 0;
    for (int i = 0; i < session->count; i++) {
        failed += session->runs[i].state == RUN_FAILED;
        unfinished += session->runs[i].state != RUN_DONE;
    }
    if (!unfinished)
        return true;
    if (!table_finish(&session->call->table, error))
        return false;
    return failed ? error_set(error,
                              _("%d of %d runs failed; change their settings, or add --redo to try "
                                "them again"),
                              failed, session->count)
                  : error_set(error,
                              _("another process is still training %d of %d runs; repeat this "
                                "command when it has finished"),
                              unfinished, session->count);
}

static bool train(Session *session, Error *error) {
    Call *call = session->call;
    Experiment *experiment = &session->experiment;
    int threads = 0;
    if (!call_integer(call, "threads", 1, POOL_MOST_THREADS, &threads, error))
        return false;
    for (size_t i = 0; i < experiment->jobs.count; i++)
        experiment->jobs.items[i].threads = threads;
    if (!call_table(call, TABLE_TEXT, error) || !queue(session, error))
        return false;
    if (!experiment_train(call->workspace, experiment, &(ExperimentWatcher){report_end, experiment},
                          cli_progress(), error)) {
        if (error->kind == ERROR_STOPPED)
            error_format(error, ERROR_STOPPED, "%s", _("paused; repeat the command to go on"));
        return false;
    }
    return read_runs(session, error) && print_summary(session, error) &&
           check_complete(session, error);
}

static bool check_one_purpose(const Call *call, Error *error) {
    static const char *const PURPOSES[] = {"check", "table", "curves", "jobs"};
    int given = 0;
    for (int i = 0; i < COUNT_OF(PURPOSES); i++)
        given += call_flag(call, PURPOSES[i]);
    if (!call_flag(call, "curves") &&
        !strcasecmp(outfile_ending(call_text(call, "output", "")), ".svg"))
        return error_usage(error, _("add --curves to draw an experiment's curves"));
    return given < 2 ||
           error_usage(error, _("give only one of --check, --table, --curves and --jobs"));
}

static bool conduct(Session *session, Error *error) {
    Call *call = session->call;
    Experiment *experiment = &session->experiment;
    const char *job = call_text(call, "job", NULL), *data = call_text(call, "data", NULL);
    if (!check_one_purpose(call, error) || !experiment_read(call->operands[0], experiment, error) ||
        (job && !experiment_keep_only(experiment, job, error)) || !call_workspace(call, error) ||
        (data && !jobs_fetch_data(call->workspace, experiment, data, cli_progress(), error)))
        return false;
    if (call_flag(call, "jobs"))
        return print_commands(session, call_text(call, "jobs", NULL), error);
    if (call_flag(call, "table"))
        return call_table(call, TABLE_TEXT, error) && read_runs(session, error) &&
               print_summary(session, error);
    if (call_flag(call, "curves"))
        return call_table(call, TABLE_CSV, error) && read_runs(session, error) &&
               curves_table(call->workspace, session->runs, session->count, &call->table, error);
    if (!call_flag(call, "check"))
        return train(session, error);
    bool ok = experiment_check(call->workspace, experiment, cli_progress(), error) &&
              call_table(call, TABLE_TEXT, error) && read_runs(session, error);
    if (ok)
        print_jobs(session, &call->table);
    return ok;
}

static bool end_session(Session *session, bool ok) {
    experiment_free(&session->experiment);
    arena_free(&session->arena);
    return ok;
}

static bool experiment(Call *call, Error *error) {
    Session session = {.call = call};
    return end_session(&session, conduct(&session, error));
}

const Verb EXPERIMENT_VERB = {
    "experiment",
    "FILE",
    N_("train a grid of runs, or go on with it, and print its table"),
    "experiment examples/experiments/qat-table-1.json --as latex",
    (const Option[]){
        {"check", NULL, N_("only check the file and list its jobs")},
        {"table", NULL, N_("only print the table of the runs so far")},
        {"curves", NULL, N_("only print the training curves of the runs so far")},
        {"jobs", "FOLDER", N_("only print a command for each job; they work in this new folder")},
        {"job", "RUN", N_("leave out every job but this one")},
        {"data", "FILE", N_("fill a new workspace with the datasets from this one")},
        OPTION_THREADS,
        OPTION_REDO,
        OPTION_YES,
        OPTIONS_TABLE,
        {0}},
    experiment,
};

static bool cross_validate(Call *call, Error *error) {
    Buffer settings = {0};
    RunRequest request;
    Session session = {.call = call};
    bool ok = cli_read_request(call, &settings, &request, error) && call_workspace(call, error) &&
              experiment_cross_validation(call->workspace, &request, &session.experiment, error) &&
              train(&session, error);
    buffer_free(&settings);
    return end_session(&session, ok);
}

const Verb CROSSVAL_VERB = {
    "crossval",
    "DATASET",
    N_("train on each of the five folds, and print the mean and spread"),
    "crossval assist09 --model dkt --set dim=128",
    (const Option[]){OPTIONS_REQUEST,
                     OPTIONS_START,
                     OPTION_THREADS,
                     OPTION_REDO,
                     OPTION_YES,
                     OPTIONS_TABLE,
                     {0}},
    cross_validate,
};
