#include "research/external.h"

#include "base/i18n.h"
#include "base/text.h"
#include "research/scored.h"
#include "trace/inference.h"
#include "trace/metrics.h"
#include "trace/settings.h"
#include "trace/split.h"

#include <time.h>

enum { LONGEST_NAME = 100 };

/* The baseline and the counts of answers come from the training students, as a model's do. */
static bool describe_training(const StudentSplit *split, Predictions *predictions, Error *error) {
    Vocabulary vocabulary = {0};
    int count = division_size(split, SPLIT_TRAIN);
    const Inquiry *students =
        inquiries_of(predictions->log, split->students, count, &predictions->storage);
    bool ok = arena_ok(&predictions->storage, error) &&
              vocabulary_learn(&vocabulary, predictions->log, students, count, count, error) &&
              predictions_describe_questions(predictions, &vocabulary, error);
    vocabulary_free(&vocabulary);
    return ok;
}

bool external_predictions(Workspace *workspace, const Run *run, const Log *log,
                          Predictions *predictions, Error *error) {
    *predictions = (Predictions){.log = log};
    StudentSplit split;
    if (!division_make(&split, log, run->fold, false, &predictions->storage, error))
        return false;
    predictions->students = split.students + split.first[SPLIT_TEST];
    predictions->student_count = division_size(&split, SPLIT_TEST);
    for (int i = 0; i < predictions->student_count; i++)
        predictions->count += log_history(log, predictions->students[i]).count;
    Buffer bytes = {0};
    bool ok = runs_get_weights(workspace, run->id, WEIGHTS_PREDICTIONS, &bytes, error) &&
              (bytes.size == predictions->count * sizeof(float) ||
               error_set(error, _("the predictions of run '%s' are damaged; import them again"),
                         run->name));
    if (ok)
        predictions->p = arena_copy(&predictions->storage, buffer_text(&bytes), bytes.size);
    buffer_free(&bytes);
    return ok && describe_training(&split, predictions, error);
}

/* One fold's test students, and how well the file covers them. */
typedef struct {
    StudentSplit split;
    size_t given, missing;
    int student, position; /* the first that is missing */
} FoldCover;

static void measure_cover(const Log *log, const float *p, FoldCover *cover) {
    for (int i = cover->split.first[SPLIT_TEST]; i < cover->split.first[SPLIT_ALL]; i++) {
        int student = cover->split.students[i];
        for (size_t at = log->first[student] + 1; at < log->first[student + 1]; at++) {
            cover->given += !isnan(p[at]);
            if (isnan(p[at]) && !cover->missing++) {
                cover->student = student;
                cover->position = (int)(at - log->first[student]) + 1;
            }
        }
    }
}

/* A file that reaches into several folds may hold its tool's training students, so only the user
 * can say which fold was tested. */
static bool infer_fold(const FoldCover *covers, int *fold, Error *error) {
    int reached = 0;
    for (int k = 0; k < FOLD_COUNT; k++) {
        reached += covers[k].given > 0;
        *fold = covers[k].given ? k : *fold;
    }
    return reached == 1 ||
           error_usage(error, _("these students are not those of one test fold; give --fold K, or "
                                "--fold all if each was predicted by a model that had not seen "
                                "their fold. 'ktlab folds' lists the folds"));
}

typedef struct {
    Workspace *workspace;
    const ExternalImport *request;
    Log log;
    float *p; /* by response */
    FoldCover covers[FOLD_COUNT];
    Arena *arena;
} ExternalJob;

static bool name_run(const ExternalJob *job, int fold, Run *run, Error *error) {
    const ExternalImport *request = job->request;
    const char *stem = request->name ? request->name : request->tool;
    bool taken = true, plain = request->name && request->fold != FOLD_EACH;
    for (int number = 1; taken; number++) {
        const char *format = plain ? "%s" : number == 1 ? "%s-f%d" : "%s-f%d-%d";
        run->name = arena_printf(job->arena, format, stem, fold, number);
        if (!arena_ok(job->arena, error) || !runs_exists(job->workspace, run->name, &taken, error))
            return false;
        if (taken && request->name)
            return error_set(error,
                             _("there is a run '%s' already; choose another name, or delete it"),
                             run->name);
    }
    return true;
}

static bool store_fold(const ExternalJob *job, int fold, Run *run, Error *error) {
    const Log *log = &job->log;
    const FoldCover *cover = &job->covers[fold];
    if (!cover->split.students) /* the fold cannot be made; this says why */
        return division_make(&(StudentSplit){0}, log, fold, false, job->arena, error);
    if (cover->missing)
        return error_set(error,
                         _("%s lacks %zu of the %zu test responses of fold %d, such as answer %d "
                           "of student '%s'; 'ktlab folds' lists the students to predict"),
                         job->request->path, cover->missing, cover->missing + cover->given, fold,
                         cover->position, log->students.text[cover->student]);
    char now[32];
    strftime(now, sizeof now, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    *run = (Run){.dataset = job->request->dataset,
                 .model = job->request->tool,
                 .settings = "",
                 .experiment = "",
                 .origin = "",
                 .frozen = "",
                 .fold = fold,
                 .dataset_id = log->dataset,
                 .dataset_revision = log->revision,
                 .state = RUN_DONE,
                 .note = N_("imported predictions"),
                 .valid = metrics_unmeasured(),
                 .test = metrics_unmeasured(),
                 .baseline = metrics_unmeasured(),
                 .created = arena_text(job->arena, now)};
    Buffer bytes = {0};
    for (int i = cover->split.first[SPLIT_TEST]; i < cover->split.first[SPLIT_ALL]; i++) {
        int student = cover->split.students[i];
        buffer_add(&bytes, job->p + log->first[student],
                   log_history(log, student).count * sizeof *job->p);
    }
    bool ok = buffer_ok(&bytes, error) && name_run(job, fold, run, error) &&
              runs_insert(job->workspace, run, error) &&
              runs_put_weights(job->workspace, run->id, WEIGHTS_PREDICTIONS, bytes.bytes,
                               bytes.size, error) &&
              scored_store_test(job->workspace, run, log, error);
    buffer_free(&bytes);
    return ok;
}

static bool check_request(const ExternalImport *request, Error *error) {
    const char *names[] = {request->tool, request->name};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (names[i] && (!*names[i] || strlen(names[i]) > LONGEST_NAME ||
                         !text_is_utf8(names[i], strlen(names[i]))))
            return error_usage(error, _("a run's name must be 1 to %d bytes of UTF-8"),
                               LONGEST_NAME);
    return !model_info_named(request->tool, &(Error){0}) ||
           error_usage(error, _("'%s' is one of ktlab's own models; choose a name such as pykt-%s"),
                       request->tool, request->tool);
}

static bool store_folds(ExternalJob *job, Run *runs, int *count, Error *error) {
    int fold = job->request->fold;
    for (int k = 0; k < FOLD_COUNT; k++) {
        FoldCover *cover = &job->covers[k];
        if (division_make(&cover->split, &job->log, k, false, job->arena, error))
            measure_cover(&job->log, job->p, cover);
        else
            cover->split.students = NULL;
    }
    if (fold == FOLD_EACH && memchr(job->log.fold, FOLD_HELD_OUT, job->log.students.count))
        return error_usage(error, _("every fold of this dataset tests the same students; import a "
                                    "file for each, with --fold K"));
    if (!arena_ok(job->arena, error) ||
        (fold == FOLD_INFERRED && !infer_fold(job->covers, &fold, error)) ||
        !workspace_begin(job->workspace, error))
        return false;
    bool ok = true;
    for (int k = 0; ok && k < FOLD_COUNT; k++)
        if (fold == k || fold == FOLD_EACH)
            ok = store_fold(job, k, &runs[(*count)++], error);
    return workspace_end(job->workspace, ok, error);
}

bool external_import(Workspace *workspace, const ExternalImport *request, Arena *arena, Run *runs,
                     int *count, Progress *progress, Error *error) {
    ExternalJob job = {workspace, request, .arena = arena};
    *count = 0;
    bool ok = check_request(request, error) &&
              log_load(workspace, request->dataset, &job.log, progress, error);
    job.p = arena_reserve(arena, job.log.responses, sizeof *job.p);
    ok = ok && arena_ok(arena, error) && external_read(request, &job.log, job.p, progress, error) &&
         store_folds(&job, runs, count, error);
    log_free(&job.log);
    return ok;
}

bool folds_table(const Log *log, Table *table, Error *error) {
    static const Column COLUMNS[] = {{"student", 0}, {"fold_0", 0}, {"fold_1", 0},
                                     {"fold_2", 0},  {"fold_3", 0}, {"fold_4", 0}};
    static const char *const SPLIT_NAMES[] = {"train", "valid", "test"};
    Arena arena = {0};
    const char **parts = ARENA_NEW(&arena, const char *, (size_t)log->students.count *FOLD_COUNT);
    int made = 0;
    for (int fold = 0; !arena.failed && fold < FOLD_COUNT; fold++) {
        StudentSplit split;
        if (!division_make(&split, log, fold, false, &arena, error))
            continue;
        made++;
        for (Split part = SPLIT_TRAIN; part < SPLIT_ALL; part++)
            for (int i = split.first[part]; i < split.first[part + 1]; i++)
                parts[(size_t)split.students[i] * FOLD_COUNT + fold] = SPLIT_NAMES[part];
    }
    bool ok = arena_ok(&arena, error) && made;
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int student = 0; ok && student < log->students.count; student++) {
        table_text(table, log->students.text[student]);
        for (int fold = 0; fold < FOLD_COUNT; fold++)
            table_text(table, parts[(size_t)student * FOLD_COUNT + fold]);
    }
    arena_free(&arena);
    return ok;
}
