/* The inside of the App, for the files in this folder. Panes use pane.h. */
#pragma once

#include "base/job.h"
#include "store/datasets.h"
#include "ui/pane.h"
#include "ui/watch.h"

enum { NARROWEST_SCREEN = 60, SHORTEST_SCREEN = 16, MOST_BUTTONS = 48 };

struct Task {
    Task *next;
    Job job;
    TaskSpec spec;
    const Workspace *like; /* whose path and mode the task's connection takes */
    bool abandoned;
    char title[128];
};

typedef struct Dialog {
    struct Dialog *below;
    const DialogType *type;
    bool closed;
    max_align_t self[];
} Dialog;

/* Something that a task loads when a pane first asks for it. */
typedef struct {
    Task *task;
    bool failed;
    Error error;
} Loading;

typedef struct {
    Arena lists; /* read again after every commit */
    Dataset *datasets;
    Run *runs;
    int dataset_count, run_count;

    Arena kept; /* what panes may point at, a few bytes for each choice made */
    Dataset dataset;
    Run run; /* each has an id of 0 for none */
    const char *chosen_run;
    Buffer student_id;
    int student;
    bool names_hidden;

    struct HeldLog *log, *retired_logs;
    Loading loading_log;
    int retries; /* how often the user has asked again for what failed */
} Shared;

/* A place on the top bar or the footer that a click turns into a key. */
typedef struct {
    Rect area;
    int32_t key;
} Button;

typedef enum { RUNNING, QUITTING, SWITCHING } AppState; /* switching to or from the demo */

struct App {
    Workspace *workspace;
    const char *annotator;
    bool demo, has_own_workspace;
    Task *building_demo;
    AppState fate;
    bool hung_up;
    int wake[2];
    Watch watch;
    Shared shared;
    Task *tasks;     /* newest first */
    Dialog *dialogs; /* topmost first */

    PaneId pane;
    PaneId came_from[PANE_COUNT]; /* where Esc leads from each pane; itself for nowhere */
    void *selves[PANE_COUNT];
    unsigned unheard[PANE_COUNT];

    bool too_small;
    char status[512], hints[256];
    Button buttons[MOST_BUTTONS];
    int button_count;
};

/* app.c */
void app_announce(App *app, unsigned changes);
void app_tell_pane(App *app); /* brings the shown pane up to date */

/* loop.c: until the fate is decided and every task has ended. */
void loop_run(App *app, KeyDecoder *decoder);

/* frame.c */
void frame_draw(App *app);

/* actions.c */
extern const Action GLOBAL_ACTIONS[], LIST_ACTIONS[];
void actions_key(App *app, const Key *key);
const char *action_unavailable(App *app, const Action *action);
void action_run(App *app, const Action *action);
int32_t action_other_key(int32_t key); /* the function key that stands for a global one, or 0 */

/* help.c */
void help_show(App *app, void *unused);
void help_list_actions(App *app, void *unused);

/* task.c */
bool tasks_finish(App *app); /* calls `done` for those that have ended; whether any had */
void tasks_choose_to_cancel(App *app, void *unused);
const Task *tasks_foremost(const App *app); /* a task that writes, if any; else the newest */

/* shared.c */
void shared_refresh(App *app);
bool shared_run_was_abandoned(App *app);
void shared_pick_dataset(App *app, void *unused);
void shared_pick_run(App *app, void *unused);
void shared_free(App *app);

/* shared_load.c */
void shared_drop_log(App *app);
void shared_reload_log(App *app);
void shared_free_retired(App *app);

/* dialogs/dialog.c */
Dialog *dialogs_top(const App *app);
void dialogs_draw(App *app, Rect screen);
void dialogs_free_closed(App *app);

/* demo.c */
void demo_build(App *app);
void demo_tour(App *app, void *unused);
