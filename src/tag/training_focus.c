/* Makes a feature count for more the more it keeps to one topic. Rarity alone cannot tell
 * "hypotenuse" from "Tuesday".
 *
 * A feature's focus is the chance that two different rows which have it share their topic. With
 * w[r] the rows' weights, W their sum, and W[t] that of topic t's:
 *
 *   focus = (sum of W[t]^2 - sum of w[r]^2) / (W^2 - sum of w[r]^2)
 *
 * It is drawn towards USUAL_FOCUS where the rows are few. */
#include "tag/training_set.h"

/* Chosen on sources that were held out whole. */
#define USUAL_FOCUS 0.25f
#define PRIOR_ROWS 2.0f
#define FOCUS_POWER 0.5f

typedef struct {
    float rows, total, squares, topic_squares;
    float in_topic; /* of the topic in hand */
} FocusSums;

static int topic_of(const TrainingSet *set, int row) {
    TermList yes = set->rows.items[row].yes;
    for (int i = 0; i < yes.count; i++)
        if (set->wiring.taxonomy->terms[yes.terms[i]].kind == TERM_TOPIC)
            return taxonomy_at_level(set->wiring.taxonomy, yes.terms[i], LEVEL_TOPIC);
    return -1;
}

/* A large topic's rows weigh less, or every common word would seem to keep to it. */
static void add_topic(const TrainingSet *set, const int *topics, int topic, FocusSums *sums) {
    float size = 0;
    for (int row = 0; row < set->first_background; row++)
        size += topics[row] == topic ? example_weight(&set->rows.items[row]) : 0;
    for (int row = 0; size > 0 && row < set->first_background; row++) {
        float weight = example_weight(&set->rows.items[row]) / size;
        for (size_t at = set->starts[row]; topics[row] == topic && at < set->starts[row + 1];
             at++) {
            FocusSums *own = &sums[set->features.items[at]];
            own->rows += MIN(weight * size, 1);
            own->in_topic += weight;
            own->squares += weight * weight;
        }
    }
    for (FocusSums *own = sums; size > 0 && own < sums + set->shape.features; own++) {
        own->total += own->in_topic;
        own->topic_squares += own->in_topic * own->in_topic;
        own->in_topic = 0;
    }
}

bool training_set_focus(TrainingSet *set, Arena *scratch, Error *error) {
    const int *first = set->wiring.taxonomy->first;
    if (set->wiring.below || set->wiring.rules[TERM_TOPIC] == KIND_PASSED)
        return true;
    FocusSums *sums = ARENA_NEW(scratch, FocusSums, set->shape.features);
    int *topics = ARENA_NEW(scratch, int, set->first_background);
    if (!arena_ok(scratch, error))
        return false;
    for (int row = 0; row < set->first_background; row++)
        topics[row] = topic_of(set, row);
    for (int topic = first[TERM_TOPIC]; topic < first[TERM_TOPIC + 1]; topic++)
        add_topic(set, topics, topic, sums);
    for (int i = 0; i < set->shape.features; i++) {
        FocusSums own = sums[i];
        float pairs = own.total * own.total - own.squares, others = MAX(own.rows - 1, 0);
        float focus = pairs > 0 ? CLAMP((own.topic_squares - own.squares) / pairs, 0, 1) : 0;
        focus = (others * focus + PRIOR_ROWS * USUAL_FOCUS) / (others + PRIOR_ROWS);
        set->info[i].rarity *= powf(focus / USUAL_FOCUS, FOCUS_POWER);
    }
    return true;
}
