/* pyKT's CSV: a row for each student, or for each piece of a long sequence, with lists in cells. */
#include "base/i18n.h"
#include "base/system.h"
#include "formats/layouts/layout.h"

#include <string.h>

enum { LIST_COUNT = 7 };

static const char *const LISTS[LIST_COUNT] = {"questions", "concepts",    "responses", "timestamps",
                                              "isrepeat",  "selectmasks", "usetimes"};

static bool starts_at(Intake *intake, int row) {
    const Row *header = &intake->head[row];
    return columns_named(header, "uid") >= 0 && columns_named(header, "responses") >= 0 &&
           columns_named(header, "questions|concepts") >= 0;
}

static bool split_list(const char *cell, Arena *arena, Row *list) {
    *list = (Row){0};
    bool bracketed = *cell == '['; /* as Python prints a list */
    if (value_is_missing(cell) || !strcmp(cell, "[]"))
        return true;
    size_t count = 1;
    for (const char *at = cell; *at; at++)
        count += *at == ',';
    char *rest =
        arena_copy(arena, cell + bracketed, bracketed ? strcspn(cell + 1, "]") : strlen(cell));
    list->cell = ARENA_NEW(arena, const char *, count);
    while (!arena->failed && rest) {
        rest += strspn(rest, " ");
        list->cell[list->count++] = split_off(&rest, ",");
    }
    return !arena->failed;
}

static bool read_rows(Intake *intake, Arena *arena) {
    const Row *header = &intake->head[intake->header];
    int at[LIST_COUNT];
    for (int i = 0; i < LIST_COUNT; i++)
        at[i] = intake_use(intake, columns_named(header, LISTS[i]));
    Columns columns;
    layout_student_columns(intake, header, &columns);
    intake_note_columns(intake, header, &columns);
    intake_pass_header(intake);
    for (Row row; intake_next(intake, &row); arena_reset(arena)) {
        if (!strpbrk(row_cell(&row, at[2]), "0123456789") &&
            !layout_names_student(&columns, &row)) {
            intake_skip(intake, &row);
            continue;
        }
        Row lists[LIST_COUNT];
        for (int i = 0; i < LIST_COUNT; i++)
            if (!split_list(row_cell(&row, at[i]), arena, &lists[i]))
                return error_memory(intake->error);
        if (!intake_check_width(intake, &row, header->count))
            return false;
        int before = intake->last_student;
        int student = intake_row_student(intake, &columns, &row, false);
        Sequence sequence = {lists[0], lists[1], lists[2], lists[3],
                             lists[4], lists[5], lists[6], true};
        if (!sequence_read(intake, student, &sequence, student == before))
            return false;
    }
    return true;
}

static bool read_pykt(Intake *intake) {
    if (columns_named(&intake->head[intake->header], "orirow") >= 0)
        return error_set(intake->error, _("pyKT made this file for scoring, and it repeats "
                                          "answers; import test.csv instead"));
    Arena arena = {0};
    bool ok = read_rows(intake, &arena);
    arena_free(&arena);
    return ok;
}

const Layout PYKT_LAYOUT = {"pykt", starts_at, read_pykt, false};
