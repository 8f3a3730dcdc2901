/* The Data pane: an overview of the datasets, and the current one's responses, questions, tests
 * and students. */
#include "ui/panes/data/data.h"

#include <stdlib.h>

static const char *const VIEWS[VIEW_COUNT] = {N_("Overview"), N_("Responses"), N_("Questions"),
                                              N_("Tests"), N_("Students")};

static void show(App *app UNUSED, DataPane *pane, DataView view) {
    pane->view = view;
    pane->typing = false;
}

/* Before each key and frame. */
static void update(App *app, DataPane *pane) {
    overview_count(app, pane);
    if (pane->view == VIEW_RESPONSES)
        responses_search(app, pane);
}

/* NULL in the views that are more than one list. */
static List *shown_list(DataPane *pane) {
    return pane->view == VIEW_QUESTIONS  ? &pane->question_list
           : pane->view == VIEW_TESTS    ? &pane->test_list
           : pane->view == VIEW_STUDENTS ? &pane->student_list
                                         : NULL;
}

static void changed(App *app, void *self, unsigned changes) {
    DataPane *pane = self;
    Dataset before = pane->current;
    if (!pane->app)
        edits_sweep(app);
    pane->app = app;
    if (changes & (CHANGED_WORKSPACE | CHANGED_DATASET))
        overview_list_datasets(app, pane);
    if (pane->current.id != before.id)
        responses_free(pane);
    if (!pane->current.id)
        pane->view = VIEW_OVERVIEW;
    update(app, pane);
    if (changes & CHANGED_NAMES)
        rosters_show(pane);
}

static void draw_tabs(const DataPane *pane, Rect line) {
    for (int view = 0; view < VIEW_COUNT; view++)
        draw_tab(&line, _(VIEWS[view]), view == (int)pane->view);
}

static void draw(App *app, void *self, Rect area) {
    DataPane *pane = self;
    update(app, pane);
    if (!pane->current.id && pane->setup.importing) {
        task_draw(pane->setup.importing, area);
        return;
    }
    if (!pane->current.id) {
        draw_empty(area, _("No data yet"),
                   _("Press i or Enter to import a grade sheet or a log of answers: CSV, Excel, "
                     "Moodle, Canvas and more. Or press n to make a test and type its marks."));
        return;
    }
    draw_tabs(pane, rect_cut_top(&area, 1));
    if (pane->view == VIEW_OVERVIEW)
        overview_draw(app, pane, area);
    else if (pane->view == VIEW_RESPONSES)
        responses_draw(app, pane, area);
    else if (shared_draw_until_log(app, area))
        list_draw_boxed(shown_list(pane), area, _(VIEWS[pane->view]), true);
}

static bool key(App *app, void *self, const Key *pressed) {
    DataPane *pane = self;
    update(app, pane);
    if (!pane->current.id)
        return false;
    if (pane->view == VIEW_OVERVIEW)
        return overview_key(app, pane, pressed);
    if (pane->view == VIEW_RESPONSES)
        return responses_key(app, pane, pressed);
    ListResult result = list_key(shown_list(pane), pressed);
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

static bool has_selected(DataPane *pane, DataView view) {
    return pane->view == view && pane->log && list_row(shown_list(pane)) >= 0;
}

static const char *not_in_questions(App *app UNUSED, void *self) {
    return has_selected(self, VIEW_QUESTIONS)
               ? NULL
               : _("Select a question first, in the Questions view.");
}

static const char *no_test(App *app UNUSED, void *self) {
    return has_selected(self, VIEW_TESTS) ? NULL : _("Select a test first, in the Tests view.");
}

static const char *no_student(App *app UNUSED, void *self) {
    return has_selected(self, VIEW_STUDENTS) ? NULL
                                             : _("Select a student first, in the Students view.");
}

static const char *nobody_selected(App *app, void *self) {
    return no_response(app, self) ? no_student(app, self) : NULL;
}

static const char *no_concept(App *app UNUSED, void *self) {
    const DataPane *pane = self;
    return pane->view == VIEW_OVERVIEW && pane->focus == PART_CONCEPTS && pane->log &&
                   list_row(&pane->concept_list) >= 0
               ? NULL
               : _("Select a concept first: in the overview, Tab goes to their list.");
}

static const char *cannot_make_test(App *app, void *self) {
    DataView view = ((DataPane *)self)->view;
    return view == VIEW_OVERVIEW || view == VIEW_TESTS ? cannot_import(app, self)
                                                       : _("Go back to the overview first.");
}

enum { SHOWN_WRITE = ACTION_FOOTER | ACTION_WRITES };

static const Action ACTIONS[] = {
    {'i', N_("import"), N_("Choose a file, see how it is understood, and import it."), setup_begin,
     cannot_import, SHOWN_WRITE},
    {K_ENTER, N_("first import"), N_("In an empty workspace, the same as import."), setup_begin,
     has_dataset, ACTION_WRITES},
    {K_ENTER, N_("browse"), N_("List the dataset's responses."), next_view, not_in_overview, 0},
    {'n', N_("new test"), N_("Make a test, and type its marks into a grid."), ask_new_test,
     cannot_make_test, SHOWN_WRITE},
    {K_ENTER, N_("correct"), N_("Change the selected response's mark."), ask_mark, no_response,
     SHOWN_WRITE},
    {K_ENTER, N_("edit question"), N_("In the Questions view, the same as concepts."), ask_concepts,
     no_question, ACTION_WRITES},
    {K_ENTER, N_("type marks"), N_("Add or change the selected test's marks, in a grid."),
     ask_marks, no_test, SHOWN_WRITE},
    {'c', N_("concepts"), N_("Give the selected question its concepts."), ask_concepts, no_question,
     SHOWN_WRITE},
    {'K', N_("key"), N_("Fix the selected question's key, and mark it again."), ask_key,
     not_in_questions, SHOWN_WRITE},
    {'f', N_("full marks"), N_("Fix the selected question's full marks, and mark it again."),
     ask_full_marks, not_in_questions, SHOWN_WRITE},
    {'w', N_("wording"), N_("Change the selected question's wording."), ask_wording,
     not_in_questions, ACTION_WRITES},
    {'r', N_("rename concept"), N_("Rename the selected concept, or merge it into another."),
     ask_concept_name, no_concept, SHOWN_WRITE},
    {'t', N_("strand"), N_("Put the selected concept in a strand."), ask_strand, no_concept,
     SHOWN_WRITE},
    {'r', N_("rename test"), N_("Give the selected test another name."), ask_test_name, no_test,
     SHOWN_WRITE},
    {'d', N_("date"), N_("Give the selected test another date."), ask_test_date, no_test,
     SHOWN_WRITE},
    {'m', N_("move"), N_("Move the selected student to another class."), ask_class, no_student,
     SHOWN_WRITE},
    {'M', N_("merge students"), N_("Merge the selected entry into another of the same student."),
     ask_merge, no_student, SHOWN_WRITE},
    {0, N_("add mark"), N_("Add a mark that is missing, by the ids of its student and question."),
     ask_new_mark, no_dataset, ACTION_WRITES},
    {'u', N_("undo"), N_("Take back the dataset's latest import or edit."), ask_undo, no_dataset,
     SHOWN_WRITE},
    {']', N_("next view"), N_("Go on to the responses, questions, tests or students."), next_view,
     no_dataset, ACTION_FOOTER},
    {'[', N_("previous view"), N_("Go round the other way."), previous_view, no_dataset, 0},
    {K_ESCAPE, N_("overview"), N_("Go back to the datasets."), show_overview, in_overview, 0},
    {'e', N_("export"), N_("Write the dataset as a table, or for pyKT."), edit_export, no_dataset,
     SHOWN_WRITE},
    {K_DELETE, N_("delete dataset"), N_("Delete the dataset, after asking."), ask_delete,
     not_in_overview, ACTION_WRITES},
    {K_DELETE, N_("remove test"), N_("Remove the selected test and its marks, after asking."),
     ask_remove_test, no_test, SHOWN_WRITE},
    {0, N_("remove student"), N_("Remove the selected student and all their data, for good."),
     ask_forget, nobody_selected, ACTION_WRITES},
    {0},
};

/* With a test, shows its marks. */
static void open_target(App *app, void *self, const Target *target) {
    const char *dataset = target->dataset ? target->dataset : shared_dataset(app);
    if (!target->test || !dataset)
        return;
    show(app, self, VIEW_TESTS);
    grid_open(app, self, dataset, target->test);
}

static void release(void *self) {
    DataPane *pane = self;
    overview_free(pane);
    responses_free(pane);
    setup_free(&pane->setup);
    free(pane->own_changes.items);
    arena_free(&pane->editing.storage);
}

const Pane DATA_PANE = {
    .title = N_("Data"),
    .summary = N_("What is loaded? How do I load my file, and was it read correctly?"),
    .size = sizeof(DataPane),
    .actions = ACTIONS,
    .changed = changed,
    .draw = draw,
    .key = key,
    .open = open_target,
    .free = release,
};
