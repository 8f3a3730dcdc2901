/* The Class pane's state, for the files in this folder. */
#pragma once

#include "insight/class/items.h"
#include "insight/class/summary.h"
#include "ui/derived.h"
#include "ui/panes/describe.h"
#include "ui/widgets/list.h"

enum { VIEW_HEAT_MAP, VIEW_CONCEPTS, VIEW_ALERTS, VIEW_GROUPS, VIEW_QUESTIONS, VIEW_COUNT };

/* The heat map's columns; a concept's is its place in Overview.columns. */
enum { COLUMN_NAME = -3, COLUMN_ANSWERS = -2, COLUMN_OVERALL = -1 };

/* The request of these two is the class's name, or NULL for everyone. */
typedef struct {
    DerivedResult head;
    const ClassMastery *mastery;
    ClassSummary summary;
    ConceptSummary *columns; /* weakest first, but those that few students have met come last */
    bool sparse;             /* most cells are empty */
} Overview;

typedef struct {
    DerivedResult head;
    ItemAnalysis analysis;
} Items;

typedef struct {
    ListColumn columns[3];
    int cursor, first; /* the selected column, and the first concept on screen */
    int sorted_by;     /* a column */
    Rect header;
    int cells_x, cell_width, shown; /* where the answers column starts; concepts on screen */
} HeatMap;

typedef struct {
    App *app;
    Derived mastery, overview, items;
    const char *class_name;
    int64_t dataset;
    Arena kept; /* every class name chosen so far, since requests and exports point at them */

    int view;
    List lists[VIEW_COUNT];
    Rect areas[VIEW_COUNT], tabs[VIEW_COUNT];
    HeatMap heat;
    ListColumn alert_columns[5], question_columns[7];
    bool only_flagged;
    int open_group; /* whose members a dialog offers; -1 once the groups have changed */
} ClassPane;

/* pane.c: `concept` may be -1. */
void class_open_student(ClassPane *pane, int student, int concept);

/* heat_map.c */
bool heat_map_arrange(Overview *overview, Error *error); /* in the task */
void heat_map_bind(ClassPane *pane);
void heat_map_draw(ClassPane *pane, Rect area);
bool heat_map_key(ClassPane *pane, const Key *key);
void heat_map_sort_by_concept(ClassPane *pane, int concept);

/* needs.c: the concepts, alerts and groups. */
void needs_bind(ClassPane *pane);
void needs_draw(ClassPane *pane, int view, Rect area);
void needs_open(ClassPane *pane);

/* questions.c */
void questions_bind(ClassPane *pane);
void questions_draw(ClassPane *pane, Rect area);
