/* The layout: "ktlabrun", the number 1, the fields of run_file_1_decode, the weights, and the XXH3
 * of all that. Every number takes 8 bytes, little-endian; text and weights follow their size. */
#include "research/run_file_1.h"

#include "base/text.h"

#include <string.h>
#include <xxhash.h>

enum { WORD = 8, WORDS_A_POINT = 9, LONGEST_TEXT = 4096 };

typedef struct {
    const char *at, *end;
    Arena *arena;
    bool damaged;
} RunFileCursor;

/* The next `size` bytes of the file, or NULL if it has fewer. */
static const char *take(RunFileCursor *cursor, uint64_t size) {
    cursor->damaged |= size > (uint64_t)(cursor->end - cursor->at);
    if (cursor->damaged)
        return NULL;
    cursor->at += size;
    return cursor->at - size;
}

static uint64_t read_word(RunFileCursor *cursor) {
    const char *bytes = take(cursor, WORD);
    uint64_t word = 0;
    if (bytes)
        memcpy(&word, bytes, WORD);
    return word;
}

static void read_integer(RunFileCursor *cursor, int *integer) {
    uint64_t word = read_word(cursor);
    *integer = (int)word;
    cursor->damaged |= (uint64_t)*integer != word;
}

static void read_real(RunFileCursor *cursor, double *real) {
    memcpy(real, &(uint64_t){read_word(cursor)}, WORD);
}

static void read_text(RunFileCursor *cursor, const char **text) {
    uint64_t size = read_word(cursor);
    const char *bytes = take(cursor, size);
    cursor->damaged |=
        !bytes || size > LONGEST_TEXT || memchr(bytes, 0, size) || !text_is_utf8(bytes, size);
    *text = cursor->damaged ? "" : arena_copy(cursor->arena, bytes, size);
}

static void read_metrics(RunFileCursor *cursor, Metrics *metrics) {
    double *figures[] = {&metrics->auc, &metrics->accuracy, &metrics->log_loss, &metrics->rmse,
                         &metrics->calibration_error};
    for (int i = 0; i < COUNT_OF(figures); i++)
        read_real(cursor, figures[i]);
}

static void read_run(RunFileCursor *cursor, Run *run, const char **protocol) {
    const char **texts[] = {&run->name,     &run->dataset,    &run->model,  protocol,
                            &run->settings, &run->experiment, &run->created};
    int *integers[] = {&run->fold,         &run->seed,   &run->threads,
                       &run->exact_epochs, &run->epochs, &run->best_epoch};
    for (int i = 0; i < COUNT_OF(texts); i++)
        read_text(cursor, texts[i]);
    for (int i = 0; i < COUNT_OF(integers); i++)
        read_integer(cursor, integers[i]);
    read_real(cursor, &run->seconds);
    read_real(cursor, &run->seconds_to_best);
    read_metrics(cursor, &run->valid);
    read_metrics(cursor, &run->test);
    read_metrics(cursor, &run->baseline);
}

static void read_curve(RunFileCursor *cursor, ExportedRun *exported) {
    read_integer(cursor, &exported->point_count);
    cursor->damaged |= exported->point_count < 0 ||
                       exported->point_count > (cursor->end - cursor->at) / (WORD * WORDS_A_POINT);
    if (!cursor->damaged)
        exported->points = ARENA_NEW(cursor->arena, CurvePoint, exported->point_count);
    for (int i = 0; exported->points && i < exported->point_count; i++) {
        CurvePoint *point = &exported->points[i];
        read_real(cursor, &point->epoch);
        read_real(cursor, &point->train_loss);
        read_metrics(cursor, &point->valid);
        read_real(cursor, &point->train_seconds);
        read_real(cursor, &point->seconds);
    }
}

bool run_file_1_recognises(const void *bytes, size_t size) {
    return size >= WORD && !memcmp(bytes, "ktlabrun", WORD);
}

bool run_file_1_decode(const Buffer *bytes, ExportedRun *exported, const char **protocol) {
    RunFileCursor cursor = {bytes->bytes + WORD, bytes->bytes + bytes->size, &exported->storage,
                            false};
    uint64_t version = read_word(&cursor);
    read_run(&cursor, &exported->run, protocol);
    exported->fingerprint = read_word(&cursor);
    read_curve(&cursor, exported);
    uint64_t size = read_word(&cursor);
    if (take(&cursor, size))
        buffer_add(&exported->weights, cursor.at - size, size);
    uint64_t checksum = read_word(&cursor);
    return !cursor.damaged && cursor.at == cursor.end && version == 1 &&
           checksum == XXH3_64bits(bytes->bytes, bytes->size - WORD);
}
