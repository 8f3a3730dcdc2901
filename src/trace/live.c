/* A student is a lane of their own. Its state is what a lane holds between batches: the records,
 * and the carry of the recurrent ops. Asking runs one more step on a copy of the carry.
 * A model that reads windows has no such state, so there the responses themselves are kept. */
#include "trace/live.h"

#include "base/numeric.h"
#include "trace/features.h"
#include "trace/inference.h"

#include <stdlib.h>

enum { MOST_ROWS = 512 }; /* of one batch, which bounds the tape's memory */

struct LiveStudent {
    int position; /* how many responses have been added */
    bool last_correct;
    StudentState state;
    Buffer carry;
    ARRAY(int) question;
    ARRAY(uint8_t) correct;
};

LiveStudent *live_student_new(Error *error) {
    LiveStudent *student = calloc(1, sizeof *student);
    if (!student)
        error_format_memory(error);
    return student;
}

void live_student_free(LiveStudent *student) {
    if (!student)
        return;
    student_state_free(&student->state);
    buffer_free(&student->carry);
    free(student->question.items);
    free(student->correct.items);
    free(student);
}

typedef struct {
    const Model *model;
    LiveStudent *student;
    int first, count; /* of the responses to add, or else of the questions to ask */
    const Responses *responses;
    const int *questions;
    double time;
    float *p;
} LiveStep;

static Batch *one_lane(Tape *tape, const LiveStep *step, int rows, int probes) {
    int *first = TAPE_NEW(tape, int, rows + 1), *position = TAPE_NEW(tape, int, rows + 1);
    for (int r = 0; r <= rows; r++) {
        first[r] = r;
        position[r] = step->student->position + r;
    }
    Questions *asked = TAPE_NEW(tape, Questions, 1);
    *asked = questions_new(tape, step->model, probes);
    asked->row = TAPE_ZEROED(tape, int, probes + 1);
    Batch *batch = TAPE_NEW(tape, Batch, 1);
    *batch = (Batch){.packing = {1, rows, first, position},
                     .answered = questions_new(tape, step->model, rows),
                     .correct = TAPE_ZEROED(tape, uint8_t, rows),
                     .asked = asked};
    return batch;
}

/* Appends the question, and returns the room for its features. */
static float *put(const LiveStep *step, Questions *questions, int question) {
    size_t at = questions->count++;
    questions->item[at] = step->model->vocabulary.item_of.items[question];
    questions->previous[at] = step->student->position ? step->student->last_correct : 2;
    return questions->features + at * step->model->features;
}

static void add_rows(Tape *tape, void *context) {
    const LiveStep *step = context;
    LiveStudent *student = step->student;
    Batch *batch = one_lane(tape, step, step->count, 0);
    for (int r = 0, row = step->first; r < step->count; r++, row++, student->position++) {
        features_of_response(tape, step->model, &student->state, step->responses, row, WHOLE_SAMPLE,
                             put(step, &batch->answered, step->responses->question[row]));
        batch->correct[r] = step->responses->correct[row];
        student->last_correct = batch->correct[r];
    }
    step->model->kind->forward(step->model, tape, batch);
}

static void put_probe(Tape *tape, const LiveStep *step, Questions *questions, int index) {
    int question = step->questions[step->first + index];
    features_of_probe(tape, step->model, &step->student->state, question, step->time,
                      put(step, questions, question));
}

/* The first question is also the step's own row, which saves half the work when it is alone. */
static void ask_rows(Tape *tape, void *context) {
    const LiveStep *step = context;
    Batch *batch = one_lane(tape, step, 1, step->count);
    put_probe(tape, step, &batch->answered, 0);
    if (step->count == 1)
        batch->asked = &batch->answered;
    for (int i = 0; step->count > 1 && i < step->count; i++)
        put_probe(tape, step, (Questions *)batch->asked, i);
    const Tensor *logits = step->model->kind->forward(step->model, tape, batch).logits;
    for (int i = 0; i < step->count; i++)
        step->p[step->first + i] = sigmoid(logits->value[i]);
}

static void copy_carry(Buffer *to, const Buffer *from) {
    buffer_truncate(to, 0);
    to->failed = false;
    if (from->size)
        buffer_add(to, from->bytes, from->size);
}

static bool run_steps(Tape *tape, LiveStep step, int count, Error *error) {
    for (; step.first < count; step.first += step.count) {
        step.count = MIN(count - step.first, MOST_ROWS);
        copy_carry(&tape->carry, &step.student->carry);
        if (tape->carry.failed || !tape_run(tape, step.responses ? add_rows : ask_rows, &step))
            return error_memory(error);
        if (step.responses)
            copy_carry(&step.student->carry, &tape->carry);
        if (!buffer_ok(&step.student->carry, error))
            return false;
    }
    return true;
}

bool live_add(const Model *model, Tape *tape, LiveStudent *student, const Responses *responses,
              Error *error) {
    if (!model->window)
        return run_steps(tape, (LiveStep){model, student, .responses = responses},
                         (int)responses->count, error);
    for (size_t i = 0; i < responses->count; i++, student->position++)
        if (!ARRAY_PUSH(student->question, responses->question[i]) ||
            !ARRAY_PUSH(student->correct, responses->correct[i]))
            return error_memory(error);
    return true;
}

bool live_ask(const Model *model, Tape *tape, LiveStudent *student, const int *questions, int count,
              double time, float *p, Error *error) {
    if (!model->window)
        return run_steps(tape,
                         (LiveStep){model, student, .questions = questions, .time = time, .p = p},
                         count, error);
    Probe *probes = calloc(count + 1, sizeof *probes);
    if (!probes)
        return error_memory(error);
    for (int i = 0; i < count; i++)
        probes[i] = (Probe){student->position, questions[i]};
    Inquiry inquiry = {.history = {.count = student->position,
                                   .question = student->question.items,
                                   .correct = student->correct.items},
                       .probes = probes,
                       .probe_count = count,
                       .p = p};
    bool ok = infer_alone(model, (Workload){&inquiry, .count = 1}, NULL, error);
    free(probes);
    return ok;
}

bool live_ask_after(const Model *model, Tape *tape, LiveStudent *student, int question,
                    bool correct, const int *questions, int count, float *p, Error *error) {
    LiveStudent before = *student;
    Responses imagined = {.count = 1, .question = &question, .correct = &(uint8_t){correct}};
    SavedRecords saved;
    student->state.all_notes = model->reads;
    if (!student_state_save(&student->state, &model->vocabulary,
                            model->vocabulary.item_of.items[question], &saved))
        return error_memory(error);
    imagined.time = &(double){student->position ? saved.overall.time : NAN};
    student->carry = (Buffer){0};
    copy_carry(&student->carry, &before.carry);
    bool ok = buffer_ok(&student->carry, error) &&
              live_add(model, tape, student, &imagined, error) &&
              live_ask(model, tape, student, questions, count, NAN, p, error);
    student_state_restore(&student->state, &saved);
    buffer_free(&student->carry);
    student->carry = before.carry;
    student->position = before.position;
    student->last_correct = before.last_correct;
    student->question.count = student->correct.count = before.question.count;
    return ok;
}
