#include "data/time_order.h"

#include "base/numeric.h"

#include <stdlib.h>

typedef struct {
    double time;
    size_t place;
} Timed;

/* Room to sort one history. Once `rows` is filled, `order` serves as spare room. */
typedef struct {
    Timed *order;
    size_t *rows;
} SortRoom;

static int compare_timed(const void *left, const void *right) {
    const Timed *a = left, *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

/* Fills `order`. False if that is the order that they have. Without `question`, each time is an
 * assessment's. */
static bool order_by_time(const double *times, size_t count, const int *question,
                          const int *assessment, Timed *order) {
    bool sorted = true;
    double last = -INFINITY, latest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        double time = times[i];
        if (time == TIME_AFTER_ALL)
            time = latest;
        else if (isnan(time))
            time = !question || assessment[question[i]] >= 0 ? latest : last;
        sorted &= time >= last;
        last = time;
        latest = MAX(latest, time);
        order[i] = (Timed){time, i};
    }
    if (!sorted)
        qsort(order, count, sizeof *order, compare_timed);
    return !sorted;
}

static bool make_room(SortRoom *room, size_t count, Arena *scratch) {
    room->order = arena_reserve(scratch, count, sizeof *room->order);
    room->rows = arena_reserve(scratch, count, sizeof *room->rows);
    return !scratch->failed;
}

static void sort_in(Responses *history, const int *assessment, const SortRoom *room) {
    bool moved =
        order_by_time(history->time, history->count, history->question, assessment, room->order);
    for (size_t i = 0; i < history->count; i++)
        if (history->time[i] == TIME_AFTER_ALL)
            history->time[i] = NAN;
    if (!moved)
        return;
    for (size_t i = 0; i < history->count; i++)
        room->rows[i] = room->order[i].place;
    responses_permute(history, room->rows, room->order);
}

bool history_sort(Responses *history, const int *assessment, Arena *scratch) {
    SortRoom room;
    if (history->time && make_room(&room, history->count, scratch))
        sort_in(history, assessment, &room);
    return !scratch->failed;
}

bool log_sort_histories(Log *log, Arena *scratch) {
    size_t longest = 0;
    for (int s = 0; s < log->students.count; s++)
        longest = MAX(longest, log->first[s + 1] - log->first[s]);
    SortRoom room;
    if (log->time && make_room(&room, longest, scratch))
        for (int s = 0; s < log->students.count; s++) {
            Responses history = log_history(log, s);
            sort_in(&history, log->assessment, &room);
        }
    return !scratch->failed;
}

size_t *assessments_in_order(const double *times, int count, Arena *arena) {
    SortRoom room;
    if (!make_room(&room, count, arena))
        return NULL;
    order_by_time(times, count, NULL, NULL, room.order);
    for (int i = 0; i < count; i++)
        room.rows[i] = room.order[i].place;
    return room.rows;
}
