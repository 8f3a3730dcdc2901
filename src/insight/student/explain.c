#include "insight/student/explain.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "insight/clusters/matrix.h"

#include <stdlib.h>

/* Effects that add up to less than this many logits either way are a draw. */
static const float EVEN = 0.15f;

static int most_influential_first(const void *left, const void *right) {
    const IrtTerm *a = left, *b = right;
    float gap = fabsf(b->effect) - fabsf(a->effect);
    return gap != 0 ? (gap > 0 ? 1 : -1) : a->dimension - b->dimension;
}

static const char *read_terms(const Explanation *explanation, Arena *arena) {
    double percent = 100 * explanation->p;
    if (!explanation->term_count)
        return arena_printf(
            arena, _("The chance is %.0f%%; this model does not tell ability from difficulty."),
            percent);
    float sum = 0;
    for (int i = 0; i < explanation->term_count; i++)
        sum += explanation->terms[i].effect;
    if (!(fabsf(sum) >= EVEN))
        return arena_printf(
            arena, _("The chance is %.0f%%: ability and difficulty are about level."), percent);
    const IrtTerm *chief = explanation->terms;
    while (chief->effect * sum <= 0)
        chief++;
    return arena_printf(
        arena,
        sum > 0
            ? _("The chance is %.0f%%: ability is above difficulty, most of all on dimension %d.")
            : _("The chance is %.0f%%: ability is below difficulty, most of all on dimension %d."),
        percent, chief->dimension + 1);
}

bool explain_prediction(Insight *insight, int student, int after, int question, Arena *arena,
                        Explanation *explanation, Error *error) {
    IrtScale scale = tracer_irt_scale(insight->tracer);
    int width = scale.width;
    *explanation = (Explanation){.bias = scale.bias,
                                 .known_question = tracer_knows(insight->tracer, question),
                                 .term_count = width,
                                 .terms = ARENA_NEW(arena, IrtTerm, width)};
    float *irt = ARENA_NEW(arena, float, 3 * width);
    Responses history = log_history(insight->log, student);
    Probe probe = {after < 0 ? (int)history.count : MIN(after, (int)history.count), question};
    Inquiry inquiry = {history, &probe, 1, &explanation->p, width ? irt : NULL, false};
    if (!arena_ok(arena, error) || !tracer_ask(insight->tracer, &inquiry, 1, NULL, error))
        return false;
    for (int i = 0; i < width; i++) {
        float alpha = irt[i], theta = irt[width + i], beta = irt[2 * width + i];
        explanation->terms[i] =
            (IrtTerm){i, alpha, theta, beta, scale.weight[i] * alpha * (theta - beta)};
    }
    qsort(explanation->terms, width, sizeof(IrtTerm), most_influential_first);
    explanation->reading = read_terms(explanation, arena);
    return arena_ok(arena, error);
}

/* Each concept's mean alpha on its typical questions, for a student with no history: a row for
 * each dimension. NaN for a concept without questions. */
static float *measure_alphas(Insight *insight, int width, Arena *arena, Error *error) {
    int concepts = insight->log->concepts.count, count = 0;
    size_t most = (size_t)concepts * MOST_TYPICAL;
    Probe *probes = ARENA_NEW(arena, Probe, most);
    float *p = ARENA_NEW(arena, float, most), *irt = ARENA_NEW(arena, float, most * 3 * width);
    float *alphas = ARENA_NEW(arena, float, (size_t)width *concepts);
    if (!arena_ok(arena, error))
        return NULL;
    for (int c = 0; c < concepts; c++)
        for (int t = 0; t < insight->concepts[c].typical_count; t++)
            probes[count++] = (Probe){0, insight->concepts[c].typical[t]};
    Inquiry inquiry = {{0}, probes, count, p, irt, false};
    if (count && !tracer_ask(insight->tracer, &inquiry, 1, NULL, error))
        return NULL;
    for (int c = 0; c < concepts; c++) {
        int typical = insight->concepts[c].typical_count;
        for (int i = 0; i < width; i++) {
            float sum = 0;
            for (int t = 0; t < typical; t++)
                sum += irt[3 * width * t + i];
            alphas[(size_t)i * concepts + c] = typical ? sum / (float)typical : NAN;
        }
        irt += 3 * width * typical;
    }
    return alphas;
}

static DimensionTies strongest_ties(const float *alphas, int concepts) {
    float sum = 0, known = 0;
    for (int c = 0; c < concepts; c++)
        if (!isnan(alphas[c])) {
            sum += alphas[c];
            known++;
        }
    Neighbour best[MOST_TIES];
    int found = highest_scores(alphas, concepts, -1, best, MOST_TIES);
    DimensionTies ties = {0};
    for (; ties.count < found && best[ties.count].similarity > sum / known + 1e-4f; ties.count++) {
        ties.concept[ties.count] = best[ties.count].index;
        ties.strength[ties.count] = best[ties.count].similarity - sum / known;
    }
    return ties;
}

bool explain_dimensions(Insight *insight, Arena *arena, DimensionTies **ties, Error *error) {
    int width = tracer_irt_scale(insight->tracer).width, concepts = insight->log->concepts.count;
    *ties = ARENA_NEW(arena, DimensionTies, width);
    if (!width || arena->failed)
        return arena_ok(arena, error);
    Arena scratch = {0};
    const float *alphas = measure_alphas(insight, width, &scratch, error);
    bool ok = alphas;
    for (int i = 0; ok && i < width; i++)
        (*ties)[i] = strongest_ties(alphas + (size_t)i * concepts, concepts);
    arena_free(&scratch);
    return ok;
}
