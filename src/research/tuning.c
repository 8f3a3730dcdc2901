#include "research/tuning.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "base/text.h"
#include "research/run_facts.h"
#include "research/scored.h"
#include "store/experiments.h"

#include <stdlib.h>
#include <xxhash.h>

/* A median of fewer than three says little, and a first epoch favours the largest rate. */
enum { FEWEST_TO_JUDGE = 3, FIRST_JUDGED_EPOCH = 2, RANDOM_TRIALS = 5 };
enum { MOST_DRAWS = 2000 }; /* in a row that give nothing new, before the space counts as used up */

typedef struct {
    Run run;
    double *best; /* its best validation AUC up to each epoch */
    int epochs;
} Trial;

typedef struct {
    Workspace *workspace;
    const TuningRequest *request;
    const TuningWatcher *watcher;
    Progress *progress;
    Arena *arena;
    const char *name;
    SearchSpace space;
    Log log;
    Trial trials[MOST_TRIALS];
    int count;
    Names tried;
    double began; /* on the clock, as if the earlier trials had just been trained */

    /* Of the trial in hand. */
    Progress inner;
    double best_auc;
    const char *verdict; /* why the search stopped it, or NULL */
} Tuner;

bool tuning_read_time(const char *text, double *seconds, Error *error) {
    char number[32];
    size_t size = strlen(text);
    const char *unit = size ? strchr("smh", text[size - 1]) : NULL;
    snprintf(number, sizeof number, "%.*s", (int)MIN(size - (unit != NULL), 30u), text);
    if (size > 30 || !text_to_number(number, seconds) || *seconds <= 0 || *seconds > 1e7)
        return error_usage(error, _("give a time such as 90s, 10m or 2h, not '%s'"), text);
    *seconds *= !unit || *unit == 's' ? 1 : *unit == 'm' ? 60 : 3600;
    return true;
}

static bool make_space(const TuningRequest *request, SearchSpace *space, Error *error) {
    const RunRequest *base = &request->base;
    if (base->protocol != PROTOCOL_STRICT || base->fold == FOLD_WHOLE_CLASS || base->from)
        return error_usage(error, _("a search needs the strict protocol and one fold, and starts "
                                    "from no other run"));
    return search_space_make(space, base->model, base->settings, request->searched, error);
}

bool tuning_check(Workspace *workspace, const TuningRequest *request, Error *error) {
    SearchSpace space;
    return make_space(request, &space, error) && run_check(workspace, &request->base, error);
}

static double seconds_spent(const Tuner *tuner) {
    return clock_seconds() - tuner->began;
}

static void stop_trial(Tuner *tuner, const char *verdict) {
    tuner->verdict = tuner->verdict ? tuner->verdict : verdict;
    tuner->inner.stop = STOP_PAUSE;
}

static bool report(Tuner *tuner, Error *error) {
    double share = MAX(seconds_spent(tuner) / tuner->request->seconds,
                       (double)tuner->count / tuner->request->trials);
    return progress_update(tuner->progress, (int64_t)(1000 * MIN(share, 1.0)), error);
}

static void hear_progress(Progress *inner) {
    Tuner *tuner = inner->context;
    if (!report(tuner, &(Error){0}))
        inner->stop = tuner->progress->stop;
    else if (seconds_spent(tuner) >= tuner->request->seconds)
        stop_trial(tuner, RUN_OUT_OF_TIME);
}

/* A trial that had ended by then counts with its final best. */
static bool is_below_median(const Tuner *tuner, int epoch) {
    int judges = 0, ahead = 0;
    for (const Trial *trial = tuner->trials; trial < tuner->trials + tuner->count; trial++) {
        judges += trial->epochs > 0;
        ahead += trial->epochs && trial->best[MIN(epoch, trial->epochs) - 1] > tuner->best_auc;
    }
    return judges >= FEWEST_TO_JUDGE && 2 * ahead > judges;
}

static void hear_point(void *context, const CurvePoint *point) {
    Tuner *tuner = context;
    if (tuner->watcher->point)
        tuner->watcher->point(tuner->watcher->context, point);
    tuner->best_auc = fmax(tuner->best_auc, point->valid.auc);
    if (!isnan(point->valid.auc) && point->epoch >= FIRST_JUDGED_EPOCH &&
        is_below_median(tuner, (int)point->epoch))
        stop_trial(tuner, RUN_DROPPED);
    hear_progress(&tuner->inner);
}

static bool read_trial(Tuner *tuner, const Run *run, Trial *trial, Error *error) {
    CurvePoint *points;
    int count;
    if (!runs_curve(tuner->workspace, run->id, tuner->arena, &points, &count, error))
        return false;
    *trial = (Trial){*run, ARENA_NEW(tuner->arena, double, count), 0};
    double best = NAN;
    for (int i = 0; trial->best && i < count; i++)
        if (!isnan(points[i].valid.auc))
            trial->best[trial->epochs++] = best = fmax(best, points[i].valid.auc);
    return (names_add(&tuner->tried, run->settings) >= 0 || error_memory(error)) &&
           arena_ok(tuner->arena, error);
}

/* Ranks as selection.c does. NULL while no trial has finished. */
static const Run *best_trial(const Tuner *tuner) {
    const Run *best = NULL;
    for (const Trial *trial = tuner->trials; trial < tuner->trials + tuner->count; trial++)
        if (trial->run.state == RUN_DONE &&
            (!best || run_valid_rank(&trial->run) > run_valid_rank(best)))
            best = &trial->run;
    return best;
}

/* Leaves `settings` empty when nothing new is found. A point that the model refuses, such as a
 * width that its heads do not divide, is passed over. */
static bool propose(Tuner *tuner, Buffer *settings, Error *error) {
    Random random = random_seeded(tuner->request->base.seed, tuner->count);
    const Run *best = tuner->count >= RANDOM_TRIALS && tuner->count % 3 ? best_trial(tuner) : NULL;
    Settings centre;
    if (best && !settings_parse(&centre, best->model, best->settings, error))
        return false;
    for (int draw = 0; draw < MOST_DRAWS; draw++, buffer_truncate(settings, 0)) {
        bool near = best && draw < MOST_DRAWS / 20;
        Settings drawn = draw || tuner->count
                             ? search_space_draw(&tuner->space, near ? &centre : NULL, &random)
                             : tuner->space.start;
        settings_format(&drawn, settings);
        if (!buffer_ok(settings, error))
            return false;
        RunRequest request = tuner->request->base;
        request.settings = buffer_text(settings);
        if (names_find(&tuner->tried, request.settings) >= 0)
            continue;
        if (names_add(&tuner->tried, request.settings) < 0)
            return error_memory(error);
        if (run_check(tuner->workspace, &request, error))
            return true;
        if (error->kind != ERROR_USAGE)
            return false;
    }
    return true;
}

/* A trial that the search stopped has ended for good: it keeps its best weights, and no checkpoint.
 */
static bool close_trial(Tuner *tuner, Run *run, Error *error) {
    run->state = RUN_DONE;
    run->note = tuner->verdict;
    return workspace_begin(tuner->workspace, error) &&
           workspace_end(
               tuner->workspace,
               runs_update(tuner->workspace, run, error) &&
                   runs_put_weights(tuner->workspace, run->id, WEIGHTS_CHECKPOINT, NULL, 0, error),
               error);
}

static bool train_trial(Tuner *tuner, Run *run, Error *error) {
    const TuningWatcher *watcher = tuner->watcher;
    tuner->inner = (Progress){.notify = hear_progress, .context = tuner};
    tuner->best_auc = run->valid.auc;
    tuner->verdict = NULL;
    if (watcher->started)
        watcher->started(watcher->context, run);
    Error failure;
    bool trained = run_train(tuner->workspace, run->name, &tuner->log,
                             &(RunWatcher){hear_point, tuner}, &tuner->inner, &failure);
    if (!runs_find(tuner->workspace, run->name, tuner->arena, run, error))
        return false;
    if (trained || run->state == RUN_FAILED)
        return true;
    if (failure.kind != ERROR_STOPPED || !tuner->verdict) {
        *error = failure;
        return false;
    }
    return !run->has_weights || close_trial(tuner, run, error);
}

/* Finds or makes the next trial. Its id is 0 when there is none. */
static bool next_trial(Tuner *tuner, bool may_start, Run *run, Error *error) {
    RunRequest request = tuner->request->base;
    request.experiment = tuner->name;
    request.name = arena_printf(tuner->arena, "%s-%d", tuner->name, tuner->count + 1);
    bool exists;
    *run = (Run){0};
    if (!arena_ok(tuner->arena, error) ||
        !runs_exists(tuner->workspace, request.name, &exists, error))
        return false;
    if (exists)
        return runs_find(tuner->workspace, request.name, tuner->arena, run, error);
    Buffer settings = {0};
    bool ok = !may_start || propose(tuner, &settings, error);
    request.settings = buffer_text(&settings);
    if (ok && settings.size)
        ok = experiments_put(tuner->workspace, &(StoredExperiment){tuner->name, .open = true},
                             error) &&
             run_create(tuner->workspace, &request, tuner->arena, run, error);
    if (ok && settings.size && run->dataset_revision != tuner->log.revision) {
        run->dataset_revision = tuner->log.revision; /* every trial sees the same answers */
        ok = runs_update(tuner->workspace, run, error);
    }
    buffer_free(&settings);
    return ok;
}

/* Earlier trials are all read, whatever the budget is now, so that the choice is among them all. */
static bool search(Tuner *tuner, Error *error) {
    const TuningRequest *request = tuner->request;
    for (Run run; tuner->count < MOST_TRIALS; tuner->count++) {
        bool in_time = seconds_spent(tuner) < request->seconds;
        if (!report(tuner, error) ||
            !next_trial(tuner, in_time && tuner->count < request->trials, &run, error))
            return false;
        if (!run.id)
            return true;
        tuner->began -= run.seconds;
        bool trains = run.state != RUN_DONE && run.state != RUN_FAILED;
        if (trains && !train_trial(tuner, &run, error))
            return false;
        if (run_can_resume(&run)) /* time ran out in its first epoch */
            return !tuner->count || runs_delete(tuner->workspace, run.name, error);
        if (!read_trial(tuner, &run, &tuner->trials[tuner->count], error))
            return false;
        if (trains && tuner->watcher->ended)
            tuner->watcher->ended(tuner->watcher->context, tuner->count + 1, &run);
    }
    return true;
}

/* A trial that was stopped has not been tested yet. */
static bool conclude(Tuner *tuner, Run *chosen, Error *error) {
    if (!best_trial(tuner))
        return error_set(error, tuner->count
                                    ? _("no trial finished; give more time, or search lower rates")
                                    : _("not one epoch ended in that time; give more"));
    *chosen = *best_trial(tuner);
    return (!isnan(chosen->test.log_loss) ||
            scored_store_test(tuner->workspace, chosen, &tuner->log, error)) &&
           experiments_put(tuner->workspace, &(StoredExperiment){.name = tuner->name}, error);
}

static bool name_search(Tuner *tuner, Error *error) {
    const RunRequest *base = &tuner->request->base;
    const SearchSpace *space = &tuner->space;
    int64_t facts[] = {tuner->log.dataset, tuner->log.revision, base->fold, base->seed,
                       base->exact_epochs};
    uint64_t hash = XXH3_64bits_withSeed(space->values, sizeof space->values,
                                         XXH3_64bits(facts, sizeof facts)) >>
                    40;
    tuner->name = arena_printf(tuner->arena, "tune-%s-%06llx", space->start.model->name,
                               (unsigned long long)hash);
    return arena_ok(tuner->arena, error);
}

bool tuning_run(Workspace *workspace, const TuningRequest *request, const TuningWatcher *watcher,
                Arena *arena, Run *chosen, Progress *progress, Error *error) {
    Tuner *tuner = ARENA_NEW(arena, Tuner, 1);
    if (!tuner)
        return error_memory(error);
    tuner->workspace = workspace;
    tuner->request = request;
    tuner->watcher = watcher;
    tuner->progress = progress;
    tuner->arena = arena;
    bool ok = make_space(request, &tuner->space, error) &&
              log_load(workspace, request->base.dataset, &tuner->log, progress, error) &&
              run_check_split(&request->base, &tuner->log, error) && name_search(tuner, error);
    progress_begin(progress, _("Searching settings"), 1000);
    tuner->began = clock_seconds();
    ok = ok && search(tuner, error) && conclude(tuner, chosen, error);
    names_free(&tuner->tried);
    log_free(&tuner->log);
    return ok;
}
