/* Tags a text: the whole, and each sub-question for its verdict. */
#include "tag/decide.h"
#include "tag/tuning.h"

#include <stdlib.h>

static Pass *run(const Tagger *tagger, const Tokens *tokens, struct TagScratch *scratch,
                 Error *error) {
    Features features;
    return features_read(tokens, tagger->shape.triples, &scratch->arena, &features, error)
               ? model_run(tagger, tokens, features, scratch, error)
               : NULL;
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
    const Taxonomy *taxonomy = tagger_taxonomy(tagger);
    int verdicts = taxonomy->first[TERM_CATEGORY];
    for (int i = 0; i < question->part_count; i++) {
        int from = question->part_starts[i], to = question->part_starts[i + 1];
        Tokens tokens;
        if (from == to)
            continue;
        const Pass *pass = question_part(question, i, &scratch->arena, &tokens, error)
                               ? run(tagger, &tokens, scratch, error)
                               : NULL;
        if (!pass)
            return false;
        const float *probability = pass->probability;
        int verdict = decide_verdict(taxonomy, tagger->tuning, probability);
        if (verdict < 0)
            continue;
        Span span = {question->tokens.at[from].start, question->tokens.at[to - 1].end};
        parts[tagging->part_count++] = (TaggedPart){span, verdict, probability[verdict]};
        float rank =
            (float)(verdict == VERDICT_AWP ? verdicts : verdict) + probability[VERDICT_AWP];
        if (rank < lowest) {
            lowest = rank;
            scratch->deciding = pass;
        }
    }
    tagging->parts = parts;
    memmove(scratch->whole->probability, scratch->deciding->probability, verdicts * sizeof(float));
    return true;
}

void tagging_clear(Tagging *tagging) {
    *tagging = (Tagging){.empty = true, .verdict = -1, .form = -1, .scratch = tagging->scratch};
    if (tagging->scratch)
        tagging->scratch->whole = tagging->scratch->deciding = NULL;
}

static bool begin(Tagging *tagging, Error *error) {
    tagging_clear(tagging);
    if (!tagging->scratch && !(tagging->scratch = calloc(1, sizeof *tagging->scratch)))
        return error_memory(error);
    arena_reset(&tagging->scratch->arena);
    return true;
}

bool tagger_tag(const Tagger *tagger, const char *text, Tagging *tagging, Error *error) {
    const Taxonomy *taxonomy = tagger_taxonomy(tagger);
    Question question;
    if (!begin(tagging, error) || !question_read(text, &tagging->scratch->arena, &question, error))
        return false;
    struct TagScratch *scratch = tagging->scratch;
    if (!question.tokens.count) {
        tagging->probability = ARENA_NEW(&scratch->arena, float, taxonomy->count);
        return arena_ok(&scratch->arena, error);
    }
    scratch->shares = arena_reserve(&scratch->arena, question.tokens.count, sizeof(float));
    if (!(scratch->whole = scratch->deciding = run(tagger, &question.tokens, scratch, error)))
        return false;
    bool has_parts = question.part_count &&
                     decide_verdict(taxonomy, tagger->tuning, scratch->whole->probability) >= 0;
    return (!has_parts || judge_parts(tagger, &question, tagging, error)) &&
           decide_terms(&tagger->wiring, tagger->tuning, scratch->whole->probability, tagging,
                        error);
}

bool tagging_decide(const Taxonomy *taxonomy, const float *probability, Tagging *tagging,
                    Error *error) {
    if (!begin(tagging, error))
        return false;
    Tuning *tuning = arena_reserve(&tagging->scratch->arena, taxonomy->count, sizeof *tuning);
    if (!tuning)
        return error_memory(error);
    for (int term = 0; term < taxonomy->count; term++) {
        TermKind kind = taxonomy->terms[term].kind;
        tuning[term] = tuning_usual(kind, kind < TERM_TOPIC ? KIND_SIGMOID : KIND_SOFTMAX);
    }
    Wiring wiring = {taxonomy, .rules = {[TERM_TOPIC] = KIND_SOFTMAX, [TERM_FORM] = KIND_SOFTMAX}};
    return decide_terms(&wiring, tuning, probability, tagging, error);
}

TermList tagging_headline(const Taxonomy *taxonomy, const Tagging *tagging) {
    TermList topics = tagging->accepted[TERM_TOPIC];
    if (tagging->verdict <= VERDICT_AWP)
        return tagging->categories.count ? tagging->categories : topics;
    return taxonomy->terms[tagging->verdict].untyped && topics.count
               ? topics
               : tagging->accepted[TERM_VERDICT];
}

void tagging_free(Tagging *tagging) {
    if (tagging->scratch)
        tag_scratch_free(tagging->scratch);
    free(tagging->scratch);
    *tagging = (Tagging){0};
}

const Taxonomy *tagger_taxonomy(const Tagger *tagger) {
    return tagger->wiring.taxonomy;
}

int tagger_megabytes(const Tagger *tagger) {
    return (int)(tagger->size / 1000000 + 1);
}

float tagger_threshold(const Tagger *tagger, int term) {
    return tagger->tuning[term].threshold;
}

float tagger_further_threshold(const Tagger *tagger, int term) {
    return tagger->tuning[term].further;
}
