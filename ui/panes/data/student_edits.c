/* Moving, merging and forgetting students, and deleting the dataset. */
#include "store/forgotten.h"
#include "ui/panes/data/data.h"

#include <stdlib.h>

/* "1 Ann, 5A", or a stand-in while names are hidden. */
static const char *describe(App *app, DataPane *pane, int student) {
    const Log *log = pane->log;
    Buffer text = {0};
    if (!shared_names_hidden(app) &&
        strcmp(log->students.text[student], log->student_name[student]) != 0)
        buffer_printf(&text, "%s ", log->students.text[student]);
    shared_add_student_name(app, log, student, &text);
    if (*log->student_group[student])
        buffer_printf(&text, ", %s", log->student_group[student]);
    const char *kept = arena_text(&pane->editing.storage, buffer_text(&text));
    buffer_free(&text);
    return kept ? kept : "";
}

/* Opens an edit whose subject describes the student. */
static bool open_on(App *app, DataPane *pane, const char *id) {
    Error error;
    int student = pane->log ? names_find(&pane->log->students, id) : -1;
    edits_open(pane, shared_names_hidden(app) ? _("the selected student") : id);
    if (student >= 0)
        pane->editing.subject = describe(app, pane, student);
    bool ok = edits_still_current(pane, &error) &&
              edit_find_student(app_workspace(app), pane->current.name, id, true,
                                &pane->editing.student, NULL, &error);
    app_error(app, ok ? NULL : &error);
    return ok;
}

static const char *selected_id(const DataPane *pane) {
    return pane->view == VIEW_STUDENTS ? pane->log->students.text[list_row(&pane->student_list)]
                                       : responses_selected_text(pane, LISTING_STUDENT);
}

static bool class_submitted(App *app, void *context, Form *form, Error *error) {
    DataPane *pane = context;
    EditResult done;
    return edits_still_current(pane, error) &&
           edits_report(app, pane,
                        edit_class(app_workspace(app), pane->current.name, pane->editing.student,
                                   form_text(form, 0), form_text(form, 1), &done, error),
                        &done);
}

void ask_class(App *app, void *self) {
    DataPane *pane = self;
    Form *form = open_on(app, pane, selected_id(pane))
                     ? dialog_form(app, pane->editing.subject, class_submitted, NULL, pane)
                     : NULL;
    if (!form)
        return;
    form_add_text(form, _("Class"), NULL, "");
    form_add_text(
        form, _("From"),
        _("The first day there, as 2026-10-12. Leave it empty if they always were there."), "");
}

static void merge_picked(App *app, void *context, int index, const char *item UNUSED) {
    DataPane *pane = context;
    Workspace *workspace = app_workspace(app);
    EditResult done;
    Error error;
    int into;
    if (!edits_still_current(pane, &error) ||
        !edit_find_student(workspace, pane->current.name, pane->editing.ids[index], true, &into,
                           NULL, &error) ||
        !edits_report(app, pane,
                      edit_merge_students(workspace, pane->current.name, pane->editing.student,
                                          into, &done, &error),
                      &done))
        app_error(app, &error);
}

void ask_merge(App *app, void *self) {
    DataPane *pane = self;
    List *list = &pane->student_list;
    int selected = list_row(list), count = 0;
    if (!open_on(app, pane, selected_id(pane)))
        return;
    list_clear_filter(list);
    Arena *arena = &pane->editing.storage;
    const char **items = ARENA_NEW(arena, const char *, list->count);
    const char **ids = pane->editing.ids = ARENA_NEW(arena, const char *, list->count);
    const char *title = arena_printf(arena, _("Merge %s into"), pane->editing.subject);
    for (int position = 0; !arena->failed && position < list->count; position++) {
        int student = list_row_at(list, position);
        items[count] = describe(app, pane, student);
        ids[count] = arena_text(arena, pane->log->students.text[student]);
        count += student != selected;
    }
    if (arena->failed)
        app_status(app, "%s", _("out of memory"));
    else
        dialog_pick(app, title, items, count, 0, merge_picked, pane);
}

/* The dataset, or one student of it. */
typedef struct {
    int student; /* or -1 */
    char dataset[];
} Removal;

static bool remove_data(void *context, Workspace *workspace, Progress *progress, Error *error) {
    const Removal *removal = context;
    Forgetting removed;
    return removal->student >= 0 ? forget_student(workspace, removal->dataset, removal->student,
                                                  &removed, progress, error)
                                 : datasets_delete(workspace, removal->dataset, progress, error);
}

static void removed(App *app, void *context, const Error *error) {
    Removal *removal = context;
    if (!error)
        app_status(app,
                   removal->student >= 0 ? _("The student is removed from '%s'.")
                                         : _("'%s' is deleted."),
                   removal->dataset);
    app_error(app, error);
    free(removal);
}

static void start_removal(App *app, void *context) {
    DataPane *pane = context;
    Error error;
    size_t size = edits_still_current(pane, &error) ? strlen(pane->current.name) + 1 : 0;
    Removal *removal = size ? malloc(sizeof *removal + size) : NULL;
    if (!removal) {
        app_status(app, "%s", size ? _("out of memory") : error.message);
        return;
    }
    removal->student = pane->editing.student;
    memcpy(removal->dataset, pane->current.name, size);
    pane->own_changes.count = 0;
    task_start(app, (TaskSpec){_("Removing"), remove_data, removed, .context = removal});
}

void ask_forget(App *app, void *self) {
    DataPane *pane = self;
    if (open_on(app, pane, selected_id(pane)))
        dialog_confirm(app, start_removal, pane,
                       _("Remove '%s' and all their responses from '%s' for good?"),
                       pane->editing.subject, pane->current.name);
}

void ask_delete(App *app, void *self) {
    DataPane *pane = self;
    edits_open(pane, "");
    dialog_confirm(app, start_removal, pane, _("Delete '%s' and its %lld responses?"),
                   pane->current.name, (long long)pane->current.responses);
}
