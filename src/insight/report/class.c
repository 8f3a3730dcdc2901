/* The page about a class. It names every student; its other lists are cut at a printable length. */
#include "base/i18n.h"
#include "base/numeric.h"
#include "insight/class/alerts.h"
#include "insight/class/groups.h"
#include "insight/report/charts.h"
#include "insight/report/report.h"

#include <stdlib.h>

enum { MOST_ALERTED = 30, MOST_GROUPS = 40, MOST_COLUMNS = 12, MOST_QUESTIONS = 40 };

typedef struct {
    Page page;
    const Log *log;
    ClassMastery mastery;
    ClassSummary summary;
    ItemAnalysis analysis;
    Alerts alerts;
    NeedGroups groups;
} Report;

static void write_figures(Report *report) {
    const ClassSummary *summary = &report->summary;
    double answers = 0, sum = 0, measured = 0;
    for (int i = 0; i < summary->student_count; i++) {
        int student = summary->students[i];
        float overall = report->mastery.overall[student];
        answers += log_history(report->log, student).count;
        measured += !isnan(overall);
        sum += isnan(overall) ? 0 : overall;
    }
    page_markup(&report->page, "<div class=figures>");
    page_figure(&report->page, _("students"), "%.0f", summary->student_count);
    page_figure(&report->page, _("answers"), "%.0f", answers);
    page_figure(&report->page, _("mean mastery"), "%.0f%%", measured ? 100 * sum / measured : NAN);
    page_figure(&report->page, _("alerts"), "%.0f", report->alerts.count);
    page_markup(&report->page, "</div>");
}

static void write_concepts(Report *report) {
    static const Heading HEADINGS[] = {{N_("Concept"), false},
                                       {N_("Mastery"), true},
                                       {N_("Students at each level"), false},
                                       {N_("Answers"), true}};
    Page *page = &report->page;
    page_element(page, "h2", "%s", _("Concepts, the weakest first"));
    page_element(page, "p class=note", "%s",
                 _("Orange counts the students who are weak, and blue those who are secure. The "
                   "rest are developing, or it is too early to say."));
    page_table(page, HEADINGS, COUNT_OF(HEADINGS));
    chart_bar_axis(page, 2);
    for (int i = 0; i < report->summary.concept_count; i++) {
        const ConceptSummary *concept = &report->summary.concepts[i];
        page_markup(page, "\n<tr>");
        page_element(page, "td", "%s", report->log->concepts.text[concept->concept]);
        page_number(page, "%.0f%%", 100 * concept->mastery);
        chart_levels(page, concept);
        page_number(page, "%.0f", (double)concept->answers);
    }
    page_table_end(page);
}

static void begin_student_row(Page *page, int student) {
    page_markup(page, "\n<tr><td class=name>");
    page_student(page, student);
    page_markup(page, "</td>");
}

static void write_alert(Report *report, const Alert *alert) {
    Page *page = &report->page;
    Buffer text = {0}, reason = {0};
    if (alert->student >= 0) {
        begin_student_row(page, alert->student);
    } else {
        page_markup(page, "\n<tr>");
        page_element(page, "td class=name", "%s", alert_who(alert));
    }
    alert_add_subject(report->log, alert, &text);
    buffer_printf(&text, "%s%s", text.size ? ": " : "", alert_name(alert->kind));
    page_cell(page, &text);
    alert_reason(report->log, alert, &reason);
    page_cell(page, &reason);
}

static void write_alerts(Report *report) {
    static const Heading HEADINGS[] = {{N_("Who"), false}, {N_("What"), false}, {N_("Why"), false}};
    Page *page = &report->page;
    page_element(page, "h2", "%s", _("Alerts"));
    if (!report->alerts.count) {
        page_element(page, "p", "%s", _("Nothing calls for an alert."));
        return;
    }
    page_table(page, HEADINGS, COUNT_OF(HEADINGS));
    for (int i = 0; i < MIN(report->alerts.count, MOST_ALERTED); i++)
        write_alert(report, &report->alerts.items[i]);
    page_table_end(page);
    if (report->alerts.count > MOST_ALERTED)
        page_element(page, "p class=note",
                     _("The %d most urgent of %d; 'ktlab class alerts' lists them all."),
                     MOST_ALERTED, report->alerts.count);
}

static void write_groups(Report *report) {
    static const Heading HEADINGS[] = {
        {N_("Concept"), false}, {N_("Students"), true}, {N_("Who, the weakest first"), false}};
    Page *page = &report->page;
    if (!report->groups.count)
        return;
    page_element(page, "h2", "%s", _("Groups who need the same thing"));
    page_table(page, HEADINGS, COUNT_OF(HEADINGS));
    for (int g = 0; g < MIN(report->groups.count, MOST_GROUPS); g++) {
        const NeedGroup *group = &report->groups.items[g];
        page_markup(page, "\n<tr>");
        page_element(page, "td class=name", "%s", report->log->concepts.text[group->concept]);
        page_number(page, "%.0f", group->count);
        page_markup(page, "<td>");
        for (int i = 0; i < group->count; i++) {
            page_markup(page, "%s", i ? ", " : "");
            page_student(page, group->students[i]);
        }
        page_markup(page, "</td>");
    }
    page_table_end(page);
}

static int most_studied_first(const void *left, const void *right) {
    const ConceptSummary *a = left, *b = right;
    return a->students != b->students ? b->students - a->students : a->concept - b->concept;
}

static void write_heat_row(Report *report, int student, const ConceptSummary *columns, int count) {
    Page *page = &report->page;
    begin_student_row(page, student);
    page_number(page, "%.0f", 100 * report->mastery.overall[student]);
    for (int i = 0; i < count; i++) {
        const Mastery *cell = mastery_cell(&report->mastery, student, columns[i].concept);
        if (!cell) {
            page_markup(page, "<td class=u>·");
            continue;
        }
        page_markup(page, "<td class=%s><b>%.0f</b>", page_level_class(cell->level),
                    100 * cell->mastery);
        if (!isnan(cell->low))
            page_markup(page, "<sub>%.0f–%.0f</sub>", 100 * cell->low, 100 * cell->high);
        page_markup(page, "<sub>%g/%g</sub>", cell->points, cell->possible);
    }
}

static void write_heat_map(Report *report) {
    Page *page = &report->page;
    int all = report->summary.concept_count, count = MIN(all, MOST_COLUMNS);
    ConceptSummary *columns =
        arena_copy(&page->arena, report->summary.concepts, all * sizeof *columns);
    if (!columns)
        return;
    page_element(page, "h2", "%s", _("Every student"));
    page_element(page, "p class=note", "%s",
                 _("Mastery in percent, with its range and the marks in small type. A dot is a "
                   "concept not seen yet."));
    page_legend(page);
    if (all > count) {
        qsort(columns, all, sizeof *columns, most_studied_first);
        page_element(page, "p class=note",
                     _("The %d most studied of %d concepts; 'ktlab mastery' lists them all."),
                     count, all);
    }
    page_markup(page, "<table class=heat><thead><tr>");
    page_element(page, "th", "%s", _("Student"));
    for (int i = -1; i < count; i++) {
        page_markup(page, "<th>");
        page_element(page, "span", "%s",
                     i < 0 ? _("Overall") : report->log->concepts.text[columns[i].concept]);
    }
    page_markup(page, "</thead><tbody>");
    for (int i = 0; i < report->summary.student_count; i++)
        write_heat_row(report, report->summary.students[i], columns, count);
    page_table_end(page);
}

static void write_reliability(Report *report) {
    static const Heading HEADINGS[] = {{N_("Test"), false},
                                       {N_("Students"), true},
                                       {N_("Questions"), true},
                                       {N_("Reliability (Cronbach's alpha)"), true}};
    Page *page = &report->page;
    bool estimated = false;
    page_table(page, HEADINGS, COUNT_OF(HEADINGS));
    for (int i = 0; i < report->analysis.test_count; i++) {
        const Reliability *test = &report->analysis.tests[i];
        page_markup(page, "\n<tr>");
        page_element(page, "td", "%s",
                     test->assessment < 0 ? report->log->name
                                          : report->log->assessments[test->assessment].name);
        page_number(page, "%.0f", test->students);
        page_number(page, "%.0f", test->questions);
        page_number(page, test->complete ? "%.2f" : "≈ %.2f", test->alpha);
        estimated |= !test->complete && !isnan(test->alpha);
    }
    page_table_end(page);
    if (estimated)
        page_element(page, "p class=note", "%s",
                     _("≈ marks an estimate, as not every student answered every question."));
}

static void write_question(Report *report, int question) {
    Page *page = &report->page;
    const Item *item = &report->analysis.items[question];
    Buffer flags = {0};
    item_flags_text(item->flags, false, &flags);
    page_markup(page, "\n<tr>");
    page_question(page, question);
    page_number(page, "%.0f", item->students);
    page_number(page, "%.0f%%", 100 * item->facility);
    page_number(page, "%.2f", item->discrimination);
    page_number(page, "%+.1f", item->difficulty);
    page_cell(page, &flags);
}

/* Flagged questions first, and of those the ones that strong students miss. */
static int most_suspect_first(const void *left, const void *right, void *items) {
    int i = *(const int *)left, k = *(const int *)right;
    const Item *a = (const Item *)items + i, *b = (const Item *)items + k;
    if (a->flags != b->flags)
        return (int)b->flags - (int)a->flags;
    return a->students != b->students ? b->students - a->students : i - k;
}

static void write_questions(Report *report) {
    static const Heading HEADINGS[] = {{N_("Question"), false},  {N_("Students"), true},
                                       {N_("Facility"), true},   {N_("Discrimination"), true},
                                       {N_("Difficulty"), true}, {N_("Flags"), false}};
    Page *page = &report->page;
    Item *items = report->analysis.items;
    int *order = ARENA_NEW(&page->arena, int, report->log->questions.count), count = 0, flagged = 0;
    for (int q = 0; order && q < report->log->questions.count; q++) {
        flagged += items[q].flags != 0;
        if (items[q].students)
            order[count++] = q;
    }
    page_element(page, "h2", "%s", _("Questions"));
    write_reliability(report);
    chart_items(page, items, report->log->questions.count);
    page_element(page, "p class=note", "%s",
                 _("Facility is the share of marks won. Discrimination is high when the students "
                   "who do well elsewhere also do well here. Flagged questions are orange."));
    if (count > MOST_QUESTIONS) {
        qsort_r(order, count, sizeof *order, most_suspect_first, items);
        page_element(page, "p class=note",
                     _("%d of %d questions are flagged; 'ktlab class questions' lists them all."),
                     flagged, count);
        count = MIN(flagged, MOST_QUESTIONS);
    }
    if (count)
        page_table(page, HEADINGS, COUNT_OF(HEADINGS));
    for (int i = 0; i < count; i++)
        write_question(report, order[i]);
    if (count)
        page_table_end(page);
}

bool report_class(Insight *insight, const char *class_name, FILE *out, Progress *progress,
                  Error *error) {
    Report report = {.page = {.out = out, .insight = insight}, .log = insight->log};
    Arena *arena = &report.page.arena;
    const char *heading =
        class_name ? arena_printf(arena, _("Class report: %s"), class_name) : _("Class report");
    TestResults results;
    bool ok = items_analyse(report.log, class_name, arena, &report.analysis, progress, error) &&
              mastery_of_class(insight, class_name, arena, &report.mastery, progress, error) &&
              class_summarise(&report.mastery, class_name, arena, &report.summary, error) &&
              groups_form(&report.mastery, report.summary.students, report.summary.student_count,
                          arena, &report.groups, error) &&
              tests_mark(report.log, arena, &results, error) &&
              alerts_raise(&results, class_name, false, arena, &report.alerts, progress, error);
    if (ok) {
        page_begin(&report.page, heading);
        write_figures(&report);
        write_concepts(&report);
        write_alerts(&report);
        write_groups(&report);
        write_heat_map(&report);
        write_questions(&report);
    }
    return page_end(&report.page, ok, error);
}
