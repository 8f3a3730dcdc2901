#include "formats/import/reading.h"

#include "base/i18n.h"
#include "formats/import/blanks.h"
#include "formats/layouts/layout.h"

static void locate(const Intake *intake) {
    if (!*intake->error->message || intake->error->kind != ERROR_FAILED || intake->report->question)
        return;
    char file[sizeof intake->error->message];
    bool sheets = rows_sheets(intake->rows)->count > 1 && rows_sheet(intake->rows);
    snprintf(file, sizeof file, sheets ? _("%s, sheet %s") : "%s", rows_name(intake->rows),
             rows_sheet(intake->rows));
    if (intake->line && intake->column && *intake->column)
        error_locate(intake->error, _("%s, line %lld, column %.80s"), file, (long long)intake->line,
                     intake->column);
    else if (intake->line)
        error_locate(intake->error, _("%s, line %lld"), file, (long long)intake->line);
    else
        error_locate(intake->error, "%s", file);
}

bool reading_check(Intake *intake, bool ok) {
    ok = ok && arena_ok(&intake->file_storage, intake->error);
    if (!rows_ok(intake->rows, intake->error))
        return false;
    if (!ok)
        locate(intake);
    return ok;
}

static bool keep_texts(ImportReport *report, const char *const *texts, int count, bool sheets) {
    for (int i = 0; i < count; i++) {
        const char *copy = arena_text(&report->storage, texts[i]);
        if (!copy ||
            !(sheets ? ARRAY_PUSH(report->sheets, copy) : ARRAY_PUSH(report->columns, copy)))
            return false;
    }
    return true;
}

static bool check_dates(Intake *intake) {
    if (!intake->dates.guessed || intake->dates.order == DATES_MONTH_FIRST)
        return true;
    if (intake->dates.order == DATES_DAY_FIRST) {
        intake->first_pass->dates = DATES_DAY_FIRST;
        intake->again = true;
        return false;
    }
    intake->line = intake->guessed_line;
    intake->column = NULL;
    return error_set(intake->error,
                     _("in '%s' the day and the month could be either way round; say which comes "
                       "first with --dates day-first or --dates month-first"),
                     intake->guessed_date);
}

static void note_file(Intake *intake) {
    intake_note_unread(intake);
    intake->report->file_rows += intake->position;
    intake->report->headings += intake->headings;
    if (intake->dates.year_assumed)
        intake_note(intake, _("Some dates have no year, so the nearest was chosen."));
    if (!intake->assessment)
        return;
    Buffer date = {0};
    const Catalog *catalog = &intake->catalog;
    date_add_text(&date, catalog->assessment_times
                             .items[names_find(&catalog->assessment_names, intake->assessment)]);
    if (date.size)
        intake_note(intake, _("Assessment: '%s', on %s"), intake->assessment, date.bytes);
    else
        intake_note(intake, _("Assessment: '%s', without a date"), intake->assessment);
    intake->notes.failed |= date.failed;
    buffer_free(&date);
    intake->report->assessment = arena_text(&intake->report->storage, intake->assessment);
}

bool reading_responses(Intake *intake) {
    ImportReport *report = intake->report;
    const Layout *layout = layout_choose(intake);
    const Row *header = &intake->head[intake->header];
    const Names *sheets = rows_sheets(intake->rows);
    if (!report->columns.count && intake->head_count &&
        !(keep_texts(report, header->cell, header->count, false) &&
          keep_texts(report, sheets->text, sheets->count, true)))
        return error_memory(intake->error);
    if (!layout)
        return false;
    report->layout = layout->name;
    intake->file_per_student = layout->file_per_student;
    if (!layout->read(intake) || !check_dates(intake))
        return false;
    intake->column = NULL;
    if (!checksum_judge(&intake->checksum, &intake->notes, &intake->line, intake->error) ||
        !blanks_settle(intake))
        return false;
    note_file(intake);
    intake->line = 0;
    return intake->answers || intake->cut || layout->file_per_student ||
           error_set(intake->error, _("the file holds no answers; check that it has its marks"));
}
