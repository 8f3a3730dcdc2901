/* One student's state under a model, kept between their answers. See tracer.h. */
#pragma once

#include "trace/model.h"

/* The tape is one that does not learn, and serves only as scratch. */
bool live_add(const Model *model, Tape *tape, LiveStudent *student, const Responses *responses,
              Error *error);
bool live_ask(const Model *model, Tape *tape, LiveStudent *student, const int *questions, int count,
              double time, float *p, Error *error);
bool live_ask_after(const Model *model, Tape *tape, LiveStudent *student, int question,
                    bool correct, const int *questions, int count, float *p, Error *error);
