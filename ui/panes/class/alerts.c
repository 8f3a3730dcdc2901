/* The alerts, each with its evidence. */
#include "insight/class/alerts.h"

#include "ui/panes/class/class.h"

enum { WIDEST_NAME = 22, WIDEST_CLASS = 10, ROOM_FOR_REASON = 140 };

typedef struct {
    DerivedResult head;
    Alerts alerts;
} ShownAlerts;

static bool look(void *result, Progress *progress, Error *error) {
    ShownAlerts *shown = result;
    return alerts_raise(&((const MarkedTests *)shown->head.basis)->tests,
                        choice_of(result)->class_name, choice_of(result)->every_alert,
                        &shown->head.arena, &shown->alerts, progress, error);
}

const DerivedType ALERTS_TYPE = {N_("Looking for alerts"), DERIVED_FROM_BASIS, sizeof(ShownAlerts),
                                 sizeof(ClassChoice), .work = look};

static const ShownAlerts *alerts_of(const void *pane) {
    return ((const ClassPane *)pane)->steps[STEP_ALERTS].shown;
}

int alerts_question(const ClassPane *pane, int *likely_key) {
    int row = list_row(&pane->lists[VIEW_ALERTS]);
    *likely_key = row < 0 ? -1 : alerts_of(pane)->alerts.items[row].choice;
    return row < 0 ? -1 : alerts_of(pane)->alerts.items[row].question;
}

enum { KIND, WHO, CLASS, SUBJECT, FIGURES, COLUMN_COUNT };

/* The reason, in a few cells. */
static void add_figures(const Alert *alert, Buffer *out) {
    double share = 100 * alert->points / alert->maximum;
    if (alert->kind == ALERT_BEHIND || alert->kind == ALERT_CLASS_BEHIND)
        buffer_printf(out, "%.0f%%", share);
    else if (isnan(alert->other) || alert->kind == ALERT_GAP || alert->kind == ALERT_STUCK ||
             alert->kind == ALERT_ONE_STRENGTH)
        add_marks(out, alert->points, alert->maximum);
    else
        buffer_printf(out, "%.0f%% %s %.0f%%", 100 * alert->other, glyph("→", "->"), share);
}

static void text(void *context, int row, int column, Buffer *out) {
    const ClassPane *pane = context;
    const Log *log = alerts_of(pane)->head.log;
    const Alert *alert = &alerts_of(pane)->alerts.items[row];
    bool personal = alert->student >= 0 || alert->absence;
    if (column == KIND)
        buffer_add_text(out, alert_name(alert->kind));
    else if (column == WHO && alert->absence)
        add_absentee(pane->app, log, alert->absence, out);
    else if (column == WHO && personal)
        shared_add_student_name(pane->app, log, alert->student, out);
    else if (column == WHO)
        buffer_add_text(out, alert_who(alert));
    else if (column == CLASS)
        buffer_add_text(out, personal ? alert->class_name : "");
    else if (column == SUBJECT && alert->kind == ALERT_NEW)
        buffer_add_text(out, log->assessments[alert->test].name);
    else if (column == SUBJECT)
        alert_add_subject(log, alert, out);
    else if (pane->columns[VIEW_ALERTS][FIGURES].width)
        add_figures(alert, out);
    else
        alert_reason(log, alert, out);
}

static Style style(void *context, int row, int column) {
    AlertKind kind = alerts_of(context)->alerts.items[row].kind;
    if (column != KIND)
        return column == CLASS ? STYLE_DIM : STYLE_PLAIN;
    return kind <= ALERT_ABSENT ? STYLE_BAD | STYLE_BOLD
           : kind < ALERT_NEW   ? STYLE_WARN
           : kind == ALERT_NEW  ? STYLE_INFO
                                : STYLE_GOOD;
}

static void bind(ClassPane *pane) {
    static const ListColumn COLUMNS[COLUMN_COUNT] = {{N_("alert"), 12, false},
                                                     {N_("who"), 0, false},
                                                     {N_("class"), 0, false},
                                                     {N_("about"), 0, false},
                                                     {N_("why"), 0, false}};
    const ShownAlerts *shown = alerts_of(pane);
    ListColumn *columns = memcpy(pane->columns[VIEW_ALERTS], COLUMNS, sizeof COLUMNS);
    if (shown) {
        const Log *log = shown->head.log;
        columns[CLASS].width =
            width_of_texts(log->student_group, log->students.count, 1, WIDEST_CLASS);
        columns[WHO].width = MAX(width_of_students(pane->app, log, WIDEST_NAME), WIDEST_CLASS);
    }
    pane->lists[VIEW_ALERTS].empty = _("Nothing calls for an alert.");
    list_set(&pane->lists[VIEW_ALERTS],
             (ListSource){columns, COLUMN_COUNT, shown ? shown->alerts.count : 0, pane, text,
                          .style = style});
}

static void draw(ClassPane *pane, Rect area) {
    const ShownAlerts *shown = alerts_of(pane);
    List *list = &pane->lists[VIEW_ALERTS];
    bool roomy = area.width >= ROOM_FOR_REASON;
    pane->columns[VIEW_ALERTS][SUBJECT].width = roomy ? 20 : 0;
    pane->columns[VIEW_ALERTS][FIGURES].width = roomy ? 0 : 12;
    Buffer title = {0}, reason = {0};
    buffer_add_text(&title, _("The most urgent first"));
    if (shown->alerts.left_out)
        buffer_printf(&title, _("; f shows %d more"), shown->alerts.left_out);
    if (list->count)
        alert_reason(shown->head.log, &shown->alerts.items[list_row(list)], &reason);
    list_draw_noted(list, area, buffer_text(&title), pane->view == VIEW_ALERTS,
                    buffer_text(&reason), 2);
    buffer_free(&title);
    buffer_free(&reason);
}

static void open_row(ClassPane *pane, int row) {
    const Log *log = alerts_of(pane)->head.log;
    const Alert *alert = &alerts_of(pane)->alerts.items[row];
    if (alert->student >= 0 || alert->absence) {
        class_open_student(pane, log, alert->student, alert->concept);
    } else if (alert->concept >= 0) {
        pane->view = VIEW_PROGRESS;
        pane->sought = arena_text(&pane->kept, log->concepts.text[alert->concept]);
    } else {
        pane->view = alert->question >= 0 ? VIEW_LESSON : VIEW_RESULTS;
        pane->choice.every_question = alert->test < 0;
        if (alert->test >= 0)
            pane->choice.test_name = arena_text(&pane->kept, log->assessments[alert->test].name);
        if (alert->question >= 0)
            pane->sought = arena_text(&pane->kept, log->questions.text[alert->question]);
    }
}

const ClassView ALERTS_VIEW = {N_("Alerts"), STEP_ALERTS, OUTPUT_ALERTS, bind, draw, open_row};
