/* The Concepts pane's views. */
#include "cli/insight/view.h"

#include <math.h>
#include <string.h>

/* A dataset without concepts has only questions to compare. */
static Subject subject_of(const View *view) {
    bool questions = call_flag(view->call, "questions") || !view->log.concepts.count;
    return questions ? SUBJECT_QUESTIONS : SUBJECT_CONCEPTS;
}

static bool measure(View *view, bool resample, Similarity *similarity, Error *error) {
    return similarity_measure(&view->insight, subject_of(view), resample, &view->arena, similarity,
                              cli_progress(), error);
}

/* With a map, unless `method` is NULL. */
static bool list_clusters(View *view, const MapMethod *method, Error *error) {
    int k = 0;
    Similarity similarity;
    Clusters clusters;
    MapPoint *points = NULL;
    if (!call_integer(view->call, "k", 1, MOST_CLUSTERS, &k, error) ||
        !measure(view, true, &similarity, error) ||
        !clusters_find(&similarity, k, &view->arena, &clusters, cli_progress(), error) ||
        (method &&
         !map_project(similarity.vectors, *method, &view->arena, &points, cli_progress(), error)) ||
        !view_output(view, TABLE_TEXT, error))
        return false;
    if (!clusters.count)
        cli_note("%s", clusters_none_found(subject_of(view)));
    else if (!isnan(clusters.silhouette))
        cli_note(_("%d clusters, with a silhouette of %.2f"), clusters.count, clusters.silhouette);
    tables_clusters(view->table, &view->log, subject_of(view), &clusters, points);
    return true;
}

static bool show_clusters(View *view, Error *error) {
    return list_clusters(view, NULL, error);
}

static bool show_map(View *view, Error *error) {
    const char *name = call_text(view->call, "method", "tsne");
    MapMethod method = strcmp(name, "pca") != 0 ? MAP_TSNE : MAP_PCA;
    if (method == MAP_TSNE && strcmp(name, "tsne") != 0)
        return error_usage(error, _("--method takes tsne or pca, not '%s'"), name);
    return list_clusters(view, &method, error);
}

static bool show_neighbours(View *view, Error *error) {
    enum { MOST_NEIGHBOURS = 1000 };
    Neighbour neighbours[MOST_NEIGHBOURS];
    Subject subject = subject_of(view);
    const Column columns[] = {{subject_key(subject), 0}, {"similarity", 4}};
    const char *name = view->call->operands[1];
    Similarity similarity;
    int most = 10, index;
    if (!call_integer(view->call, "top", 1, MOST_NEIGHBOURS, &most, error) ||
        !(subject == SUBJECT_QUESTIONS ? view_find_question(view, name, &index, error)
                                       : view_find_concept(view, name, &index, error)) ||
        !measure(view, false, &similarity, error) || !VIEW_TABLE(view, columns, error))
        return false;
    int count = similarity_neighbours(&similarity, index, neighbours, most);
    if (!count)
        cli_note(_("The answers do not show that anything goes with '%s'."), name);
    for (int i = 0; i < count; i++) {
        cell_name(view->table, subject_names(&view->log, subject), neighbours[i].index);
        table_real(view->table, neighbours[i].similarity);
    }
    return true;
}

static bool show_questions(View *view, Error *error) {
    static const Column COLUMNS[] = {
        {"question", 0}, {"answers", 0}, {"right", 0}, {"attention", 4}, {"text", 0}};
    int concept;
    if (!view_find_concept(view, view->call->operands[1], &concept, error))
        return false;
    RelatedQuestions related = similarity_questions_of(&view->insight, concept, &view->arena);
    if (!arena_ok(&view->arena, error) || !VIEW_TABLE(view, COLUMNS, error))
        return false;
    for (int i = 0; i < related.count; i++) {
        int question = related.questions[i];
        cell_name(view->table, &view->log.questions, question);
        table_integer(view->table, view->insight.answers[question]);
        table_integer(view->table, view->insight.right[question]);
        table_real(view->table, related.attention ? related.attention[i] : NAN);
        table_text(view->table, view->log.question_text[question]);
    }
    return true;
}

static bool clusters(Call *call, Error *error) {
    return view_run(call, NULL, show_clusters, error);
}

static bool map(Call *call, Error *error) {
    return view_run(call, NULL, show_map, error);
}

static bool neighbours(Call *call, Error *error) {
    return view_run(call, NULL, show_neighbours, error);
}

static bool questions(Call *call, Error *error) {
    return view_run(call, NULL, show_questions, error);
}

// clang-format off
#define OPTION_QUESTIONS {"questions", NULL, N_("compare questions instead of concepts")}
#define OPTION_K {"k", "N", N_("how many clusters (default: as many as the answers bear out)")}
// clang-format on

const Verb CONCEPTS_CLUSTERS_VERB = {
    "concepts clusters",
    "DATASET",
    N_("cluster the concepts or the questions"),
    "concepts clusters grade5 --questions --k 5",
    (const Option[]){OPTION_QUESTIONS, OPTION_K, OPTIONS_VIEW, {0}},
    clusters,
};

const Verb CONCEPTS_MAP_VERB = {
    "concepts map",
    "DATASET",
    N_("place the concepts or the questions on a two-dimensional map"),
    "concepts map grade5 --questions --output map.csv",
    (const Option[]){OPTION_QUESTIONS,
                     {"method", "NAME", N_("tsne or pca (tsne)")},
                     OPTION_K,
                     OPTIONS_VIEW,
                     {0}},
    map,
};

const Verb CONCEPTS_NEIGHBOURS_VERB = {
    "concepts neighbours",
    "DATASET CONCEPT",
    N_("list the concepts or questions nearest to one"),
    "concepts neighbours grade5 Fractions",
    (const Option[]){
        OPTION_QUESTIONS, {"top", "N", N_("how many to list (10)")}, OPTIONS_VIEW, {0}},
    neighbours,
};

const Verb CONCEPTS_QUESTIONS_VERB = {
    "concepts questions",
    "DATASET CONCEPT",
    N_("list a concept's questions, with their attention weights"),
    "concepts questions grade5 Fractions",
    (const Option[]){OPTIONS_VIEW, {0}},
    questions,
};
