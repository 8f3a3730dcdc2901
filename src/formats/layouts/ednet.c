/* EdNet KT1: a file for each student, whose choices are marked against the question bank. */
#include "formats/layouts/layout.h"

static bool starts_at(Intake *intake, int row) {
    const Row *header = &intake->head[row];
    Columns columns;
    return columns_named(header, "solvingid") >= 0 && layout_columns(intake, row, &columns) &&
           !columns_identify_students(&columns) && columns_named(header, "questionid") >= 0 &&
           columns_named(header, "useranswer") >= 0;
}

static bool read_ednet(Intake *intake) {
    LongTable table = long_table(intake);
    table.student = intake_file_stem(intake);
    table.repeat = REPEAT_NO;
    table.duration_unit = 0.001;
    table.plain = true;
    return arena_ok(&intake->file_storage, intake->error) && long_table_read(intake, &table);
}

const Layout EDNET_LAYOUT = {"ednet", starts_at, read_ednet, true};
