#include "simulated.h"

#include "formats/import/import.h"
#include "testing.h"

void simulated_import(Workspace *workspace, SchoolPlan plan, Log *log) {
    Error error;
    const char *path = scratch_path("school.csv");
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_ok(school_write(&plan, file, NULL, NULL, &error), &error);
    assert_int_equal(fclose(file), 0);
    ImportOptions options = {.files = &path, .file_count = 1, .name = "school"};
    ImportReport report = {0};
    assert_ok(import_run(workspace, &options, &report, NULL, &error), &error);
    import_report_free(&report);
    assert_ok(log_load(workspace, "school", log, NULL, &error), &error);
}

Run simulated_train(Workspace *workspace, RunRequest request, const Log *log, Arena *arena) {
    Error error;
    Run run;
    request.dataset = "school";
    assert_ok(run_create(workspace, &request, arena, &run, &error) &&
                  run_train(workspace, run.name, log, NULL, NULL, &error) &&
                  runs_find(workspace, run.name, arena, &run, &error),
              &error);
    return run;
}
