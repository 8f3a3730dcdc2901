/* A class list: the names, classes and folds of the students that the dataset has, by id. */
#include "base/i18n.h"
#include "formats/import/companions.h"
#include "formats/layouts/layout.h"

#include <string.h>

static bool find_header(Intake *intake, Columns *columns) {
    static const Role ROLES[] = {ROLE_STUDENT,    ROLE_NAME,    ROLE_CLASS, ROLE_FOLD,
                                 ROLE_GIVEN_NAME, ROLE_SURNAME, ROLE_COUNT};
    for (intake->header = 0; intake->header < intake->head_count; intake->header++) {
        const Row *header = &intake->head[intake->header];
        if (!companion_columns(intake, header, intake->list_map, ROLES, columns))
            continue;
        *intake->error = (Error){0};
        if (!columns_have(columns, ROLE_STUDENT))
            columns->at[ROLE_STUDENT] = columns_named(header, "id|编号");
        if (columns_identify_students(columns) && row_filled(header) > 1)
            return true;
    }
    intake->header = 0;
    if (*intake->error->message)
        return false;
    return error_set(intake->error, _("no column holds the students' ids; call that column "
                                      "'student', and the others 'name' and 'class'"));
}

bool class_list_read(Intake *intake) {
    Columns columns;
    if (!find_header(intake, &columns))
        return false;
    Catalog *catalog = &intake->catalog;
    int joined = 0;
    for (int role = 0; role < ROLE_COUNT; role++)
        intake_use(intake, columns.at[role]);
    intake_note_unread(intake);
    intake_pass_header(intake);
    for (Row row; intake_next(intake, &row);) {
        const char *id = columns_cell(&columns, &row, ROLE_STUDENT);
        int student = names_find(&catalog->student_ids, id);
        if (student < 0) { /* the responses name their students */
            student = names_find(&catalog->student_ids, columns_cell(&columns, &row, ROLE_NAME));
            if (student >= 0 && *id)
                row.cell[columns.at[ROLE_STUDENT]] = "";
        }
        if (student < 0)
            continue;
        bool first = intake->students.items[student].file != intake->file;
        if (first && *id && *columns_cell(&columns, &row, ROLE_NAME))
            catalog->students.items[student].name = NULL; /* the list has the last word */
        if (intake_row_student(intake, &columns, &row, false) < 0)
            return false;
        joined += first;
    }
    intake->line = 0;
    intake_note(intake, _("Students found in the class list: %d of the dataset's %d"), joined,
                catalog->student_ids.count);
    return joined || intake->cut ||
           error_set(intake->error, _("none of the class list's ids is a student of the dataset; "
                                      "write them as the responses do"));
}
