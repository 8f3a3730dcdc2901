/* The Train pane: the table of runs, over a view of the selected one. */
#include "ui/panes/train/train.h"

enum { PART_RESULTS, PART_VIEW };
enum { LIST_FRAME = 3, FEWEST_ROWS = 2 };

static const struct {
    const char *title;
    void (*draw)(App *app, Train *train, Rect area, bool focused);
} VIEWS[VIEW_COUNT] = {
    [VIEW_CURVES] = {N_("Curves"), curves_draw},
    [VIEW_ROC] = {N_("ROC"), diagnosis_draw_roc},
    [VIEW_SLICES] = {N_("Slices"), diagnosis_draw_slices},
    [VIEW_HORIZON] = {N_("History"), horizon_draw},
    [VIEW_COMPARISON] = {N_("Comparison"), comparison_draw},
    [VIEW_MEANS] = {N_("Means"), experiments_draw_means},
    [VIEW_MODELS] = {N_("All models"), models_draw},
    [VIEW_DETAILS] = {N_("Details"), details_draw},
};

Study *train_study_in_view(Train *train) {
    Study *const studies[VIEW_COUNT] = {
        [VIEW_ROC] = &train->diagnosis,         [VIEW_SLICES] = &train->diagnosis,
        [VIEW_COMPARISON] = &train->comparison, [VIEW_MEANS] = &train->means,
        [VIEW_HORIZON] = &train->horizon,       [VIEW_MODELS] = &train->models};
    return studies[train->view];
}

/* Keeps each new trial of a search in view, and at its end the one that it chose. */
static void follow_searches(Train *train) {
    const RunQueue *queue = &train->queue.runs;
    for (size_t i = 0; i < queue->entries.count; i++) {
        Training *training = queue->entries.items[i];
        const Run *trial =
            training->search.trials ? results_find(train, training_run(training)) : NULL;
        if (!trial || trial->id <= train->latest_trial)
            continue;
        const Run *selected = results_selected(train);
        if (!selected || !train->latest_trial || selected->id == train->latest_trial)
            results_select(train, trial->name);
        curves_overlay(train, train->latest_trial = trial->id);
    }
    const Run *chosen = results_find(train, train->queue.chosen);
    if (chosen)
        results_select(train, chosen->name);
    train->queue.chosen = 0;
}

static void changed(App *app, void *self, unsigned changes) {
    Train *train = self;
    if (changes & CHANGED_WORKSPACE || train->queue.runs_ended)
        results_read(app, train);
    train->queue.runs_ended = false;
    if (changes & (CHANGED_WORKSPACE | CHANGED_PROGRESS))
        train->curves_fresh = false;
    follow_searches(train);
}

static void draw_tabs(Train *train, Rect line) {
    for (TrainView view = 0; view < VIEW_COUNT; view++)
        train->tabs[view] = draw_tab(&line, _(VIEWS[view].title), view == train->view);
}

static void draw(App *app, void *self, Rect area) {
    Train *train = self;
    if (!train->count) {
        draw_empty(area, _("No runs yet"),
                   shared_dataset(app) ? _("Press Enter to train a model. The defaults are good.")
                                       : _("Import a dataset in the Data pane (1) first."));
        return;
    }
    int height = MIN(MAX(train->count, FEWEST_ROWS) + LIST_FRAME, area.height * 2 / 5);
    train->parts[PART_RESULTS] = rect_cut_top(&area, height);
    list_draw_boxed(&train->list, train->parts[PART_RESULTS],
                    _("Runs: AUC on validation and test, and the baseline's"),
                    train->focus == PART_RESULTS);
    results_draw_status(train, rect_inset(rect_cut_top(&area, 1), 1, 0));
    draw_tabs(train, rect_cut_top(&area, 1));
    train->parts[PART_VIEW] = area;
    if (results_selected(train))
        VIEWS[train->view].draw(app, train, area, train->focus == PART_VIEW);
}

static bool tab_key(Train *train, const Key *key) {
    for (TrainView view = 0; key->code == K_CLICK && view < VIEW_COUNT; view++) {
        if (rect_contains(train->tabs[view], key->x, key->y)) {
            train->view = view;
            return true;
        }
    }
    return false;
}

static bool view_key(Train *train, const Key *key) {
    if (train->view == VIEW_DETAILS)
        return text_view_key(&train->details, key);
    Study *study = train_study_in_view(train);
    return study && study->tables && train->view != VIEW_ROC && train->view != VIEW_HORIZON &&
           list_key(&study->list, key);
}

static void offer_run(App *app, Train *train, const char *model) {
    if (app_read_only(app))
        app_status(app, "%s", _("The workspace is open read-only, so nothing can be trained."));
    else
        new_run_open(app, train, (RunRequest){.model = model, .seed = USUAL_SEED});
}

static bool take_key(App *app, void *self, const Key *key) {
    Train *train = self;
    if (!train->count && key->code == K_ENTER)
        offer_run(app, train, NULL);
    if (!train->count)
        return key->code == K_ENTER;
    if (tab_key(train, key) ||
        pane_focus_key(&train->focus, train->parts, COUNT_OF(train->parts), key))
        return true;
    if (train->focus == PART_VIEW)
        return view_key(train, key);
    ListResult result = list_key(&train->list, key);
    if (result == LIST_OPENED)
        train->view = train->view == VIEW_DETAILS ? VIEW_CURVES : VIEW_DETAILS;
    return result != LIST_IGNORED;
}

static void open_on(App *app, void *self, const Target *target) {
    if (target->run)
        results_select(self, target->run);
    if (target->model)
        offer_run(app, self, target->model);
}

static void release(void *self) {
    Train *train = self;
    run_queue_free(&train->queue.runs);
    study_free(&train->horizon);
    study_free(&train->models);
    study_free(&train->diagnosis);
    study_free(&train->comparison);
    study_free(&train->means);
    text_view_free(&train->details);
    experiment_free(&train->plan.experiment);
    list_free(&train->list);
    arena_free(&train->curve_storage);
    arena_free(&train->storage);
}

const Pane TRAIN_PANE = {
    .title = N_("Train"),
    .summary = N_("How is each run going, and which is best?"),
    .size = sizeof(Train),
    .actions = TRAIN_ACTIONS,
    .changed = changed,
    .draw = draw,
    .key = take_key,
    .open = open_on,
    .free = release,
};
