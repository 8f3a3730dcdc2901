#include "app/editing.h"

#include "base/i18n.h"
#include "base/text.h"
#include "formats/cells/dates.h"
#include "formats/cells/values.h"

#include <stdarg.h>
#include <stdio.h>

bool editing_begin(Editing *editing, Workspace *workspace, const char *dataset, int scope,
                   EditResult *done, Error *error) {
    *editing = (Editing){.done = done};
    *done = (EditResult){0};
    bool ok =
        datasets_find(workspace, dataset, &editing->arena, &editing->dataset, error) &&
        change_begin(&editing->change, workspace, editing->dataset.id, CHANGE_EDIT, scope, error);
    if (!ok)
        arena_free(&editing->arena);
    return ok;
}

bool editing_end(Editing *editing, bool ok, Error *error) {
    EditResult *done = editing->done;
    editing->change.summary = done->text;
    ok = change_end(&editing->change, ok && arena_ok(&editing->arena, error), error);
    done->change = ok ? editing->change.id : 0;
    if (ok && !done->change)
        editing_say(editing, "%s", _("That is how it was already, so nothing has changed."));
    arena_free(&editing->arena);
    return ok;
}

bool editing_say(Editing *editing, const char *format, ...) {
    char *text = editing->done->text;
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof editing->done->text, format, values);
    va_end(values);
    for (size_t size = strlen(text); !text_is_utf8(text, size);) /* cut inside a character */
        text[--size] = '\0';
    return true;
}

static const char *trimmed(Editing *editing, const char *text) {
    text += strspn(text, " ");
    size_t size = strlen(text);
    while (size && text[size - 1] == ' ')
        size--;
    const char *copy = arena_copy(&editing->arena, text, size);
    return copy ? copy : "";
}

bool editing_name(Editing *editing, const char *text, const char **name, Error *error) {
    Buffer visible = {0};
    text_add_visible(&visible, *name = trimmed(editing, text));
    bool ok = arena_ok(&editing->arena, error) && buffer_ok(&visible, error) &&
              ((**name && !strcmp(*name, buffer_text(&visible))) ||
               error_usage(error, _("give a name, on one line")));
    buffer_free(&visible);
    return ok;
}

bool editing_date(const char *text, double *time, Error *error) {
    DateReader reader = {0};
    return date_read(&reader, text ? text : "", time, error) &&
           (!(reader.guessed || reader.numbers == NUMBERS_SERIAL ||
              reader.numbers == NUMBERS_SECONDS) ||
            error_usage(error, _("write the date as 2026-09-07, and not as '%s'"), text));
}

bool edit_find_student(Workspace *workspace, const char *dataset, const char *id, bool exact,
                       int *student, Buffer *description, Error *error) {
    Arena arena = {0};
    Buffer unwanted = {0};
    Dataset found;
    int64_t number = -1;
    bool ok = datasets_find(workspace, dataset, &arena, &found, error) &&
              (exact ? datasets_need_student(workspace, found.id, id, &number, error)
                     : edits_identify_student(workspace, found.id, id, student,
                                              description ? description : &unwanted, error));
    *student = exact ? (int)number : *student;
    buffer_free(&unwanted);
    arena_free(&arena);
    return ok;
}

/* Loads the dataset's choices, and nothing else of its catalog. */
static bool open_marker(Editing *editing, Catalog *catalog, Marker *marker, Error *error) {
    *marker = (Marker){choice_matches_key, &catalog->choices, editing->dataset.pass};
    return catalog_load_within(editing->change.workspace, editing->dataset.id, &(CatalogBounds){0},
                               catalog, error);
}

bool edit_key(Workspace *workspace, const char *dataset, const char *question, const char *key,
              EditResult *done, Error *error) {
    Editing editing;
    Catalog catalog = {0};
    Marker marker;
    if (!editing_begin(&editing, workspace, dataset, CHANGES_QUESTIONS | CHANGES_MARKS, done,
                       error))
        return false;
    key = trimmed(&editing, key);
    bool ok = (*key || error_usage(error, _("give the right answer, such as B"))) &&
              open_marker(&editing, &catalog, &marker, error) &&
              edits_set_key(&editing.change, &marker, question, key, &done->marks, error) &&
              editing_say(&editing,
                          catalog.choices.count
                              ? _("The key of '%s' is now %s. Marks that changed: %lld")
                              : _("The key of '%s' is now %s. The dataset does not have what the "
                                  "students chose, so marks that changed: %lld"),
                          question, key, (long long)done->marks);
    catalog_free(&catalog);
    return editing_end(&editing, ok, error);
}

bool edit_full_marks(Workspace *workspace, const char *dataset, const char *question,
                     const char *full_marks, EditResult *done, Error *error) {
    Editing editing;
    double marks;
    if (!number_read(full_marks, &marks) || !(marks > 0))
        return error_usage(error, _("full marks are a number above 0, not '%s'"), full_marks);
    return editing_begin(&editing, workspace, dataset, CHANGES_QUESTIONS | CHANGES_MARKS, done,
                         error) &&
           editing_end(
               &editing,
               edits_set_full_marks(&editing.change, &(Marker){.pass = editing.dataset.pass},
                                    question, marks, &done->marks, error) &&
                   editing_say(&editing, _("'%s' is now out of %g. Marks that changed: %lld"),
                               question, marks, (long long)done->marks),
               error);
}

static bool find_question(Editing *editing, const char *id, StoredQuestion *question,
                          Error *error) {
    return edits_find_question(editing->change.workspace, editing->dataset.id, id, &editing->arena,
                               question, error);
}

bool edit_wording(Workspace *workspace, const char *dataset, const char *question, const char *text,
                  EditResult *done, Error *error) {
    Editing editing;
    StoredQuestion stored;
    return editing_begin(&editing, workspace, dataset, CHANGES_QUESTIONS, done, error) &&
           editing_end(&editing,
                       find_question(&editing, question, &stored, error) &&
                           edits_set_text(&editing.change, stored.number, text, error) &&
                           editing_say(&editing, _("'%s' has new wording."), question),
                       error);
}

bool edit_concepts(Workspace *workspace, const char *dataset, const char *question,
                   const char *concepts, EditResult *done, Error *error) {
    Editing editing;
    StoredQuestion stored;
    if (!editing_begin(&editing, workspace, dataset, CHANGES_QUESTIONS, done, error))
        return false;
    Names names = {0};
    Buffer concept = {0};
    for (const char *list = concepts; concepts_next(&list, CONCEPTS_NATIVE, &concept);)
        concept.failed |= names_add(&names, concept.bytes) < 0;
    bool ok =
        buffer_ok(&concept, error) && find_question(&editing, question, &stored, error) &&
        edits_set_concepts(&editing.change,
                           &(QuestionConcepts){question, names.text, names.count, false}, error) &&
        editing_say(&editing,
                    names.count ? _("The concepts of '%s' are now %s.")
                                : _("'%s' now has no concept.%s"),
                    question, names.count ? concepts : "");
    names_free(&names);
    buffer_free(&concept);
    return editing_end(&editing, ok, error);
}

bool edit_concept_name(Workspace *workspace, const char *dataset, const char *concept,
                       const char *name, EditResult *done, Error *error) {
    Editing editing;
    return editing_begin(&editing, workspace, dataset, CHANGES_QUESTIONS, done, error) &&
           editing_end(&editing,
                       editing_name(&editing, name, &name, error) &&
                           edits_rename_concept(&editing.change, concept, name, error) &&
                           editing_say(&editing, _("The concept '%s' is now '%s'."), concept, name),
                       error);
}

bool edit_strand(Workspace *workspace, const char *dataset, const char *concept, const char *strand,
                 EditResult *done, Error *error) {
    Editing editing;
    if (!editing_begin(&editing, workspace, dataset, CHANGES_QUESTIONS, done, error))
        return false;
    strand = trimmed(&editing, strand);
    return editing_end(&editing,
                       edits_set_strand(&editing.change, concept, strand, error) &&
                           editing_say(&editing,
                                       *strand ? _("The concept '%s' is now in the strand '%s'.")
                                               : _("The concept '%s' is now in no strand.%s"),
                                       concept, strand),
                       error);
}

static bool begin_on_test(Editing *editing, Workspace *workspace, const char *dataset,
                          const char *test, int *number, EditResult *done, Error *error) {
    return editing_begin(editing, workspace, dataset, CHANGES_QUESTIONS | CHANGES_MARKS, done,
                         error) &&
           (edits_find_test(workspace, editing->dataset.id, test, number, error) ||
            editing_end(editing, false, error));
}

bool edit_test_name(Workspace *workspace, const char *dataset, const char *test, const char *name,
                    EditResult *done, Error *error) {
    Editing editing;
    int number;
    return begin_on_test(&editing, workspace, dataset, test, &number, done, error) &&
           editing_end(&editing,
                       editing_name(&editing, name, &name, error) &&
                           edits_rename_test(&editing.change, number, name, error) &&
                           editing_say(&editing, _("The test '%s' is now '%s'."), test, name),
                       error);
}

bool edit_test_date(Workspace *workspace, const char *dataset, const char *test, const char *date,
                    EditResult *done, Error *error) {
    Editing editing;
    int number;
    double time;
    if (!editing_date(date, &time, error) ||
        (isnan(time) &&
         !error_usage(error, _("write the date as 2026-09-07, and not as '%s'"), date)) ||
        !begin_on_test(&editing, workspace, dataset, test, &number, done, error))
        return false;
    Buffer day = {0};
    date_add_text(&day, time);
    bool ok = buffer_ok(&day, error) && edits_redate_test(&editing.change, number, time, error) &&
              editing_say(&editing, _("The test '%s' is now dated %s."), test, day.bytes);
    buffer_free(&day);
    return editing_end(&editing, ok, error);
}

bool edit_remove_test(Workspace *workspace, const char *dataset, const char *test, EditResult *done,
                      Error *error) {
    Editing editing;
    int number;
    return begin_on_test(&editing, workspace, dataset, test, &number, done, error) &&
           editing_end(&editing,
                       edits_remove_test(&editing.change, number, &done->marks, error) &&
                           editing_say(&editing,
                                       _("The test '%s' is removed, with its %lld responses."),
                                       test, (long long)done->marks),
                       error);
}

bool edit_merge_students(Workspace *workspace, const char *dataset, int from, int into,
                         EditResult *done, Error *error) {
    Editing editing;
    if (!editing_begin(&editing, workspace, dataset, CHANGES_STUDENTS | CHANGES_MARKS, done, error))
        return false;
    editing.change.student = into;
    return editing_end(
        &editing,
        edits_merge_students(&editing.change, from, into, &done->marks, error) &&
            editing_say(&editing, _("Two entries of one student are merged. Responses moved: %lld"),
                        (long long)done->marks),
        error);
}

bool edit_class(Workspace *workspace, const char *dataset, int student, const char *class_name,
                const char *date, EditResult *done, Error *error) {
    Editing editing;
    double time;
    if (!editing_date(date, &time, error) ||
        !editing_begin(&editing, workspace, dataset, CHANGES_STUDENTS, done, error))
        return false;
    editing.change.student = student;
    return editing_end(&editing,
                       editing_name(&editing, class_name, &class_name, error) &&
                           edits_move_student(&editing.change, student, class_name, time, error) &&
                           editing_say(&editing,
                                       isnan(time) ? _("The student's class is now %s.%s")
                                                   : _("The student is in the class %s from %s."),
                                       class_name, isnan(time) ? "" : date),
                       error);
}

static bool find_latest(Editing *editing, Workspace *workspace, const char *dataset,
                        PastChange **latest, Error *error) {
    int count = 0;
    *editing->done = (EditResult){0};
    return datasets_find(workspace, dataset, &editing->arena, &editing->dataset, error) &&
           changes_list(workspace, editing->dataset.id, 1, &editing->arena, latest, &count,
                        error) &&
           (count || error_set(error, _("'%s' has no change to undo"), dataset));
}

bool edit_undo_question(Workspace *workspace, const char *dataset, int64_t *change,
                        EditResult *done, Error *error) {
    Editing editing = {.done = done};
    PastChange *latest;
    bool ok = find_latest(&editing, workspace, dataset, &latest, error) &&
              editing_say(&editing,
                          strcmp(latest->kind, CHANGE_CREATE)
                              ? _("Undo the latest change to '%s'? It was: %s")
                              : _("Undo the change that made '%s', and so delete it? It was: %s"),
                          dataset, latest->summary);
    *change = ok ? latest->id : 0;
    arena_free(&editing.arena);
    return ok;
}

bool edit_undo(Workspace *workspace, const char *dataset, int64_t change, EditResult *done,
               Error *error) {
    Editing editing = {.done = done};
    PastChange *latest;
    bool ok = find_latest(&editing, workspace, dataset, &latest, error) &&
              changes_undo(workspace, &editing.dataset, change ? change : latest->id, error) &&
              editing_say(&editing, _("Undone: %s"), latest->summary);
    arena_free(&editing.arena);
    return ok;
}
