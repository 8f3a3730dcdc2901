/* Asking where to write, and writing there in a task. */
#include "base/outfile.h"
#include "ui/dialogs/figure.h"
#include "ui/dialogs/path.h"
#include "ui/pane.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { FIELD_PATH, FIELD_PSEUDONYMS };

typedef struct {
    Export export;
    Table table;
    Drawing *figure; /* of the table, in its place */
    char path[PATH_MAX];
    char ending[16]; /* of the suggested name, which a file that is no table must keep */
    TableFormat format;
    Destination destination;
    Buffer note;
    max_align_t request[];
} Writing;

typedef struct {
    char title[256];
    Form form;
    Writing *writing; /* owned until its task starts */
} Saver;

static void free_writing(Writing *writing) {
    if (!writing)
        return;
    shared_release(writing->export.log);
    table_free(&writing->table);
    buffer_free(&writing->note);
    free(writing);
}

static bool write_file(void *context, Workspace *workspace, Progress *progress, Error *error) {
    Writing *writing = context;
    const Export *export = &writing->export;
    if (export->write)
        return export->write(writing->request, workspace, export->log, &writing->destination,
                             progress, error);
    Outfile file;
    if (!outfile_open(&file, writing->path, writing->destination.overwrite, error))
        return false;
    if (writing->figure)
        return outfile_close(&file,
                             table_finish(&writing->table, error) &&
                                 writing->figure(&writing->table, file.stream, error),
                             error);
    table_output(&writing->table, file.stream, writing->format);
    bool ok = !export->fill ||
              export->fill(writing->request, workspace, export->log,
                           writing->destination.pseudonyms, &writing->table, progress, error);
    return outfile_close(&file, ok && table_finish(&writing->table, error), error);
}

static void written(App *app, void *context, const Error *error) {
    Writing *writing = context;
    char *full = error ? NULL : realpath(writing->path, NULL);
    if (!error)
        app_status(app, _("Saved %s"), full ? full : writing->path);
    if (!error && writing->note.size)
        dialog_message(app, _("Saved"), buffer_text(&writing->note));
    app_error(app, error);
    free(full);
    free_writing(writing);
}

static void start_writing(App *app, Saver *saver, bool overwrite) {
    Writing *writing = saver->writing;
    saver->writing = NULL;
    path_from_typing(form_text(&saver->form, FIELD_PATH), writing->path);
    writing->destination = (Destination){
        writing->path, overwrite, form_choice(&saver->form, FIELD_PSEUDONYMS), &writing->note};
    dialog_close(app, saver);
    task_start(app, (TaskSpec){saver->title, write_file, written, .context = writing});
}

static void replace(App *app, void *context) {
    start_writing(app, context, true);
}

static bool choose_format(Writing *writing, const char *path, Error *error) {
    return writing->export.write || writing->figure
               ? outfile_check_ending(path, writing->ending, error)
               : table_format_of_file(path, TABLE_CSV, &writing->format, error);
}

static bool key(App *app, void *self, const Key *pressed) {
    Saver *saver = self;
    if (form_key(&saver->form, pressed) != FORM_SUBMITTED)
        return false;
    char path[PATH_MAX];
    struct stat file, workspace;
    bool exists = !lstat(path_from_typing(form_text(&saver->form, FIELD_PATH), path), &file);
    if (!*path || (exists && !S_ISREG(file.st_mode)))
        error_set(&saver->form.problem, _("Give the name of a file."));
    else if (exists && !stat(app_workspace(app)->path, &workspace) &&
             file.st_dev == workspace.st_dev && file.st_ino == workspace.st_ino)
        error_set(&saver->form.problem, _("That file is the workspace; choose another name."));
    else if (!choose_format(saver->writing, path, &saver->form.problem))
        return true;
    else if (exists)
        dialog_confirm(app, replace, saver, _("%s already exists. Replace it?"), path);
    else
        start_writing(app, saver, false);
    return true;
}

static void draw(App *app, void *self, Rect screen) {
    Saver *saver = self;
    dialog_draw_form(app, screen, saver->title, &saver->form);
}

static void release(void *self) {
    Saver *saver = self;
    form_free(&saver->form);
    free_writing(saver->writing);
}

static Saver *open_saver(App *app, const char *title, const char *name, bool has_students,
                         const char *help) {
    static const DialogType SAVER = {sizeof(Saver), draw, key, release};
    Saver *saver = path_dialog_allowed(app) ? dialog_open(app, &SAVER) : NULL;
    if (!saver)
        return NULL;
    snprintf(saver->title, sizeof saver->title, "%s", title);
    saver->form.button = _("Save");
    /* A suggestion is made from names in the data, which must not choose the folder. */
    char plain[NAME_MAX + 1];
    snprintf(plain, sizeof plain, "%s", name);
    for (char *at = plain; *at; at++)
        *at = strchr("/\\", *at) || (unsigned char)*at < ' ' ? '_' : *at;
    form_add_text(&saver->form, _("File"), help, plain);
    if (has_students)
        form_add_flag(&saver->form, _("Pseudonyms"), _("Replace students' names and ids."),
                      shared_names_hidden(app));
    return saver;
}

static Writing *open_export(App *app, const Export *export, Drawing *figure) {
    bool one_format = export->write || figure;
    const char *help =
        one_format ? NULL : _("The ending sets the format: .xlsx, .csv, .jsonl, .md or .tex.");
    const char *ending = outfile_ending(export->suggested_name);
    /* A table is offered as a workbook, since Excel garbles Chinese in a bare CSV. */
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%.*s%s", (int)(strlen(export->suggested_name) - strlen(ending)),
             export->suggested_name, one_format ? ending : ".xlsx");
    Saver *saver = open_saver(app, export->title, name, export->has_students, help);
    if (!saver)
        return NULL;
    Writing *writing = calloc(1, sizeof *writing + export->request_size);
    if (!writing) {
        dialog_close(app, saver);
        app_status(app, "%s", _("out of memory"));
        return NULL;
    }
    writing->export = *export;
    writing->figure = figure;
    snprintf(writing->ending, sizeof writing->ending, "%s", ending);
    shared_hold(export->log);
    if (export->request_size)
        memcpy(writing->request, export->request, export->request_size);
    return saver->writing = writing;
}

void dialog_export(App *app, const Export *export) {
    open_export(app, export, NULL);
}

void dialog_export_table(App *app, const char *suggested_name, const Table *table) {
    dialog_export_figure(app, suggested_name, table, NULL);
}

void dialog_export_figure(App *app, const char *suggested_name, const Table *table,
                          Drawing *figure) {
    Writing *writing =
        open_export(app, &(Export){.title = _("Export"), .suggested_name = suggested_name}, figure);
    if (!writing)
        return;
    Table *copy = &writing->table;
    copy->failed = table->failed;
    for (int i = 0; i < table->column_count; i++)
        table_column_copied(copy, table->columns[i].key, table->columns[i].decimals);
    for (size_t i = 0; i < table->cells.count; i++) {
        const Cell *cell = &table->cells.items[i];
        if (cell->kind == CELL_INTEGER)
            table_integer(copy, cell->integer);
        else if (cell->kind == CELL_REAL)
            table_real(copy, cell->real);
        else
            table_text(copy, cell->kind == CELL_TEXT ? cell->text : NULL);
    }
}
