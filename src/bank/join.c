#include "bank/join.h"

#include "bank/dataset_banks.h"
#include "bank/links.h"

#include <stdlib.h>

typedef struct {
    Workspace *workspace;
    int64_t id;
    Catalog catalog;
    Tagger *tagger;
    LinkMap map;
    DatasetBanks banks;
    bool *own;                  /* by concept: a person gave it to a question that is in no bank */
    ARRAY(const char *) wanted; /* the concepts of the question in hand */
    ARRAY(QuestionConcepts) updates;
    Names unplaced;              /* concepts that have no strand yet */
    ARRAY(const char *) strands; /* theirs */
    Arena storage;
} Join;

static bool has_work(const Join *join) {
    for (size_t q = 0; q < join->catalog.questions.count; q++)
        if (question_needs_tagger(&join->catalog.questions.items[q]))
            return true;
    return join->banks.count;
}

static bool find_own_concepts(Join *join, Error *error) {
    const Catalog *catalog = &join->catalog;
    if (!(join->own = ARENA_NEW(&join->storage, bool, catalog->concepts.count + 1)))
        return error_memory(error);
    for (int q = 0; q < (int)catalog->questions.count; q++) {
        const CatalogQuestion *question = &catalog->questions.items[q];
        if (question->predicted || dataset_banks_find(&join->banks, catalog, q).question)
            continue;
        for (int i = 0; i < question->concept_count; i++)
            join->own[question->concepts[i]] = true;
    }
    return true;
}

static bool is_own(const void *context, const char *concept) {
    const Join *join = context;
    return join->own[names_find(&join->catalog.concepts, concept)];
}

/* Links to concepts that earlier tagging made would keep those for ever. */
static void keep_own_links(Join *join) {
    for (int term = 0; term < join->map.taxonomy->count; term++)
        if (join->map.links[term].source != LINK_CHOSEN)
            link_keep(&join->map.links[term], is_own, join);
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

/* The concept stands for this term, and so belongs to the top of the term's tree. */
static void want_for(Join *join, const char *concept, const Taxonomy *taxonomy, int term) {
    want(join, concept);
    int known = names_find(&join->catalog.concepts, concept), before = join->unplaced.count;
    if (!taxonomy->terms[term].level || (known >= 0 && catalog_strand(&join->catalog, known)))
        return;
    join->storage.failed |= names_add(&join->unplaced, concept) < 0;
    if (join->unplaced.count > before)
        join->storage.failed |= !ARRAY_PUSH(
            join->strands,
            term_name(&taxonomy->terms[taxonomy_at_level(taxonomy, term, LEVEL_STRAND)]));
}

/* A concept that was made in the other language is used again. */
static void want_named(Join *join, const Taxonomy *taxonomy, int number) {
    const Term *term = &taxonomy->terms[number];
    const char *name = term_name(term),
               *other = name == term->english ? term->chinese : term->english;
    const Names *concepts = &join->catalog.concepts;
    if (term->parent >= 0 && taxonomy_resolve_as(taxonomy, term->kind, name).count != 1)
        name = other = term->id; /* two branches share the name */
    want_for(join,
             names_find(concepts, name) < 0 && names_find(concepts, other) >= 0 ? other : name,
             taxonomy, number);
}

static void want_terms(Join *join, LoadedBank *loaded, const BankQuestion *entry) {
    const Taxonomy *taxonomy = loaded->taxonomy;
    int room[MOST_SUBJECTS];
    TermList terms = subject_terms(taxonomy, bank_terms(loaded, &entry->current).yes, room);
    int matched[MOST_SUBJECTS];
    for (int i = 0; i < terms.count; i++)
        matched[i] = taxonomy_match(join->map.taxonomy, &taxonomy->terms[terms.terms[i]]);
    const Link *links[MOST_SUBJECTS];
    links_of_terms(&join->map, (TermList){matched, terms.count}, links);
    bool linked[MOST_SUBJECTS], has_topic = false, category_linked = false;
    for (int i = 0; i < terms.count; i++) {
        const Term *term = &taxonomy->terms[terms.terms[i]];
        linked[i] = links[i]->source != LINK_NONE;
        for (int k = 0; k < links[i]->count; k++)
            want_for(join, links[i]->concepts[k], taxonomy, terms.terms[i]);
        has_topic |= term->kind == TERM_TOPIC;
        category_linked |= term->kind == TERM_CATEGORY && linked[i];
    }
    /* Someone who corrects the categories alone means those to count. */
    bool topics_corrected =
        strcmp(entry->current.cell[TERM_TOPIC], entry->original.cell[TERM_TOPIC]) != 0;
    TermList original = bank_terms(loaded, &entry->original).yes;
    for (int i = 0; i < terms.count; i++) {
        int term = terms.terms[i];
        bool counts = taxonomy->terms[term].kind == TERM_TOPIC
                          ? !category_linked || topics_corrected
                          : !has_topic || (!topics_corrected && !term_list_has(original, term) &&
                                           !taxonomy->terms[term].alone);
        if (counts && !linked[i])
            want_named(join, taxonomy, term);
    }
}

static bool stands_for_term(const Join *join, const Taxonomy *of_bank, const char *concept) {
    for (int term = 0; term < join->map.taxonomy->count; term++)
        if (link_has(&join->map.links[term], concept))
            return true;
    return taxonomy_resolve(of_bank, concept).count ||
           taxonomy_resolve(join->map.taxonomy, concept).count;
}

static bool is_settled(const Join *join, const CatalogQuestion *question, bool predicted) {
    for (int i = 0; i < question->concept_count; i++)
        if (!is_wanted(join, join->catalog.concepts.text[question->concepts[i]]))
            return false;
    return (int)join->wanted.count == question->concept_count &&
           (!question->concept_count || question->predicted == predicted);
}

/* Concepts that a person gave, and that no term speaks of, stay. */
static void follow_bank(Join *join, int number, JoinChanges *changes) {
    const CatalogQuestion *question = &join->catalog.questions.items[number];
    BankedQuestion entry = dataset_banks_find(&join->banks, &join->catalog, number);
    if (!entry.question || (!question_needs_tagger(question) && !entry.newly_decided))
        return;
    join->wanted.count = 0;
    for (int i = 0; !question->predicted && i < question->concept_count; i++) {
        const char *concept = join->catalog.concepts.text[question->concepts[i]];
        if (!stands_for_term(join, entry.bank->taxonomy, concept))
            want(join, concept);
    }
    want_terms(join, entry.bank, entry.question);
    bool predicted = !question_trusted(entry.question);
    if (is_settled(join, question, predicted))
        return;
    size_t count = join->wanted.count;
    const char **concepts = ARENA_NEW(&join->storage, const char *, count);
    for (size_t i = 0; concepts && i < count; i++)
        concepts[i] = join->wanted.items[i];
    QuestionConcepts update = {entry.question->id, concepts, (int)count, predicted};
    join->storage.failed |= !ARRAY_PUSH(join->updates, update);
    *(predicted ? &changes->predicted : &changes->corrected) += 1;
}

static bool is_applied(const Bank *bank) {
    return (size_t)bank->info.applied == bank->decisions.count;
}

static bool save(Join *join, Error *error) {
    Workspace *workspace = join->workspace;
    bool ok =
        (!join->updates.count || datasets_set_concepts(workspace, join->id, join->updates.items,
                                                       (int)join->updates.count, error)) &&
        (!join->unplaced.count ||
         datasets_set_strands(workspace, join->id, join->unplaced.text, join->strands.items,
                              join->unplaced.count, error));
    for (int i = 0; ok && i < join->banks.count; i++)
        ok = is_applied(&join->banks.banks[i].bank) ||
             bank_save_applied(workspace, &join->banks.banks[i].bank, error);
    return ok;
}

static bool update(Join *join, const char *dataset, JoinChanges *changes, Progress *progress,
                   Error *error) {
    Workspace *workspace = join->workspace;
    if (!(join->tagger = bank_tagger(workspace, error)) ||
        !dataset_banks_fill(workspace, dataset, &join->catalog, join->tagger, &join->banks,
                            progress, error) ||
        !links_of_catalog(workspace, join->id, &join->catalog, join->tagger, &join->storage,
                          &join->map, error) ||
        !find_own_concepts(join, error))
        return false;
    keep_own_links(join);
    for (int q = 0; q < (int)join->catalog.questions.count; q++)
        follow_bank(join, q, changes);
    bool ok = arena_ok(&join->storage, error),
         changed = join->updates.count || join->unplaced.count;
    for (int i = 0; ok && i < join->banks.count; i++) {
        ok = bank_ok(&join->banks.banks[i], error);
        changed |= !is_applied(&join->banks.banks[i].bank);
    }
    return ok && (!changed || (workspace_begin(workspace, error) &&
                               workspace_end(workspace, save(join, error), error)));
}

bool join_update(Workspace *workspace, const char *dataset, JoinChanges *changes,
                 Progress *progress, Error *error) {
    Join join = {.workspace = workspace};
    *changes = (JoinChanges){0};
    bool ok = links_read_catalog(workspace, dataset, &join.catalog, &join.id, error) &&
              dataset_banks_open(workspace, dataset, &join.banks, progress, error) &&
              (!has_work(&join) || update(&join, dataset, changes, progress, error));
    free(join.updates.items);
    free(join.wanted.items);
    free(join.strands.items);
    names_free(&join.unplaced);
    dataset_banks_close(&join.banks);
    tagger_free(join.tagger);
    catalog_free(&join.catalog);
    arena_free(&join.storage);
    return ok;
}
