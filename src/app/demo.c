#include "app/demo.h"

#include "app/demo_school.h"
#include "bank/files/corpus.h"
#include "bank/review/rank.h"
#include "base/i18n.h"
#include "base/numeric.h"
#include "base/outfile.h"
#include "base/random.h"
#include "base/text.h"
#include "formats/import/import.h"
#include "text/readable.h"
#include "trace/train.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEMO_BANK "simulated-labelling"

enum { BANK_QUESTIONS = 200, MISLABELLED_EVERY = 16, WIDEST_TEXT = 180 };

/* For the Train pane to compare. */
static const RunRequest RUNS[] = {
    {.name = "demo-bkt", .model = "bkt"},
    {.name = "demo-dkt", .model = "dkt", .settings = "dim=16", .exact_epochs = 25},
    {.name = "demo-gakt-irt", .model = "gakt-irt", .settings = "dim=16", .exact_epochs = 8},
};

/* By way of a file, so that the Data pane has a real import to show. */
static bool import_term(Workspace *workspace, const Taxonomy *taxonomy, Progress *progress,
                        Error *error) {
    char path[PATH_MAX];
    const char *slash = strrchr(workspace->path, '/');
    snprintf(path, sizeof path, "%.*s" DEMO_DATASET ".csv",
             slash ? (int)(slash + 1 - workspace->path) : 0, workspace->path);
    ImportOptions options = {
        .files = (const char *[]){path}, .file_count = 1, .name = DEMO_DATASET};
    ImportReport report = {0};
    Outfile file;
    bool ok = outfile_open(&file, path, true, error) &&
              outfile_close(&file, demo_write_term(taxonomy, file.stream, error), error) &&
              import_run(workspace, &options, &report, progress, error);
    import_report_free(&report);
    unlink(path);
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

/* The corpus's short questions in the language of the interface, in a fixed random order. */
static bool read_corpus(Examples *corpus, Progress *progress, Error *error) {
    if (!corpus_read(corpus, progress, error))
        return false;
    const Term *any = corpus->taxonomy->terms;
    Example *rows = corpus->rows.items;
    size_t kept = 0;
    Random random = random_seeded(1, 0);
    for (size_t i = 0; i < corpus->rows.count; i++) {
        Example example = rows[i];
        if (text_is_chinese(example.text) != (term_name(any) == any->chinese) ||
            text_width(example.text) > WIDEST_TEXT)
            continue;
        int place = random_below(&random, (int)kept + 1);
        rows[kept++] = rows[place];
        rows[place] = example;
    }
    corpus->rows.count = kept;
    return true;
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
              (has_school || import_term(workspace, taxonomy, progress, error)) &&
              train_runs(workspace, progress, error) &&
              (has_bank || (read_corpus(&corpus, progress, error) &&
                            add_bank(workspace, &corpus, progress, error)));
    examples_free(&corpus);
    taxonomy_free(taxonomy);
    return ok;
}
