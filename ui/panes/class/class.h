/* The Class pane's state, for the files in this folder. */
#pragma once

#include "insight/class/groups.h"
#include "insight/class/items.h"
#include "insight/class/summary.h"
#include "ui/panes/describe.h"
#include "ui/panes/measured.h"
#include "ui/panes/outputs.h"
#include "ui/widgets/list.h"

#include <stddef.h>

/* In the order of a teacher's week. */
enum {
    VIEW_RESULTS,
    VIEW_LESSON,
    VIEW_ALERTS,
    VIEW_GROUPS,
    VIEW_PROGRESS,
    VIEW_HEAT_MAP,
    VIEW_COUNT
};

/* What the pane computes in the background. steps.c says what each rests on. */
typedef enum {
    STEP_NONE,
    STEP_TESTS,
    STEP_RESULTS,
    STEP_ALERTS,
    STEP_MEASURED,
    STEP_QUESTIONS,
    STEP_LESSON,
    STEP_MASTERY,
    STEP_OVERVIEW,
    STEP_CURVES,
    STEP_TODAY,
    STEP_COUNT,
} ClassStep;

/* What the user has chosen. A step's request is as much of its start as concerns that step. */
typedef struct {
    const char *class_name; /* NULL for everyone */
    const char *test_name;  /* NULL for the latest */
    int every_question;     /* the lesson is not of one test */
    int every_alert;
} ClassChoice;

#define CHOICE_OF_CLASS offsetof(ClassChoice, test_name)

static inline const ClassChoice *choice_of(const void *result) {
    return ((const DerivedResult *)result)->request;
}

typedef struct {
    DerivedResult head;
    TestResults tests;
} MarkedTests;

typedef struct {
    DerivedResult head;
    ClassMastery mastery;
} MeasuredMastery;

typedef struct {
    DerivedResult head;
    const ClassMastery *mastery;
    ClassSummary summary;
    NeedGroups groups;
    ConceptSummary *columns; /* weakest first, but those that few students have met come last */
    bool sparse;             /* most cells are empty */
} Overview;

/* The heat map's columns; a concept's is its place in Overview.columns. */
enum { COLUMN_NAME = -3, COLUMN_ANSWERS = -2, COLUMN_OVERALL = -1 };

typedef struct {
    int cursor, first; /* the selected column, and the first concept on screen */
    int sorted_by;     /* a column */
    Rect header;
    int cells_x, cell_width, shown; /* where the answers column starts; concepts on screen */
} HeatMap;

enum { MOST_VIEW_COLUMNS = 10 };

typedef struct {
    App *app;
    Derived steps[STEP_COUNT];
    ClassChoice choice;
    int64_t dataset;
    int test_count;
    bool chosen_early;  /* a view or a test, while the dataset is still loading */
    Arena kept;         /* every name chosen so far, since requests and exports point at them */
    const char *sought; /* the id of a question, or a concept, for the view to select */

    int view;
    List lists[VIEW_COUNT];
    ListColumn columns[VIEW_COUNT][MOST_VIEW_COLUMNS];
    Rect areas[VIEW_COUNT], tabs[VIEW_COUNT];
    List classes; /* side by side, above the results */
    ListColumn class_columns[MOST_VIEW_COLUMNS + BAND_COUNT];
    HeatMap heat;
    bool only_flagged, curves_of_mastery;
    int open_group;      /* whose members a dialog offers; -1 once the groups have changed */
    const char *rekeyed; /* the question whose key a dialog asks for */
    int64_t key_change;  /* the latest, to be undone; or 0 */
} ClassPane;

typedef struct {
    const char *name; /* N_() */
    ClassStep step;   /* what it shows */
    OutputKind output;
    void (*bind)(ClassPane *pane); /* whenever the step's result has changed, also to NULL */
    void (*draw)(ClassPane *pane, Rect area);
    void (*open)(ClassPane *pane, int row);
} ClassView;

extern const ClassView RESULTS_VIEW, LESSON_VIEW, ALERTS_VIEW, GROUPS_VIEW, PROGRESS_VIEW,
    HEAT_MAP_VIEW;
extern const ClassView *const CLASS_VIEWS[VIEW_COUNT];

/* steps.c */
extern const DerivedType RESULTS_TYPE, ALERTS_TYPE, QUESTIONS_TYPE, LESSON_TYPE;
void steps_update(ClassPane *pane, ClassStep step);
bool steps_draw_until_shown(const ClassPane *pane, ClassStep step, Rect area);

/* The chosen test's number, or -1 when the class has sat none. */
int steps_chosen_test(const TestResults *tests, const ClassChoice *choice);

/* pane.c: `concept` may be -1. */
void class_open_student(ClassPane *pane, const Log *log, int student, int concept);

/* choices.c: the class and the test. */
const TestResults *choices_tests(const ClassPane *pane); /* NULL until they have come */
void choices_pick_class(App *app, void *self);
void choices_pick_test(App *app, void *self);
void choices_step_test(ClassPane *pane, int direction);

/* rekey.c: both suit an action table. */
void rekey(App *app, void *self);
void rekey_undo(App *app, void *self);

/* The selected question of the lesson or the alerts, or -1; and its likely key, or -1. */
int lesson_question(const ClassPane *pane, int *likely_key);
int alerts_question(const ClassPane *pane, int *likely_key);

/* heat_map.c */
bool heat_map_arrange(Overview *overview, Error *error); /* in the task */
bool heat_map_key(ClassPane *pane, const Key *key);
void heat_map_sort_by_concept(ClassPane *pane, int concept);

static inline const Overview *overview_of(const void *pane) {
    return ((const ClassPane *)pane)->steps[STEP_OVERVIEW].shown;
}
