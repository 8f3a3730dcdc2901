/* Setting up an import beside a live preview, and running it as a task. */
#include "ui/panes/data/data.h"

#include <stdlib.h>

typedef struct ImportJob {
    DataPane *pane;
    ImportOptions options;
    ImportReport report;
    Arena storage;
    bool failed;
    Error error;
} ImportJob;

static void open_dialog(App *app, DataPane *pane);

static void free_job(ImportJob *job) {
    if (!job)
        return;
    import_report_free(&job->report);
    arena_free(&job->storage);
    free(job);
}

/* NULL, with the problem in the form, when a field is wrong. */
static ImportJob *create_job(DataPane *pane) {
    Error *problem = &pane->setup.form.problem;
    ImportJob *job = calloc(1, sizeof *job);
    if (job ? setup_options(&pane->setup, &job->storage, &job->options, problem)
            : error_memory(problem)) {
        job->pane = pane;
        return job;
    }
    free_job(job);
    return NULL;
}

static bool preview(void *context, Workspace *workspace UNUSED, Progress *progress, Error *error) {
    ImportJob *job = context;
    return import_preview(&job->options, &job->report, progress, error);
}

static void previewed(App *app UNUSED, void *context, const Error *error) {
    ImportJob *job = context;
    if (error && error->kind == ERROR_STOPPED) {
        free_job(job);
        return;
    }
    Setup *setup = &job->pane->setup;
    job->failed = error;
    job->error = error ? *error : job->error;
    setup_offer(setup, &job->report);
    response_list_show(&setup->sample, job->pane, &job->report.sample);
    const char *option;
    if (error && !setup->preview)
        setup->form.focus = MAX(setup->form.focus, setup_field_named_in(error->message, &option));
    free_job(setup->preview);
    setup->preview = job;
}

static void start_preview(App *app, DataPane *pane) {
    ImportJob *job = create_job(pane);
    if (job)
        task_start(app, (TaskSpec){_("Previewing"), preview, previewed, job,
                                   &pane->setup.previewing, .view_only = true});
}

static bool import(void *context, Workspace *workspace, Progress *progress, Error *error) {
    ImportJob *job = context;
    return import_run(workspace, &job->options, &job->report, progress, error);
}

static void imported(App *app, void *context, const Error *error);

static bool start_import(App *app, DataPane *pane) {
    ImportJob *job = create_job(pane);
    if (job)
        task_start(
            app, (TaskSpec){_("Importing"), import, imported, job, .slot = &pane->setup.importing});
    return job;
}

static void replace(App *app, void *context) {
    DataPane *pane = context;
    pane->setup.confirmed = true;
    if (!start_import(app, pane))
        app_error(app, &pane->setup.form.problem);
}

static void imported(App *app, void *context, const Error *error) {
    ImportJob *job = context;
    DataPane *pane = job->pane;
    const ImportReport *report = &job->report;
    pane->setup.confirmed = false;
    if (!error) {
        shared_choose_dataset(app, report->dataset.name);
        pane->view = VIEW_OVERVIEW;
        pane->undos.count = 0;
        if (report->added || report->corrected)
            app_status(app,
                       _("Imported %lld responses into '%s'. The Class pane shows what they say."),
                       (long long)report->added, report->dataset.name);
        else
            dialog_message(app, _("No responses were added"), buffer_text(&report->text));
    } else if (report->question) {
        dialog_confirm(app, replace, pane, "%s", report->question);
    } else if (error->kind == ERROR_STOPPED) {
        app_status(app, "%s", _("The import was cancelled, and nothing was stored."));
    } else {
        pane->setup.failure = *error;
        open_dialog(app, pane);
    }
    free_job(job);
}

static void draw_failure(const Setup *setup, Rect area, const Error *error) {
    rect_cut_top(&area, draw_wrapped(area, STYLE_BAD | STYLE_BOLD, error->message) + 1);
    const char *option;
    int field = setup_field_named_in(error->message, &option);
    if (field < 0 || field >= (int)setup->form.fields.count)
        return;
    char advice[256];
    snprintf(advice, sizeof advice, _("In this form, %s is the field \"%s\"."), option,
             setup->form.fields.items[field].label);
    draw_wrapped(area, STYLE_PLAIN, advice);
}

static void draw_verdict(const Setup *setup, Rect area) {
    const ImportJob *job = setup->preview;
    Rect inside = rect_inset(draw_box(area, _("How it is understood"), false), 1, 0);
    if (*setup->failure.message || (job && job->failed)) {
        draw_failure(setup, inside, *setup->failure.message ? &setup->failure : &job->error);
    } else if (job) {
        const Dataset *counts = &job->report.dataset;
        char line[160];
        snprintf(line, sizeof line, _("%d students, %d questions, %d concepts"), counts->students,
                 counts->questions, counts->concepts);
        rect_cut_top(&inside, draw_wrapped(inside, STYLE_BOLD, line));
        draw_wrapped(inside, STYLE_PLAIN, buffer_text(&job->report.text));
    } else if (setup->previewing) {
        task_draw(setup->previewing, inside);
    }
}

static void draw(App *app, void *self, Rect area) {
    Setup *setup = &(*(DataPane **)self)->setup;
    const char *slash = strrchr(setup->file, '/');

    Rect sample = rect_cut_bottom(&area, area.height / 3);
    Rect form = rect_cut_left(&area, MIN(area.width / 2, 56));
    form_draw(&setup->form, draw_box(form, slash && slash[1] ? slash + 1 : setup->file, true),
              true);
    draw_verdict(setup, area);
    list_draw(&setup->sample.list, draw_box(sample, _("The first responses"), false), false);
    app_hints(app, _("Enter import  Tab next field  arrows choose  PgDn more rows  Esc cancel"));
}

static void companion_chosen(App *app, void *context, const char *path) {
    DataPane *pane = context;
    input_set(&pane->setup.form.fields.items[pane->setup.form.focus].input, path);
    start_preview(app, pane);
}

static bool key(App *app, void *self, const Key *pressed) {
    DataPane *pane = *(DataPane **)self;
    Setup *setup = &pane->setup;
    if (pressed->code == K_PAGE_UP || pressed->code == K_PAGE_DOWN)
        return list_key(&setup->sample.list, pressed);
    if (pressed->code == K_CTRL('O') && setup_field_is_file(setup->form.focus) &&
        !setup->form.storage.failed)
        dialog_open_file(app, setup->form.fields.items[setup->form.focus].label, false,
                         companion_chosen, pane);
    FormResult result = form_key(&setup->form, pressed);
    if (result == FORM_CHANGED || result == FORM_SUBMITTED)
        setup->failure = (Error){0};
    if (result == FORM_CHANGED)
        start_preview(app, pane);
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
    setup_free(&pane->setup);
    snprintf(pane->setup.file, sizeof pane->setup.file, "%s%s", strcmp(path, "-") ? "" : "./",
             path);
    setup_fill(pane);
    open_dialog(app, pane);
    start_preview(app, pane);
}

void setup_begin(App *app, void *self) {
    dialog_open_file(app, _("Import"), true, file_chosen, self);
}

void setup_free(Setup *setup) {
    task_abandon(&setup->previewing);
    form_free(&setup->form);
    list_free(&setup->sample.list);
    free_job(setup->preview);
    *setup = (Setup){0};
}
