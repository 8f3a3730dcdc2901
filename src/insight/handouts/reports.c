/* The page that goes home. Every list on it is cut so that it stays one page. */
#include "base/i18n.h"
#include "base/numeric.h"
#include "insight/handouts/pages.h"
#include "insight/report/charts.h"

enum { MOST_TESTS = 14 };

/* In a smaller class, the mean would give away another child's mark. */
enum { FEWEST_FOR_A_MEAN = 3 };

typedef struct {
    Page page;
    const Handout *handout;
    TestResults results;
    bool ranks;
    int *absence, *earlier_absence; /* by student, and by absence: the next one back, plus 1 */
} ParentReports;

/* The student's latest tests, with those that they missed, oldest first. */
static int list_tests(const ParentReports *reports, int student, TestPoint *points) {
    const Log *log = reports->results.log;
    int count = 0, absence = reports->absence[student];
    for (int test = log->assessment_count - 1; test >= 0 && count < MOST_TESTS; test--) {
        const TestScore *score = tests_score(&reports->results, student, test);
        bool missed = absence && log->absences[absence - 1].assessment == test;
        absence = missed ? reports->earlier_absence[absence - 1] : absence;
        if (!score && !missed)
            continue;
        const char *name = log_class_at(log, student, log->assessments[test].time);
        const TestSummary *class =
            tests_summary(&reports->results, test,
                          score ? score->class : tests_class_named(&reports->results, name));
        points[MOST_TESTS - ++count] =
            (TestPoint){test, score, class && class->students >= FEWEST_FOR_A_MEAN ? class : NULL};
    }
    memmove(points, points + MOST_TESTS - count, count * sizeof *points);
    return count;
}

static void write_tests(ParentReports *reports, const TestPoint *points, int count) {
    static const Heading HEADINGS[] = {{N_("Test"), false},
                                       {N_("Date"), false},
                                       {N_("Marks"), true},
                                       {N_("Class mean"), true},
                                       {N_("Rank in class"), true}};
    Page *page = &reports->page;
    page_element(page, "h2", "%s", _("Test results"));
    chart_tests(page, points, count);
    page_table(page, HEADINGS, COUNT_OF(HEADINGS) - !reports->ranks);
    for (const TestPoint *point = points; point < points + count; point++) {
        const Assessment *test = &reports->results.log->assessments[point->test];
        page_markup(page, "\n<tr>");
        page_element(page, "td class=line", "%s", test->name);
        page_element(page, "td", "%s", page_date(page, test->time));
        if (point->score)
            page_element(page, "td class=n", "%g / %g", point->score->points,
                         point->score->maximum);
        else
            page_element(page, "td class=n", "%s", _("absent"));
        page_number(page, "%.1f", point->class ? point->class->mean : NAN);
        if (reports->ranks && point->score && point->class)
            page_element(page, "td class=n", "%d / %d", point->score->class_rank,
                         point->class->students);
        else if (reports->ranks)
            page_number(page, "%.0f", NAN);
    }
    page_table_end(page);
}

/* For practice outside tests. */
static void write_answers(ParentReports *reports, int student) {
    const Log *log = reports->results.log;
    double points = 0, possible = 0;
    for (size_t i = log->first[student]; i < log->first[student + 1]; i++) {
        points += log_points(log, i);
        possible += log_maximum(log, i);
    }
    page_markup(&reports->page, "<div class=figures>");
    page_figure(&reports->page, _("answers"), "%.0f", (double)log_history(log, student).count);
    page_figure(&reports->page, _("of the marks"), "%.0f%%", 100 * points / possible);
    page_markup(&reports->page, "</div>");
}

static void write_concept(Page *page, const Mastery *cell, const char *verdict) {
    page_markup(page, "\n<li>");
    page_element(page, "b", "%s", page->insight->log->concepts.text[cell->concept]);
    page_element(page, "span", _(": %g of %g marks so far. %s"), cell->points, cell->possible,
                 verdict);
    if (!isnan(cell->low))
        page_element(
            page, "small",
            _(" Today we would expect about %.0f%% of the marks, probably %.0f%% to %.0f%%."),
            100 * cell->mastery, 100 * cell->low, 100 * cell->high);
}

static void write_strengths(ParentReports *reports, int student) {
    Page *page = &reports->page;
    const ClassMastery *mastery = reports->handout->mastery;
    const Mastery *cells[MOST_NEEDS], *needs[MOST_NEEDS], *best = NULL;
    int count = choose_strengths(mastery, student, cells);
    int need_count = choose_needs(mastery, student, NULL, needs);
    for (size_t i = mastery->first[student]; i < mastery->first[student + 1]; i++)
        best = !best || mastery->cells[i].mastery > best->mastery ? &mastery->cells[i] : best;
    if (!best)
        return;
    bool best_is_need = false;
    for (int i = 0; i < need_count; i++)
        best_is_need |= needs[i] == best;
    if (count || !best_is_need) {
        page_element(page, "h2", "%s", _("Going well"));
        page_markup(page, "<ul>");
        for (int i = 0; i < count; i++)
            write_concept(page, cells[i], _("This is secure."));
        if (!count)
            write_concept(page, best, _("This is the strongest topic so far."));
        page_markup(page, "</ul>");
    }
    page_element(page, "h2", "%s", _("To work on"));
    if (!need_count)
        page_element(page, "p", "%s", _("No topic needs extra work at present."));
    page_markup(page, "<ul>");
    for (int i = 0; i < need_count; i++)
        write_concept(page, needs[i],
                      needs[i]->level == LEVEL_WEAK        ? _("This needs help.")
                      : needs[i]->level == LEVEL_TOO_EARLY ? _("It is too early to be sure.")
                                                           : _("More practice would help."));
    page_markup(page, "</ul>");
}

static void link_absences(ParentReports *reports, const Log *log) {
    reports->absence = ARENA_NEW(&reports->page.arena, int, log->students.count);
    reports->earlier_absence = ARENA_NEW(&reports->page.arena, int, log->absence_count);
    for (int i = 0; !reports->page.arena.failed && i < log->absence_count; i++) {
        int student = log->absences[i].student;
        if (student < 0)
            continue;
        reports->earlier_absence[i] = reports->absence[student];
        reports->absence[student] = i + 1;
    }
}

bool handout_reports(const Handout *handout, bool ranks, Error *error) {
    ParentReports reports = {
        {.out = handout->out, .insight = handout->insight}, handout, .ranks = ranks};
    Page *page = &reports.page;
    link_absences(&reports, handout->insight->log);
    bool ok = arena_ok(&page->arena, error) &&
              tests_mark(handout->insight->log, &page->arena, &reports.results, error);
    page_open(page, _("Progress report"));
    progress_begin(handout->progress, _("Writing the pages"), handout->count);
    for (int i = 0; ok && i < handout->count; i++) {
        int student = handout->students[i];
        TestPoint points[MOST_TESTS];
        int count = list_tests(&reports, student, points);
        page_begin_sheet(page, _("Progress report"), student);
        if (count)
            write_tests(&reports, points, count);
        else
            write_answers(&reports, student);
        write_strengths(&reports, student);
        page_end_sheet(page);
        ok = progress_update(handout->progress, i, error);
    }
    return page_close(page, ok, error);
}
