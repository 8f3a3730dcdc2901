#include "trace/windows.h"

#include "base/numeric.h"

#include <stdlib.h>

/* More probes than this read their window again, which bounds a batch's memory. */
enum { MOST_PROBES_A_WINDOW = 1024 };

typedef struct QueuedWindow {
    const Inquiry *inquiry;
    int start, length; /* in the history */
    int first, asked;  /* the responses, or else the probes, that it predicts */
} QueuedWindow;

static int window_start(const WindowQueue *queue, int position) {
    int size = queue->model->window, stride = queue->workload.training ? size : size / 2;
    return position < size ? 0 : ((position - size) / stride + 1) * stride;
}

static int position_asked(const WindowQueue *queue, const Inquiry *inquiry, int index) {
    return queue->workload.every_response ? index : inquiry->probes[index].after;
}

static bool add_windows(WindowQueue *queue, const Inquiry *inquiry) {
    bool every = queue->workload.every_response;
    int count = every ? (int)inquiry->history.count : inquiry->probe_count;
    for (int first = 0, end = 0; first < count; first = end) {
        int start = window_start(queue, position_asked(queue, inquiry, first));
        while (end < count && (every || end - first < MOST_PROBES_A_WINDOW) &&
               position_asked(queue, inquiry, end) < start + queue->model->window)
            end++;
        int length = position_asked(queue, inquiry, end - 1) + every - start;
        if (!ARRAY_PUSH(queue->windows, (QueuedWindow){inquiry, start, length, first, end - first}))
            return false;
    }
    return true;
}

static void restart(WindowQueue *queue) {
    for (size_t i = 0; i < queue->windows.count; i++)
        queue->order[i] = (int)i;
    memset(queue->taken, 0, sizeof queue->taken);
}

bool window_queue_open(WindowQueue *queue, const Model *model, Workload workload, int workers,
                       Error *error) {
    *queue = (WindowQueue){model, workload, .workers = workers};
    for (int i = 0; i < workload.count; i++)
        if (!add_windows(queue, &workload.inquiries[i]))
            return error_memory(error);
    if (!(queue->order = calloc(queue->windows.count + 1, sizeof *queue->order)))
        return error_memory(error);
    restart(queue);
    return true;
}

void window_queue_free(WindowQueue *queue) {
    free(queue->windows.items);
    free(queue->order);
    *queue = (WindowQueue){0};
}

void window_queue_shuffle(WindowQueue *queue, Random random) {
    restart(queue);
    random_shuffle(&random, queue->order, (int)queue->windows.count);
}

/* NULL past the worker's last. */
static const QueuedWindow *window_ahead(const WindowQueue *queue, int worker, int ahead) {
    size_t place = (queue->taken[worker] + ahead) * queue->workers + worker;
    return place < queue->windows.count ? &queue->windows.items[queue->order[place]] : NULL;
}

static int extra_rows(const WindowQueue *queue, const QueuedWindow *window) {
    return queue->workload.every_response ? 0 : window->asked;
}

static void add_rows(const WindowQueue *queue, const QueuedWindow *window, Batch *batch,
                     int *position) {
    const Inquiry *inquiry = window->inquiry;
    const int *item_of = queue->model->vocabulary.item_of.items;
    Questions *rows = &batch->answered;
    for (int i = 0; i < window->length; i++, rows->count++) {
        rows->item[rows->count] = item_of[inquiry->history.question[window->start + i]];
        batch->correct[rows->count] = inquiry->history.correct[window->start + i];
        position[rows->count] = i;
    }
    for (int i = 0; i < extra_rows(queue, window); i++, rows->count++) {
        const Probe *probe = &inquiry->probes[window->first + i];
        rows->item[rows->count] = item_of[probe->question];
        batch->correct[rows->count] = false;
        position[rows->count] = probe->after - window->start;
    }
}

Batch *window_queue_next(WindowQueue *queue, int worker, int size, Tape *tape, Origin **origins) {
    int count = 0, rows = 0;
    for (const QueuedWindow *next; rows < size && (next = window_ahead(queue, worker, count));
         count++)
        rows += next->length + extra_rows(queue, next);
    Batch *batch = TAPE_NEW(tape, Batch, 1);
    Window *each = TAPE_NEW(tape, Window, count);
    int *position = TAPE_NEW(tape, int, rows);
    Questions *asked = TAPE_NEW(tape, Questions, 1);
    *asked = (Questions){.row = TAPE_NEW(tape, int, rows)};
    *origins = TAPE_NEW(tape, Origin, rows);
    *batch = (Batch){.windows = {count, each, position},
                     .answered.item = TAPE_NEW(tape, int, rows),
                     .correct = TAPE_NEW(tape, uint8_t, rows)};
    for (int i = 0; i < count; i++) {
        const QueuedWindow *window = window_ahead(queue, worker, i);
        const Inquiry *inquiry = window->inquiry;
        each[i] = (Window){batch->answered.count, window->length, extra_rows(queue, window)};
        add_rows(queue, window, batch, position);
        for (int j = 0; j < window->asked; j++, asked->count++) {
            asked->row[asked->count] = batch->answered.count - window->asked + j;
            (*origins)[asked->count] = (Origin){inquiry, window->first + j};
        }
        bool counts_history = !queue->workload.every_response && !window->first;
        batch->work +=
            window->asked + (counts_history ? workload_rows(&queue->workload, inquiry) : 0);
    }
    queue->taken[worker] += count;
    batch->asked = asked->count == rows ? &batch->answered : asked;
    return batch;
}
