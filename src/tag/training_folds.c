/* Deals the rows to the folds that are held out in turn. */
#include "base/i18n.h"
#include "base/random.h"
#include "tag/training_set.h"
#include "text/similar.h"

static int family_of(int *parents, int row) {
    while (parents[row] != row)
        row = parents[row] = parents[parents[row]];
    return row;
}

static bool join_near_duplicates(const TrainingSet *set, const char **texts, int *parents,
                                 Progress *progress, Error *error) {
    int rows = set->example_count;
    for (int row = 0; row < rows; row++) {
        texts[row] = set->rows.items[row].text;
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

static void join_families(const int *families, int rows, int *parents) {
    for (int row = 0; row < rows; row++)
        parents[row] = row;
    for (int row = 0; row < rows; row++)
        parents[family_of(parents, row)] = family_of(parents, families[row]);
}

static bool can_teach(const TrainingSet *set, int row) {
    const Example *example = &set->rows.items[row];
    bool labelled = example->yes.count || example->no.count;
    for (int kind = TERM_CATEGORY; kind < TERM_KINDS; kind++)
        labelled |= example->complete[kind];
    return labelled && set->starts[row + 1] > set->starts[row];
}

/* Deals families of near-duplicates in a random order, each to the fold with the fewest
 * labelled rows so far. */
static bool deal_examples(TrainingSet *set, const TagTraining *training, Arena *scratch,
                          Progress *progress, Error *error) {
    int rows = set->example_count, filled[FOLDS] = {0};
    const char **texts = ARENA_NEW(scratch, const char *, rows);
    int *parents = ARENA_NEW(scratch, int, rows), *order = ARENA_NEW(scratch, int, rows);
    int *sizes = ARENA_NEW(scratch, int, rows);
    if (!arena_ok(scratch, error))
        return false;
    if (training->examples->families)
        join_families(training->examples->families, rows, parents);
    else if (!join_near_duplicates(set, texts, parents, progress, error))
        return false;
    for (int row = 0; row < rows; row++) {
        order[row] = row;
        sizes[family_of(parents, row)] += can_teach(set, row);
    }
    Random random = random_seeded(training->settings.seed, 0);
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
    return true;
}

bool training_set_deal_folds(TrainingSet *set, const TagTraining *training, Progress *progress,
                             Error *error) {
    for (int row = 0; row < (int)set->rows.count; row++) {
        set->folds[row] = row < set->first_background ? NO_FOLD : row % FOLDS;
        if (can_teach(set, row)) {
            set->labelled[set->labelled_count++] = row;
            set->labelled_examples += row < set->example_count;
        }
    }
    if (!set->labelled_count)
        return error_set(error, _("no question has a label; label some before training"));
    Arena scratch = {0};
    bool ok = !training->settings.tuning_folds || !set->example_count ||
              deal_examples(set, training, &scratch, progress, error);
    arena_free(&scratch);
    return ok;
}
