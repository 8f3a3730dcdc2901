#include "trace/concept_table.h"

#include "trace/features.h"

typedef struct {
    const Model *model;
    Responses history;
    StudentState state;
    struct {
        int students, answers;
        double known;
    } * sums; /* by concept */
} ConceptReading;

static void read_student(Tape *tape, void *context) {
    ConceptReading *reading = context;
    const Model *model = reading->model;
    StudentState *state = &reading->state;
    float *features = TAPE_NEW(tape, float, model->features);
    student_state_clear(state);
    for (size_t row = 0; row < reading->history.count; row++)
        features_of_response(tape, model, state, &reading->history, row, WHOLE_SAMPLE, features);
    for (size_t i = 0; i < state->records.count; i++) {
        const Record *record = student_state_record(state, i);
        if (record->key < 0 || record->key >= model->vocabulary.known_concepts)
            continue;
        reading->sums[record->key].students++;
        reading->sums[record->key].answers += record_count(record);
        reading->sums[record->key].known += model->kind->concept_known(model, record->key, record);
    }
}

static void add_rows(const ConceptReading *reading, bool one_student, Table *table) {
    const Model *model = reading->model;
    const char *const *names = model->kind->concept_parameter_names;
    table_columns(table, &(Column){"concept", 0}, 1);
    for (int i = 0; names[i]; i++)
        table_columns(table, &(Column){names[i], 4}, 1);
    table_columns(table, (Column[]){{one_student ? "answers" : "students", 0}, {"known", 4}}, 2);
    for (int concept = 0; concept < model->vocabulary.known_concepts; concept++) {
        int students = reading->sums[concept].students;
        double untried =
            one_student ? model->kind->concept_known(model, concept, &(Record){0}) : NAN;
        table_text(table, vocabulary_concept_name(&model->vocabulary, concept));
        for (int i = 0; names[i]; i++)
            table_real(table, model->kind->concept_parameters(model, concept)[i]);
        table_integer(table, one_student ? reading->sums[concept].answers : students);
        table_real(table, students ? reading->sums[concept].known / students : untried);
    }
}

static bool fill(const Model *model, const Log *log, bool one_student, Table *table,
                 Progress *progress, Error *error) {
    Arena arena = {0};
    Tape tape = {0};
    ConceptReading reading = {.model = model};
    reading.sums = arena_alloc(&arena, model->vocabulary.known_concepts, sizeof *reading.sums);
    bool ok = arena_ok(&arena, error);
    progress_begin(progress, _("Predicting"), log->students.count);
    for (int student = 0; ok && student < log->students.count; student++) {
        reading.history = log_history(log, student);
        ok = (tape_run(&tape, read_student, &reading) || error_memory(error)) &&
             progress_update(progress, student, error);
    }
    if (ok)
        add_rows(&reading, one_student, table);
    student_state_free(&reading.state);
    tape_free(&tape);
    arena_free(&arena);
    return ok;
}

bool run_concept_table(Workspace *workspace, const Run *run, const char *student, Table *table,
                       Progress *progress, Error *error) {
    Log log = {0};
    Model model = {0};
    bool ok = student ? log_load_student(workspace, run->dataset, student, &log, error)
                      : log_load(workspace, run->dataset, &log, progress, error);
    if (ok && student && !log.students.count)
        ok = error_set(error, _("'%s' has no student with the id '%s'"), run->dataset, student);
    ok = ok && model_load(&model, workspace, run->name, &log, error);
    if (ok && !model.kind->concept_parameters)
        ok = error_set(error,
                       _("%s has no parameters for each concept; train a run with --model bkt"),
                       run->model);
    ok = ok && fill(&model, &log, student, table, progress, error);
    model_free(&model);
    log_free(&log);
    return ok;
}
