#include "store/staging.h"

#include "base/i18n.h"
#include "base/job.h"
#include "base/numeric.h"
#include "store/merge.h"
#include "store/query.h"
#include "store/response_blocks.h"
#include "store/student_index.h"

#include <stdlib.h>

enum { ROWS_A_TRANSACTION = 32 * BLOCK_RESPONSES, STEPS_A_LOOK = 100000 };

struct Staging {
    Workspace *workspace;
    const char *name;
    bool append;
    Progress *progress;
    int64_t dataset, import;
    int64_t written; /* of this part */
    ResponseRows waiting, writing;
    IndexWriter index;
    Job writer; /* while it is busy, it alone uses the workspace, `writing`, `written` and `index`
                 */
    bool writer_busy, releasing;
    ARRAY(Staged) held;
    bool holding;

    Merger merger;
    MergePart part;       /* the open one */
    CatalogBounds known;  /* the numbers from which its new entries start */
    size_t roll_known;    /* likewise, in the catalog's roll */
    ARRAY(int) last_part; /* by student's number: the last with a row of theirs, from 1 */
};

static bool name_is_free(Staging *staging, Error *error) {
    bool exists;
    return datasets_exists(staging->workspace, staging->name, &exists, error) &&
           (!exists || error_set(error,
                                 _("there is already a dataset '%s'; choose another name, or add "
                                   "to it with --append"),
                                 staging->name));
}

/* The claim is taken before the commit, so that no sweep sees the dataset unclaimed. */
static bool create_hidden(Staging *staging, Error *error) {
    Dataset dataset = {.name = staging->name};
    if (!name_is_free(staging, error))
        return false;
    Query created = query_start(staging->workspace,
                                "INSERT INTO datasets DEFAULT VALUES RETURNING id, pass", "");
    if (query_row(&created)) {
        dataset.id = query_int(&created, 0);
        staging->merger.old_pass = query_real(&created, 1);
    }
    bool ok = query_finish(&created, error) && datasets_claim(staging->workspace, &dataset, error);
    staging->dataset = dataset.id;
    return ok;
}

static bool load_existing(Staging *staging, Catalog *catalog, Error *error) {
    Workspace *workspace = staging->workspace;
    Dataset dataset;
    if (!datasets_take(workspace, staging->name, &catalog->storage, &dataset, error))
        return false;
    staging->dataset = dataset.id;
    staging->merger.old_pass = dataset.pass;
    return datasets_sweep_claimed(workspace, dataset.id, staging->progress, error) &&
           workspace_begin_read(workspace, error) &&
           workspace_end(workspace,
                         catalog_load(workspace, dataset.id, catalog, error) &&
                             catalog_load(workspace, dataset.id, &staging->merger.stored, error),
                         error);
}

Staging *staging_open(Workspace *workspace, const char *name, bool append, double *pass,
                      Catalog *catalog, Progress *progress, Error *error) {
    Staging *staging = malloc(sizeof *staging);
    if (!staging) {
        error_memory(error);
        return NULL;
    }
    *staging = (Staging){workspace, name, append, progress,
                         .merger = {workspace, .progress = progress, .catalog = catalog}};
    if (datasets_sweep(workspace, progress, error) &&
        (append ? load_existing(staging, catalog, error)
                : workspace_begin(workspace, error) &&
                      workspace_end(workspace, create_hidden(staging, error), error))) {
        staging->merger.dataset = staging->dataset;
        staging->merger.marker.pass = *pass = *pass ? *pass : staging->merger.old_pass;
        return staging;
    }
    staging_close(staging);
    return NULL;
}

bool staging_begin_part(Staging *staging, Error *error) {
    Workspace *workspace = staging->workspace;
    staging->written = 0;
    staging->part = (MergePart){0};
    staging->known = staging->merger.catalog->next;
    staging->roll_known = staging->merger.catalog->roll.count;
    staging->index.workspace = workspace;
    staging->index.dataset = staging->dataset;
    return workspace_begin(workspace, error) &&
           workspace_end(workspace,
                         query_integer(workspace, &staging->import, error,
                                       "INSERT INTO imports (dataset, place)"
                                       " SELECT ?, coalesce(max(id), 0) + 1 FROM imports"
                                       " RETURNING id",
                                       "l", staging->dataset),
                         error);
}

static bool insert_writing(void *context, Progress *progress, Error *error) {
    (void)progress;
    Staging *staging = context;
    Workspace *workspace = staging->workspace;
    if (staging->written + (int64_t)staging->writing.count > UINT32_MAX)
        return error_set(error, _("one file may hold 4 billion responses at most; split it"));
    int64_t first = (staging->import << 32) + staging->written + 1;
    for (size_t i = 0; i < staging->writing.count; i++)
        if (!student_index_note(&staging->index, staging->writing.items[i].student,
                                first + (int64_t)i, error))
            return false;
    staging->written += (int64_t)staging->writing.count;
    return workspace_begin(workspace, error) &&
           workspace_end(workspace, responses_insert(workspace, first, &staging->writing, error),
                         error);
}

static bool await_writer(Staging *staging, Error *error) {
    bool ok = !staging->writer_busy || job_wait(&staging->writer);
    staging->writer_busy = false;
    if (!ok)
        *error = staging->writer.error;
    return ok;
}

/* In the `background`, they are written while the caller reads the next ones. */
static bool write_waiting(Staging *staging, bool background, Error *error) {
    if (!await_writer(staging, error))
        return false;
    ResponseRows emptied = {staging->writing.items, 0, staging->writing.capacity};
    staging->writing = staging->waiting;
    staging->waiting = emptied;
    Error no_thread;
    staging->writer_busy =
        background && job_start(&staging->writer, insert_writing, staging, -1, true, &no_thread);
    return staging->writer_busy || insert_writing(staging, NULL, error);
}

bool staging_add(Staging *staging, const Response *response, Error *error) {
    while ((int)staging->last_part.count <= response->student)
        if (!ARRAY_PUSH(staging->last_part, 0))
            return error_memory(error);
    staging->last_part.items[response->student] = (int)staging->merger.parts.count + 1;
    staging->part.known_student |= response->student < staging->known.students;
    staging->part.known_question |= response->question < staging->known.questions;
    return (ARRAY_PUSH(staging->waiting, *response) || error_memory(error)) &&
           (staging->waiting.count < ROWS_A_TRANSACTION ||
            write_waiting(staging, !staging->releasing, error));
}

static bool insert_held(Staging *staging, Error *error) {
    if (!staging->holding &&
        !query_script(
            staging->workspace,
            "DROP TABLE IF EXISTS temp.held; CREATE TEMP TABLE held (student, key, bytes)", error))
        return false;
    staging->holding = true;
    Query insert = query_start(staging->workspace, "INSERT INTO temp.held VALUES (?, ?, ?)", "");
    const Staged *at = staging->held.items, *end = at + staging->held.count;
    while (at < end &&
           query_repeat(&insert, "idb", at->response.student, at->order, at, sizeof *at))
        at++;
    staging->held.count = 0;
    return query_finish(&insert, error);
}

/* A temporary table is the connection's own, so writing it needs no turn. */
static bool write_held(Staging *staging, Error *error) {
    return await_writer(staging, error) && workspace_begin_read(staging->workspace, error) &&
           workspace_end(staging->workspace, insert_held(staging, error), error);
}

bool staging_hold(Staging *staging, const Staged *staged, Error *error) {
    return (ARRAY_PUSH(staging->held, *staged) || error_memory(error)) &&
           (staging->held.count < ROWS_A_TRANSACTION || write_held(staging, error));
}

static int is_stopped(void *context) {
    return ((Progress *)context)->stop != STOP_NONE;
}

/* Until `watched`, a request to stop interrupts a long statement too. */
static void watch(Staging *staging) {
    sqlite3_progress_handler(staging->workspace->db, STEPS_A_LOOK,
                             staging->progress ? is_stopped : NULL, staging->progress);
}

static bool watched(Staging *staging, bool ok, Error *error) {
    sqlite3_progress_handler(staging->workspace->db, 0, NULL, NULL);
    return progress_update(staging->progress, 0, error) && ok;
}

bool staging_release(Staging *staging, StagedVisitor *visit, void *context, Error *error) {
    if (!staging->holding && !staging->held.count)
        return true;
    if (!write_held(staging, error))
        return false;
    staging->holding = false;
    staging->releasing = true;
    progress_begin(staging->progress, _("Putting the rows in order"), 0);
    watch(staging);
    Query sorted = query_start(staging->workspace,
                               "SELECT bytes FROM temp.held ORDER BY student, key, rowid", "");
    bool ok = true;
    for (int64_t done = 0; ok && query_row(&sorted); done++) {
        Staged staged;
        size_t size;
        const void *bytes = query_blob(&sorted, 0, &size);
        if (size != sizeof staged)
            break; /* memory ran out, as the query now knows */
        memcpy(&staged, bytes, size);
        ok = visit(context, &staged, error) &&
             (done % ROWS_A_TRANSACTION || progress_update(staging->progress, done, error));
    }
    staging->releasing = false;
    return watched(staging, query_finish(&sorted, error) && ok, error);
}

static bool has_rows(const Staging *staging, int student) {
    size_t number = staging->merger.catalog->students.items[student].number;
    return number < staging->last_part.count &&
           staging->last_part.items[number] == (int)staging->merger.parts.count + 1;
}

static bool sight(Merger *merger, int student, int assessment) {
    const Catalog *catalog = merger->catalog;
    Sighting sighting = {student, catalog->assessment_times.items[assessment],
                         catalog->students.items[student].group};
    return !sighting.group || ARRAY_PUSH(merger->sightings, sighting);
}

/* Notes the classes that a sheet gives. Its roll keeps only those without marks: the others' marks
 * show that they were on it. */
static bool note_sheet(Staging *staging, int assessment) {
    Catalog *catalog = staging->merger.catalog;
    bool ok = true;
    for (int s = 0; ok && s < (int)catalog->students.count; s++)
        ok = !has_rows(staging, s) || sight(&staging->merger, s, assessment);
    size_t kept = staging->roll_known;
    for (size_t i = kept; ok && i < catalog->roll.count; i++) {
        RollEntry entry = catalog->roll.items[i];
        if (entry.assessment != assessment || !has_rows(staging, entry.student)) {
            catalog->roll.items[kept++] = entry;
            ok = sight(&staging->merger, entry.student, entry.assessment);
        }
    }
    catalog->roll.count = kept;
    return ok;
}

/* A copy of a file without ids brings only new students. Within one import, a copy of a sheet
 * without a title brings a new assessment. */
static bool end_import(Staging *staging, StagedPart *staged, Error *error) {
    const MergePart *part = &staging->part;
    int test = part->assessment < 0
                   ? -1
                   : staging->merger.catalog->assessment_numbers.items[part->assessment];
    int64_t copy = 0;
    bool ok = query_integer(staging->workspace, &copy, error,
                            "SELECT 1 FROM imports WHERE dataset = ?1 AND fingerprint = ?2"
                            " AND responses = ?3 AND (?4 OR (?5 AND NOT published))",
                            "lllii", staging->dataset, part->fingerprint, part->rows,
                            !part->known_student, test >= staging->known.assessments) &&
              query_run(staging->workspace, error,
                        "UPDATE imports SET responses = ?, fingerprint = ?, test = nullif(?, -1)"
                        " WHERE id = ?",
                        "llil", part->rows, part->fingerprint, test, part->import);
    staged->duplicate = copy && part->rows;
    return ok;
}

bool staging_end_part(Staging *staging, StagedPart *staged, Error *error) {
    Workspace *workspace = staging->workspace;
    Merger *merger = &staging->merger;
    MergePart *part = &staging->part;
    if (!write_waiting(staging, false, error) || !student_index_flush(&staging->index, error))
        return false;
    part->import = staging->import;
    part->rows = staging->written;
    part->fingerprint = (int64_t)staged->fingerprint;
    part->file = arena_text(&merger->storage, staged->file);
    part->assessment = staged->assessment
                           ? names_find(&merger->catalog->assessment_names, staged->assessment)
                           : -1;
    part->named = staged->named;
    part->new_attempts = staged->new_attempts;
    if (!part->file || (part->assessment >= 0 && !note_sheet(staging, part->assessment)) ||
        !ARRAY_PUSH(merger->parts, *part))
        return error_memory(error);
    return workspace_begin(workspace, error) &&
           workspace_end(workspace, end_import(staging, staged, error), error);
}

bool staging_merge(Staging *staging, KeyMatcher *matches, MergeReport *report, Error *error) {
    Merger *merger = &staging->merger;
    merger->marker.matches = matches;
    merger->marker.choices = &merger->catalog->choices;
    merger->report = report;
    return merge_plan(merger, error);
}

static const char *summarise(Merger *merger) {
    size_t count = merger->parts.count;
    const char *file = count ? merge_hide_forgotten(merger, merger->parts.items[0].file) : "";
    if (!file || !*file)
        return _("Import");
    file = strrchr(file, '/') ? strrchr(file, '/') + 1 : file;
    return count > 1
               ? arena_printf(&merger->storage, _("Import of %s and %zu more"), file, count - 1)
               : arena_printf(&merger->storage, _("Import of %s"), file);
}

static bool publish(Staging *staging, const char *report, Error *error) {
    Workspace *workspace = staging->workspace;
    DatasetChange change;
    if ((!staging->append &&
         !(name_is_free(staging, error) &&
           query_run(workspace, error, "UPDATE datasets SET name = ? WHERE id = ?", "tl",
                     staging->name, staging->dataset))) ||
        !change_begin(&change, workspace, staging->dataset,
                      staging->append ? CHANGE_IMPORT : CHANGE_CREATE,
                      staging->append ? CHANGES_ALL : 0, error))
        return false;
    change.summary = summarise(&staging->merger);
    return change_end(&change, merge_apply(&staging->merger, &change, report, error), error);
}

bool staging_publish(Staging *staging, const char *report, Arena *arena, Dataset *dataset,
                     Error *error) {
    Workspace *workspace = staging->workspace;
    return (staging->append ||
            catalog_save(workspace, staging->dataset, staging->merger.catalog, error)) &&
           progress_update(staging->progress, 0, error) && workspace_begin(workspace, error) &&
           workspace_end(workspace,
                         publish(staging, report, error) &&
                             datasets_find(workspace, staging->name, arena, dataset, error),
                         error);
}

void staging_close(Staging *staging) {
    if (!staging)
        return;
    Error ignored; /* what cannot be swept now stays hidden until the next sweep */
    await_writer(staging, &ignored);
    if (staging->dataset) {
        workspace_release(staging->workspace, CLAIM_DATASET, staging->dataset);
        datasets_sweep(staging->workspace, NULL, &ignored);
    }
    student_index_free(&staging->index);
    merge_free(&staging->merger);
    free(staging->last_part.items);
    free(staging->waiting.items);
    free(staging->writing.items);
    free(staging->held.items);
    free(staging);
}
