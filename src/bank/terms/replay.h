/* A bank's terms as they now stand: its first taxonomy, with the changes replayed over it.
 *
 * A term has a key, which never changes and under which labels are stored, and an id, which is what
 * people and files see. An id that is the term's name or path follows the name and the path; any
 * other id stays. So a change rewrites no label, and taking it back is leaving it out. Former ids
 * and names remain as aliases until another term takes them, so older files still read. */
#pragma once

#include "store/label_terms.h"
#include "tag/taxonomy.h"

typedef struct {
    Taxonomy *taxonomy;
    Names keys;
    int *terms;    /* by key; a merged term's key leads to the term that took it in */
    int *key_of;   /* by term */
    bool collided; /* the last change gave a term another's id, and so merged the two */
    Arena storage;
} ReplayedTerms;

/* A change that no longer applies, as after two annotators' work is merged, is passed over. Free
 * the result whatever the outcome. */
bool terms_replay(const char *json, const TermChanges *changes, ReplayedTerms *terms, Error *error);
void replayed_terms_free(ReplayedTerms *terms);
