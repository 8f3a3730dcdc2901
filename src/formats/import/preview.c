#include "formats/import/preview.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "formats/export/listing.h"

enum { SHOWN_STUDENTS = 100, SHOWN_QUESTIONS = 200 };

typedef enum { ABOUT_CONCEPTS, ABOUT_KEY, ABOUT_MAXIMUM, ABOUT_COUNT } About;

static bool is_shown(const Intake *intake, int question) {
    return question < SHOWN_QUESTIONS && intake->catalog.questions.items[question].assessment == 0;
}

void preview_add(Intake *intake, const Response *response) {
    if (response->student < SHOWN_STUDENTS && is_shown(intake, response->question) &&
        !ARRAY_PUSH(intake->shown, *response))
        intake->report->grid.failed = true;
}

static const char *describe(Intake *intake, About about, int question) {
    const CatalogQuestion *entry = &intake->catalog.questions.items[question];
    Buffer *text = &intake->id;
    buffer_truncate(text, 0);
    if (about == ABOUT_CONCEPTS)
        listing_add_concepts(text, &intake->catalog, question);
    else if (about == ABOUT_KEY && entry->answer)
        buffer_add_text(text, entry->answer);
    else if (about == ABOUT_MAXIMUM && entry->full_marks)
        buffer_printf(text, "%g", entry->full_marks);
    return buffer_text(text);
}

static void add_about(Intake *intake, About about, int questions) {
    static const char *const LABELS[] = {N_("Concepts"), N_("Answer key"), N_("Full marks")};
    Table *grid = &intake->report->grid;
    bool any = false;
    for (int q = 0; q < questions; q++)
        any |= is_shown(intake, q) && *describe(intake, about, q);
    for (int i = 0; any && i < PREVIEW_QUESTIONS; i++)
        table_text(grid, i == PREVIEW_STUDENT ? _(LABELS[about]) : NULL);
    for (int q = 0; any && q < questions; q++)
        if (is_shown(intake, q))
            table_text(grid, describe(intake, about, q));
}

static double points_of(const Response *response) {
    return isnan(response->points) ? response->correct : response->points;
}

/* A choice stands before its points, and a blank is 0 in brackets. */
static void add_student(Intake *intake, int student, const Response **cells, int questions) {
    const Catalog *catalog = &intake->catalog;
    Table *grid = &intake->report->grid;
    Buffer *text = &intake->id;
    double total = NAN;
    for (int q = 0; q < questions; q++)
        if (cells[q])
            total = (isnan(total) ? 0 : total) + points_of(cells[q]);
    table_text(grid, catalog->student_ids.text[student]);
    table_text(grid, catalog->students.items[student].name);
    table_text(grid, catalog->students.items[student].group);
    buffer_truncate(text, 0);
    buffer_printf(text, "%g", total);
    table_text(grid, isnan(total) ? NULL : buffer_text(text));
    for (int q = 0; q < questions; q++) {
        const Response *cell = cells[q];
        buffer_truncate(text, 0);
        if (cell && cell->choice >= 0)
            buffer_printf(text, "%s ", catalog->choices.text[cell->choice]);
        if (cell)
            buffer_printf(text, cell->blank ? "(%g)" : "%g", points_of(cell));
        if (is_shown(intake, q))
            table_text(grid, cell ? buffer_text(text) : NULL);
    }
}

bool preview_fill(Intake *intake) {
    static const Column LEAD[] = {{"student", 0}, {"name", 0}, {"class", 0}, {"total", 0}};
    const Catalog *catalog = &intake->catalog;
    ImportReport *report = intake->report;
    if (!intake->shown.count)
        return true;
    int students = MIN(catalog->student_ids.count, SHOWN_STUDENTS);
    int questions = MIN(catalog->question_ids.count, SHOWN_QUESTIONS);
    size_t scope = strlen(catalog->assessment_names.text[0]) + strlen(SCOPE_SEPARATOR);
    const Response **cells =
        ARENA_NEW(&intake->file_storage, const Response *, (size_t)students *questions);
    if (!cells)
        return error_memory(intake->error);
    for (size_t i = 0; i < intake->shown.count; i++) {
        const Response *response = &intake->shown.items[i];
        cells[response->student * questions + response->question] = response;
    }
    table_columns(&report->grid, LEAD, COUNT_OF(LEAD));
    for (int q = 0; q < questions; q++) {
        const char *id = catalog->question_ids.text[q];
        if (is_shown(intake, q))
            table_column_copied(&report->grid, id + strnlen(id, scope), 0);
    }
    for (int about = 0; about < ABOUT_COUNT; about++)
        add_about(intake, about, questions);
    for (int s = 0; s < students; s++)
        add_student(intake, s, cells + (size_t)s * questions, questions);
    return buffer_ok(&intake->id, intake->error) && table_finish(&report->grid, intake->error);
}
