#include "trace/tracer.h"

#include "trace/inference.h"
#include "trace/live.h"

#include <stdlib.h>
#include <string.h>

struct Tracer {
    Model model;
    IrtScale scale;
    Tape scale_memory, live_memory;
    Names added;               /* the ids that tracer_find_question has added */
    ARRAY(int) added_question; /* and their numbers */
};

static void read_scale(Tape *tape, void *context) {
    Tracer *tracer = context;
    if (tracer->model.kind->irt_scale)
        tracer->scale = tracer->model.kind->irt_scale(&tracer->model, tape);
}

Tracer *tracer_open(Workspace *workspace, const char *run, const Log *log, Error *error) {
    Tracer *tracer = calloc(1, sizeof *tracer);
    if (!tracer) {
        error_memory(error);
        return NULL;
    }
    tracer->scale_memory.params = tracer->live_memory.params = &tracer->model.params;
    if (model_load(&tracer->model, workspace, run, log, error) &&
        (tape_run(&tracer->scale_memory, read_scale, tracer) || error_memory(error)))
        return tracer;
    tracer_close(tracer);
    return NULL;
}

void tracer_close(Tracer *tracer) {
    if (!tracer)
        return;
    tape_free(&tracer->scale_memory);
    tape_free(&tracer->live_memory);
    names_free(&tracer->added);
    free(tracer->added_question.items);
    model_free(&tracer->model);
    free(tracer);
}

bool tracer_ask(Tracer *tracer, const Inquiry *inquiries, int count, Progress *progress,
                Error *error) {
    return infer_alone(&tracer->model, (Workload){inquiries, count, false, false}, progress, error);
}

bool tracer_knows_concept(const Tracer *tracer, int concept) {
    const Vocabulary *vocabulary = &tracer->model.vocabulary;
    return vocabulary->concept_of[concept] < vocabulary->known_concepts;
}

bool tracer_knows(const Tracer *tracer, int question) {
    const Vocabulary *vocabulary = &tracer->model.vocabulary;
    return vocabulary->item_of.items[question] < vocabulary->known;
}

static int add_question(Tracer *tracer, const char *id, const char *const *concepts, int count,
                        Error *error) {
    Vocabulary *vocabulary = &tracer->model.vocabulary;
    bool ok = vocabulary_add_question(vocabulary, id, concepts, count, error) &&
              model_prepare(&tracer->model, error);
    return ok ? (int)vocabulary->item_of.count - 1 : -1;
}

int tracer_add_question(Tracer *tracer, const int *concepts, int count, Error *error) {
    const char **names = calloc(count + 1, sizeof *names);
    if (!names) {
        error_format_memory(error);
        return -1;
    }
    for (int i = 0; i < count; i++)
        names[i] = tracer->model.vocabulary.log->concepts.text[concepts[i]];
    int question = add_question(tracer, NULL, names, count, error);
    free((void *)names);
    return question;
}

int tracer_find_question(Tracer *tracer, const char *id, const char *const *concepts, int count,
                         Error *error) {
    int question = names_find(&tracer->model.vocabulary.log->questions, id), added;
    if (question >= 0)
        return question;
    if ((added = names_find(&tracer->added, id)) >= 0)
        return tracer->added_question.items[added];
    if ((question = add_question(tracer, id, concepts, count, error)) < 0)
        return -1;
    if (ARRAY_PUSH(tracer->added_question, question) && names_add(&tracer->added, id) >= 0)
        return question;
    tracer->added_question.count = tracer->added.count;
    error_format_memory(error);
    return -1;
}

int tracer_find_choice(const Tracer *tracer, const char *choice) {
    return vocabulary_find_choice(&tracer->model.vocabulary, choice);
}

bool tracer_advance(Tracer *tracer, LiveStudent *student, const Responses *responses,
                    Error *error) {
    return live_add(&tracer->model, &tracer->live_memory, student, responses, error);
}

bool tracer_chances(Tracer *tracer, LiveStudent *student, const int *questions, int count,
                    double time, float *p, Error *error) {
    return live_ask(&tracer->model, &tracer->live_memory, student, questions, count, time, p,
                    error);
}

bool tracer_chances_after(Tracer *tracer, LiveStudent *student, int question, bool correct,
                          const int *questions, int count, float *p, Error *error) {
    return live_ask_after(&tracer->model, &tracer->live_memory, student, question, correct,
                          questions, count, p, error);
}

IrtScale tracer_irt_scale(const Tracer *tracer) {
    return tracer->scale;
}

typedef struct {
    const Model *model;
    bool of_concepts;
    const Tensor *found;
} VectorRequest;

static void find_vectors(Tape *tape, void *context) {
    VectorRequest *request = context;
    const Model *model = request->model;
    const Vocabulary *vocabulary = &model->vocabulary;
    Questions questions = {vocabulary->log->questions.count, .item = vocabulary->item_of.items};
    Lookup concepts = {vocabulary->log->concepts.count, .index = vocabulary->concept_of};
    if (request->of_concepts && model->kind->concept_vectors)
        request->found = model->kind->concept_vectors(model, tape, concepts);
    else if (!request->of_concepts && model->kind->item_vectors)
        request->found = model->kind->item_vectors(model, tape, &questions);
}

static Vectors vectors(const Tracer *tracer, bool of_concepts, Arena *arena) {
    VectorRequest request = {&tracer->model, of_concepts, NULL};
    Tape tape = {.params = &tracer->model.params};
    Vectors result = {0};
    arena->failed |= !tape_run(&tape, find_vectors, &request);
    const Tensor *found = request.found;
    float *values = found ? arena_reserve(arena, tensor_size(found), sizeof(float)) : NULL;
    if (values)
        result = (Vectors){found->rows, found->cols,
                           memcpy(values, found->value, tensor_size(found) * sizeof(float))};
    tape_free(&tape);
    return result;
}

Vectors tracer_question_vectors(const Tracer *tracer, Arena *arena) {
    return vectors(tracer, false, arena);
}

Vectors tracer_concept_vectors(const Tracer *tracer, Arena *arena) {
    return vectors(tracer, true, arena);
}

static int strongest_first(const void *a, const void *b) {
    const Attention *x = a, *y = b;
    return x->weight != y->weight ? (x->weight < y->weight ? 1 : -1) : x->question - y->question;
}

int tracer_attention(const Tracer *tracer, int concept, Arena *arena, Attention **attention) {
    const Model *model = &tracer->model;
    const Vocabulary *vocabulary = &model->vocabulary;
    int own = vocabulary->concept_of[concept], count = 0;
    bool attends = model->kind->attention && own < vocabulary->known_concepts;
    const float *weights = attends ? model->kind->attention(model, own) : NULL;
    *attention = NULL;
    if (!weights)
        return 0;
    Numbers members = vocabulary_members(vocabulary, own);
    if (!(*attention = ARENA_NEW(arena, Attention, members.count)))
        return 0;
    for (int i = 0; i < members.count; i++) {
        int question =
            names_find(&vocabulary->log->questions, vocabulary->questions.text[members.at[i]]);
        if (question >= 0)
            (*attention)[count++] = (Attention){question, weights[i]};
    }
    qsort(*attention, count, sizeof **attention, strongest_first);
    return count;
}
