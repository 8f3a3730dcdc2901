/* Runs a model on a text, and decides which terms to accept. */
#include "tag/model.h"

#include <stdlib.h>

/* Under a verdict such as "not mathematics", the best category is given from this probability. */
#define UNTYPED_CATEGORY 0.1f

/* Keeps the features that the model knows, each once. */
static void look_up(const Tagger *tagger, uint8_t *seen, Pass *pass) {
    Feature *features = pass->found.at;
    int count = 0, width = shape_width(tagger->shape);
    for (int i = 0; i < pass->found.count; i++)
        __builtin_prefetch(key_index_home(&tagger->key_index, features[i].key));
    seen[0] = 1; /* bit 0 stands for all unknown features */
    for (int i = 0; i < pass->found.count; i++) {
        int number = key_index_slot(&tagger->key_index, features[i].key)->number;
        unsigned bit = number + 1;
        __builtin_prefetch(tagger->weights + (size_t)MAX(number, 0) * width);
        __builtin_prefetch(tagger->info + MAX(number, 0));
        features[count] = features[i];
        pass->numbers[count] = number;
        count += !(seen[bit / 8] >> bit % 8 & 1);
        seen[bit / 8] |= 1 << bit % 8;
    }
    for (int i = 0; i < count; i++)
        seen[(pass->numbers[i] + 1) / 8] = 0;
    pass->found.count = count;
}

/* Sums `span` columns, which the compiler keeps in registers. */
INLINE void sum_columns(const Tagger *tagger, const Pass *pass, int column, int span) {
    float sums[4 * WIDTH_STEP];
    size_t width = shape_width(tagger->shape);
    memcpy(sums, tagger->bias + column, span * sizeof *sums);
    for (int i = 0; i < pass->found.count; i++) {
        const int8_t *row = tagger->weights + pass->numbers[i] * width + column;
        float value = pass->values[i] * tagger->info[pass->numbers[i]].scale;
        for (int k = 0; k < span; k++)
            sums[k] += value * (float)row[k];
    }
    memcpy(pass->sums + column, sums, span * sizeof *sums);
}

static VECTORISED void sum_rows(const Tagger *tagger, const Pass *pass) {
    int width = shape_width(tagger->shape), column = 0;
    for (; column + 4 * WIDTH_STEP <= width; column += 4 * WIDTH_STEP)
        sum_columns(tagger, pass, column, 4 * WIDTH_STEP);
    for (; column < width; column += WIDTH_STEP)
        sum_columns(tagger, pass, column, WIDTH_STEP);
}

/* Fills a pass that has its tokens. */
static bool run(const Tagger *tagger, struct TagScratch *scratch, Pass *pass, Error *error) {
    Arena *arena = &scratch->arena;
    if (!features_read(&pass->tokens, arena, &pass->found, error))
        return false;
    pass->numbers = arena_reserve(arena, pass->found.count, sizeof(int));
    pass->values = arena_reserve(arena, pass->found.count, sizeof(float));
    pass->sums = arena_reserve(arena, shape_width(tagger->shape), sizeof(float));
    pass->shares = arena_reserve(arena, pass->tokens.count, sizeof(float));
    if (!arena_ok(arena, error))
        return false;
    look_up(tagger, scratch->seen, pass);
    model_weigh(tagger->info, pass->numbers, pass->found.count, pass->values);
    sum_rows(tagger, pass);
    model_add_hidden(tagger->shape, tagger->top, pass->sums);
    model_calibrate(tagger->taxonomy, tagger->tuning, pass->sums);
    return true;
}

static int likeliest(const float *probability, int from, int to) {
    for (int term = from + 1; term < to; term++)
        from = probability[term] > probability[from] ? term : from;
    return from;
}

static int decide_verdict(const Tagger *tagger, const float *probability) {
    int verdicts = tagger->taxonomy->first[TERM_CATEGORY];
    if (!verdicts)
        return -1;
    if (probability[VERDICT_AWP] >= tagger->tuning[VERDICT_AWP].threshold)
        return VERDICT_AWP;
    return likeliest(probability, VERDICT_AWP + 1, verdicts);
}

/* The kind's terms that reach their thresholds, best first, without those that a better one
 * excludes. The best of all needs only to reach `enough`. */
static TermList accept(const Tagger *tagger, const float *probability, TermKind kind, float enough,
                       int *terms) {
    const Taxonomy *taxonomy = tagger->taxonomy;
    int from = taxonomy->first[kind], to = taxonomy->first[kind + 1];
    int best = likeliest(probability, from, to), count = 0, kept = 0;
    for (int term = from; term < to; term++) {
        float p = probability[term];
        if (p < tagger->tuning[term].threshold && (term != best || p < enough))
            continue;
        int at = count++;
        for (; at > 0 && probability[terms[at - 1]] < p; at--)
            terms[at] = terms[at - 1];
        terms[at] = term;
    }
    for (int i = 0; i < count; i++) {
        bool excluded = false;
        for (int k = 0; k < kept && !excluded; k++)
            excluded = taxonomy_excludes(taxonomy, terms[k], terms[i]);
        if (!excluded)
            terms[kept++] = terms[i];
    }
    return (TermList){terms, kept};
}

static bool decide(const Tagger *tagger, const float *probability, Tagging *tagging, Error *error) {
    const Taxonomy *taxonomy = tagger->taxonomy;
    int *terms = arena_reserve(&tagging->scratch->arena, taxonomy->count, sizeof *terms);
    if (!terms)
        return error_memory(error);
    int verdict = tagging->verdict = decide_verdict(tagger, probability);
    bool untyped = verdict >= 0 && taxonomy->terms[verdict].untyped && probability[verdict] > 0.5f;
    tagging->empty = false;
    tagging->probability = probability;
    tagging->categories =
        accept(tagger, probability, TERM_CATEGORY, untyped ? UNTYPED_CATEGORY : 0, terms);
    if (verdict <= VERDICT_AWP)
        tagging->labels =
            accept(tagger, probability, TERM_LABEL, INFINITY, terms + taxonomy->first[TERM_LABEL]);
    tagging->accepted[TERM_VERDICT] = (TermList){&tagging->verdict, verdict >= 0};
    tagging->accepted[TERM_CATEGORY] = tagging->categories;
    tagging->accepted[TERM_LABEL] = tagging->labels;
    return true;
}

/* Judges each sub-question with the stem. The one with the first reason in the taxonomy's order
 * decides for the whole, or else the least certain. */
static bool judge_parts(const Tagger *tagger, const Question *question, Tagging *tagging,
                        Error *error) {
    struct TagScratch *scratch = tagging->scratch;
    TaggedPart *parts = ARENA_NEW(&scratch->arena, TaggedPart, question->part_count);
    if (!parts)
        return error_memory(error);
    float lowest = INFINITY;
    int verdicts = tagger->taxonomy->first[TERM_CATEGORY];
    for (int i = 0; i < question->part_count; i++) {
        int from = question->part_starts[i], to = question->part_starts[i + 1];
        Pass pass;
        if (from == to)
            continue;
        if (!question_part(question, i, &scratch->arena, &pass.tokens, error) ||
            !run(tagger, scratch, &pass, error))
            return false;
        int verdict = decide_verdict(tagger, pass.sums);
        Span span = {question->tokens.at[from].start, question->tokens.at[to - 1].end};
        parts[tagging->part_count++] = (TaggedPart){span, verdict, pass.sums[verdict]};
        float rank = (float)(verdict == VERDICT_AWP ? verdicts : verdict) + pass.sums[VERDICT_AWP];
        if (rank < lowest) {
            lowest = rank;
            scratch->deciding = pass;
        }
    }
    tagging->parts = parts;
    memmove(scratch->whole.sums, scratch->deciding.sums, verdicts * sizeof(float));
    return true;
}

void tagging_clear(Tagging *tagging) {
    *tagging = (Tagging){.empty = true, .verdict = -1, .form = -1, .scratch = tagging->scratch};
    if (tagging->scratch)
        tagging->scratch->whole = tagging->scratch->deciding = (Pass){0};
}

/* Clears the result, and makes room for this tagger. */
static bool begin(const Tagger *tagger, Tagging *tagging, Error *error) {
    tagging_clear(tagging);
    if (!tagging->scratch && !(tagging->scratch = calloc(1, sizeof *tagging->scratch)))
        return error_memory(error);
    struct TagScratch *scratch = tagging->scratch;
    arena_reset(&scratch->arena);
    size_t needed = tagger->shape.features / 8 + 1;
    if (scratch->seen_size < needed) {
        free(scratch->seen);
        scratch->seen = calloc(needed, 1);
        scratch->seen_size = scratch->seen ? needed : 0;
    }
    return scratch->seen || error_memory(error);
}

bool tagger_tag(const Tagger *tagger, const char *text, Tagging *tagging, Error *error) {
    Question question;
    if (!begin(tagger, tagging, error) ||
        !question_read(text, &tagging->scratch->arena, &question, error))
        return false;
    struct TagScratch *scratch = tagging->scratch;
    if (!question.tokens.count) {
        tagging->probability = ARENA_NEW(&scratch->arena, float, tagger->shape.terms);
        return arena_ok(&scratch->arena, error);
    }
    Pass whole = {.tokens = question.tokens};
    if (!run(tagger, scratch, &whole, error))
        return false;
    scratch->whole = scratch->deciding = whole;
    bool has_parts = question.part_count && tagger->taxonomy->first[TERM_CATEGORY];
    return (!has_parts || judge_parts(tagger, &question, tagging, error)) &&
           decide(tagger, whole.sums, tagging, error);
}

bool tagging_decide(const Taxonomy *taxonomy, const float *probability, Tagging *tagging,
                    Error *error) {
    Tuning even[MOST_TERMS] = {0};
    for (int term = 0; term < taxonomy->count; term++)
        even[term].threshold = 0.5f;
    Tagger rules = {.taxonomy = (Taxonomy *)taxonomy, .tuning = even};
    return begin(&rules, tagging, error) && decide(&rules, probability, tagging, error);
}

void tagging_free(Tagging *tagging) {
    if (tagging->scratch) {
        arena_free(&tagging->scratch->arena);
        free(tagging->scratch->seen);
    }
    free(tagging->scratch);
    *tagging = (Tagging){0};
}
