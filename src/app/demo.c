#include "app/demo.h"

#include "app/demo_school.h"
#include "bank/review/rank.h"
#include "base/i18n.h"
#include "base/numeric.h"
#include "formats/import/import.h"
#include "trace/train.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEMO_BANK "simulated-labelling"

enum { BANK_QUESTIONS = 200, MISLABELLED_EVERY = 16 };

/* For the Train pane to compare. */
static const RunRequest RUNS[] = {
    {.name = "demo-bkt", .model = "bkt"},
    {.name = "demo-dkt", .model = "dkt", .settings = "dim=16", .exact_epochs = 25},
    {.name = "demo-gakt-irt", .model = "gakt-irt", .settings = "dim=16", .exact_epochs = 8},
};

static FILE *create_temporary(char *pattern, Error *error) {
    int descriptor = mkstemps(pattern, (int)strlen(".csv"));
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!file)
        error_format(error, ERROR_FAILED, "%s: %s", pattern, strerror(errno));
    return file;
}

static void remove_temporary(FILE *file, const char *path) {
    if (!file)
        return;
    fclose(file);
    unlink(path);
}

/* By way of files, so that the Data pane has a real import to show. */
static bool import_school(Workspace *workspace, const Examples *corpus, Progress *progress,
                          Error *error) {
    char answers_path[] = P_tmpdir "/simulated-answers-XXXXXX.csv";
    char questions_path[] = P_tmpdir "/simulated-questions-XXXXXX.csv";
    FILE *answers = create_temporary(answers_path, error);
    FILE *questions = answers ? create_temporary(questions_path, error) : NULL;
    ImportOptions options = {.files = (const char *[]){answers_path},
                             .file_count = 1,
                             .name = DEMO_DATASET,
                             .questions = questions_path};
    ImportReport report = {0};
    bool ok = questions && demo_write_school(corpus, answers, questions, error) &&
              import_run(workspace, &options, &report, progress, error);
    import_report_free(&report);
    remove_temporary(answers, answers_path);
    remove_temporary(questions, questions_path);
    return ok;
}

static bool train_run(Workspace *workspace, RunRequest request, Arena *arena, Progress *progress,
                      Error *error) {
    request.dataset = DEMO_DATASET;
    request.seed = USUAL_SEED;
    bool exists;
    Run run;
    return runs_exists(workspace, request.name, &exists, error) &&
           (exists ? runs_find(workspace, request.name, arena, &run, error)
                   : run_create(workspace, &request, arena, &run, error)) &&
           (run.stale || (run.state != RUN_QUEUED && run.state != RUN_PAUSED) ||
            run_train(workspace, run.name, NULL, NULL, progress, error));
}

static bool train_runs(Workspace *workspace, Progress *progress, Error *error) {
    Arena arena = {0};
    bool ok = true;
    for (int i = 0; ok && i < COUNT_OF(RUNS); i++)
        ok = train_run(workspace, RUNS[i], &arena, progress, error);
    arena_free(&arena);
    return ok;
}

/* A careless annotator gives some questions the labels of others. */
static bool sample_carelessly(const Examples *corpus, Examples *sample, Error *error) {
    const Example *rows = corpus->rows.items;
    for (size_t i = 0; i < MIN(BANK_QUESTIONS, corpus->rows.count); i++) {
        Example example = rows[i % MISLABELLED_EVERY ? i : corpus->rows.count - 1 - i];
        example.text = rows[i].text;
        if (!examples_add(sample, &example, error))
            return false;
    }
    return true;
}

static bool add_bank(Workspace *workspace, const Examples *corpus, Progress *progress,
                     Error *error) {
    Examples sample = {.taxonomy = corpus->taxonomy};
    BankSource intake = {.bank = DEMO_BANK, .source = _("a simulated annotator")};
    LoadedBank loaded = {0};
    bool ok = sample_carelessly(corpus, &sample, error) &&
              bank_add(workspace, &intake, &sample, progress, error) &&
              bank_open(workspace, DEMO_BANK, &loaded, progress, error) &&
              bank_rank(workspace, &loaded, (Start){0}, progress, error);
    bank_close(&loaded);
    examples_free(&sample);
    return ok;
}

bool demo_create(Workspace *workspace, Progress *progress, Error *error) {
    Taxonomy *taxonomy = taxonomy_load(NULL, error);
    Examples corpus = {.taxonomy = taxonomy};
    bool has_school, has_bank;
    bool ok = taxonomy && datasets_exists(workspace, DEMO_DATASET, &has_school, error) &&
              banks_exists(workspace, DEMO_BANK, &has_bank, error) &&
              demo_read_corpus(&corpus, progress, error) &&
              (has_school || import_school(workspace, &corpus, progress, error)) &&
              train_runs(workspace, progress, error) &&
              (has_bank || add_bank(workspace, &corpus, progress, error));
    examples_free(&corpus);
    taxonomy_free(taxonomy);
    return ok;
}
