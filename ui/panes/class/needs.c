/* The weakest concepts, the students who are stuck or slipping, and groups with the same need. */
#include "ui/panes/class/class.h"

enum { MOST_ALERTS = 5000, NAMES_IN_A_ROW = 24, WIDEST_NAME = 18, WIDEST_CONCEPT = 24 };
enum { ROOM_FOR_REASON = 124 };

static const Overview *overview_of(const void *pane) {
    return ((const ClassPane *)pane)->overview.shown;
}

enum { CONCEPT_NAME, CONCEPT_MASTERY, CONCEPT_WEAK, CONCEPT_STUDENTS, CONCEPT_ANSWERS };
static const ListColumn CONCEPT_COLUMNS[] = {{N_("concept"), 0, false},
                                             {N_("mastery"), 14, true},
                                             {N_("weak"), 5, true},
                                             {N_("students"), 6, true},
                                             {N_("answers"), 8, true}};

static double concept_number(void *context, int row, int column) {
    const ConceptSummary *concept = &overview_of(context)->summary.concepts[row];
    return (double[]){[CONCEPT_MASTERY] = concept->mastery,
                      [CONCEPT_WEAK] = concept->weak_students,
                      [CONCEPT_STUDENTS] = concept->students,
                      [CONCEPT_ANSWERS] = (double)concept->answers}[column];
}

static void concept_text(void *context, int row, int column, Buffer *out) {
    const Overview *overview = overview_of(context);
    if (column == CONCEPT_NAME)
        buffer_add_text(out,
                        overview->head.log->concepts.text[overview->summary.concepts[row].concept]);
    else
        buffer_printf(out, "%.0f", concept_number(context, row, column));
}

static bool concept_draw(void *context, int row, int column, Rect cell) {
    if (column == CONCEPT_MASTERY)
        draw_chance(cell, concept_number(context, row, column));
    return column == CONCEPT_MASTERY;
}

enum { ALERT_STUDENT, ALERT_KIND, ALERT_CONCEPT, ALERT_MASTERY, ALERT_REASON };

static void alert_text(void *context, int row, int column, Buffer *out) {
    const ClassPane *pane = context;
    const Log *log = overview_of(pane)->head.log;
    const Alert *alert = &overview_of(pane)->summary.alerts[row];
    if (column == ALERT_STUDENT)
        shared_add_student_name(pane->app, log, alert->student, out);
    else if (column == ALERT_KIND)
        buffer_add_text(out, _(alert_kind_name(alert->kind)));
    else if (column == ALERT_CONCEPT)
        buffer_add_text(out, log->concepts.text[alert->cell->concept]);
    else if (column == ALERT_MASTERY)
        buffer_printf(out, "%d", percent(alert->cell->mastery));
    else
        alert_reason(alert, out);
}

static Style alert_style(void *context, int row, int column) {
    bool stuck = overview_of(context)->summary.alerts[row].kind == ALERT_STUCK;
    return column != ALERT_KIND ? STYLE_PLAIN : stuck ? STYLE_BAD : STYLE_WARN;
}

enum { GROUP_CONCEPT, GROUP_SIZE, GROUP_MEMBERS };
static const ListColumn GROUP_COLUMNS[] = {
    {N_("needs"), 18, false}, {N_("size"), 5, true}, {N_("students, weakest first"), 0, false}};

static void add_members(const ClassPane *pane, const NeedGroup *group, int most, Buffer *out) {
    for (int i = 0; i < MIN(group->count, most); i++) {
        buffer_add_text(out, i ? ", " : "");
        shared_add_student_name(pane->app, overview_of(pane)->head.log, group->students[i], out);
    }
    buffer_add_text(out, group->count > most ? ", ..." : "");
}

static void group_text(void *context, int row, int column, Buffer *out) {
    const Overview *overview = overview_of(context);
    const NeedGroup *group = &overview->summary.groups[row];
    if (column == GROUP_CONCEPT)
        buffer_add_text(out, overview->head.log->concepts.text[group->concept]);
    else if (column == GROUP_SIZE)
        buffer_printf(out, "%d", group->count);
    else
        add_members(context, group, NAMES_IN_A_ROW, out);
}

void needs_bind(ClassPane *pane) {
    const Overview *overview = pane->overview.shown;
    const ClassSummary *summary = overview ? &overview->summary : &(ClassSummary){0};
    ListColumn *columns = pane->alert_columns;
    int names = overview ? width_of_students(pane->app, overview->head.log, WIDEST_NAME) : 0;
    columns[ALERT_STUDENT] = (ListColumn){N_("student"), names, false};
    columns[ALERT_KIND] = (ListColumn){N_("state"), 8, false};
    columns[ALERT_CONCEPT] = (ListColumn){N_("concept"), 0, false};
    columns[ALERT_MASTERY] = (ListColumn){N_("mastery"), 3, true};
    columns[ALERT_REASON] = (ListColumn){N_("why"), 0, false};
    pane->open_group = -1;
    pane->lists[VIEW_CONCEPTS].empty = _("These questions have no concepts.");
    pane->lists[VIEW_ALERTS].empty = _("Nobody is stuck or slipping.");
    pane->lists[VIEW_GROUPS].empty = _("Nobody is weak at any concept.");
    list_set(&pane->lists[VIEW_CONCEPTS],
             (ListSource){CONCEPT_COLUMNS, COUNT_OF(CONCEPT_COLUMNS), summary->concept_count, pane,
                          concept_text, concept_number, .draw = concept_draw});
    list_set(&pane->lists[VIEW_ALERTS],
             (ListSource){columns, ALERT_REASON + 1, MIN(summary->alert_count, MOST_ALERTS), pane,
                          alert_text, .style = alert_style});
    list_set(&pane->lists[VIEW_GROUPS],
             (ListSource){GROUP_COLUMNS, COUNT_OF(GROUP_COLUMNS), summary->group_count, pane,
                          .text = group_text});
}

/* What there is no room for in the selected row. */
static void add_reading(const ClassPane *pane, int view, int row, Buffer *out) {
    const ClassSummary *summary = &overview_of(pane)->summary;
    if (view == VIEW_CONCEPTS) {
        buffer_printf(out, _("%d of the %d students who have met it are below %d%%."),
                      summary->concepts[row].weak_students, summary->concepts[row].students,
                      percent(MASTERY_WEAK));
    } else if (view == VIEW_ALERTS) {
        alert_reason(&summary->alerts[row], out);
    } else {
        buffer_printf(out, _("Their mastery averages %d%%: "),
                      percent(summary->groups[row].mastery));
        add_members(pane, &summary->groups[row], NAMES_IN_A_ROW, out);
    }
}

static const char *title_of(const ClassPane *pane, int view) {
    if (view == VIEW_ALERTS && overview_of(pane)->summary.alert_count > MOST_ALERTS)
        return _("Stuck or slipping: the most urgent; e exports all");
    return view == VIEW_CONCEPTS ? _("Weakest concepts")
           : view == VIEW_ALERTS ? _("Stuck or slipping")
                                 : _("Groups who need the same thing");
}

void needs_draw(ClassPane *pane, int view, Rect area) {
    List *list = &pane->lists[view];
    if (view == VIEW_CONCEPTS)
        list->source.column_count = area.width >= 76 ? CONCEPT_ANSWERS + 1 : CONCEPT_WEAK + 1;
    if (view == VIEW_ALERTS) {
        bool roomy = area.width >= ROOM_FOR_REASON;
        list->source.column_count = ALERT_REASON + roomy;
        pane->alert_columns[ALERT_CONCEPT].width = roomy ? WIDEST_CONCEPT : 0;
    }
    Buffer reading = {0};
    if (list->count)
        add_reading(pane, view, list_row(list), &reading);
    list_draw_noted(list, area, title_of(pane, view), pane->view == view, buffer_text(&reading), 2);
    buffer_free(&reading);
}

static void member_picked(App *app UNUSED, void *context, int index, const char *item UNUSED) {
    ClassPane *pane = context;
    if (pane->open_group < 0)
        return;
    const NeedGroup *group = &overview_of(pane)->summary.groups[pane->open_group];
    class_open_student(pane, group->students[index], group->concept);
}

static void offer_members(ClassPane *pane, int row) {
    const Overview *overview = overview_of(pane);
    const NeedGroup *group = &overview->summary.groups[row];
    Arena arena = {0};
    Buffer name = {0};
    const char **items = ARENA_NEW(&arena, const char *, group->count);
    for (int i = 0; items && i < group->count; i++) {
        buffer_truncate(&name, 0);
        shared_add_student_name(pane->app, overview->head.log, group->students[i], &name);
        items[i] = arena_printf(
            &arena, "%s\t%d%%", buffer_text(&name),
            percent(mastery_cell(overview->mastery, group->students[i], group->concept)->mastery));
    }
    pane->open_group = row;
    if (!arena.failed)
        dialog_pick(pane->app, overview->head.log->concepts.text[group->concept], items,
                    group->count, 0, member_picked, pane);
    buffer_free(&name);
    arena_free(&arena);
}

void needs_open(ClassPane *pane) {
    int row = list_row(&pane->lists[pane->view]);
    if (pane->view == VIEW_CONCEPTS) {
        heat_map_sort_by_concept(pane, overview_of(pane)->summary.concepts[row].concept);
        pane->view = VIEW_HEAT_MAP;
    } else if (pane->view == VIEW_ALERTS) {
        const Alert *alert = &overview_of(pane)->summary.alerts[row];
        class_open_student(pane, alert->student, alert->cell->concept);
    } else {
        offer_members(pane, row);
    }
}
