/* Making a test, and adding students, without any file. */
#include "app/editing.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "formats/cells/values.h"
#include "formats/import/import.h"
#include "store/forgotten.h"

#include <stdlib.h>

enum { MOST_QUESTIONS = 500 };

static const char *kept(Catalog *catalog, const char *text) {
    return text && *text ? arena_text(&catalog->storage, text) : NULL;
}

static bool add_question(Editing *editing, Catalog *catalog, int test, int place,
                         const NewQuestion *given, Error *error) {
    const char *name = catalog->assessment_names.text[test];
    const char *id =
        given->label && *given->label
            ? arena_printf(&editing->arena, "%s" SCOPE_SEPARATOR "%s", name, given->label)
            : arena_printf(&editing->arena, "%s" SCOPE_SEPARATOR "Q%d", name, place + 1);
    int count = catalog->question_ids.count, q = id ? catalog_question(catalog, id) : -1;
    if (q < count)
        return q < 0 ? error_memory(error)
                     : error_set(error, _("the dataset has a question '%s' already"), id);
    CatalogQuestion *question = &catalog->questions.items[q];
    question->assessment = test;
    question->text = kept(catalog, given->text);
    question->answer = kept(catalog, given->answer);
    question->options = kept(catalog, given->options);
    question->full_marks = given->full_marks;
    for (int i = 0; i < given->concept_count; i++)
        catalog_add_concept(catalog, q, given->concepts[i]);
    return true;
}

static bool add_test(Editing *editing, const char *name, double time, const NewQuestion *questions,
                     int count, Error *error) {
    Workspace *workspace = editing->change.workspace;
    Catalog catalog = {0};
    bool ok =
        editing_name(editing, name, &name, error) &&
        catalog_load(workspace, editing->dataset.id, &catalog, error) &&
        (names_find(&catalog.assessment_names, name) < 0 ||
         error_set(error, _("the dataset has a test '%s' already; choose another name"), name));
    int test = ok ? catalog_assessment(&catalog, name, time) : -1;
    for (int i = 0; ok && test >= 0 && i < count; i++)
        ok = add_question(editing, &catalog, test, i, &questions[i], error);
    editing->change.appended = true;
    ok = ok && catalog_save(workspace, editing->dataset.id, &catalog, error) &&
         editing_say(editing, _("The test '%s' is added, with %d questions."), name, count);
    catalog_free(&catalog);
    return ok;
}

bool edit_create_test(Workspace *workspace, const char *dataset, const char *name, double time,
                      const NewQuestion *questions, int count, EditResult *done, Error *error) {
    Editing editing;
    bool exists;
    if (!workspace_begin(workspace, error))
        return false;
    bool ok = datasets_exists(workspace, dataset, &exists, error) &&
              (exists ||
               (import_check_name(dataset, error) && datasets_create(workspace, dataset, error))) &&
              editing_begin(&editing, workspace, dataset, CHANGES_QUESTIONS, done, error);
    if (ok) {
        editing.change.kind = exists ? CHANGE_EDIT : CHANGE_CREATE;
        ok = editing_end(&editing, add_test(&editing, name, time, questions, count, error), error);
    }
    return workspace_end(workspace, ok, error);
}

typedef ARRAY(const char *) Entries;

/* Empty entries count, so that "A,,C" leaves the second question without a key. With `spaced`, a
 * list without commas may have spaces in their place. */
static void split(const char *list, bool spaced, Arena *arena, Entries *entries) {
    list = list ? list + strspn(list, " ") : "";
    spaced = spaced && !strchr(list, ',') && !strstr(list, "，");
    for (bool more = *list; more;) {
        const char *end = list;
        while (*end && !strchr(spaced ? " \n" : ",\n", *end) &&
               strncmp(end, "，", strlen("，")) != 0)
            end++;
        const char *last = end;
        while (last > list && last[-1] == ' ')
            last--;
        const char *entry = arena_copy(arena, list, last - list);
        arena->failed |= !entry || !ARRAY_PUSH(*entries, entry);
        list = end + (!*end ? 0 : (unsigned char)*end < 128 ? 1 : strlen("，"));
        list += strspn(list, " ");
        more = *list || (*end && !spaced && *end != '\n');
    }
}

static const char *entry_for(const Entries *entries, int question) {
    return !entries->count ? "" : entries->items[entries->count > 1 ? question : 0];
}

enum { FULL_MARKS, CONCEPTS, KEYS, LISTS };

static bool count_questions(const TypedTest *test, const Entries *lists, int *count, Error *error) {
    double number = 0;
    if (test->questions && *test->questions && !number_read(test->questions, &number))
        number = -1;
    for (int i = 0; !(test->questions && *test->questions) && i < LISTS; i++)
        number = MAX(number, (double)lists[i].count);
    if (number < 1 || number > MOST_QUESTIONS || number != floor(number))
        return error_usage(error, _("say how many questions the test has, from 1 to %d"),
                           MOST_QUESTIONS);
    *count = (int)number;
    static const char *const NAMES[LISTS] = {N_("full marks"), N_("concepts"), N_("keys")};
    for (int i = 0; i < LISTS; i++)
        if (lists[i].count > 1 && (int)lists[i].count != *count)
            return error_usage(
                error,
                _("the list of %s has %zu entries for %d questions; give one for each, "
                  "or one for all"),
                _(NAMES[i]), lists[i].count, *count);
    return true;
}

static bool read_question(const Entries *lists, int q, Arena *arena, NewQuestion *question,
                          Error *error) {
    const char *marks = entry_for(&lists[FULL_MARKS], q), *list = entry_for(&lists[CONCEPTS], q);
    const char **concepts = ARENA_NEW(arena, const char *, strlen(list));
    *question =
        (NewQuestion){.answer = entry_for(&lists[KEYS], q), .full_marks = 1, .concepts = concepts};
    Buffer concept = {0};
    while (concepts && concepts_next(&list, CONCEPTS_NATIVE, &concept))
        concepts[question->concept_count++] = arena_text(arena, buffer_text(&concept));
    arena->failed |= concept.failed;
    buffer_free(&concept);
    return arena_ok(arena, error) &&
           (!*marks || (number_read(marks, &question->full_marks) && question->full_marks > 0) ||
            error_usage(error, _("full marks are a number above 0, not '%s'"), marks));
}

bool edit_type_test(Workspace *workspace, const char *dataset, const TypedTest *test,
                    EditResult *done, Error *error) {
    Arena arena = {0};
    Entries lists[LISTS] = {0};
    split(test->full_marks, true, &arena, &lists[FULL_MARKS]);
    split(test->concepts, false, &arena, &lists[CONCEPTS]);
    split(test->keys, true, &arena, &lists[KEYS]);
    int count = 0;
    double time;
    bool ok = arena_ok(&arena, error) && editing_date(test->date, &time, error) &&
              count_questions(test, lists, &count, error);
    NewQuestion *questions = ARENA_NEW(&arena, NewQuestion, count);
    ok = ok && arena_ok(&arena, error);
    for (int q = 0; ok && q < count; q++)
        ok = read_question(lists, q, &arena, &questions[q], error);
    ok =
        ok && edit_create_test(workspace, dataset, test->name, time, questions, count, done, error);
    for (int i = 0; i < LISTS; i++)
        free(lists[i].items);
    arena_free(&arena);
    return ok;
}

static bool add_student(Editing *editing, Catalog *catalog, const char *entry, const char *group,
                        Error *error) {
    Workspace *workspace = editing->change.workspace;
    size_t first = strcspn(entry, " \t");
    bool numbered = strcspn(entry, "0123456789") < first;
    const char *id = numbered ? arena_copy(&editing->arena, entry, first) : entry, *name = NULL;
    const char *rest = entry + first + strspn(entry + first, " \t");
    int64_t holder;
    if (!arena_ok(&editing->arena, error) || !editing_name(editing, id, &id, error) ||
        (numbered && *rest && !editing_name(editing, rest, &name, error)) ||
        !datasets_find_student(workspace, editing->dataset.id, id, &holder, error) ||
        !forgotten_refuse(workspace, editing->dataset.id, id, name, group, error))
        return false;
    if (holder >= 0 || names_find(&catalog->student_ids, id) >= 0)
        return error_set(error, _("the id '%s' is taken; give each student an id of their own"),
                         id);
    int s = catalog_student(catalog, id);
    if (s >= 0) {
        catalog->students.items[s].name = name;
        catalog->students.items[s].group = group;
    }
    return arena_ok(&catalog->storage, error);
}

/* A pasted list may have lost its line breaks, so a number after a space starts an entry too. */
static const char *with_breaks(const char *list, Arena *arena) {
    char *copy = arena_text(arena, list);
    for (char *at = copy; at && *at; at++)
        if (*at == ' ' && at[1] >= '0' && at[1] <= '9')
            *at = '\n';
    return copy;
}

bool edit_add_students(Workspace *workspace, const char *dataset, const char *list,
                       const char *class_name, EditResult *done, Error *error) {
    Editing editing;
    if (!editing_begin(&editing, workspace, dataset, CHANGES_STUDENTS, done, error))
        return false;
    Entries entries = {0};
    Catalog catalog = {0};
    const char *group = NULL;
    split(with_breaks(list, &editing.arena), false, &editing.arena, &entries);
    bool ok =
        arena_ok(&editing.arena, error) &&
        (!class_name || !*class_name || editing_name(&editing, class_name, &group, error)) &&
        catalog_load_within(workspace, editing.dataset.id, &(CatalogBounds){0}, &catalog, error);
    for (size_t i = 0; ok && i < entries.count; i++)
        ok = !*entries.items[i] || add_student(&editing, &catalog, entries.items[i], group, error);
    editing.change.appended = true;
    ok = ok && catalog_save(workspace, editing.dataset.id, &catalog, error) &&
         editing_say(&editing, _("Students added: %d"), catalog.student_ids.count);
    free(entries.items);
    catalog_free(&catalog);
    return editing_end(&editing, ok, error);
}
