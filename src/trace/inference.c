#include "trace/inference.h"

#include "base/numeric.h"
#include "trace/metrics.h"

#include <stdlib.h>

enum { LANES_A_WORKER = 24, BATCH_SIZE = 384, WORK_A_THREAD = 4096 };

typedef struct {
    Batches batches;
    Progress *progress;
    Error *error;
    _Atomic int64_t done;
    atomic_bool stopped, out_of_memory;
} Inference;

typedef struct {
    Inference *inference;
    int worker;
    bool finished;
} Worker;

static void hand_over(const Forecast *forecast, const Origin *origins) {
    const Tensor *terms[] = {forecast->alpha, forecast->theta, forecast->beta};
    for (int i = 0; i < forecast->logits->rows; i++) {
        const Inquiry *inquiry = origins[i].inquiry;
        size_t index = origins[i].index;
        inquiry->p[index] = sigmoid(forecast->logits->value[i]);
        for (int term = 0; inquiry->irt && forecast->alpha && term < 3; term++)
            memcpy(inquiry->irt + (3 * index + term) * terms[term]->cols,
                   tensor_row(terms[term], i), terms[term]->cols * sizeof(float));
    }
}

static void predict_batch(Tape *tape, void *context) {
    Worker *worker = context;
    Batches *batches = &worker->inference->batches;
    Origin *origins;
    Batch *batch = batches_next(batches, worker->worker, BATCH_SIZE, tape, &origins);
    worker->finished = !batch->answered.count;
    if (worker->finished)
        return;
    Forecast forecast = batches->model->kind->forward(batches->model, tape, batch);
    hand_over(&forecast, origins);
    worker->inference->done += batch->work;
}

static void predict_batches(void *context, int number, int workers) {
    (void)workers;
    Inference *inference = context;
    Worker worker = {inference, number, false};
    Tape tape = {.params = &inference->batches.model->params};
    while (!worker.finished && !inference->stopped && !inference->out_of_memory) {
        if (!tape_run(&tape, predict_batch, &worker))
            inference->out_of_memory = true;
        if (!number && !progress_update(inference->progress, inference->done, inference->error))
            inference->stopped = true;
    }
    tape_free(&tape);
}

bool infer(const Model *model, Workload workload, Pool *pool, Progress *progress, Error *error) {
    Inference inference = {
        .progress = progress, .error = error, .done = progress ? progress->done : 0};
    bool ok =
        batches_open(&inference.batches, model, workload, pool_size(pool), LANES_A_WORKER, error);
    if (ok)
        pool_run(pool, predict_batches, &inference);
    batches_free(&inference.batches);
    return ok && !inference.stopped && (!inference.out_of_memory || error_memory(error));
}

bool infer_alone(const Model *model, Workload workload, Progress *progress, Error *error) {
    int64_t work = workload_work(&workload), useful = MIN(workload.count, work / WORK_A_THREAD);
    progress_begin(progress, _("Predicting"), work);
    Pool *pool = pool_create((int)CLAMP(useful, 1, pool_cores()), error);
    bool ok = pool && infer(model, workload, pool, progress, error);
    pool_free(pool);
    return ok;
}

Inquiry *inquiries_of(const Log *log, const int *students, int count, Arena *arena) {
    Inquiry *inquiries = ARENA_NEW(arena, Inquiry, count);
    for (int i = 0; inquiries && i < count; i++)
        inquiries[i].history = log_history(log, students[i]);
    return inquiries;
}

float *inquiries_give_room(Inquiry *inquiries, int count, size_t *responses, Arena *arena) {
    *responses = workload_work(&(Workload){inquiries, count, .every_response = true});
    float *room = arena_reserve(arena, *responses, sizeof *room), *next = room;
    for (int i = 0; room && i < count; next += inquiries[i++].history.count)
        inquiries[i].p = next;
    return room;
}

bool inquiries_score(const Inquiry *inquiries, int count, Metrics *metrics, Error *error) {
    size_t room = workload_work(&(Workload){inquiries, count, .every_response = true}) + 1,
           scored = 0;
    float *p = calloc(room, sizeof *p + 1);
    if (!p)
        return error_memory(error);
    uint8_t *correct = (uint8_t *)(p + room);
    for (const Inquiry *inquiry = inquiries; inquiry < inquiries + count; inquiry++) {
        for (int i = 1; i < (int)inquiry->history.count; i++, scored++) {
            p[scored] = inquiry->p[i];
            correct[scored] = inquiry->history.correct[i];
        }
    }
    bool ok = metrics_measure(p, correct, scored, metrics, error);
    free(p);
    return ok;
}
