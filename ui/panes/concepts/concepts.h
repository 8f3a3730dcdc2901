/* The Concepts pane's state, for the files in this folder. An "item" is a concept or a question. */
#pragma once

#include "insight/clusters/clusters.h"
#include "insight/clusters/map.h"
#include "insight/clusters/similarity.h"
#include "ui/derived.h"
#include "ui/panes/describe.h"
#include "ui/widgets/list.h"

enum { PART_MEMBERS, PART_MAP, PART_CLUSTERS, PART_NEIGHBOURS, PART_RELATED, PART_COUNT };
enum { MOST_NEIGHBOURS = 20 };

typedef struct {
    DerivedResult head;
    Similarity similarity;
} SimilarityResult;

typedef struct {
    DerivedResult head;
    Clusters clusters;
} Clustered;

typedef struct {
    DerivedResult head;
    MapPoint *points;
} Mapped;

/* What lies around one item. */
typedef struct {
    DerivedResult head;
    int item, neighbour_count, related_count;
    Neighbour neighbours[MOST_NEIGHBOURS];
    const int *related;     /* a concept's questions, or a question's concepts */
    const float *attention; /* beside `related`, for a model that has it */
} Neighbourhood;

/* The concepts' or the questions' side of the pane. */
typedef struct {
    Subject subject;
    int k; /* 0: as many as the answers bear out */
    MapMethod method;
    int selected; /* an item, or -1 */
    Derived measured, clustered, mapped, surroundings;
    int zoom;        /* doublings */
    MapPoint corner; /* the point at the top left of the view */
} MapState;

typedef struct {
    App *app;
    MapState sides[2], *side;
    Buffer target; /* the id of an item to select once the log has come */
    int focus;
    List lists[PART_COUNT];
    Rect areas[PART_COUNT], plot;
    ARRAY(int) owners; /* by cell of the plot: 1 + the item whose point or label is there, or 0 */
} ConceptsPane;

/* map_state.c */
enum { NEW_CLUSTERS = 1, NEW_SURROUNDINGS = 2 };
unsigned map_state_update(App *app, MapState *side); /* returns what has changed */
const Names *map_state_items(const MapState *side, const Log *log);
void map_state_add_label(const MapState *side, const Log *log, int item, Buffer *out);
void map_state_free(MapState *side);

/* map_view.c */
void map_view_draw(ConceptsPane *pane, Rect area);
bool map_view_key(ConceptsPane *pane, const Key *key);
void map_view_zoom(MapState *side, int step);

/* lists.c */
void lists_bind_clusters(ConceptsPane *pane);
void lists_bind_surroundings(ConceptsPane *pane);
void lists_draw(ConceptsPane *pane);
void lists_select(ConceptsPane *pane, int item); /* in the side, and so in every list */
char cluster_symbol(int cluster);
