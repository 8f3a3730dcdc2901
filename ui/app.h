/* The running workbench, as its panes see it. */
#pragma once

#include "store/workspace.h"

/* For a parameter that a callback does not need. */
#define UNUSED __attribute__((unused))

typedef struct App App;
typedef struct Action Action;

typedef enum {
    PANE_DATA,
    PANE_TRAIN,
    PANE_CLASS,
    PANE_STUDENT,
    PANE_CONCEPTS,
    PANE_TAG,
    PANE_REVIEW,
    PANE_COUNT,
} PaneId;

typedef struct {
    bool ascii, read_only;
    bool demo;             /* start on the simulated school, in a workspace of its own */
    const char *annotator; /* NULL: the login name */
} AppOptions;

/* Runs the workbench until the user quits or the terminal hangs up. The demo needs no
 * workspace. */
bool app_run(Workspace *workspace, const AppOptions *options, Error *error);

/* The interface thread's connection, for short reads and writes. */
Workspace *app_workspace(App *app);
bool app_read_only(const App *app);
const char *app_annotator(const App *app);

/* What to open a pane on. Each pane reads the fields that mean something to it, and copies them.
 * The user's own ids; NULL where not given. */
typedef struct {
    const char *dataset, *run, *student, *concept, *question;
    const char *test;  /* an assessment, for the Class pane */
    const char *text;  /* a question's wording, for the Tag pane */
    const char *model; /* for the Train pane to offer */
    const char *view;  /* of the Class pane, by its English name */
} Target;

/* Shows a pane. With a target, its dataset and run first become the current ones. Esc, if the
 * pane has no other use for it, then goes back. */
void app_open(App *app, PaneId pane, const Target *target);

/* A line in place of the footer, until the next key. */
void app_status(App *app, const char *format, ...) PRINTF_LIKE(2);

/* Shows a failure in a dialog. Does nothing for NULL or an ERROR_STOPPED. */
void app_error(App *app, const Error *error);

/* While drawing: the footer shows these keys, such as "Enter save  Esc back", before the actions.
 * Two spaces part the hints. While the real cursor shows, actions on letters are left out. */
void app_hints(App *app, const char *hints);
