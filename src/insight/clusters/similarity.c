#include "insight/clusters/similarity.h"

#include "base/numeric.h"
#include "data/ease.h"
#include "insight/clusters/components.h"
#include "insight/clusters/matrix.h"

/* Beside its concepts, a question's own residuals weigh up to OWN_WEIGHT, and half of that with
 * HALF_TRUSTED answers. */
static const float OWN_WEIGHT = 0.8f, HALF_TRUSTED = 30;

/* Counts the answers, and the right ones, on each question or concept. */
static void count_answers(const Insight *insight, Subject subject, int *answers, float *right) {
    const Log *log = insight->log;
    for (int q = 0; q < log->questions.count; q++) {
        bool own = subject == SUBJECT_QUESTIONS;
        const int *items = own ? &q : log->concept + log->concept_first[q];
        for (int i = 0; i < (own ? 1 : log->concept_first[q + 1] - log->concept_first[q]); i++) {
            answers[items[i]] += insight->answers[q];
            right[items[i]] += (float)insight->right[q];
        }
    }
}

/* Takes out of the vectors their regression on `by`, which is 0 for those that do not count. */
static void remove_trend(float *values, int count, int width, const float *by, float *slope) {
    float squares = dot(by, by, count);
    memset(slope, 0, width * sizeof *slope);
    for (int i = 0; i < count; i++)
        add_scaled(slope, by[i], values + (size_t)i * width, width);
    for (int i = 0; squares > 1e-9f && i < count; i++)
        add_scaled(values + (size_t)i * width, -by[i] / squares, slope, width);
}

/* Learned vectors share a large common part, and vary most with difficulty. Both are taken out. */
static void take_learned(Vectors raw, float *right, Arena *arena, Similarity *similarity) {
    float *values = arena_copy(arena, raw.values, (size_t)raw.count * raw.width * sizeof(float));
    float *answered = ARENA_NEW(arena, float, raw.count), *ease = right;
    float *slope = ARENA_NEW(arena, float, raw.width);
    if (arena->failed)
        return;
    for (int i = 0; i < raw.count; i++) {
        float answers = (float)similarity->answers[i];
        answered[i] = answers > 0;
        ease[i] = (float)ease_logit((Ease){(int)similarity->answers[i], right[i]});
        similarity->strength[i] = sqrtf(answers / (answers + HALF_TRUSTED));
    }
    remove_trend(ease, raw.count, 1, answered, slope);
    remove_trend(values, raw.count, raw.width, answered, slope);
    remove_trend(values, raw.count, raw.width, ease, slope);
    for (int i = 0; i < raw.count; i++)
        vector_normalise(values + (size_t)i * raw.width, raw.width, answered[i]);
    similarity->vectors = (Vectors){raw.count, raw.width, values};
    similarity->learned = true;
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

static bool measure_alone(Insight *insight, Subject subject, bool resample, Arena *arena,
                          Similarity *similarity, Progress *progress, Error *error) {
    Arena scratch = {0};
    Residuals residuals;
    int count = subject_names(insight->log, subject)->count;
    int *answers = ARENA_NEW(arena, int, count);
    float *right = ARENA_NEW(&scratch, float, count);
    bool ok = residuals_measure(insight->log, subject, &scratch, &residuals, progress, error) &&
              components_find(&residuals, resample, arena, similarity, progress, error);
    if (ok) {
        count_answers(insight, subject, answers, right);
        similarity->answers = answers;
        Vectors learned = !insight->tracer ? (Vectors){0}
                          : subject == SUBJECT_QUESTIONS
                              ? tracer_question_vectors(insight->tracer, &scratch)
                              : tracer_concept_vectors(insight->tracer, &scratch);
        if (learned.width && !scratch.failed)
            take_learned(learned, right, arena, similarity);
    }
    ok = ok && arena_ok(&scratch, error) && arena_ok(arena, error);
    arena_free(&scratch);
    return ok;
}

bool similarity_measure(Insight *insight, Subject subject, bool resample, Arena *arena,
                        Similarity *similarity, Progress *progress, Error *error) {
    const Log *log = insight->log;
    if (!measure_alone(insight, subject, resample, arena, similarity, progress, error))
        return false;
    if (subject == SUBJECT_CONCEPTS || similarity->learned || !log->concepts.count)
        return true;
    Similarity concepts;
    if (!measure_alone(insight, SUBJECT_CONCEPTS, resample, arena, &concepts, progress, error))
        return false;
    similarity->vectors = join_concepts(insight, similarity->vectors, concepts.vectors, arena);
    similarity->components += concepts.components;
    similarity->resamples = MIN(similarity->resamples, concepts.resamples);
    for (int i = 0; i < similarity->resamples; i++)
        similarity->resampled[i] =
            join_concepts(insight, similarity->resampled[i], concepts.resampled[i], arena);
    for (int q = 0; q < log->questions.count; q++)
        for (int k = log->concept_first[q]; k < log->concept_first[q + 1]; k++)
            similarity->strength[q] =
                MAX(similarity->strength[q], concepts.strength[log->concept[k]]);
    return arena_ok(arena, error);
}

int similarity_neighbours(const Similarity *similarity, int index, Neighbour *neighbours,
                          int most) {
    Vectors vectors = similarity->vectors;
    int count = 0;
    for (int i = 0; i < vectors.count; i++) {
        float alike = dot(vector_at(vectors, index), vector_at(vectors, i), vectors.width) *
                      (similarity->strength[index] * similarity->strength[i]);
        if (i != index && alike != 0)
            count = keep_highest(neighbours, count, most, (Neighbour){i, CLAMP(alike, -1, 1)});
    }
    return count;
}

RelatedQuestions similarity_questions_of(const Insight *insight, int concept, Arena *arena) {
    const ConceptQuestions *all = insight_questions(insight, concept);
    Attention *attention;
    int weighed =
        insight->tracer ? tracer_attention(insight->tracer, concept, arena, &attention) : 0;
    if (!weighed)
        return (RelatedQuestions){all->question_count, all->questions, NULL};
    RelatedQuestions related = {0, ARENA_NEW(arena, int, weighed + all->question_count),
                                ARENA_NEW(arena, float, weighed + all->question_count)};
    bool *listed = ARENA_NEW(arena, bool, insight->log->questions.count);
    for (int i = 0; !arena->failed && i < weighed + all->question_count; i++) {
        Attention next = i < weighed ? attention[i] : (Attention){all->questions[i - weighed], NAN};
        if (listed[next.question])
            continue;
        listed[next.question] = true;
        related.questions[related.count] = next.question;
        related.attention[related.count++] = next.weight;
    }
    return related;
}
