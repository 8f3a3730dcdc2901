#include "formats/export/export.h"
#include "cli/data/verbs.h"

static bool run(Call *call, Error *error) {
    const Exporter *exporter = exporter_named(call_text(call, "format", EXPORTERS->name), error);
    Workspace *workspace = exporter ? call_workspace(call, error) : NULL;
    FILE *out = workspace ? call_output(call, error) : NULL;
    return out && exporter->write(workspace, call->operands[0], call_flag(call, "pseudonyms"), out,
                                  cli_progress(), error);
}

const Verb DATASET_EXPORT_VERB = {
    "dataset export",
    "DATASET",
    N_("write a dataset as the native table, or for pyKT"),
    "dataset export maths --pseudonyms --output maths.csv",
    (const Option[]){{"format", "FORMAT", N_("native, questions, pykt or pykt-ids")},
                     {"pseudonyms", NULL, N_("replace students' names and ids")},
                     {"output", "FILE", N_("write to a file")},
                     OPTION_FORCE,
                     {0}},
    run,
};
