/* Takes one question of a pasted paper apart. */
#pragma once

#include "text/paste.h"

/* Starts from a question whose `text` has all of its lines, and fills in the rest but for its
 * label and section. Counts its blanks. A text too long to tag is left whole. */
bool paper_question_read(const char *paper, PastedQuestion *question, int *blanks, Arena *scratch,
                         Error *error);

/* Parts what follows a question into its answer and its explanation. Words before any heading such
 * as 【解析】 are the answer. */
bool paper_answer_read(const char *paper, Span span, PastedQuestion *question, Arena *scratch,
                       Error *error);

/* The glyphs of a span, whose places count from its start. */
bool paper_glyphs(const char *paper, Span span, Arena *scratch, Glyphs *glyphs, Error *error);
