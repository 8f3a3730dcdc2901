/* Falls, rises and gaps in one student's marks. Each is a difference between two of their records
 * (record.h): later and earlier, or one concept and the rest. It must be too large for chance,
 * large enough to matter, and plain in the marks themselves. */
#include "base/i18n.h"
#include "base/numeric.h"
#include "insight/class/alert_search.h"
#include "insight/class/record.h"

#include <stdlib.h>

/* An occasion is a test, or a stretch of answers outside tests. Older ones are not looked at. */
enum { MOST_OCCASIONS = 40, STRETCH = 5, MOST_SINCE = 6, LATELY = 4, FEWEST_ANSWERS = 4 };

/* How much a student's level varies from one occasion to the next, in squared logits. */
static const double DAY_VARIANCE = 0.06;

/* In logits. Near the middle of the scale, one is 23 marks in 100. A student's concepts usually lie
 * within one of their general level, and nine students in ten within 1.5 of their class. */
static const double CHANGE = 1, COLLAPSE = 1.8, GAP = 1.6, WIDE_GAP = 2.4, BEHIND = 1.4,
                    STRONG = 0.3;

/* Shares of marks. */
static const double PLAIN_CHANGE = 0.15, POOR = 0.4, HALF = 0.5, PASS = 0.6;

typedef struct {
    MarkRecord record;
    int occasion;
} SeenAnswer;

typedef struct {
    int concept, answer;
} ConceptLink;

/* A student's records on the occasions that had something, the latest first. */
typedef struct {
    int count;
    MarkRecord sums[MOST_OCCASIONS + 1]; /* sums[n] is of the latest n */
    int occasions[MOST_OCCASIONS];
} RecordSeries;

typedef struct {
    AlertSearch *search;
    Peers peers;
    int student;
    int tests[MOST_OCCASIONS]; /* by occasion; -1 for a stretch */
    ARRAY(SeenAnswer) answers; /* the latest first */
    ARRAY(ConceptLink) links;  /* by concept, then answer */
    RecordSeries all;
} StudentSearch;

typedef struct {
    int since; /* the latest occasions that differ; 0 when none do */
    double size, evidence;
    MarkRecord now, before;
} LevelChange;

static void series_add(RecordSeries *series, const SeenAnswer *answer) {
    if (!series->count || series->occasions[series->count - 1] != answer->occasion) {
        series->occasions[series->count++] = answer->occasion;
        series->sums[series->count] = series->sums[series->count - 1];
    }
    record_add(&series->sums[series->count], &answer->record, 1);
}

static MarkRecord series_between(const RecordSeries *series, int from, int to) {
    MarkRecord record = series->sums[to];
    record_add(&record, &series->sums[from], -1);
    return record;
}

/* How far `a` lies above `b`, and in `*evidence` the same in standard errors. */
static double compare(const MarkRecord *a, int a_occasions, const MarkRecord *b, int b_occasions,
                      double *evidence) {
    RecordLevel first = record_level(a), second = record_level(b);
    double variance =
        first.variance + second.variance + DAY_VARIANCE * (1.0 / a_occasions + 1.0 / b_occasions);
    *evidence = (first.mean - second.mean) / sqrt(variance);
    return first.mean - second.mean;
}

/* Tries the latest `since` occasions against those from `from` on. */
static void try_change(const RecordSeries *series, int since, int from, int sign,
                       LevelChange *best) {
    LevelChange change = {since, .now = series->sums[since],
                          .before = series_between(series, from, series->count)};
    if (MIN(change.now.answers, change.before.answers) < FEWEST_ANSWERS ||
        sign * (record_share(&change.now) - record_share(&change.before)) < PLAIN_CHANGE)
        return;
    change.size =
        sign * compare(&change.now, since, &change.before, series->count - from, &change.evidence);
    change.evidence *= sign;
    if (change.size < CHANGE || change.evidence < fmax(ALERT_EVIDENCE, best->evidence))
        return;
    double ignored, latest = sign * compare(&series->sums[1], 1, &change.before, 1, &ignored);
    if (latest >= CHANGE / 2) /* it is not over */
        *best = change;
}

/* A fall for the sign -1, and a rise for 1: a step, or a slope seen from its two ends. */
static LevelChange find_change(const RecordSeries *series, int sign) {
    LevelChange best = {0};
    for (int since = sign > 0 ? 2 : 1; since < series->count && since <= MOST_SINCE; since++)
        try_change(series, since, since, sign, &best);
    int third = (series->count + 1) / 3;
    if (third > 1)
        try_change(series, third, series->count - third, sign, &best);
    return best;
}

static void add_alert(StudentSearch *student, AlertKind kind, int concept, int test,
                      const MarkRecord *record, const MarkRecord *other, double weight) {
    Alert alert = alert_of_kind(kind);
    alert.student = student->student;
    alert.concept = concept;
    alert.test = test;
    alert.points = record->points;
    alert.maximum = record->maximum;
    alert.other = other ? record_share(other) : NAN;
    alert.peers = record->peer_points / record->maximum;
    alert.weight = weight;
    alert_add(student->search, alert);
}

static void add_change(StudentSearch *student, AlertKind kind, int concept,
                       const RecordSeries *series, const LevelChange *change) {
    add_alert(student, kind, concept, student->tests[series->occasions[change->since - 1]],
              &change->now, &change->before, change->evidence);
}

/* Fills the series of the concept whose links start at `*link`, and steps over them. */
static int next_concept(const StudentSearch *student, size_t *link, RecordSeries *series) {
    const ConceptLink *links = student->links.items;
    int concept = links[*link].concept;
    series->count = 0;
    series->sums[0] = (MarkRecord){0};
    for (; *link < student->links.count && links[*link].concept == concept; ++*link)
        series_add(series, &student->answers.items[links[*link].answer]);
    return concept;
}

/* Whether the change still shows when any one concept is left out. Otherwise the student has merely
 * come to a concept at which they are weak, or strong. Where the later marks are all on one
 * concept, there is no telling. */
static bool is_general(const StudentSearch *student, const LevelChange *change, int sign) {
    if (student->search->results->log->concepts.count < 2)
        return true;
    RecordSeries series;
    for (size_t link = 0; link < student->links.count;) {
        next_concept(student, &link, &series);
        int since = 0;
        while (since < series.count && series.occasions[since] < change->since)
            since++;
        MarkRecord now = change->now,
                   before = series_between(&student->all, change->since, student->all.count);
        MarkRecord earlier = series_between(&series, since, series.count);
        record_add(&now, &series.sums[since], -1);
        double evidence;
        record_add(&before, &earlier, -1);
        if (!now.answers)
            return false;
        if (!before.answers)
            continue;
        compare(&now, change->since, &before, student->all.count - change->since, &evidence);
        if (sign * evidence < ALERT_EVIDENCE / 2)
            return false;
    }
    return true;
}

static void check_general(StudentSearch *student) {
    const RecordSeries *all = &student->all;
    for (int sign = -1; sign <= 1; sign += 2) {
        LevelChange change = find_change(all, sign);
        if (change.since && (sign > 0 || record_share(&change.now) < PASS) &&
            is_general(student, &change, sign))
            add_change(student,
                       sign > 0                  ? ALERT_IMPROVED
                       : change.size >= COLLAPSE ? ALERT_COLLAPSE
                                                 : ALERT_SLIPPING,
                       -1, all, &change);
    }
    int occasions = MIN(all->count, LATELY);
    const MarkRecord *lately = &all->sums[occasions];
    if (record_share(lately) >= POOR)
        return;
    RecordLevel level = record_level(lately);
    if (level.mean <= -BEHIND &&
        -level.mean >= ALERT_EVIDENCE * sqrt(level.variance + DAY_VARIANCE / occasions))
        add_alert(student, ALERT_BEHIND, -1, -1, lately, NULL, -level.mean);
}

static void check_concept(StudentSearch *student, int concept, const RecordSeries *series) {
    const MarkRecord *own = &series->sums[series->count];
    MarkRecord rest = student->all.sums[student->all.count];
    record_add(&rest, own, -1);
    if (own->answers < FEWEST_ANSWERS)
        return;
    int recent = 1;
    while (series->sums[recent].answers < FEWEST_ANSWERS)
        recent++;
    double lately = record_share(&series->sums[recent]), evidence;
    LevelChange fall = lately < POOR ? find_change(series, -1) : (LevelChange){0};
    if (fall.since && fall.size >= GAP && record_share(&fall.now) < POOR)
        add_change(student, ALERT_SLIPPING, concept, series, &fall);
    bool weak = record_share(own) < HALF && lately < PASS;
    bool sole = record_share(own) >= PASS && lately >= HALF && record_share(&rest) < HALF;
    if (rest.answers < FEWEST_ANSWERS || (!weak && !sole))
        return;
    double above = compare(own, series->count, &rest, student->all.count, &evidence);
    double general = record_level(&rest).mean;
    bool poor = record_share(own) < POOR && lately < HALF;
    if (weak && above <= (poor ? -GAP : -WIDE_GAP) && -evidence >= ALERT_EVIDENCE)
        add_alert(student, general >= STRONG ? ALERT_GAP : ALERT_STUCK, concept, -1, own, &rest,
                  -evidence);
    if (sole && above >= GAP && evidence >= ALERT_EVIDENCE && general <= -CHANGE)
        add_alert(student, ALERT_ONE_STRENGTH, concept, -1, own, &rest, evidence);
}

static int by_concept_then_answer(const void *left, const void *right) {
    const ConceptLink *a = left, *b = right;
    return a->concept != b->concept ? a->concept - b->concept : a->answer - b->answer;
}

static bool read_answers(StudentSearch *student) {
    const Log *log = student->search->results->log;
    student->answers.count = student->links.count = 0;
    student->all.count = 0;
    int occasion = -1, length = 0;
    for (size_t i = log->first[student->student + 1]; i-- > log->first[student->student];) {
        int question = log->question[i], test = log->assessment[question];
        if (occasion < 0 || test != student->tests[occasion] || (test < 0 && length == STRETCH)) {
            if (++occasion == MOST_OCCASIONS)
                break;
            student->tests[occasion] = test;
            length = 0;
        }
        length++;
        SeenAnswer answer = {.occasion = occasion};
        peers_record(&student->peers, i, &answer.record);
        series_add(&student->all, &answer);
        for (int k = log->concept_first[question]; k < log->concept_first[question + 1]; k++)
            if (!ARRAY_PUSH(student->links,
                            (ConceptLink){log->concept[k], (int)student->answers.count}))
                return false;
        if (!ARRAY_PUSH(student->answers, answer))
            return false;
    }
    if (student->links.count)
        qsort(student->links.items, student->links.count, sizeof(ConceptLink),
              by_concept_then_answer);
    return true;
}

static bool check_student(StudentSearch *student) {
    if (!read_answers(student))
        return false;
    if (student->all.count)
        check_general(student);
    RecordSeries series;
    for (size_t link = 0; link < student->links.count;) {
        int concept = next_concept(student, &link, &series);
        check_concept(student, concept, &series);
    }
    return true;
}

static int by_class(const void *left, const void *right, void *groups) {
    int a = *(const int *)left, b = *(const int *)right;
    int order = strcmp(((const char **)groups)[a], ((const char **)groups)[b]);
    return order ? order : a - b;
}

bool alerts_on_students(AlertSearch *search, Progress *progress, Error *error) {
    const Log *log = search->results->log;
    StudentSearch student = {.search = search};
    int *order = ARENA_NEW(&search->scratch, int, log->students.count), count = 0;
    if (!peers_start(&student.peers, log, search->keys, &search->scratch))
        return error_memory(error);
    for (int s = 0; s < log->students.count; s++)
        if (log_in_class(log, s, search->class_name))
            order[count++] = s;
    qsort_r(order, count, sizeof *order, by_class, log->student_group);
    progress_begin(progress, _("Looking for alerts"), count);
    bool ok = true;
    for (int i = 0, class_end = 0; ok && i < count; i++) {
        if (i == class_end) {
            while (class_end < count &&
                   log_in_class(log, order[class_end], log->student_group[order[i]]))
                class_end++;
            peers_choose(&student.peers, order + i, class_end - i);
        }
        student.student = order[i];
        ok = (check_student(&student) || error_memory(error)) &&
             (i % 256 || progress_update(progress, i, error));
    }
    free(student.answers.items);
    free(student.links.items);
    return ok;
}
