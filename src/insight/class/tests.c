#include "insight/class/tests.h"

#include "base/buffer.h"
#include "base/i18n.h"
#include "base/numeric.h"
#include "base/system.h"

#include <stdlib.h>

/* Passing at 60% and excellence at 85% are the usual lines in Chinese schools. */
const int BAND_STARTS[BAND_COUNT] = {0, 40, 60, 70, 85};

/* Marks are stored as floats, so 0.1 + 0.2 must be rounded before it can tie with 0.3. */
static double rounded(double points) {
    return round(points * 1e4) / 1e4;
}

static int compare_numbers(double a, double b) {
    return (a > b) - (a < b);
}

static int earlier_test_first(const void *left, const void *right) {
    return ((const TestScore *)left)->test - ((const TestScore *)right)->test;
}

typedef ARRAY(TestScore) Scores;

/* `answered` holds by question the last student who answered it, and `place` by test where its last
 * paper is in `scores`; both are plus 1. */
static bool add_papers(const Log *log, int student, int *answered, size_t *place, Scores *scores) {
    size_t first = scores->count;
    for (size_t i = log->first[student]; i < log->first[student + 1]; i++) {
        int question = log->question[i], test = log->assessment[question];
        if (test < 0 || answered[question] == student + 1)
            continue;
        answered[question] = student + 1;
        if (place[test] <= first) {
            if (!ARRAY_PUSH(*scores, (TestScore){student, .test = test}))
                return false;
            place[test] = scores->count;
        }
        TestScore *score = &scores->items[place[test] - 1];
        score->points += log_points(log, i);
        score->maximum += log_maximum(log, i);
    }
    if (scores->count > first)
        qsort(scores->items + first, scores->count - first, sizeof(TestScore), earlier_test_first);
    return true;
}

static bool add_up(TestResults *results, Arena *arena, Error *error) {
    const Log *log = results->log;
    Arena scratch = {0};
    Scores scores = {0};
    int *answered = ARENA_NEW(&scratch, int, log->questions.count);
    size_t *place = ARENA_NEW(&scratch, size_t, log->assessment_count);
    bool ok = !scratch.failed;
    for (int s = 0; ok && log->assessment_count && s < log->students.count; s++) {
        ok = add_papers(log, s, answered, place, &scores);
        results->first[s + 1] = scores.count;
    }
    results->scores = ARENA_NEW(arena, TestScore, scores.count);
    for (size_t i = 0; results->scores && i < scores.count; i++) {
        results->scores[i] = scores.items[i];
        results->scores[i].points = rounded(scores.items[i].points);
        results->scores[i].maximum = rounded(scores.items[i].maximum);
    }
    free(scores.items);
    arena_free(&scratch);
    if (!ok || !results->scores)
        error_memory(error);
    return ok && results->scores;
}

static int natural_order(const void *left, const void *right) {
    return compare_naturally(*(const char *const *)left, *(const char *const *)right);
}

static bool list_classes(TestResults *results, Arena *arena, Error *error) {
    const Log *log = results->log;
    Names names = {0};
    bool ok = true;
    for (int s = 0; ok && s < log->students.count; s++)
        ok = names_add(&names, log->student_group[s]) >= 0;
    for (int i = 0; ok && i < log->move_count; i++)
        ok = names_add(&names, log->moves[i].before) >= 0;
    results->class_count = names.count;
    results->classes = ARENA_NEW(arena, const char *, names.count);
    for (int i = 0; results->classes && i < names.count; i++)
        results->classes[i] = arena_text(arena, names.text[i]);
    names_free(&names);
    if (!ok || arena->failed)
        return error_memory(error);
    qsort(results->classes, results->class_count, sizeof(char *), natural_order);
    return true;
}

int tests_class_named(const TestResults *results, const char *name) {
    if (!name)
        return ALL_CLASSES;
    const char **found =
        bsearch(&name, results->classes, results->class_count, sizeof name, natural_order);
    return found ? (int)(found - results->classes) : results->class_count;
}

#define SCORE_AT(pointer) (*(const TestScore *const *)(pointer))

static int by_test_and_class(const void *left, const void *right) {
    const TestScore *a = SCORE_AT(left), *b = SCORE_AT(right);
    return a->test != b->test ? a->test - b->test : a->class - b->class;
}

static int best_first(const void *left, const void *right) {
    const TestScore *a = SCORE_AT(left), *b = SCORE_AT(right);
    int order = compare_numbers(score_share(b), score_share(a));
    return order ? order : a->student - b->student;
}

static int ascending(const void *left, const void *right) {
    return compare_numbers(*(const double *)left, *(const double *)right);
}

/* Of equally common values, the highest. Sorts them. */
static double commonest(double *values, int count) {
    qsort(values, count, sizeof *values, ascending);
    double best = 0;
    for (int i = 0, run = 0, longest = 0; i < count; i++) {
        run = i && values[i] == values[i - 1] ? run + 1 : 1;
        if (run >= longest) {
            longest = run;
            best = values[i];
        }
    }
    return best;
}

static int band_of(const TestScore *score) {
    int band = BAND_COUNT - 1;
    while (band && 100 * score_share(score) < BAND_STARTS[band] - 1e-9)
        band--;
    return band;
}

static void describe(TestSummary *summary, double *values) {
    int count = summary->students;
    for (int i = 0; i < count; i++) {
        values[i] = summary->scores[i]->points;
        summary->mean += values[i];
        summary->share += score_share(summary->scores[i]);
        summary->bands[band_of(summary->scores[i])]++;
    }
    summary->mean /= count;
    summary->share /= count;
    double squares = 0;
    for (int i = 0; i < count; i++)
        squares += (values[i] - summary->mean) * (values[i] - summary->mean);
    summary->deviation = sqrt(squares / count);
    qsort(values, count, sizeof *values, ascending);
    summary->lowest = values[0];
    summary->highest = values[count - 1];
    summary->median = (values[count / 2] + values[(count - 1) / 2]) / 2;
}

/* Sorts and ranks the papers, which the summary keeps. `values` is room for a number each. */
static TestSummary summarise(TestScore **papers, int count, int class, double *values) {
    TestSummary summary = {papers[0]->test, class, count, .scores = (const TestScore **)papers};
    for (int i = 0; i < count; i++)
        values[i] = papers[i]->maximum;
    summary.maximum = commonest(values, count);
    for (int i = 0; class != ALL_CLASSES && i < count; i++)
        papers[i]->maximum = fmax(papers[i]->maximum, summary.maximum);
    qsort(papers, count, sizeof(TestScore *), best_first);
    for (int i = 0, rank = 1; i < count; i++) {
        if (i && score_share(papers[i]) != score_share(papers[i - 1]))
            rank = i + 1;
        *(class == ALL_CLASSES ? &papers[i]->rank : &papers[i]->class_rank) = rank;
    }
    describe(&summary, values);
    return summary;
}

/* The papers are one test's, class by class. */
static void summarise_test(TestResult *test, TestScore **papers, int count, double *values,
                           Arena *arena) {
    int classes = 1;
    for (int i = 1; i < count; i++)
        classes += papers[i]->class != papers[i - 1]->class;
    TestScore **everyone = arena_copy(arena, papers, count * sizeof(TestScore *));
    test->classes = ARENA_NEW(arena, TestSummary, classes);
    if (arena->failed)
        return;
    for (int from = 0, to = 0; from < count; from = to) {
        while (to < count && papers[to]->class == papers[from]->class)
            to++;
        test->classes[test->class_count++] =
            summarise(papers + from, to - from, papers[from]->class, values);
    }
    test->all = summarise(everyone, count, ALL_CLASSES, values);
}

static int by_class(const void *class, const void *summary) {
    return *(const int *)class - ((const TestSummary *)summary)->class;
}

static TestSummary *summary_of(TestResult *test, int class) {
    if (!test->all.students)
        return NULL;
    return class == ALL_CLASSES
               ? &test->all
               : bsearch(&class, test->classes, test->class_count, sizeof(TestSummary), by_class);
}

static void count_absences(TestResults *results) {
    const Log *log = results->log;
    for (int i = 0; i < log->absence_count; i++) {
        TestResult *test = &results->tests[log->absences[i].assessment];
        TestSummary *own = summary_of(test, tests_class_named(results, log->absences[i].group));
        if (!test->all.absent++)
            test->absences = &log->absences[i];
        if (own)
            own->absent++;
    }
}

bool tests_mark(const Log *log, Arena *arena, TestResults *results, Error *error) {
    *results = (TestResults){log, .tests = ARENA_NEW(arena, TestResult, log->assessment_count),
                             .first = ARENA_NEW(arena, size_t, log->students.count + 1)};
    if (!arena_ok(arena, error) || !list_classes(results, arena, error) ||
        !add_up(results, arena, error))
        return false;
    size_t count = results->first[log->students.count];
    TestScore **papers = ARENA_NEW(arena, TestScore *, count);
    double *values = ARENA_NEW(arena, double, log->students.count);
    if (!arena_ok(arena, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        TestScore *score = papers[i] = &results->scores[i];
        score->class = tests_class_named(
            results, log_class_at(log, score->student, log->assessments[score->test].time));
    }
    qsort(papers, count, sizeof(TestScore *), by_test_and_class);
    for (size_t from = 0, to = 0; from < count; from = to) {
        while (to < count && papers[to]->test == papers[from]->test)
            to++;
        summarise_test(&results->tests[papers[from]->test], papers + from, (int)(to - from), values,
                       arena);
    }
    count_absences(results);
    return arena_ok(arena, error);
}

const TestSummary *tests_summary(const TestResults *results, int test, int class) {
    return summary_of(&results->tests[test], class);
}

const TestScore *tests_score(const TestResults *results, int student, int test) {
    const size_t *first = results->first + student;
    return bsearch(&(TestScore){.test = test}, results->scores + first[0], first[1] - first[0],
                   sizeof(TestScore), earlier_test_first);
}

const TestScore *tests_score_before(const TestResults *results, const TestScore *score) {
    return score > results->scores + results->first[score->student] ? score - 1 : NULL;
}

int tests_latest(const TestResults *results, int class) {
    int test = results->log->assessment_count - 1;
    while (test >= 0 && !tests_summary(results, test, class))
        test--;
    return test;
}

double tests_rate(const TestSummary *summary, int band) {
    int reached = 0;
    while (band < BAND_COUNT)
        reached += summary->bands[band++];
    return (double)reached / summary->students;
}

double score_change(const TestResults *results, const TestScore *score) {
    const TestScore *before = tests_score_before(results, score);
    return before ? score_share(score) - score_share(before) : NAN;
}

bool tests_find(const Log *log, const char *name, int *test, Error *error) {
    for (*test = 0; *test < log->assessment_count; ++*test)
        if (!strcmp(log->assessments[*test].name, name))
            return true;
    return error_set(error, _("the dataset '%s' has no test '%s'; 'ktlab class tests' lists them"),
                     log->name, name);
}
