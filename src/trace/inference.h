/* Running a prepared model over many students. */
#pragma once

#include "store/runs.h"
#include "trace/batches.h"
#include "trace/predict.h"

/* Fills each inquiry's results. Adds workload_work to the progress, which the caller has begun. */
bool infer(const Model *model, Workload workload, Pool *pool, Progress *progress, Error *error);

/* As infer, as a stage of its own and with as many threads as the work can use. */
bool infer_alone(const Model *model, Workload workload, Progress *progress, Error *error);

/* The students' whole histories. NULL when memory ran out. */
Inquiry *inquiries_of(const Log *log, const int *students, int count, Arena *arena);

/* Points each inquiry's `p` into one array, in order, and returns it; or NULL. */
float *inquiries_give_room(Inquiry *inquiries, int count, size_t *responses, Arena *arena);

/* Scores `p` for every response but each student's first. */
bool inquiries_score(const Inquiry *inquiries, int count, Metrics *metrics, Error *error);

/* predict.c: fills in `known`, `answers` and `baseline`. */
bool predictions_describe_questions(Predictions *predictions, const Vocabulary *vocabulary,
                                    Error *error);
