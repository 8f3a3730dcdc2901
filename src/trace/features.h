/* A question's features, from a student's records. A model's `describe` is given the records and
 * the time of asking, and never the response, so nothing that gives the mark away can reach them.
 */
#pragma once

#include "trace/model.h"

/* Room for this many questions and their features; none yet. */
Questions questions_new(Tape *tape, const Model *model, size_t room);

/* Of the log's question, asked at `time` or, if that is NaN, straight after the last response. */
void features_of_probe(Tape *tape, const Model *model, StudentState *state, int question,
                       double time, float *features);

/* Of a history's row, which the records then take in. For `part`, see Sample. */
void features_of_response(Tape *tape, const Model *model, StudentState *state,
                          const Responses *history, size_t row, int part, float *features);

/* Sets the model's `reads` from the students whom it will learn from. */
void features_choose_columns(Model *model, const Inquiry *students, int count);
