/* The slow part, recognising each workspace's data, comes first and locks nothing. Sources are
 * opened one at a time, as there may be thousands. */
#include "base/i18n.h"
#include "research/exported_run.h"
#include "research/run_facts.h"
#include "research/transfer.h"

#include <string.h>

typedef struct {
    Workspace *target;
    Identities target_data, *source_data;
    Table *report;
    Progress *progress;
} Merge;

typedef bool Visit(Merge *merge, int number, Workspace *source, const Run *run, Error *error);

static bool recognise(Merge *merge, int number, Workspace *source, const Run *run, Error *error) {
    return run->state != RUN_DONE ||
           (identities_learn(&merge->source_data[number], source, run->dataset, NULL, error) &&
            identities_learn(&merge->target_data, merge->target, run->dataset, NULL, error));
}

static bool copy(Merge *merge, int number, Workspace *source, const Run *run, Error *error) {
    if (run->state != RUN_DONE || run_is_external(run)) {
        delivery_report(merge->report, source->path, run, NULL);
        return true;
    }
    ExportedRun exported;
    ImportedRun delivery;
    bool ok = exported_run_pack(source, &merge->source_data[number], run, &exported, error) &&
              exported_run_deliver(merge->target, &merge->target_data, &exported, &delivery, error);
    if (ok)
        delivery_report(merge->report, source->path, run, &delivery);
    else
        error_locate(error, "%s: %s", source->path, run->name);
    exported_run_free(&exported);
    return ok;
}

static bool visit_source(Merge *merge, const char *path, int number, Visit *visit, Error *error) {
    Workspace *source = workspace_open(path, true, error);
    bool ok = source && workspace_begin_read(source, error);
    if (ok) {
        Arena arena = {0};
        Run *runs;
        int count;
        ok = runs_list(source, &arena, &runs, &count, error);
        for (int i = 0; ok && i < count; i++)
            ok = visit(merge, number, source, &runs[i], error) &&
                 progress_update(merge->progress, number, error);
        ok = workspace_end(source, ok, error);
        arena_free(&arena);
    }
    workspace_close(source);
    return ok;
}

static bool visit_all(Merge *merge, char *const *paths, int count, const char *stage, Visit *visit,
                      Error *error) {
    progress_begin(merge->progress, stage, count);
    for (int number = 0; number < count; number++)
        if (!visit_source(merge, paths[number], number, visit, error))
            return false;
    return true;
}

bool merge_workspaces(Workspace *workspace, char *const *paths, int count, Table *report,
                      Progress *progress, Error *error) {
    Arena arena = {0};
    Merge merge = {.target = workspace,
                   .source_data = ARENA_NEW(&arena, Identities, count),
                   .report = report,
                   .progress = progress};
    delivery_report_start(report);
    bool ok =
        arena_ok(&arena, error) &&
        visit_all(&merge, paths, count, _("Reading the workspaces"), recognise, error) &&
        workspace_begin(workspace, error) &&
        workspace_end(workspace, visit_all(&merge, paths, count, _("Merging"), copy, error), error);
    for (int i = 0; merge.source_data && i < count; i++)
        identities_free(&merge.source_data[i]);
    identities_free(&merge.target_data);
    arena_free(&arena);
    return ok;
}
