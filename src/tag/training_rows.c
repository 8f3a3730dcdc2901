/* The rows that a layer learns from beside the user's: names and background. */
#include "tag/sample.h"
#include "tag/training_set.h"
#include "tag/wiring.h"

/* They were chosen on trees of publishers whose questions the model below had not seen. */
#define NAME_WEIGHT 2.0f
#define BACKGROUND_WEIGHT 0.1f
#define STAND_IN_WEIGHT 0.25f
#define STANDS_IN 0.2f /* the overlap from which a row may stand in for an example */
#define RELATED 0.02f  /* the least overlap of a row's knowledge points with a term's */

static bool is_learnt_anew(const Wiring *wiring, int term) {
    TermKind kind = wiring->taxonomy->terms[term].kind;
    return wiring->rules[kind] != KIND_PASSED && kind != TERM_VERDICT && kind != TERM_FORM &&
           wiring_is_new(wiring, term);
}

static bool add_name(TrainingSet *set, const int *term, const char *parent, const char *name,
                     float weight) {
    char *text = arena_printf(&set->storage, "%s%s%s", parent, *parent ? ", " : "", name);
    for (char *at = text; at && (at = strchr(at, '_'));)
        *at = ' '; /* or it would be read as a blank */
    return text &&
           ARRAY_PUSH(set->rows, (Example){.text = text, .yes = {term, 1}, .weight = weight});
}

/* A name such as "Adding" means little without its parent's, so it is taught both ways. */
static bool add_names(TrainingSet *set, int number) {
    const Term *term = &set->wiring.taxonomy->terms[number];
    const Term *parent = term->parent < 0 ? NULL : &set->wiring.taxonomy->terms[term->parent];
    const int *own = arena_copy(&set->storage, &number, sizeof number);
    float weight = parent ? NAME_WEIGHT / 2 : NAME_WEIGHT;
    bool ok = own;
    for (int chinese = 0; ok && chinese <= (strcmp(term->english, term->chinese) != 0); chinese++) {
        const char *name = chinese ? term->chinese : term->english;
        ok = add_name(set, own, "", name, weight) &&
             (!parent ||
              add_name(set, own, chinese ? parent->chinese : parent->english, name, weight));
    }
    for (int i = 0; ok && i < term->alias_count; i++)
        ok = add_name(set, own, "", term->aliases[i], NAME_WEIGHT / 2);
    return ok;
}

bool training_set_gather(TrainingSet *set, const TagTraining *training, Error *error) {
    const Wiring *wiring = &set->wiring;
    const Taxonomy *taxonomy = wiring->taxonomy;
    bool ok = true, any_new = false, background = wiring->below && training->settings.background;
    for (size_t row = 0; ok && row < training->examples->rows.count; row++)
        ok = ARRAY_PUSH(set->rows, training->examples->rows.items[row]);
    set->example_count = (int)set->rows.count;
    for (int term = 0; ok && term < taxonomy->count; term++) {
        if (!is_learnt_anew(wiring, term))
            continue;
        any_new = true;
        /* A yes-or-no term needs rows that say no, to set against its names. */
        if (background || wiring->rules[taxonomy->terms[term].kind] == KIND_SOFTMAX)
            ok = add_names(set, term);
    }
    set->first_background = (int)set->rows.count;
    QuestionSample sample = {0};
    if (ok && any_new && background &&
        !question_sample_read(SAMPLE_FOR_TRAINING, &set->storage, &sample, error))
        return false;
    for (int i = 0; ok && i < sample.count; i++)
        ok = ARRAY_PUSH(set->rows, (Example){.text = sample.texts[i], .weight = BACKGROUND_WEIGHT});
    return ok || error_memory(error);
}

/* The probability behind a feature that is a link from a knowledge point; else 0. */
static float point_probability(const TrainingSet *set, size_t place, int *point) {
    const Taxonomy *below = tagger_taxonomy(set->wiring.below);
    *point = set->features.items[place] - set->shape.features;
    if (*point < 0 || below->terms[*point].kind != TERM_TOPIC ||
        below->terms[*point].level != LEVEL_POINT)
        return 0;
    float root = set->values[place] / model_signal(&below->terms[*point], 1);
    return root * root;
}

/* A term's profile has, for each point below, the most that any of its rows has of that point. */
static void draw_profiles(const TrainingSet *set, float *profiles) {
    size_t terms = set->wiring.taxonomy->count;
    for (int row = 0, point; row < set->first_background; row++) {
        TermList yes = set->rows.items[row].yes;
        for (size_t place = set->starts[row]; place < set->starts[row + 1]; place++) {
            float p = point_probability(set, place, &point);
            for (int i = 0; p > 0 && i < yes.count; i++)
                profiles[point * terms + yes.terms[i]] =
                    MAX(profiles[point * terms + yes.terms[i]], p);
        }
    }
}

/* A background row stands in for an example of the leaf that it fits best, if that has none. */
static void stand_in(TrainingSet *set, const float *overlaps, const bool *exemplified,
                     Example *row) {
    const Taxonomy *taxonomy = set->wiring.taxonomy;
    int best = -1;
    for (int term = 0; term < taxonomy->count; term++)
        if (taxonomy_is_leaf(taxonomy, term) &&
            overlaps[term] > (best < 0 ? STANDS_IN : overlaps[best]))
            best = term;
    if (best >= 0 && !exemplified[best] && is_learnt_anew(&set->wiring, best)) {
        row->yes = (TermList){arena_copy(&set->storage, &best, sizeof best), 1};
        row->weight = STAND_IN_WEIGHT;
    }
}

bool training_set_label_background(TrainingSet *set, Error *error) {
    const Wiring *wiring = &set->wiring;
    int terms = wiring->taxonomy->count, unrelated[MOST_TERMS];
    if ((size_t)set->first_background == set->rows.count)
        return true;
    float *profiles = ARENA_NEW(&set->storage, float, (size_t)wiring_link_count(wiring) * terms);
    float *overlaps = ARENA_NEW(&set->storage, float, terms);
    bool *exemplified = ARENA_NEW(&set->storage, bool, terms);
    if (!arena_ok(&set->storage, error))
        return false;
    for (const Example *row = set->rows.items; row < set->rows.items + set->example_count; row++)
        for (int i = 0; i < row->yes.count; i++)
            exemplified[row->yes.terms[i]] = true;
    draw_profiles(set, profiles);
    for (size_t row = set->first_background; row < set->rows.count; row++) {
        int count = 0, point;
        memset(overlaps, 0, terms * sizeof *overlaps);
        for (size_t place = set->starts[row]; place < set->starts[row + 1]; place++) {
            float p = point_probability(set, place, &point);
            if (p > 0)
                add_scaled(overlaps, p, profiles + (size_t)point * terms, terms);
        }
        stand_in(set, overlaps, exemplified, &set->rows.items[row]);
        for (int term = 0; term < terms; term++)
            if (overlaps[term] < RELATED && taxonomy_is_leaf(wiring->taxonomy, term) &&
                is_learnt_anew(wiring, term))
                unrelated[count++] = term;
        set->rows.items[row].no =
            (TermList){arena_copy(&set->storage, unrelated, count * sizeof(int)), count};
    }
    return arena_ok(&set->storage, error);
}
