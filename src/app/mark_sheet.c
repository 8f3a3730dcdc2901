#include "app/mark_sheet.h"

#include "base/system.h"
#include "store/edits.h"
#include "store/pseudonyms.h"

#include <stdlib.h>

typedef struct {
    MarkSheet *sheet;
    int *row, *column; /* by the catalog's student, and question; a column may be -1 */
} SheetFilling;

static int by_class_and_id(const void *left, const void *right, void *context) {
    const Catalog *catalog = context;
    int a = *(const int *)left, b = *(const int *)right;
    const char *first = catalog->students.items[a].group,
               *second = catalog->students.items[b].group;
    int order = compare_naturally(first ? first : "", second ? second : "");
    const char *id = catalog->student_ids.text[a], *other = catalog->student_ids.text[b];
    bool numbered = strpbrk(id, "0123456789"), other_numbered = strpbrk(other, "0123456789");
    if (order || numbered != other_numbered)
        return order ? order : other_numbered - numbered;
    return numbered ? compare_naturally(id, other) : a - b; /* names keep the register's order */
}

static bool lay_out(SheetFilling *filling, int test) {
    MarkSheet *sheet = filling->sheet;
    Catalog *catalog = &sheet->catalog;
    Arena *arena = &catalog->storage;
    int rows = sheet->student_count = catalog->student_ids.count;
    sheet->students = ARENA_NEW(arena, int, rows);
    sheet->questions = ARENA_NEW(arena, int, catalog->questions.count);
    sheet->full_marks = ARENA_NEW(arena, double, catalog->questions.count);
    sheet->absent = ARENA_NEW(arena, bool, rows);
    filling->row = ARENA_NEW(arena, int, rows);
    filling->column = ARENA_NEW(arena, int, catalog->questions.count);
    if (arena->failed)
        return false;
    for (int s = 0; s < rows; s++)
        sheet->students[s] = s;
    qsort_r(sheet->students, rows, sizeof(int), by_class_and_id, catalog);
    for (int row = 0; row < rows; row++)
        filling->row[sheet->students[row]] = row;
    for (int q = 0; q < catalog->question_ids.count; q++) {
        filling->column[q] =
            catalog->questions.items[q].assessment == test ? sheet->question_count : -1;
        sheet->full_marks[sheet->question_count] = catalog->questions.items[q].full_marks;
        sheet->questions[sheet->question_count] = q;
        sheet->question_count += filling->column[q] >= 0;
    }
    for (size_t i = 0; i < catalog->roll.count; i++)
        sheet->absent[filling->row[catalog->roll.items[i].student]] |=
            catalog->roll.items[i].assessment == test;
    size_t cells = (size_t)rows * sheet->question_count;
    sheet->cells = ARENA_NEW(arena, Response, cells);
    for (size_t i = 0; sheet->cells && i < cells; i++)
        sheet->cells[i].question = -1;
    return sheet->cells;
}

static bool fill_cell(void *context, const Response *response, Error *error) {
    const SheetFilling *filling = context;
    MarkSheet *sheet = filling->sheet;
    int student, question;
    if (!responses_locate(&sheet->catalog, response, &student, &question, error))
        return false;
    int column = filling->column[question];
    if (column < 0)
        return true;
    *mark_sheet_cell(sheet, filling->row[student], column) = *response;
    if (!(sheet->full_marks[column] > 0) && response->maximum > 0)
        sheet->full_marks[column] = response->maximum;
    return true;
}

static bool load(Workspace *workspace, const char *dataset, const char *test, bool pseudonyms,
                 MarkSheet *sheet, Error *error) {
    Catalog *catalog = &sheet->catalog;
    SheetFilling filling = {.sheet = sheet};
    int number;
    return datasets_find(workspace, dataset, &catalog->storage, &sheet->dataset, error) &&
           edits_find_test(workspace, sheet->dataset.id, test, &number, error) &&
           catalog_load(workspace, sheet->dataset.id, catalog, error) &&
           (!pseudonyms || pseudonyms_catalog(workspace, catalog, error)) &&
           (lay_out(&filling, catalog_assessment_numbered(catalog, number)) ||
            error_memory(error)) &&
           responses_scan(workspace, sheet->dataset.id, fill_cell, &filling, NULL, error);
}

bool mark_sheet_load(Workspace *workspace, const char *dataset, const char *test, bool pseudonyms,
                     MarkSheet *sheet, Error *error) {
    *sheet = (MarkSheet){0};
    return workspace_begin_read(workspace, error) &&
           workspace_end(workspace, load(workspace, dataset, test, pseudonyms, sheet, error),
                         error);
}

void mark_sheet_free(MarkSheet *sheet) {
    catalog_free(&sheet->catalog);
    *sheet = (MarkSheet){0};
}

double mark_sheet_points(const MarkSheet *sheet, int row, int column) {
    const Response *cell = mark_sheet_cell(sheet, row, column);
    double full = mark_sheet_full_marks(sheet, column);
    return cell->question < 0 ? NAN : isnan(cell->points) ? cell->correct * full : cell->points;
}

double mark_sheet_total(const MarkSheet *sheet, int row) {
    double total = NAN;
    for (int column = 0; column < sheet->question_count; column++) {
        double points = mark_sheet_points(sheet, row, column);
        total = isnan(total) ? points : isnan(points) ? total : total + points;
    }
    return total;
}

static void add_points(Table *table, double points) {
    if (points == floor(points) && fabs(points) < 1e15)
        table_integer(table, (int64_t)points);
    else
        table_real(table, points);
}

void mark_sheet_table(const MarkSheet *sheet, Table *table) {
    const Catalog *catalog = &sheet->catalog;
    table_columns(table, (Column[]){{"student", 0}, {"name", 0}, {"class", 0}}, 3);
    for (int column = 0; column < sheet->question_count; column++)
        table_column_copied(table, catalog_label(catalog, sheet->questions[column]), 2);
    table_columns(table, &(Column){"total", 2}, 1);
    for (int row = 0; row < sheet->student_count; row++) {
        int s = sheet->students[row];
        table_text(table, catalog->student_ids.text[s]);
        table_text(table, catalog->students.items[s].name);
        table_text(table, catalog->students.items[s].group);
        for (int column = 0; column < sheet->question_count; column++)
            add_points(table, mark_sheet_points(sheet, row, column));
        add_points(table, mark_sheet_total(sheet, row));
    }
}
