/* The page about one student. It names nobody else, so it can go home. */
#include "base/i18n.h"
#include "base/numeric.h"
#include "insight/report/charts.h"
#include "insight/report/report.h"
#include "insight/student/advice.h"

enum { MOST_TIMELINES = 24 };

static const char *concept_name(const Page *page, int concept) {
    return page->insight->log->concepts.text[concept];
}

static void write_figures(Page *page, int student, const StudentMastery *mastery) {
    Responses history = log_history(page->insight->log, student);
    double right = 0, sum = 0, secure = 0;
    for (int i = 0; i < (int)history.count; i++)
        right += history.correct[i];
    for (int i = 0; i < mastery->seen; i++) {
        sum += mastery->concepts[i].now.mastery;
        secure += mastery->concepts[i].now.level == LEVEL_SECURE;
    }
    page_markup(page, "<div class=figures>");
    page_figure(page, _("answers"), "%.0f", (int)history.count);
    page_figure(page, _("answered correctly"), "%.0f%%", 100 * right / (int)history.count);
    page_figure(page, _("mean mastery"), "%.0f%%", mastery->seen ? 100 * sum / mastery->seen : NAN);
    page_figure(page, _("secure concepts"), "%.0f", secure);
    page_markup(page, "</div>");
}

static void write_mastery(Page *page, const StudentMastery *mastery) {
    static const Heading HEADINGS[] = {
        {N_("Concept"), false},     {N_("Mastery"), true}, {N_("Range"), true},
        {N_("Marks"), true},        {NULL, false},         {NULL, false},
        {N_("Recent change"), true}};
    page_element(page, "h2", "%s", _("Concepts, the weakest first"));
    page_legend(page);
    page_table(page, HEADINGS, COUNT_OF(HEADINGS));
    chart_bar_axis(page, 4);
    for (int i = 0; i < mastery->seen; i++) {
        const Mastery *cell = &mastery->concepts[i].now;
        page_markup(page, "\n<tr>");
        page_element(page, "td", "%s", concept_name(page, cell->concept));
        page_mastery(page, cell);
        chart_mastery(page, cell);
        page_element(page, "td", "%s", _(mastery_level_name(cell->level)));
        page_number(page, "%+.0f", roundf(100 * cell->change) + 0.0); /* never "-0" */
    }
    page_table_end(page);
    if (mastery->seen == mastery->count)
        return;
    page_markup(page, "<p class=note>");
    page_text(page, _("Not seen yet:"));
    for (int i = mastery->seen; i < mastery->count; i++) {
        page_markup(page, "%s", i > mastery->seen ? " · " : " ");
        page_text(page, concept_name(page, mastery->concepts[i].now.concept));
    }
    page_markup(page, "</p>");
}

static void write_advice(Page *page, const Advice *advice) {
    static const Heading HEADINGS[] = {
        {N_("Concept"), false}, {N_("Question"), false}, {N_("Chance"), true}};
    page_element(page, "h2", "%s", _("Practise next"));
    if (!advice->count) {
        page_element(page, "p", "%s", _("Every concept seen so far is secure."));
        return;
    }
    page_table(page, HEADINGS, COUNT_OF(HEADINGS));
    for (int i = 0; i < advice->count; i++) {
        page_markup(page, "\n<tr>");
        page_element(page, "td class=name", "%s", concept_name(page, advice->items[i].concept));
        page_question(page, advice->items[i].question);
        page_number(page, "%.0f%%", 100 * advice->items[i].p);
    }
    page_table_end(page);
}

static bool write_timelines(Page *page, int student, const StudentMastery *mastery, Error *error) {
    Timeline *timelines;
    if (!mastery_timelines(page->insight, student, &page->arena, &timelines, error))
        return false;
    page_element(page, "h2", "%s", _("Mastery over time"));
    page_element(page, "p class=note", "%s",
                 _("Each mark is an answer or a test: ● right, ○ partly right, × wrong. The dotted "
                   "line leads to today, as work on other concepts counts too."));
    page_markup(page, "<div class=panels>");
    for (int i = 0; i < MIN(mastery->seen, MOST_TIMELINES); i++) {
        int concept = mastery->concepts[i].now.concept;
        page_markup(page, "\n<figure>");
        page_element(page, "h3", "%s", concept_name(page, concept));
        chart_timeline(page, &timelines[concept], mastery->concepts[i].now.mastery);
        page_markup(page, "</figure>");
    }
    page_markup(page, "</div>");
    return true;
}

bool report_student(Insight *insight, int student, FILE *out, Error *error) {
    const Log *log = insight->log;
    Page page = {.out = out, .insight = insight};
    const char *heading =
        arena_printf(&page.arena, _("Student report: %s"), log->student_name[student]);
    StudentMastery mastery;
    Advice advice;
    bool ok = mastery_of_student(insight, student, ALL_ANSWERS, &page.arena, &mastery, error) &&
              advice_practise(insight, student, ALL_ANSWERS, &mastery, &advice, error);
    if (ok) {
        page_begin(&page, heading);
        page_element(&page, "p class=note", "%s%s%s", log->students.text[student],
                     *log->student_group[student] ? " · " : "", log->student_group[student]);
        write_figures(&page, student, &mastery);
        write_mastery(&page, &mastery);
    }
    if (ok && mastery.seen) {
        write_advice(&page, &advice);
        ok = write_timelines(&page, student, &mastery, error);
    }
    return page_end(&page, ok, error);
}
