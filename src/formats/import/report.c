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
                      (long long)report->added + report->repeated, (long long)report->right);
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
    add_count(text, _("Blank or absent, and so neither right nor wrong: %lld"), report->blank);
    if (intake->skipped) {
        buffer_printf(text,
                      _("Rows skipped, as they hold totals, remarks or no marks: %lld, from line "
                        "%lld"),
                      (long long)intake->skipped, (long long)intake->first_skipped);
        buffer_add(text, "\n", 1);
    }
    add_count(text, _("Responses not added, as the dataset has them already: %lld"),
              report->repeated);
    add_count(text, _("Stored marks that the file corrected: %lld"), report->corrected);
    add_count(text, _("Responses of the earlier copy that were replaced: %lld"), report->replaced);
    int bare = 0;
    for (size_t q = 0; q < intake->catalog.questions.count; q++)
        bare += !intake->catalog.questions.items[q].concept_count;
    add_count(text, _("Questions without a concept: %lld"), bare);
    return buffer_ok(&intake->notes, intake->error) && buffer_ok(text, intake->error);
}

void import_report_free(ImportReport *report) {
    buffer_free(&report->text);
    table_free(&report->sample);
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
