#include "trace/predict.h"

#include "trace/inference.h"
#include "trace/split.h"

static bool choose_everyone(Predictions *predictions, Error *error) {
    predictions->student_count = predictions->log->students.count;
    predictions->students = ARENA_NEW(&predictions->storage, int, predictions->student_count);
    for (int i = 0; predictions->students && i < predictions->student_count; i++)
        predictions->students[i] = i;
    return arena_ok(&predictions->storage, error);
}

static bool choose_side(Predictions *predictions, const Model *model, const Run *run, Split split,
                        Error *error) {
    if (run->fold == FOLD_WHOLE_CLASS)
        return error_set(error,
                         _("the run '%s' was fitted on the whole class, so no student is held "
                           "out; use --split all, or train with --fold"),
                         run->name);
    if (split == SPLIT_TEST && !run_has_test_fold(run))
        return error_set(error,
                         _("the run '%s' follows the paper protocol, which has no test fold; use "
                           "--split valid"),
                         run->name);
    StudentSplit division;
    bool divides = division_make(&division, predictions->log, run->fold, run_is_leaky(run),
                                 &predictions->storage, error);
    if (!arena_ok(&predictions->storage, error))
        return false;
    if (!divides || division.fingerprint != model->division)
        return error_set(error,
                         _("'%s' does not have the students and folds that the run '%s' was "
                           "trained on; use --split all, or train again"),
                         predictions->log->name, run->name);
    predictions->students = division.students + division.first[split];
    predictions->student_count = division_size(&division, split);
    return true;
}

bool predictions_describe_questions(Predictions *predictions, const Vocabulary *vocabulary,
                                    Error *error) {
    int count = predictions->log->questions.count;
    predictions->known = ARENA_NEW(&predictions->storage, bool, count);
    predictions->answers = ARENA_NEW(&predictions->storage, int, count);
    predictions->baseline = ARENA_NEW(&predictions->storage, float, count);
    if (!arena_ok(&predictions->storage, error))
        return false;
    for (int question = 0; question < count; question++) {
        int item = vocabulary->item_of.items[question];
        predictions->known[question] = item < vocabulary->known;
        predictions->answers[question] = item < vocabulary->known ? vocabulary->answers[item] : 0;
        predictions->baseline[question] = vocabulary_baseline(vocabulary, item);
    }
    return true;
}

static bool predict_chosen(Predictions *predictions, const Model *model, Progress *progress,
                           Error *error) {
    int count = predictions->student_count;
    Arena *arena = &predictions->storage;
    Inquiry *inquiries = inquiries_of(predictions->log, predictions->students, count, arena);
    if (inquiries)
        predictions->p = inquiries_give_room(inquiries, count, &predictions->count, arena);
    return arena_ok(arena, error) &&
           infer_alone(model, (Workload){inquiries, count, .every_response = true}, progress,
                       error);
}

bool predict_split(Workspace *workspace, const Run *run, const Log *log, Split split,
                   Predictions *predictions, Progress *progress, Error *error) {
    *predictions = (Predictions){0};
    if (split != SPLIT_ALL && log->revision != run->dataset_revision &&
        log_extends(log, run->dataset_id, run->dataset_revision)) {
        if (!log_load_at(workspace, log->name, run->dataset_revision, &predictions->earlier,
                         progress, error))
            return false;
        log = &predictions->earlier;
    }
    predictions->log = run_is_leaky(run) ? &predictions->expanded : log;
    Model model;
    bool ok = model_load(&model, workspace, run->name, log, error) &&
              (!run_is_leaky(run) ||
               log_expand(log, &predictions->expanded, &predictions->storage, error)) &&
              (split == SPLIT_ALL ? choose_everyone(predictions, error)
                                  : choose_side(predictions, &model, run, split, error)) &&
              predictions_describe_questions(predictions, &model.vocabulary, error) &&
              predict_chosen(predictions, &model, progress, error);
    model_free(&model);
    return ok;
}

void predictions_free(Predictions *predictions) {
    log_free(&predictions->earlier);
    arena_free(&predictions->storage);
    *predictions = (Predictions){0};
}
