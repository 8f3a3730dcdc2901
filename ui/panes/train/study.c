#include "ui/panes/train/study.h"

enum { MOST_LISTED_COLUMNS = 24 };

void study_release(void *result) {
    for (int i = 0; i < STUDY_TABLES; i++)
        table_free(&((StudyResult *)result)->tables[i]);
}

bool study_finish(StudyResult *result, Error *error) {
    for (int i = 0; i < STUDY_TABLES; i++)
        if (!table_finish(&result->tables[i], error))
            return false;
    return true;
}

int64_t study_stamp(const Run *run) {
    return run ? 16 * run->id + 8 * !isnan(run->test.log_loss) + 4 * (run->state == RUN_FAILED) +
                     2 * (run->state == RUN_DONE) + run->stale
               : 0;
}

StudyRequest study_request(const char *first, const char *second, bool validation, int64_t stamp) {
    StudyRequest request = {.validation = validation, .stamp = stamp};
    snprintf(request.names[0], STUDY_NAME_SIZE, "%s", first ? first : "");
    snprintf(request.names[1], STUDY_NAME_SIZE, "%s", second ? second : "");
    return request;
}

bool study_draw_until_ready(App *app, Study *study, const DerivedType *type,
                            const StudyRequest *request, void (*show)(List *list, Table *tables),
                            Rect area) {
    bool changed = derived_update(app, &study->derived, type, NULL, request);
    StudyResult *result = study->derived.shown;
    study->tables = result ? result->tables : NULL;
    if (changed && result && show)
        show(&study->list, result->tables);
    if (result)
        return true;
    Rect inside = draw_box(area, NULL, false);
    if (type->source == DERIVED_FROM_WORKSPACE || shared_draw_until_log(app, inside))
        derived_draw_until_shown(&study->derived, inside);
    return false;
}

void study_draw_absent(Study *study, Rect area, const char *heading, const char *advice) {
    study->tables = NULL;
    draw_empty(draw_box(area, NULL, false), heading, advice);
}

static double number_at(const Table *table, int row, int column) {
    const Cell *cell = table_cell(table, row, column);
    return cell->kind == CELL_REAL ? cell->real : NAN;
}

Series study_series(const Table *table, int x_column, int y_column, Arena *arena) {
    int count = (int)table_rows(table);
    double *x = ARENA_NEW(arena, double, count), *y = ARENA_NEW(arena, double, count);
    if (arena->failed)
        return (Series){0};
    for (int row = 0; row < count; row++) {
        x[row] = x_column < 0 ? row + 1 : number_at(table, row, x_column);
        y[row] = number_at(table, row, y_column);
    }
    return (Series){.x = x, .y = y, .count = count};
}

void study_list_columns(List *list, const Table *table, const char *const titles[][2]) {
    const char *found[MOST_LISTED_COLUMNS] = {0};
    for (int column = 0; column < table->column_count; column++)
        for (int i = 0; titles[i][0]; i++)
            if (!strcmp(table->columns[column].key, titles[i][0]))
                found[column] = titles[i][1];
    list_set_table(list, table, found);
}

void study_draw_note(Rect box, bool validation, const char *protocol) {
    char note[128];
    snprintf(note, sizeof note, validation ? _("validation, %s") : _("test fold, %s"), protocol);
    draw_box_note(box, note);
}

void study_free(Study *study) {
    list_free(&study->list);
    derived_free(&study->derived);
}
