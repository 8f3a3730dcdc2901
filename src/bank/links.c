#include "bank/links.h"

#include "bank/bank.h"
#include "base/i18n.h"
#include "base/numeric.h"
#include "store/concept_links.h"
#include "tag/spellings.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLED_QUESTIONS = 2000, FEWEST_VOTES = 2 };

bool link_has(const Link *link, const char *concept) {
    for (int i = 0; i < link->count; i++)
        if (!strcmp(link->concepts[i], concept))
            return true;
    return false;
}

/* A better source replaces the link's concepts, and an equal one adds to them. "" adds none. */
static void offer(Link *link, LinkSource source, const char *concept, Arena *arena) {
    if (source > link->source)
        *link = (Link){source, 0, ARENA_NEW(arena, const char *, MOST_LINKED), false};
    const char *copy = source == link->source && *concept ? arena_text(arena, concept) : NULL;
    if (copy && link->concepts && link->count < MOST_LINKED && !link_has(link, concept))
        link->concepts[link->count++] = copy;
}

static int strength_of(const Term *term, const Link *link) {
    if (link->source != LINK_QUESTIONS && !link->made)
        return link->source == LINK_NONE ? 0 : 4;
    return term->kind == TERM_TOPIC ? 2 : term->alone ? 1 : 3;
}

void links_of_terms(const LinkMap *map, TermList terms, const Link **links) {
    static const Link NONE = {0};
    const Term *all = map->taxonomy->terms;
    int best = 0;
    for (int i = 0; i < terms.count; i++) {
        int term = terms.terms[i];
        while (term >= 0 && map->links[term].source == LINK_NONE)
            term = all[term].parent;
        links[i] = term < 0 ? &NONE : &map->links[term];
        best = MAX(best, term < 0 ? 0 : strength_of(&all[term], links[i]));
        best = MAX(best, terms.terms[i] >= 0 && all[terms.terms[i]].kind == TERM_TOPIC ? 2 : 0);
    }
    for (int i = 0; i < terms.count; i++)
        if (links[i] != &NONE && strength_of(&all[terms.terms[i]], links[i]) < best)
            links[i] = &NONE;
}

void link_keep(Link *link, bool (*keeps)(const void *context, const char *concept),
               const void *context) {
    int kept = 0;
    for (int i = 0; i < link->count; i++)
        if (keeps(context, link->concepts[i]))
            link->concepts[kept++] = link->concepts[i];
    link->count = kept;
    link->source = kept ? link->source : LINK_NONE;
}

static bool names_no_category(const void *taxonomy, const char *concept) {
    TermList meanings = taxonomy_resolve_as(taxonomy, TERM_CATEGORY, concept);
    return !meanings.count ||
           ((const Taxonomy *)taxonomy)->terms[*meanings.terms].kind != TERM_CATEGORY;
}

bool links_match_names(const Taxonomy *taxonomy, const Names *concepts, NameShared *found,
                       void *context, Error *error) {
    char folded[LONGEST_TERM_NAME + 1];
    Names spellings = {0};
    /* Concepts of one spelling are chained. Each entry is 1 + a concept, or 0. */
    int *first = calloc(2 * (size_t)concepts->count + 1, sizeof *first),
        *next = first ? first + concepts->count : NULL;
    bool ok = first;
    for (int concept = concepts->count; ok && concept--;) {
        int spelling =
            names_add(&spellings, spelling_fold(concepts->text[concept], folded) ? folded : "");
        if ((ok = spelling >= 0)) {
            next[concept] = first[spelling];
            first[spelling] = concept + 1;
        }
    }
    for (int number = 0; ok && number < taxonomy->count; number++) {
        const Term *term = &taxonomy->terms[number];
        const char *names[] = {term->id, term->english, term->chinese};
        for (int i = -COUNT_OF(names); term_may_link(term) && i < term->alias_count; i++) {
            int spelling = spelling_fold(i < 0 ? names[~i] : term->aliases[i], folded)
                               ? names_find(&spellings, folded)
                               : -1;
            for (int entry = spelling < 0 ? 0 : first[spelling]; entry; entry = next[entry - 1])
                found(context, number, entry - 1, i < 0 ? LINK_NAME : LINK_ALIAS);
        }
    }
    names_free(&spellings);
    free(first);
    return ok || error_memory(error);
}

typedef struct {
    LinkMap *map;
    const Names *concepts;
    Arena *arena;
} NameLinker;

static void link_by_name(void *context, int term, int concept, LinkSource source) {
    const NameLinker *linker = context;
    offer(&linker->map->links[term], source, linker->concepts->text[concept], linker->arena);
}

/* One question of the category has the concept. Concept -1 counts the question itself. */
typedef struct {
    int category, concept;
} Vote;

typedef ARRAY(Vote) Votes;

static int by_category_then_concept(const void *left, const void *right) {
    const Vote *a = left, *b = right;
    return a->category != b->category ? a->category - b->category : a->concept - b->concept;
}

static bool may_vote(const CatalogQuestion *question) {
    return question_is_taggable(question) && question->concept_count && !question->predicted;
}

static bool cast_votes(const CatalogQuestion *question, TermList categories, Votes *votes) {
    for (int i = 0; i < categories.count; i++)
        for (int k = -1; k < question->concept_count; k++)
            if (!ARRAY_PUSH(*votes,
                            (Vote){categories.terms[i], k < 0 ? -1 : question->concepts[k]}))
                return false;
    return true;
}

static bool poll_questions(const Catalog *catalog, const Tagger *tagger, Votes *votes,
                           Error *error) {
    size_t voters = 0, passed = 0;
    for (size_t q = 0; q < catalog->questions.count; q++)
        voters += may_vote(&catalog->questions.items[q]);
    Tagging tagging = {0};
    int room[MOST_SUBJECTS];
    bool ok = true;
    for (size_t q = 0; ok && q < catalog->questions.count; q++) {
        const CatalogQuestion *question = &catalog->questions.items[q];
        if (may_vote(question) && passed++ % (voters / SAMPLED_QUESTIONS + 1) == 0)
            ok = tagger_tag(tagger, question->text, &tagging, error) &&
                 (cast_votes(question, tagging_subjects(&tagging, room), votes) ||
                  error_memory(error));
    }
    tagging_free(&tagging);
    return ok;
}

static void link_by_votes(Votes *votes, const Names *concepts, LinkMap *map, Arena *arena) {
    if (votes->count)
        qsort(votes->items, votes->count, sizeof(Vote), by_category_then_concept);
    for (size_t i = 0, count = 1, questions = 0; i < votes->count; i++, count++) {
        const Vote *vote = &votes->items[i];
        if (i + 1 < votes->count && !by_category_then_concept(vote, vote + 1))
            continue;
        if (vote->concept < 0)
            questions = count;
        else if (count >= FEWEST_VOTES && 2 * count > questions)
            offer(&map->links[vote->category], LINK_QUESTIONS, concepts->text[vote->concept],
                  arena);
        count = 0;
    }
}

static void mark_made(const Catalog *catalog, LinkMap *map, Arena *arena) {
    bool *given = ARENA_NEW(arena, bool, catalog->concepts.count + 1);
    for (size_t q = 0; given && q < catalog->questions.count; q++) {
        const CatalogQuestion *question = &catalog->questions.items[q];
        for (int i = 0; !question->predicted && i < question->concept_count; i++)
            given[question->concepts[i]] = true;
    }
    const int *first = map->taxonomy->first;
    for (int term = first[TERM_TOPIC]; given && term < first[TERM_TOPIC + 1]; term++) {
        Link *link = &map->links[term];
        link->made = link->source == LINK_NAME;
        for (int i = 0; link->made && i < link->count; i++)
            link->made = !given[names_find(&catalog->concepts, link->concepts[i])];
    }
}

bool links_of_catalog(Workspace *workspace, int64_t dataset, const Catalog *catalog,
                      const Tagger *tagger, Arena *arena, LinkMap *map, Error *error) {
    const Taxonomy *taxonomy = tagger_taxonomy(tagger);
    *map = (LinkMap){taxonomy, ARENA_NEW(arena, Link, taxonomy->count)};
    ChosenLink *chosen;
    int count;
    Votes votes = {0};
    bool ok = concept_links_list(workspace, dataset, arena, &chosen, &count, error) &&
              poll_questions(catalog, tagger, &votes, error);
    if (ok) {
        link_by_votes(&votes, &catalog->concepts, map, arena);
        ok = links_match_names(taxonomy, &catalog->concepts, link_by_name,
                               &(NameLinker){map, &catalog->concepts, arena}, error);
    }
    if (ok)
        mark_made(catalog, map, arena);
    /* "Meeting problems" is a kind of word problem, not all of a point that has it as an alias. */
    for (int term = taxonomy->first[TERM_TOPIC]; ok && term < taxonomy->first[TERM_TOPIC + 1];
         term++)
        if (map->links[term].source < LINK_NAME)
            link_keep(&map->links[term], names_no_category, taxonomy);
    for (int i = 0; ok && i < count; i++) {
        int category = taxonomy_find(taxonomy, chosen[i].category);
        if (category >= 0)
            offer(&map->links[category], LINK_CHOSEN, chosen[i].concept, arena);
    }
    free(votes.items);
    return ok && arena_ok(arena, error);
}

bool links_read_catalog(Workspace *workspace, const char *name, Catalog *catalog, int64_t *id,
                        Error *error) {
    Dataset dataset = {0};
    bool ok = workspace_begin_read(workspace, error) &&
              workspace_end(workspace,
                            datasets_find(workspace, name, &catalog->storage, &dataset, error) &&
                                catalog_load(workspace, dataset.id, catalog, error),
                            error);
    *id = dataset.id;
    return ok;
}

bool links_load(Workspace *workspace, const char *dataset, const Tagger *tagger, Arena *arena,
                LinkMap *map, Error *error) {
    Catalog catalog = {0};
    int64_t id;
    bool ok = links_read_catalog(workspace, dataset, &catalog, &id, error) &&
              links_of_catalog(workspace, id, &catalog, tagger, arena, map, error);
    catalog_free(&catalog);
    return ok;
}

bool links_choose(Workspace *workspace, const char *dataset, const char *category,
                  const char *const *concepts, int count, Error *error) {
    Catalog catalog = {0};
    int64_t id;
    bool ok = (count <= MOST_LINKED ||
               error_usage(error, _("a category links to at most %d concepts"), MOST_LINKED)) &&
              links_read_catalog(workspace, dataset, &catalog, &id, error);
    for (int i = 0; ok && i < count; i++)
        ok = names_find(&catalog.concepts, concepts[i]) >= 0 ||
             error_set(error, _("the dataset '%s' has no concept '%s'"), dataset, concepts[i]);
    ok = ok && concept_links_set(workspace, id, category, concepts, count, error);
    catalog_free(&catalog);
    return ok;
}

const char *link_source_name(LinkSource source) {
    static const char *const NAMES[] = {N_("none"), N_("questions"), N_("alias"), N_("name"),
                                        N_("chosen")};
    return NAMES[source];
}
