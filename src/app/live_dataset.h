/* A dataset behind an application: it takes answers, and keeps each student's state.
 *
 * The dataset is read and calibrated once. After that a request costs the same however large it is.
 * Answers count at once, and are stored by live_dataset_commit. When anything else changes the
 * dataset, or a commit fails, live_dataset_refresh reads it all again. */
#pragma once

#include "insight/mastery.h"
#include "store/append.h"

typedef struct LiveDataset LiveDataset;

/* Chances are those of the run or, for NULL, of the measurement model. The arguments must outlive
 * the result. */
LiveDataset *live_dataset_open(Workspace *workspace, const char *name, const char *run,
                               Progress *progress, Error *error);
void live_dataset_close(LiveDataset *live);

/* Call it before each batch of requests, with nothing left to commit. */
bool live_dataset_refresh(LiveDataset *live, Error *error);

/* As it was read, with the questions and concepts that have come since, and without students. */
const Log *live_dataset_log(const LiveDataset *live);
double live_dataset_pass(const LiveDataset *live);

/* The number of the question with this id, or -1 for one that nobody has answered. */
int live_dataset_question(const LiveDataset *live, const char *id);

/* Its stored answer, or "". */
const char *live_dataset_key(const LiveDataset *live, int question);

/* False once memory has run out. Nothing may then be asked or committed before a refresh. */
bool live_dataset_is_sound(const LiveDataset *live);

/* A merged student's id and a renamed concept become those that are stored. Pass only these on. */
bool live_dataset_resolve_student(LiveDataset *live, const char **id, Arena *arena, Error *error);
bool live_dataset_resolve_concept(LiveDataset *live, const char **concept, Arena *arena,
                                  Error *error);

/* These read the student, the question, and what is given for new ones. */
bool live_dataset_answer(LiveDataset *live, const NewAnswer *answer, Error *error);
bool live_dataset_chance(LiveDataset *live, const NewAnswer *asked, float *p, Error *error);

/* Always the measurement model's. */
bool live_dataset_mastery(LiveDataset *live, const NewAnswer *asked, Arena *arena,
                          StudentMastery *mastery, Error *error);

/* A question within reach on the student's weakest concept or, when all that they have met is
 * secure, on the first that they have not met. It is not their last question while another would
 * do. Each number is -1 where there is none. */
bool live_dataset_next(LiveDataset *live, const NewAnswer *asked, Arena *arena, int *question,
                       int *concept, Error *error);

/* Stores the answers since the last commit: durably, and all or none. */
bool live_dataset_commit(LiveDataset *live, Error *error);
