#include "trace/vocabulary.h"

#include <stdio.h>
#include <stdlib.h>

/* Starts the names that stand in for a missing concept. */
#define NAMELESS "\x1f"

typedef struct {
    int question, answers, rights;
    bool met;
} Count;

static Numbers log_concepts(const Log *log, int question) {
    const int *first = log->concept_first + question;
    return (Numbers){log->concept + first[0], first[1] - first[0]};
}

static bool end_item(Vocabulary *vocabulary) {
    return ARRAY_PUSH(vocabulary->concept_first, (int)vocabulary->concept.count);
}

static bool link_concept(Vocabulary *vocabulary, const char *name) {
    int concept = name ? names_add(&vocabulary->concepts, name) : -1;
    return concept >= 0 && ARRAY_PUSH(vocabulary->concept, concept);
}

static bool learn_question(Vocabulary *vocabulary, const Log *log, Count count) {
    const char *id = log->questions.text[count.question];
    int item = names_add(&vocabulary->questions, id);
    if (item < 0)
        return false;
    vocabulary->answers[item] = count.answers;
    vocabulary->rights[item] = count.rights;
    Numbers concepts = log_concepts(log, count.question);
    for (int i = 0; i < concepts.count; i++)
        if (!link_concept(vocabulary, log->concepts.text[concepts.at[i]]))
            return false;
    if (!concepts.count &&
        !link_concept(vocabulary, vocabulary->own_concepts
                                      ? arena_printf(&vocabulary->storage, NAMELESS "%s", id)
                                      : NAMELESS))
        return false;
    return end_item(vocabulary);
}

static int commonest_first(const void *a, const void *b) {
    const Count *x = a, *y = b;
    return x->answers != y->answers ? y->answers - x->answers : x->question - y->question;
}

bool vocabulary_learn(Vocabulary *vocabulary, const Log *log, const Inquiry *students, int count,
                      int counted, Error *error) {
    int questions = log->questions.count;
    Count *counts = ARENA_NEW(&vocabulary->storage, Count, questions);
    vocabulary->answers = ARENA_NEW(&vocabulary->storage, int, questions);
    vocabulary->rights = ARENA_NEW(&vocabulary->storage, int, questions);
    if (!arena_ok(&vocabulary->storage, error))
        return false;
    for (int student = 0; student < count; student++) {
        Responses history = students[student].history;
        for (int i = 0; i < (int)history.count; i++) {
            Count *own = &counts[history.question[i]];
            own->question = history.question[i];
            own->met = true;
            own->answers += student < counted;
            own->rights += student < counted && history.correct[i];
        }
    }
    qsort(counts, questions, sizeof *counts, commonest_first);
    bool ok = end_item(vocabulary);
    for (int i = 0; ok && i < questions; i++)
        ok = !counts[i].met || learn_question(vocabulary, log, counts[i]);
    return ok ? vocabulary_match(vocabulary, log, error) : error_memory(error);
}

static void list_members(Vocabulary *vocabulary) {
    int *first = vocabulary->member_first;
    for (size_t i = 0; i < vocabulary->concept.count; i++)
        first[vocabulary->concept.items[i]]++;
    for (int concept = 0; concept < vocabulary->known_concepts; concept++)
        first[concept + 1] += first[concept];
    for (int item = vocabulary->known; item--;) {
        Numbers concepts = vocabulary_concepts(vocabulary, item);
        for (int i = 0; i < concepts.count; i++)
            vocabulary->member[--first[concepts.at[i]]] = item;
    }
}

static void sum_counts(Vocabulary *vocabulary) {
    double answers = 2, rights = 1;
    for (int item = 0; item < vocabulary->known; item++) {
        answers += vocabulary->answers[item];
        rights += vocabulary->rights[item];
        vocabulary->frequent += vocabulary->answers[item] >= FREQUENT_ANSWERS;
    }
    vocabulary->mean = (float)(rights / answers);
}

/* -1 when memory ran out. */
static int number_concept(Vocabulary *vocabulary, const char *name) {
    int known = names_find(&vocabulary->concepts, name);
    int unseen = known < 0 ? names_add(&vocabulary->unseen_concepts, name) : -1;
    return unseen < 0 ? known : vocabulary->known_concepts + unseen;
}

static bool add_link(Vocabulary *vocabulary, int concept) {
    return concept >= 0 && ARRAY_PUSH(vocabulary->concept, concept);
}

/* The question's concepts have been linked, from `links` on. They stay only for an unseen one. */
static bool add_item(Vocabulary *vocabulary, const char *id, size_t links) {
    int known = id ? names_find(&vocabulary->questions, id) : -1,
        item = vocabulary_items(vocabulary);
    int count = (int)(vocabulary->concept.count - links);
    bool same = known >= 0 && (!count || count == vocabulary_concepts(vocabulary, known).count);
    for (int i = 0; same && i < count; i++)
        same = numbers_hold(vocabulary_concepts(vocabulary, known),
                            vocabulary->concept.items[links + i]);
    if (same) {
        vocabulary->concept.count = links;
        return ARRAY_PUSH(vocabulary->item_of, known);
    }
    char nameless[32] = NAMELESS;
    if (!count && vocabulary->own_concepts)
        snprintf(nameless, sizeof nameless, NAMELESS NAMELESS "%d", item);
    return (count || add_link(vocabulary, number_concept(vocabulary, nameless))) &&
           end_item(vocabulary) && ARRAY_PUSH(vocabulary->item_of, item);
}

bool vocabulary_add_question(Vocabulary *vocabulary, const char *id, const char *const *concepts,
                             int count, Error *error) {
    size_t links = vocabulary->concept.count, items = vocabulary->concept_first.count;
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        ok = add_link(vocabulary, number_concept(vocabulary, concepts[i]));
    if (ok && add_item(vocabulary, id, links))
        return true;
    vocabulary->concept.count = links;
    vocabulary->concept_first.count = items;
    return error_memory(error);
}

static int bucket_of(const char *choice) {
    unsigned sum = 0;
    for (; *choice; choice++)
        sum = 31 * sum + (unsigned char)*choice;
    return (int)(sum % CHOICE_BUCKETS);
}

int vocabulary_find_choice(const Vocabulary *vocabulary, const char *choice) {
    int known = names_find(&vocabulary->log->choices, choice);
    return known >= 0 ? known : vocabulary->log->choices.count + bucket_of(choice);
}

int vocabulary_choice_bucket(const Vocabulary *vocabulary, int choice) {
    const Names *choices = &vocabulary->log->choices;
    return choice < choices->count ? bucket_of(choices->text[choice])
                                   : (choice - choices->count) % CHOICE_BUCKETS;
}

bool vocabulary_match(Vocabulary *vocabulary, const Log *log, Error *error) {
    vocabulary->log = log;
    vocabulary->known = vocabulary->questions.count;
    vocabulary->known_concepts = vocabulary->concepts.count;
    vocabulary->member_first = ARENA_NEW(&vocabulary->storage, int, vocabulary->known_concepts + 1);
    vocabulary->member = ARENA_NEW(&vocabulary->storage, int, vocabulary->concept.count);
    vocabulary->concept_of = ARENA_NEW(&vocabulary->storage, int, log->concepts.count);
    if (!arena_ok(&vocabulary->storage, error))
        return false;
    list_members(vocabulary);
    sum_counts(vocabulary);
    bool ok = true;
    for (int concept = 0; ok && concept < log->concepts.count; concept++)
        ok = (vocabulary->concept_of[concept] =
                  number_concept(vocabulary, log->concepts.text[concept])) >= 0;
    for (int question = 0; ok && question < log->questions.count; question++) {
        Numbers concepts = log_concepts(log, question);
        size_t links = vocabulary->concept.count;
        for (int i = 0; ok && i < concepts.count; i++)
            ok = add_link(vocabulary, vocabulary->concept_of[concepts.at[i]]);
        ok = ok && add_item(vocabulary, log->questions.text[question], links);
    }
    return ok || error_memory(error);
}

void vocabulary_free(Vocabulary *vocabulary) {
    names_free(&vocabulary->questions);
    names_free(&vocabulary->concepts);
    names_free(&vocabulary->unseen_concepts);
    free(vocabulary->concept_first.items);
    free(vocabulary->concept.items);
    free(vocabulary->item_of.items);
    arena_free(&vocabulary->storage);
    *vocabulary = (Vocabulary){0};
}

const char *vocabulary_concept_name(const Vocabulary *vocabulary, int concept) {
    const char *name = vocabulary->concepts.text[concept];
    return name + (*name == *NAMELESS);
}

float vocabulary_baseline(const Vocabulary *vocabulary, int item) {
    if (item >= vocabulary->known)
        return vocabulary->mean;
    return ((float)vocabulary->rights[item] + vocabulary->mean) /
           (float)(vocabulary->answers[item] + 1);
}

bool vocabulary_share_concept(const Vocabulary *vocabulary, int item, int other) {
    Numbers concepts = vocabulary_concepts(vocabulary, item);
    for (int i = 0; i < concepts.count; i++)
        if (numbers_hold(vocabulary_concepts(vocabulary, other), concepts.at[i]))
            return true;
    return false;
}
