/* Many questions outside tests have only a few answers. Their kin, such as those from the same
 * template, say what to expect of them, and the Rasch fit measures that. */
#include "base/numeric.h"
#include "measure/fitting.h"
#include "measure/rasch.h"

/* With more than these, questions have answers enough of their own. */
enum { MOST_RESPONSES = 1000000, ANSWERS_A_QUESTION = 100 };

static bool is_practice(const Fitting *fitting, int q) {
    return fitting->log->assessment[q] < 0 && !fitting->calibration->questions[q].dated &&
           fitting->calibration->statistics[q].answers;
}

static bool is_worthwhile(const Fitting *fitting) {
    for (int q = 0; fitting->log->responses <= MOST_RESPONSES && q < fitting->log->questions.count;
         q++)
        if (is_practice(fitting, q) &&
            fitting->calibration->statistics[q].answers < ANSWERS_A_QUESTION)
            return true;
    return false;
}

static RaschData describe(const Fitting *fitting, Arena *arena) {
    const Log *log = fitting->log;
    const Calibration *calibration = fitting->calibration;
    int questions = log->questions.count;
    int *item_of = ARENA_NEW(arena, int, questions), *first = ARENA_NEW(arena, int, questions + 1);
    int *concept = ARENA_NEW(arena, int, calibration->link_count);
    Responses *histories = ARENA_NEW(arena, Responses, log->students.count);
    for (int q = 0; !arena->failed && q < questions; q++) {
        item_of[q] = q;
        first[q + 1] = first[q] + calibration->questions[q].link_count;
    }
    for (int i = 0; !arena->failed && i < calibration->link_count; i++)
        concept[i] = calibration->link_concept[i] + 1;
    for (int s = 0; !arena->failed && s < log->students.count; s++)
        histories[s] = log_history(log, s);
    return (RaschData){log,
                       item_of,
                       questions,
                       log->concepts.count + 1,
                       log->students.count,
                       log->questions.text,
                       first,
                       concept,
                       histories,
                       NULL,
                       NULL};
}

/* On one thread, since the Rasch fit's last bits depend on the number. */
bool practice_start(Fitting *fitting, Error *error) {
    if (!is_worthwhile(fitting))
        return true;
    Arena arena = {0};
    RaschData data = describe(fitting, &arena);
    RaschFit fit = {arena_alloc(&arena, data.item_count, sizeof *fit.items),
                    ARENA_NEW(&arena, float, data.concept_count + 1)};
    bool ok = arena_ok(&arena, error) && (data.pool = pool_create(1, error)) &&
              rasch_estimate(&data, fit, error);
    for (int q = 0; ok && q < data.item_count; q++) {
        const float *facts = fit.items[q][RASCH_WHOLE];
        if (!is_practice(fitting, q))
            continue;
        fitting->kin[q] = facts[FACT_KIN];
        fitting->readings[q].easiness -= fitting->kin[q];
    }
    if (data.pool)
        pool_free(data.pool);
    arena_free(&arena);
    return ok;
}
