#include "app/question_sources.h"

#include "app/shipped_questions.h"
#include "bank/links.h"
#include "bank/questions.h"
#include "base/i18n.h"
#include "base/system.h"
#include "base/text.h"
#include "measure/logistic.h"
#include "store/labels.h"
#include "text/readable.h"

#include <stdlib.h>
#include <strings.h>
#include <xxhash.h>

/* In logits. The figures order a concept's questions; they are not fitted. */
static const float BETWEEN_LEVELS = 0.5f, BY_OPERATION = 0.35f;

/* A fraction is the share of marks, as 难度系数 is. A whole number is a level from 1 to 5. */
static float difficulty_written(const char *text) {
    static const struct {
        const char *word;
        float level;
    } WORDS[] = {{"较易", 2}, {"较难", 4}, {"易", 1},   {"简单", 1},     {"基础", 1},
                 {"难", 5},   {"easy", 1}, {"hard", 5}, {"difficult", 5}};
    double number = 3;
    if (text && text_to_number(text, &number) && number < 1)
        return logit(0.65f) - logit(CLAMP((float)number, 0.05f, 0.95f));
    for (int i = COUNT_OF(WORDS) - 1; text && i >= 0; i--)
        number = contains_in_any_case(text, WORDS[i].word) ? WORDS[i].level : number;
    return BETWEEN_LEVELS * (MIN((float)number, 5) - 3);
}

static bool add_own(const Insight *insight, QuestionPool *pool, Error *error) {
    const Log *log = insight->log;
    bool ok = true;
    for (int q = 0; ok && q < log->questions.count; q++) {
        const int *first = log->concept_first + q;
        PoolQuestion question = {log->question_text[q],
                                 log->question_options[q],
                                 log->question_answer[q],
                                 log->full_marks && log->full_marks[q] ? log->full_marks[q] : 1,
                                 calibration_question(&insight->calibration, log, q).difficulty,
                                 .concept_count = first[1] - first[0],
                                 .concepts = log->concept + first[0]};
        ok = !*question.answer || question_pool_add(pool, &question, error);
    }
    return ok;
}

typedef struct {
    const Log *log;
    QuestionPool *pool;
    const Taxonomy *taxonomy;
    ARRAY(int) * concepts_of; /* by term: the log's concepts that it serves */
    bool for_quiz;
} QuestionMatcher;

/* A concept that bears a category's name gets that category's word problems. Any other gets the
 * questions of its knowledge points. */
static bool match_concepts(Workspace *workspace, const Tagger *tagger, QuestionMatcher *matcher,
                           Arena *arena, Error *error) {
    const Names *concepts = &matcher->log->concepts;
    const Taxonomy *taxonomy = matcher->taxonomy = tagger_taxonomy(tagger);
    ConceptPoints points;
    matcher->concepts_of = arena_alloc(arena, taxonomy->count, sizeof *matcher->concepts_of);
    bool ok = arena_ok(arena, error) &&
              links_points(workspace, matcher->log->name, tagger, arena, &points, error);
    for (int k = 0; ok && k < concepts->count; k++) {
        TermList terms = taxonomy_resolve_as(taxonomy, TERM_CATEGORY, concepts->text[k]);
        const Term *named = terms.count ? &taxonomy->terms[terms.terms[0]] : NULL;
        if (!named || named->kind != TERM_CATEGORY ||
            (strcmp(named->chinese, concepts->text[k]) != 0 &&
             strcasecmp(named->english, concepts->text[k]) != 0))
            terms = concept_points(&points, concepts->text[k]);
        for (int i = 0; ok && i < terms.count; i++)
            ok = ARRAY_PUSH(matcher->concepts_of[terms.terms[i]], k) || error_memory(error);
    }
    return ok;
}

/* By the concept's own name where the log has it, and otherwise through the term of that name. */
static int match_names(const QuestionMatcher *matcher, const ListedQuestion *listed,
                       int concepts[MOST_LINKED]) {
    int count = 0;
    for (int i = 0; i < listed->concept_count && count < MOST_LINKED; i++)
        if ((concepts[count] = names_find(&matcher->log->concepts, listed->concepts[i])) >= 0)
            count++;
    for (int i = 0; !count && i < listed->concept_count; i++) {
        TermList terms = taxonomy_resolve_as(matcher->taxonomy, TERM_TOPIC, listed->concepts[i]);
        if (terms.count && matcher->concepts_of[terms.terms[0]].count)
            concepts[count++] = matcher->concepts_of[terms.terms[0]].items[0];
    }
    return count;
}

static bool add_bank(Workspace *workspace, const char *bank, bool needs_answer,
                     QuestionMatcher *matcher, Progress *progress, Error *error) {
    Arena arena = {0};
    ListedQuestion *listed;
    int count, concepts[MOST_LINKED];
    bool ok = bank_list_questions(workspace, bank, &arena, &listed, &count, progress, error);
    for (int i = 0; ok && i < count; i++) {
        PoolQuestion question = {listed[i].text,
                                 listed[i].options ? listed[i].options : "",
                                 listed[i].answer ? listed[i].answer : "",
                                 listed[i].full_marks > 0 ? (float)listed[i].full_marks : 1,
                                 difficulty_written(listed[i].difficulty),
                                 .concept_count = match_names(matcher, &listed[i], concepts),
                                 .concepts = concepts};
        ok = (needs_answer && !*question.answer) ||
             question_pool_add(matcher->pool, &question, error);
    }
    arena_free(&arena);
    return ok;
}

static bool add_banks(Workspace *workspace, QuestionMatcher *matcher, Arena *arena,
                      Progress *progress, Error *error) {
    BankInfo *banks;
    int count;
    bool ok = banks_list(workspace, arena, &banks, &count, error);
    for (int i = 0; ok && i < count; i++)
        ok =
            *banks[i].dataset || add_bank(workspace, banks[i].name, true, matcher, progress, error);
    return ok;
}

/* A third are kept for quizzes. Each goes to the concepts whose names are in its language. */
static bool add_shipped(void *context, const ShippedQuestion *shipped, Error *error) {
    const QuestionMatcher *matcher = context;
    const Taxonomy *taxonomy = matcher->taxonomy;
    TermList terms = taxonomy_resolve_as(
        taxonomy, shipped->is_category ? TERM_CATEGORY : TERM_TOPIC, shipped->term);
    if (!terms.count ||
        (XXH3_64bits(shipped->text, strlen(shipped->text)) % 3 == 0) != matcher->for_quiz)
        return true;
    int concepts[MOST_LINKED], count = 0;
    for (size_t i = 0; i < matcher->concepts_of[terms.terms[0]].count && count < MOST_LINKED; i++) {
        concepts[count] = matcher->concepts_of[terms.terms[0]].items[i];
        count += text_is_chinese(matcher->log->concepts.text[concepts[count]]) == shipped->chinese;
    }
    PoolQuestion question = {shipped->text,
                             "",
                             shipped->answer,
                             shipped_question_marks(shipped),
                             BY_OPERATION * (float)(MIN(shipped->operations, 6) - 2),
                             .model_written = true,
                             .concept_count = count,
                             .concepts = concepts};
    return question_pool_add(matcher->pool, &question, error);
}

bool question_sources_gather(Workspace *workspace, const Insight *insight, const char *bank,
                             bool for_quiz, QuestionPool *pool, Progress *progress, Error *error) {
    const Log *log = insight->log;
    Arena arena = {0};
    QuestionMatcher matcher = {log, pool, .for_quiz = for_quiz};
    Tagger *tagger = tagger_load(NULL, error);
    bool ok = tagger && match_concepts(workspace, tagger, &matcher, &arena, error) &&
              question_pool_exclude_tests(pool, log, error) &&
              (bank ? add_bank(workspace, bank, false, &matcher, progress, error)
                    : add_own(insight, pool, error) &&
                          add_banks(workspace, &matcher, &arena, progress, error) &&
                          shipped_questions_visit(add_shipped, &matcher, error)) &&
              question_pool_index(pool, log, error);
    for (int term = 0; matcher.concepts_of && term < matcher.taxonomy->count; term++)
        free(matcher.concepts_of[term].items);
    tagger_free(tagger);
    arena_free(&arena);
    if (ok && !pool->questions.count && bank)
        return error_set(error,
                         _("the bank '%s' has no new question on a concept of '%s'; give its "
                           "questions the dataset's concepts, in a column called concepts"),
                         bank, log->name);
    return ok && (pool->questions.count ||
                  error_set(error,
                            _("ktlab has no questions on the concepts of '%s'; import a bank with "
                              "the columns text, answer and concepts"),
                            log->name));
}
