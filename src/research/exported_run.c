#include "research/exported_run.h"

#include "base/i18n.h"
#include "research/run_facts.h"
#include "store/datasets.h"
#include "trace/settings.h"
#include "trace/tracer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    return bytes ? XXH3_64bits_withSeed(bytes, size, hash) : hash;
}

static uint64_t hash_texts(uint64_t hash, const char *const *texts, int count) {
    for (int i = 0; i < count; i++)
        hash = hash_bytes(hash + 1, texts[i], texts[i] ? strlen(texts[i]) : 0);
    return hash;
}

/* Covers all that training reads. Never 0. */
static uint64_t fingerprint_of(const Log *log) {
    size_t students = log->students.count, questions = log->questions.count;
    uint64_t hash = hash_texts(0, log->students.text, log->students.count);
    hash = hash_texts(hash, log->questions.text, log->questions.count);
    hash = hash_texts(hash, log->concepts.text, log->concepts.count);
    hash = hash_bytes(hash, log->fold, students);
    hash = hash_bytes(hash, log->first, (students + 1) * sizeof *log->first);
    hash = hash_bytes(hash, log->question, log->responses * sizeof *log->question);
    hash = hash_bytes(hash, log->correct, log->responses);
    hash = hash_bytes(hash, log->time, log->responses * sizeof *log->time);
    hash = hash_bytes(hash, log->concept_first, (questions + 1) * sizeof *log->concept_first);
    hash = hash_bytes(hash, log->concept, log->concept_first[questions] * sizeof *log->concept);
    for (int i = 0; i < log->attribute_count; i++)
        hash = hash_texts(hash, log->attributes[i].value, log->questions.count);
    if (log->choice || log->duration || log->hints || log->attempts) /* format 1 had none */
        hash = hash_texts(responses_hash(&log->all, hash), log->choices.text, log->choices.count);
    return hash | 1;
}

static const Identity *identity_of(const Identities *identities, const char *dataset) {
    for (size_t i = 0; i < identities->known.count; i++)
        if (!strcmp(identities->known.items[i].name, dataset))
            return &identities->known.items[i];
    return NULL;
}

bool identities_learn(Identities *identities, Workspace *workspace, const char *dataset,
                      Progress *progress, Error *error) {
    bool exists = false;
    if (!identity_of(identities, dataset) && !datasets_exists(workspace, dataset, &exists, error))
        return false;
    if (!exists)
        return true;
    Log log = {0};
    bool ok = log_load(workspace, dataset, &log, progress, error);
    if (ok) {
        Identity identity = {arena_text(&identities->storage, dataset), log.dataset, log.revision,
                             fingerprint_of(&log)};
        ok = (identity.name && ARRAY_PUSH(identities->known, identity)) || error_memory(error);
    }
    log_free(&log);
    return ok;
}

void identities_free(Identities *identities) {
    free(identities->known.items);
    arena_free(&identities->storage);
}

static bool fingerprint_then(Workspace *workspace, const Run *run, uint64_t *fingerprint,
                             Error *error) {
    Log log = {0};
    bool ok = log_load_at(workspace, run->dataset, run->dataset_revision, &log, NULL, error);
    *fingerprint = ok ? fingerprint_of(&log) : 0;
    log_free(&log);
    return ok;
}

bool exported_run_pack(Workspace *workspace, const Identities *identities, const Run *run,
                       ExportedRun *exported, Error *error) {
    *exported = (ExportedRun){.run = *run};
    if (run_is_external(run))
        return error_set(error,
                         _("run '%s' holds another tool's predictions; import their file in the "
                           "other workspace"),
                         run->name);
    const Identity *data = identity_of(identities, run->dataset);
    if (data && data->id == run->dataset_id && data->revision == run->dataset_revision)
        exported->fingerprint = data->fingerprint;
    else if (run->behind && !fingerprint_then(workspace, run, &exported->fingerprint, error))
        return false;
    return runs_curve(workspace, run->id, &exported->storage, &exported->points,
                      &exported->point_count, error) &&
           runs_get_weights(workspace, run->id, WEIGHTS_BEST, &exported->weights, error);
}

static bool same_figure(double a, double b) {
    return a == b || (isnan(a) && isnan(b));
}

/* Whether the run here is the arriving one itself, or the same job on the same data. */
static bool stands_for(const Run *here, const Run *arriving) {
    if (!runs_defined_alike(here, arriving) || strcmp(here->origin, arriving->origin) != 0 ||
        strcmp(here->frozen, arriving->frozen) != 0)
        return false;
    bool same_data = arriving->dataset_id && here->dataset_id == arriving->dataset_id &&
                     here->dataset_revision == arriving->dataset_revision;
    bool same_origin = !strcmp(here->created, arriving->created) &&
                       same_figure(here->seconds, arriving->seconds) &&
                       same_figure(here->valid.log_loss, arriving->valid.log_loss);
    return same_origin || same_data || (here->state == RUN_QUEUED && arriving->dataset_id);
}

/* Settles the run's name, and clears the way for it unless it is here already. */
static bool make_room(Workspace *workspace, ExportedRun *exported, bool *wanted, Error *error) {
    Run *run = &exported->run;
    const char *first_name = run->name;
    *wanted = true;
    for (int number = 2;; number++) {
        bool taken;
        Run here;
        if (!runs_exists(workspace, run->name, &taken, error) ||
            (taken && !runs_find(workspace, run->name, &exported->storage, &here, error)))
            return false;
        if (!taken)
            return true;
        if (stands_for(&here, run)) {
            *wanted = here.state != RUN_DONE;
            if (!*wanted && !here.dataset_id && run->dataset_id) { /* its data has come since */
                here.dataset_id = run->dataset_id;
                here.dataset_revision = run->dataset_revision;
                return runs_update(workspace, &here, error);
            }
            return !*wanted || runs_delete(workspace, run->name, error);
        }
        run->name = arena_printf(&exported->storage, "%s-%d", first_name, number);
        if (!run->name)
            return error_memory(error);
    }
}

static bool check_run(const Run *run, Error *error) {
    Settings settings;
    if (!settings_parse(&settings, run->model, run->settings, error)) {
        error->kind = ERROR_FAILED;
        return false;
    }

    return (*run->name && run->fold >= FOLD_WHOLE_CLASS && run->fold < FOLD_COUNT) ||
           error_set(error, _("the run's name, protocol or fold is not valid; export it again"));
}

static bool check_weights(Workspace *workspace, const char *run, Error *error) {
    const Log empty = {.name = "", .first = (size_t[]){0}, .concept_first = (int[]){0}};
    Tracer *tracer = tracer_open(workspace, run, &empty, error);
    if (tracer)
        tracer_close(tracer);
    return tracer;
}

static bool store(Workspace *workspace, ExportedRun *exported, bool *added, Error *error) {
    Run *run = &exported->run;
    if (!make_room(workspace, exported, added, error))
        return false;
    return !*added ||
           (runs_insert(workspace, run, error) &&
            runs_add_points(workspace, run->id, exported->points, exported->point_count, error) &&
            runs_put_weights(workspace, run->id, WEIGHTS_BEST, exported->weights.bytes,
                             exported->weights.size, error) &&
            check_weights(workspace, run->name, error));
}

bool exported_run_deliver(Workspace *workspace, const Identities *identities, ExportedRun *exported,
                          ImportedRun *delivery, Error *error) {
    Run *run = &exported->run;
    const Identity *data = identity_of(identities, run->dataset);
    delivery->linked = data && data->fingerprint == exported->fingerprint;
    run->dataset_id = delivery->linked ? data->id : 0;
    run->dataset_revision = delivery->linked ? data->revision : 0;
    bool ok = check_run(run, error) && workspace_begin(workspace, error) &&
              workspace_end(workspace, store(workspace, exported, &delivery->added, error), error);
    delivery->name = run->name;
    return ok;
}

void delivery_report_start(Table *report) {
    static const Column COLUMNS[] = {
        {"file", 0}, {"run", 0}, {"stored_as", 0}, {"result", 0}, {"same_data", 0}};
    table_columns(report, COLUMNS, COUNT_OF(COLUMNS));
}

void delivery_report(Table *report, const char *path, const Run *run, const ImportedRun *delivery) {
    table_text(report, path);
    table_text(report, run->name);
    table_text(report, delivery ? delivery->name : NULL);
    table_text(report, !delivery         ? (run_is_external(run) ? "left out" : "unfinished")
                       : delivery->added ? "added"
                                         : "already here");
    table_text(report, !delivery ? NULL : delivery->linked ? "yes" : "no");
}

void exported_run_free(ExportedRun *exported) {
    buffer_free(&exported->weights);
    arena_free(&exported->storage);
    *exported = (ExportedRun){0};
}
