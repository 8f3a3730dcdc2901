#include "tag/training_set.h"

#include "base/i18n.h"
#include "tag/wiring.h"

#include <stdlib.h>

/* A name that is less likely than this to have a topic is not taken at its word. */
#define LEAST_TOPIC 0.1f

#define UNKNOWN_RARITY 6.0f /* that of a feature which one row in 150 has */

enum {
    SMALL_SET = 20000, /* with fewer rows, a feature of a single row is kept too */
    FEW_ROWS = 1000,   /* too few to tell how rare a feature is, or to teach hidden units */
    SPARSE_FROM = 128, /* the width from which rare features may keep only their largest weights */
};

/* How much each block counts. The first row was chosen on held-out word problems, and the second
 * on sources of topics that were held out whole. */
static const float BLOCK_LENGTHS[KIND_RULES][BLOCKS] = {
    [KIND_SIGMOID] = {[BLOCK_TOKENS] = 0.7f,
                      [BLOCK_RUNS] = 0.6f,
                      [BLOCK_LETTERS] = 0.7f,
                      [BLOCK_QUESTION] = 0.5f,
                      [BLOCK_ROLES] = 0.6f,
                      [BLOCK_QUANTITIES] = 0.9f},
    [KIND_SOFTMAX] = {[BLOCK_TOKENS] = 0.7f,
                      [BLOCK_RUNS] = 0.9f,
                      [BLOCK_LETTERS] = 0.7f,
                      [BLOCK_QUANTITIES] = 0.4f,
                      [BLOCK_NOTATION] = 0.6f},
};

typedef struct {
    uint32_t key;
    int number;   /* in order of arrival */
    int rows;     /* that have it */
    int last_row; /* from 1 */
    float weight; /* of those rows */
} FeatureCount;

/* Until they are renumbered, a row's features are tallies' numbers, and its links ~term. */
typedef struct {
    KeyIndex key_index;
    ARRAY(FeatureCount) tallies;
    ARRAY(float) signals;   /* of the links, in order */
    int (*unknown)[BLOCKS]; /* by row: how many of its features the layer will lack */
    float *passed;
    struct TagScratch scratch;
    Arena storage;
} FeatureCounts;

/* A name is recognised by its Chinese characters and by the pieces of its words, which plurals and
 * other forms share. */
static bool marks_name(const Tokens *tokens, Feature feature) {
    int block = (int)(feature.key % BLOCKS);
    if (block >= BLOCK_LETTERS)
        return block == BLOCK_LETTERS;
    return is_han(tokens->at[feature.first].id) &&
           is_han(tokens->at[feature.first + feature.span - 1].id);
}

/* The background brings no features of its own, which keeps the layer as small as the user's set.
 */
static bool count_feature(TrainingSet *set, FeatureCounts *census, int row, uint32_t key) {
    bool is_mark = (size_t)row >= set->rows.count,
         is_background = !is_mark && row >= set->first_background;
    int number = is_background ? key_index_slot(&census->key_index, key)->number
                               : key_index_add(&census->key_index, key);
    if (number < 0) {
        census->unknown[row][key % BLOCKS]++;
        return is_background;
    }
    if ((size_t)number == census->tallies.count &&
        !ARRAY_PUSH(census->tallies, (FeatureCount){.key = key, .number = number}))
        return false;
    FeatureCount *tally = &census->tallies.items[number];
    if (tally->last_row == row + 1)
        return true;
    tally->last_row = row + 1;
    tally->rows++;
    tally->weight += is_mark ? 2 : example_weight(&set->rows.items[row]);
    return ARRAY_PUSH(set->features, number);
}

static bool is_name_row(const TrainingSet *set, int row) {
    return set->wiring.below && row >= set->example_count && row < set->first_background;
}

static bool note_below(TrainingSet *set, FeatureCounts *census, int row, const Pass *pass) {
    const Wiring *wiring = &set->wiring;
    const Taxonomy *taxonomy = wiring->taxonomy, *below = tagger_taxonomy(wiring->below);
    bool is_name = is_name_row(set, row);
    float any_topic = 0;
    for (int term = below->first[TERM_TOPIC]; term < below->first[TERM_TOPIC + 1];
         term = below->terms[term].end)
        any_topic += pass->probability[term];
    for (int term = 0; term < below->count; term++) {
        TermKind kind = below->terms[term].kind;
        float p = pass->probability[term];
        if (is_name) /* which is about mathematics, though it is no question */
            p = kind == TERM_TOPIC      ? p / MAX(any_topic, LEAST_TOPIC)
                : kind == TERM_CATEGORY ? p
                                        : 0;
        float signal = model_signal(&below->terms[term], p);
        if (signal > 0 &&
            !(ARRAY_PUSH(set->features, ~term) && ARRAY_PUSH(census->signals, signal)))
            return false;
    }
    for (int term = 0; term < taxonomy->count; term++) {
        int origin = wiring->origins[term], kind = taxonomy->terms[term].kind;
        if (origin >= 0 && wiring->rules[kind] != KIND_PASSED)
            set->offsets[(size_t)row * set->shape.terms + term - wiring->shift[kind]] =
                pass->logits[origin];
        if (origin >= 0 && census->passed && row < set->example_count)
            census->passed[(size_t)row * taxonomy->count + term] = pass->probability[origin];
    }
    return true;
}

/* In a large set, nearly every slot and tally is a miss of the cache. */
static void prefetch_tallies(const FeatureCounts *census, Features features) {
    for (int i = 0; i < features.count; i++)
        __builtin_prefetch(key_index_home(&census->key_index, features.at[i].key));
    for (int i = 0; i < features.count; i++) {
        int number = key_index_home(&census->key_index, features.at[i].key)->number;
        if (number >= 0)
            __builtin_prefetch(census->tallies.items + number);
    }
}

static bool count_row(TrainingSet *set, FeatureCounts *census, int row, const char *text,
                      Error *error) {
    Arena *arena = &census->scratch.arena;
    Question question;
    Features features;
    bool is_mark = (size_t)row >= set->rows.count;
    if (!question_read(text, arena, &question, error) ||
        !features_read(&question.tokens, set->shape.triples, arena, &features, error))
        return false;
    prefetch_tallies(census, features);
    for (int i = 0; question.tokens.count && i < features.count; i++) {
        Feature feature = features.at[i];
        bool counts = set->shape.block_lengths[feature.key % BLOCKS] > 0 &&
                      (!is_mark || marks_name(&question.tokens, feature)) &&
                      (!is_name_row(set, row) || feature.key % BLOCKS <= BLOCK_LETTERS);
        if (counts && !count_feature(set, census, row, feature.key))
            return error_memory(error);
    }
    if (set->wiring.below && question.tokens.count && !is_mark) {
        const Pass *pass =
            model_run(set->wiring.below, &question.tokens, features, &census->scratch, error);
        if (!pass || !(note_below(set, census, row, pass) || error_memory(error)))
            return false;
    }
    set->starts[row + 1] = set->features.count;
    arena_reset(arena);
    return true;
}

static bool count_features(TrainingSet *set, FeatureCounts *census, Progress *progress,
                           Error *error) {
    const Wiring *wiring = &set->wiring;
    int rows = (int)set->rows.count;
    progress_begin(progress, _("Reading the wording"), rows);
    for (int row = 0; row < rows; row++)
        if (!count_row(set, census, row, set->rows.items[row].text, error) ||
            !progress_update(progress, row, error))
            return false;
    for (int term = 0; term < wiring->taxonomy->count; term++) {
        const Term *about = &wiring->taxonomy->terms[term];
        bool marked = wiring->rules[about->kind] != KIND_PASSED && wiring_is_new(wiring, term);
        const char *names =
            marked ? arena_printf(&census->storage, "%s, %s", about->english, about->chinese) : "";
        if (!arena_ok(&census->storage, error) ||
            !count_row(set, census, rows + term, names, error))
            return false;
    }
    return true;
}

static int commonest_first(const void *a, const void *b) {
    const FeatureCount *x = a, *y = b;
    return x->weight != y->weight ? (x->weight < y->weight ? 1 : -1) : x->number - y->number;
}

/* Keeps as many of the commonest features as there is room for, and moves them to the front of the
 * tallies. If a wide layer's do not all fit whole, half of the room goes to sparse rows. */
static void choose_features(TrainingSet *set, FeatureCounts *census, int megabytes) {
    FeatureCount *tallies = census->tallies.items;
    ModelShape *shape = &set->shape;
    int kept = 0, fewest = set->example_count < SMALL_SET ? 1 : 2, width = shape_width(*shape);
    for (size_t i = 0; i < census->tallies.count; i++)
        if (tallies[i].rows >= fewest)
            tallies[kept++] = tallies[i];
    if (kept)
        qsort(tallies, kept, sizeof *tallies, commonest_first);
    const Taxonomy *taxonomy = set->wiring.taxonomy;
    double floats = (wiring_link_count(&set->wiring) + shape->hidden + 1.0) * width;
    double room = megabytes * 1e6 - (set->wiring.below ? (double)set->wiring.below->size : 0) -
                  floats * sizeof(float) - (double)strlen(taxonomy->json) -
                  taxonomy->count * (double)(sizeof(Tuning) + sizeof(int)) -
                  BUFSIZ; /* the header */
    double whole = width + (double)sizeof(FeatureInfo),
           sparse = SPARSE_WEIGHTS * sizeof(SparseWeight) + sizeof(FeatureInfo);
    double dense = width < SPARSE_FROM
                       ? room / whole
                       : MAX(room / 2 / whole, (room - kept * sparse) / (whole - sparse));
    shape->dense = (int)CLAMP(dense, 0, kept);
    shape->features =
        (int)CLAMP(shape->dense + (room - shape->dense * whole) / sparse * (width >= SPARSE_FROM),
                   shape->dense, kept);
}

/* The inverse document frequency, drawn half way to that of an unknown feature. A fact about the
 * numbers counts the same however common. A few rows cannot tell what is rare, so then the layers
 * below are asked. */
static float rarity_of(const TrainingSet *set, const FeatureCount *tally) {
    if (tally->key % BLOCKS == BLOCK_QUANTITIES)
        return 1;
    size_t rows = set->rows.count + set->shape.terms;
    for (const Tagger *layer = set->wiring.below; layer && set->rows.count < FEW_ROWS;
         layer = layer->wiring.below) {
        int number =
            layer_feature(layer, key_index_slot(&set->wiring.below->key_index, tally->key)->number);
        if (number >= 0)
            return layer->info[number].rarity;
        rows = SMALL_SET;
    }
    return sqrtf(UNKNOWN_RARITY * (1 + logf((float)rows / (float)MAX(tally->rows, 1))));
}

static bool renumber(TrainingSet *set, FeatureCounts *census, int megabytes, Error *error) {
    int *numbers =
        ARENA_NEW(&census->storage, int, census->tallies.count); /* or ~block if dropped */
    for (size_t i = 0; numbers && i < census->tallies.count; i++)
        numbers[i] = ~(int)(census->tallies.items[i].key % BLOCKS);
    choose_features(set, census, megabytes);
    set->info = ARENA_NEW(&set->storage, FeatureInfo, set->shape.features);
    if (!numbers || !set->info)
        return error_memory(error);
    for (int i = 0; i < set->shape.features; i++) {
        const FeatureCount *tally = &census->tallies.items[i];
        set->info[i] = (FeatureInfo){tally->key, rarity_of(set, tally), 0};
        numbers[tally->number] = i;
    }
    int *features = set->features.items;
    size_t kept = 0, from = 0;
    for (size_t row = 0; row < set->rows.count + set->wiring.taxonomy->count; row++) {
        for (; from < set->starts[row + 1]; from++) {
            int number = features[from] < 0 ? set->shape.features + ~features[from]
                                            : numbers[features[from]];
            if (number >= 0)
                features[kept++] = number;
            else
                census->unknown[row][~number]++;
        }
        set->starts[row + 1] = kept;
        set->longest = MAX(set->longest, (int)(kept - set->starts[row]));
    }
    set->features.count = kept;
    return true;
}

static bool weigh_rows(TrainingSet *set, const FeatureCounts *census, Error *error) {
    int rows = (int)set->rows.count;
    if (!(set->values = ARENA_NEW(&set->storage, float, set->starts[rows])))
        return error_memory(error);
    double values[BLOCKS] = {0}, rarities[BLOCKS] = {0};
    const float *signal = census->signals.items;
    for (int row = 0; row < rows; row++) {
        int count, words;
        const int *features = training_set_row(set, row, &count);
        float *own = set->values + set->starts[row];
        for (words = count; words && features[words - 1] >= set->shape.features;)
            words--;
        model_weigh(set->shape, set->info, features, words, census->unknown[row], own);
        for (int i = words; i < count; i++)
            own[i] = *signal++;
        for (int i = 0;
             row < MAX(set->example_count, set->first_background * !set->example_count) &&
             i < words;
             i++) {
            const FeatureInfo *info = &set->info[features[i]];
            values[info->key % BLOCKS] += own[i];
            rarities[info->key % BLOCKS] += info->rarity;
        }
    }
    for (int block = 0; block < BLOCKS; block++)
        set->usual_scale[block] = values[block] ? (float)(values[block] / rarities[block]) : 1;
    return true;
}

/* Hidden units help yes-or-no terms that are learnt from nothing and from many rows. Columns that
 * only pad the width stay zero. */
static void plan_shape(TrainingSet *set, const TagSettings *settings, bool *continues) {
    Wiring *wiring = &set->wiring;
    KindRule rule = KIND_SOFTMAX;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        rule = wiring->rules[kind] == KIND_SIGMOID ? KIND_SIGMOID : rule;
        *continues |= wiring->rules[kind] != KIND_PASSED && wiring_continues(wiring, kind);
    }
    set->has_hidden = rule == KIND_SIGMOID && !*continues && settings->hidden &&
                      (!wiring->below || set->example_count >= FEW_ROWS);
    ModelShape *shape = &set->shape;
    shape->terms = wiring_place_columns(wiring);
    shape->hidden = set->has_hidden ? settings->hidden : 0;
    shape->hidden += -shape_width(*shape) & (WIDTH_STEP - 1);
    /* A small layer lacks most of a text's features. Were they not counted, the few common ones
     * that it has would be scaled up to speak for the whole text. */
    shape->unknown_rarity = set->example_count < SMALL_SET && wiring->below ? UNKNOWN_RARITY : 0;
    memcpy(shape->block_lengths, BLOCK_LENGTHS[rule], sizeof shape->block_lengths);
    shape->triples = wiring->below && wiring->below->shape.triples;
}

bool training_set_prepare(TrainingSet *set, const TagTraining *training, float *passed,
                          Progress *progress, Error *error) {
    *set = (TrainingSet){0};
    Arena *storage = &set->storage;
    if (!wiring_plan(&set->wiring, training->examples, training->base, storage, error) ||
        !training_set_gather(set, training, error))
        return false;
    int inherited = training->base ? tagger_megabytes(training->base) : 0;
    if (inherited && inherited >= training->settings.megabytes)
        return error_usage(
            error,
            _("the starting model alone takes %d MB; allow more megabytes, or train from scratch"),
            inherited);
    bool continues = false;
    plan_shape(set, &training->settings, &continues);
    size_t rows = set->rows.count, with_marks = rows + set->wiring.taxonomy->count;
    set->starts = ARENA_NEW(storage, size_t, with_marks + 1);
    set->folds = ARENA_NEW(storage, int, rows);
    set->labelled = ARENA_NEW(storage, int, rows);
    set->offsets = continues ? ARENA_NEW(storage, float, rows * set->shape.terms) : NULL;
    FeatureCounts census = {.passed = passed};
    census.unknown = arena_alloc(&census.storage, with_marks, sizeof *census.unknown);
    bool ok = arena_ok(storage, error) && arena_ok(&census.storage, error) &&
              (key_index_reserve(&census.key_index, 1) || error_memory(error)) &&
              count_features(set, &census, progress, error) &&
              renumber(set, &census, training->settings.megabytes, error) &&
              training_set_focus(set, &census.storage, error) && weigh_rows(set, &census, error);
    key_index_free(&census.key_index);
    free(census.tallies.items);
    free(census.signals.items);
    tag_scratch_free(&census.scratch);
    arena_free(&census.storage);
    return ok && training_set_label_background(set, error) &&
           training_set_deal_folds(set, training, progress, error);
}

void training_set_free(TrainingSet *set) {
    free(set->rows.items);
    free(set->features.items);
    arena_free(&set->storage);
}
