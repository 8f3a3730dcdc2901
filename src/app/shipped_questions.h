/* The shipped, model-written questions whose answers have been checked by computation. */
#pragma once

#include "base/buffer.h"

typedef struct {
    const char *term; /* a knowledge point's id, or a word problem's category's */
    bool is_category, chinese;
    const char *form, *text, *answer;
    int operations; /* in its working */
} ShippedQuestion;

/* The question's strings last until the call returns. */
typedef bool ShippedVisitor(void *context, const ShippedQuestion *question, Error *error);

/* Always in the same order. Proofs and true-or-false questions are left out. */
bool shipped_questions_visit(ShippedVisitor *visit, void *context, Error *error);

/* What a paper would give for a question of its form. */
float shipped_question_marks(const ShippedQuestion *question);
