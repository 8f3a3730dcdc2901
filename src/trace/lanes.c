#include "trace/lanes.h"

#include "base/numeric.h"
#include "trace/features.h"

#include <stdlib.h>

/* Both only bound memory: that of a batch, and that of the features kept between epochs. */
enum { MOST_PROBES_A_STEP = 16384, MOST_KEPT_BYTES = 128 << 20 };

typedef struct Kept {
    float *features;
    bool complete;
} Kept;

typedef struct Lane {
    _Alignas(64) int64_t load;
    int first, end; /* its part of the queue */
    int at;         /* the inquiry in hand */
    int position, probe;
    StudentState state;
} Lane;

typedef struct {
    int inquiry, rows, lane;
} LaneEntry;

static int longest_first(const void *a, const void *b) {
    const LaneEntry *x = a, *y = b;
    return x->rows != y->rows ? y->rows - x->rows : x->inquiry - y->inquiry;
}

static int fullest_first(const void *a, const void *b) {
    const Lane *x = a, *y = b;
    return x->load != y->load ? (x->load < y->load ? 1 : -1) : x->first - y->first;
}

/* Each goes to the emptiest lane. The lanes end up fullest first, so they run out last to first. */
static void deal(Lanes *lanes, LaneEntry *tickets, int count) {
    qsort(tickets, count, sizeof *tickets, longest_first);
    for (LaneEntry *ticket = tickets; ticket < tickets + count; ticket++) {
        for (int lane = 1; lane < lanes->lane_count; lane++)
            if (lanes->lanes[lane].load < lanes->lanes[ticket->lane].load)
                ticket->lane = lane;
        lanes->lanes[ticket->lane].load += ticket->rows;
        lanes->lanes[ticket->lane].end++;
    }
    int start = 0;
    for (Lane *lane = lanes->lanes; lane < lanes->lanes + lanes->lane_count; lane++) {
        int size = lane->end;
        lane->first = lane->at = lane->end = start;
        start += size;
    }
    for (int i = 0; i < count; i++)
        lanes->dealt[lanes->lanes[tickets[i].lane].end++] = tickets[i].inquiry;
    memcpy(lanes->queued, lanes->dealt, count * sizeof(int));
    qsort(lanes->lanes, lanes->lane_count, sizeof(Lane), fullest_first);
}

bool lanes_open(Lanes *lanes, const Model *model, Workload workload, int workers, int each,
                Error *error) {
    *lanes = (Lanes){model, workload, workers, .most_probes = 1};
    LaneEntry *tickets = calloc(workload.count + 1, sizeof *tickets);
    if (!tickets)
        return error_memory(error);
    int count = 0;
    for (int i = 0; i < workload.count; i++) {
        tickets[count] = (LaneEntry){i, workload_rows(&workload, &workload.inquiries[i]), 0};
        lanes->rows += tickets[count].rows;
        lanes->most_probes = MAX(lanes->most_probes, workload.inquiries[i].probe_count);
        count += tickets[count].rows > 0;
    }
    each = MIN(each, MIN(MOST_PROBES_A_STEP / lanes->most_probes, (count + workers - 1) / workers));
    size_t lane_count = (size_t)workers * MAX(each, 1);
    lanes->dealt = calloc(2 * (size_t)count + 1, sizeof(int));
    lanes->lanes = aligned_alloc(_Alignof(Lane), lane_count * sizeof(Lane));
    bool ok = lanes->dealt && lanes->lanes;
    if (ok) {
        memset(lanes->lanes, 0, lane_count * sizeof(Lane));
        lanes->lane_count = (int)lane_count;
        lanes->queued = lanes->dealt + count;
        deal(lanes, tickets, count);
    }
    free(tickets);
    return ok || error_memory(error);
}

bool lanes_keep_features(Lanes *lanes, Error *error) {
    size_t width = lanes->rows ? lanes->model->features : 0,
           bytes = lanes->rows * width * sizeof(float);
    if (!bytes || bytes > MOST_KEPT_BYTES)
        return true;
    lanes->kept = calloc(lanes->workload.count, sizeof(Kept));
    float *next = lanes->kept_features = memory_large(bytes);
    if (!lanes->kept || !next)
        return error_memory(error);
    for (int i = 0; i < lanes->workload.count; i++) {
        lanes->kept[i].features = next;
        next += lanes->workload.inquiries[i].history.count * width;
    }
    return true;
}

bool lanes_need_cutting(const Lanes *lanes, int piece) {
    bool long_history = false;
    for (int i = 0; lanes->kept && i < lanes->workload.count; i++)
        long_history |= lanes->workload.inquiries[i].history.count > (size_t)piece;
    return long_history;
}

bool lanes_cut(Lanes *lanes, int piece, int each, Error *error) {
    Workload workload = lanes->workload;
    size_t room = workload.count + lanes->rows / piece;
    Inquiry *pieces = calloc(room, sizeof *pieces);
    Kept *kept = calloc(room, sizeof *kept);
    workload.inquiries = pieces;
    workload.count = 0;
    for (int i = 0; pieces && kept && i < lanes->workload.count; i++) {
        const Responses *history = &lanes->workload.inquiries[i].history;
        size_t parts = (history->count + piece - 1) / piece;
        for (size_t part = 0; part < parts; part++, workload.count++) {
            size_t first = history->count * part / parts, end = history->count * (part + 1) / parts;
            pieces[workload.count].history = responses_slice(history, first, end - first);
            kept[workload.count] =
                (Kept){lanes->kept[i].features + first * lanes->model->features, true};
        }
    }
    Lanes whole = *lanes;
    bool ok = lanes_open(lanes, whole.model, workload, whole.workers, each, error);
    lanes->pieces = pieces;
    lanes->kept = kept;
    lanes->kept_features = whole.kept_features;
    whole.kept_features = NULL;
    lanes_free(&whole);
    return ok && ((pieces && kept) || error_memory(error));
}

void lanes_free(Lanes *lanes) {
    free(lanes->pieces);
    free(lanes->kept);
    free(lanes->kept_features);
    for (int lane = 0; lane < lanes->lane_count; lane++)
        student_state_free(&lanes->lanes[lane].state);
    free(lanes->lanes);
    free(lanes->dealt);
    *lanes = (Lanes){0};
}

void lanes_shuffle(Lanes *lanes, Random random) {
    for (Lane *lane = lanes->lanes; lane < lanes->lanes + lanes->lane_count; lane++) {
        int count = lane->end - lane->first;
        memcpy(lanes->queued + lane->first, lanes->dealt + lane->first, count * sizeof(int));
        random_shuffle(&random, lanes->queued + lane->first, count);
        lane->at = lane->first;
        lane->position = lane->probe = 0;
    }
}

typedef struct {
    Lanes *lanes;
    Tape *tape;
    Batch *batch;
    Questions *probed;
    Origin *origins;
    int *position;
} Filling;

static const Inquiry *inquiry_in_hand(const Lanes *lanes, const Lane *lane) {
    return &lanes->workload.inquiries[lanes->queued[lane->at]];
}

/* Appends a question that comes at the lane's position, and returns the room for its features. */
static float *put(const Lanes *lanes, const Lane *lane, Questions *questions, int question) {
    size_t at = questions->count++;
    questions->item[at] = lanes->model->vocabulary.item_of.items[question];
    questions->previous[at] =
        lane->position ? inquiry_in_hand(lanes, lane)->history.correct[lane->position - 1] : 2;
    return questions->features + at * lanes->model->features;
}

static void put_probe(const Filling *filling, Lane *lane, Questions *questions, int question) {
    const Lanes *lanes = filling->lanes;
    const Responses *history = &inquiry_in_hand(lanes, lane)->history;
    bool timed = history->time && (size_t)lane->position < history->count;
    features_of_probe(filling->tape, lanes->model, &lane->state, question,
                      timed ? history->time[lane->position] : NAN,
                      put(lanes, lane, questions, question));
}

static void put_response(const Filling *filling, Lane *lane) {
    const Lanes *lanes = filling->lanes;
    const Responses *history = &inquiry_in_hand(lanes, lane)->history;
    size_t row = lane->position, width = lanes->model->features;
    float *features = put(lanes, lane, &filling->batch->answered, history->question[row]);
    int index = lanes->queued[lane->at];
    Kept *kept = lanes->kept ? &lanes->kept[index] : NULL;
    if (kept && kept->complete) {
        memcpy(features, kept->features + row * width, width * sizeof(float));
        prefetch(kept->features + (row + 1) * width, (int)width);
        return;
    }
    features_of_response(filling->tape, lanes->model, &lane->state, history, row,
                         lanes->workload.training ? index % WHOLE_SAMPLE : WHOLE_SAMPLE, features);
    if (kept) {
        memcpy(kept->features + row * width, features, width * sizeof(float));
        kept->complete = row + 1 == history->count;
    }
}

static void take_row(const Filling *filling, Lane *lane) {
    const Workload *workload = &filling->lanes->workload;
    const Inquiry *inquiry = inquiry_in_hand(filling->lanes, lane);
    Questions *answered = &filling->batch->answered, *probed = filling->probed;
    int row = answered->count, position = filling->position[row] = lane->position;
    if (!position)
        student_state_clear(&lane->state);
    if (workload->every_response)
        filling->origins[row] = (Origin){inquiry, position};
    for (; lane->probe < inquiry->probe_count && inquiry->probes[lane->probe].after <= position;
         lane->probe++) {
        filling->origins[probed->count] = (Origin){inquiry, lane->probe};
        probed->row[probed->count] = row;
        put_probe(filling, lane, probed, inquiry->probes[lane->probe].question);
    }
    bool last = position + 1 == workload_rows(workload, inquiry),
         real = workload->every_response || !last;
    filling->batch->correct[row] = real && inquiry->history.correct[position];
    if (real)
        put_response(filling, lane);
    else
        put_probe(filling, lane, answered, inquiry->probes->question);
    lane->position++;
    if (last) {
        lane->at++;
        lane->position = lane->probe = 0;
    }
}

Batch *lanes_next(Lanes *lanes, int worker, int size, Tape *tape, Origin **origins) {
    int each = lanes->lane_count / lanes->workers;
    bool probing = !lanes->workload.every_response;
    size_t rows = size + each, asked = size + (size_t)each * lanes->most_probes;
    Batch *batch = TAPE_NEW(tape, Batch, 1);
    Filling filling = {lanes, tape, batch, TAPE_NEW(tape, Questions, 1),
                       .position = TAPE_NEW(tape, int, rows)};
    int *first = TAPE_NEW(tape, int, rows + 1);
    *batch = (Batch){.packing = {each, 0, first, filling.position},
                     .answered = questions_new(tape, lanes->model, rows),
                     .correct = TAPE_NEW(tape, uint8_t, rows),
                     .asked = probing ? filling.probed : &batch->answered};
    *filling.probed = questions_new(tape, lanes->model, probing ? asked : 0);
    filling.probed->row = TAPE_NEW(tape, int, probing ? asked : 0);
    *origins = filling.origins = TAPE_NEW(tape, Origin, asked);
    first[0] = 0;
    Lane *own = lanes->lanes + worker;
    while (batch->answered.count + filling.probed->count < size && own->at < own->end) {
        for (int i = 0; i < lanes->lane_count && own[i].at < own[i].end; i += lanes->workers)
            take_row(&filling, &own[i]);
        first[++batch->packing.steps] = batch->answered.count;
    }
    batch->work = batch->answered.count + filling.probed->count;
    return batch;
}
