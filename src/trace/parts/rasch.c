#include "trace/parts/rasch.h"

#include "base/numeric.h"

_Static_assert((int)RASCH_PARTS == (int)PARTS, "the fit's parts are the trainer's");

bool rasch_fit(const Vocabulary *vocabulary, const Sample *sample, RaschFit fit, Error *error) {
    Arena arena = {0};
    Responses *histories = ARENA_NEW(&arena, Responses, sample->count);
    for (int i = 0; histories && i < sample->count; i++) {
        histories[i] = sample->students[i].history;
        histories[i].score = NULL;
    }
    RaschData data = {.log = vocabulary->log,
                      .item_of = vocabulary->item_of.items,
                      .item_count = vocabulary->known,
                      .concept_count = vocabulary->known_concepts,
                      .student_count = sample->count,
                      .ids = vocabulary->questions.text,
                      .concept_first = vocabulary->concept_first.items,
                      .concept = vocabulary->concept.items,
                      .histories = histories,
                      .pool = sample->pool,
                      .progress = sample->progress};
    bool ok = arena_ok(&arena, error) && rasch_estimate(&data, fit, error);
    arena_free(&arena);
    return ok;
}

void rasch_unseen(const Vocabulary *vocabulary, const float *concepts, int item,
                  float facts[FACTS]) {
    Numbers own = vocabulary_concepts(vocabulary, item);
    memset(facts, 0, FACTS * sizeof *facts);
    for (int i = 0; i < own.count; i++)
        facts[FACT_EASINESS] +=
            concepts[MIN(own.at[i], vocabulary->known_concepts)] / (float)own.count;
    facts[FACT_DOUBT] = 1;
}
