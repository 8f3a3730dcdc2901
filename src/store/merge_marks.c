/* Pairs the rows of one part with the stored responses, and with those of the parts before it.
 *
 * Only the stored rows that could pair are read, some students at a time so that memory stays
 * bounded. data/pairing.h says which rows are one response; here is what follows from that. */
#include "base/numeric.h"
#include "data/pairing.h"
#include "store/merge.h"
#include "store/query.h"

#include <stdlib.h>

enum { ROWS_A_BATCH = 1 << 20, WRITES_A_TRANSACTION = 100000 };

typedef struct {
    Merger *merger;
    MergePart *part;
    Pairing pairing;

    /* What the part has, to tell which stored rows could pair. */
    bool *has_student, *has_question, untimed;
    double earliest, latest;

    int batch, batches; /* a batch is the students whose index leaves that remainder; 0 counts */
    int64_t candidates;
    uint8_t *dropped; /* a bit for each of the part's rows */
    int64_t drops;
    ResponseRows altered, updates;
} PartMerge;

static void drop(PartMerge *merge, int64_t id) {
    uint32_t row = (uint32_t)id - 1;
    merge->dropped[row / 8] |= 1 << row % 8;
    merge->drops++;
}

/* The row as it should be stored, with indexes in the catalog. Its student is -1 if forgotten. */
static bool translate(const Merger *merger, const Response *response, PairedRow *row,
                      Error *error) {
    const Catalog *catalog = merger->catalog;
    Response *given = &row->response;
    int student, question;
    *row = (PairedRow){*response, .given = true};
    if (!responses_locate(catalog, response, &student, &question, error))
        return false;
    row->source = student;
    given->student = merger->student_of[student];
    given->question = merger->question_of[question];
    int own = catalog->questions.items[question].assessment;
    int test = catalog->questions.items[given->question].assessment;
    bool stored = test >= 0 && test < merger->stored.assessment_names.count;
    double date = stored ? merger->stored.assessment_times.items[test] : NAN;
    if (stored && own != test &&
        (isnan(given->time) || given->time == catalog->assessment_times.items[own]))
        given->time = date;
    row->dated_by_test = test >= 0 && (isnan(given->time) || given->time == date);
    if (given->student >= 0 &&
        !marking_redo(&merger->marker, &merger->for_new[given->question],
                      catalog->question_ids.text[given->question], given, error))
        return false;
    row->altered = given->student != student || given->question != question ||
                   !response_equal(given, response);
    return true;
}

static Response with_numbers(const Catalog *catalog, Response response) {
    response.student = catalog->students.items[response.student].number;
    response.question = catalog->questions.items[response.question].number;
    return response;
}

static bool survey_given(void *context, const Response *response, Error *error) {
    PartMerge *merge = context;
    PairedRow row;
    if (!translate(merge->merger, response, &row, error))
        return false;
    if (row.response.student < 0) {
        merge->merger->report->forgotten++;
        drop(merge, response->id);
        return true;
    }
    merge->has_student[row.response.student] = merge->has_question[row.response.question] = true;
    merge->untimed |= isnan(row.response.time);
    merge->earliest = fmin(merge->earliest, row.response.time);
    merge->latest = fmax(merge->latest, row.response.time);
    return true;
}

static bool take_given(void *context, const Response *response, Error *error) {
    PartMerge *merge = context;
    PairedRow row;
    return translate(merge->merger, response, &row, error) &&
           (row.response.student < 0 || row.response.student % merge->batches != merge->batch ||
            pairing_add(&merge->pairing, &row) || error_memory(error));
}

static bool take_slot(PartMerge *merge, const Response *response, bool removed, Error *error) {
    const Merger *merger = merge->merger;
    int student, question;
    if (!responses_locate(merger->catalog, response, &student, &question, error))
        return false;
    if (!merge->has_student[student] || !merge->has_question[question] ||
        !(merger->catalog->questions.items[question].assessment >= 0 ||
          (isnan(response->time)
               ? merge->untimed
               : response->time >= merge->earliest && response->time <= merge->latest)))
        return true;
    merge->candidates++;
    if (!merge->batches || student % merge->batches != merge->batch)
        return true;
    const Response *update = merge_find_row(&merger->updates, response->id);
    PairedRow row = {update ? *update : *response, .removed = removed && !update,
                     .filed = update ? NULL : merge_find_row(&merger->file_marks, response->id)};
    row.response.student = student;
    row.response.question = question;
    return pairing_add(&merge->pairing, &row) || error_memory(error);
}

static bool take_stored(void *context, const Response *response, Error *error) {
    return take_slot(context, response, false, error);
}

/* The imports that may hold what the part holds: not the sheets of other tests. */
#define EARLIER_IMPORTS                                                                            \
    " FROM imports WHERE dataset = ?1 AND (published OR id < ?2) AND coalesce(test = ?3 OR ?3 < "  \
    "0, 1)"

static Query earlier_imports(const PartMerge *merge, const char *sql) {
    const Merger *merger = merge->merger;
    int assessment = merge->part->assessment;
    return query_start(
        merger->workspace, sql, "lli", merger->dataset, merge->part->import,
        assessment < 0
            ? -1
            : merger->catalog->assessment_numbers.items[merger->test_of.items[assessment]]);
}

static bool list_imports(PartMerge *merge, Error *error) {
    Query rows = earlier_imports(
        merge,
        "SELECT id, place, responses, test NOT NULL, fingerprint" EARLIER_IMPORTS " ORDER BY id");
    bool ok = true;
    while (ok && query_row(&rows))
        ok =
            ARRAY_PUSH(merge->pairing.imports,
                       (PairedImport){query_int(&rows, 0), query_int(&rows, 1), query_int(&rows, 2),
                                      query_int(&rows, 3),
                                      .copied = query_int(&rows, 4) == merge->part->fingerprint}) ||
            error_memory(error);
    return query_finish(&rows, error) && ok;
}

/* With the marks that were removed by hand, so that they stay removed. */
static bool scan_stored(PartMerge *merge, Error *error) {
    Merger *merger = merge->merger;
    Query removed =
        earlier_imports(merge, "SELECT " RESPONSE_SQL " FROM file_marks m WHERE dataset = ?1"
                               " AND id >> 32 IN (SELECT id" EARLIER_IMPORTS ")"
                               " AND NOT EXISTS (SELECT 1 FROM responses r WHERE r.id = m.id)");
    bool ok = true;
    while (ok && query_row(&removed)) {
        Response row = responses_read_row(&removed, 0);
        ok = take_slot(merge, &row, true, error);
    }
    if (!query_finish(&removed, error) || !ok)
        return false;
    Query imports = earlier_imports(merge, "SELECT id" EARLIER_IMPORTS);
    return responses_scan_imports(&imports, take_stored, merge, merger->progress, error);
}

static bool read_batch(PartMerge *merge, int batch, Error *error) {
    merge->batch = batch;
    merge->pairing.rows.count = 0;
    return scan_stored(merge, error) &&
           merge_scan_part(merge->merger, merge->part, take_given, merge, error);
}

/* The stored response with what the given one says. What that leaves unsaid stays, but for the
 * choice behind a mark that changes. */
static Response combine(const Response *stored, const Response *given, bool agrees) {
    Response combined = agrees ? *stored : *given;
    const Response *other = agrees ? given : stored;
    for (int field = 0; field < RESPONSE_FIELD_COUNT; field++) {
        bool of_mark = field == RESPONSE_FIELD_points || field == RESPONSE_FIELD_maximum ||
                       field == RESPONSE_FIELD_choice || field == RESPONSE_FIELD_blank;
        if (isnan(response_get(&combined, field)) && (agrees || !of_mark))
            response_set(&combined, field, response_get(other, field));
    }
    combined.id = stored->id;
    combined.time = stored->time;
    return combined;
}

static bool settle(void *context, const PairedRow *given, const PairedRow *slot) {
    PartMerge *merge = context;
    Merger *merger = merge->merger;
    const Response *response = &given->response;
    if (!slot)
        return !given->altered ||
               ARRAY_PUSH(merge->altered, with_numbers(merger->catalog, *response));
    drop(merge, response->id);
    merger->report->repeated++;
    merger->paired[response->question] = true;
    if (slot->given) /* under another of the student's ids */
        return true;
    bool agrees = !slot->removed && marking_agrees(&slot->response, response);
    if (slot->filed && (response->blank || marking_agrees(slot->filed, response))) {
        merger->report->kept += !agrees;
        return true;
    }
    Response combined = combine(&slot->response, response, agrees);
    if (response->blank || (!slot->filed && response_equal(&combined, &slot->response)))
        return true;
    combined = with_numbers(merger->catalog, combined);
    Response *earlier = merge_find_row(&merger->updates, combined.id);
    if (earlier)
        *earlier = combined;
    return earlier || ARRAY_PUSH(merge->updates, combined);
}

static bool pair_batches(PartMerge *merge, Error *error) {
    Pairing *pairing = &merge->pairing;
    merge->batches = 1 + (int)((merge->candidates + merge->part->rows) / ROWS_A_BATCH);
    pairing->sheet = merge->part->assessment >= 0;
    bool weighs = merge->untimed && !pairing->sheet && !merge->part->new_attempts, ok = true;
    for (int batch = 0; ok && weighs && batch < merge->batches; batch++)
        if ((ok = read_batch(merge, batch, error)))
            pairing_weigh(pairing);
    if (weighs)
        pairing_decide(pairing);
    for (int batch = 0; ok && batch < merge->batches; batch++)
        ok = ((weighs && merge->batches == 1) || read_batch(merge, batch, error)) &&
             (pairing_visit(pairing, settle, merge) || error_memory(error));
    return ok;
}

/* A log that repeats the very last import needs no reading. */
static bool is_latest_import(const PartMerge *merge, bool *repeats, Error *error) {
    const Merger *merger = merge->merger;
    int64_t found = 0;
    bool ok =
        merger->parts.count > 1 || merge->part->assessment >= 0 || merge->part->new_attempts ||
        query_integer(
            merger->workspace, &found, error,
            "SELECT 1 FROM imports WHERE dataset = ?1 AND published AND fingerprint = ?2"
            " AND responses = ?3 AND change = (SELECT max(id) FROM changes WHERE dataset = ?1)",
            "lll", merger->dataset, merge->part->fingerprint, merge->part->rows);
    *repeats = found && !merger->redirected;
    return ok;
}

static bool compare(PartMerge *merge, Error *error) {
    Merger *merger = merge->merger;
    bool repeats;
    if (!is_latest_import(merge, &repeats, error))
        return false;
    if (repeats) {
        merger->report->repeated += merge->drops = merge->part->rows;
        return true;
    }
    return list_imports(merge, error) &&
           merge_scan_part(merger, merge->part, survey_given, merge, error) &&
           scan_stored(merge, error) &&
           (!(merge->candidates || merger->redirected) || pair_batches(merge, error));
}

/* Deletes the part's dropped rows that are from `from` up to `end`. */
static bool write_slice(PartMerge *merge, int64_t from, int64_t end, Error *error) {
    Workspace *workspace = merge->merger->workspace;
    int64_t first = (merge->part->import << 32) + 1;
    if (merge->drops == merge->part->rows)
        return datasets_delete_responses(workspace, first + from, first + end - 1, error);
    Query delete = query_start(workspace, "DELETE FROM responses WHERE id >= ? AND id < ?", "");
    for (int64_t row = from, start = from; row <= end; row++)
        if (row == end || !(merge->dropped[row / 8] >> row % 8 & 1)) {
            if (row > start)
                query_repeat(&delete, "ll", first + start, first + row);
            start = row + 1;
        }
    return query_finish(&delete, error);
}

static bool write_part(PartMerge *merge, Error *error) {
    Merger *merger = merge->merger;
    Workspace *workspace = merger->workspace;
    MergePart *part = merge->part;
    bool ok = true;
    for (int64_t from = 0; ok && merge->drops && from < part->rows; from += WRITES_A_TRANSACTION)
        ok = progress_update(merger->progress, from, error) && workspace_begin(workspace, error) &&
             workspace_end(
                 workspace,
                 write_slice(merge, from, MIN(part->rows, from + WRITES_A_TRANSACTION), error),
                 error);
    for (size_t from = 0; ok && from < merge->altered.count; from += WRITES_A_TRANSACTION)
        ok = workspace_begin(workspace, error) &&
             workspace_end(workspace,
                           responses_store(workspace, merger->dataset, merge->altered.items + from,
                                           MIN(merge->altered.count - from, WRITES_A_TRANSACTION),
                                           error),
                           error);
    part->rows -= merge->drops;
    int own = part->assessment, test = own < 0 ? own : merger->test_of.items[own];
    return ok &&
           ((!merge->drops && test == own) ||
            (workspace_begin(workspace, error) &&
             workspace_end(
                 workspace,
                 query_run(workspace, error,
                           "UPDATE imports SET responses = ?, test = nullif(?, -1) WHERE id = ?",
                           "lil", part->rows,
                           test < 0 ? -1 : merger->catalog->assessment_numbers.items[test],
                           part->import),
                 error)));
}

bool merge_marks(Merger *merger, MergePart *part, Error *error) {
    if (!merger->redirected && !(part->known_student && part->known_question))
        return true;
    Workspace *workspace = merger->workspace;
    Arena arena = {0};
    PartMerge merge = {merger,
                       part,
                       .has_student = ARENA_NEW(&arena, bool, merger->catalog->students.count),
                       .has_question = ARENA_NEW(&arena, bool, merger->catalog->questions.count),
                       .earliest = INFINITY,
                       .latest = -INFINITY,
                       .dropped = ARENA_NEW(&arena, uint8_t, part->rows / 8 + 1)};
    bool ok = arena_ok(&arena, error) && workspace_begin_read(workspace, error) &&
              workspace_end(workspace, compare(&merge, error), error) && write_part(&merge, error);
    for (size_t i = 0; ok && i < merge.updates.count; i++)
        ok = ARRAY_PUSH(merger->updates, merge.updates.items[i]) || error_memory(error);
    merge_sort_rows(&merger->updates);
    pairing_free(&merge.pairing);
    free(merge.altered.items);
    free(merge.updates.items);
    arena_free(&arena);
    return ok;
}
