#include "insight/clusters/similarity.h"

#include "base/numeric.h"
#include "insight/clusters/matrix.h"
#include "insight/clusters/residuals.h"

/* Beside its concepts, a question's own residuals weigh up to OWN_WEIGHT, and half of that with
 * HALF_TRUSTED answers. */
static const float OWN_WEIGHT = 0.8f, HALF_TRUSTED = 30;

static bool has_answers(const Insight *insight, Subject subject, int index) {
    if (subject == SUBJECT_QUESTIONS)
        return insight->answers[index] || tracer_knows(insight->tracer, index);
    const ConceptQuestions *concept = &insight->concepts[index];
    return concept->question_count && insight->answers[concept->questions[0]];
}

/* Unit vectors. Learned ones share a large common part, which is taken out first. */
static Vectors standardise(const Insight *insight, Subject subject, Vectors raw, bool centre,
                           Arena *arena) {
    int width = raw.width, known = 0;
    float *values = ARENA_NEW(arena, float, (size_t)raw.count *width);
    float *sum = ARENA_NEW(arena, float, width);
    for (int i = 0; centre && !arena->failed && i < raw.count; i++)
        if (has_answers(insight, subject, i)) {
            add_scaled(sum, 1, vector_at(raw, i), width);
            known++;
        }
    for (int i = 0; !arena->failed && i < raw.count; i++) {
        if (!has_answers(insight, subject, i))
            continue;
        float *vector = memcpy(values + (size_t)i * width, vector_at(raw, i), width * sizeof *sum);
        if (known > 1)
            add_scaled(vector, -1 / (float)known, sum, width);
        vector_normalise(vector, width, 1);
    }
    return (Vectors){raw.count, width, values};
}

/* Most questions have too few answers to speak for themselves, so their concepts speak too. */
static Vectors join_concepts(const Insight *insight, Vectors own, Vectors concepts, Arena *arena) {
    const Log *log = insight->log;
    int width = own.width + concepts.width;
    float *values = ARENA_NEW(arena, float, (size_t)own.count *width);
    for (int q = 0; values && q < own.count; q++) {
        float *vector = values + (size_t)q * width, answers = (float)insight->answers[q];
        for (int k = log->concept_first[q]; k < log->concept_first[q + 1]; k++)
            add_scaled(vector, 1, vector_at(concepts, log->concept[k]), concepts.width);
        vector_normalise(vector, concepts.width, 1);
        add_scaled(vector + concepts.width, OWN_WEIGHT * answers / (answers + HALF_TRUSTED),
                   vector_at(own, q), own.width);
        vector_normalise(vector, width, 1);
    }
    return (Vectors){own.count, width, values};
}

static bool measure_alone(Insight *insight, Subject subject, Arena *arena, Similarity *similarity,
                          Progress *progress, Error *error) {
    Arena scratch = {0};
    Vectors raw = subject == SUBJECT_QUESTIONS ? tracer_question_vectors(insight->tracer, &scratch)
                                               : tracer_concept_vectors(insight->tracer, &scratch);
    similarity->learned = raw.width > 0;
    bool ok = arena_ok(&scratch, error) &&
              (similarity->learned ||
               residual_vectors(insight, subject, &scratch, &raw, progress, error));
    if (ok)
        similarity->vectors = standardise(insight, subject, raw, similarity->learned, arena);
    arena_free(&scratch);
    return ok && arena_ok(arena, error);
}

bool similarity_measure(Insight *insight, Subject subject, Arena *arena, Similarity *similarity,
                        Progress *progress, Error *error) {
    if (!measure_alone(insight, subject, arena, similarity, progress, error))
        return false;
    if (subject == SUBJECT_CONCEPTS || similarity->learned || !insight->log->concepts.count)
        return true;
    Similarity concepts;
    if (!measure_alone(insight, SUBJECT_CONCEPTS, arena, &concepts, progress, error))
        return false;
    similarity->vectors = join_concepts(insight, similarity->vectors, concepts.vectors, arena);
    return arena_ok(arena, error);
}

int similarity_neighbours(Vectors vectors, int index, Neighbour *neighbours, int most) {
    int count = 0;
    for (int i = 0; i < vectors.count; i++) {
        float similarity = dot(vector_at(vectors, index), vector_at(vectors, i), vectors.width);
        if (i != index && similarity != 0)
            count = keep_highest(neighbours, count, most, (Neighbour){i, CLAMP(similarity, -1, 1)});
    }
    return count;
}
