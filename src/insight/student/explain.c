#include "insight/student/explain.h"

#include "base/i18n.h"
#include "base/numeric.h"

#include <stdlib.h>

/* Effects that add up to less than this many logits either way are a draw. */
static const float EVEN = 0.15f;

static int most_influential_first(const void *left, const void *right) {
    const IrtTerm *a = left, *b = right;
    float gap = fabsf(b->effect) - fabsf(a->effect);
    return gap != 0 ? (gap > 0 ? 1 : -1) : a->dimension - b->dimension;
}

/* Names the term that pulls hardest in the direction of their sum. */
static const char *read_terms(const Explanation *explanation, Arena *arena) {
    double percent = 100 * explanation->p;
    if (!explanation->term_count)
        return arena_printf(
            arena, _("The chance is %.0f%%; this model does not tell ability from difficulty."),
            percent);
    const IrtTerm *chief = explanation->terms, *end = chief + explanation->term_count;
    float sum = 0;
    for (const IrtTerm *term = chief; term < end; term++)
        sum += term->effect;
    if (!(fabsf(sum) >= EVEN))
        return arena_printf(
            arena, _("The chance is %.0f%%: ability and difficulty are about level."), percent);
    for (const IrtTerm *term = chief; term < end; term++)
        chief = term->effect * sum > chief->effect * sum ? term : chief;
    if (!strcmp(chief->kind, "concept") && chief->own * sum <= 0)
        return arena_printf(
            arena,
            sum > 0 ? _("The chance is %.0f%%: the class finds this question on %s easy.")
                    : _("The chance is %.0f%%: the class finds this question on %s hard."),
            percent, chief->name);
    return arena_printf(arena,
                        sum > 0 ? _("The chance is %.0f%%, raised most by %s.")
                                : _("The chance is %.0f%%, lowered most by %s."),
                        percent, chief->name);
}

static IrtTerm name_term(const Log *log, const ChanceTerm *term, int dimension) {
    static const char *const KINDS[] = {"general", "strand", "concept", "guessing"};
    const char *name = term->kind == TERM_OF_GENERAL    ? _("general ability")
                       : term->kind == TERM_OF_GUESSING ? _("guessing")
                       : term->kind == TERM_OF_STRAND   ? log->strands.text[term->index]
                                                        : log->concepts.text[term->index];
    return (IrtTerm){name,        KINDS[term->kind], dimension,    term->alpha,
                     term->theta, term->beta,        term->effect, term->own};
}

static bool explain_measure(const Insight *insight, int student, int after, int number,
                            Arena *arena, Explanation *explanation, Error *error) {
    IrtQuestion question = calibration_question(&insight->calibration, insight->log, number);
    ChanceTerm *terms = ARENA_NEW(arena, ChanceTerm, MOST_CHANCE_TERMS(&question));
    *explanation = (Explanation){.known_question = insight->answers[number],
                                 .terms = ARENA_NEW(arena, IrtTerm, MOST_CHANCE_TERMS(&question))};
    Posterior posterior = {0};
    bool ok =
        arena_ok(arena, error) && insight_posterior(insight, student, after, &posterior, error);
    if (ok) {
        explanation->p = posterior_chance(&posterior, &question);
        explanation->term_count = posterior_terms(&posterior, &question, terms);
    }
    for (int i = 0; i < explanation->term_count; i++)
        explanation->terms[i] = name_term(insight->log, &terms[i], i);
    posterior_free(&posterior);
    return ok;
}

bool explain_concepts(Insight *insight, int student, int after, Arena *arena, ConceptBars *bars,
                      Error *error) {
    const Log *log = insight->log;
    *bars = (ConceptBars){.terms = ARENA_NEW(arena, IrtTerm, log->concepts.count),
                          .p = ARENA_NEW(arena, float, log->concepts.count)};
    Posterior posterior = {0};
    bool ok =
        arena_ok(arena, error) && insight_posterior(insight, student, after, &posterior, error);
    for (int concept = 0; ok && concept < log->concepts.count; concept++) {
        if (!posterior_concept(&posterior, concept).evidence)
            continue;
        IrtQuestion usual = calibration_usual_question(&insight->calibration, &concept);
        ChanceTerm terms[4];
        int count = posterior_terms(&posterior, &usual, terms), own = count - 1;
        own -= terms[own].kind == TERM_OF_GUESSING;
        for (int i = 0; i < own; i++) {
            terms[own].theta += terms[i].theta;
            terms[own].effect += terms[i].effect;
        }
        bars->p[bars->count] = posterior_chance(&posterior, &usual);
        bars->terms[bars->count] = name_term(log, &terms[own], bars->count);
        bars->count++;
    }
    posterior_free(&posterior);
    return ok;
}

static bool explain_forecast(const Insight *insight, int student, int after, int question,
                             Arena *arena, Explanation *explanation, Error *error) {
    IrtScale scale = tracer_irt_scale(insight->tracer);
    int width = scale.width;
    *explanation = (Explanation){.known_question = tracer_knows(insight->tracer, question),
                                 .term_count = width ? width + 1 : 0,
                                 .terms = ARENA_NEW(arena, IrtTerm, width + 1)};
    float *irt = ARENA_NEW(arena, float, 3 * width);
    Responses history = log_history(insight->log, student);
    int answers = (int)history.count;
    Probe probe = {.after = after < 0 ? answers : MIN(after, answers), .question = question};
    Inquiry inquiry = {.history = history,
                       .probes = &probe,
                       .probe_count = 1,
                       .p = &explanation->p,
                       .irt = width ? irt : NULL};
    if (!arena_ok(arena, error) || !tracer_ask(insight->tracer, &inquiry, 1, NULL, error))
        return false;
    for (int i = 0; i < width; i++) {
        float alpha = irt[i], theta = irt[width + i], beta = irt[2 * width + i];
        const char *name = arena_printf(arena, _("dimension %d"), i + 1);
        explanation->terms[i] = (IrtTerm){name,
                                          "dimension",
                                          i,
                                          alpha,
                                          theta,
                                          beta,
                                          .effect = scale.weight[i] * alpha * (theta - beta)};
    }
    qsort(explanation->terms, width, sizeof(IrtTerm), most_influential_first);
    explanation->terms[width] =
        (IrtTerm){_("bias"), "bias", -1, NAN, NAN, NAN, .effect = scale.bias};
    return arena_ok(arena, error);
}

bool explain_prediction(Insight *insight, int student, int after, int question, Arena *arena,
                        Explanation *explanation, Error *error) {
    if (!(insight->tracer ? explain_forecast : explain_measure)(insight, student, after, question,
                                                                arena, explanation, error))
        return false;
    explanation->reading = read_terms(explanation, arena);
    return arena_ok(arena, error);
}
