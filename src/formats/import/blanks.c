#include "formats/import/blanks.h"

#include "base/numeric.h"

#include <stdlib.h>

/* The fewest students who show a pattern: a class without a question, unfinished marking, and a
 * rotated design. They are judgements, and were not fitted to data. If each student leaves a
 * question blank one time in five, a class of two both do so 4% of the time, and the last five
 * rows 0.03%. One student alone shows nothing about a class. Below ten students, a hard test can
 * well be half empty with no complete row. */
enum { SMALLEST_CLASS = 2, FEWEST_UNMARKED = 5, FEWEST_ROTATED = 10 };

/* Bounds on cost, chosen by arithmetic: 2 million pairs of questions to compare, and 40 MB of empty
 * cells to keep once they outnumber the marks. */
enum { MOST_PAIRED = 2048, MOST_KEPT = 1 << 20 };

/* A question that has empty cells. The sets have a bit for each of the test's students. */
typedef struct {
    const EmptyCell *first, *end;
    int64_t marks;
    bool unset;                     /* for all who left it empty */
    uint64_t *answered, *elsewhere; /* who answered it, and who answered one that excludes it */
} Gaps;

/* One assessment, or all the questions outside any. */
typedef struct {
    Intake *intake;
    int students, words;
    int *place;                /* by the catalog's student: among the test's, or -1 */
    int *group, *size, *count; /* by place: the class; by class: its students, and a tally */
    ARRAY(Gaps) gaps;
    Arena storage;
} TestCells;

static int assessment_of(const Intake *intake, int question) {
    return intake->catalog.questions.items[question].assessment;
}

bool blanks_note_mark(Intake *intake, const Answer *answer) {
    IntakeStudent *student = &intake->students.items[answer->student];
    IntakeQuestion *question = &intake->questions.items[answer->question];
    Sitting sitting = {assessment_of(intake, answer->question), answer->student};
    if (student->marked_file != intake->file || student->assessment != sitting.assessment) {
        if (student->marked_file != intake->file)
            student->marks_hash = 0;
        student->marked_file = intake->file;
        student->assessment = sitting.assessment;
        if (!ARRAY_PUSH(intake->sittings, sitting))
            return error_memory(intake->error);
    }
    question->marks = question->marked_file == intake->file ? question->marks + 1 : 1;
    question->marked_file = intake->file;
    question->last_sitting = (int)intake->sittings.count;
    intake->sheet_marks++;
    return true;
}

static bool leave_blank(Intake *intake, Answer answer) {
    answer.mark.gap = GAP_LEFT_BLANK;
    return intake_answer(intake, &answer);
}

bool blanks_add(Intake *intake, const Answer *answer) {
    int assessment = assessment_of(intake, answer->question);
    /* In a log, the row's place may be all that orders it, so it waits only if it must. */
    if (assessment < 0 && intake->students.items[answer->student].marked_file == intake->file &&
        intake->questions.items[answer->question].marked_file == intake->file)
        return leave_blank(intake, *answer);
    size_t count = intake->empty.count;
    if (count >= MOST_KEPT && (int64_t)count > intake->sheet_marks &&
        intake->options->blanks != BLANKS_ZERO) {
        intake->report->blank++;
        intake->mostly_empty = true;
        return true;
    }
    return ARRAY_PUSH(intake->empty, (EmptyCell){assessment, answer->question, answer->student,
                                                 answer->maximum, answer->time, answer->order}) ||
           error_memory(intake->error);
}

static int compare_cells(const void *left, const void *right) {
    const EmptyCell *a = left, *b = right;
    return a->assessment != b->assessment ? a->assessment - b->assessment
           : a->question != b->question   ? a->question - b->question
                                          : a->student - b->student;
}

static int compare_sittings(const void *left, const void *right) {
    return ((const Sitting *)left)->assessment - ((const Sitting *)right)->assessment;
}

static bool seat_students(TestCells *test, const Sitting *first, const Sitting *end) {
    const Catalog *catalog = &test->intake->catalog;
    Names groups = {0};
    test->group = ARENA_NEW(&test->storage, int, end - first + 1);
    test->size = ARENA_NEW(&test->storage, int, end - first + 1);
    test->count = ARENA_NEW(&test->storage, int, end - first + 1);
    bool ok = !test->storage.failed;
    test->students = 0;
    for (const Sitting *at = first; ok && at < end; at++) {
        if (test->place[at->student] >= 0)
            continue;
        const char *name = catalog->students.items[at->student].group;
        int group = names_add(&groups, name ? name : "");
        if ((ok = group >= 0))
            test->size[test->group[test->place[at->student] = test->students++] = group]++;
    }
    test->words = test->students / 64 + 1;
    names_free(&groups);
    return ok;
}

static bool find_gaps(TestCells *test, const EmptyCell *first, const EmptyCell *end) {
    const Intake *intake = test->intake;
    test->gaps.count = 0;
    for (const EmptyCell *next = first; first < end; first = next) {
        int64_t empty = 0;
        for (; next < end && next->question == first->question; next++)
            empty += test->place[next->student] >= 0;
        const IntakeQuestion *state = &intake->questions.items[first->question];
        Gaps gaps = {first, next, .marks = state->marked_file == intake->file ? state->marks : 0};
        gaps.unset = !gaps.marks || (gaps.marks == state->last_sitting &&
                                     empty >= MAX(gaps.marks, FEWEST_UNMARKED));
        if (gaps.marks > 1 && gaps.marks + empty == test->students &&
            test->gaps.count < MOST_PAIRED) {
            gaps.answered = ARENA_NEW(&test->storage, uint64_t, test->words);
            gaps.elsewhere = ARENA_NEW(&test->storage, uint64_t, test->words);
        }
        if (test->storage.failed || !ARRAY_PUSH(test->gaps, gaps))
            return false;
        for (int s = 0; gaps.answered && s < test->students; s++)
            gaps.answered[s / 64] |= (uint64_t)1 << s % 64;
        for (const EmptyCell *at = first; gaps.answered && at < next; at++) {
            int s = test->place[at->student];
            if (s >= 0)
                gaps.answered[s / 64] &= ~((uint64_t)1 << s % 64);
        }
    }
    return true;
}

/* Two questions exclude each other if nobody has both, though by chance somebody would: were they
 * answered independently, a * b / students would have both, and that is at least one. */
static void find_exclusions(TestCells *test) {
    for (size_t i = 0; i < test->gaps.count; i++) {
        for (size_t j = 0; test->gaps.items[i].answered && j < i; j++) {
            const Gaps *a = &test->gaps.items[i], *b = &test->gaps.items[j];
            bool apart = b->answered && a->marks * b->marks >= test->students;
            for (int w = 0; apart && w < test->words; w++)
                apart = !(a->answered[w] & b->answered[w]);
            for (int w = 0; apart && w < test->words; w++) {
                a->elsewhere[w] |= b->answered[w];
                b->elsewhere[w] |= a->answered[w];
            }
        }
    }
}

static bool is_rotated(TestCells *test, int64_t marks) {
    int64_t empty = 0;
    int lacking = 0;
    for (size_t i = 0; i < test->gaps.count; i++) {
        const Gaps *gaps = &test->gaps.items[i];
        for (const EmptyCell *at = gaps->first; gaps->marks && at < gaps->end; at++) {
            int s = test->place[at->student];
            empty += s >= 0;
            lacking += s >= 0 && !test->count[s]++;
        }
    }
    memset(test->count, 0, test->students * sizeof *test->count);
    return test->students >= FEWEST_ROTATED && lacking == test->students && empty >= marks;
}

static void tally_classes(TestCells *test, const Gaps *gaps, int step) {
    for (const EmptyCell *at = gaps->first; at < gaps->end; at++)
        if (test->place[at->student] >= 0)
            test->count[test->group[test->place[at->student]]] += step;
}

static bool was_set(const TestCells *test, const Gaps *gaps, int s) {
    int group = test->group[s];
    return !gaps->unset && !(gaps->elsewhere && gaps->elsewhere[s / 64] >> s % 64 & 1) &&
           !(test->size[group] >= SMALLEST_CLASS && test->count[group] == test->size[group]);
}

static bool settle_test(TestCells *test, int64_t marks) {
    Intake *intake = test->intake;
    bool rotated = intake->mostly_empty || is_rotated(test, marks), ok = true;
    if (!rotated)
        find_exclusions(test);
    for (size_t i = 0; ok && i < test->gaps.count; i++) {
        const Gaps *gaps = &test->gaps.items[i];
        tally_classes(test, gaps, 1);
        for (const EmptyCell *at = gaps->first; ok && at < gaps->end; at++) {
            int s = test->place[at->student];
            Answer answer = answer_blank();
            answer.student = at->student;
            answer.question = at->question;
            answer.maximum = at->maximum;
            answer.time = at->time;
            answer.order = at->order;
            bool set = s >= 0 && (intake->options->blanks == BLANKS_ZERO ||
                                  (!rotated && was_set(test, gaps, s)));
            ok = set ? leave_blank(intake, answer) : intake_answer(intake, &answer);
        }
        tally_classes(test, gaps, -1);
    }
    return ok;
}

/* How many marks the sheet has in each assessment, after those outside any. */
static int64_t *count_marks(const Intake *intake, Arena *arena) {
    int64_t *marks = ARENA_NEW(arena, int64_t, intake->catalog.assessment_names.count + 1);
    for (size_t q = 0; marks && q < intake->questions.count; q++)
        if (intake->questions.items[q].marked_file == intake->file)
            marks[assessment_of(intake, (int)q) + 1] += intake->questions.items[q].marks;
    return marks;
}

static bool settle_all(Intake *intake, TestCells *test, const int64_t *marks) {
    const EmptyCell *first = intake->empty.items, *last = first + intake->empty.count, *end;
    const Sitting *from = intake->sittings.items, *stop = from + intake->sittings.count, *to;
    for (bool ok = true; first < last; first = end, from = to) {
        for (end = first; end < last && end->assessment == first->assessment;)
            end++;
        while (from < stop && from->assessment < first->assessment)
            from++;
        for (to = from; to < stop && to->assessment == first->assessment;)
            to++;
        arena_reset(&test->storage);
        ok = seat_students(test, from, to) && find_gaps(test, first, end);
        if (!(ok || error_memory(intake->error)) ||
            !settle_test(test, marks[first->assessment + 1]))
            return false;
        for (const Sitting *at = from; at < to; at++)
            test->place[at->student] = -1;
    }
    return true;
}

bool blanks_settle(Intake *intake) {
    if (!intake->sittings.count)
        intake->report->blank += (int64_t)intake->empty.count;
    if (!intake->empty.count || !intake->sittings.count)
        return true;
    TestCells test = {intake,
                      .place = ARENA_NEW(&intake->file_storage, int, intake->students.count)};
    const int64_t *marks = count_marks(intake, &intake->file_storage);
    if (!arena_ok(&intake->file_storage, intake->error))
        return false;
    memset(test.place, -1, intake->students.count * sizeof *test.place);
    qsort(intake->empty.items, intake->empty.count, sizeof(EmptyCell), compare_cells);
    qsort(intake->sittings.items, intake->sittings.count, sizeof(Sitting), compare_sittings);
    bool ok = settle_all(intake, &test, marks);
    free(test.gaps.items);
    arena_free(&test.storage);
    return ok;
}
