/* What the Concepts pane computes. Clusters, the map and neighbours all rest on one Similarity. */
#include "ui/panes/concepts/concepts.h"

static const Similarity *similarity_under(const DerivedResult *result) {
    return &((const SimilarityResult *)result->basis)->similarity;
}

static bool measure(void *result, Progress *progress, Error *error) {
    SimilarityResult *measured = result;
    DerivedResult *head = &measured->head;
    return similarity_measure(&head->insight, *(const Subject *)head->request, true, &head->arena,
                              &measured->similarity, progress, error);
}

static bool cluster(void *result, Progress *progress, Error *error) {
    Clustered *clustered = result;
    DerivedResult *head = &clustered->head;
    return clusters_find(similarity_under(head), *(const int *)head->request, &head->arena,
                         &clustered->clusters, progress, error);
}

static bool project(void *result, Progress *progress, Error *error) {
    Mapped *mapped = result;
    DerivedResult *head = &mapped->head;
    return map_project(similarity_under(head)->vectors, *(const MapMethod *)head->request,
                       &head->arena, &mapped->points, progress, error);
}

static bool look_around(void *result, Progress *progress UNUSED, Error *error) {
    Neighbourhood *around = result;
    const DerivedResult *basis = around->head.basis;
    around->item = *(const int *)around->head.request;
    around->neighbour_count = similarity_neighbours(similarity_under(result), around->item,
                                                    around->neighbours, MOST_NEIGHBOURS);
    if (*(const Subject *)basis->request == SUBJECT_CONCEPTS) {
        RelatedQuestions related =
            similarity_questions_of(&basis->insight, around->item, &around->head.arena);
        around->related = related.questions;
        around->related_count = related.count;
        around->attention = related.attention;
    } else {
        const int *first = basis->log->concept_first + around->item;
        around->related = basis->log->concept + first[0];
        around->related_count = first[1] - first[0];
    }
    return arena_ok(&around->head.arena, error);
}

unsigned map_state_update(App *app, MapState *side) {
    // clang-format off
    static const DerivedType
        MEASURE = {N_("Measuring similarity"), DERIVED_FROM_MODEL, sizeof(SimilarityResult), sizeof(Subject),
                   .work = measure},
        CLUSTER = {N_("Finding clusters"), DERIVED_FROM_BASIS, sizeof(Clustered), sizeof(int),
                   .work = cluster},
        PROJECT = {N_("Drawing the map"), DERIVED_FROM_BASIS, sizeof(Mapped), sizeof(MapMethod),
                   .work = project},
        LOOK = {N_("Finding neighbours"), DERIVED_FROM_BASIS, sizeof(Neighbourhood), sizeof(int),
                look_around, .brief = true};
    // clang-format on
    derived_update(app, &side->measured, &MEASURE, NULL, &side->subject);
    void *basis = side->measured.shown;
    bool clustered = derived_update(app, &side->clustered, &CLUSTER, basis, &side->k);
    derived_update(app, &side->mapped, &PROJECT, basis, &side->method);
    const Clustered *now = side->clustered.shown;
    if (side->selected < 0 && now && now->clusters.member_count)
        side->selected = now->clusters.members[0];
    bool looked = derived_update(app, &side->surroundings, &LOOK, side->selected < 0 ? NULL : basis,
                                 &side->selected);
    return (clustered ? NEW_CLUSTERS : 0) | (looked ? NEW_SURROUNDINGS : 0);
}

const Names *map_state_items(const MapState *side, const Log *log) {
    return side->subject == SUBJECT_CONCEPTS ? &log->concepts : &log->questions;
}

void map_state_add_label(const MapState *side, const Log *log, int item, Buffer *out) {
    if (side->subject == SUBJECT_CONCEPTS)
        buffer_add_text(out, log->concepts.text[item]);
    else
        add_question_label(log, item, out);
}

void map_state_free(MapState *side) {
    derived_free(&side->surroundings);
    derived_free(&side->mapped);
    derived_free(&side->clustered);
    derived_free(&side->measured);
}
