#include "formats/export/export.h"
#include "cli/data/verbs.h"

static bool run(Call *call, Error *error) {
    const Exporter *exporter = exporter_named(call_text(call, "format", EXPORTERS->name), error);
    Workspace *workspace = exporter ? call_workspace(call, error) : NULL;
    ExportSource source = {workspace, call->operands[0], call_flag(call, "pseudonyms"),
                           cli_progress()};
    if (!workspace)
        return false;
    if (exporter->fill) {
        Table *table = call_table(call, TABLE_CSV, error);
        return table && exporter->fill(&source, table, error);
    }
    FILE *out = call_output_ending(call, outfile_ending(exporter->ending), error);
    return out && exporter->write(&source, out, error);
}

const Verb DATASET_EXPORT_VERB = {
    "dataset export",
    "DATASET",
    N_("write a dataset as the native table, or for pyKT"),
    "dataset export maths --pseudonyms --output maths.csv",
    (const Option[]){{"format", "FORMAT", N_("native, questions, pykt, pykt-concepts or pykt-ids")},
                     {"pseudonyms", NULL, N_("replace students' names and ids")},
                     {"output", "FILE", N_("write to a file: .xlsx, .csv, .jsonl, .md or .tex")},
                     OPTION_FORCE,
                     {0}},
    run,
};
