#include "trace/predict.h"
#include "cli/verb.h"
#include "store/pseudonyms.h"

#include <string.h>

static bool read_split(const Call *call, const Run *run, Split *split, Error *error) {
    static const char *const NAMES[] = {"train", "valid", "test", "all"};
    bool held_out = run->fold != FOLD_WHOLE_CLASS && !call_flag(call, "dataset");
    Split usual = !held_out ? SPLIT_ALL : run_has_test_fold(run) ? SPLIT_TEST : SPLIT_VALID;
    const char *name = call_text(call, "split", NAMES[usual]);
    for (*split = SPLIT_TRAIN; *split <= SPLIT_ALL; ++*split)
        if (!strcmp(name, NAMES[*split]))
            return true;
    return error_usage(error, _("there is no split '%s'; choose train, valid, test or all"), name);
}

/* The students as they are printed. */
typedef struct {
    const Names *ids;
    const int *order; /* by place in `ids`, the student's number; NULL where they are the same */
    const float **p;  /* by student's number; NULL outside the split */
    Names pseudonyms;
    Arena storage;
} PrintedStudents;

static bool make_roll(Call *call, const Predictions *predictions, PrintedStudents *roll,
                      Error *error) {
    const Log *log = predictions->log;
    roll->ids = &log->students;
    roll->p = ARENA_NEW(&roll->storage, const float *, log->students.count);
    if (!arena_ok(&roll->storage, error))
        return false;
    const float *p = predictions->p;
    for (int i = 0; i < predictions->student_count; i++) {
        int student = predictions->students[i];
        roll->p[student] = p;
        p += log->first[student + 1] - log->first[student];
    }
    if (!call_flag(call, "pseudonyms"))
        return true;
    for (int student = 0; student < log->students.count; student++)
        if (names_add(&roll->pseudonyms, log->students.text[student]) < 0)
            return error_memory(error);
    roll->ids = &roll->pseudonyms;
    roll->order = pseudonyms_replace(call->workspace, &roll->pseudonyms, &roll->storage, error);
    return roll->order;
}

static bool print(Call *call, const Predictions *predictions, const PrintedStudents *roll,
                  Error *error) {
    static const Column COLUMNS[] = {{"student", 0}, {"position", 0}, {"question", 0},
                                     {"correct", 0}, {"p", 6},        {"basis", 0}};
    const Log *log = predictions->log;
    Table *table = call_table(call, TABLE_CSV, error);
    if (!table)
        return false;
    bool with_basis = call_flag(call, "basis") || table->format == TABLE_JSON;
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS) - !with_basis);
    size_t done = 0, unseen = 0;
    progress_begin(cli_progress(), _("Writing"), (int64_t)predictions->count);
    for (int place = 0; place < log->students.count; place++) {
        int student = roll->order ? roll->order[place] : place;
        const float *p = roll->p[student];
        for (size_t at = log->first[student]; p && at < log->first[student + 1]; at++, done++) {
            bool known = predictions->known[log->question[at]];
            table_text(table, roll->ids->text[place]);
            table_integer(table, (int64_t)(at - log->first[student] + 1));
            table_text(table, log->questions.text[log->question[at]]);
            table_integer(table, log->correct[at]);
            table_real(table, *p++);
            if (with_basis)
                table_text(table, known ? "question" : "concepts");
            unseen += !known;
        }
        if (!progress_update(cli_progress(), (int64_t)done, error))
            return false;
    }
    if (unseen && !with_basis)
        cli_note(_("%zu of %zu predictions rest on concepts alone, as training never saw the "
                   "question; --basis marks them."),
                 unseen, done);
    return true;
}

static bool predict(Call *call, Error *error) {
    Workspace *workspace = call_workspace(call, error);
    Arena arena = {0};
    Log log = {0};
    Predictions predictions = {0};
    Run run;
    Split split;
    bool ok =
        workspace && runs_find(workspace, call->operands[0], &arena, &run, error) &&
        read_split(call, &run, &split, error) &&
        log_load(workspace, call_text(call, "dataset", run.dataset), &log, cli_progress(), error) &&
        predict_split(workspace, &run, &log, split, &predictions, cli_progress(), error);
    if (ok && run_is_leaky(&run))
        cli_note(
            _("The paper protocol leaks answers; its figures only serve to reproduce papers."));
    if (ok && run.stale && !call_flag(call, "dataset"))
        cli_note(_("The run '%s' was trained on older data."), run.name);
    if (ok && predictions.earlier.name)
        cli_note(_("These are the answers that '%s' was scored on; --split all includes those "
                   "added since."),
                 run.name);
    PrintedStudents roll = {0};
    ok = ok && make_roll(call, &predictions, &roll, error) &&
         print(call, &predictions, &roll, error);
    names_free(&roll.pseudonyms);
    arena_free(&roll.storage);
    predictions_free(&predictions);
    log_free(&log);
    arena_free(&arena);
    return ok;
}

const Verb PREDICT_VERB = {
    "predict",
    "RUN",
    N_("print the chance that a run gave each answer, from the answers before it"),
    "predict first --split test --output predictions.csv",
    (const Option[]){
        {"split", "NAME", N_("the students of train, valid, test or all (the scored fold)")},
        {"dataset", "DATASET", N_("predict for everyone in another dataset")},
        {"basis", NULL, N_("add a column: 'concepts' where training never saw the question")},
        {"pseudonyms", NULL, N_("replace students' names and ids")},
        OPTIONS_TABLE,
        {0}},
    predict,
};
