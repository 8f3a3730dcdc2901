/* Listing, showing and deleting runs. */
#include "cli/trace/run_table.h"
#include "research/selection.h"
#include "trace/concept_table.h"

static bool list(Call *call, Error *error) {
    Arena arena = {0};
    Run *runs;
    Selection *selections;
    int count;
    bool ok = call_workspace(call, error) &&
              selection_list_runs(call->workspace, &arena, &runs, &count, &selections, error) &&
              print_runs(call, runs, count, error);
    arena_free(&arena);
    return ok;
}

const Verb RUNS_VERB = {
    "runs",
    "",
    N_("list the runs and their results"),
    "runs --json",
    (const Option[]){OPTIONS_TABLE, {0}},
    list,
};

static bool find(Call *call, Arena *arena, Run *run, Error *error) {
    return call_workspace(call, error) &&
           runs_find(call->workspace, call->operands[0], arena, run, error);
}

static bool show(Call *call, Error *error) {
    Arena arena = {0};
    Run run;
    bool ok = find(call, &arena, &run, error) && print_run(call, &run, error);
    arena_free(&arena);
    return ok;
}

const Verb RUN_SHOW_VERB = {
    "run show",
    "RUN",
    N_("show a run's settings and results"),
    "run show first",
    (const Option[]){OPTIONS_TABLE, {0}},
    show,
};

static bool show_concepts(Call *call, Error *error) {
    Arena arena = {0};
    Run run;
    Table *table = find(call, &arena, &run, error) ? call_table(call, TABLE_TEXT, error) : NULL;
    const char *student = call->operand_count > 1 ? call->operands[1] : NULL;
    bool ok =
        table && run_concept_table(call->workspace, &run, student, table, cli_progress(), error);
    arena_free(&arena);
    return ok;
}

const Verb RUN_CONCEPTS_VERB = {
    "run concepts",
    "RUN [STUDENT]",
    N_("show a bkt run's parameters for each concept, and the chance that it is known"),
    "run concepts bkt-1 s1",
    (const Option[]){OPTIONS_TABLE, {0}},
    show_concepts,
};

static bool delete_run(Call *call, Error *error) {
    Arena arena = {0};
    Run run;
    bool ok = find(call, &arena, &run, error) &&
              call_confirm(call, error, _("Delete the run '%s' and its weights?"), run.name) &&
              runs_delete(call->workspace, run.name, error);
    arena_free(&arena);
    return ok;
}

const Verb RUN_DELETE_VERB = {
    "run delete",
    "RUN",
    N_("delete a run"),
    "run delete first --yes",
    (const Option[]){OPTION_YES, {0}},
    delete_run,
};
