/* The Concepts pane's state, for the files in this folder. An "item" is a concept or a question. */
#pragma once

#include "insight/clusters.h"
#include "insight/map.h"
#include "insight/similarity.h"
#include "ui/derived.h"
#include "ui/panes/describe.h"
#include "ui/widgets/list.h"

enum { PART_MEMBERS, PART_MAP, PART_CLUSTERS, PART_NEIGHBOURS, PART_RELATED, PART_COUNT };
enum { MOST_NEIGHBOURS = 20 };

typedef struct {
    Findings head;
    Similarity similarity;
} Measured;

typedef struct {
    Findings head;
    Clusters clusters;
} Clustered;

typedef struct {
    Findings head;
    MapPoint *points;
} Mapped;

/* What lies around one item. */
typedef struct {
    Findings head;
    int item, neighbour_count, related_count;
    Neighbour neighbours[MOST_NEIGHBOURS];
    const int *related;   /* a concept's questions, or a question's concepts */
    Attention *attention; /* beside `related`, for a model that has it */
} Surroundings;

/* The concepts' or the questions' side of the pane. */
typedef struct {
    Subject subject;
    int k; /* 0: chosen by silhouette */
    MapMethod method;
    int selected; /* an item, or -1 */
    Derived measured, clustered, mapped, surroundings;
    int zoom;        /* doublings */
    MapPoint corner; /* the point at the top left of the view */
} Atlas;

typedef struct {
    App *app;
    Atlas atlases[2], *atlas;
    Buffer target; /* the id of an item to select once the log has come */
    int focus;
    List lists[PART_COUNT];
    Rect areas[PART_COUNT], plot;
    ARRAY(int) owners; /* by cell of the plot: 1 + the item whose point or label is there, or 0 */
} ConceptsPane;

/* atlas.c */
enum { NEW_CLUSTERS = 1, NEW_SURROUNDINGS = 2 };
unsigned atlas_update(App *app, Atlas *atlas); /* returns what has changed */
const Names *atlas_items(const Atlas *atlas, const Log *log);
void atlas_add_label(const Atlas *atlas, const Log *log, int item, Buffer *out);
void atlas_free(Atlas *atlas);

/* map_view.c */
void map_view_draw(ConceptsPane *pane, Rect area);
bool map_view_key(ConceptsPane *pane, const Key *key);
void map_view_zoom(Atlas *atlas, int step);

/* lists.c */
void lists_bind_clusters(ConceptsPane *pane);
void lists_bind_surroundings(ConceptsPane *pane);
void lists_draw(ConceptsPane *pane);
void lists_select(ConceptsPane *pane, int item); /* in the atlas, and so in every list */
char cluster_symbol(int cluster);
