/* What one student has done so far: overall, on each concept and on each question. */
#pragma once

#include "trace/vocabulary.h"

enum {
    RECORD_NOTES = 35,
    USUAL_NOTES = 16,           /* the rest have no room, unless the state has `all_notes` */
    MOST_RECALLED_CONCEPTS = 8, /* a question's further concepts get no record */
};

typedef struct {
    int key;
    int wins, fails;
    int streak;                /* answers alike in a row: above 0 right, below 0 wrong */
    int last;                  /* the position of the latest response here, from 1 */
    float pause;               /* seconds from the response before that one */
    double time;               /* of that response; NaN when unknown */
    float notes[RECORD_NOTES]; /* the model's own; zero at first */
} Record;

/* Zeroed, it is empty and ready. */
typedef struct {
    Record overall;
    bool all_notes; /* set it before the first record, or not at all */
    struct {
        char *bytes; /* see student_state_record */
        size_t count, capacity;
    } records;
    ARRAY(struct RecordSlot) slots; /* a hash table of the records */
    Record blank;
} StudentState;

/* The records that bear on one item. */
typedef struct {
    int item;
    int part;                 /* see Sample */
    int next_item;            /* the student's likely next one: only a hint, for fetching ahead */
    double now;               /* when it is asked; NaN for a model that does not read the time */
    const Response *response; /* for `learn`, in a model that reads further columns; else NULL */
    Record *overall, *question;
    int concept_count;
    const int *concept;
    Record *concepts[MOST_RECALLED_CONCEPTS];
} Recall;

static inline size_t student_state_record_size(const StudentState *state) {
    return state->all_notes ? sizeof(Record)
                            : offsetof(Record, notes) + USUAL_NOTES * sizeof(float);
}

/* The records of concepts and questions, in the order in which they were first answered. */
static inline Record *student_state_record(const StudentState *state, size_t index) {
    return (Record *)(state->records.bytes + index * student_state_record_size(state));
}

void student_state_clear(StudentState *state);
void student_state_free(StudentState *state);

/* Fills in the records, which last until the next call. They may be written only if `answered`.
 * False when memory ran out. */
bool student_state_recall(StudentState *state, const Vocabulary *vocabulary, bool answered,
                          Recall *recall);
void student_state_add(const Recall *recall, bool correct, double time);

/* What one response on an item can change, so that it can be taken back. */
typedef struct {
    size_t record_count;
    int count;
    Record overall, records[1 + MOST_RECALLED_CONCEPTS];
} SavedRecords;

bool student_state_save(StudentState *state, const Vocabulary *vocabulary, int item,
                        SavedRecords *saved);
void student_state_restore(StudentState *state, const SavedRecords *saved);

/* Starts fetching what recalling the log's next questions will read. Each load leads to the next,
 * so they are spread over the coming calls. */
void student_state_prefetch(const StudentState *state, const Vocabulary *vocabulary,
                            const int *questions, int count);

static inline int record_count(const Record *record) {
    return record->wins + record->fails;
}

/* The share of right answers, from -2 to 2, drawn towards 0 while they are few. */
static inline float record_level(const Record *record) {
    return 2 * (float)(record->wins - record->fails) / (float)(record_count(record) + 2);
}

/* 1 right, -1 wrong, 0 none yet. */
static inline float record_last_answer(const Record *record) {
    return (float)((record->streak > 0) - (record->streak < 0));
}

/* A summary of the records, each figure about 1 in size. Those of a question's concepts are
 * averaged. Gaps in time run up to `now` or, if that is NaN, up to the latest response. */
enum {
    PRACTICE_WINS,
    PRACTICE_FAILS,
    PRACTICE_LEVEL, /* the share of right answers, around 0 */
    PRACTICE_LAST,
    PRACTICE_SEEN,
    PRACTICE_GAP,
    PRACTICE_TIME_GAP,
    PRACTICE_OVERALL_LEVEL,
    PRACTICE_POSITION,
    PRACTICE_PAUSE, /* the last gap: since the latest response, or else before it */
    PRACTICE_FEATURES,
};

void recall_practice(const Recall *recall, float *features);
