/* A trained model, ready to answer questions about one dataset's students.
 *
 * A student's state is the start of a history: to advance it, add a response. The dataset need
 * not be the one that the model was trained on; questions and concepts are matched by id.
 * One thread uses a Tracer at a time. */
#pragma once

#include "store/log_load.h"

typedef struct Tracer Tracer;

/* Asks for P(correct) on a question, once the first `after` responses are known. It is asked at
 * the time of the history's next response or, if there is none, straight after the last. */
typedef struct {
    int after, question;
} Probe;

typedef struct {
    Responses history;   /* in time order, with the log's numbers */
    const Probe *probes; /* in ascending `after` */
    int probe_count;
    float *p; /* one for each probe */
    /* NULL, or room for 3 * IrtScale.width values a probe: alpha, then theta, then beta. */
    float *irt;
} Inquiry;

/* logit = bias + the sum over i of weight[i] * alpha[i] * (theta[i] - beta[i]); weight[i] >= 0. */
typedef struct {
    int width; /* 0: the model has no IRT terms */
    const float *weight;
    float bias;
} IrtScale;

typedef struct {
    int count, width; /* width 0: the model has none worth comparing */
    const float *values;
} Vectors;

typedef struct {
    int question;
    float weight;
} Attention;

/* Loads the run's best weights. The log must outlive the Tracer; the workspace need not. */
Tracer *tracer_open(Workspace *workspace, const char *run, const Log *log, Error *error);
void tracer_close(Tracer *tracer);

/* Answers the inquiries, on every core when there are many. Cost: each history up to its last
 * probe, and about half as much again for each probe. Hand over many at once. */
bool tracer_ask(Tracer *tracer, const Inquiry *inquiries, int count, Progress *progress,
                Error *error);

/* Whether training saw the question. If not, predictions rest on its concepts alone. */
bool tracer_knows(const Tracer *tracer, int question);

/* Whether training saw the concept. */
bool tracer_knows_concept(const Tracer *tracer, int concept);

/* Adds a question that nobody has answered, given the log's concept numbers. Returns its number
 * for probes and histories, or -1 on failure. */
int tracer_add_question(Tracer *tracer, const int *concepts, int count, Error *error);

/* The number of the question with this id: the log's own, or else one that is added once and then
 * remembered. Only in that case do the names of its concepts count. -1 on failure. */
int tracer_find_question(Tracer *tracer, const char *id, const char *const *concepts, int count,
                         Error *error);

/* The number to put in a Response for a choice, whether the log has that choice or not. */
int tracer_find_choice(const Tracer *tracer, const char *choice);

/* A student whose state is kept, so that one more response or one chance costs the same however
 * long their history is. It starts as a new student, and belongs with one Tracer. */
typedef struct LiveStudent LiveStudent;

LiveStudent *live_student_new(Error *error);
void live_student_free(LiveStudent *student);

/* Takes in their next responses, one or a whole history. After a failure, free the student. */
bool tracer_advance(Tracer *tracer, LiveStudent *student, const Responses *responses, Error *error);

/* Their chance on each question, were it asked next, at `time` or, if that is NaN, straight
 * after their last response. It is the chance that `predict` gives such a response. */
bool tracer_chances(Tracer *tracer, LiveStudent *student, const int *questions, int count,
                    double time, float *p, Error *error);

/* The same straight after one more answer, which is only imagined. */
bool tracer_chances_after(Tracer *tracer, LiveStudent *student, int question, bool correct,
                          const int *questions, int count, float *p, Error *error);

IrtScale tracer_irt_scale(const Tracer *tracer);

/* Learned vectors, one for each of the log's questions or concepts, allocated in the arena. */
Vectors tracer_question_vectors(const Tracer *tracer, Arena *arena);
Vectors tracer_concept_vectors(const Tracer *tracer, Arena *arena);

/* A concept's graph attention over its questions, strongest first. Returns how many there are:
 * 0 for a model without attention. */
int tracer_attention(const Tracer *tracer, int concept, Arena *arena, Attention **attention);
