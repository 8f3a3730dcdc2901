/* Exporting the current dataset. */
#include "base/outfile.h"
#include "formats/export/export.h"
#include "ui/panes/data/data.h"

typedef struct {
    const Exporter *exporter;
    char dataset[LONGEST_NAME + 1];
} ExportRequest;

static bool write_export(const void *context, Workspace *workspace, const Log *log UNUSED,
                         const Destination *destination, Progress *progress, Error *error) {
    const ExportRequest *request = context;
    ExportSource source = {workspace, request->dataset, destination->pseudonyms, progress};
    Outfile file;
    return outfile_open(&file, destination->path, destination->overwrite, error) &&
           outfile_close(&file, request->exporter->write(&source, file.stream, error), error);
}

static bool fill_export(const void *context, Workspace *workspace, const Log *log UNUSED,
                        bool pseudonyms, Table *table, Progress *progress, Error *error) {
    const ExportRequest *request = context;
    ExportSource source = {workspace, request->dataset, pseudonyms, progress};
    return request->exporter->fill(&source, table, error);
}

static void format_picked(App *app, void *context, int index, const char *item UNUSED) {
    const DataPane *pane = context;
    ExportRequest request = {.exporter = &EXPORTERS[index]};
    char name[2 * LONGEST_NAME];
    snprintf(request.dataset, sizeof request.dataset, "%s",
             pane->current.id ? pane->current.name : "");
    snprintf(name, sizeof name, "%s%s", request.dataset, request.exporter->ending);
    dialog_export(app,
                  &(Export){_("Export"), name, request.exporter->has_students, &request,
                            sizeof request, .fill = request.exporter->fill ? fill_export : NULL,
                            .write = request.exporter->write ? write_export : NULL});
}

void edit_export(App *app, void *self) {
    char texts[EXPORTER_COUNT][160];
    const char *items[EXPORTER_COUNT];
    for (int i = 0; i < EXPORTER_COUNT; i++) {
        snprintf(texts[i], sizeof texts[i], "%s\t%s", EXPORTERS[i].name, _(EXPORTERS[i].help));
        items[i] = texts[i];
    }
    dialog_pick(app, _("Export as"), items, EXPORTER_COUNT, 0, format_picked, self);
}
