/* The forms that start a run, a cross-validation or a search. */
#include "base/pool.h"
#include "base/text.h"
#include "store/datasets.h"
#include "trace/settings.h"
#include "ui/panes/train/train.h"

#include <limits.h>

enum { DATASET, MODEL, FOLD, PROTOCOL, NAME, SEED, EPOCHS, THREADS, FROM, FREEZE, FIRST_SETTING };
enum { BUDGET = FOLD + 1, TRIALS, SEARCHED, FIXED, SEARCH_SEED, SEARCH_THREADS };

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

static const char *origin_of(const Form *form) {
    return form_choice(form, FROM) ? form_text(form, FROM) : NULL;
}

/* A run to start from brings its model and settings. */
static void edited(App *app UNUSED, void *context, Form *form, int field) {
    const Run *origin =
        field == FROM && origin_of(form) ? results_named(context, origin_of(form)) : NULL;
    Field *model = &form->fields.items[MODEL];
    for (int i = 0; origin && i < model->choice_count; i++)
        if (!strcmp(model->choices[i], origin->model))
            model->choice = i;
    if (field == MODEL || origin)
        fill_settings(form, origin ? origin->settings : NULL);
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
                            .from = origin_of(form),
                            .freeze = trimmed(form, FREEZE, &form->storage),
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
        queue_add(app, &train->queue, &run);
        results_read(app, train);
        results_select(train, run.name);
        curves_overlay(train, run.id);
        train->view = VIEW_CURVES;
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
    bool ok = experiment_cross_validation(app_workspace(app), request, &experiment, error) &&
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

/* Of an experiment's many runs, only those that it chose are offered. */
static void add_origin_fields(Form *form, const Train *train, const RunRequest *like) {
    const char **names = ARENA_NEW(&form->storage, const char *, train->count + 1);
    if (!names)
        return;
    int count = 0;
    names[count++] = _("random weights");
    for (const Run *run = train->runs; run < train->runs + train->count; run++)
        if (run->has_weights &&
            (!*run->experiment || (like->from && !strcmp(like->from, run->name)) ||
             train->selections[run - train->runs] == SELECTION_CHOSEN))
            names[count++] = run->name;
    add_names(form, _("Start from"),
              _("A run whose weights, model and settings this one starts with."), names, count,
              like->from);
    form_add_text(
        form, _("Freeze"),
        _("Parts of that run to keep as they are: embeddings, network, or layers' names."),
        like->freeze ? like->freeze : "");
}

/* Returns a form with the dataset and the model, or NULL. */
static Form *open_form(App *app, Train *train, const char *title, Submitted *submit, Edited *edit,
                       RunRequest like) {
    Arena arena = {0};
    Dataset *datasets;
    int count;
    Error error;
    Form *form = NULL;
    if (!datasets_list(app_workspace(app), &arena, &datasets, &count, &error))
        app_error(app, &error);
    else if (count)
        form = dialog_form(app, title, submit, edit, train);
    if (form) {
        like.dataset = like.dataset ? like.dataset : shared_dataset(app);
        form->button = _("Train");
        add_datasets_and_models(form, datasets, count, &like);
        form->focus = MODEL;
    }
    arena_free(&arena);
    return form;
}

void new_run_open(App *app, Train *train, RunRequest like) {
    Form *form = open_form(app, train, _("New run"), submitted, edited, like);
    if (!form)
        return;
    add_run_fields(form, &like);
    add_origin_fields(form, train, &like);
    fill_settings(form, like.settings);
}

static bool search_submitted(App *app, void *context, Form *form, Error *error) {
    Train *train = context;
    const char *budget = trimmed(form, BUDGET, &form->storage);
    TuningRequest request = {{form_text(form, DATASET), form_text(form, MODEL),
                              form_text(form, FIXED), .fold = form_choice(form, FOLD),
                              .seed = USUAL_SEED},
                             form_text(form, SEARCHED),
                             USUAL_TUNING_SECONDS,
                             USUAL_TRIALS};
    if ((budget && !tuning_read_time(budget, &request.seconds, error)) ||
        !read_integer(form, TRIALS, 1, MOST_TRIALS, &request.trials, error) ||
        !read_integer(form, SEARCH_SEED, 0, INT_MAX, &request.base.seed, error) ||
        !read_integer(form, SEARCH_THREADS, 1, POOL_MOST_THREADS, &request.base.threads, error) ||
        !arena_ok(&form->storage, error) || !tuning_check(app_workspace(app), &request, error) ||
        !run_queue_add_search(&train->queue.runs, &request, error))
        return false;
    train->view = VIEW_CURVES;
    train->latest_trial = train->overlaid_count = 0;
    queue_advance(app, &train->queue);
    return true;
}

void new_run_open_search(App *app, Train *train, RunRequest like) {
    Form *form = open_form(app, train, _("Search settings"), search_submitted, NULL, like);
    if (!form)
        return;
    char budget[16];
    snprintf(budget, sizeof budget, "%dm", USUAL_TUNING_SECONDS / 60);
    form_add_choice(form, _("Test fold"), _("The fifth of the students that is kept for the test."),
                    (const char *[]){"0", "1", "2", "3", "4"}, FOLD_COUNT, MAX(like.fold, 0));
    form_add_text(form, _("Time"), _("The budget, such as 90s, 10m or 2h."), budget);
    add_integer(form, _("Trials"), _("Try at most this many settings."), USUAL_TRIALS, NULL);
    form_add_text(form, _("Search"),
                  _("Empty for the usual settings; or such as: dim=32,64 rate=0.001..0.03"), "");
    form_add_text(form, _("Keep"), _("Settings to hold at one value, such as: dim=64"), "");
    add_integer(form, _("Seed"), _("The same seed and threads give the same weights."), like.seed,
                NULL);
    add_integer(form, _("Threads"), _("How many cores the run uses."), 0, _("automatic"));
}
