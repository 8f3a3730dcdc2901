#include "bank/join.h"

#include "bank/bank.h"
#include "bank/links.h"
#include "base/i18n.h"

#include <stdlib.h>

typedef struct {
    Workspace *workspace;
    const char *dataset, *bank;
    bool bank_exists;
    int64_t id;
    Catalog catalog;
    Tagger *tagger;
    LinkMap map;
    LoadedBank loaded;
    ARRAY(const char *) wanted; /* the concepts of the question in hand */
    ARRAY(QuestionConcepts) updates;
    Arena storage;
} Join;

static bool needs_tagger(const CatalogQuestion *question) {
    return question_is_taggable(question) && (!question->concept_count || question->predicted);
}

static bool has_work(const Join *join) {
    for (size_t q = 0; q < join->catalog.questions.count; q++)
        if (needs_tagger(&join->catalog.questions.items[q]))
            return true;
    return join->bank_exists;
}

/* The dataset's bank or, failing that, a free name for it. */
static bool find_bank(Join *join, Error *error) {
    BankInfo *banks;
    int count;
    if (!banks_list(join->workspace, &join->storage, &banks, &count, error))
        return false;
    for (int i = 0; i < count; i++)
        if (!strcmp(banks[i].dataset, join->dataset)) {
            join->bank = banks[i].name;
            join->bank_exists = true;
            return true;
        }
    bool taken = true;
    for (int n = 1; taken; n++) {
        join->bank =
            n > 1 ? arena_printf(&join->storage, "%s-%d", join->dataset, n) : join->dataset;
        if (!arena_ok(&join->storage, error) ||
            !banks_exists(join->workspace, join->bank, &taken, error))
            return false;
    }
    return true;
}

/* The bank's copy of a question, unless it has another wording. */
static const BankQuestion *banked(const Join *join, int question) {
    const Bank *bank = &join->loaded.bank;
    const char *text = join->catalog.questions.items[question].text;
    int at = names_find(&bank->ids, join->catalog.question_ids.text[question]);
    bool same = at >= 0 && text && !strcmp(bank->questions.items[at].text, text);
    return same ? &bank->questions.items[at] : NULL;
}

static bool open_bank(Join *join, Progress *progress, Error *error) {
    bank_close(&join->loaded);
    return bank_open(join->workspace, join->bank, &join->loaded, progress, error);
}

static bool send_to_review(Join *join, Progress *progress, Error *error) {
    Examples examples = {.taxonomy = tagger_taxonomy(join->tagger)};
    BankSource intake = {
        .bank = join->bank, .dataset = join->dataset, .source = "", .tagger = join->tagger};
    bool ok = !join->bank_exists || open_bank(join, progress, error);
    for (int q = 0; ok && q < (int)join->catalog.questions.count; q++) {
        const CatalogQuestion *question = &join->catalog.questions.items[q];
        Example example = {.id = join->catalog.question_ids.text[q], .text = question->text};
        if (needs_tagger(question) && !banked(join, q))
            ok = examples_add(&examples, &example, error);
    }
    ok = ok &&
         (!examples.rows.count || (bank_add(join->workspace, &intake, &examples, progress, error) &&
                                   open_bank(join, progress, error)));
    examples_free(&examples);
    return ok;
}

static bool is_wanted(const Join *join, const char *concept) {
    for (size_t i = 0; i < join->wanted.count; i++)
        if (!strcmp(join->wanted.items[i], concept))
            return true;
    return false;
}

static void want(Join *join, const char *concept) {
    if (!is_wanted(join, concept) && !ARRAY_PUSH(join->wanted, concept))
        join->storage.failed = true;
}

static void want_category(Join *join, const Term *category) {
    int term = taxonomy_find(join->map.taxonomy, category->id);
    Link link = term < 0 ? (Link){0} : join->map.links[term];
    for (int i = 0; i < link.count; i++)
        want(join, link.concepts[i]);
    if (link.source == LINK_NONE)
        want(join, term_name(category));
}

static bool stands_for_category(const Join *join, const char *concept) {
    const Taxonomy *taxonomy = join->map.taxonomy;
    TermList meanings = taxonomy_resolve(taxonomy, concept);
    for (int t = taxonomy->first[TERM_CATEGORY]; t < taxonomy->first[TERM_CATEGORY + 1]; t++)
        if (term_list_has(meanings, t) || link_has(&join->map.links[t], concept))
            return true;
    return false;
}

/* Concepts that a person gave, and that no category speaks of, stay. */
static void choose_concepts(Join *join, const CatalogQuestion *question, const Labels *labels) {
    join->wanted.count = 0;
    for (int i = 0; !question->predicted && i < question->concept_count; i++) {
        const char *concept = join->catalog.concepts.text[question->concepts[i]];
        if (!stands_for_category(join, concept))
            want(join, concept);
    }
    TermList terms = bank_terms(&join->loaded, labels).yes;
    for (int i = 0; i < terms.count; i++)
        if (join->loaded.taxonomy->terms[terms.terms[i]].kind == TERM_CATEGORY)
            want_category(join, &join->loaded.taxonomy->terms[terms.terms[i]]);
}

static bool is_settled(const Join *join, const CatalogQuestion *question, bool predicted) {
    for (int i = 0; i < question->concept_count; i++)
        if (!is_wanted(join, join->catalog.concepts.text[question->concepts[i]]))
            return false;
    return (int)join->wanted.count == question->concept_count &&
           (!question->concept_count || question->predicted == predicted);
}

static void follow_bank(Join *join, int number, JoinChanges *changes) {
    const CatalogQuestion *question = &join->catalog.questions.items[number];
    const BankQuestion *entry = banked(join, number);
    if (!entry)
        return;
    bool was_decided = false;
    for (const Decision *decision = entry->history; decision; decision = decision->next)
        was_decided |= decision->kind <= DECISION_SETTLE;
    if (!needs_tagger(question) && !was_decided)
        return;
    bool predicted = !question_trusted(entry);
    choose_concepts(join, question, &entry->current);
    if (is_settled(join, question, predicted))
        return;
    size_t count = join->wanted.count;
    const char **concepts = ARENA_NEW(&join->storage, const char *, count);
    for (size_t i = 0; concepts && i < count; i++)
        concepts[i] = join->wanted.items[i];
    QuestionConcepts update = {entry->id, concepts, (int)count, predicted};
    join->storage.failed |= !ARRAY_PUSH(join->updates, update);
    *(predicted ? &changes->predicted : &changes->corrected) += 1;
}

static bool update(Join *join, JoinChanges *changes, Progress *progress, Error *error) {
    join->tagger = bank_tagger(join->workspace, error);
    if (!join->tagger || !send_to_review(join, progress, error) ||
        !links_of_catalog(join->workspace, join->id, &join->catalog, join->tagger, &join->storage,
                          &join->map, error))
        return false;
    for (int q = 0; q < (int)join->catalog.questions.count; q++)
        follow_bank(join, q, changes);
    return bank_ok(&join->loaded, error) && arena_ok(&join->storage, error) &&
           (!join->updates.count ||
            datasets_set_concepts(join->workspace, join->id, join->updates.items,
                                  (int)join->updates.count, error));
}

bool join_update(Workspace *workspace, const char *dataset, JoinChanges *changes,
                 Progress *progress, Error *error) {
    Join join = {.workspace = workspace, .dataset = dataset};
    *changes = (JoinChanges){0};
    bool ok = links_read_catalog(workspace, dataset, &join.catalog, &join.id, error) &&
              find_bank(&join, error) &&
              (!has_work(&join) || update(&join, changes, progress, error));
    free(join.updates.items);
    free(join.wanted.items);
    bank_close(&join.loaded);
    tagger_free(join.tagger);
    catalog_free(&join.catalog);
    arena_free(&join.storage);
    return ok;
}
