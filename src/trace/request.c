/* What happens to a run outside training: checking a request, queueing it, cancelling it. */
#include "base/numeric.h"
#include "base/system.h"
#include "base/text.h"
#include "store/datasets.h"
#include "trace/metrics.h"
#include "trace/trainer.h"
#include "trace/warm_start.h"

#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { LONGEST_NAME = 200, MOST_USUAL_THREADS = 8 };

static double memory_limit(void) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    double physical = system_memory();
    return MIN(physical, (double)limit.rlim_cur);
}

bool memory_check(const Model *model, int64_t responses, int threads, Error *error) {
    enum {
        BYTES_A_RESPONSE = 32,
        COPIES_OF_WEIGHTS = 12, /* with the best, the optimiser's and a checkpoint */
        VECTORS_A_ROW = 80,
    };
    double window = (double)MIN(model->window, responses);
    double rows = descent_batch(model, responses) + MIN(window * threads, (double)responses);
    double floats =
        (double)model->params.size * (COPIES_OF_WEIGHTS + threads) +
        rows * ((double)model->dim * VECTORS_A_ROW * MAX(1, model_setting(model, "blocks")) +
                window / 2 * model->attention_maps);
    double needed = floats * sizeof(float) + (double)responses * BYTES_A_RESPONSE;
    return needed <= memory_limit() ||
           error_set(error,
                     _("this run needs about %.1f GB of memory and there are %.1f GB; lower dim "
                       "or batch, or choose another model"),
                     needed / 1e9, memory_limit() / 1e9);
}

static int threads_of(const RunRequest *request) {
    return request->threads ? request->threads : MIN(pool_cores(), MOST_USUAL_THREADS);
}

static bool is_leaky(const RunRequest *request) {
    return request->protocol == PROTOCOL_PAPER;
}

static bool check_values(const RunRequest *request, Error *error) {
    if (request->fold < FOLD_WHOLE_CLASS || request->fold >= FOLD_COUNT)
        return error_usage(error, _("the fold must be from 0 to 4"));
    if (is_leaky(request) && request->fold == FOLD_WHOLE_CLASS)
        return error_usage(error, _("the paper protocol needs a fold, not the whole class"));
    if (request->threads < 0 || request->threads > POOL_MOST_THREADS)
        return error_usage(error, _("the number of threads must be from 1 to %d"),
                           POOL_MOST_THREADS);
    if (request->exact_epochs < 0 || request->exact_epochs > MOST_EXACT_EPOCHS)
        return error_usage(error, _("the number of epochs must be from 1 to %d"),
                           MOST_EXACT_EPOCHS);
    size_t size = request->name ? strlen(request->name) : 1;
    if (!size || size > LONGEST_NAME || (request->name && !text_is_utf8(request->name, size)))
        return error_usage(error, _("a run's name must be 1 to %d bytes of UTF-8"), LONGEST_NAME);
    return true;
}

static bool check_memory(const RunRequest *request, const Settings *settings,
                         const Dataset *dataset, Error *error) {
    Model model;
    model_start(&model, settings);
    model.vocabulary.known = dataset->questions;
    model.vocabulary.known_concepts = dataset->concepts + 1;
    model.vocabulary.frequent = (int)MIN(dataset->questions, dataset->responses / FREQUENT_ANSWERS);
    bool ok = model_declare(&model, error) &&
              memory_check(&model, dataset->responses, threads_of(request), error);
    model_free(&model);
    return ok;
}

static bool choose_settings(Workspace *workspace, const RunRequest *request, Settings *settings,
                            Arena *arena, Error *error) {
    if (!request->from)
        return request->freeze
                   ? error_usage(error, _("--freeze needs --from, the run to start from"))
                   : settings_parse(settings, request->model, request->settings, error);
    Run origin;
    if (!runs_find(workspace, request->from, arena, &origin, error))
        return false;
    if (!origin.has_weights)
        return error_set(error,
                         origin.state == RUN_DONE
                             ? _("run '%s' holds another tool's predictions, and has no weights")
                             : _("the run '%s' has no weights yet; let it finish an epoch first"),
                         origin.name);
    const char *model = request->model ? request->model : origin.model;
    const char *text =
        arena_printf(arena, "%s %s", strcasecmp(model, origin.model) ? "" : origin.settings,
                     request->settings ? request->settings : "");
    return arena_ok(arena, error) && settings_parse(settings, model, text, error) &&
           warm_start_check(settings, &origin, request->freeze ? request->freeze : "", error);
}

bool run_settle(Workspace *workspace, RunRequest *request, Arena *arena, Error *error) {
    Settings settings;
    if (!choose_settings(workspace, request, &settings, arena, error))
        return false;
    Buffer in_full = {0};
    settings_format(&settings, &in_full);
    request->model = settings.model->name;
    request->settings = arena_text(arena, buffer_text(&in_full));
    arena->failed |= in_full.failed;
    buffer_free(&in_full);
    return arena_ok(arena, error);
}

static bool check(Workspace *workspace, const RunRequest *request, Settings *settings, Arena *arena,
                  Dataset *dataset, Error *error) {
    bool taken = false;
    return choose_settings(workspace, request, settings, arena, error) &&
           check_values(request, error) &&
           datasets_find(workspace, request->dataset, arena, dataset, error) &&
           division_check_size(dataset->name, dataset->responses ? dataset->students : 0,
                               request->fold, error) &&
           (!request->name || runs_exists(workspace, request->name, &taken, error)) &&
           (!taken ||
            error_set(error, _("there is a run '%s' already; choose another name, or delete it"),
                      request->name)) &&
           check_memory(request, settings, dataset, error);
}

bool run_check(Workspace *workspace, const RunRequest *request, Error *error) {
    Arena arena = {0};
    Settings settings;
    Dataset dataset;
    bool ok = check(workspace, request, &settings, &arena, &dataset, error);
    arena_free(&arena);
    return ok;
}

bool run_check_split(const RunRequest *request, const Log *log, Error *error) {
    Arena arena = {0};
    StudentSplit division;
    bool ok = division_make(&division, log, request->fold, is_leaky(request), &arena, error);
    arena_free(&arena);
    return ok;
}

bool run_check_origin(Workspace *workspace, const RunRequest *request, const Log *log,
                      Error *error) {
    Arena arena = {0};
    StudentSplit split;
    Run run = {.protocol = request->protocol, .origin = request->from, .fold = request->fold};
    bool ok = !request->from ||
              (division_make(&split, log, request->fold, is_leaky(request), &arena, error) &&
               warm_start_check_leak(workspace, &run, log, &split, error));
    arena_free(&arena);
    return ok;
}

static bool choose_name(Workspace *workspace, Run *run, Arena *arena, Error *error) {
    bool taken = true;
    for (int number = 1; taken; number++) {
        run->name = arena_printf(arena, "%s-%d", run->model, number);
        if (!arena_ok(arena, error) || !runs_exists(workspace, run->name, &taken, error))
            return false;
    }
    return true;
}

static bool create(Workspace *workspace, const RunRequest *request, Arena *arena, Run *run,
                   Error *error) {
    Settings settings;
    Dataset dataset;
    if (!check(workspace, request, &settings, arena, &dataset, error))
        return false;
    Buffer text = {0};
    char now[32];
    settings_format(&settings, &text);
    strftime(now, sizeof now, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    *run = (Run){.name = request->name ? arena_text(arena, request->name) : NULL,
                 .dataset = dataset.name,
                 .model = settings.model->name,
                 .protocol = request->protocol,
                 .settings = arena_text(arena, buffer_text(&text)),
                 .experiment = arena_text(arena, request->experiment ? request->experiment : ""),
                 .origin = arena_text(arena, request->from ? request->from : ""),
                 .frozen = arena_text(arena, request->freeze ? request->freeze : ""),
                 .fold = request->fold,
                 .seed = request->seed,
                 .threads = threads_of(request),
                 .exact_epochs = request->exact_epochs,
                 .dataset_id = dataset.id,
                 .dataset_revision = dataset.revision,
                 .note = "",
                 .valid = metrics_unmeasured(),
                 .test = metrics_unmeasured(),
                 .baseline = metrics_unmeasured(),
                 .created = arena_text(arena, now)};
    bool ok = buffer_ok(&text, error) && arena_ok(arena, error);
    buffer_free(&text);
    return ok && (run->name || choose_name(workspace, run, arena, error)) &&
           runs_insert(workspace, run, error);
}

bool run_create(Workspace *workspace, const RunRequest *request, Arena *arena, Run *run,
                Error *error) {
    return workspace_begin(workspace, error) &&
           workspace_end(workspace, create(workspace, request, arena, run, error), error);
}

static bool cancel(Workspace *workspace, const char *name, Arena *arena, Error *error) {
    Run run;
    if (!runs_find(workspace, name, arena, &run, error))
        return false;
    if (workspace_claimed_elsewhere(workspace, CLAIM_RUN, run.id))
        return error_set(error, _("the run '%s' is training; stop it where it was started"), name);
    if (run.state == RUN_DONE || run.state == RUN_FAILED)
        return error_set(error, _("the run '%s' has ended already"), name);
    run.state = RUN_CANCELLED;
    return runs_update(workspace, &run, error);
}

bool run_cancel(Workspace *workspace, const char *name, Error *error) {
    Arena arena = {0};
    bool ok = workspace_begin(workspace, error) &&
              workspace_end(workspace, cancel(workspace, name, &arena, error), error);
    arena_free(&arena);
    return ok;
}

bool run_is_trustworthy(const Run *run) {
    return run->has_weights && !run_is_leaky(run);
}
