/* Classical item analysis, from each student's first attempt at each question. Needs no model. */
#pragma once

#include "base/buffer.h"
#include "store/log_load.h"

enum { ITEM_TOO_EASY = 1, ITEM_TOO_HARD = 2, ITEM_STRONG_MISS = 4, ITEM_WRONG_KEY = 8 };
enum { FEWEST_FOR_FLAGS = 10 }; /* students */

/* A figure that is undefined is NaN. */
typedef struct {
    int students;
    float full_marks, lost; /* what it is worth, and what a student lost of that on average */
    float facility;         /* the mean share of its marks: see data/ease.h */
    float discrimination;   /* its correlation with the rest of its test */
    float difficulty;       /* in logits, allowing for how strong its students were */
    unsigned flags;
    int likely_key; /* see keys_check */
} Item;

/* One assessment, or all the questions outside any. */
typedef struct {
    int assessment; /* or -1 */
    int students, questions;
    bool complete; /* everyone answered everything; otherwise alpha is an estimate */
    double alpha;  /* Cronbach's */
} Reliability;

typedef struct {
    Item *items; /* by question */
    int test_count;
    Reliability *tests; /* those with answers, in time order */
} ItemAnalysis;

/* For the students of one class or group, or for everyone when `class_name` is NULL. */
bool items_analyse(const Log *log, const char *class_name, Arena *arena, ItemAnalysis *analysis,
                   Progress *progress, Error *error);

/* Lists a test's answered questions in the order in which to go over them: wrong keys, and then by
 * the marks lost. `questions` has room for all the log's. Returns how many there are. */
enum { ALL_TESTS = -1 };
int items_plan_lesson(const Log *log, const ItemAnalysis *analysis, int test, int *questions);

/* Appends the flags: translated words joined by ", ", or ids joined by ";". */
void item_flags_text(unsigned flags, bool as_ids, Buffer *out);
