/* Marks are taken relative to each question's mean. Where everyone answers everything that changes
 * no correlation or variance, so the figures are the textbook ones; where students answer
 * different questions, it keeps an easy set from passing for a strong student. */
#include "insight/class/items.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "data/ease.h"
#include "insight/class/options.h"
#include "insight/class/summary.h"

#include <stdlib.h>

static const float TOO_EASY = 0.9f, TOO_HARD = 0.2f;

typedef struct {
    /* Over the students who answered something else in the test: x is the mark here, and y the
     * mean mark on the rest. */
    double n, x, y, xx, yy, xy;
} ItemSums;

typedef struct {
    int last_student, count; /* this student's answers in the test, */
    double sum;              /* and their marks */
    int students, questions;
    double answers, full_marks, total_squares, student_squares;
} TestSums;

typedef struct {
    int question;
    double mark;
} Attempt;

typedef struct {
    const Log *log;
    FirstAttempts first;
    const Ease *ease;
    ItemSums *sums;
    TestSums *tests; /* by assessment plus 1 */
    Attempt *attempts;
} Analysis;

/* In points where the full marks are known, since a test's total is in points. */
static double full_marks(const Log *log, int question) {
    return log->full_marks && log->full_marks[question] > 0 ? log->full_marks[question] : 1;
}

static int first_attempts(Analysis *analysis, int student) {
    const Log *log = analysis->log;
    int count = 0;
    for (size_t i = log->first[student]; i < log->first[student + 1]; i++) {
        int question = log->question[i];
        if (!first_attempts_take(&analysis->first, student, i))
            continue;
        double above_mean = responses_score(&log->all, i) - ease_share(analysis->ease[question]);
        analysis->attempts[count++] = (Attempt){question, above_mean * full_marks(log, question)};
    }
    return count;
}

static TestSums *test_of(const Analysis *analysis, int question) {
    return &analysis->tests[analysis->log->assessment[question] + 1];
}

static void add_pair(ItemSums *sums, double x, double y) {
    sums->n++;
    sums->x += x;
    sums->y += y;
    sums->xx += x * x;
    sums->yy += y * y;
    sums->xy += x * y;
}

static void compare_marks(Analysis *analysis, int student) {
    Attempt *end = analysis->attempts + first_attempts(analysis, student);
    for (Attempt *attempt = analysis->attempts; attempt < end; attempt++) {
        TestSums *test = test_of(analysis, attempt->question);
        if (test->last_student != student + 1) {
            test->last_student = student + 1;
            test->sum = test->count = 0;
            test->students++;
        }
        test->count++;
        test->sum += attempt->mark;
    }
    for (const Attempt *attempt = analysis->attempts; attempt < end; attempt++) {
        TestSums *test = test_of(analysis, attempt->question);
        double mean = test->sum / test->count;
        test->answers++;
        test->full_marks += full_marks(analysis->log, attempt->question);
        test->total_squares += attempt->mark * attempt->mark;
        test->student_squares += mean * mean;
        if (test->count > 1)
            add_pair(&analysis->sums[attempt->question], attempt->mark,
                     (test->sum - attempt->mark) / (test->count - 1));
    }
}

static double correlation(const ItemSums *s) {
    double xx = s->n * s->xx - s->x * s->x, yy = s->n * s->yy - s->y * s->y;
    return s->n > 2 && xx > 1e-9 && yy > 1e-9 ? (s->n * s->xy - s->x * s->y) / sqrt(xx * yy) : NAN;
}

static void judge_item(Item *item, Ease ease, const ItemSums *sums, const TestSums *test) {
    double n = item->students = ease.students, facility = ease_share(ease);
    item->facility = (float)facility;
    item->lost = (float)((1 - facility) * item->full_marks);
    item->discrimination = (float)correlation(sums);
    item->difficulty = NAN;
    if (!item->students)
        return;
    double strength = sums->y / (sums->n + 1) / (test->full_marks / test->answers);
    item->difficulty =
        (float)-ease_logit((Ease){ease.students, CLAMP(facility - strength, 0, 1) * n});
    item->flags = item->likely_key >= 0 ? ITEM_WRONG_KEY : 0;
    if (item->students < FEWEST_FOR_FLAGS)
        return;
    item->flags |= item->facility >= TOO_EASY ? ITEM_TOO_EASY : 0;
    item->flags |= item->facility <= TOO_HARD ? ITEM_TOO_HARD : 0;
    /* A standard error below zero, so that a small class does not flag by chance alone. */
    item->flags |= item->discrimination < -1 / sqrt(n) ? ITEM_STRONG_MISS : 0;
}

/* Hoyt's analysis of variance, which on a complete table is exactly Cronbach's alpha. */
static double alpha(const TestSums *test) {
    double freedom = test->answers - test->students - test->questions + 1;
    if (test->students < 2 || freedom < 1 || test->student_squares < 1e-9)
        return NAN;
    double noise = (test->total_squares - test->student_squares) / freedom;
    return 1 - noise / (test->student_squares / (test->students - 1));
}

static void conclude(const Analysis *analysis, const int *keys, ItemAnalysis *result) {
    const Log *log = analysis->log;
    for (int q = 0; q < log->questions.count; q++) {
        result->items[q] = (Item){.full_marks = (float)full_marks(log, q), .likely_key = keys[q]};
        judge_item(&result->items[q], analysis->ease[q], &analysis->sums[q], test_of(analysis, q));
        test_of(analysis, q)->questions += result->items[q].students > 0;
    }
    for (int a = -1; a < log->assessment_count; a++) {
        const TestSums *test = &analysis->tests[a + 1];
        bool complete = test->answers == (double)test->students * test->questions;
        if (test->students)
            result->tests[result->test_count++] =
                (Reliability){a, test->students, test->questions, complete, alpha(test)};
    }
}

bool items_analyse(const Log *log, const char *class_name, Arena *arena, ItemAnalysis *result,
                   Progress *progress, Error *error) {
    *result = (ItemAnalysis){.items = ARENA_NEW(arena, Item, log->questions.count),
                             .tests = ARENA_NEW(arena, Reliability, log->assessment_count + 1)};
    Arena scratch = {0};
    Analysis analysis = {.log = log,
                         .first = first_attempts_start(log, class_name, &scratch),
                         .ease = ease_count(log, class_name, &scratch),
                         .sums = ARENA_NEW(&scratch, ItemSums, log->questions.count),
                         .tests = ARENA_NEW(&scratch, TestSums, log->assessment_count + 1),
                         .attempts = ARENA_NEW(&scratch, Attempt, log->questions.count)};
    const int *keys = keys_check(log, &scratch);
    int *students, count;
    bool ok = arena_ok(arena, error) &&
              class_members(log, class_name, &scratch, &students, &count, error);
    progress_begin(progress, _("Analysing questions"), log->students.count);
    for (int s = 0; ok && s < log->students.count; s++) {
        compare_marks(&analysis, s);
        ok = s % 1024 || progress_update(progress, s, error);
    }
    if (ok)
        conclude(&analysis, keys, result);
    arena_free(&scratch);
    return ok;
}

static int most_urgent_first(const void *left, const void *right, void *items) {
    int p = *(const int *)left, q = *(const int *)right;
    const Item *a = (const Item *)items + p, *b = (const Item *)items + q;
    int wrong_key = (b->likely_key >= 0) - (a->likely_key >= 0);
    return wrong_key ? wrong_key : a->lost != b->lost ? (a->lost < b->lost ? 1 : -1) : p - q;
}

int items_plan_lesson(const Log *log, const ItemAnalysis *analysis, int test, int *questions) {
    int count = 0;
    for (int q = 0; q < log->questions.count; q++)
        if (analysis->items[q].students && (test == ALL_TESTS || log->assessment[q] == test))
            questions[count++] = q;
    qsort_r(questions, count, sizeof *questions, most_urgent_first, analysis->items);
    return count;
}

void item_flags_text(unsigned flags, bool as_ids, Buffer *out) {
    static const struct {
        const char *id, *words;
    } FLAGS[] = {{"too_easy", N_("too easy")},
                 {"too_hard", N_("too hard")},
                 {"strong_miss", N_("strong students miss it")},
                 {"wrong_key", N_("wrong key")}};
    for (int i = 0; i < COUNT_OF(FLAGS); i++) {
        if (!(flags & 1u << i))
            continue;
        if (flags & ((1u << i) - 1))
            buffer_add_text(out, as_ids ? ";" : ", ");
        buffer_add_text(out, as_ids ? FLAGS[i].id : _(FLAGS[i].words));
    }
}
