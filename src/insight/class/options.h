/* What was answered to each question, and by whom: the stuff of a lesson that goes over a test. */
#pragma once

#include "base/buffer.h"
#include "data/log.h"

typedef struct {
    int student;
    int choice; /* a number in the log's `choices`, or -1 */
    bool blank;
    float points, maximum;
    float rest; /* the student's mean share of marks on the test's other questions, or NaN */
} FirstAnswer;

/* Students who chose the same option or, where no choice is known, got much the same marks. */
typedef struct {
    int count;
    const FirstAnswer *answers; /* by student */
} AnswerGroup;

typedef struct {
    int group_count;
    AnswerGroup *groups; /* the choices in natural order, the marks from the lowest, the blanks */
} QuestionAnswers;

/* By question, for one class or for everyone. Answers without a choice are kept only in tests.
 * NULL when the arena has failed. */
QuestionAnswers *options_gather(const Log *log, const char *class_name, Arena *arena);

static inline bool options_is_choice(const AnswerGroup *group) {
    return group->answers->choice >= 0 && !group->answers->blank;
}

/* The wrong ones among a student's responses, the latest first,
 * but a test's in its own order. Returns how many. */
int options_list_mistakes(const Log *log, int student, Arena *arena, size_t **responses);

/* Appends "B", "under half" or "left blank". */
void options_add_label(const Log *log, const AnswerGroup *group, Buffer *out);

/* By question: the choice that is probably right although it earns nothing, or -1. Everyone's
 * answers count, whichever class is being looked at. NULL when the arena has failed. */
int *keys_check(const Log *log, Arena *arena);
