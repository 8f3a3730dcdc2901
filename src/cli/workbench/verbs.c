/* The verbs that open the workbench, and the list of its keys. */
#include "cli/verb.h"
#include "ui/app.h"
#include "ui/keys.h"

static const Option OPTIONS[] = {
    {"annotator", "NAME", N_("who is reviewing labels (default: your login name)")}, {0}};

static bool start(Call *call, bool demo, Error *error) {
    AppOptions options = {.ascii = call_flag(call, "ascii"),
                          .read_only = call_flag(call, "read-only"),
                          .demo = demo,
                          .annotator = call_text(call, "annotator", NULL)};
    if (options.annotator && !*options.annotator)
        return error_usage(error, _("--annotator needs a name"));
    Workspace *workspace = demo ? NULL : call_workspace(call, error);
    return (demo || workspace) && app_run(workspace, &options, error);
}

static bool run_workbench(Call *call, Error *error) {
    return start(call, false, error);
}

static bool run_demo(Call *call, Error *error) {
    return start(call, true, error);
}

static bool run_keys(Call *call, Error *error) {
    Table *table = call_table(call, TABLE_TEXT, error);
    if (table)
        keys_table(table);
    return table;
}

static const Verb WORKBENCH = {
    .name = "workbench",
    .operands = "",
    .summary = N_("open the workbench; this is what ktlab does without a verb"),
    .example = "workbench --annotator mei",
    .options = OPTIONS,
    .run = run_workbench,
};

static const Verb DEMO = {
    .name = "demo",
    .operands = "",
    .summary = N_("open the workbench on a simulated school, apart from your own data"),
    .example = "demo",
    .options = OPTIONS,
    .run = run_demo,
};

static const Verb KEYS = {
    .name = "keys",
    .operands = "",
    .summary = N_("list the workbench's keys"),
    .example = "keys --as markdown",
    .options = (const Option[]){OPTIONS_TABLE, {0}},
    .run = run_keys,
};

const Verb *const WORKBENCH_VERBS[] = {&WORKBENCH, &DEMO, &KEYS, NULL};
