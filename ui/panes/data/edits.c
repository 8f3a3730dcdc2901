/* Changing the current dataset's marks, questions, concepts and tests, and undoing that. */
#include "formats/cells/dates.h"
#include "ui/panes/data/data.h"

void edits_open(DataPane *pane, const char *subject) {
    arena_free(&pane->editing.storage);
    pane->editing = (OpenEdit){pane->current.id, .student = -1};
    pane->editing.subject = arena_text(&pane->editing.storage, subject);
}

/* Another program may have replaced the dataset while a prompt was open. */
bool edits_still_current(const DataPane *pane, Error *error) {
    return arena_ok(&pane->editing.storage, error) &&
           (pane->current.id == pane->editing.dataset ||
            error_set(error, _("the dataset has been deleted")));
}

bool edits_report(App *app, DataPane *pane, bool ok, const EditResult *done) {
    if (ok && done->change &&
        ARRAY_PUSH(pane->own_changes, (OwnChange){pane->editing.dataset, done->change}))
        app_status(app, _("%s Press u to take it back."), done->text);
    else if (ok)
        app_status(app, "%s", done->text);
    return ok;
}

static bool mark_entered(App *app, void *context, const char *text, Error *error) {
    DataPane *pane = context;
    const OpenEdit *editing = &pane->editing;
    MarkEdit mark = {editing->student, editing->subject, text, .response = editing->response};
    EditResult done;
    return edits_still_current(pane, error) &&
           edits_report(
               app, pane,
               edit_mark(app_workspace(app), pane->current.name, &mark, NULL, &done, error), &done);
}

void ask_mark(App *app, void *self) {
    DataPane *pane = self;
    const Response *response = responses_selected(pane);
    const char *question = responses_selected_text(pane, LISTING_QUESTION);
    bool scored = !isnan(response->maximum);
    char label[128], mark[32];
    edits_open(pane, question);
    pane->editing.student = response->student;
    pane->editing.response = response->id;
    snprintf(label, sizeof label, scored ? _("Points out of %g, or absent") : _("1, 0 or absent"),
             response->maximum);
    snprintf(mark, sizeof mark, "%g", scored ? response->points : response->correct);
    dialog_prompt(app, question, label, mark, mark_entered, pane);
}

static bool new_mark_submitted(App *app, void *context, Form *form, Error *error) {
    DataPane *pane = context;
    pane->editing.subject = arena_text(&pane->editing.storage, form_text(form, 1));
    return edits_still_current(pane, error) &&
           edit_find_student(app_workspace(app), pane->current.name, form_text(form, 0), false,
                             &pane->editing.student, NULL, error) &&
           mark_entered(app, pane, form_text(form, 2), error);
}

void ask_new_mark(App *app, void *self) {
    DataPane *pane = self;
    bool selected = pane->view == VIEW_RESPONSES && responses_selected(pane);
    edits_open(pane, "");
    Form *form = dialog_form(app, _("Add a mark"), new_mark_submitted, NULL, pane);
    if (!form)
        return;
    form_add_text(form, _("Student's id"), NULL,
                  selected && !shared_names_hidden(app)
                      ? responses_selected_text(pane, LISTING_STUDENT)
                      : "");
    form_add_text(form, _("Question"), NULL,
                  selected ? responses_selected_text(pane, LISTING_QUESTION) : "");
    form_add_text(form, _("Mark"), _("Points, or 1 for right and 0 for wrong."), "");
}

static bool text_entered(App *app, void *context, const char *text, Error *error) {
    DataPane *pane = context;
    EditResult done;
    return edits_still_current(pane, error) &&
           edits_report(app, pane,
                        pane->editing.edit(app_workspace(app), pane->current.name,
                                           pane->editing.subject, text, &done, error),
                        &done);
}

/* The prompt starts with the present text, which an old Log may have wrong. */
static void ask_text(App *app, DataPane *pane, const char *subject, const char *label,
                     const char *text, TextEdit *edit) {
    if (!subject || pane->log->revision != pane->current.revision) {
        app_status(app, "%s", _("The dataset is still loading; try again in a moment."));
        return;
    }
    edits_open(pane, subject);
    pane->editing.edit = edit;
    dialog_prompt(app, subject, label, text, text_entered, pane);
}

void ask_concepts(App *app, void *self) {
    DataPane *pane = self;
    const Log *log = pane->log;
    int question =
        pane->view == VIEW_QUESTIONS
            ? list_row(&pane->question_list)
            : names_find(&log->questions, responses_selected_text(pane, LISTING_QUESTION));
    Buffer list = {0};
    if (question >= 0)
        questions_add_concepts(log, question, &list);
    ask_text(app, pane, question < 0 || list.failed ? NULL : log->questions.text[question],
             _("Concepts, with ; between"), buffer_text(&list), edit_concepts);
    buffer_free(&list);
}

void ask_key(App *app, void *self) {
    DataPane *pane = self;
    int question = list_row(&pane->question_list);
    ask_text(app, pane, pane->log->questions.text[question], _("The right answer"),
             pane->log->question_answer[question], edit_key);
}

void ask_full_marks(App *app, void *self) {
    DataPane *pane = self;
    int question = list_row(&pane->question_list);
    const float *full = pane->log->full_marks;
    char marks[32];
    snprintf(marks, sizeof marks, "%g", full && full[question] > 0 ? full[question] : 1);
    ask_text(app, pane, pane->log->questions.text[question], _("Full marks"), marks,
             edit_full_marks);
}

void ask_wording(App *app, void *self) {
    DataPane *pane = self;
    int question = list_row(&pane->question_list);
    ask_text(app, pane, pane->log->questions.text[question], _("Wording"),
             pane->log->question_text[question], edit_wording);
}

void ask_concept_name(App *app, void *self) {
    DataPane *pane = self;
    const char *concept = pane->log->concepts.text[list_row(&pane->concept_list)];
    ask_text(app, pane, concept, _("New name, or another concept's to merge them"), concept,
             edit_concept_name);
}

void ask_strand(App *app, void *self) {
    DataPane *pane = self;
    const Log *log = pane->log;
    int concept = list_row(&pane->concept_list);
    ask_text(app, pane, log->concepts.text[concept], _("Strand"),
             log->strand[concept] < 0 ? "" : log->strands.text[log->strand[concept]], edit_strand);
}

static const Assessment *selected_test(const DataPane *pane) {
    return &pane->log->assessments[list_row(&pane->test_list)];
}

void ask_test_name(App *app, void *self) {
    const char *name = selected_test(self)->name;
    ask_text(app, self, name, _("New name"), name, edit_test_name);
}

void ask_test_date(App *app, void *self) {
    Buffer date = {0};
    date_add_text(&date, selected_test(self)->time);
    ask_text(app, self, selected_test(self)->name, _("Date, as 2026-09-07"), buffer_text(&date),
             edit_test_date);
    buffer_free(&date);
}

void ask_marks(App *app, void *self) {
    DataPane *pane = self;
    grid_open(app, pane, pane->current.name, selected_test(pane)->name);
}

static void remove_test(App *app, void *context) {
    DataPane *pane = context;
    EditResult done;
    Error error;
    if (!edits_still_current(pane, &error) ||
        !edits_report(app, pane,
                      edit_remove_test(app_workspace(app), pane->current.name,
                                       pane->editing.subject, &done, &error),
                      &done))
        app_error(app, &error);
}

void ask_remove_test(App *app, void *self) {
    edits_open(self, selected_test(self)->name);
    dialog_confirm(app, remove_test, self, _("Remove the test '%s' and its marks?"),
                   selected_test(self)->name);
}

static bool sweep(void *context UNUSED, Workspace *workspace, Progress *progress, Error *error) {
    return datasets_sweep(workspace, progress, error);
}

static void swept(App *app, void *context UNUSED, const Error *error) {
    app_error(app, error);
}

void edits_sweep(App *app) {
    if (datasets_need_sweep(app_workspace(app)))
        task_start(app, (TaskSpec){_("Freeing space"), sweep, swept, .view_only = true});
}

static bool has_own_change(const DataPane *pane) {
    return pane->own_changes.count &&
           pane->own_changes.items[pane->own_changes.count - 1].dataset == pane->current.id;
}

bool edits_undo_own(App *app, DataPane *pane, EditResult *done, Error *error) {
    if (!has_own_change(pane))
        return error_set(error, "%s", _("Nothing has been changed here yet."));
    int64_t change = pane->own_changes.items[--pane->own_changes.count].change;
    if (edit_undo(app_workspace(app), pane->current.name, change, done, error))
        return true;
    pane->own_changes.count = 0; /* the next u asks about the latest change, whoever made it */
    return false;
}

static void show_undone(App *app, bool ok, const EditResult *done, const Error *error) {
    if (ok)
        app_status(app, "%s", done->text);
    app_error(app, ok ? NULL : error);
    edits_sweep(app);
}

static void undo_latest(App *app, void *context) {
    const DataPane *pane = context;
    EditResult done;
    Error error;
    bool ok = edits_still_current(pane, &error) && edit_undo(app_workspace(app), pane->current.name,
                                                             pane->editing.change, &done, &error);
    show_undone(app, ok, &done, &error);
}

void ask_undo(App *app, void *self) {
    DataPane *pane = self;
    EditResult done;
    Error error;
    edits_open(pane, "");
    if (has_own_change(pane))
        show_undone(app, edits_undo_own(app, pane, &done, &error), &done, &error);
    else if (edit_undo_question(app_workspace(app), pane->current.name, &pane->editing.change,
                                &done, &error))
        dialog_confirm(app, undo_latest, pane, "%s", done.text);
    else
        app_status(app, "%s", error.message);
}
