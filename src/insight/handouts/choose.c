#include "insight/handouts/choose.h"

#include "base/i18n.h"
#include "measure/logistic.h"

#include <stdlib.h>

const char *const QUIZ_DIFFICULTY_NAMES[] = {N_("easy"), N_("usual"), N_("hard")};

/* The share of the marks that a student, or the class, should get. */
static const float WITHIN_REACH = 0.7f, QUIZ_SHARES[] = {0.8f, 0.65f, 0.5f};

static float bounded_logit(float p) {
    return logit(CLAMP(p, 0.02f, 0.98f));
}

/* Keeps the MOST_NEEDS cells with the lowest keys. A key of infinity is never kept. */
static int lowest_cells(const ClassMastery *mastery, int student, const QuestionPool *pool,
                        float (*key)(const Mastery *), const Mastery **kept) {
    int count = 0;
    for (size_t i = mastery->first[student]; i < mastery->first[student + 1]; i++) {
        const Mastery *cell = &mastery->cells[i];
        if (isinf(key(cell)) || (pool && !question_pool_count(pool, cell->concept)) ||
            (count == MOST_NEEDS && key(cell) >= key(kept[count - 1])))
            continue;
        int at = count < MOST_NEEDS ? count++ : count - 1;
        for (; at && key(kept[at - 1]) > key(cell); at--)
            kept[at] = kept[at - 1];
        kept[at] = cell;
    }
    return count;
}

static float by_need(const Mastery *cell) {
    return cell->mastery >= MASTERY_SECURE || cell->points >= cell->possible
               ? INFINITY
               : cell->mastery - (cell->level == LEVEL_WEAK ? 1.0f : 0);
}

static float by_strength(const Mastery *cell) {
    return cell->level == LEVEL_SECURE ? -cell->mastery : INFINITY;
}

static float by_mastery(const Mastery *cell) {
    return cell->mastery;
}

int choose_needs(const ClassMastery *mastery, int student, const QuestionPool *pool,
                 const Mastery **needs) {
    return lowest_cells(mastery, student, pool, by_need, needs);
}

int choose_strengths(const ClassMastery *mastery, int student, const Mastery **strengths) {
    return lowest_cells(mastery, student, NULL, by_strength, strengths);
}

static bool take(const QuestionPool *pool, int concept, float difficulty, bool *taken,
                 uint64_t seed, ChosenQuestions *chosen) {
    int question = question_pool_nearest(pool, concept, difficulty, taken, seed);
    if (question < 0)
        return false;
    taken[question] = true;
    chosen->question[chosen->count] = question;
    chosen->concept[chosen->count++] = concept;
    return true;
}

static void set_met(const Log *log, int student, const QuestionPool *pool, bool *taken, bool met) {
    for (size_t i = log->first[student]; i < log->first[student + 1]; i++)
        if (pool->of_question[log->question[i]] >= 0)
            taken[pool->of_question[log->question[i]]] = met;
}

void choose_practice(const ClassMastery *mastery, int student, const QuestionPool *pool, int length,
                     bool *taken, ChosenQuestions *chosen) {
    const Log *log = mastery->log;
    const Mastery *needs[MOST_NEEDS];
    int count = choose_needs(mastery, student, pool, needs);
    if (!count)
        count = MIN(1, lowest_cells(mastery, student, pool, by_mastery, needs));
    chosen->count = 0;
    set_met(log, student, pool, taken, true);
    uint64_t seed = (uint64_t)log->responses << 24 ^ student;
    for (int i = 0; i < count; i++) {
        float difficulty = bounded_logit(needs[i]->mastery) - logit(WITHIN_REACH);
        int share = (length - chosen->count + count - i - 1) / (count - i);
        while (share-- && take(pool, needs[i]->concept, difficulty, taken, seed, chosen))
            continue;
    }
    set_met(log, student, pool, taken, false);
    for (int i = 0; i < chosen->count; i++)
        taken[chosen->question[i]] = false;
}

/* The quiz that is least sure is built greedily. A student's ability on a concept has the variance
 * v, read off the 80% interval. A question on which they have the chance p leaves v / (1 + v I),
 * where I = p (1 - p), and the squared error of their mastery m falls by (m (1 - m))^2 times the
 * difference. Each next question goes to the concept on which the class's error falls most. */
typedef struct {
    float mastery, variance;
} Doubt;

typedef struct {
    Doubt *students;
    int count, asked;
    float difficulty; /* at which the class gets the plan's share */
    double gain;      /* from one more question; negative when there is none to ask */
} QuizConcept;

static double gain_from_question(QuizConcept *concept, bool ask) {
    double gain = 0;
    for (Doubt *student = concept->students; student < concept->students + concept->count;
         student++) {
        float p = sigmoid(bounded_logit(student->mastery) - concept->difficulty);
        float left = student->variance / (1 + student->variance * p * (1 - p));
        float slope = student->mastery * (1 - student->mastery);
        gain += slope * slope * (student->variance - left);
        student->variance = ask ? left : student->variance;
    }
    return gain;
}

static QuizConcept *gather_doubts(const ClassMastery *mastery, float share, Arena *arena) {
    static const float INTERVAL_WIDTH = 2.563f; /* of 80%, in standard deviations */
    const Log *log = mastery->log;
    const Mastery *end = mastery->cells + mastery->first[log->students.count];
    QuizConcept *concepts = ARENA_NEW(arena, QuizConcept, log->concepts.count);
    Doubt *doubts = ARENA_NEW(arena, Doubt, end - mastery->cells);
    if (arena->failed)
        return NULL;
    for (const Mastery *cell = mastery->cells; cell < end; cell++)
        concepts[cell->concept].count++;
    for (int k = 0; k < log->concepts.count; k++) {
        concepts[k].students = doubts;
        doubts += concepts[k].count;
        concepts[k].count = 0;
    }
    for (const Mastery *cell = mastery->cells; cell < end; cell++) {
        QuizConcept *concept = &concepts[cell->concept];
        float spread = isnan(cell->low) ? 1 / sqrtf(1 + (float)cell->answers / 4)
                                        : (bounded_logit(cell->high) - bounded_logit(cell->low)) /
                                              INTERVAL_WIDTH;
        concept->students[concept->count++] = (Doubt){cell->mastery, spread * spread};
        concept->difficulty += cell->mastery;
    }
    for (QuizConcept *concept = concepts; concept < concepts + log->concepts.count; concept++) {
        float mean = concept->count ? concept->difficulty / (float)concept->count : 0.6f;
        concept->difficulty = bounded_logit(mean) - logit(share);
        concept->gain = concept->count ? gain_from_question(concept, false) : -1;
    }
    return concepts;
}

/* The concept to ask about next, or -1. */
static int next_concept(const QuizConcept *concepts, int count, const QuizPlan *plan) {
    int best = -1;
    for (int i = 0; i < (plan->concept_count ? plan->concept_count : count); i++) {
        int k = plan->concept_count ? plan->concepts[i] : i;
        if (concepts[k].gain >= 0 &&
            (best < 0 || (plan->concept_count ? concepts[k].asked < concepts[best].asked
                                              : concepts[k].gain > concepts[best].gain)))
            best = k;
    }
    return best;
}

static bool comes_later(const PoolQuestion *a, const PoolQuestion *b) {
    if (pool_question_is_choice(a) != pool_question_is_choice(b))
        return pool_question_is_choice(b);
    return a->full_marks != b->full_marks ? a->full_marks > b->full_marks
                                          : a->difficulty > b->difficulty;
}

static void order_paper(const QuestionPool *pool, ChosenQuestions *chosen) {
    const PoolQuestion *questions = pool->questions.items;
    for (int i = 1; i < chosen->count; i++) {
        int question = chosen->question[i], concept = chosen->concept[i], at = i;
        for (; at && comes_later(&questions[chosen->question[at - 1]], &questions[question]);
             at--) {
            chosen->question[at] = chosen->question[at - 1];
            chosen->concept[at] = chosen->concept[at - 1];
        }
        chosen->question[at] = question;
        chosen->concept[at] = concept;
    }
}

bool choose_quiz(const ClassMastery *mastery, const QuestionPool *pool, const QuizPlan *plan,
                 ChosenQuestions *chosen, Error *error) {
    const Log *log = mastery->log;
    Arena arena = {0};
    bool *taken = ARENA_NEW(&arena, bool, pool->questions.count);
    QuizConcept *concepts = gather_doubts(mastery, QUIZ_SHARES[plan->difficulty], &arena);
    chosen->count = 0;
    for (int i = 0; concepts && i < plan->concept_count; i++)
        concepts[plan->concepts[i]].gain = 0;
    for (int k; concepts && chosen->count < plan->length &&
                (k = next_concept(concepts, log->concepts.count, plan)) >= 0;) {
        QuizConcept *concept = &concepts[k];
        if (!take(pool, k, concept->difficulty, taken, log->responses, chosen)) {
            concept->gain = -1;
            continue;
        }
        concept->asked++;
        gain_from_question(concept, true);
        concept->gain = gain_from_question(concept, false);
    }
    order_paper(pool, chosen);
    bool ok = arena_ok(&arena, error);
    arena_free(&arena);
    return ok;
}
