/* The tables that show mastery beside marks. */
#include "insight/class/alerts.h"
#include "insight/class/groups.h"
#include "insight/class/tables.h"
#include "insight/tables.h"

bool class_table_curves(const ClassQuery *query, Table *table, Error *error) {
    static const Column COLUMNS[] = {{"concept", 0},  {"class", 0}, {"assessment", 0}, {"date", 0},
                                     {"students", 0}, {"share", 4}, {"mastery", 4}};
    const Log *log = query->log;
    TestResults results;
    Curves curves;
    int *students, count;
    if (!class_members(log, query->class_name, query->arena, &students, &count, error) ||
        !tests_mark(log, query->arena, &results, error) ||
        !curves_trace(&results, query->insight, query->arena, &curves, query->progress, error))
        return false;
    int class = tests_class_named(&results, query->class_name);
    bool side_by_side = class == ALL_CLASSES && !query->together;
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (const ClassPoint *point = curves.points; point < curves.points + curves.count; point++) {
        if (point->concept == ALL_CONCEPTS ||
            (query->concept >= 0 && point->concept != query->concept) ||
            (side_by_side ? point->class == ALL_CLASSES : point->class != class))
            continue;
        cell_name(table, &log->concepts, point->concept);
        table_text(table, point->class == ALL_CLASSES ? NULL : results.classes[point->class]);
        cell_assessment(table, log, point->test);
        cell_date(table, point->time);
        table_integer(table, point->students);
        table_real(table, curve_share(point));
        table_real(table, point->mastery);
    }
    return true;
}

static void add_alert(Table *table, const ClassMastery *mastery, const Alert *alert) {
    const Log *log = mastery->log;
    const Mastery *cell = alert->student >= 0 && alert->concept >= 0
                              ? mastery_cell(mastery, alert->student, alert->concept)
                              : NULL;
    if (alert->student >= 0) {
        cell_student(table, log, alert->student);
    } else {
        table_text(table, alert->absence ? alert->absence->id : NULL);
        table_text(table, alert->absence ? alert->absence->name : NULL);
    }
    cell_name(table, &log->concepts, alert->concept);
    table_text(table, alert_id(alert->kind));
    if (cell) {
        table_real(table, cell->mastery);
        table_real(table, cell->change);
        table_integer(table, cell->answers);
    } else {
        table_real(table, alert->student >= 0 ? mastery->overall[alert->student] : NAN);
        table_text(table, NULL);
        table_text(table, NULL);
    }
    Buffer reason = {0};
    alert_reason(log, alert, &reason);
    cell_buffer(table, &reason);
    table_text(table, alert->class_name);
    cell_name(table, &log->questions, alert->question);
}

bool class_table_alerts(const ClassQuery *query, Table *table, Error *error) {
    static const Column COLUMNS[] = {{"student", 0}, {"name", 0},    {"concept", 0}, {"alert", 0},
                                     {"mastery", 4}, {"change", 4},  {"answers", 0}, {"reason", 0},
                                     {"class", 0},   {"question", 0}};
    TestResults results;
    Alerts alerts;
    ClassMastery mastery;
    if (!tests_mark(query->log, query->arena, &results, error) ||
        !alerts_raise(&results, query->class_name, query->every_alert, query->arena, &alerts,
                      query->progress, error) ||
        !mastery_of_class(query->insight, query->class_name, query->arena, &mastery,
                          query->progress, error))
        return false;
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int i = 0; i < alerts.count; i++)
        add_alert(table, &mastery, &alerts.items[i]);
    return true;
}

bool class_table_groups(const ClassQuery *query, Table *table, Error *error) {
    static const Column COLUMNS[] = {{"concept", 0}, {"size", 0},  {"student", 0}, {"name", 0},
                                     {"mastery", 4}, {"class", 0}, {"group", 0}};
    ClassMastery mastery;
    NeedGroups groups;
    int *students, count;
    if (!class_members(query->log, query->class_name, query->arena, &students, &count, error) ||
        !mastery_of_students(query->insight, students, count, query->arena, &mastery,
                             query->progress, error) ||
        !groups_form(&mastery, students, count, query->arena, &groups, error))
        return false;
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int number = 0; number < groups.count; number++) {
        const NeedGroup *group = &groups.items[number];
        for (int i = 0; i < group->count; i++) {
            cell_name(table, &query->log->concepts, group->concept);
            table_integer(table, group->count);
            cell_student(table, query->log, group->students[i]);
            table_real(table, mastery_cell(&mastery, group->students[i], group->concept)->mastery);
            table_text(table, group->class_name);
            table_integer(table, number + 1);
        }
    }
    return true;
}
