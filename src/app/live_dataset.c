#include "app/live_dataset.h"

#include "app/views.h"
#include "base/numeric.h"
#include "insight/student/advice.h"
#include "store/datasets.h"
#include "store/forgotten.h"

#include <stdlib.h>

/* Beyond this, all states are dropped, and each is replayed from its history when next needed. */
enum { MOST_STATES = 20000 };

typedef struct {
    int number; /* in the log, or -1 */
    const char *group;
    Responses history; /* in time order; a slice of the log's until it grows */
    size_t room;
    Posterior posterior;
    LiveStudent *traced;
    size_t traced_answers;
} ServedStudent;

struct LiveDataset {
    Workspace *workspace;
    const char *name, *run;
    int64_t version, revision; /* of the workspace and the dataset; the revision is 0 if unread */
    double pass;
    Log log;
    Insight insight; /* its log is `view`, and it has no tracer */
    Tracer *tracer;

    /* The log's questions and those added since, with one student at a time. An added question is
     * known by its id and concepts, since a chance may be asked under others than the answer gives.
     * The tracer numbers them in the same way. */
    Log view;
    size_t view_first[2];
    ARRAY(int) concept_first, concept, assessment, stored_number;
    ARRAY(float) full_marks;
    ARRAY(ClassMove) moves;
    Names added, stored;

    Names student_ids;
    ARRAY(ServedStudent) students;
    ServedStudent stranger; /* one without answers, who is not kept */
    int states;
    ARRAY(NewAnswer) pending;
    Arena histories, pending_texts;
};

static void drop_state(ServedStudent *student) {
    posterior_free(&student->posterior);
    live_student_free(student->traced);
    student->posterior = (Posterior){0};
    student->traced = NULL;
    student->traced_answers = 0;
}

static void drop_states(LiveDataset *live) {
    for (size_t i = 0; i < live->students.count; i++)
        drop_state(&live->students.items[i]);
    drop_state(&live->stranger);
    live->states = 0;
}

static void unload(LiveDataset *live) {
    drop_states(live);
    if (live->tracer)
        tracer_close(live->tracer);
    insight_close(&live->insight);
    log_free(&live->log);
    void *arrays[] = {live->concept_first.items, live->concept.items,    live->assessment.items,
                      live->stored_number.items, live->full_marks.items, live->moves.items,
                      live->students.items,      live->pending.items};
    for (int i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    Names *names[] = {&live->view.concepts, &live->added, &live->stored, &live->student_ids};
    for (int i = 0; i < COUNT_OF(names); i++)
        names_free(names[i]);
    arena_free(&live->histories);
    arena_free(&live->pending_texts);
    *live = (LiveDataset){.workspace = live->workspace, .name = live->name, .run = live->run};
}

static bool append_question(LiveDataset *live, int assessment, float full_marks) {
    bool ok = ARRAY_PUSH(live->concept_first, (int)live->concept.count) &&
              ARRAY_PUSH(live->assessment, assessment) && ARRAY_PUSH(live->full_marks, full_marks);
    live->view.concept_first = live->concept_first.items;
    live->view.concept = live->concept.items;
    live->view.assessment = live->assessment.items;
    live->view.full_marks = live->full_marks.items;
    live->view.questions.count = (int)live->assessment.count;
    return ok;
}

static bool make_view(LiveDataset *live) {
    const Log *log = &live->log;
    live->view = *log;
    live->view.concepts = (Names){0};
    live->view.first = live->view_first;
    bool ok = ARRAY_PUSH(live->concept_first, 0);
    for (int k = 0; ok && k < log->concepts.count; k++)
        ok = names_add(&live->view.concepts, log->concepts.text[k]) >= 0;
    for (int q = 0; ok && q < log->questions.count; q++) {
        for (int i = log->concept_first[q]; ok && i < log->concept_first[q + 1]; i++)
            ok = ARRAY_PUSH(live->concept, log->concept[i]);
        ok = ok &&
             append_question(live, log->assessment[q], log->full_marks ? log->full_marks[q] : 0);
    }
    return ok;
}

static bool load(LiveDataset *live, Progress *progress, Error *error) {
    Workspace *workspace = live->workspace;
    Dataset dataset;
    unload(live);
    live->version = workspace_version(workspace);
    if (!datasets_find(workspace, live->name, &live->histories, &dataset, error) ||
        !log_load(workspace, live->name, &live->log, progress, error) ||
        !views_open(workspace, &live->log, live->run, &live->insight, progress, error) ||
        !(make_view(live) || error_memory(error)))
        return false;
    live->tracer = live->insight.tracer;
    live->insight.tracer = NULL;
    live->insight.run = NULL;
    live->insight.log = &live->view;
    live->pass = dataset.pass;
    live->revision = live->log.revision;
    return true;
}

LiveDataset *live_dataset_open(Workspace *workspace, const char *name, const char *run,
                               Progress *progress, Error *error) {
    LiveDataset *live = malloc(sizeof *live);
    if (!live) {
        error_memory(error);
        return NULL;
    }
    *live = (LiveDataset){.workspace = workspace, .name = name, .run = run};
    if (load(live, progress, error))
        return live;
    live_dataset_close(live);
    return NULL;
}

void live_dataset_close(LiveDataset *live) {
    if (live)
        unload(live);
    free(live);
}

/* 0 when the name now belongs to another dataset. */
static bool read_revision(LiveDataset *live, int64_t *revision, Error *error) {
    Dataset dataset;
    bool ok = datasets_find(live->workspace, live->name, &live->pending_texts, &dataset, error);
    *revision = ok && dataset.id == live->log.dataset ? dataset.revision : 0;
    return ok;
}

bool live_dataset_refresh(LiveDataset *live, Error *error) {
    int64_t version = workspace_version(live->workspace), revision = live->revision;
    arena_reset(&live->pending_texts);
    if (version != live->version && !read_revision(live, &revision, error))
        return false;
    live->version = version;
    return (revision && revision == live->revision) || load(live, NULL, error);
}

const Log *live_dataset_log(const LiveDataset *live) {
    return &live->view;
}

double live_dataset_pass(const LiveDataset *live) {
    return live->pass;
}

int live_dataset_question(const LiveDataset *live, const char *id) {
    int number = names_find(&live->log.questions, id);
    if (number >= 0)
        return number;
    number = names_find(&live->stored, id);
    return number < 0 ? -1 : live->stored_number.items[number];
}

const char *live_dataset_key(const LiveDataset *live, int question) {
    return question < live->log.questions.count ? live->log.question_answer[question] : "";
}

bool live_dataset_resolve_student(LiveDataset *live, const char **id, Arena *arena, Error *error) {
    return names_find(&live->student_ids, *id) >= 0 || names_find(&live->log.students, *id) >= 0 ||
           append_resolve_student(live->workspace, live->log.dataset, id, arena, error);
}

bool live_dataset_resolve_concept(LiveDataset *live, const char **concept, Arena *arena,
                                  Error *error) {
    return names_find(&live->view.concepts, *concept) >= 0 ||
           append_resolve_concept(live->workspace, live->log.dataset, concept, arena, error);
}

bool live_dataset_is_sound(const LiveDataset *live) {
    return live->revision;
}

/* A failure leaves the view and the tracer out of step, so everything is then read again. */
static bool out_of_memory(LiveDataset *live, Error *error) {
    live->revision = 0;
    return error_memory(error);
}

static bool add_question(LiveDataset *live, const NewAnswer *answer, const char *key,
                         Error *error) {
    int expected = live->view.questions.count, number = expected;
    if (live->tracer) {
        number = tracer_find_question(live->tracer, answer->question, answer->concepts,
                                      answer->concept_count, error);
        if (number >= 0 && number != expected)
            number = tracer_find_question(live->tracer, key, answer->concepts,
                                          answer->concept_count, error);
    }
    bool ok = number == expected;
    for (int i = 0; ok && i < answer->concept_count; i++) {
        int concept = names_add(&live->view.concepts, answer->concepts[i]);
        ok = concept >= 0 && ARRAY_PUSH(live->concept, concept);
    }
    return (ok && append_question(live, -1, 0) && names_add(&live->added, key) >= 0) ||
           out_of_memory(live, error);
}

static bool find_question(LiveDataset *live, const NewAnswer *answer, int *number, Error *error) {
    if ((*number = live_dataset_question(live, answer->question)) >= 0)
        return true;
    Buffer key = {0};
    buffer_printf(&key, "%s\037", answer->question);
    for (int i = 0; i < answer->concept_count; i++)
        buffer_printf(&key, "%s\037", answer->concepts[i]);
    bool ok = buffer_ok(&key, error) && (names_find(&live->added, key.bytes) >= 0 ||
                                         add_question(live, answer, key.bytes, error));
    *number = live->log.questions.count + names_find(&live->added, buffer_text(&key));
    buffer_free(&key);
    return ok;
}

/* A new student is kept only once they answer. */
static ServedStudent *find_student(LiveDataset *live, const NewAnswer *answer, bool answers,
                                   Error *error) {
    if (live->states > MOST_STATES)
        drop_states(live);
    int known = names_find(&live->student_ids, answer->student);
    if (known >= 0)
        return &live->students.items[known];
    ServedStudent student = {.number = names_find(&live->log.students, answer->student),
                             .group = answer->group ? answer->group : ""};
    if (student.number >= 0) {
        student.group = live->log.student_group[student.number];
        student.history = log_history(&live->log, student.number);
    } else if (!answers) {
        drop_state(&live->stranger);
        live->stranger = student;
        return &live->stranger;
    } else if (forgotten_refuse(live->workspace, live->log.dataset, answer->student, answer->name,
                                answer->group, error)) {
        student.group = arena_text(&live->histories, student.group);
    } else {
        return NULL;
    }
    if (student.group && ARRAY_PUSH(live->students, student) &&
        names_add(&live->student_ids, answer->student) >= 0)
        return &live->students.items[live->students.count - 1];
    out_of_memory(live, error);
    return NULL;
}

/* Makes them the view's student 0. */
static bool view_student(LiveDataset *live, ServedStudent *student) {
    Log *view = &live->view;
    bool ok = true;
    live->moves.count = 0;
    for (const ClassMove *move = live->log.moves; move < live->log.moves + live->log.move_count;
         move++)
        if (move->student == student->number)
            ok = ok && ARRAY_PUSH(live->moves, (ClassMove){0, move->time, move->before});
    view->moves = live->moves.items;
    view->move_count = (int)live->moves.count;
    view->students.count = 1;
    view->student_group = &student->group;
    view->all = student->history;
    live->view_first[1] = student->history.count;
    return ok;
}

/* An answer that comes late goes where a load would put it: before the first with a later time. */
static bool keep_in_order(ServedStudent *student, Arena *arena) {
    Responses *history = &student->history;
    size_t last = history->count - 1, place = last;
    double time = history->time ? history->time[last] : NAN;
    for (size_t i = last; !isnan(time) && i-- && !(history->time[i] <= time);)
        place = isnan(history->time[i]) ? place : i;
    if (place == last)
        return true;
    size_t *rows = ARENA_NEW(arena, size_t, history->count);
    double *spare = ARENA_NEW(arena, double, history->count);
    if (arena->failed)
        return false;
    for (size_t i = 0; i <= last; i++)
        rows[i] = i == place ? last : i - (i > place);
    responses_permute(history, rows, spare);
    drop_state(student);
    return true;
}

static const char *keep_text(LiveDataset *live, const char *text) {
    return text ? arena_text(&live->pending_texts, text) : NULL;
}

static bool add_pending(LiveDataset *live, NewAnswer answer) {
    const char **concepts = ARENA_NEW(&live->pending_texts, const char *, answer.concept_count);
    for (int i = 0; concepts && i < answer.concept_count; i++)
        concepts[i] = keep_text(live, answer.concepts[i]);
    answer.concepts = concepts;
    const char **texts[] = {&answer.student, &answer.question, &answer.name, &answer.group,
                            &answer.choice};
    for (int i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = keep_text(live, *texts[i]);
    return !live->pending_texts.failed && ARRAY_PUSH(live->pending, answer);
}

bool live_dataset_answer(LiveDataset *live, const NewAnswer *answer, Error *error) {
    Response response = answer->response;
    ServedStudent *student = find_student(live, answer, true, error);
    if (!student || !find_question(live, answer, &response.question, error))
        return false;
    if (answer->choice && live->tracer)
        response.choice = tracer_find_choice(live->tracer, answer->choice);
    /* The answers of one sitting are measured together, so its state starts again. */
    if (live->view.assessment[response.question] >= 0)
        student->posterior.calibration = NULL;
    bool ok = (live_dataset_question(live, answer->question) >= 0 ||
               (ARRAY_PUSH(live->stored_number, response.question) &&
                names_add(&live->stored, answer->question) >= 0)) &&
              responses_append(&student->history, &student->room, &response, &live->histories) &&
              keep_in_order(student, &live->pending_texts) && add_pending(live, *answer);
    return ok || out_of_memory(live, error);
}

static bool forecast(LiveDataset *live, ServedStudent *student, int question, double time, float *p,
                     Error *error) {
    live->states += !student->traced;
    Responses unseen = responses_slice(&student->history, student->traced_answers,
                                       student->history.count - student->traced_answers);
    student->traced_answers = student->history.count;
    if ((student->traced || (student->traced = live_student_new(error))) &&
        tracer_advance(live->tracer, student->traced, &unseen, error) &&
        tracer_chances(live->tracer, student->traced, &question, 1, time, p, error))
        return true;
    drop_state(student);
    return false;
}

static bool measure(LiveDataset *live, ServedStudent *student, int question, float *p) {
    const Calibration *calibration = &live->insight.calibration;
    Posterior *posterior = &student->posterior;
    live->states += !posterior->calibration;
    bool ok = view_student(live, student) &&
              (posterior->calibration || posterior_start(posterior, calibration));
    while (ok && posterior->answers < student->history.count)
        ok = posterior_advance(posterior, &live->view, 0, &student->history);
    if (!ok) {
        drop_state(student);
        return false;
    }
    posterior->class_key = calibration_class_key(student->group);
    IrtQuestion asked = calibration_question(calibration, &live->view, question);
    *p = posterior_chance(posterior, &asked);
    return true;
}

bool live_dataset_chance(LiveDataset *live, const NewAnswer *asked, float *p, Error *error) {
    ServedStudent *student = find_student(live, asked, false, error);
    int question;
    return student && find_question(live, asked, &question, error) &&
           (live->tracer ? forecast(live, student, question, asked->response.time, p, error)
                         : measure(live, student, question, p) || error_memory(error));
}

bool live_dataset_mastery(LiveDataset *live, const NewAnswer *asked, Arena *arena,
                          StudentMastery *mastery, Error *error) {
    ServedStudent *student = find_student(live, asked, false, error);
    return student && (view_student(live, student) || error_memory(error)) &&
           mastery_of_student(&live->insight, 0, ALL_ANSWERS, arena, mastery, error);
}

/* 0 for a concept that needs work, 1 for one not met, 2 for a secure one. */
static int urgency(const Mastery *cell) {
    return isnan(cell->mastery) ? 1 : cell->level == LEVEL_SECURE ? 2 : 0;
}

bool live_dataset_next(LiveDataset *live, const NewAnswer *asked, Arena *arena, int *question,
                       int *concept, Error *error) {
    StudentMastery mastery;
    *question = *concept = -1;
    if (!live_dataset_mastery(live, asked, arena, &mastery, error))
        return false;
    const Mastery *best = NULL;
    for (int i = 0; i < mastery.count; i++) {
        const Mastery *cell = &mastery.concepts[i].now;
        if (cell->concept < live->log.concepts.count &&
            live->insight.concepts[cell->concept].question_count &&
            (!best || urgency(cell) < urgency(best)))
            best = cell;
    }
    if (!best)
        return true;
    /* Asked for the concept twice, the advice gives its best question and then its second best. */
    ConceptProgress needs[] = {{.now.concept = best->concept}, {.now.concept = best->concept}};
    Advice advice;
    if (!advice_practise(&live->insight, 0, ALL_ANSWERS, &(StudentMastery){2, 2, needs}, &advice,
                         error))
        return false;
    const Responses *history = &live->view.all;
    bool repeats =
        history->count && history->question[history->count - 1] == advice.items[0].question;
    *question = advice.items[repeats].question;
    *concept = best->concept;
    return true;
}

/* Another writer may have come between the refresh and now. */
static bool store_pending(LiveDataset *live, Error *error) {
    int64_t before, after;
    bool ok = read_revision(live, &before, error) &&
              append_answers(live->workspace, live->log.dataset, live->pending.items,
                             (int)live->pending.count, error) &&
              read_revision(live, &after, error);
    live->revision = ok && before == live->revision ? after : 0;
    return ok;
}

bool live_dataset_commit(LiveDataset *live, Error *error) {
    bool ok =
        !live->pending.count || (workspace_begin(live->workspace, error) &&
                                 workspace_end(live->workspace, store_pending(live, error), error));
    live->revision = ok ? live->revision : 0;
    live->pending.count = 0;
    return ok;
}
