#include "formats/import/report.h"

#include "base/i18n.h"

#include <stdlib.h>

static void add_count(Buffer *text, const char *sentence, int64_t count) {
    if (count)
        buffer_printf(text, sentence, (long long)count);
    buffer_add(text, "\n", count != 0);
}

bool report_write(Intake *intake) {
    ImportReport *report = intake->report;
    Buffer *text = &report->text;
    if (report->layout) {
        buffer_printf(text,
                      intake->cut
                          ? _("Layout: %s. The first %lld rows hold %lld responses, of which "
                              "%lld are right.")
                          : _("Layout: %s. Its %lld rows hold %lld responses, of which "
                              "%lld are right."),
                      report->layout, (long long)report->rows,
                      (long long)report->added + report->merge.repeated + report->merge.forgotten,
                      (long long)report->right);
        buffer_add(text, "\n", 1);
    }
    buffer_add_text(text, buffer_text(&intake->notes));
    if (intake->scored) {
        double pass = intake->options->pass ? intake->options->pass : USUAL_PASS;
        buffer_printf(text, _("Points count as right from %g%% of the maximum."), 100 * pass);
        buffer_add(text, "\n", 1);
    }
    add_count(text, _("Rows merged, as they list one answer under several concepts: %lld"),
              report->merged);
    add_count(text, _("Questions left blank, which earn no marks: %lld"), report->left_blank);
    add_count(text, _("Absent, not set or not marked, and so neither right nor wrong: %lld"),
              report->blank);
    add_count(text, _("Durations and counts left out, as they are not numbers: %lld"),
              intake->odd_numbers);
    if (report->file_rows && !intake->cut) {
        buffer_printf(text,
                      _("Rows in all: %lld, of which %lld were read, %lld are headings and %lld "
                        "were skipped."),
                      (long long)report->file_rows,
                      (long long)(report->file_rows - report->headings - report->skipped),
                      (long long)report->headings, (long long)report->skipped);
        buffer_add(text, "\n", 1);
    }
    add_count(text, _("Responses not added, as the dataset has them already: %lld"),
              report->merge.repeated);
    buffer_add_text(text, buffer_text(&report->merge.notes));
    int bare = 0;
    for (size_t q = 0; q < intake->catalog.questions.count; q++)
        bare += !intake->catalog.questions.items[q].concept_count;
    add_count(text, _("Questions without a concept: %lld"), bare);
    return buffer_ok(&intake->notes, intake->error) && buffer_ok(text, intake->error);
}

void import_report_free(ImportReport *report) {
    buffer_free(&report->text);
    buffer_free(&report->changed_marks);
    merge_report_free(&report->merge);
    table_free(&report->sample);
    table_free(&report->grid);
    free(report->columns.items);
    free(report->sheets.items);
    arena_free(&report->storage);
    *report = (ImportReport){0};
}

bool import_history(Workspace *workspace, int64_t dataset, Buffer *text, Error *error) {
    Arena arena = {0};
    DatasetImport *imports;
    int count = 0;
    bool ok = datasets_imports(workspace, dataset, &arena, &imports, &count, error);
    while (ok && count--)
        buffer_printf(text, "%.10s  %s\n%s\n", imports[count].created, imports[count].file,
                      imports[count].report);
    arena_free(&arena);
    return ok && buffer_ok(text, error);
}
