/* Setting up an import beside a live preview, and running it as a task. */
#include "app/importing.h"
#include "base/text.h"
#include "formats/import/preview.h"
#include "ui/panes/data/data.h"

#include <stdlib.h>

enum { WIDEST_FORM = 56, WIDEST_CELL = 14 };

/* A file that is refused still has a preview: its columns, and the reason. */
typedef struct {
    DerivedResult derived;
    ImportReport report;
    Error refusal;
    bool refused;
    ListColumn *columns; /* of the grid; its empty ones are left out */
    int *shown, shown_count;
} Preview;

typedef struct {
    DataPane *pane;
    ImportRequest request;
    ImportReport report;
} ImportJob;

static void open_dialog(App *app, DataPane *pane);

static bool read_request(App *app, Setup *setup, ImportRequest *request) {
    if (!import_form_read(&setup->form, request, &setup->form.form.problem))
        return false;
    snprintf(request->typed[TYPED_FILE], PATH_MAX, "%s", setup->file);
    request->options.anonymous = shared_names_hidden(app);
    return true;
}

static const char *grid_cell(const Table *grid, size_t row, int column) {
    const Cell *cell = table_cell(grid, row, column);
    return cell->kind == CELL_TEXT ? cell->text : "";
}

static void choose_columns(Preview *preview) {
    static const char *const LEAD[PREVIEW_QUESTIONS] = {N_("id"), N_("student"), N_("class"),
                                                        N_("total")};
    const Table *grid = &preview->report.grid;
    preview->columns = ARENA_NEW(&preview->derived.arena, ListColumn, grid->column_count);
    preview->shown = ARENA_NEW(&preview->derived.arena, int, grid->column_count);
    for (int i = 0; !preview->derived.arena.failed && i < grid->column_count; i++) {
        int width = i >= PREVIEW_TOTAL;
        for (size_t row = 0; row < table_rows(grid); row++)
            width = MAX(width, text_width(grid_cell(grid, row, i)));
        if (!width)
            continue;
        preview->columns[preview->shown_count] =
            (ListColumn){i < PREVIEW_QUESTIONS ? LEAD[i] : grid->columns[i].key,
                         MIN(width, WIDEST_CELL), i == PREVIEW_TOTAL};
        preview->shown[preview->shown_count++] = i;
    }
}

/* The preview judges points as the dataset that they are for does. */
static bool make_preview(void *result, Progress *progress, Error *error) {
    Preview *preview = result;
    const char *file;
    ImportOptions options = request_options(preview->derived.request, &file);
    Dataset dataset;
    if (options.append && !options.pass &&
        datasets_find(preview->derived.workspace, options.name, &preview->derived.arena, &dataset,
                      &(Error){0}))
        options.pass = dataset.pass;
    preview->refused = !import_preview(&options, &preview->report, progress, &preview->refusal);
    if (preview->refused && preview->refusal.kind == ERROR_STOPPED) {
        *error = preview->refusal;
        return false;
    }
    if (!preview->refused)
        choose_columns(preview);
    return arena_ok(&preview->derived.arena, error);
}

static void release_preview(void *result) {
    import_report_free(&((Preview *)result)->report);
}

static void grid_text(void *context, int row, int column, Buffer *out) {
    const Preview *preview = context;
    buffer_add_text(out, grid_cell(&preview->report.grid, row, preview->shown[column]));
}

static int reword(const Setup *setup, const char *message, Rect *area, Style style) {
    Buffer text = {0};
    int field = import_form_reword(&setup->form, message, &text);
    if (area)
        rect_cut_top(area, draw_wrapped(*area, style, buffer_text(&text)));
    buffer_free(&text);
    return field;
}

/* The first refusal takes the cursor to the field that mends it. */
static void update_preview(App *app, DataPane *pane) {
    static const DerivedType PREVIEW = {N_("Previewing"), DERIVED_FROM_WORKSPACE,
                                        sizeof(Preview),  sizeof(ImportRequest),
                                        make_preview,     .release = release_preview};
    static const Table NOTHING;
    Setup *setup = &pane->setup;
    ImportRequest request;
    if (!read_request(app, setup, &request) ||
        !derived_update(app, &setup->preview, &PREVIEW, NULL, &request))
        return;
    Preview *preview = setup->preview.shown;
    response_list_show(&setup->sample, pane, preview ? &preview->report.sample : &NOTHING);
    bool gridded = preview && preview->shown_count;
    list_set(&setup->grid, gridded ? (ListSource){preview->columns, preview->shown_count,
                                                  (int)table_rows(&preview->report.grid), preview,
                                                  .text = grid_text}
                                   : (ListSource){0});
    setup->grid.frozen = 1;
    if (!preview)
        return;
    import_form_offer(&setup->form, &preview->report);
    if (preview->refused && !setup->previewed && !setup->form.form.focus) {
        int field = reword(setup, preview->refusal.message, NULL, 0);
        setup->form.form.focus = MAX(field, 0);
    }
    setup->previewed = true;
}

static bool import(void *context, Workspace *workspace, Progress *progress, Error *error) {
    ImportJob *job = context;
    const char *file;
    ImportOptions options = request_options(&job->request, &file);
    return import_and_tag(workspace, &options, &job->report, progress, error);
}

static void imported(App *app, void *context, const Error *error);

static bool start_import(App *app, DataPane *pane) {
    Setup *setup = &pane->setup;
    ImportJob *job = calloc(1, sizeof *job);
    if (!(job ? read_request(app, setup, &job->request)
              : error_memory(&setup->form.form.problem))) {
        free(job);
        return false;
    }
    job->pane = pane;
    job->request.options.confirmed = setup->confirmed;
    task_start(app, (TaskSpec){_("Importing"), import, imported, job, .slot = &setup->importing});
    return true;
}

static void replace(App *app, void *context) {
    DataPane *pane = context;
    pane->setup.confirmed = true;
    if (!start_import(app, pane))
        app_error(app, &pane->setup.form.form.problem);
}

/* A test lands on its results. */
static void show_result(App *app, DataPane *pane, const ImportReport *report) {
    shared_choose_dataset(app, report->dataset.name);
    pane->view = VIEW_OVERVIEW;
    pane->own_changes.count = 0;
    if (!report->added && !report->merge.corrected) {
        dialog_message(app, _("No responses were added"), buffer_text(&report->text));
        return;
    }
    if (report->assessment)
        app_open(app, PANE_CLASS,
                 &(Target){.dataset = report->dataset.name, .test = report->assessment});
    if (report->merge.corrected)
        app_status(app, _("Imported %lld responses into '%s', and changed %lld."),
                   (long long)report->added, report->dataset.name,
                   (long long)report->merge.corrected);
    else
        app_status(app, _("Imported %lld responses into '%s'."), (long long)report->added,
                   report->dataset.name);
}

static void imported(App *app, void *context, const Error *error) {
    ImportJob *job = context;
    DataPane *pane = job->pane;
    pane->setup.confirmed = false;
    if (!error) {
        show_result(app, pane, &job->report);
        if (*job->report.unfinished)
            dialog_message(app, _("That did not work"), job->report.unfinished);
    } else if (job->report.question) {
        dialog_confirm(app, replace, pane, "%s", job->report.question);
    } else if (error->kind == ERROR_STOPPED) {
        app_status(app, "%s", _("The import was cancelled, and nothing was stored."));
    } else {
        pane->setup.failure = *error;
        open_dialog(app, pane);
    }
    import_report_free(&job->report);
    free(job);
}

static void draw_verdict(const Setup *setup, Rect area) {
    const Preview *preview = setup->preview.shown;
    Rect inside = rect_inset(draw_box(area, _("How it is understood"), false), 1, 0);
    if (*setup->failure.message || (preview && preview->refused)) {
        reword(setup, (*setup->failure.message ? &setup->failure : &preview->refusal)->message,
               &inside, STYLE_BAD | STYLE_BOLD);
    } else if (derived_draw_until_shown(&setup->preview, inside) && preview) {
        const ImportReport *report = &preview->report;
        char line[256];
        snprintf(line, sizeof line, _("%d students, %d questions, %d concepts"),
                 report->dataset.students, report->dataset.questions, report->dataset.concepts);
        reword(setup, line, &inside, STYLE_BOLD);
        snprintf(line, sizeof line, _("%lld left blank, %lld no answer"),
                 (long long)report->left_blank, (long long)report->blank);
        if (report->left_blank || report->blank)
            reword(setup, line, &inside, STYLE_BOLD);
        reword(setup, buffer_text(&report->text), &inside, STYLE_PLAIN);
    }
}

static List *shown_list(Setup *setup) {
    return setup->grid.source.rows ? &setup->grid : &setup->sample.list;
}

/* The order of a file's rows would tell who the students are. */
static void draw_rows(App *app, Setup *setup, Rect area) {
    List *list = shown_list(setup);
    Rect inside = draw_box(
        area, list == &setup->grid ? _("The marks as read") : _("The first responses"), false);
    if (shared_names_hidden(app))
        draw_wrapped(rect_inset(inside, 1, 0), STYLE_PLAIN,
                     _("The rows are not shown while names are hidden."));
    else
        list_draw(list, inside, false);
}

static void draw(App *app, void *self, Rect area) {
    DataPane *pane = *(DataPane **)self;
    Setup *setup = &pane->setup;
    const char *slash = strrchr(setup->file, '/');
    update_preview(app, pane);
    Rect rows = rect_cut_bottom(&area, area.height * 2 / 5 + 1);
    Rect form = rect_cut_left(&area, MIN(area.width / 2, WIDEST_FORM));
    form_draw(&setup->form.form, draw_box(form, slash && slash[1] ? slash + 1 : setup->file, true),
              true);
    draw_verdict(setup, area);
    draw_rows(app, setup, rows);
    app_hints(app,
              _("Enter import  Tab field  arrows choose  PgDn rows  ^F ^B columns  Esc cancel"));
}

static void companion_chosen(App *app UNUSED, void *context, const char *path) {
    Form *form = &((DataPane *)context)->setup.form.form;
    input_set(&form->fields.items[form->focus].input, path);
}

static bool key(App *app, void *self, const Key *pressed) {
    DataPane *pane = *(DataPane **)self;
    Setup *setup = &pane->setup;
    const Form *form = &setup->form.form;
    update_preview(app, pane);
    if (pressed->code == K_PAGE_UP || pressed->code == K_PAGE_DOWN)
        return list_key(shown_list(setup), pressed);
    if (pressed->code == K_CTRL('F') || pressed->code == K_CTRL('B'))
        return list_key(shown_list(setup),
                        &(Key){.code = pressed->code == K_CTRL('F') ? K_RIGHT : K_LEFT});
    if (pressed->code == K_CTRL('O') && import_field_is_file(form->focus) && !form->storage.failed)
        dialog_open_file(app, form->fields.items[form->focus].label, false, companion_chosen, pane);
    FormResult result = import_form_key(&setup->form, pressed);
    if (result == FORM_CHANGED || result == FORM_SUBMITTED)
        setup->failure = (Error){0};
    if (result == FORM_SUBMITTED && start_import(app, pane))
        dialog_close(app, self);
    return result != FORM_IGNORED;
}

static void open_dialog(App *app, DataPane *pane) {
    static const DialogType SETUP = {sizeof(DataPane *), draw, key, NULL};
    DataPane **self = dialog_open(app, &SETUP);
    if (self)
        *self = pane;
}

static void file_chosen(App *app, void *context, const char *path) {
    DataPane *pane = context;
    Setup *setup = &pane->setup;
    setup_free(setup);
    snprintf(setup->file, sizeof setup->file, "%s%s", strcmp(path, "-") ? "" : "./", path);
    import_form_fill(&setup->form, setup->file, pane->datasets, pane->dataset_count,
                     &pane->current);
    open_dialog(app, pane);
}

void setup_begin(App *app, void *self) {
    dialog_open_file(app, _("Import"), true, file_chosen, self);
}

void setup_free(Setup *setup) {
    derived_free(&setup->preview);
    form_free(&setup->form.form);
    list_free(&setup->sample.list);
    list_free(&setup->grid);
    *setup = (Setup){0};
}
