/* The map from the tagger's categories and topics to a dataset's own concepts. */
#pragma once

#include "store/catalog.h"
#include "store/datasets.h"
#include "tag/tagger.h"

#include <string.h>

enum { MOST_LINKED = 16 }; /* concepts of one category, or of one pasted question */

/* In rising order of precedence. */
typedef enum {
    LINK_NONE,
    LINK_QUESTIONS, /* most of the dataset's questions of this category have the concept */
    LINK_ALIAS,     /* the concept's name is an alias of the category */
    LINK_NAME,
    LINK_CHOSEN, /* by the user, who may also have chosen no concept */
} LinkSource;

typedef struct {
    LinkSource source;
    int count;
    const char **concepts;
    bool made; /* a topic's name leads only to concepts that the tagger made */
} Link;

typedef struct {
    const Taxonomy *taxonomy; /* the tagger's */
    Link *links;              /* by term; only categories and topics have any */
} LinkMap;

/* Reads no responses, and tags a sample of the dataset's questions. Everything but the taxonomy
 * comes from the arena. */
bool links_load(Workspace *workspace, const char *dataset, const Tagger *tagger, Arena *arena,
                LinkMap *map, Error *error);

/* Stores the user's choice for a category id. A NULL `concepts` goes back to the automatic link. */
bool links_choose(Workspace *workspace, const char *dataset, const char *category,
                  const char *const *concepts, int count, Error *error);

/* "none", "questions"...; marked for translation. */
const char *link_source_name(LinkSource source);

static inline bool term_may_link(const Term *term) {
    return term->kind == TERM_CATEGORY || term->kind == TERM_TOPIC;
}

/* The link that each of a question's terms leads by, or an empty one: its own, or else that of the
 * nearest term above it. Links that rest only on the dataset's questions, or are `made`, are
 * guesses. They count where no term has a better link, and then a category's goes before a topic's,
 * but for a category such as "basic", which says little. A term of -1 has no link. */
void links_of_terms(const LinkMap *map, TermList terms, const Link **links);

/* Drops the concepts that `keeps` refuses. A link that has none left is no link. */
void link_keep(Link *link, bool (*keeps)(const void *context, const char *concept),
               const void *context);
bool link_has(const Link *link, const char *concept);

/* The other way: the knowledge points that each of a dataset's concepts stands for. */
typedef struct {
    const char **concepts;
    TermList *points; /* by concept: leaves of the tagger's tree of topics */
    int count;
} ConceptPoints;

/* A concept stands for the topics that the user linked to it; else for those with its name; else
 * for those with that alias; else for the points that its questions are most often tagged with. A
 * topic stands for all of its points. Everything comes from the arena. */
bool links_points(Workspace *workspace, const char *dataset, const Tagger *tagger, Arena *arena,
                  ConceptPoints *points, Error *error);

/* None for a concept that the dataset lacks. */
TermList concept_points(const ConceptPoints *points, const char *concept);

/* Calls `found` for each term and concept that share an id, a name or an alias. */
typedef void NameShared(void *context, int term, int concept, LinkSource source);
bool links_match_names(const Taxonomy *taxonomy, const Names *concepts, NameShared *found,
                       void *context, Error *error);

/* The two halves of links_load, for a caller that needs the catalog too. */
bool links_read_catalog(Workspace *workspace, const char *name, Catalog *catalog, int64_t *id,
                        Error *error);
bool links_of_catalog(Workspace *workspace, int64_t dataset, const Catalog *catalog,
                      const Tagger *tagger, Arena *arena, LinkMap *map, Error *error);

static inline bool question_is_taggable(const CatalogQuestion *question) {
    return question->text && *question->text && strlen(question->text) <= QUESTION_MOST_BYTES;
}
