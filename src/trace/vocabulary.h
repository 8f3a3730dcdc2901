/* The questions and concepts that a model knows, and how one log's numbers map to them.
 * An item is a question as the model numbers it: the known ones first, commonest first, and then
 * the log's unseen ones. Unseen concepts likewise come after the known ones. */
#pragma once

#include "base/buffer.h"
#include "trace/tracer.h"

enum { FREQUENT_ANSWERS = 32, CHOICE_BUCKETS = 8 };

typedef struct {
    int known, known_concepts;
    int frequent; /* how many items have FREQUENT_ANSWERS or more */
    Names questions, concepts;
    Names unseen_concepts; /* numbered from `known_concepts` on */
    int *answers, *rights; /* by known item, from the students whose answers may be counted */
    float mean;            /* their share of right answers */

    /* Every item has a concept. One that came with none shares a nameless one or, with
     * `own_concepts`, is a concept of its own. */
    bool own_concepts;
    ARRAY(int) concept_first, concept;
    int *member_first, *member; /* the known items of each known concept */

    const Log *log;
    ARRAY(int) item_of; /* by the log's question, and then by added question */
    int *concept_of;    /* by the log's concept */
    Arena storage;
} Vocabulary;

/* Learns the questions of the first `count` students, and counts the first `counted` ones'
 * answers. Then it is matched to their log. */
bool vocabulary_learn(Vocabulary *vocabulary, const Log *log, const Inquiry *students, int count,
                      int counted, Error *error);

/* Once the names, links and counts of the known items are in place, works out the rest.
 * A log's question is a known one if it has its id, and its concepts or none. */
bool vocabulary_match(Vocabulary *vocabulary, const Log *log, Error *error);

/* Appends a question to `item_of`, matched in the same way. One without an id is unseen. */
bool vocabulary_add_question(Vocabulary *vocabulary, const char *id, const char *const *concepts,
                             int count, Error *error);

/* Models know a choice by a bucket that its text falls in; A to H each have their own. A choice
 * that the log lacks gets a number past the log's, which holds its bucket. */
int vocabulary_find_choice(const Vocabulary *vocabulary, const char *choice);
int vocabulary_choice_bucket(const Vocabulary *vocabulary, int choice);

void vocabulary_free(Vocabulary *vocabulary);

/* A known concept's name; for a question that is a concept of its own, the question's id. */
const char *vocabulary_concept_name(const Vocabulary *vocabulary, int concept);

/* The trivial prediction: the item's share of right answers, plus one answer at the mean. */
float vocabulary_baseline(const Vocabulary *vocabulary, int item);

typedef struct {
    const int *at;
    int count;
} Numbers;

static inline int vocabulary_items(const Vocabulary *vocabulary) {
    return (int)vocabulary->concept_first.count - 1;
}

static inline Numbers vocabulary_concepts(const Vocabulary *vocabulary, int item) {
    const int *first = vocabulary->concept_first.items + item;
    return (Numbers){vocabulary->concept.items + first[0], first[1] - first[0]};
}

static inline Numbers vocabulary_members(const Vocabulary *vocabulary, int concept) {
    const int *first = vocabulary->member_first + concept;
    return (Numbers){vocabulary->member + first[0], first[1] - first[0]};
}

static inline bool numbers_hold(Numbers numbers, int number) {
    for (int i = 0; i < numbers.count; i++)
        if (numbers.at[i] == number)
            return true;
    return false;
}

bool vocabulary_share_concept(const Vocabulary *vocabulary, int item, int other);
