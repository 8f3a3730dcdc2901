#include "store/merge.h"

#include "base/i18n.h"
#include "store/query.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_LISTED = 200 }; /* changed marks in a report */

void merge_note(Merger *merger, const char *format, ...) {
    char line[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    buffer_printf(&merger->report->notes, "%s\n", line);
}

static int by_id(const void *left, const void *right) {
    const Response *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

Response *merge_find_row(const ResponseRows *rows, int64_t id) {
    Response wanted = {.id = id};
    return rows->count ? bsearch(&wanted, rows->items, rows->count, sizeof wanted, by_id) : NULL;
}

void merge_sort_rows(ResponseRows *rows) {
    if (rows->count)
        qsort(rows->items, rows->count, sizeof *rows->items, by_id);
}

bool merge_scan_part(Merger *merger, const MergePart *part, ResponseVisitor *visit, void *context,
                     Error *error) {
    Query import = query_start(merger->workspace, "SELECT ?", "l", part->import);
    return responses_scan_imports(&import, visit, context, merger->progress, error);
}

static int by_field_and_item(const void *left, const void *right) {
    const FileValue *a = left, *b = right;
    int order = strcmp(a->field, b->field);
    return order                      ? order
           : a->concept && b->concept ? strcmp(a->concept, b->concept)
                                      : a->number - b->number;
}

FileValue *merge_file_value(const Merger *merger, const char *field, int number,
                            const char *concept) {
    FileValue wanted = {field, concept, .number = number};
    return merger->file_values.count
               ? bsearch(&wanted, merger->file_values.items, merger->file_values.count,
                         sizeof wanted, by_field_and_item)
               : NULL;
}

bool merge_keeps_edit(Merger *merger, const char *field, int number, const char *concept,
                      const char *given) {
    FileValue *before = merge_file_value(merger, field, number, concept);
    if (!before)
        return false;
    before->outdated = strcmp(before->value ? before->value : "", given ? given : "") != 0;
    return !before->outdated;
}

static bool read_file_values(Merger *merger, Error *error) {
    Arena *arena = &merger->storage;
    Query rows = query_start(
        merger->workspace,
        "SELECT field, iif(typeof(item) = 'text', item, NULL), iif(field = '" FIELD_FULL_MARKS
        "' AND value NOT NULL, format('%g', value), value), item"
        " FROM file_values WHERE dataset = ? ORDER BY field, item",
        "l", merger->dataset);
    while (query_row(&rows))
        arena->failed |= !ARRAY_PUSH(
            merger->file_values,
            (FileValue){query_copy(&rows, 0, arena), query_copy(&rows, 1, arena),
                        query_copy(&rows, 2, arena), .number = (int)query_int(&rows, 3)});
    return query_finish(&rows, error) && arena_ok(arena, error);
}

static int by_test_and_student(const void *left, const void *right) {
    const RollEntry *a = left, *b = right;
    return a->assessment != b->assessment ? a->assessment - b->assessment : a->student - b->student;
}

/* Leaves in the catalog's roll only what is to be added. */
static void merge_roll(Merger *merger) {
    Catalog *catalog = merger->catalog;
    const RollEntry *stored = merger->stored.roll.items;
    size_t kept = 0, known = merger->stored.roll.count;
    for (size_t i = known; i < catalog->roll.count; i++) {
        RollEntry entry = {merger->test_of.items[catalog->roll.items[i].assessment],
                           merger->student_of[catalog->roll.items[i].student]};
        if (entry.student >= 0 &&
            !(known && bsearch(&entry, stored, known, sizeof entry, by_test_and_student)))
            catalog->roll.items[kept++] = entry;
    }
    catalog->roll.count = kept;
    merger->report->changes |= kept > 0;
}

/* A new key or new full marks are for everyone who sat the test, unless the files are of others
 * alone: another class may have had another booklet. In a log, each row has its own. */
static bool settle_remarking(Merger *merger) {
    bool any = false;
    for (size_t q = 0; q < merger->stored.questions.count; q++) {
        Remarking *remarking = &merger->for_stored[q];
        if (merger->parts.count &&
            !(merger->paired[q] && merger->stored.questions.items[q].assessment >= 0))
            *remarking = (Remarking){0};
        any |= remarking->key || remarking->full_marks > 0;
    }
    return any;
}

static bool mark_again(void *context, Response *response, Error *error) {
    const Merger *merger = context;
    int q = catalog_question_numbered(&merger->stored, response->question);
    marking_move_pass(response, merger->old_pass, merger->marker.pass);
    return q < 0 || marking_redo(&merger->marker, &merger->for_stored[q],
                                 merger->stored.question_ids.text[q], response, error);
}

static bool marks_again(Merger *merger) {
    return settle_remarking(merger) ||
           (merger->marker.pass != merger->old_pass && merger->stored.students.count);
}

static bool change_marks(Merger *merger, DatasetChange *change, Error *error) {
    Workspace *workspace = merger->workspace;
    int64_t marked = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < merger->updates.count; i++) {
        int64_t id = merger->updates.items[i].id;
        ok = !merge_find_row(&merger->file_marks, id) ||
             query_run(workspace, error, "DELETE FROM file_marks WHERE id = ?", "l", id);
    }
    return ok &&
           responses_store(workspace, merger->dataset, merger->updates.items, merger->updates.count,
                           error) &&
           (!marks_again(merger) || edits_rewrite(change, mark_again, merger, &marked, error));
}

static void add_mark(Merger *merger, const Response *response) {
    const Names *choices = &merger->catalog->choices;
    Buffer text = {0};
    if (response)
        marking_add_text(&text, response,
                         response->choice >= 0 && response->choice < choices->count
                             ? choices->text[response->choice]
                             : NULL);
    table_text(&merger->report->marks, response ? text.bytes : _("absent"));
    merger->report->marks.failed |= text.failed;
    buffer_free(&text);
}

static bool list_change(Merger *merger, const Response *before, const Response *after,
                        Error *error) {
    const Catalog *catalog = merger->catalog;
    MergeReport *report = merger->report;
    int student, question;
    if (before && marking_agrees(before, after)) {
        report->judged += before->correct != after->correct;
        return true;
    }
    if (report->corrected++ >= MOST_LISTED)
        return true;
    if (!responses_locate(catalog, after, &student, &question, error))
        return false;
    table_text(&report->marks, catalog->student_ids.text[student]);
    table_text(&report->marks, catalog->students.items[student].name);
    table_text(&report->marks, catalog->question_ids.text[question]);
    add_mark(merger, before);
    add_mark(merger, after);
    return true;
}

/* Compares each response that the change has touched with its first copy in the history. */
static bool list_changes(Merger *merger, const DatasetChange *change, Error *error) {
    Query rows =
        query_start(merger->workspace,
                    "SELECT * FROM (SELECT existed, min(rowid), " RESPONSE_SQL
                    " FROM history_responses WHERE change = ? GROUP BY id) h"
                    " CROSS JOIN (SELECT " RESPONSE_SQL " FROM responses) r ON r.id = h.id",
                    "l", change->id);
    bool ok = true;
    while (ok && query_row(&rows)) {
        Response before = responses_read_row(&rows, 2),
                 after = responses_read_row(&rows, 2 + RESPONSE_SQL_COUNT);
        ok = list_change(merger, query_int(&rows, 0) ? &before : NULL, &after, error);
    }
    return query_finish(&rows, error) && ok;
}

/* The preview is the change itself, made and then rolled back, so the two cannot differ. */
static bool rehearse(Merger *merger, Error *error) {
    DatasetChange change = {merger->workspace, merger->dataset, .id = -1};
    if (!workspace_begin(merger->workspace, error))
        return false;
    bool ok = change_watch(&change, CHANGES_MARKS, error) && change_marks(merger, &change, error) &&
              list_changes(merger, &change, error);
    workspace_end(merger->workspace, false, error);
    return ok;
}

static void note_counts(Merger *merger) {
    MergeReport *report = merger->report;
    if (report->corrected)
        merge_note(merger, _("Stored marks that change: %lld"), (long long)report->corrected);
    if (report->judged)
        merge_note(
            merger,
            _("The pass mark changes from %g%% to %g%% for the whole dataset. Responses that "
              "change between right and wrong: %lld"),
            100 * merger->old_pass, 100 * merger->marker.pass, (long long)report->judged);
    if (report->kept)
        merge_note(merger, _("Corrections made by hand that stay: %lld"), (long long)report->kept);
    if (report->forgotten)
        merge_note(merger, _("Responses left out, as their students were forgotten: %lld"),
                   (long long)report->forgotten);
}

static bool plan(Merger *merger, Error *error) {
    bool ok =
        read_file_values(merger, error) &&
        edits_read_file_marks(merger->workspace, merger->dataset, -1, &merger->file_marks, error) &&
        merge_students(merger, error) && merge_tests(merger, error) &&
        merge_questions(merger, error);
    if (ok)
        merge_roll(merger);
    return ok;
}

bool merge_plan(Merger *merger, Error *error) {
    static const Column COLUMNS[] = {
        {"student", 0}, {"name", 0}, {"question", 0}, {"was", 0}, {"becomes", 0}};
    Workspace *workspace = merger->workspace;
    MergeReport *report = merger->report;
    table_columns(&report->marks, COLUMNS, COUNT_OF(COLUMNS));
    progress_begin(merger->progress, _("Comparing with the dataset"), 0);
    bool ok = workspace_begin_read(workspace, error) &&
              workspace_end(workspace, plan(merger, error), error);
    for (size_t i = 0; ok && i < merger->parts.count; i++) {
        ok = merge_marks(merger, &merger->parts.items[i], error);
        report->changes |= merger->parts.items[i].rows > 0;
    }
    if (ok && (merger->updates.count || marks_again(merger))) {
        merger->rewrites = true;
        ok = rehearse(merger, error);
    }
    note_counts(merger);
    report->asks |= report->corrected > 0;
    report->changes |= merger->rewrites || merger->marker.pass != merger->old_pass;
    return ok && buffer_ok(&report->notes, error) && arena_ok(&merger->storage, error) &&
           arena_ok(&merger->catalog->storage, error) &&
           (!report->marks.failed || error_memory(error));
}

/* More marks for a test take its place among the imports, which orders tests without dates. */
static bool publish_parts(Merger *merger, const DatasetChange *change, const char *report,
                          Error *error) {
    const Catalog *catalog = merger->catalog;
    Query publish = query_start(
        merger->workspace,
        "UPDATE imports SET published = 1, change = ?2, test = nullif(?3, -1), assessment = ?4,"
        " file = ?5, report = ?6, responses = ?7, place = coalesce((SELECT min(place) FROM imports "
        "i"
        "  WHERE i.dataset = imports.dataset AND i.test = ?3), place) WHERE id = ?1",
        "");
    for (size_t i = 0; i < merger->parts.count; i++) {
        const MergePart *part = &merger->parts.items[i];
        int test = part->assessment < 0 ? -1 : merger->test_of.items[part->assessment];
        query_repeat(&publish, "llitttl", part->import, change->id,
                     test < 0 ? -1 : catalog->assessment_numbers.items[test],
                     test < 0 ? NULL : catalog->assessment_names.text[test],
                     merge_hide_forgotten(merger, part->file),
                     i + 1 == merger->parts.count ? merge_hide_forgotten(merger, report) : NULL,
                     part->rows);
    }
    return query_finish(&publish, error) && arena_ok(&merger->storage, error);
}

static bool write_leftovers(Merger *merger, Error *error) {
    Workspace *workspace = merger->workspace;
    bool ok = true;
    for (size_t i = 0; ok && i < merger->file_values.count; i++) {
        const FileValue *value = &merger->file_values.items[i];
        ok = !value->outdated ||
             query_run(workspace, error,
                       "DELETE FROM file_values WHERE dataset = ? AND field = ?"
                       " AND item = coalesce(?, ?)",
                       "ltti", merger->dataset, value->field, value->concept, value->number);
    }
    for (size_t i = 0; ok && i < merger->moves.count; i++) {
        const ClassMove *move = &merger->moves.items[i];
        ok = query_run(workspace, error,
                       "INSERT INTO class_moves VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", "lidt",
                       merger->dataset, merger->catalog->students.items[move->student].number,
                       move->time, move->before);
    }
    return ok;
}

bool merge_apply(Merger *merger, DatasetChange *change, const char *report, Error *error) {
    const TestCorrection *first = merger->corrections.items;
    size_t count = merger->corrections.count;
    bool created = !strcmp(change->kind, CHANGE_CREATE); /* its catalog is saved already */
    bool ok = publish_parts(merger, change, report, error) && change_marks(merger, change, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = isnan(first[i].time) ||
             edits_redate_test(change, first[i].assessment, first[i].time, error);
    ok =
        ok && (created || catalog_save(merger->workspace, merger->dataset, merger->catalog, error));
    for (size_t i = 0; ok && i < count; i++)
        ok = !first[i].name || edits_rename_test(change, first[i].assessment, first[i].name, error);
    change->appended = !created && !merger->rewrites;
    return ok && write_leftovers(merger, error) &&
           query_run(merger->workspace, error, "UPDATE datasets SET pass = ? WHERE id = ?", "dl",
                     merger->marker.pass, merger->dataset);
}

void merge_free(Merger *merger) {
    catalog_free(&merger->stored);
    free(merger->parts.items);
    free(merger->sightings.items);
    free(merger->test_of.items);
    free(merger->forgotten.items);
    free(merger->file_values.items);
    free(merger->file_marks.items);
    free(merger->updates.items);
    free(merger->corrections.items);
    free(merger->moves.items);
    arena_free(&merger->storage);
}

void merge_report_free(MergeReport *report) {
    buffer_free(&report->notes);
    table_free(&report->marks);
    *report = (MergeReport){0};
}
