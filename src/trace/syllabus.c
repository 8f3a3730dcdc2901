#include "trace/syllabus.h"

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

static bool end_item(Syllabus *syllabus) {
    return ARRAY_PUSH(syllabus->concept_first, (int)syllabus->concept.count);
}

static bool link_concept(Syllabus *syllabus, const char *name) {
    int concept = name ? names_add(&syllabus->concepts, name) : -1;
    return concept >= 0 && ARRAY_PUSH(syllabus->concept, concept);
}

static bool learn_question(Syllabus *syllabus, const Log *log, Count count) {
    const char *id = log->questions.text[count.question];
    int item = names_add(&syllabus->questions, id);
    if (item < 0)
        return false;
    syllabus->answers[item] = count.answers;
    syllabus->rights[item] = count.rights;
    Numbers concepts = log_concepts(log, count.question);
    for (int i = 0; i < concepts.count; i++)
        if (!link_concept(syllabus, log->concepts.text[concepts.at[i]]))
            return false;
    if (!concepts.count &&
        !link_concept(syllabus, syllabus->own_concepts
                                    ? arena_printf(&syllabus->storage, NAMELESS "%s", id)
                                    : NAMELESS))
        return false;
    return end_item(syllabus);
}

static int commonest_first(const void *a, const void *b) {
    const Count *x = a, *y = b;
    return x->answers != y->answers ? y->answers - x->answers : x->question - y->question;
}

bool syllabus_learn(Syllabus *syllabus, const Log *log, const Inquiry *students, int count,
                    int counted, Error *error) {
    int questions = log->questions.count;
    Count *counts = ARENA_NEW(&syllabus->storage, Count, questions);
    syllabus->answers = ARENA_NEW(&syllabus->storage, int, questions);
    syllabus->rights = ARENA_NEW(&syllabus->storage, int, questions);
    if (!arena_ok(&syllabus->storage, error))
        return false;
    for (int student = 0; student < count; student++) {
        History history = students[student].history;
        for (int i = 0; i < history.count; i++) {
            Count *own = &counts[history.question[i]];
            own->question = history.question[i];
            own->met = true;
            own->answers += student < counted;
            own->rights += student < counted && history.correct[i];
        }
    }
    qsort(counts, questions, sizeof *counts, commonest_first);
    bool ok = end_item(syllabus);
    for (int i = 0; ok && i < questions; i++)
        ok = !counts[i].met || learn_question(syllabus, log, counts[i]);
    return ok ? syllabus_match(syllabus, log, error) : error_memory(error);
}

static void list_members(Syllabus *syllabus) {
    int *first = syllabus->member_first;
    for (size_t i = 0; i < syllabus->concept.count; i++)
        first[syllabus->concept.items[i]]++;
    for (int concept = 0; concept < syllabus->known_concepts; concept++)
        first[concept + 1] += first[concept];
    for (int item = syllabus->known; item--;) {
        Numbers concepts = syllabus_concepts(syllabus, item);
        for (int i = 0; i < concepts.count; i++)
            syllabus->member[--first[concepts.at[i]]] = item;
    }
}

static void sum_counts(Syllabus *syllabus) {
    double answers = 2, rights = 1;
    for (int item = 0; item < syllabus->known; item++) {
        answers += syllabus->answers[item];
        rights += syllabus->rights[item];
        syllabus->frequent += syllabus->answers[item] >= FREQUENT_ANSWERS;
    }
    syllabus->mean = (float)(rights / answers);
}

static bool has_concepts(const Syllabus *syllabus, int item, Numbers concepts) {
    Numbers own = syllabus_concepts(syllabus, item);
    for (int i = 0; i < concepts.count; i++)
        if (!numbers_hold(own, syllabus->concept_of[concepts.at[i]]))
            return false;
    return !concepts.count || concepts.count == own.count;
}

bool syllabus_add_question(Syllabus *syllabus, const int *concepts, int count, Error *error) {
    int item = syllabus_items(syllabus);
    size_t links = syllabus->concept.count;
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        ok = ARRAY_PUSH(syllabus->concept, syllabus->concept_of[concepts[i]]);
    if (!count) {
        int shared = names_find(&syllabus->concepts, NAMELESS);
        int unseen = syllabus->known_concepts + syllabus->log->concepts.count +
                     (syllabus->own_concepts ? item : 0);
        ok = ARRAY_PUSH(syllabus->concept, shared >= 0 ? shared : unseen);
    }
    if (ok && end_item(syllabus) && ARRAY_PUSH(syllabus->item_of, item))
        return true;
    syllabus->concept.count = links;
    syllabus->concept_first.count = item + 1;
    return error_memory(error);
}

bool syllabus_match(Syllabus *syllabus, const Log *log, Error *error) {
    syllabus->log = log;
    syllabus->known = syllabus->questions.count;
    syllabus->known_concepts = syllabus->concepts.count;
    syllabus->member_first = ARENA_NEW(&syllabus->storage, int, syllabus->known_concepts + 1);
    syllabus->member = ARENA_NEW(&syllabus->storage, int, syllabus->concept.count);
    syllabus->concept_of = ARENA_NEW(&syllabus->storage, int, log->concepts.count);
    if (!arena_ok(&syllabus->storage, error))
        return false;
    list_members(syllabus);
    sum_counts(syllabus);
    for (int concept = 0; concept < log->concepts.count; concept++) {
        int known = names_find(&syllabus->concepts, log->concepts.text[concept]);
        syllabus->concept_of[concept] = known >= 0 ? known : syllabus->known_concepts + concept;
    }
    bool ok = true;
    for (int question = 0; ok && question < log->questions.count; question++) {
        int item = names_find(&syllabus->questions, log->questions.text[question]);
        Numbers concepts = log_concepts(log, question);
        if (item >= 0 && has_concepts(syllabus, item, concepts))
            ok = ARRAY_PUSH(syllabus->item_of, item) || error_memory(error);
        else
            ok = syllabus_add_question(syllabus, concepts.at, concepts.count, error);
    }
    return ok;
}

void syllabus_free(Syllabus *syllabus) {
    names_free(&syllabus->questions);
    names_free(&syllabus->concepts);
    free(syllabus->concept_first.items);
    free(syllabus->concept.items);
    free(syllabus->item_of.items);
    arena_free(&syllabus->storage);
    *syllabus = (Syllabus){0};
}

float syllabus_baseline(const Syllabus *syllabus, int item) {
    if (item >= syllabus->known)
        return syllabus->mean;
    return ((float)syllabus->rights[item] + syllabus->mean) / (float)(syllabus->answers[item] + 1);
}

bool syllabus_share_concept(const Syllabus *syllabus, int item, int other) {
    Numbers concepts = syllabus_concepts(syllabus, item);
    for (int i = 0; i < concepts.count; i++)
        if (numbers_hold(syllabus_concepts(syllabus, other), concepts.at[i]))
            return true;
    return false;
}
