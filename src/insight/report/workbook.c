/* The heat map as .xlsx. Names are written as strings, which a spreadsheet never runs. */
#include "base/i18n.h"
#include "base/table_xlsx.h"
#include "insight/class/summary.h"
#include "insight/report/report.h"

#include <math.h>
#include <xlsxwriter.h>

enum { NAME_COLUMNS = 3, WEAK_COLOUR = 0xF3A76F, SECURE_COLOUR = 0x92BFE4 };

typedef struct {
    const ClassMastery *mastery;
    lxw_worksheet *levels, *answers;
    lxw_format *heading, *percent[LEVEL_UNSEEN];
    Buffer text;
    lxw_error status; /* the first failure */
} Book;

static void check(Book *book, lxw_error status) {
    book->status = book->status ? book->status : status;
}

static void write_on_both(Book *book, int row, int column, const char *text) {
    lxw_format *format = row ? NULL : book->heading;
    text = xlsx_escaped(text, &book->text);
    check(book, worksheet_write_string(book->levels, row, column, text, format));
    check(book, worksheet_write_string(book->answers, row, column, text, format));
}

static bool prepare(Book *book, lxw_workbook *workbook) {
    book->levels = workbook_add_worksheet(workbook, _("Mastery"));
    book->answers = workbook_add_worksheet(workbook, _("Answers"));
    book->heading = workbook_add_format(workbook);
    if (!book->levels || !book->answers || !book->heading)
        return false;
    format_set_bold(book->heading);
    format_set_text_wrap(book->heading);
    for (int level = 0; level < LEVEL_UNSEEN; level++) {
        if (!(book->percent[level] = workbook_add_format(workbook)))
            return false;
        format_set_num_format(book->percent[level], "0%");
    }
    format_set_bg_color(book->percent[LEVEL_WEAK], WEAK_COLOUR);
    format_set_bg_color(book->percent[LEVEL_SECURE], SECURE_COLOUR);
    return true;
}

static void write_headings(Book *book) {
    const Names *concepts = &book->mastery->log->concepts;
    lxw_worksheet *sheets[] = {book->levels, book->answers};
    for (int i = 0; i < COUNT_OF(sheets); i++) {
        worksheet_freeze_panes(sheets[i], 1, NAME_COLUMNS);
        check(book,
              worksheet_set_column(sheets[i], 0, NAME_COLUMNS + concepts->count - 1, 14, NULL));
    }
    write_on_both(book, 0, 0, _("Student"));
    write_on_both(book, 0, 1, _("Student name"));
    write_on_both(book, 0, 2, _("Class"));
    for (int c = 0; c < concepts->count; c++)
        write_on_both(book, 0, NAME_COLUMNS + c, concepts->text[c]);
}

static void write_student(Book *book, int row, int student) {
    const ClassMastery *mastery = book->mastery;
    write_on_both(book, row, 0, mastery->log->students.text[student]);
    write_on_both(book, row, 1, mastery->log->student_name[student]);
    write_on_both(book, row, 2, mastery->log->student_group[student]);
    for (size_t k = mastery->first[student]; k < mastery->first[student + 1]; k++) {
        const Mastery *cell = &mastery->cells[k];
        int column = NAME_COLUMNS + cell->concept;
        check(book,
              worksheet_write_number(book->levels, row, column, round(1e4 * cell->mastery) / 1e4,
                                     book->percent[mastery_level(cell->mastery)]));
        check(book, worksheet_write_number(book->answers, row, column, cell->answers, NULL));
    }
}

static bool write_book(Book *book, const int *students, int count, const char *path,
                       Progress *progress, Error *error) {
    lxw_workbook *workbook = workbook_new_opt(path, &(lxw_workbook_options){.constant_memory = 1});
    if (!workbook)
        return error_memory(error);
    bool ok = prepare(book, workbook) || error_memory(error);
    if (ok)
        write_headings(book);
    progress_begin(progress, _("Writing the workbook"), count);
    for (int i = 0; ok && i < count; i++) {
        write_student(book, i + 1, students[i]);
        ok = progress_update(progress, i, error);
    }
    check(book, workbook_close(workbook));
    return ok &&
           (!book->status ||
            error_set(error, _("cannot write the workbook: %s"), lxw_strerror(book->status))) &&
           xlsx_check(path, error);
}

bool report_workbook(const ClassMastery *mastery, const char *class_name, const char *path,
                     Progress *progress, Error *error) {
    enum { MOST_STUDENTS = XLSX_MOST_ROWS - 1, MOST_CONCEPTS = XLSX_MOST_COLUMNS - NAME_COLUMNS };
    Arena arena = {0};
    Book book = {.mastery = mastery};
    int *students, count;
    bool ok = class_members(mastery->log, class_name, &arena, &students, &count, error) &&
              ((count <= MOST_STUDENTS && mastery->log->concepts.count <= MOST_CONCEPTS) ||
               error_set(error, _("a workbook holds at most %d students and %d concepts; use CSV"),
                         MOST_STUDENTS, MOST_CONCEPTS)) &&
              write_book(&book, students, count, path, progress, error) &&
              buffer_ok(&book.text, error);
    buffer_free(&book.text);
    arena_free(&arena);
    return ok;
}
