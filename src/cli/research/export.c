/* curves, embeddings, run export, run import and merge: taking runs elsewhere. */
#include "cli/verb.h"
#include "research/run_facts.h"
#include "research/transfer.h"

static bool curves(Call *call, Error *error) {
    Arena arena = {0};
    Run *runs = ARENA_NEW(&arena, Run, call->operand_count);
    bool ok = arena_ok(&arena, error) && call_workspace(call, error);
    for (int i = 0; ok && i < call->operand_count; i++)
        ok = runs_find(call->workspace, call->operands[i], &arena, &runs[i], error);
    ok = ok && call_table(call, TABLE_CSV, error) &&
         curves_table(call->workspace, runs, call->operand_count, &call->table, error);
    arena_free(&arena);
    return ok;
}

const Verb CURVES_VERB = {
    "curves",
    "RUN...",
    N_("print training curves: loss, validation AUC and time"),
    "curves dkt-1 gakt-irt-1 --output curves.svg",
    (const Option[]){OPTIONS_TABLE, {0}},
    curves,
};

static bool embeddings(Call *call, Error *error) {
    return call_table(call, TABLE_CSV, error) && call_workspace(call, error) &&
           embeddings_table(call->workspace, call->operands[0], call_flag(call, "concepts"),
                            &call->table, cli_progress(), error);
}

const Verb EMBEDDINGS_VERB = {
    "embeddings",
    "RUN",
    N_("print the learned vector of each question or concept"),
    "embeddings gakt-irt-1 --concepts --output concepts.csv",
    (const Option[]){{"concepts", NULL, N_("of concepts, not questions")}, OPTIONS_TABLE, {0}},
    embeddings,
};

static bool export_run(Call *call, Error *error) {
    if (call_flag(call, "read-only"))
        return error_usage(error, _("--read-only writes no files"));
    return call_workspace(call, error) &&
           run_export(call->workspace, call->operands[0], call->operands[1],
                      call_flag(call, "force"), cli_progress(), error);
}

const Verb RUN_EXPORT_VERB = {
    "run export",
    "RUN FILE",
    N_("save a finished run as one file"),
    "run export dkt-1 dkt.ktrun",
    (const Option[]){OPTION_FORCE, {0}},
    export_run,
};

/* The table gets its output last, so that nothing is reported before it is committed. */
static bool import_run(Call *call, Error *error) {
    return call_workspace(call, error) &&
           run_import(call->workspace, call->operands[0], call_text(call, "run", NULL),
                      &call->table, cli_progress(), error) &&
           call_table(call, TABLE_TEXT, error);
}

const Verb RUN_IMPORT_VERB = {
    "run import",
    "FILE",
    N_("add a run that another workspace exported"),
    "run import dkt.ktrun",
    (const Option[]){{"run", "RUN", N_("give it this name")}, OPTION_JSON, {0}},
    import_run,
};

static bool merge(Call *call, Error *error) {
    return call_workspace(call, error) &&
           merge_workspaces(call->workspace, call->operands, call->operand_count, &call->table,
                            cli_progress(), error) &&
           call_table(call, TABLE_TEXT, error);
}

const Verb MERGE_VERB = {
    "merge",
    "WORKSPACE...",
    N_("copy the finished runs of other workspaces into this one"),
    "merge jobs/*.db",
    (const Option[]){OPTION_JSON, {0}},
    merge,
};
