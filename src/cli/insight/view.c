#include "cli/insight/view.h"

#include "bank/join.h"
#include "store/datasets.h"
#include "store/pseudonyms.h"

#include <string.h>

/* `*run` is NULL when the name is a dataset's. */
static bool find_named(View *view, Workspace *workspace, Run **run, Error *error) {
    const char *name = view->call->operands[0];
    bool exists;
    *run = NULL;
    if (!runs_exists(workspace, name, &exists, error))
        return false;
    if (exists) {
        *run = ARENA_NEW(&view->arena, Run, 1);
        return arena_ok(&view->arena, error) &&
               runs_find(workspace, name, &view->arena, *run, error);
    }
    return datasets_exists(workspace, name, &exists, error) &&
           (exists || error_set(error,
                                _("there is no run or dataset '%s'; 'ktlab runs' and "
                                  "'ktlab datasets' list them"),
                                name));
}

static bool find_student(View *view, const char *wanted, Error *error) {
    const Log *log = &view->log;
    view->student = names_find(&log->students, wanted);
    if (view->student >= 0)
        return true;
    for (int s = 0; s < log->students.count; s++) {
        if (strcmp(log->student_name[s], wanted) != 0)
            continue;
        if (view->student >= 0)
            return error_set(error, _("two students are called '%s'; give an id, '%s' or '%s'"),
                             wanted, log->students.text[view->student], log->students.text[s]);
        view->student = s;
    }
    return view->student >= 0 ||
           error_set(error, _("the dataset '%s' has no answers from a student '%s'"), log->name,
                     wanted);
}

static bool load_log(View *view, const Run *run, const char *student, Error *error) {
    Call *call = view->call;
    const char *dataset = call_text(call, "dataset", run ? run->dataset : call->operands[0]);
    return log_load(call->workspace, dataset, &view->log, cli_progress(), error) &&
           (!student || find_student(view, student, error)) &&
           (!call_flag(call, "pseudonyms") ||
            pseudonyms_apply(call->workspace, &view->log, &view->student, error));
}

static bool choose_run(View *view, Run **run, Error *error) {
    const char *dataset = view->call->operands[0];
    return insight_choose_run(view->call->workspace, dataset, &view->arena, run, error) &&
           (*run || error_set(error, _("the dataset '%s' has no model yet; run: ktlab fit %s"),
                              dataset, dataset));
}

static bool open_view(View *view, const char *student, bool with_model, Error *error) {
    Workspace *workspace = call_workspace(view->call, error);
    Run *run;
    if (!workspace || !find_named(view, workspace, &run, error))
        return false;
    if (!with_model)
        return load_log(view, run, student, error);
    if ((!run && !choose_run(view, &run, error)) || !load_log(view, run, student, error) ||
        !insight_open(workspace, run->name, &view->log, &view->insight, error))
        return false;
    if (run->stale && !call_flag(view->call, "dataset"))
        cli_note(_("The dataset has changed since run '%s' was trained. Every answer counts here; "
                   "to learn from them too, run: ktlab fit %s"),
                 run->name, run->dataset);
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
    if (changes.predicted)
        cli_note(_("Questions with concepts from the tagger, waiting for review: %d"),
                 changes.predicted);
    if (changes.corrected)
        cli_note(_("Questions whose concepts now follow reviewed labels: %d"), changes.corrected);
    return true;
}
