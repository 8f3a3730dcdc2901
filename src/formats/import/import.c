/* Reads the files into a hidden import and publishes it. A reading that learns something it needed
 * from the start, such as which way round the dates are, is thrown away and made again. */
#include "formats/import/import.h"

#include "base/i18n.h"
#include "base/text.h"
#include "formats/export/listing.h"
#include "formats/import/companions.h"
#include "formats/import/folder.h"
#include "formats/import/merging.h"
#include "formats/import/preview.h"
#include "formats/import/reading.h"
#include "formats/import/report.h"
#include "formats/import/sheets.h"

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
    source.starts_rows = columns_start_rows;
    source.context = options->map;
    Rows *rows = rows_open(&source, error);
    if (!rows || !rows_are_piped(rows))
        return rows;
    if (names_add(&importer->piped, path) >= 0 && ARRAY_PUSH(importer->pipes, rows))
        return rows;
    rows_close(rows);
    error_memory(error);
    return NULL;
}

static Rows *open_file(Importer *importer, const char *path, bool responses) {
    if (!importer->counting_files)
        progress_begin(importer->progress, _("Reading"), 0);
    importer->intake.glancing = responses && !importer->workspace;
    importer->intake.cover = NULL;
    return importer->intake.rows = open_rows(importer, path, responses, importer->intake.error);
}

static void close_file(Rows *rows) {
    if (rows && !rows_are_piped(rows))
        rows_close(rows);
}

static bool read_companion(Importer *importer, const char *path, bool (*read)(Intake *)) {
    Intake *intake = &importer->intake;
    Rows *rows = open_file(importer, path, false);
    bool ok = rows && reading_check(intake, intake_open(intake, rows) && read(intake));
    close_file(rows);
    return ok;
}

static const char *file_key(int file, char key[static 16]) {
    snprintf(key, 16, "%d", file);
    return key;
}

static bool end_part(Importer *importer) {
    Intake *intake = &importer->intake;
    StagedPart *part = &importer->part;
    part->assessment = intake->assessment;
    part->fingerprint = intake->fingerprint;
    part->named = importer->options.assessment;
    part->new_attempts = importer->options.new_attempts;
    importer->part_open = false;
    if (!intake_release(intake) || !staging_end_part(intake->staging, part, intake->error))
        return false;
    char key[16];
    for (int file = importer->part_file; part->duplicate && file <= intake->file; file++)
        if (names_add(&importer->first_pass.duplicates, file_key(file, key)) < 0)
            return error_memory(intake->error);
    intake->again |= part->duplicate;
    return true;
}

/* Has the whole import read again, if the sheet proves to be a copy or needs a name of its own. */
static bool relate_sheet(Importer *importer, int first) {
    Intake *intake = &importer->intake;
    SheetRelation relation = sheets_relate(intake, first);
    char key[16];
    if (relation == SHEET_IS_NEW)
        return true;
    if (relation == SHEET_IS_OTHER && importer->first_pass.named_by_sheet) {
        intake->line = 0;
        return error_set(intake->error, _("an earlier sheet gives the same students other marks in "
                                          "this test; choose one with --sheet"));
    }
    importer->first_pass.named_by_sheet |= relation == SHEET_IS_OTHER;
    if (relation == SHEET_IS_COPY &&
        names_add(&importer->first_pass.copies, file_key(intake->file, key)) < 0)
        return error_memory(intake->error);
    intake->again = true;
    return false;
}

/* A file or a sheet is one part of the import; so is a run of files that hold one student each. */
static bool read_part(Importer *importer, const char *path, int first, bool last) {
    Intake *intake = &importer->intake;
    char key[16];
    if (names_find(&importer->first_pass.copies, file_key(++intake->file, key)) >= 0) {
        intake_note(intake, _("The sheet '%s' is not read, as it repeats earlier sheets."),
                    rows_sheet(intake->rows));
        return true;
    }
    if (names_find(&importer->first_pass.duplicates, key) >= 0) {
        intake_note(intake, _("%s adds nothing, as the dataset has it already."),
                    intake->cover ? rows_sheet(intake->rows) : path);
        return true;
    }
    if (!importer->part_open) {
        intake->fingerprint = intake->answers = 0;
        importer->part = (StagedPart){.file = path};
        importer->part_file = intake->file;
        if (intake->staging && !staging_begin_part(intake->staging, intake->error))
            return false;
        importer->part_open = true;
    }
    if (!reading_check(intake, reading_responses(intake) &&
                                   (!intake->cover || relate_sheet(importer, first))))
        return false;
    if (intake->file_per_student)
        importer->part.file = ""; /* its name is a student's id */
    if (!intake->staging || (intake->file_per_student && !last))
        return true;
    return end_part(importer);
}

static bool read_file(Importer *importer, const char *path, bool last) {
    Intake *intake = &importer->intake;
    Rows *rows = open_file(importer, path, true);
    SheetList sheets = {0};
    int first = intake->file + 1;
    bool ok = rows &&
              reading_check(intake, intake_open(intake, rows) && sheets_choose(intake, &sheets)) &&
              (sheets.count || read_part(importer, path, first, last));
    for (size_t i = 0; ok && i < sheets.count && !intake->cut; i++) {
        rows_choose_sheet_at(rows, sheets.items[i]);
        ok = reading_check(intake, intake_open(intake, rows)) &&
             read_part(importer, path, first, last);
    }
    free(sheets.items);
    close_file(rows);
    return ok;
}

static bool read_all(Importer *importer) {
    const ImportOptions *options = &importer->options;
    Intake *intake = &importer->intake;
    bool ok =
        companions_part_map(intake) && intake_index_students(intake) &&
        intake_index_concepts(intake) &&
        (!options->concept_names ||
         read_companion(importer, options->concept_names, concept_names_read)) &&
        (!options->questions || read_companion(importer, options->questions, question_bank_read));
    if ((importer->counting_files = options->file_count >= MANY_FILES))
        progress_begin(importer->progress, _("Reading"), options->file_count);
    for (int i = 0; ok && i < options->file_count && !intake->cut; i++) {
        if (importer->counting_files && !progress_update(importer->progress, i, intake->error))
            return false;
        ok = read_file(importer, options->files[i], i + 1 == options->file_count);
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
    intake_give_parents(intake);
    return (!options->students || !joins ||
            read_companion(importer, options->students, class_list_read)) &&
           arena_ok(&intake->catalog.storage, intake->error) &&
           (!intake->staging || merging_plan(intake)) && report_write(intake);
}

static bool publish(Importer *importer, Error *error) {
    const ImportOptions *options = &importer->options;
    Intake *intake = &importer->intake;
    ImportReport *report = intake->report;
    if (!report->added && !options->append)
        return error_set(error, _("the files hold no answers; check that they have their marks"));
    if (!report->merge.changes || options->rehearsal)
        return datasets_find(importer->workspace, options->name, &report->storage, &report->dataset,
                             error);
    return merging_agreed(intake) && staging_publish(intake->staging, buffer_text(&report->text),
                                                     &report->storage, &report->dataset, error);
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
                       .bank_strand = -1,
                       .bank_options = -1,
                       .last_student = -1,
                       .last_order = NAN};
    importer->part_open = false;
    bool ok =
        importer->workspace
            ? (intake->staging = staging_open(importer->workspace, options->name, options->append,
                                              &importer->options.pass, &intake->catalog,
                                              importer->progress, error)) &&
                  read_all(importer) && publish(importer, error)
            : read_all(importer) && preview_fill(intake) && table_finish(&report->sample, error);
    if (!importer->workspace)
        report->dataset = (Dataset){.students = intake->catalog.student_ids.count,
                                    .questions = intake->catalog.question_ids.count,
                                    .concepts = intake->catalog.concepts.count,
                                    .responses = report->added};
    *again = intake->again && !intake->error->message[0];
    intake_free(intake);
    return ok;
}

bool import_check_name(const char *name, Error *error) {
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
    bool ok = false, again = (!workspace || import_check_name(options->name, error)) &&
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
    names_free(&importer.first_pass.copies);
    arena_free(&importer.storage);
    return ok;
}

bool import_preview(const ImportOptions *options, ImportReport *report, Progress *progress,
                    Error *error) {
    return import_run(NULL, options, report, progress, error);
}
