/* Changing the current dataset. Marks and concepts can be undone; removals ask first. */
#include "ui/panes/data/data.h"

#include <stdlib.h>

static bool remember(DataPane *pane, Error *error) {
    return (arena_ok(&pane->undo_texts, error) && ARRAY_PUSH(pane->undos, pane->editing)) ||
           error_memory(error);
}

/* Another program may have replaced the dataset while a prompt was open. */
static bool still_current(const DataPane *pane, Error *error) {
    return pane->current.id == pane->editing.dataset ||
           error_set(error, _("the dataset has been deleted"));
}

static bool changed_or_forgotten(App *app, DataPane *pane, bool changed) {
    pane->undos.count -= !changed;
    if (changed)
        app_status(app, "%s", _("Changed; u takes it back."));
    return changed;
}

static bool mark_entered(App *app, void *context, const char *text, Error *error) {
    DataPane *pane = context;
    return still_current(pane, error) && remember(pane, error) &&
           changed_or_forgotten(app, pane,
                                listing_correct(app_workspace(app), &pane->current,
                                                pane->editing.response, text, error));
}

void edit_mark(App *app, void *self) {
    DataPane *pane = self;
    const Response *response = responses_selected(pane);
    bool scored = !isnan(response->maximum);
    char label[128], mark[32];
    pane->editing = (Undo){pane->current.id, .response = *response};
    snprintf(label, sizeof label, scored ? _("Points out of %g, or absent") : _("1, 0 or absent"),
             response->maximum);
    snprintf(mark, sizeof mark, "%g", scored ? response->points : response->correct);
    dialog_prompt(app, responses_selected_text(pane, LISTING_QUESTION), label, mark, mark_entered,
                  pane);
}

static bool concepts_entered(App *app, void *context, const char *text, Error *error) {
    DataPane *pane = context;
    return still_current(pane, error) && remember(pane, error) &&
           changed_or_forgotten(app, pane,
                                listing_set_concepts(app_workspace(app), pane->current.id,
                                                     pane->editing.question, text, false, error));
}

void edit_concepts(App *app, void *self) {
    DataPane *pane = self;
    const Log *log = pane->log;
    int question =
        pane->view == VIEW_QUESTIONS
            ? list_row(&pane->question_list)
            : names_find(&log->questions, responses_selected_text(pane, LISTING_QUESTION));
    if (question < 0 || log->revision != pane->current.revision) {
        app_status(app, "%s", _("The dataset is still loading; try again in a moment."));
        return;
    }
    Buffer list = {0};
    questions_add_concepts(log, question, &list);
    pane->editing = (Undo){pane->current.id,
                           .question = arena_text(&pane->undo_texts, log->questions.text[question]),
                           .concepts = arena_text(&pane->undo_texts, buffer_text(&list)),
                           .predicted = log->concepts_predicted[question]};
    pane->undo_texts.failed |= list.failed;
    dialog_prompt(app, log->questions.text[question], _("Concepts, with ; between"),
                  buffer_text(&list), concepts_entered, pane);
    buffer_free(&list);
}

void edit_undo(App *app, void *self) {
    DataPane *pane = self;
    const Undo *undo = &pane->undos.items[--pane->undos.count];
    Workspace *workspace = app_workspace(app);
    Error error;
    if (undo->question ? listing_set_concepts(workspace, undo->dataset, undo->question,
                                              undo->concepts, undo->predicted, &error)
                       : responses_put(workspace, undo->dataset, &undo->response, false, &error))
        app_status(app, "%s",
                   undo->question ? _("The question has its earlier concepts again.")
                                  : _("The response has its earlier mark again."));
    else
        app_error(app, &error);
}

/* The dataset, or one student of it. */
typedef struct {
    char *dataset, *student;
} Removal;

static bool remove_data(void *context, Workspace *workspace, Progress *progress, Error *error) {
    const Removal *removal = context;
    int64_t responses;
    return removal->student ? datasets_forget_student(workspace, removal->dataset, removal->student,
                                                      &responses, progress, error)
                            : datasets_delete(workspace, removal->dataset, progress, error);
}

static void removed(App *app, void *context, const Error *error) {
    Removal *removal = context;
    if (!error)
        app_status(
            app, removal->student ? _("The student is removed from '%s'.") : _("'%s' is deleted."),
            removal->dataset);
    app_error(app, error);
    free(removal);
}

static void start_removal(App *app, void *context) {
    DataPane *pane = context;
    Error error;
    const char *student = pane->doomed_student;
    size_t size = still_current(pane, &error) ? strlen(pane->current.name) + 1 : 0;
    Removal *removal =
        size ? malloc(sizeof *removal + size + (student ? strlen(student) + 1 : 0)) : NULL;
    if (!removal) {
        app_status(app, "%s", size ? _("out of memory") : error.message);
        return;
    }
    removal->dataset = memcpy(removal + 1, pane->current.name, size);
    removal->student =
        student ? memcpy(removal->dataset + size, student, strlen(student) + 1) : NULL;
    pane->undos.count = 0;
    task_start(app, (TaskSpec){_("Removing"), remove_data, removed, .context = removal});
}

void edit_forget(App *app, void *self) {
    DataPane *pane = self;
    const char *id = responses_selected_text(pane, LISTING_STUDENT);
    const char *name = responses_selected_text(pane, LISTING_NAME);
    char who[512];
    snprintf(who, sizeof who, *name && strcmp(name, id) != 0 ? "%.200s %.200s" : "%.200s", id,
             name);
    pane->editing = (Undo){.dataset = pane->current.id};
    if (!(pane->doomed_student = arena_text(&pane->undo_texts, id)))
        app_status(app, "%s", _("out of memory"));
    else
        dialog_confirm(
            app, start_removal, pane, _("Remove '%s' and all their responses from '%s' for good?"),
            shared_names_hidden(app) ? _("the selected student") : who, pane->current.name);
}

void edit_delete(App *app, void *self) {
    DataPane *pane = self;
    pane->editing = (Undo){.dataset = pane->current.id};
    pane->doomed_student = NULL;
    dialog_confirm(app, start_removal, pane, _("Delete '%s' and its %lld responses?"),
                   pane->current.name, (long long)pane->current.responses);
}
