#include "tests/fuzz/importing.h"

#include "store/log_load.h"
#include "tests/fuzz/fuzz.h"

static void check_dataset(Workspace *workspace, const char *name, const Dataset *reported) {
    Error error;
    Log log = {0};
    REQUIRE_OK(log_load(workspace, name, &log, NULL, &error), &error);
    REQUIRE(log.responses && (int64_t)log.responses == reported->responses);
    REQUIRE(log.students.count <= reported->students); /* absent ones have no history */
    for (size_t i = 0; i < log.responses; i++) {
        REQUIRE(log.question[i] >= 0 && log.question[i] < log.questions.count);
        REQUIRE(log.correct[i] <= 1);
    }
    log_free(&log);
}

static void store(ImportOptions options) {
    Error error;
    ImportReport report;
    Workspace *workspace = fuzz_workspace();
    if (import_run(workspace, &options, &report, NULL, &error))
        check_dataset(workspace, options.name, &report.dataset);
    else
        REQUIRE(*error.message);
    import_report_free(&report);
    fuzz_undo(workspace);
}

void fuzz_import(const char *file, ImportOptions options) {
    options.files = &file;
    options.file_count = 1;
    options.name = "fuzzed";
    Error error;
    ImportReport report;
    bool understood = import_preview(&options, &report, NULL, &error);
    REQUIRE(understood || *error.message);
    import_report_free(&report);
    if (understood) /* storing is many times slower, and refuses the same files */
        store(options);
}
