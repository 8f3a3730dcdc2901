/* The actions that every pane has, and where a key goes. */
#include "ui/state.h"
#include "ui/terminal.h"

static void quit_now(App *app, void *context UNUSED) {
    app->fate = QUITTING;
}

static void switch_now(App *app, void *context UNUSED) {
    app->fate = SWITCHING;
}

static void leave_by(App *app, Confirmed *leave) {
    const Task *task = tasks_foremost(app);
    if (task && !task->spec.view_only)
        dialog_confirm(app, leave, NULL,
                       _("Work is going on: %s. Stop it and leave? Training is saved, and can be "
                         "resumed."),
                       task->title);
    else
        leave(app, NULL);
}

static void quit(App *app, void *unused UNUSED) {
    leave_by(app, quit_now);
}

static void switch_demo(App *app, void *unused UNUSED) {
    leave_by(app, switch_now);
}

static void redraw(App *app, void *unused UNUSED) {
    terminal_repaint();
    app->shared.loading_log.failed = false;
    app->shared.retries++;
    app_announce(app, CHANGED_RETRY);
}

static void suspend(App *app UNUSED, void *unused UNUSED) {
    terminal_suspend();
}

static void toggle_names(App *app, void *unused UNUSED) {
    app->shared.names_hidden = !app->shared.names_hidden;
    app_announce(app, CHANGED_NAMES);
    app_status(app, "%s",
               app->shared.names_hidden ? _("Names are hidden in every pane. H shows them again.")
                                        : _("Names are shown."));
}

static const char *no_shell(App *app, void *unused UNUSED) {
    return app_read_only(app) ? _("A read-only workbench gives no way to the shell.") : NULL;
}

static const char *no_task(App *app, void *unused UNUSED) {
    return tasks_foremost(app) ? NULL : _("No work is going on.");
}

static const char *no_dataset(App *app, void *unused UNUSED) {
    return shared_dataset(app) ? NULL
                               : _("There is no dataset yet; import a file in the Data pane.");
}

static const char *in_demo(App *app, void *unused UNUSED) {
    return app->demo ? _("This is the demo.") : NULL;
}

static const char *outside_demo(App *app, void *unused UNUSED) {
    return app->demo ? NULL : _("This is not the demo.");
}

static const char *cannot_leave_demo(App *app, void *unused) {
    return app->has_own_workspace ? outside_demo(app, unused)
                                  : _("Quit, and start ktlab without the word demo.");
}

// clang-format off
const Action GLOBAL_ACTIONS[] = {
    {'?', N_("help"), N_("Show the keys of this pane."), .run = help_show},
    {':', N_("actions"), N_("List every action by name, and run one."), .run = help_list_actions},
    {'H', N_("hide names"), N_("Hide or show students' names, for projecting."), .run = toggle_names},
    {'D', N_("choose dataset"), N_("Choose the dataset that the panes show."),
     shared_pick_dataset, no_dataset, 0},
    {'R', N_("choose run"), N_("Show a research run's forecasts in place of measured mastery."),
     shared_pick_run, no_dataset, 0},
    {'x', N_("cancel work"), N_("Cancel work that is going on in the background."),
     tasks_choose_to_cancel, no_task, 0},
    {K_CTRL('t'), N_("demo"), N_("Look around a simulated school, apart from your own data."),
     switch_demo, in_demo, ACTION_WRITES},
    {K_CTRL('t'), N_("tour"), N_("Take the demo's tour again."), demo_tour, outside_demo, 0},
    {0, N_("leave demo"), N_("Go back to your own workspace."), switch_demo, cannot_leave_demo, 0},
    {K_CTRL('l'), N_("redraw"), N_("Draw the screen afresh, and retry what was cancelled."),
     .run = redraw},
    {K_CTRL('z'), N_("suspend"), N_("Go to the shell; fg comes back."), suspend, no_shell, 0},
    {'q', N_("quit"), N_("Quit, asking first if work is going on."), .run = quit},
    {0},
};

const Action LIST_ACTIONS[] = {
    {K_TAB, N_("next part"), N_("Move the focus to the next part of the pane."), .run = NULL},
    {K_ESCAPE, N_("back"), N_("Close, clear the filter, or go back."), .run = NULL},
    {'/', N_("filter"), N_("Keep the rows that hold what you type."), .run = NULL},
    {'>', N_("sort"), N_("Sort by the next column; s does the same."), .run = NULL},
    {'<', N_("reverse"), N_("Reverse the order; S does the same."), .run = NULL},
    {0},
};
// clang-format on

/* These work while typing too, and under an input method that swallows letters. */
static const int32_t OTHER_KEYS[][2] = {{K_F(1), '?'},  {K_F(2), '1'},      {K_F(3), '2'},
                                        {K_F(4), '3'},  {K_F(5), '4'},      {K_F(6), '5'},
                                        {K_F(7), '6'},  {K_F(8), '7'},      {K_F(9), ':'},
                                        {K_F(10), 'q'}, {K_CTRL('p'), ':'}, {K_CTRL('c'), 'q'}};

int32_t action_other_key(int32_t key) {
    for (int i = 0; i < COUNT_OF(OTHER_KEYS); i++)
        if (OTHER_KEYS[i][1] == key)
            return OTHER_KEYS[i][0];
    return 0;
}

static int32_t global_key(int32_t code) {
    for (int i = 0; i < COUNT_OF(OTHER_KEYS); i++)
        if (OTHER_KEYS[i][0] == code)
            return OTHER_KEYS[i][1];
    return code;
}

const char *action_unavailable(App *app, const Action *action) {
    if (action->flags & ACTION_WRITES && app_read_only(app))
        return _("The workspace is open read-only.");
    return action->unavailable ? action->unavailable(app, app->selves[app->pane]) : NULL;
}

static bool pane_key(App *app, const Key *key) {
    const Pane *pane = PANES[app->pane];
    return pane->key && pane->key(app, app->selves[app->pane], key);
}

static void go_back(App *app) {
    PaneId from = app->pane;
    app->pane = app->came_from[from];
    app->came_from[from] = from;
}

void action_run(App *app, const Action *action) {
    const char *reason = action_unavailable(app, action);
    if (reason)
        app_status(app, "%s", reason);
    else if (action->run)
        action->run(app, app->selves[app->pane]);
    else if (!pane_key(app, &(Key){.code = action->key}) && action->key == K_ESCAPE)
        go_back(app);
}

/* The first action on the key that is available, or else the first at all. */
static const Action *find(App *app, const Action *table, int32_t key, const Action *found) {
    for (; table && table->name; table++) {
        if (table->key != key || (found && !action_unavailable(app, found)))
            continue;
        if (!found || !action_unavailable(app, table))
            found = table;
    }
    return found;
}

static void run_bound(App *app, int32_t code) {
    const Action *action = find(app, PANES[app->pane]->actions, code, NULL);
    code = global_key(code);
    action = find(app, GLOBAL_ACTIONS, code, action);
    bool available = action && !action_unavailable(app, action);
    if (!available && code >= '1' && code < '1' + PANE_COUNT)
        app_open(app, code - '1', NULL);
    else if (!available && code == K_ESCAPE)
        go_back(app);
    else if (action && (action->run || !available))
        action_run(app, action);
}

static Key unwrap_button(const App *app, const Key *key) {
    for (int i = 0; key->code == K_CLICK && i < app->button_count; i++)
        if (rect_contains(app->buttons[i].area, key->x, key->y))
            return (Key){.code = app->buttons[i].key};
    return *key;
}

void actions_key(App *app, const Key *pressed) {
    Key key = unwrap_button(app, pressed);
    Dialog *dialog = dialogs_top(app);
    int32_t code = key_command(&key);
    bool anywhere = code == K_CTRL('l') || code == K_CTRL('z');
    app->status[0] = '\0';
    if (code == K_LONG_PASTE) {
        app_status(app, _("That paste is over %d MB, so it was left out."), LONGEST_PASTE >> 20);
    } else if (app->too_small || app->building_demo) {
        if (global_key(code) == 'q')
            app->fate = QUITTING;
        else if (code == 'x')
            task_stop(app->building_demo, STOP_CANCEL);
        else if (anywhere)
            run_bound(app, code);
    } else if (dialog && !anywhere) {
        key.code = code == K_CTRL('c') ? K_ESCAPE : key.code;
        if (!dialog->type->key(app, dialog->self, &key) && key.code == K_ESCAPE)
            dialog_close(app, dialog->self);
    } else if (anywhere || global_key(code) != code || !pane_key(app, &key)) {
        run_bound(app, code);
    }
}
