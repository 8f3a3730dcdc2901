/* Building the demo, and its tour. */
#include "app/demo.h"
#include "ui/state.h"

static const struct {
    PaneId pane;
    const char *view, *text;
} STOPS[] = {
    {PANE_CLASS, "Results",
     N_("This school is simulated, and kept apart from your own data. A teacher's week starts "
        "here: how the latest test went, class by class.")},
    {PANE_CLASS, "Lesson",
     N_("To go over the test, start with the questions that lost the most marks, and see who chose "
        "which option.")},
    {PANE_CLASS, "Alerts",
     N_("These few need you first. Enter opens one, with the marks behind it.")},
    {PANE_CLASS, "Over time",
     N_("Each concept over the term, by class, shows whether teaching it again has worked.")},
    {PANE_STUDENT, NULL,
     N_("One student's tests, wrong questions and mastery. Here and in the Class pane, p prints "
        "reports, practice sheets and next week's quiz.")},
    {PANE_DATA, NULL,
     N_("The next test's marks come in here: import a sheet, or press n and type them.")},
    {PANE_TAG, NULL,
     N_("Paste a question or a whole paper, to learn its topics and who could solve it.")},
    {PANE_REVIEW, NULL,
     N_("Annotators check labels here. Those most likely to be wrong come first.")},
    {PANE_TRAIN, NULL,
     N_("Researchers train and compare models here. In any pane, ? explains the keys and : lists "
        "every action.")},
};

static void open_stop(App *app, int stop) {
    app_open(app, STOPS[stop].pane, NULL); /* first, so that Esc does not lead back */
    if (STOPS[stop].view)
        app_open(app, STOPS[stop].pane, &(Target){.view = STOPS[stop].view});
}

static const char SAMPLE_QUESTION[] =
    N_("A rope 7.2 m long is divided equally into 6 pieces. How long is each piece?");

typedef struct {
    int stop;
} Tour;

static void draw_tour(App *app, void *self, Rect screen) {
    enum { WIDTH = 72 };
    const Tour *tour = self;
    const char *text = _(STOPS[tour->stop].text);
    int width = MIN(WIDTH, screen.width - 6), rows = wrap_height(text, width);
    char title[128];
    snprintf(title, sizeof title, _("Tour, %d of %d: %s"), tour->stop + 1, COUNT_OF(STOPS),
             _(PANES[STOPS[tour->stop].pane]->title));
    Rect inside = dialog_frame(rect_cut_bottom(&screen, rows + 4), title, width + 2, rows);
    draw_wrapped(rect_inset(inside, 1, 0), STYLE_PLAIN, text);
    app_hints(app, _("Enter next  Left back  Esc end the tour"));
}

/* Any other key ends the tour and then does what it usually does. */
static bool tour_key(App *app, void *self, const Key *key) {
    Tour *tour = self;
    int32_t code = key_command(key);
    bool forward = code == K_ENTER || code == K_RIGHT || code == ' ';
    if (!forward && code != K_LEFT) {
        dialog_close(app, self);
        actions_key(app, key);
        return true;
    }
    tour->stop = forward ? tour->stop + 1 : MAX(0, tour->stop - 1);
    if (tour->stop == COUNT_OF(STOPS))
        dialog_close(app, self);
    open_stop(app, tour->stop % COUNT_OF(STOPS));
    return true;
}

void demo_tour(App *app, void *unused UNUSED) {
    static const DialogType TOUR = {sizeof(Tour), draw_tour, tour_key, NULL};
    open_stop(app, 0);
    dialog_open(app, &TOUR);
}

static bool build(void *context UNUSED, Workspace *workspace, Progress *progress, Error *error) {
    return workspace->read_only || demo_create(workspace, progress, error);
}

static void built(App *app, void *context UNUSED, const Error *error) {
    shared_choose_dataset(app, DEMO_DATASET);
    if (error) {
        app_error(app, error);
        return;
    }
    app_open(app, PANE_TAG, &(Target){.text = _(SAMPLE_QUESTION)});
    demo_tour(app, NULL);
}

void demo_build(App *app) {
    task_start(app, (TaskSpec){_("Building a simulated school"), build, built,
                               .slot = &app->building_demo, .view_only = true});
}
