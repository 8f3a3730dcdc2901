/* From a dataset's concepts to the knowledge points that they stand for; see links.h. */
#include "bank/links.h"
#include "base/numeric.h"
#include "store/concept_links.h"

#include <stdlib.h>

enum { QUESTIONS_A_CONCEPT = 20 }; /* that are tagged */

/* A concept's claim to a topic or point, and how strong it is. */
typedef struct {
    int concept, term;
    LinkSource source;
} PointClaim;

typedef struct {
    const Taxonomy *taxonomy;
    Catalog catalog;
    LinkSource *best; /* by concept */
    ARRAY(PointClaim) claims;
    Arena scratch;
} PointFinder;

static void claim(void *context, int term, int concept, LinkSource source) {
    PointFinder *finder = context;
    if (term < 0 || concept < 0 || finder->taxonomy->terms[term].kind != TERM_TOPIC ||
        source < finder->best[concept])
        return;
    finder->best[concept] = source;
    finder->scratch.failed |= !ARRAY_PUSH(finder->claims, (PointClaim){concept, term, source});
}

static bool claim_by_questions(PointFinder *finder, const Tagger *tagger, Error *error) {
    const Catalog *catalog = &finder->catalog;
    int *asked = ARENA_NEW(&finder->scratch, int, catalog->concepts.count + 1);
    Tagging tagging = {0};
    bool ok = arena_ok(&finder->scratch, error);
    for (size_t q = 0; ok && q < catalog->questions.count; q++) {
        const CatalogQuestion *question = &catalog->questions.items[q];
        for (int k = 0; ok && question_is_taggable(question) && k < question->concept_count; k++) {
            int concept = question->concepts[k];
            if (finder->best[concept] > LINK_QUESTIONS || asked[concept]++ >= QUESTIONS_A_CONCEPT)
                continue;
            ok = tagger_tag(tagger, question->text, &tagging, error);
            for (int i = 0; ok && i < tagging.accepted[TERM_TOPIC].count; i++)
                claim(finder, tagging.accepted[TERM_TOPIC].terms[i], concept, LINK_QUESTIONS);
        }
    }
    tagging_free(&tagging);
    return ok;
}

static int by_concept(const void *left, const void *right) {
    return ((const PointClaim *)left)->concept - ((const PointClaim *)right)->concept;
}

/* Of the tags of a concept's questions, those count that have half the votes of the commonest. */
static TermList leaves_of(const PointFinder *finder, const PointClaim *claims, size_t count,
                          Arena *arena) {
    const Taxonomy *taxonomy = finder->taxonomy;
    int votes[MOST_TERMS] = {0}, leaves[MOST_TERMS], most = 0, found = 0;
    for (const PointClaim *claim = claims; claim < claims + count; claim++)
        for (int term = claim->term; claim->source == finder->best[claim->concept] &&
                                     term < taxonomy->terms[claim->term].end;
             term++) {
            votes[term] = claim->source == LINK_QUESTIONS ? votes[term] + 1 : 1;
            most = MAX(most, votes[term]);
        }
    for (int term = 0; term < taxonomy->count; term++)
        if (votes[term] && 2 * votes[term] >= most && taxonomy_is_leaf(taxonomy, term))
            leaves[found++] = term;
    return (TermList){arena_copy(arena, leaves, found * sizeof *leaves), found};
}

static void collect(PointFinder *finder, Arena *arena, ConceptPoints *points) {
    const Names *concepts = &finder->catalog.concepts;
    *points = (ConceptPoints){ARENA_NEW(arena, const char *, concepts->count + 1),
                              ARENA_NEW(arena, TermList, concepts->count + 1), concepts->count};
    PointClaim *claims = finder->claims.items;
    size_t count = arena->failed ? 0 : finder->claims.count;
    for (int concept = 0; !arena->failed && concept < concepts->count; concept++)
        points->concepts[concept] = arena_text(arena, concepts->text[concept]);
    if (count)
        qsort(claims, count, sizeof *claims, by_concept);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && claims[end].concept == claims[start].concept)
            end++;
        points->points[claims[start].concept] =
            leaves_of(finder, claims + start, end - start, arena);
    }
}

bool links_points(Workspace *workspace, const char *dataset, const Tagger *tagger, Arena *arena,
                  ConceptPoints *points, Error *error) {
    PointFinder finder = {.taxonomy = tagger_taxonomy(tagger)};
    const Names *concepts = &finder.catalog.concepts;
    ChosenLink *chosen;
    int64_t id;
    int count;
    bool ok = links_read_catalog(workspace, dataset, &finder.catalog, &id, error) &&
              concept_links_list(workspace, id, &finder.scratch, &chosen, &count, error) &&
              ((finder.best = ARENA_NEW(&finder.scratch, LinkSource, concepts->count + 1)) ||
               error_memory(error));
    for (int i = 0; ok && i < count; i++)
        claim(&finder, taxonomy_find(finder.taxonomy, chosen[i].category),
              names_find(concepts, chosen[i].concept), LINK_CHOSEN);
    ok = ok && links_match_names(finder.taxonomy, concepts, claim, &finder, error) &&
         claim_by_questions(&finder, tagger, error);
    if (ok)
        collect(&finder, arena, points);
    ok = ok && arena_ok(&finder.scratch, error) && arena_ok(arena, error);
    free(finder.claims.items);
    catalog_free(&finder.catalog);
    arena_free(&finder.scratch);
    return ok;
}

TermList concept_points(const ConceptPoints *points, const char *concept) {
    for (int i = 0; i < points->count; i++)
        if (!strcmp(points->concepts[i], concept))
            return points->points[i];
    return (TermList){0};
}
