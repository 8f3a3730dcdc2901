/* Loads a Log: reads the responses in the order of import, groups them by student, and sorts each
 * student's by time. Students who answered nothing are left out. */
#include "store/log_load.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "base/text.h"
#include "store/catalog.h"
#include "store/datasets.h"
#include "store/responses.h"

#include <stdlib.h>

typedef struct {
    Log *log;
    Catalog catalog;
    size_t read;
    int latest_student;
    /* By response: its student in the catalog, then where it belongs. NULL while they come in the
     * order of their students, as in most files. */
    uint32_t *place;
    size_t *next; /* by the catalog's student: a count, then where the next response goes */
} Loader;

typedef struct {
    double time;
    size_t place;
} Timed;

static int compare_timed(const void *left, const void *right) {
    const Timed *a = left, *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

/* Orders by time, with each unknown time kept just after its predecessor. False if in order. */
static bool order_by_time(const double *times, size_t count, Timed *order) {
    bool sorted = true;
    double last = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        sorted &= !(times[i] < last);
        last = isnan(times[i]) ? last : times[i];
        order[i] = (Timed){last, i};
    }
    if (!sorted)
        qsort(order, count, sizeof *order, compare_timed);
    return !sorted;
}

static void reorder(void *items, size_t size, const Timed *order, size_t count, char *spare) {
    memcpy(spare, items, size * count);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)items + size * i, spare + size * order[i].place, size);
}

static void sort_responses(Log *log, Arena *scratch) {
    size_t longest = 0;
    for (int s = 0; s < log->students.count; s++)
        longest = MAX(longest, log->first[s + 1] - log->first[s]);
    Timed *order = arena_reserve(scratch, longest, sizeof *order);
    char *spare = arena_reserve(scratch, longest, sizeof(double));
    for (int s = 0; !scratch->failed && s < log->students.count; s++) {
        size_t first = log->first[s], count = log->first[s + 1] - first;
        if (!order_by_time(log->time + first, count, order))
            continue;
        reorder(log->time + first, sizeof *log->time, order, count, spare);
        reorder(log->question + first, sizeof *log->question, order, count, spare);
        reorder(log->correct + first, sizeof *log->correct, order, count, spare);
        if (log->score)
            reorder(log->score + first, sizeof *log->score, order, count, spare);
    }
}

static bool miscounted(const Log *log, Error *error) {
    return error_set(error,
                     _("the dataset '%s' does not have the responses that it counts; restore the "
                       "workspace from a backup"),
                     log->name);
}

/* Times and scores get their arrays when the first one turns up. */
static bool add_optional_arrays(Log *log, const Response *response) {
    if (!log->time && !isnan(response->time) &&
        (log->time = arena_reserve(&log->storage, log->responses, sizeof *log->time)))
        for (size_t i = 0; i < log->responses; i++)
            log->time[i] = NAN;
    if (!log->score && response->maximum > 0 &&
        (log->full_marks = ARENA_NEW(&log->storage, float, log->questions.count)) &&
        (log->score = arena_reserve(&log->storage, log->responses, sizeof *log->score)))
        for (size_t i = 0; i < log->responses; i++)
            log->score[i] = log->correct[i];
    return !log->storage.failed;
}

static bool note_student(Loader *loader, size_t at, int student) {
    if (!loader->place && student < loader->latest_student) {
        uint32_t *place = loader->place =
            arena_reserve(&loader->catalog.storage, loader->log->responses, sizeof *place);
        if (!place)
            return false;
        for (int s = 0; s <= loader->latest_student; s++)
            for (size_t i = 0; i < loader->next[s]; i++)
                *place++ = s;
    }
    if (loader->place)
        loader->place[at] = student;
    loader->latest_student = student;
    loader->next[student]++;
    return true;
}

static bool take_response(void *context, const Response *response, Error *error) {
    Loader *loader = context;
    Log *log = loader->log;
    size_t at = loader->read++;
    int student;
    if (at == log->responses)
        return miscounted(log, error);
    if (!responses_locate(&loader->catalog, response, &student, &log->question[at], error))
        return false;
    if (!add_optional_arrays(log, response) || !note_student(loader, at, student))
        return error_memory(error);
    log->correct[at] = response->correct;
    if (log->time)
        log->time[at] = response->time;
    if (response->maximum > 0)
        log->full_marks[log->question[at]] = (float)response->maximum;
    if (log->score)
        log->score[at] =
            (float)(response->maximum > 0 ? CLAMP(response->points / response->maximum, 0, 1)
                                          : response->correct);
    return true;
}

static bool take_students(Loader *loader) {
    Log *log = loader->log;
    const Catalog *catalog = &loader->catalog;
    size_t most = catalog->students.count;
    log->student_name = ARENA_NEW(&log->storage, const char *, most);
    log->student_group = ARENA_NEW(&log->storage, const char *, most);
    log->fold = ARENA_NEW(&log->storage, int8_t, most);
    log->first = ARENA_NEW(&log->storage, size_t, most + 1);
    for (size_t i = 0; !log->storage.failed && i < most; i++) {
        const CatalogStudent *student = &catalog->students.items[i];
        size_t count = loader->next[i];
        if (!count)
            continue;
        int s = names_add(&log->students, catalog->student_ids.text[i]);
        if (s < 0)
            return false;
        log->student_name[s] =
            student->name ? arena_text(&log->storage, student->name) : log->students.text[s];
        log->student_group[s] = student->group ? arena_text(&log->storage, student->group) : "";
        log->fold[s] = student->fold;
        loader->next[i] = log->first[s];
        log->first[s + 1] = log->first[s] + count;
    }
    return !log->storage.failed;
}

INLINE void scatter(void *items, size_t size, const Loader *loader, char *spare) {
    if (!items)
        return;
    memcpy(spare, items, size * loader->read);
    for (size_t i = 0; i < loader->read; i++)
        memcpy((char *)items + size * loader->place[i], spare + size * i, size);
}

static bool group_by_student(Loader *loader) {
    Log *log = loader->log;
    if (!loader->place)
        return true;
    for (size_t i = 0; i < log->responses; i++)
        loader->place[i] = (uint32_t)loader->next[loader->place[i]]++;
    char *spare = arena_reserve(&loader->catalog.storage, log->responses,
                                log->time ? sizeof *log->time : sizeof *log->question);
    if (!spare)
        return false;
    scatter(log->question, sizeof *log->question, loader, spare);
    scatter(log->correct, sizeof *log->correct, loader, spare);
    scatter(log->time, sizeof *log->time, loader, spare);
    scatter(log->score, sizeof *log->score, loader, spare);
    return true;
}

/* Returns each of the catalog's assessments' place in the Log. */
static int *take_assessments(Log *log, Catalog *catalog) {
    int count = log->assessment_count = catalog->assessment_names.count;
    Timed *order = ARENA_NEW(&catalog->storage, Timed, count);
    int *place = ARENA_NEW(&catalog->storage, int, count);
    log->assessments = ARENA_NEW(&log->storage, Assessment, count);
    if (catalog->storage.failed || log->storage.failed)
        return NULL;
    order_by_time(catalog->assessment_times.items, count, order);
    for (int i = 0; i < count; i++) {
        size_t from = order[i].place;
        log->assessments[i] =
            (Assessment){arena_text(&log->storage, catalog->assessment_names.text[from]),
                         catalog->assessment_times.items[from]};
        place[from] = i;
    }
    return place;
}

static void take_attributes(Log *log, const Catalog *catalog) {
    log->attribute_count = catalog->attributes.count;
    log->attributes = ARENA_NEW(&log->storage, Attribute, log->attribute_count);
    for (int a = 0; !log->storage.failed && a < log->attribute_count; a++) {
        Attribute *attribute = &log->attributes[a];
        *attribute = (Attribute){arena_text(&log->storage, catalog->attributes.text[a]), true,
                                 ARENA_NEW(&log->storage, const char *, catalog->questions.count)};
        for (int q = 0; attribute->value && q < (int)catalog->questions.count; q++) {
            const char *value = catalog_value(catalog, q, a);
            double number;
            attribute->value[q] = value ? arena_text(&log->storage, value) : NULL;
            attribute->numeric &= !value || text_to_number(value, &number);
        }
    }
}

static bool take_questions(Log *log, Catalog *catalog) {
    size_t count = catalog->questions.count, links = 0;
    for (size_t q = 0; q < count; q++)
        links += catalog->questions.items[q].concept_count;
    log->concept_first = ARENA_NEW(&log->storage, int, count + 1);
    log->concept = ARENA_NEW(&log->storage, int, links);
    log->question_text = ARENA_NEW(&log->storage, const char *, count);
    log->question_answer = ARENA_NEW(&log->storage, const char *, count);
    log->question_options = ARENA_NEW(&log->storage, const char *, count);
    log->strand = ARENA_NEW(&log->storage, int, catalog->concepts.count);
    log->concepts_predicted = ARENA_NEW(&log->storage, bool, count);
    log->assessment = ARENA_NEW(&log->storage, int, count);
    const int *place = take_assessments(log, catalog);
    if (catalog->storage.failed || log->storage.failed)
        return false;
    for (size_t q = 0; q < count; q++) {
        const CatalogQuestion *question = &catalog->questions.items[q];
        for (int i = 0; i < question->concept_count; i++)
            log->concept[log->concept_first[q] + i] = question->concepts[i];
        log->concept_first[q + 1] = log->concept_first[q] + question->concept_count;
        log->question_text[q] = question->text ? arena_text(&log->storage, question->text) : "";
        log->question_answer[q] = log->question_options[q] = "";
        log->concepts_predicted[q] = question->predicted;
        log->assessment[q] = question->assessment < 0 ? -1 : place[question->assessment];
    }
    for (int c = 0; c < catalog->concepts.count; c++)
        log->strand[c] = -1;
    take_attributes(log, catalog);
    log->questions = catalog->question_ids;
    log->concepts = catalog->concepts;
    catalog->question_ids = catalog->concepts = (Names){0};
    return !log->storage.failed;
}

static bool read_dataset(Workspace *workspace, const char *name, Loader *loader, Progress *progress,
                         Error *error) {
    Log *log = loader->log;
    Catalog *catalog = &loader->catalog;
    Dataset dataset;
    if (!datasets_find(workspace, name, &log->storage, &dataset, error))
        return false;
    log->dataset = dataset.id;
    log->revision = log->rewritten = dataset.revision;
    log->name = dataset.name;
    log->responses = dataset.responses;
    if (log->responses > UINT32_MAX)
        return error_set(error, _("a dataset may hold 4 billion responses at most; split it"));
    progress_begin(progress, _("Loading the dataset"), dataset.responses);
    if (!catalog_load(workspace, dataset.id, catalog, error))
        return false;
    loader->next = ARENA_NEW(&catalog->storage, size_t, catalog->students.count);
    log->question = arena_reserve(&log->storage, log->responses, sizeof *log->question);
    log->correct = ARENA_NEW(&log->storage, uint8_t, log->responses);
    return (take_questions(log, catalog) || error_memory(error)) &&
           responses_scan(workspace, dataset.id, take_response, loader, progress, error) &&
           (loader->read == log->responses || miscounted(log, error)) &&
           ((take_students(loader) && group_by_student(loader)) || error_memory(error));
}

bool log_load(Workspace *workspace, const char *name, Log *log, Progress *progress, Error *error) {
    *log = (Log){0};
    Loader loader = {.log = log};
    bool ok =
        workspace_begin_read(workspace, error) &&
        workspace_end(workspace, read_dataset(workspace, name, &loader, progress, error), error);
    if (ok && log->time)
        sort_responses(log, &loader.catalog.storage);
    ok = ok && arena_ok(&loader.catalog.storage, error);
    catalog_free(&loader.catalog);
    if (!ok)
        log_free(log);
    return ok;
}
