#include "tag/training_set.h"

#include "base/i18n.h"
#include "base/random.h"
#include "text/similar.h"

#include <stdlib.h>

enum { SMALL_SET = 20000 }; /* with fewer rows, a feature of a single row is kept too */

typedef struct {
    uint32_t key;
    int number;   /* in order of arrival */
    int rows;     /* that have it */
    int last_row; /* from 1 */
    float weight; /* of those rows */
} FeatureCount;

typedef struct {
    KeyIndex key_index;
    ARRAY(FeatureCount) tallies;
    Arena scratch;
} FeatureCounts;

static FeatureCount *tally_for(FeatureCounts *census, uint32_t key) {
    int number = key_index_add(&census->key_index, key);
    if (number < 0 || ((size_t)number == census->tallies.count &&
                       !ARRAY_PUSH(census->tallies, (FeatureCount){.key = key, .number = number})))
        return NULL;
    return &census->tallies.items[number];
}

/* A name is recognised by its Chinese characters and by the pieces of its words, which plurals and
 * other forms share. */
static bool marks_name(const Tokens *tokens, Feature feature) {
    int block = (int)(feature.key % BLOCKS);
    if (block >= BLOCK_LETTERS)
        return block == BLOCK_LETTERS;
    return is_han(tokens->at[feature.first].id) &&
           is_han(tokens->at[feature.first + feature.span - 1].id);
}

static bool count_row(TrainingSet *set, FeatureCounts *census, int row, const char *text,
                      float weight, Error *error) {
    Question question;
    Features features;
    bool is_name = (size_t)row >= set->examples->rows.count;
    if (!question_read(text, &census->scratch, &question, error) ||
        !features_read(&question.tokens, &census->scratch, &features, error))
        return false;
    for (int i = 0; question.tokens.count && i < features.count; i++) {
        if (is_name && !marks_name(&question.tokens, features.at[i]))
            continue;
        FeatureCount *tally = tally_for(census, features.at[i].key);
        if (tally && tally->last_row == row + 1)
            continue;
        if (!tally || !ARRAY_PUSH(set->features, tally->number))
            return error_memory(error);
        tally->last_row = row + 1;
        tally->rows++;
        tally->weight += weight;
    }
    set->starts[row + 1] = set->features.count;
    arena_reset(&census->scratch);
    return true;
}

static bool count_features(TrainingSet *set, FeatureCounts *census, const Tagger *base,
                           Progress *progress, Error *error) {
    const Taxonomy *taxonomy = set->examples->taxonomy;
    int rows = (int)set->examples->rows.count;
    for (int i = 0; base && i < base->shape.features; i++)
        if (!tally_for(census, base->info[i].key))
            return error_memory(error);
    progress_begin(progress, _("Reading the wording"), rows);
    for (int row = 0; row < rows; row++) {
        const Example *example = &set->examples->rows.items[row];
        if (!count_row(set, census, row, example->text, example_weight(example), error) ||
            !progress_update(progress, row, error))
            return false;
    }
    for (int term = 0; term < taxonomy->count; term++) {
        const Term *about = &taxonomy->terms[term];
        const char *names =
            arena_printf(&census->scratch, "%s, %s", about->english, about->chinese);
        if (!arena_ok(&census->scratch, error) ||
            !count_row(set, census, rows + term, names, 2, error))
            return false;
    }
    return true;
}

static int commonest_first(const void *a, const void *b) {
    const FeatureCount *x = a, *y = b;
    return x->weight != y->weight ? (x->weight < y->weight ? 1 : -1) : x->number - y->number;
}

/* Keeps the base model's features, and as many of the commonest others as the file has room for.
 * Returns how many, which are first in the tallies. */
static int choose_features(const TrainingSet *set, FeatureCounts *census,
                           const TagTraining *training) {
    FeatureCount *tallies = census->tallies.items;
    int inherited = training->base ? training->base->shape.features : 0, kept = inherited;
    int fewest = set->examples->rows.count < SMALL_SET ? 1 : 2;
    for (size_t i = inherited; i < census->tallies.count; i++)
        if (tallies[i].rows >= fewest)
            tallies[kept++] = tallies[i];
    if (kept > inherited)
        qsort(tallies + inherited, kept - inherited, sizeof *tallies, commonest_first);
    double room = training->settings.megabytes * 1e6 -
                  (double)model_bytes(set->shape, set->examples->taxonomy);
    double fitting = room / (double)(shape_width(set->shape) + sizeof(FeatureInfo));
    return (int)CLAMP(fitting, inherited, kept);
}

/* The inverse document frequency. A fact about the numbers counts the same however common. */
static float rarity_of(const FeatureCount *tally, size_t rows) {
    if (tally->key % BLOCKS == BLOCK_QUANTITIES)
        return 1;
    return 1 + logf((float)rows / (float)MAX(tally->rows, 1));
}

static bool renumber(TrainingSet *set, FeatureCounts *census, const TagTraining *training,
                     Error *error) {
    const Tagger *base = training->base;
    int count = set->shape.features = choose_features(set, census, training);
    int *numbers = ARENA_NEW(&census->scratch, int, census->tallies.count); /* from 1 */
    set->info = ARENA_NEW(&set->storage, FeatureInfo, count);
    if (!numbers || !set->info)
        return error_memory(error);
    size_t rows = set->examples->rows.count, kept = 0, from = 0;
    for (int i = 0; i < count; i++) {
        const FeatureCount *tally = &census->tallies.items[i];
        float rarity = rarity_of(tally, rows + set->shape.terms);
        bool inherited = base && i < base->shape.features;
        set->info[i] = inherited ? base->info[i] : (FeatureInfo){tally->key, rarity, 0};
        numbers[tally->number] = i + 1;
    }
    int *features = set->features.items;
    for (size_t row = 0; row < rows + set->shape.terms; row++) {
        for (; from < set->starts[row + 1]; from++)
            if (numbers[features[from]])
                features[kept++] = numbers[features[from]] - 1;
        set->starts[row + 1] = kept;
        set->longest = MAX(set->longest, (int)(kept - set->starts[row]));
    }
    set->features.count = kept;
    return true;
}

static bool weigh_rows(TrainingSet *set, Error *error) {
    int rows = (int)set->examples->rows.count;
    if (!(set->values = ARENA_NEW(&set->storage, float, set->starts[rows])))
        return error_memory(error);
    double values[BLOCKS] = {0}, rarities[BLOCKS] = {0};
    for (int row = 0; row < rows; row++) {
        int count;
        const int *features = training_set_row(set, row, &count);
        float *own = set->values + set->starts[row];
        model_weigh(set->info, features, count, own);
        for (int i = 0; i < count; i++) {
            const FeatureInfo *info = &set->info[features[i]];
            values[info->key % BLOCKS] += own[i];
            rarities[info->key % BLOCKS] += info->rarity;
        }
    }
    for (int block = 0; block < BLOCKS; block++)
        set->usual_scale[block] = values[block] ? (float)(values[block] / rarities[block]) : 1;
    return true;
}

static int family_of(int *parents, int row) {
    while (parents[row] != row)
        row = parents[row] = parents[parents[row]];
    return row;
}

static bool join_near_duplicates(const Examples *examples, const char **texts, int *parents,
                                 Progress *progress, Error *error) {
    int rows = (int)examples->rows.count;
    for (int row = 0; row < rows; row++) {
        texts[row] = examples->rows.items[row].text;
        parents[row] = row;
    }
    SimilarIndex *index = similar_index(texts, rows, progress, error);
    bool ok = index;
    progress_begin(progress, _("Finding near-duplicates"), rows);
    for (int row = 0; ok && row < rows; row++) {
        SimilarText nearest[2];
        int found = similar_find(index, texts[row], row, nearest, COUNT_OF(nearest), error);
        for (int i = 0; i < found && nearest[i].similarity >= NEAR_DUPLICATE; i++)
            parents[family_of(parents, row)] = family_of(parents, nearest[i].row);
        ok = found >= 0 && progress_update(progress, row, error);
    }
    similar_free(index);
    return ok;
}

static bool can_teach(const TrainingSet *set, int row) {
    const Example *example = &set->examples->rows.items[row];
    bool labelled = example->yes.count || example->no.count || example->complete[TERM_CATEGORY] ||
                    example->complete[TERM_LABEL];
    return labelled && set->starts[row + 1] > set->starts[row];
}

/* Deals families of near-duplicates in a random order, each to the fold with the fewest
 * labelled rows so far. */
static bool deal_folds(TrainingSet *set, int seed, Arena *scratch, Progress *progress,
                       Error *error) {
    int rows = (int)set->examples->rows.count, filled[FOLDS] = {0};
    const char **texts = ARENA_NEW(scratch, const char *, rows);
    int *parents = ARENA_NEW(scratch, int, rows), *order = ARENA_NEW(scratch, int, rows);
    int *sizes = ARENA_NEW(scratch, int, rows);
    if (!arena_ok(scratch, error) ||
        !join_near_duplicates(set->examples, texts, parents, progress, error))
        return false;
    for (int row = 0; row < rows; row++) {
        order[row] = row;
        if (can_teach(set, row)) {
            set->labelled[set->labelled_count++] = row;
            sizes[family_of(parents, row)]++;
        }
    }
    Random random = random_seeded(seed, 0);
    random_shuffle(&random, order, rows);
    for (int i = 0; i < rows; i++) {
        int emptiest = 0;
        for (int fold = 1; fold < FOLDS; fold++)
            emptiest = filled[fold] < filled[emptiest] ? fold : emptiest;
        set->folds[order[i]] = emptiest;
        filled[emptiest] += sizes[order[i]];
    }
    for (int row = 0; row < rows; row++)
        set->folds[row] = set->folds[family_of(parents, row)];
    return set->labelled_count > 0 ||
           error_set(error, _("no question has a label; label some before training"));
}

bool training_set_prepare(TrainingSet *set, const TagTraining *training, Progress *progress,
                          Error *error) {
    const Examples *examples = training->examples;
    int terms = examples->taxonomy->count;
    int hidden = training->base ? training->base->shape.hidden : training->settings.hidden;
    hidden += -(terms + hidden) & (WIDTH_STEP - 1);
    *set = (TrainingSet){.examples = examples, .shape = {terms, hidden, 0}};
    if (hidden > MOST_HIDDEN + WIDTH_STEP)
        return error_usage(error, _("a tagger has at most %d hidden units"), MOST_HIDDEN);
    set->starts = ARENA_NEW(&set->storage, size_t, examples->rows.count + terms + 1);
    set->folds = ARENA_NEW(&set->storage, int, examples->rows.count);
    set->labelled = ARENA_NEW(&set->storage, int, examples->rows.count);
    FeatureCounts census = {0};
    bool ok = arena_ok(&set->storage, error) &&
              count_features(set, &census, training->base, progress, error) &&
              renumber(set, &census, training, error) && weigh_rows(set, error);
    key_index_free(&census.key_index);
    free(census.tallies.items);
    ok = ok && deal_folds(set, training->settings.seed, &census.scratch, progress, error);
    arena_free(&census.scratch);
    return ok;
}

void training_set_free(TrainingSet *set) {
    free(set->features.items);
    arena_free(&set->storage);
}
