/* The Data pane: an overview of the datasets, and the current one's responses and questions. */
#include "ui/panes/data/data.h"

#include <stdlib.h>

static const char *const VIEWS[VIEW_COUNT] = {N_("Overview"), N_("Responses"), N_("Questions")};

static void show(App *app, DataPane *pane, DataView view) {
    pane->view = view;
    pane->typing = false;
    if (view == VIEW_RESPONSES)
        responses_search(app, pane);
}

static bool sweep(void *context UNUSED, Workspace *workspace, Progress *progress, Error *error) {
    return datasets_sweep(workspace, progress, error);
}

static void swept(App *app, void *context UNUSED, const Error *error) {
    app_error(app, error);
}

static void changed(App *app, void *self, unsigned changes) {
    DataPane *pane = self;
    Dataset before = pane->current;
    if (!pane->app && datasets_need_sweep(app_workspace(app))) /* after a killed import */
        task_start(app, (TaskSpec){_("Freeing space"), sweep, swept, .view_only = true});
    pane->app = app;
    if (changes & (CHANGED_WORKSPACE | CHANGED_DATASET))
        overview_list_datasets(app, pane);
    if (changes & (CHANGED_DATASET | CHANGED_RETRY))
        overview_count(app, pane);
    if (pane->current.id != before.id)
        responses_free(pane);
    if (!pane->current.id)
        pane->view = VIEW_OVERVIEW;
    bool stale = pane->current.id != before.id || pane->current.revision != before.revision;
    if (pane->view == VIEW_RESPONSES && (stale || changes & (CHANGED_NAMES | CHANGED_RETRY)))
        responses_search(app, pane);
}

static void draw_tabs(const DataPane *pane, Rect line) {
    for (int view = 0; view < VIEW_COUNT; view++)
        draw_tab(&line, _(VIEWS[view]), view == (int)pane->view);
}

static void draw(App *app, void *self, Rect area) {
    DataPane *pane = self;
    if (!pane->current.id && pane->setup.importing) {
        task_draw(pane->setup.importing, area);
        return;
    }
    if (!pane->current.id) {
        draw_empty(area, _("No data yet"),
                   _("Press i or Enter to import a grade sheet or a log of answers: CSV, Excel, "
                     "Moodle, Canvas and more."));
        return;
    }
    draw_tabs(pane, rect_cut_top(&area, 1));
    if (pane->view == VIEW_OVERVIEW)
        overview_draw(app, pane, area);
    else if (pane->view == VIEW_RESPONSES)
        responses_draw(app, pane, area);
    else if (shared_draw_until_log(app, area))
        list_draw_boxed(&pane->question_list, area, _(VIEWS[VIEW_QUESTIONS]), true);
}

static bool key(App *app, void *self, const Key *pressed) {
    DataPane *pane = self;
    if (!pane->current.id)
        return false;
    if (pane->view == VIEW_OVERVIEW)
        return overview_key(app, pane, pressed);
    if (pane->view == VIEW_RESPONSES)
        return responses_key(app, pane, pressed);
    ListResult result = list_key(&pane->question_list, pressed);
    return result && result != LIST_OPENED;
}

static void next_view(App *app, void *self) {
    show(app, self, (((DataPane *)self)->view + 1) % VIEW_COUNT);
}

static void previous_view(App *app, void *self) {
    show(app, self, (((DataPane *)self)->view + VIEW_COUNT - 1) % VIEW_COUNT);
}

static void show_overview(App *app, void *self) {
    show(app, self, VIEW_OVERVIEW);
}

static const char *cannot_import(App *app UNUSED, void *self) {
    return ((DataPane *)self)->setup.importing
               ? _("An import is running; wait for it, or cancel it.")
               : NULL;
}

static const char *has_dataset(App *app, void *self) {
    return ((DataPane *)self)->current.id ? _("With a dataset, Enter opens it; i imports.")
                                          : cannot_import(app, self);
}

static const char *no_dataset(App *app UNUSED, void *self) {
    return ((DataPane *)self)->current.id ? NULL : _("There is no dataset yet; import one.");
}

static const char *not_in_overview(App *app, void *self) {
    return ((DataPane *)self)->view == VIEW_OVERVIEW ? no_dataset(app, self)
                                                     : _("Go back to the overview first.");
}

static const char *in_overview(App *app UNUSED, void *self) {
    return ((DataPane *)self)->view == VIEW_OVERVIEW ? _("This is the overview.") : NULL;
}

static const char *no_response(App *app UNUSED, void *self) {
    const DataPane *pane = self;
    return pane->view == VIEW_RESPONSES && responses_selected(pane)
               ? NULL
               : _("Select a response first, in the Responses view.");
}

static const char *no_question(App *app, void *self) {
    const DataPane *pane = self;
    bool listed = pane->view == VIEW_QUESTIONS && list_row(&pane->question_list) >= 0;
    return pane->log && (listed || !no_response(app, self))
               ? NULL
               : _("Select a question first, in the Responses or Questions view.");
}

static const char *nothing_to_undo(App *app UNUSED, void *self) {
    return ((DataPane *)self)->undos.count ? NULL : _("Nothing has been changed here yet.");
}

enum { SHOWN_WRITE = ACTION_FOOTER | ACTION_WRITES };

static const Action ACTIONS[] = {
    {'i', N_("import"), N_("Choose a file, see how it is understood, and import it."), setup_begin,
     cannot_import, SHOWN_WRITE},
    {K_ENTER, N_("first import"), N_("In an empty workspace, the same as import."), setup_begin,
     has_dataset, ACTION_WRITES},
    {K_ENTER, N_("browse"), N_("List the dataset's responses."), next_view, not_in_overview, 0},
    {K_ENTER, N_("correct"), N_("Change the selected response's mark."), edit_mark, no_response,
     SHOWN_WRITE},
    {K_ENTER, N_("edit question"), N_("In the Questions view, the same as concepts."),
     edit_concepts, no_question, ACTION_WRITES},
    {'c', N_("concepts"), N_("Give the selected question its concepts."), edit_concepts,
     no_question, SHOWN_WRITE},
    {'u', N_("undo"), N_("Take back the last change to a mark or to concepts."), edit_undo,
     nothing_to_undo, SHOWN_WRITE},
    {']', N_("next view"), N_("Go on to the responses, the questions or the overview."), next_view,
     no_dataset, ACTION_FOOTER},
    {'[', N_("previous view"), N_("Go round the other way."), previous_view, no_dataset, 0},
    {K_ESCAPE, N_("overview"), N_("Go back to the datasets."), show_overview, in_overview, 0},
    {'e', N_("export"), N_("Write the dataset as a table, or for pyKT."), edit_export, no_dataset,
     SHOWN_WRITE},
    {K_DELETE, N_("delete dataset"), N_("Delete the dataset, after asking."), edit_delete,
     not_in_overview, ACTION_WRITES},
    {0, N_("remove student"), N_("Remove the selected response's student and all their data."),
     edit_forget, no_response, ACTION_WRITES},
    {0},
};

static void release(void *self) {
    DataPane *pane = self;
    overview_free(pane);
    responses_free(pane);
    setup_free(&pane->setup);
    free(pane->undos.items);
    arena_free(&pane->undo_texts);
}

const Pane DATA_PANE = {
    .title = N_("Data"),
    .summary = N_("What is loaded? How do I load my file, and was it read correctly?"),
    .size = sizeof(DataPane),
    .actions = ACTIONS,
    .changed = changed,
    .draw = draw,
    .key = key,
    .free = release,
};
