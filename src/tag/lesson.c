#include "tag/lesson.h"

#include "base/i18n.h"
#include "base/random.h"
#include "tag/similar.h"

#include <stdlib.h>

enum { SMALL_SET = 20000 }; /* with fewer rows, a feature of a single row is kept too */

typedef struct {
    uint32_t key;
    int number;   /* in order of arrival */
    int rows;     /* that have it */
    int last_row; /* from 1 */
    float weight; /* of those rows */
} Tally;

typedef struct {
    Vocabulary vocabulary;
    ARRAY(Tally) tallies;
    Arena scratch;
} Census;

static Tally *tally_for(Census *census, uint32_t key) {
    int number = vocabulary_add(&census->vocabulary, key);
    if (number < 0 || ((size_t)number == census->tallies.count &&
                       !ARRAY_PUSH(census->tallies, (Tally){.key = key, .number = number})))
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

static bool count_row(Lesson *lesson, Census *census, int row, const char *text, float weight,
                      Error *error) {
    Question question;
    Features features;
    bool is_name = (size_t)row >= lesson->examples->rows.count;
    if (!question_read(text, &census->scratch, &question, error) ||
        !features_read(&question.tokens, &census->scratch, &features, error))
        return false;
    for (int i = 0; question.tokens.count && i < features.count; i++) {
        if (is_name && !marks_name(&question.tokens, features.at[i]))
            continue;
        Tally *tally = tally_for(census, features.at[i].key);
        if (tally && tally->last_row == row + 1)
            continue;
        if (!tally || !ARRAY_PUSH(lesson->features, tally->number))
            return error_memory(error);
        tally->last_row = row + 1;
        tally->rows++;
        tally->weight += weight;
    }
    lesson->starts[row + 1] = lesson->features.count;
    arena_reset(&census->scratch);
    return true;
}

static bool count_features(Lesson *lesson, Census *census, const Tagger *base, Progress *progress,
                           Error *error) {
    const Taxonomy *taxonomy = lesson->examples->taxonomy;
    int rows = (int)lesson->examples->rows.count;
    for (int i = 0; base && i < base->shape.features; i++)
        if (!tally_for(census, base->info[i].key))
            return error_memory(error);
    progress_begin(progress, _("Reading the wording"), rows);
    for (int row = 0; row < rows; row++) {
        const Example *example = &lesson->examples->rows.items[row];
        if (!count_row(lesson, census, row, example->text, example_weight(example), error) ||
            !progress_update(progress, row, error))
            return false;
    }
    for (int term = 0; term < taxonomy->count; term++) {
        const Term *about = &taxonomy->terms[term];
        const char *names =
            arena_printf(&census->scratch, "%s, %s", about->english, about->chinese);
        if (!arena_ok(&census->scratch, error) ||
            !count_row(lesson, census, rows + term, names, 2, error))
            return false;
    }
    return true;
}

static int commonest_first(const void *a, const void *b) {
    const Tally *x = a, *y = b;
    return x->weight != y->weight ? (x->weight < y->weight ? 1 : -1) : x->number - y->number;
}

/* Keeps the base model's features, and as many of the commonest others as the file has room for.
 * Returns how many, which are first in the tallies. */
static int choose_features(const Lesson *lesson, Census *census, const TagTraining *training) {
    Tally *tallies = census->tallies.items;
    int inherited = training->base ? training->base->shape.features : 0, kept = inherited;
    int fewest = lesson->examples->rows.count < SMALL_SET ? 1 : 2;
    for (size_t i = inherited; i < census->tallies.count; i++)
        if (tallies[i].rows >= fewest)
            tallies[kept++] = tallies[i];
    if (kept > inherited)
        qsort(tallies + inherited, kept - inherited, sizeof *tallies, commonest_first);
    double room = training->settings.megabytes * 1e6 -
                  (double)model_bytes(lesson->shape, lesson->examples->taxonomy);
    double fitting = room / (double)(shape_width(lesson->shape) + sizeof(FeatureInfo));
    return (int)CLAMP(fitting, inherited, kept);
}

/* The inverse document frequency. A fact about the numbers counts the same however common. */
static float rarity_of(const Tally *tally, size_t rows) {
    if (tally->key % BLOCKS == BLOCK_QUANTITIES)
        return 1;
    return 1 + logf((float)rows / (float)MAX(tally->rows, 1));
}

static bool renumber(Lesson *lesson, Census *census, const TagTraining *training, Error *error) {
    const Tagger *base = training->base;
    int count = lesson->shape.features = choose_features(lesson, census, training);
    int *numbers = ARENA_NEW(&census->scratch, int, census->tallies.count); /* from 1 */
    lesson->info = ARENA_NEW(&lesson->storage, FeatureInfo, count);
    if (!numbers || !lesson->info)
        return error_memory(error);
    size_t rows = lesson->examples->rows.count, kept = 0, from = 0;
    for (int i = 0; i < count; i++) {
        const Tally *tally = &census->tallies.items[i];
        float rarity = rarity_of(tally, rows + lesson->shape.terms);
        bool inherited = base && i < base->shape.features;
        lesson->info[i] = inherited ? base->info[i] : (FeatureInfo){tally->key, rarity, 0};
        numbers[tally->number] = i + 1;
    }
    int *features = lesson->features.items;
    for (size_t row = 0; row < rows + lesson->shape.terms; row++) {
        for (; from < lesson->starts[row + 1]; from++)
            if (numbers[features[from]])
                features[kept++] = numbers[features[from]] - 1;
        lesson->starts[row + 1] = kept;
        lesson->longest = MAX(lesson->longest, (int)(kept - lesson->starts[row]));
    }
    lesson->features.count = kept;
    return true;
}

static bool weigh_rows(Lesson *lesson, Error *error) {
    int rows = (int)lesson->examples->rows.count;
    if (!(lesson->values = ARENA_NEW(&lesson->storage, float, lesson->starts[rows])))
        return error_memory(error);
    double values[BLOCKS] = {0}, rarities[BLOCKS] = {0};
    for (int row = 0; row < rows; row++) {
        int count;
        const int *features = lesson_row(lesson, row, &count);
        float *own = lesson->values + lesson->starts[row];
        model_weigh(lesson->info, features, count, own);
        for (int i = 0; i < count; i++) {
            const FeatureInfo *info = &lesson->info[features[i]];
            values[info->key % BLOCKS] += own[i];
            rarities[info->key % BLOCKS] += info->rarity;
        }
    }
    for (int block = 0; block < BLOCKS; block++)
        lesson->usual_scale[block] = values[block] ? (float)(values[block] / rarities[block]) : 1;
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
        Neighbour nearest[2];
        int found = similar_find(index, texts[row], row, nearest, COUNT_OF(nearest), error);
        for (int i = 0; i < found && nearest[i].similarity >= NEAR_DUPLICATE; i++)
            parents[family_of(parents, row)] = family_of(parents, nearest[i].row);
        ok = found >= 0 && progress_update(progress, row, error);
    }
    similar_free(index);
    return ok;
}

static bool can_teach(const Lesson *lesson, int row) {
    const Example *example = &lesson->examples->rows.items[row];
    bool labelled = example->yes.count || example->no.count || example->complete[TERM_CATEGORY] ||
                    example->complete[TERM_LABEL];
    return labelled && lesson->starts[row + 1] > lesson->starts[row];
}

/* Deals families of near-duplicates in a random order, each to the fold with the fewest
 * labelled rows so far. */
static bool deal_folds(Lesson *lesson, int seed, Arena *scratch, Progress *progress, Error *error) {
    int rows = (int)lesson->examples->rows.count, filled[FOLDS] = {0};
    const char **texts = ARENA_NEW(scratch, const char *, rows);
    int *parents = ARENA_NEW(scratch, int, rows), *order = ARENA_NEW(scratch, int, rows);
    int *sizes = ARENA_NEW(scratch, int, rows);
    if (!arena_ok(scratch, error) ||
        !join_near_duplicates(lesson->examples, texts, parents, progress, error))
        return false;
    for (int row = 0; row < rows; row++) {
        order[row] = row;
        if (can_teach(lesson, row)) {
            lesson->labelled[lesson->labelled_count++] = row;
            sizes[family_of(parents, row)]++;
        }
    }
    Random random = random_seeded(seed, 0);
    random_shuffle(&random, order, rows);
    for (int i = 0; i < rows; i++) {
        int emptiest = 0;
        for (int fold = 1; fold < FOLDS; fold++)
            emptiest = filled[fold] < filled[emptiest] ? fold : emptiest;
        lesson->folds[order[i]] = emptiest;
        filled[emptiest] += sizes[order[i]];
    }
    for (int row = 0; row < rows; row++)
        lesson->folds[row] = lesson->folds[family_of(parents, row)];
    return lesson->labelled_count > 0 ||
           error_set(error, _("no question has a label; label some before training"));
}

bool lesson_prepare(Lesson *lesson, const TagTraining *training, Progress *progress, Error *error) {
    const Examples *examples = training->examples;
    int terms = examples->taxonomy->count;
    int hidden = training->base ? training->base->shape.hidden : training->settings.hidden;
    hidden += -(terms + hidden) & (WIDTH_STEP - 1);
    *lesson = (Lesson){.examples = examples, .shape = {terms, hidden, 0}};
    if (hidden > MOST_HIDDEN + WIDTH_STEP)
        return error_usage(error, _("a tagger has at most %d hidden units"), MOST_HIDDEN);
    lesson->starts = ARENA_NEW(&lesson->storage, size_t, examples->rows.count + terms + 1);
    lesson->folds = ARENA_NEW(&lesson->storage, int, examples->rows.count);
    lesson->labelled = ARENA_NEW(&lesson->storage, int, examples->rows.count);
    Census census = {0};
    bool ok = arena_ok(&lesson->storage, error) &&
              count_features(lesson, &census, training->base, progress, error) &&
              renumber(lesson, &census, training, error) && weigh_rows(lesson, error);
    vocabulary_free(&census.vocabulary);
    free(census.tallies.items);
    ok = ok && deal_folds(lesson, training->settings.seed, &census.scratch, progress, error);
    arena_free(&census.scratch);
    return ok;
}

void lesson_free(Lesson *lesson) {
    free(lesson->features.items);
    arena_free(&lesson->storage);
}
