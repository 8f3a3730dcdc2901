/* Loads a Log: reads the responses in the order of import, groups them by student, and sorts each
 * student's by time. Students who answered nothing are left out. */
#include "store/log_load.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "data/time_order.h"
#include "store/datasets.h"
#include "store/log_catalog.h"
#include "store/query.h"
#include "store/student_index.h"

#include <stdlib.h>

typedef struct {
    const char *name;
    int64_t revision;    /* 0 for the latest */
    bool partial;        /* only `student` is read */
    const char *student; /* or nobody */
    Progress *progress;

    Log *log;
    Catalog catalog;
    DatasetEnd end;
    int64_t first_live;
    size_t room;
    unsigned plain_students, plain_questions; /* their counts, if their numbers are their indexes */
    int latest_student;
    /* By response: its student in the catalog. NULL while they come in the order of their
     * students, as in most files. */
    int *owner;
    size_t *count; /* by the catalog's student */
} Loader;

static bool miscounted(const Log *log, Error *error) {
    return error_set(error,
                     _("the dataset '%s' does not have the responses that it counts; restore the "
                       "workspace from a backup"),
                     log->name);
}

/* The least id that an answer added by append_answers can have. */
static bool find_first_live(Workspace *workspace, int64_t dataset, int64_t *id, Error *error) {
    *id = INT64_MAX;
    return query_integer(workspace, id, error,
                         "SELECT id << 32 FROM imports WHERE dataset = ? AND kind = 'append'"
                         " ORDER BY id LIMIT 1",
                         "l", dataset);
}

/* A live answer without a time is its student's latest, even where the row before it is not, as
 * after a file that lists the newest first. `response` is the last of `all`. */
static void place_if_live(Responses *all, const Response *response, int64_t first_live) {
    if (response->id >= first_live && all->time && isnan(response->time))
        all->time[all->count - 1] = TIME_AFTER_ALL;
}

static bool note_student(Loader *loader, size_t at, int student) {
    if (!loader->owner && student < loader->latest_student) {
        int *owner = loader->owner =
            arena_reserve(&loader->catalog.storage, loader->room, sizeof *owner);
        if (!owner)
            return false;
        for (int s = 0; s <= loader->latest_student; s++)
            for (size_t i = 0; i < loader->count[s]; i++)
                *owner++ = s;
    }
    if (loader->owner)
        loader->owner[at] = student;
    loader->latest_student = student;
    loader->count[student]++;
    return true;
}

static bool take_response(void *context, const Response *response, Error *error) {
    Loader *loader = context;
    Log *log = loader->log;
    size_t at = log->responses;
    int student = response->student, question = response->question;
    if (response->id > loader->end.last_response)
        return true;
    if (at == loader->room)
        return miscounted(log, error);
    bool plain =
        (unsigned)student < loader->plain_students && (unsigned)question < loader->plain_questions;
    if (!plain && !responses_locate(&loader->catalog, response, &student, &question, error))
        return false;
    if (!responses_append(&log->all, &loader->room, response, &log->storage) ||
        !note_student(loader, at, student))
        return error_memory(error);
    log->question[at] = question;
    place_if_live(&log->all, response, loader->first_live);
    if (log->choice && log->choice[at] >= log->choices.count)
        return miscounted(log, error);
    return true;
}

static bool group_by_student(Loader *loader) {
    Log *log = loader->log;
    if (!loader->owner)
        return true;
    Arena *scratch = &loader->catalog.storage;
    size_t *next = loader->count;
    for (size_t s = 0, before = 0; s < loader->catalog.students.count; s++) {
        size_t count = next[s];
        next[s] = before;
        before += count;
    }
    uint32_t *place = (uint32_t *)loader->owner;
    for (size_t i = 0; i < log->responses; i++)
        place[i] = (uint32_t)next[loader->owner[i]]++;
    return responses_scatter(&log->all, place, scratch);
}

static bool make_room(Loader *loader, size_t responses, Error *error) {
    if (responses > UINT32_MAX)
        return error_set(error, _("a dataset may hold 4 billion responses at most; split it"));
    const Catalog *catalog = &loader->catalog;
    int students = catalog->student_ids.count, questions = (int)catalog->questions.count;
    loader->plain_students =
        students * (catalog_student_numbered(catalog, students - 1) == students - 1);
    loader->plain_questions =
        questions * (catalog_question_numbered(catalog, questions - 1) == questions - 1);
    loader->room = responses;
    loader->count = ARENA_NEW(&loader->catalog.storage, size_t, loader->catalog.students.count);
    return (responses_reserve(&loader->log->all, responses, &loader->log->storage) &&
            loader->count) ||
           error_memory(error);
}

static bool read_everyone(Workspace *workspace, Loader *loader, Error *error) {
    Log *log = loader->log;
    progress_begin(loader->progress, _("Loading the dataset"), loader->end.responses);
    return make_room(loader, loader->end.responses, error) &&
           responses_scan(workspace, log->dataset, take_response, loader, loader->progress,
                          error) &&
           (log->responses == loader->room || miscounted(log, error));
}

static bool read_one(Workspace *workspace, Loader *loader, Error *error) {
    const Catalog *catalog = &loader->catalog;
    ResponseRows rows = {0};
    bool ok = (!catalog->students.count ||
               student_index_read(workspace, loader->log->dataset,
                                  catalog->students.items[0].number, &rows, error)) &&
              make_room(loader, rows.count, error);
    for (size_t i = 0; ok && i < rows.count; i++)
        ok = take_response(loader, &rows.items[i], error);
    free(rows.items);
    return ok;
}

static bool read_dataset(Workspace *workspace, Loader *loader, Error *error) {
    Log *log = loader->log;
    Catalog *catalog = &loader->catalog;
    Dataset dataset;
    if (!datasets_find(workspace, loader->name, &log->storage, &dataset, error))
        return false;
    log->dataset = dataset.id;
    log->revision = loader->revision ? loader->revision : dataset.revision;
    log->rewritten = dataset.rewritten;
    log->name = dataset.name;
    int64_t student = -1;
    if (!datasets_end(workspace, &dataset, log->revision, &loader->end, error) ||
        !find_first_live(workspace, dataset.id, &loader->first_live, error) ||
        (loader->student &&
         !datasets_need_student(workspace, dataset.id, loader->student, &student, error)))
        return false;
    CatalogBounds bounds = loader->end.bounds;
    if (loader->partial) {
        bounds.first_student = (int)student;
        bounds.students = (int)student + 1;
    }
    return catalog_load_within(workspace, dataset.id, &bounds, catalog, error) &&
           (log_take_questions(log, catalog) || error_memory(error)) &&
           (loader->partial ? read_one : read_everyone)(workspace, loader, error);
}

static bool load(Workspace *workspace, Loader *loader, Error *error) {
    Log *log = loader->log;
    Catalog *catalog = &loader->catalog;
    *log = (Log){0};
    bool ok = workspace_begin_read(workspace, error) &&
              workspace_end(workspace, read_dataset(workspace, loader, error), error);
    ok = ok && ((log_take_full_marks(log, catalog) &&
                 log_take_students(log, catalog, loader->count) && group_by_student(loader) &&
                 log_sort_histories(log, &catalog->storage) && log_take_absences(log, catalog)) ||
                error_memory(error));
    catalog_free(catalog);
    if (!ok)
        log_free(log);
    return ok;
}

bool log_load(Workspace *workspace, const char *name, Log *log, Progress *progress, Error *error) {
    return log_load_at(workspace, name, 0, log, progress, error);
}

bool log_load_at(Workspace *workspace, const char *name, int64_t revision, Log *log,
                 Progress *progress, Error *error) {
    return load(workspace, &(Loader){name, revision, .progress = progress, .log = log}, error);
}

bool log_load_questions(Workspace *workspace, const char *name, Log *log, Error *error) {
    return log_load_student(workspace, name, NULL, log, error);
}

bool log_load_student(Workspace *workspace, const char *name, const char *student, Log *log,
                      Error *error) {
    return load(workspace, &(Loader){name, .partial = true, .student = student, .log = log}, error);
}

static int by_number(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

static bool read_rows(Workspace *workspace, const Log *log, const char *student, ResponseRows *rows,
                      int64_t *first_live, Error *error) {
    int64_t number;
    return find_first_live(workspace, log->dataset, first_live, error) &&
           datasets_find_student(workspace, log->dataset, student, &number, error) &&
           (number < 0 || student_index_read(workspace, log->dataset, (int)number, rows, error));
}

bool log_read_student(Workspace *workspace, const Log *log, const char *student, Arena *arena,
                      Responses *history, Error *error) {
    ResponseRows rows = {0};
    int64_t first_live = 0;
    *history = (Responses){0};
    bool ok = workspace_begin_read(workspace, error) &&
              workspace_end(workspace,
                            read_rows(workspace, log, student, &rows, &first_live, error), error);
    size_t room = rows.count;
    responses_reserve(history, room, arena);
    for (Response *at = rows.items; ok && !arena->failed && at < rows.items + rows.count; at++) {
        const int *found = bsearch(&at->question, log->stored_question, log->questions.count,
                                   sizeof(int), by_number);
        if (!found)
            continue;
        at->question = (int)(found - log->stored_question);
        at->choice = at->choice < log->choices.count ? at->choice : -1;
        if (responses_append(history, &room, at, arena))
            place_if_live(history, at, first_live);
    }
    free(rows.items);
    return ok && ((!arena->failed && history_sort(history, log->assessment, arena)) ||
                  error_memory(error));
}
