#include "store/log_catalog.h"

#include "base/text.h"
#include "data/absences.h"
#include "data/time_order.h"

#include <stdlib.h>

static const char *text_or_empty(Log *log, const char *text) {
    return text ? arena_text(&log->storage, text) : "";
}

/* Returns each of the catalog's assessments' place in the Log. */
static int *take_assessments(Log *log, Catalog *catalog) {
    int count = log->assessment_count = catalog->assessment_names.count;
    size_t *order = assessments_in_order(catalog->assessment_times.items, count, &catalog->storage);
    int *place = ARENA_NEW(&catalog->storage, int, count);
    log->assessments = ARENA_NEW(&log->storage, Assessment, count);
    if (catalog->storage.failed || log->storage.failed)
        return NULL;
    for (int i = 0; i < count; i++) {
        log->assessments[i] =
            (Assessment){arena_text(&log->storage, catalog->assessment_names.text[order[i]]),
                         catalog->assessment_times.items[order[i]]};
        place[order[i]] = i;
    }
    for (size_t i = 0; i < catalog->roll.count; i++)
        catalog->roll.items[i].assessment = place[catalog->roll.items[i].assessment];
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

static bool take_strands(Log *log, const Catalog *catalog) {
    log->strand = ARENA_NEW(&log->storage, int, catalog->concepts.count);
    for (int c = 0; log->strand && c < catalog->concepts.count; c++) {
        const char *strand = catalog_strand(catalog, c);
        log->strand[c] = strand ? names_add(&log->strands, strand) : -1;
        if (strand && log->strand[c] < 0)
            return false;
    }
    return true;
}

bool log_take_questions(Log *log, Catalog *catalog) {
    size_t count = catalog->questions.count, links = 0;
    for (size_t q = 0; q < count; q++)
        links += catalog->questions.items[q].concept_count;
    log->concept_first = ARENA_NEW(&log->storage, int, count + 1);
    log->concept = ARENA_NEW(&log->storage, int, links);
    log->question_text = ARENA_NEW(&log->storage, const char *, count);
    log->question_answer = ARENA_NEW(&log->storage, const char *, count);
    log->question_options = ARENA_NEW(&log->storage, const char *, count);
    log->concepts_predicted = ARENA_NEW(&log->storage, bool, count);
    log->assessment = ARENA_NEW(&log->storage, int, count);
    log->stored_question = ARENA_NEW(&log->storage, int, count);
    const int *place = take_assessments(log, catalog);
    if (!take_strands(log, catalog) || catalog->storage.failed || log->storage.failed)
        return false;
    for (size_t q = 0; q < count; q++) {
        const CatalogQuestion *question = &catalog->questions.items[q];
        for (int i = 0; i < question->concept_count; i++)
            log->concept[log->concept_first[q] + i] = question->concepts[i];
        log->concept_first[q + 1] = log->concept_first[q] + question->concept_count;
        log->question_text[q] = text_or_empty(log, question->text);
        log->question_answer[q] = text_or_empty(log, question->answer);
        log->question_options[q] = text_or_empty(log, question->options);
        log->concepts_predicted[q] = question->predicted;
        log->assessment[q] = question->assessment < 0 ? -1 : place[question->assessment];
        log->stored_question[q] = question->number;
    }
    take_attributes(log, catalog);
    log->questions = catalog->question_ids;
    log->concepts = catalog->concepts;
    log->choices = catalog->choices;
    catalog->question_ids = catalog->concepts = catalog->choices = (Names){0};
    return !log->storage.failed;
}

bool log_take_full_marks(Log *log, const Catalog *catalog) {
    bool any = log->maximum;
    for (size_t q = 0; q < catalog->questions.count; q++)
        any |= catalog->questions.items[q].full_marks > 0;
    if (!any || !(log->full_marks = ARENA_NEW(&log->storage, float, log->questions.count)))
        return !any;
    for (size_t i = 0; log->maximum && i < log->responses; i++)
        if (log->maximum[i] > 0)
            log->full_marks[log->question[i]] = log->maximum[i];
    for (size_t q = 0; q < catalog->questions.count; q++)
        if (catalog->questions.items[q].full_marks > 0)
            log->full_marks[q] = (float)catalog->questions.items[q].full_marks;
    return true;
}

bool log_take_students(Log *log, const Catalog *catalog, const size_t *count) {
    size_t most = catalog->students.count;
    log->student_name = ARENA_NEW(&log->storage, const char *, most);
    log->student_group = ARENA_NEW(&log->storage, const char *, most);
    log->fold = ARENA_NEW(&log->storage, int8_t, most);
    log->first = ARENA_NEW(&log->storage, size_t, most + 1);
    log->moves = ARENA_NEW(&log->storage, ClassMove, catalog->moves.count);
    for (size_t i = 0; !log->storage.failed && i < most; i++) {
        const CatalogStudent *student = &catalog->students.items[i];
        if (!count[i])
            continue;
        int s = names_add(&log->students, catalog->student_ids.text[i]);
        if (s < 0)
            return false;
        log->student_name[s] =
            student->name ? arena_text(&log->storage, student->name) : log->students.text[s];
        log->student_group[s] = text_or_empty(log, student->group);
        log->fold[s] = student->fold;
        log->first[s + 1] = log->first[s] + count[i];
    }
    for (size_t i = 0; !log->storage.failed && i < catalog->moves.count; i++) {
        const ClassMove *move = &catalog->moves.items[i];
        int s = names_find(&log->students, catalog->student_ids.text[move->student]);
        if (s >= 0)
            log->moves[log->move_count++] =
                (ClassMove){s, move->time, text_or_empty(log, move->before)};
    }
    return !log->storage.failed;
}

bool log_take_absences(Log *log, Catalog *catalog) {
    Absence *listed = ARENA_NEW(&catalog->storage, Absence, catalog->roll.count);
    for (size_t i = 0; listed && i < catalog->roll.count; i++) {
        RollEntry entry = catalog->roll.items[i];
        const CatalogStudent *student = &catalog->students.items[entry.student];
        const char *id = catalog->student_ids.text[entry.student];
        listed[i] = (Absence){entry.assessment, .student = names_find(&log->students, id)};
        if (listed[i].student >= 0)
            continue;
        listed[i].id = arena_text(&log->storage, id);
        listed[i].name = student->name ? arena_text(&log->storage, student->name) : listed[i].id;
        listed[i].group = text_or_empty(log, student->group);
    }
    return listed && absences_find(log, listed, catalog->roll.count, &catalog->storage);
}
