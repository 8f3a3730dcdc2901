/* Reads the files into a hidden import and publishes it. A reading that learns something it needed
 * from the start, such as which way round the dates are, is thrown away and made again. */
#include "formats/import/import.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "base/text.h"
#include "formats/export/listing.h"
#include "formats/import/companions.h"
#include "formats/import/folder.h"
#include "formats/import/report.h"
#include "formats/layouts/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PREVIEW_FILES = 20, MANY_FILES = 1000 };

typedef struct {
    Workspace *workspace; /* NULL in a preview */
    ImportOptions options;
    Progress *progress;
    bool counting_files; /* the progress counts them, not bytes */
    FirstPass first_pass;
    Names piped; /* what cannot be opened twice stays open */
    ARRAY(Rows *) pipes;
    Arena storage;

    Intake intake;
    bool part_open;
    StagedPart part;
    int part_file;
} Importer;

static Rows *open_rows(Importer *importer, const char *path, bool responses, Error *error) {
    int kept = names_find(&importer->piped, path);
    if (kept >= 0) {
        rows_rewind(importer->pipes.items[kept]);
        return importer->pipes.items[kept];
    }
    const ImportOptions *options = &importer->options;
    RowSource source = {.path = path,
                        .encoding = options->encoding,
                        .sheet = responses ? options->sheet : NULL,
                        .glance = responses && !importer->workspace,
                        .progress = importer->counting_files ? NULL : importer->progress};
    Rows *rows = rows_open(&source, error);
    if (!rows || !rows_are_piped(rows))
        return rows;
    if (names_add(&importer->piped, path) >= 0 && ARRAY_PUSH(importer->pipes, rows))
        return rows;
    rows_close(rows);
    error_memory(error);
    return NULL;
}

static void locate(const Intake *intake) {
    const char *file = rows_name(intake->rows);
    if (!*intake->error->message || intake->error->kind != ERROR_FAILED || intake->report->question)
        return;
    if (intake->line && intake->column && *intake->column)
        error_locate(intake->error, _("%s, line %lld, column %.80s"), file, (long long)intake->line,
                     intake->column);
    else if (intake->line)
        error_locate(intake->error, _("%s, line %lld"), file, (long long)intake->line);
    else
        error_locate(intake->error, "%s", file);
}

/* Opens the file for `read`, and says where a failure was. */
static bool read_file(Importer *importer, const char *path, bool (*read)(Intake *),
                      bool responses) {
    Intake *intake = &importer->intake;
    if (!importer->counting_files)
        progress_begin(importer->progress, _("Reading"), 0);
    Rows *rows = open_rows(importer, path, responses, intake->error);
    if (!rows)
        return false;
    intake->glancing = responses && !importer->workspace;
    bool ok =
        intake_open(intake, rows) && read(intake) && arena_ok(&intake->file_storage, intake->error);
    if (!rows_ok(rows, intake->error))
        ok = false;
    else if (!ok)
        locate(intake);
    if (!rows_are_piped(rows))
        rows_close(rows);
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

static const Layout *open_sheet(Intake *intake, int sheet) {
    *intake->error = (Error){0};
    buffer_truncate(&intake->notes, 0);
    rows_choose_sheet_at(intake->rows, MAX(sheet - 1, 0));
    return intake_open(intake, intake->rows) ? layout_choose(intake) : NULL;
}

/* A workbook may open with a cover, a roll or a summary. Its first sheet that clearly holds
 * answers is read, or else the first that may. */
static const Layout *choose_sheet(Intake *intake) {
    const Layout *layout = layout_choose(intake);
    int count = intake->options->sheet ? 0 : rows_sheets(intake->rows)->count, fallback = -1;
    for (int sheet = 1; count > 1; layout = open_sheet(intake, ++sheet)) {
        if (layout && (layout != &SHEET_LAYOUT || sheet_lists_questions(intake)))
            break;
        if (!rows_ok(intake->rows, intake->error))
            return NULL;
        if (layout && fallback < 0)
            fallback = sheet > 1 ? sheet : 0;
        if (sheet == count)
            return open_sheet(intake, MAX(fallback, 0));
    }
    return layout;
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
    const Names *sheets = rows_sheets(intake->rows);
    if (sheets->count > 1)
        intake_note(intake, _("Sheet read: '%s', one of %d; --sheet chooses another."),
                    rows_sheet(intake->rows), sheets->count);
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

static bool read_responses(Intake *intake) {
    ImportReport *report = intake->report;
    const Layout *layout = choose_sheet(intake);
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
    note_file(intake);
    intake->line = 0;
    return intake->answers || intake->cut || layout->file_per_student ||
           error_set(intake->error, _("the file holds no answers; check that it has its marks"));
}

static bool agree_to_replace(Intake *intake, const StagedPart *part) {
    if (part->replaced)
        return intake_ask(
            intake,
            _("The dataset has the assessment '%s' with %lld responses, and %s "
              "differs. Replace it? To keep both, give this assessment another name."),
            part->assessment, (long long)part->replaced, part->file);
    return !part->corrected ||
           intake_ask(intake, _("%s has other marks for %lld stored responses. Replace them?"),
                      part->file, (long long)part->corrected);
}

static const char *file_key(int file, char key[static 16]) {
    snprintf(key, 16, "%d", file);
    return key;
}

static bool end_part(Importer *importer) {
    Intake *intake = &importer->intake;
    ImportReport *report = intake->report;
    StagedPart *part = &importer->part;
    part->assessment = intake->assessment;
    part->fingerprint = intake->fingerprint;
    importer->part_open = false;
    if (!intake_release(intake) || !staging_end_part(intake->staging, part, intake->error))
        return false;
    char key[16];
    for (int file = importer->part_file; part->duplicate && file <= intake->file; file++)
        if (names_add(&importer->first_pass.duplicates, file_key(file, key)) < 0)
            return error_memory(intake->error);
    intake->again |= part->duplicate;
    report->added -= part->repeated;
    report->repeated += part->repeated;
    report->corrected += part->corrected;
    report->replaced += part->replaced;
    return true;
}

/* A file is one part of the import; so is a run of files that hold one student each. */
static bool read_part(Importer *importer, const char *path) {
    Intake *intake = &importer->intake;
    if (!importer->part_open) {
        intake->fingerprint = intake->answers = 0;
        importer->part = (StagedPart){.file = path};
        importer->part_file = intake->file;
        if (intake->staging && !staging_begin_part(intake->staging, intake->error))
            return false;
        importer->part_open = true;
    }
    if (!read_file(importer, path, read_responses, true))
        return false;
    if (intake->file_per_student)
        importer->part.file = ""; /* its name is a student's id */
    if (!intake->staging ||
        (intake->file_per_student && intake->file < importer->options.file_count))
        return true;
    return end_part(importer) && agree_to_replace(intake, &importer->part);
}

static bool read_all(Importer *importer) {
    const ImportOptions *options = &importer->options;
    Intake *intake = &importer->intake;
    bool ok =
        intake_index_students(intake) && intake_index_concepts(intake) &&
        (!options->concept_names ||
         read_file(importer, options->concept_names, concept_names_read, false)) &&
        (!options->questions || read_file(importer, options->questions, question_bank_read, false));
    if ((importer->counting_files = options->file_count >= MANY_FILES))
        progress_begin(importer->progress, _("Reading"), options->file_count);
    for (int i = 0; ok && i < options->file_count && !intake->cut; i++) {
        char key[16];
        if (importer->counting_files && !progress_update(importer->progress, i, intake->error))
            return false;
        intake->file = i + 1;
        if (names_find(&importer->first_pass.duplicates, file_key(i + 1, key)) < 0)
            ok = read_part(importer, options->files[i]);
        else
            intake_note(intake, _("%s adds nothing, as the dataset has it already."),
                        options->files[i]);
        intake->cut |= !intake->staging && i + 1 >= PREVIEW_FILES;
    }
    importer->first_pass.tops_known |= ok;
    if (!ok || intake->again)
        return false;
    bool joins = intake->catalog.question_ids.count; /* a preview may have none yet */
    if (options->questions && joins && !question_bank_join(intake)) {
        error_locate(intake->error, "%s", options->questions);
        return false;
    }
    intake->file++;
    return (!options->students || !joins ||
            read_file(importer, options->students, class_list_read, false)) &&
           arena_ok(&intake->catalog.storage, intake->error) && report_write(intake);
}

static void free_intake(Intake *intake) {
    staging_close(intake->staging);
    catalog_free(&intake->catalog);
    catalog_free(&intake->bank);
    names_free(&intake->concept_names.keys);
    names_free(&intake->concept_spellings.keys);
    names_free(&intake->names);
    names_free(&intake->bank_numbers);
    free(intake->numbered.items);
    free(intake->concept_names.meanings.items);
    free(intake->concept_spellings.meanings.items);
    free(intake->students.items);
    free(intake->questions.items);
    free(intake->bearer.items);
    arena_free(&intake->file_storage);
    buffer_free(&intake->id);
    buffer_free(&intake->concept);
    buffer_free(&intake->notes);
}

static bool publish(Importer *importer, Error *error) {
    const ImportOptions *options = &importer->options;
    Intake *intake = &importer->intake;
    ImportReport *report = intake->report;
    bool changes = report->added || report->corrected || options->questions || options->students;
    if (!report->added && !options->append)
        return error_set(error, _("the files hold no answers; check that they have their marks"));
    return changes ? staging_publish(intake->staging, &intake->catalog, buffer_text(&report->text),
                                     &report->storage, &report->dataset, error)
                   : datasets_find(importer->workspace, options->name, &report->storage,
                                   &report->dataset, error);
}

static bool attempt(Importer *importer, ImportReport *report, bool *again, Error *error) {
    const ImportOptions *options = &importer->options;
    import_report_free(report);
    memset(report->mapped, -1, sizeof report->mapped);
    listing_columns(&report->sample);
    Intake *intake = &importer->intake;
    *intake = (Intake){options,
                       report,
                       &importer->first_pass,
                       error,
                       .bank_key = -1,
                       .bank_maximum = -1,
                       .last_student = -1,
                       .last_order = NAN};
    importer->part_open = false;
    bool ok = importer->workspace
                  ? (intake->staging = staging_open(importer->workspace, options->name,
                                                    options->append, &importer->options.pass,
                                                    &intake->catalog, importer->progress, error)) &&
                        read_all(importer) && publish(importer, error)
                  : read_all(importer) && table_finish(&report->sample, error);
    if (!importer->workspace)
        report->dataset = (Dataset){.students = intake->catalog.student_ids.count,
                                    .questions = intake->catalog.question_ids.count,
                                    .concepts = intake->catalog.concepts.count,
                                    .responses = report->added};
    *again = intake->again && !intake->error->message[0];
    free_intake(intake);
    return ok;
}

static bool check_name(const char *name, Error *error) {
    Buffer visible = {0};
    text_add_visible(&visible, name);
    bool plain = *name && strlen(name) <= LONGEST_NAME && !strcmp(name, buffer_text(&visible));
    bool ok = buffer_ok(&visible, error) &&
              (plain || error_usage(error, _("give the dataset a short name, on one line")));
    buffer_free(&visible);
    return ok;
}

bool import_run(Workspace *workspace, const ImportOptions *options, ImportReport *report,
                Progress *progress, Error *error) {
    Importer importer = {workspace, *options, progress, .first_pass.dates = options->dates};
    *report = (ImportReport){0};
    bool ok = false, again = (!workspace || check_name(options->name, error)) &&
                             folders_expand(&importer.options, &importer.storage, error);
    while (again) {
        *error = (Error){0};
        ok = attempt(&importer, report, &again, error);
    }
    for (size_t i = 0; i < importer.pipes.count; i++)
        rows_close(importer.pipes.items[i]);
    free(importer.pipes.items);
    names_free(&importer.piped);
    free(importer.first_pass.tops.items);
    names_free(&importer.first_pass.topped);
    names_free(&importer.first_pass.duplicates);
    arena_free(&importer.storage);
    return ok;
}

bool import_preview(const ImportOptions *options, ImportReport *report, Progress *progress,
                    Error *error) {
    return import_run(NULL, options, report, progress, error);
}
