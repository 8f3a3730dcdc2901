#include "cli/insight/view.h"

#include "app/views.h"
#include "bank/join.h"
#include "store/pseudonyms.h"

static bool load(View *view, const char *dataset, const char *run, const char *student,
                 bool with_model, Error *error) {
    Workspace *workspace = view->call->workspace;
    if (student)
        return views_open_student(workspace, dataset, student, run, &view->log, &view->student,
                                  &view->insight, cli_progress(), error);
    return log_load(workspace, dataset, &view->log, cli_progress(), error) &&
           (!with_model ||
            views_open(workspace, &view->log, run, &view->insight, cli_progress(), error));
}

static bool open_view(View *view, const char *student, bool with_model, Error *error) {
    Call *call = view->call;
    Workspace *workspace = call_workspace(call, error);
    const char *dataset;
    Run *run;
    if (!workspace ||
        !views_find_source(workspace, call->operands[0], &view->arena, &run, &dataset, error) ||
        !load(view, call_text(call, "dataset", dataset), run ? run->name : NULL, student,
              with_model, error) ||
        (call_flag(call, "pseudonyms") &&
         !pseudonyms_apply(workspace, &view->log, &view->student, error)))
        return false;
    if (!with_model)
        return true;
    if (run)
        cli_note(_("These figures are the forecasts of run '%s' (%s). For measured mastery, name "
                   "the dataset '%s' instead."),
                 run->name, run->model, view->log.name);
    if (run && run->stale && !call_flag(call, "dataset"))
        cli_note(_("The run '%s' was trained on older data."), run->name);
    if (!view->log.concepts.count)
        cli_note(_("The dataset '%s' has no concepts, so there is no mastery to show; import it "
                   "with a concept or a text for each question."),
                 view->log.name);
    return true;
}

static bool show(Call *call, const char *student, bool with_model, ViewBody *body, Error *error) {
    View view = {.call = call, .class_name = call_text(call, "class", NULL), .student = -1};
    if (student && view.class_name)
        return error_usage(error, _("give --student or --class, not both"));
    bool ok = open_view(&view, student, with_model, error) && body(&view, error) &&
              arena_ok(&view.arena, error);
    insight_close(&view.insight);
    log_free(&view.log);
    arena_free(&view.arena);
    return ok;
}

bool view_run(Call *call, const char *student, ViewBody *body, Error *error) {
    return show(call, student, true, body, error);
}

bool view_run_on_log(Call *call, ViewBody *body, Error *error) {
    return show(call, NULL, false, body, error);
}

bool view_output(View *view, TableFormat usual, Error *error) {
    cli_progress_erase();
    view->table = call_table(view->call, usual, error);
    return view->table;
}

bool view_table(View *view, const Column *columns, int count, Error *error) {
    if (view_output(view, TABLE_TEXT, error))
        table_columns(view->table, columns, count);
    return view->table;
}

bool view_find_concept(const View *view, const char *name, int *concept, Error *error) {
    *concept = names_find(&view->log.concepts, name);
    return *concept >= 0 ||
           error_set(error, _("the dataset '%s' has no concept '%s'"), view->log.name, name);
}

bool view_find_question(const View *view, const char *id, int *question, Error *error) {
    *question = names_find(&view->log.questions, id);
    return *question >= 0 ||
           error_set(error,
                     _("the dataset '%s' has no question '%s'; 'ktlab class questions' lists them"),
                     view->log.name, id);
}

bool cli_join(Workspace *workspace, const char *dataset, Error *error) {
    JoinChanges changes;
    if (!join_update(workspace, dataset, &changes, cli_progress(), error))
        return false;
    cli_note_join(changes);
    return true;
}

void cli_note_join(JoinChanges changes) {
    if (changes.predicted)
        cli_note(_("Questions with concepts from the tagger, waiting for review: %d"),
                 changes.predicted);
    if (changes.corrected)
        cli_note(_("Questions whose concepts now follow reviewed labels: %d"), changes.corrected);
}
