/* Takes what the files say of each question, but for fields that were set by hand. */
#include "base/i18n.h"
#include "store/merge.h"
#include "store/query.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Merger *merger;
    Names old_names;           /* of concepts that were renamed */
    ARRAY(const char *) names; /* by those */
    int worded, tagged;        /* stored questions whose wording, or concepts, change */
} QuestionMerge;

static bool same_text(const char *a, const char *b) {
    return !strcmp(a ? a : "", b ? b : "");
}

static void copy_given(Catalog *catalog, int from, int to) {
    const CatalogQuestion *source = &catalog->questions.items[from];
    CatalogQuestion *target = &catalog->questions.items[to];
    target->text = source->text ? source->text : target->text;
    target->answer = source->answer ? source->answer : target->answer;
    target->options = source->options ? source->options : target->options;
    target->full_marks = source->full_marks > 0 ? source->full_marks : target->full_marks;
    if (source->concept_count) {
        target->concepts = source->concepts;
        target->concept_count = source->concept_count;
        target->predicted = source->predicted;
    }
    for (const QuestionValue *at = source->values; at; at = at->next)
        catalog_set_value(catalog, to, catalog->attributes.text[at->attribute], at->value);
    target->changed = true;
}

/* The questions of a test that is another's stand for that one's, which may gain some. */
static bool redirect_questions(Merger *merger, Error *error) {
    Catalog *catalog = merger->catalog;
    int count = catalog->question_ids.count;
    merger->question_of = ARENA_NEW(&merger->storage, int, 2 * (size_t)count);
    for (int q = 0; !merger->storage.failed && q < catalog->question_ids.count; q++) {
        int own = catalog->questions.items[q].assessment;
        int test = own < 0 ? own : merger->test_of.items[own];
        merger->question_of[q] = q;
        if (test == own)
            continue;
        const char *id =
            arena_printf(&merger->storage, "%s" SCOPE_SEPARATOR "%s",
                         catalog->assessment_names.text[test], catalog_label(catalog, q));
        int target = merger->question_of[q] = id ? catalog_question(catalog, id) : -1;
        if (target < 0)
            return error_memory(error);
        catalog->questions.items[target].assessment = test;
        copy_given(catalog, q, target);
        catalog->questions.items[q].changed = false;
    }
    return arena_ok(&merger->storage, error);
}

static bool read_aliases(QuestionMerge *merge, Error *error) {
    Merger *merger = merge->merger;
    Query rows = query_start(merger->workspace,
                             "SELECT name, concept FROM concept_aliases WHERE dataset = ?", "l",
                             merger->dataset);
    while (!merger->storage.failed && query_row(&rows))
        merger->storage.failed |=
            !ARRAY_PUSH(merge->names, query_copy(&rows, 1, &merger->storage)) ||
            names_add(&merge->old_names, query_text(&rows, 0)) < 0;
    return query_finish(&rows, error) && arena_ok(&merger->storage, error);
}

/* A name that has been given to a stored concept again is that concept's. */
static const char *present_name(const QuestionMerge *merge, const char *name) {
    int alias = names_find(&merge->old_names, name);
    return alias < 0 || !merge->names.items ||
                   names_find(&merge->merger->stored.concepts, name) >= 0
               ? name
               : merge->names.items[alias];
}

static void rename_concepts(const QuestionMerge *merge, int q) {
    Catalog *catalog = merge->merger->catalog;
    CatalogQuestion *question = &catalog->questions.items[q];
    const int *given = question->concepts;
    int count = question->concept_count;
    question->concept_count = 0; /* which gives it a new array */
    for (int i = 0; i < count; i++)
        catalog_add_concept(catalog, q, present_name(merge, catalog->concepts.text[given[i]]));
}

static bool has_concept(const CatalogQuestion *question, int concept) {
    for (int i = 0; i < question->concept_count; i++)
        if (question->concepts[i] == concept)
            return true;
    return false;
}

static bool same_concepts(const CatalogQuestion *a, const CatalogQuestion *b) {
    for (int i = 0; i < a->concept_count; i++)
        if (!has_concept(b, a->concepts[i]))
            return false;
    return a->concept_count == b->concept_count;
}

/* A log adds its concepts to those that the question has. So the edit stays if all that is given
 * was given before, and it has either all of those or all of the stored ones. */
static bool keeps_concepts(const QuestionMerge *merge, const CatalogQuestion *question,
                           const CatalogQuestion *stored) {
    Merger *merger = merge->merger;
    FileValue *filed = merge_file_value(merger, FIELD_CONCEPTS, question->number, NULL);
    char *list = filed && filed->value ? arena_text(&merger->storage, filed->value) : NULL, *rest;
    CatalogQuestion before = {.concepts =
                                  ARENA_NEW(&merger->storage, int, list ? strlen(list) : 0)};
    if (!filed || merger->storage.failed)
        return false;
    for (char *name = list ? strtok_r(list, CONCEPT_BREAK, &rest) : NULL; name;
         name = strtok_r(NULL, CONCEPT_BREAK, &rest))
        before.concepts[before.concept_count++] =
            names_find(&merger->catalog->concepts, present_name(merge, name));
    bool added = question->assessment < 0, known = true, all_before = true, all_stored = added;
    for (int i = 0; i < question->concept_count; i++)
        known &= has_concept(&before, question->concepts[i]) ||
                 (added && has_concept(stored, question->concepts[i]));
    for (int i = 0; i < before.concept_count; i++)
        all_before &= has_concept(question, before.concepts[i]);
    for (int i = 0; i < stored->concept_count; i++)
        all_stored &= has_concept(question, stored->concepts[i]);
    filed->outdated = !(known && (all_before || all_stored));
    return !filed->outdated;
}

static bool merge_concepts(QuestionMerge *merge, CatalogQuestion *question,
                           const CatalogQuestion *stored) {
    if (same_concepts(question, stored) || keeps_concepts(merge, question, stored)) {
        question->concepts = stored->concepts;
        question->concept_count = stored->concept_count;
        return question->predicted != stored->predicted;
    }
    merge->tagged++;
    return true;
}

static bool merge_key(Merger *merger, int q) {
    CatalogQuestion *question = &merger->catalog->questions.items[q];
    const char *stored = merger->stored.questions.items[q].answer, *given = question->answer;
    if (same_text(given, stored))
        return false;
    if (stored && merge_keeps_edit(merger, FIELD_ANSWER, question->number, NULL, given)) {
        merger->for_new[q].key = question->answer = stored;
        merger->for_new[q].old_key = given;
        return false;
    }
    if (stored && given) {
        merger->for_stored[q].key = given;
        merger->for_stored[q].old_key = stored;
        merge_note(merger, _("The key of '%s' changes from %.80s to %.80s."),
                   merger->catalog->question_ids.text[q], stored, given);
    }
    return true;
}

/* A file need not say what a question's full marks are but through its responses, so the edit
 * holds for new rows unless the file gives full marks that are new. */
static bool merge_full_marks(Merger *merger, int q) {
    CatalogQuestion *question = &merger->catalog->questions.items[q];
    double stored = merger->stored.questions.items[q].full_marks, given = question->full_marks;
    FileValue *filed = merge_file_value(merger, FIELD_FULL_MARKS, question->number, NULL);
    char text[32];
    snprintf(text, sizeof text, "%g", given);
    if (filed && (given == stored ||
                  merge_keeps_edit(merger, FIELD_FULL_MARKS, question->number, NULL, text))) {
        merger->for_new[q].full_marks = question->full_marks = stored;
        merger->for_new[q].all_or_nothing = !filed->value;
        merger->for_new[q].keyed = question->answer;
        return false;
    }
    if (stored > 0 && given > 0 && given != stored) {
        merger->for_stored[q].full_marks = given;
        merger->for_stored[q].keyed = question->answer;
        merge_note(merger, _("The full marks of '%s' change from %g to %g."),
                   merger->catalog->question_ids.text[q], stored, given);
    }
    return given != stored;
}

static void merge_question(QuestionMerge *merge, int q) {
    Merger *merger = merge->merger;
    Catalog *catalog = merger->catalog;
    CatalogQuestion *question = &catalog->questions.items[q];
    const CatalogQuestion *stored = &merger->stored.questions.items[q];
    if (!same_text(question->text, stored->text) &&
        merge_keeps_edit(merger, FIELD_TEXT, question->number, NULL, question->text))
        question->text = stored->text;
    bool changed =
        !same_text(question->text, stored->text) || !same_text(question->options, stored->options);
    merge->worded += changed;
    changed |= merge_concepts(merge, question, stored);
    changed |= merge_key(merger, q);
    changed |= merge_full_marks(merger, q);
    for (const QuestionValue *at = question->values; at; at = at->next)
        changed |= !same_text(at->value, catalog_value(&merger->stored, q, at->attribute));
    question->changed = changed || question->assessment != stored->assessment;
    merger->rewrites |= question->changed;
    merger->redirected |= merger->for_new[q].key || merger->for_new[q].full_marks > 0;
}

static void merge_strands(const QuestionMerge *merge) {
    Merger *merger = merge->merger;
    Catalog *catalog = merger->catalog;
    for (int c = 0; c < (int)catalog->strands.count; c++) {
        const char *name = catalog->concepts.text[c], *strand = catalog_strand(catalog, c);
        bool known = c < merger->stored.concepts.count;
        if (!strand || (known && same_text(strand, catalog_strand(&merger->stored, c))) ||
            present_name(merge, name) != name ||
            merge_keeps_edit(merger, FIELD_STRAND, 0, name, strand))
            catalog->strands.items[c] = NULL;
        else
            *(known ? &merger->rewrites : &merger->report->changes) = true;
    }
}

bool merge_questions(Merger *merger, Error *error) {
    Catalog *catalog = merger->catalog;
    QuestionMerge merge = {.merger = merger};
    bool ok = redirect_questions(merger, error) && read_aliases(&merge, error);
    size_t count = catalog->questions.count;
    merger->for_new = ARENA_NEW(&merger->storage, Remarking, count);
    merger->for_stored = ARENA_NEW(&merger->storage, Remarking, merger->stored.questions.count);
    merger->paired = ARENA_NEW(&merger->storage, bool, count);
    ok = ok && arena_ok(&merger->storage, error);
    for (int q = 0; ok && q < (int)count; q++) {
        if (catalog->questions.items[q].changed && merge.old_names.count)
            rename_concepts(&merge, q);
        if (q < (int)merger->stored.questions.count)
            merge_question(&merge, q);
        merger->report->changes |= catalog->questions.items[q].changed;
    }
    if (ok)
        merge_strands(&merge);
    if (merge.worded)
        merge_note(merger, _("Questions whose wording changes: %d"), merge.worded);
    if (merge.tagged)
        merge_note(merger, _("Questions whose concepts change: %d"), merge.tagged);
    names_free(&merge.old_names);
    free(merge.names.items);
    return ok && arena_ok(&catalog->storage, error);
}
