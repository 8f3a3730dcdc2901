/* Choosing and fitting the model, so that a teacher does not have to. */
#include "app/fit.h"
#include "insight/insight.h"

#include "bank/join.h"
#include "store/datasets.h"
#include "trace/settings.h"
#include "trace/train.h"

#include <math.h>
#include <string.h>

/* What insight_fit makes. */
static bool is_class_fit(const Run *run) {
    return run->fold == FOLD_WHOLE_CLASS && !run->exact_epochs &&
           !strcmp(run->model, model_info(0)->name) && !run_is_leaky(run);
}

/* Finished comes before current, and current before fitted on everyone. */
static int reached(const Run *run) {
    return 4 * (run->state == RUN_DONE) + 2 * !run->stale + is_class_fit(run);
}

static bool replaces(const Run *newer, const Run *older) {
    if (reached(newer) != reached(older))
        return reached(newer) > reached(older);
    return is_class_fit(newer) || isnan(older->valid.auc) || newer->valid.auc >= older->valid.auc;
}

bool insight_choose_run(Workspace *workspace, const char *dataset, Arena *arena, Run **best,
                        Error *error) {
    Run *runs;
    int count;
    *best = NULL;
    if (!runs_list(workspace, arena, &runs, &count, error))
        return false;
    for (Run *run = runs; run < runs + count; run++)
        if (!strcmp(run->dataset, dataset) && run_is_trustworthy(run) &&
            (!*best || replaces(run, *best)))
            *best = run;
    return true;
}

static const Run *earlier_fit(const Run *runs, int count, const Dataset *dataset) {
    const Run *found = NULL;
    for (const Run *run = runs; run < runs + count; run++) {
        bool same_data =
            run->dataset_id == dataset->id && run->dataset_revision == dataset->revision;
        bool usable = run->state != RUN_FAILED && run->state != RUN_RUNNING;
        if (is_class_fit(run) && same_data && usable && (!found || run->state == RUN_DONE))
            found = run;
    }
    return found;
}

bool insight_fit(Workspace *workspace, const Log *log, Arena *arena, Run *run, Progress *progress,
                 Error *error) {
    Run *runs;
    int count;
    JoinChanges changes;
    Dataset dataset;
    if (!join_update(workspace, log->name, &changes, progress, error) ||
        !datasets_find(workspace, log->name, arena, &dataset, error) ||
        !runs_list(workspace, arena, &runs, &count, error))
        return false;
    const Run *earlier = earlier_fit(runs, count, &dataset);
    RunRequest request = {.dataset = log->name, .fold = FOLD_WHOLE_CLASS, .seed = USUAL_SEED};
    if (earlier)
        *run = *earlier;
    else if (!run_create(workspace, &request, arena, run, error))
        return false;
    const char *name = run->name;
    if (log->dataset != dataset.id || log->revision != dataset.revision)
        log = NULL;
    return run->state == RUN_DONE || (run_train(workspace, name, log, NULL, progress, error) &&
                                      runs_find(workspace, name, arena, run, error));
}
