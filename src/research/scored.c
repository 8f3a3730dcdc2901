#include "research/scored.h"

#include "base/i18n.h"
#include "research/external.h"
#include "research/run_facts.h"
#include "trace/metrics.h"

static bool gather(Scored *scored, Error *error) {
    const Predictions *predictions = &scored->predictions;
    const Log *log = scored->log = predictions->log;
    Arena *arena = &scored->storage;
    scored->p = ARENA_NEW(arena, float, predictions->count);
    scored->baseline = ARENA_NEW(arena, float, predictions->count);
    scored->correct = ARENA_NEW(arena, uint8_t, predictions->count);
    scored->question = ARENA_NEW(arena, int, predictions->count);
    scored->first = ARENA_NEW(arena, size_t, predictions->student_count + 1);
    if (!arena_ok(arena, error))
        return false;
    const float *p = predictions->p;
    for (int i = 0; i < predictions->student_count; i++) {
        size_t start = log->first[predictions->students[i]];
        size_t end = log->first[predictions->students[i] + 1];
        for (size_t response = start + 1; response < end; response++, scored->count++) {
            scored->p[scored->count] = p[response - start];
            scored->baseline[scored->count] = predictions->baseline[log->question[response]];
            scored->correct[scored->count] = log->correct[response];
            scored->question[scored->count] = log->question[response];
        }
        scored->first[i + 1] = scored->count;
        p += end - start;
    }
    return scored->count ||
           error_set(error,
                     _("run '%s' has nothing to score: no student in its fold has a second "
                       "response"),
                     scored->run.name);
}

bool scored_load(Workspace *workspace, const char *name, bool validation, const Log *log,
                 Scored *scored, Progress *progress, Error *error) {
    *scored = (Scored){0};
    const Run *run = &scored->run;
    if (!runs_find(workspace, name, &scored->storage, &scored->run, error))
        return false;
    if (run->fold == FOLD_WHOLE_CLASS)
        return error_set(error,
                         _("run '%s' was fitted on the whole class, so no student is left to "
                           "score; train it on a fold"),
                         name);
    /* Changed data may have moved training students into the fold that would be scored. */
    if (run_is_from_other_data(run))
        return error_set(error,
                         _("run '%s' was trained on other data than '%s' holds here now; train it "
                           "again to analyse it"),
                         name, run->dataset);
    if (validation && run_is_external(run))
        return error_set(
            error, _("run '%s' holds another tool's predictions for the test fold only"), name);
    if (!log || log->dataset != run->dataset_id || log->revision != run->dataset_revision) {
        if (!log_load_at(workspace, run->dataset, run->dataset_revision, &scored->loaded, progress,
                         error))
            return false;
        log = &scored->loaded;
    }
    if (run_is_external(run))
        return external_predictions(workspace, run, log, &scored->predictions, error) &&
               gather(scored, error);
    Split split = validation || !run_has_test_fold(run) ? SPLIT_VALID : SPLIT_TEST;
    return predict_split(workspace, run, log, split, &scored->predictions, progress, error) &&
           gather(scored, error);
}

bool scored_store_test(Workspace *workspace, Run *run, const Log *log, Error *error) {
    Scored scored;
    bool ok = scored_load(workspace, run->name, false, log, &scored, NULL, error) &&
              metrics_measure(scored.p, scored.correct, scored.count, &run->test, error) &&
              metrics_measure(scored.baseline, scored.correct, scored.count, &run->baseline, error);
    scored_free(&scored);
    return ok && runs_update(workspace, run, error);
}

void scored_free(Scored *scored) {
    predictions_free(&scored->predictions);
    log_free(&scored->loaded);
    arena_free(&scored->storage);
    *scored = (Scored){0};
}
