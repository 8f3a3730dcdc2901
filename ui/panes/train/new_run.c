/* The form that starts a run or a cross-validation. */
#include "base/pool.h"
#include "base/text.h"
#include "store/datasets.h"
#include "trace/settings.h"
#include "ui/panes/train/train.h"

#include <limits.h>

enum { DATASET, MODEL, FOLD, PROTOCOL, NAME, SEED, EPOCHS, THREADS, FIRST_SETTING };

/* The fold field's choices are the five folds, FOLD_EVERY, and this. */
enum { WHOLE_CLASS_CHOICE = FOLD_EVERY + 1 };

static void add_setting(Form *form, const Setting *setting, double value) {
    Buffer help = {0}, text = {0};
    buffer_add_text(&help, _(setting->help));
    if (setting->kind == SETTING_CHOICE) {
        int count = 0;
        while (setting->choices[count])
            count++;
        form_add_choice(form, setting->key, buffer_text(&help), setting->choices, count,
                        (int)value);
    } else {
        buffer_add_text(&help, " (");
        setting_format_allowed(setting, &help);
        buffer_add_text(&help, ")");
        setting_format_value(setting, value, &text);
        form_add_text(form, setting->key, buffer_text(&help), buffer_text(&text));
    }
    form->storage.failed |= help.failed || text.failed;
    buffer_free(&help);
    buffer_free(&text);
}

/* Replaces the fields of the model's settings. `given` may be NULL. */
static void fill_settings(Form *form, const char *given) {
    Settings settings;
    if (form->storage.failed ||
        !settings_parse(&settings, form_text(form, MODEL), given, &form->problem))
        return;
    form->fields.items[MODEL].help = _(settings.model->summary);
    form_truncate(form, FIRST_SETTING);
    for (int i = 0; settings.model->settings[i].key; i++)
        add_setting(form, &settings.model->settings[i], settings.values[i]);
}

static void edited(App *app UNUSED, void *context UNUSED, Form *form, int field) {
    if (field == MODEL)
        fill_settings(form, NULL);
}

/* The field's text without the spaces around it; NULL when there is none. */
static const char *trimmed(const Form *form, int field, Arena *arena) {
    const char *text = form_text(form, field);
    text += strspn(text, " ");
    size_t size = strlen(text);
    while (size && text[size - 1] == ' ')
        size--;
    return size ? arena_copy(arena, text, size) : NULL;
}

/* Leaves `value` alone when the field is empty. */
static bool read_integer(Form *form, int field, int low, int high, int *value, Error *error) {
    const char *text = trimmed(form, field, &form->storage);
    double number = *value;
    if (text && !(text_to_number(text, &number) && number >= low && number <= high &&
                  number == floor(number))) {
        form->focus = field;
        return error_usage(error, _("%s takes a whole number from %d to %d"),
                           form->fields.items[field].label, low, high);
    }
    *value = (int)number;
    return true;
}

static bool read_request(Form *form, RunRequest *request, Buffer *settings, Error *error) {
    for (int field = FIRST_SETTING; field < (int)form->fields.count; field++) {
        const char *value = trimmed(form, field, &form->storage);
        if (value)
            buffer_printf(settings, "%s=%s ", form->fields.items[field].label, value);
    }
    int fold = form_choice(form, FOLD);
    *request = (RunRequest){.dataset = form_text(form, DATASET),
                            .model = form_text(form, MODEL),
                            .settings = buffer_text(settings),
                            .name = trimmed(form, NAME, &form->storage),
                            .protocol = (Protocol)form_choice(form, PROTOCOL),
                            .fold = fold == WHOLE_CLASS_CHOICE ? FOLD_WHOLE_CLASS : fold,
                            .seed = USUAL_SEED};
    return read_integer(form, SEED, 0, INT_MAX, &request->seed, error) &&
           read_integer(form, EPOCHS, 1, MOST_EXACT_EPOCHS, &request->exact_epochs, error) &&
           read_integer(form, THREADS, 1, POOL_MOST_THREADS, &request->threads, error) &&
           buffer_ok(settings, error) && arena_ok(&form->storage, error);
}

static bool start_run(App *app, Train *train, const RunRequest *request, Error *error) {
    Arena arena = {0};
    Run run;
    bool ok = run_create(app_workspace(app), request, &arena, &run, error);
    if (ok) {
        run_queue_add(app, &train->queue, &run);
        results_read(app, train);
        results_select(train, run.name);
        curves_overlay(train, run.id);
    }
    arena_free(&arena);
    return ok;
}

static bool start_cross_validation(App *app, Train *train, const RunRequest *request,
                                   Error *error) {
    if (request->name)
        return error_usage(error, _("the five runs name themselves; leave the name empty"));
    Experiment experiment;
    RunRequest one = *request;
    one.fold = 0;
    bool ok = experiment_cross_validation(request, &experiment, error) &&
              run_check(app_workspace(app), &one, error);
    if (ok)
        experiments_start(app, train, &experiment);
    else
        experiment_free(&experiment);
    return ok;
}

static bool submitted(App *app, void *context, Form *form, Error *error) {
    RunRequest request;
    Buffer settings = {0};
    bool ok = read_request(form, &request, &settings, error) &&
              (request.fold == FOLD_EVERY ? start_cross_validation(app, context, &request, error)
                                          : start_run(app, context, &request, error));
    buffer_free(&settings);
    return ok;
}

static void add_names(Form *form, const char *label, const char *help, const char *const *names,
                      int count, const char *wanted) {
    int chosen = 0;
    for (int i = 0; wanted && i < count; i++)
        if (!strcmp(names[i], wanted))
            chosen = i;
    form_add_choice(form, label, help, names, count, chosen);
}

static void add_datasets_and_models(Form *form, const Dataset *datasets, int dataset_count,
                                    const RunRequest *like) {
    int model_count = 0;
    while (model_info(model_count))
        model_count++;
    const char **names = ARENA_NEW(&form->storage, const char *, MAX(dataset_count, model_count));
    if (!names)
        return;
    for (int i = 0; i < dataset_count; i++)
        names[i] = datasets[i].name;
    add_names(form, _("Dataset"), _("The responses to learn from."), names, dataset_count,
              like->dataset);
    for (int i = 0; i < model_count; i++)
        names[i] = model_info(i)->name;
    add_names(form, _("Model"), NULL, names, model_count, like->model);
}

static void add_integer(Form *form, const char *label, const char *help, int value,
                        const char *when_zero) {
    char text[16];
    snprintf(text, sizeof text, "%d", value);
    form_add_text(form, label, help, value || !when_zero ? text : "");
    if (!form->storage.failed)
        form->fields.items[form->fields.count - 1].input.placeholder = when_zero;
}

static void add_run_fields(Form *form, const RunRequest *like) {
    const char *folds[] = {
        "0", "1", "2", "3", "4", _("all five (cross-validation)"), _("none (fit the whole class)")};
    form_add_choice(form, _("Test fold"), _("The fifth of the students that is kept for the test."),
                    folds, COUNT_OF(folds),
                    like->fold == FOLD_WHOLE_CLASS ? WHOLE_CLASS_CHOICE : like->fold);
    form_add_choice(form, _("Protocol"),
                    _("Only strict figures can be published; paper is for reproducing papers."),
                    (const char *[]){_("strict"), _("paper (leaky)")}, PROTOCOL_COUNT,
                    (int)like->protocol);
    add_integer(form, _("Name"), _("What to call the run."), 0, _("automatic"));
    add_integer(form, _("Seed"), _("The same seed and threads give the same weights."), like->seed,
                NULL);
    add_integer(form, _("Epochs"), _("Train exactly this many, or stop when validation does."),
                like->exact_epochs, _("stop early"));
    add_integer(form, _("Threads"), _("How many cores the run uses."), like->threads,
                _("automatic"));
}

void new_run_open(App *app, Train *train, RunRequest like) {
    Arena arena = {0};
    Dataset *datasets;
    int count;
    Error error;
    Form *form = NULL;
    if (!datasets_list(app_workspace(app), &arena, &datasets, &count, &error))
        app_error(app, &error);
    else if (count)
        form = dialog_form(app, _("New run"), submitted, edited, train);
    if (form) {
        like.dataset = like.dataset ? like.dataset : shared_dataset(app);
        form->button = _("Train");
        add_datasets_and_models(form, datasets, count, &like);
        add_run_fields(form, &like);
        fill_settings(form, like.settings);
        form->focus = MODEL;
    }
    arena_free(&arena);
}
