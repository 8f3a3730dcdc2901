/* The Data pane's state, and what its files call in each other. */
#pragma once

#include "app/edits.h"
#include "data/statistics.h"
#include "formats/export/listing.h"
#include "ui/derived.h"
#include "ui/panes/data/import.h"
#include "ui/widgets/list.h"
#include "ui/widgets/text_view.h"

#include <limits.h>

typedef enum {
    VIEW_OVERVIEW,
    VIEW_RESPONSES,
    VIEW_QUESTIONS,
    VIEW_TESTS,
    VIEW_STUDENTS,
    VIEW_COUNT
} DataView;
enum { PART_DATASETS, PART_REPORT, PART_CONCEPTS, PART_COUNT };

typedef struct DataPane DataPane;

typedef struct {
    List list;
    DataPane *pane;
    const Table *table; /* a listing */
    ListColumn columns[LISTING_COLUMNS];
    int shown[LISTING_COLUMNS]; /* the table's column for each of the list's */
} ResponseList;

/* What the open prompt or question is about. */
typedef struct {
    int64_t dataset;
    const char *subject; /* a question, test or concept */
    TextEdit *edit;
    int student; /* their stored number, or -1 */
    int64_t response, change;
    const char **ids; /* of the students being picked from */
    Arena storage;
} OpenEdit;

typedef struct {
    int64_t dataset, change;
} OwnChange;

/* The import being set up. It outlasts its dialog, which opens again if the import fails. */
typedef struct {
    char file[PATH_MAX];
    ImportForm form;
    Derived preview;
    Task *importing;
    ResponseList sample;
    List grid;
    bool previewed; /* a preview has been shown */
    Error failure;  /* of the import itself */
    bool confirmed;
} Setup;

struct DataPane {
    App *app;
    DataView view;

    Arena listed;
    Dataset *datasets;
    int dataset_count;
    Dataset current; /* its id is 0 for none */
    List dataset_list;
    TextView report;
    Rect parts[PART_COUNT];
    int focus;

    const Log *log;        /* what `statistics` are of */
    Statistics statistics; /* of `counts` */
    Derived counts;
    List concept_list, question_list, test_list, student_list;
    ListColumn question_columns[7];
    int question_shown[7]; /* what each of those columns is */

    Input words;
    bool typing;
    Derived found;
    ResponseList responses;

    OpenEdit editing;
    ARRAY(OwnChange) own_changes; /* made here, so u undoes them without asking */

    Setup setup;
};

/* overview.c */
void overview_list_datasets(App *app, DataPane *pane);
void overview_count(App *app, DataPane *pane);
void overview_draw(App *app, DataPane *pane, Rect area);
bool overview_key(App *app, DataPane *pane, const Key *key);
void overview_free(DataPane *pane);

/* questions.c */
void questions_show(DataPane *pane);
void questions_add_concepts(const Log *log, int question, Buffer *out);

/* rosters.c: the lists of tests and of students. */
void rosters_show(DataPane *pane);

/* response_list.c. The table must stay until the next is shown. */
void response_list_show(ResponseList *view, DataPane *pane, const Table *table);
const char *response_list_text(const ResponseList *view, int row, int column);

/* responses.c */
void responses_search(App *app, DataPane *pane);
void responses_draw(App *app, DataPane *pane, Rect area);
bool responses_key(App *app, DataPane *pane, const Key *key);
void responses_free(DataPane *pane);

/* NULL when no response is selected. */
const Response *responses_selected(const DataPane *pane);
const char *responses_selected_text(const DataPane *pane, int listing_column);

/* edits.c. After an edit, shows and remembers what was done. Returns `ok`. */
bool edits_report(App *app, DataPane *pane, bool ok, const EditResult *done);

/* Frees the room of what a killed import, or an undone one, has left. */
void edits_sweep(App *app);

/* Undoes the last change that was made here, unless someone else has made one since. */
bool edits_undo_own(App *app, DataPane *pane, EditResult *done, Error *error);

/* Starts `editing` afresh, and checks that its dataset is still the current one. */
void edits_open(DataPane *pane, const char *subject);
bool edits_still_current(const DataPane *pane, Error *error);

/* Actions, in edits.c, student_edits.c, test_form.c and exporting.c. */
void ask_mark(App *app, void *self);
void ask_new_mark(App *app, void *self);
void ask_concepts(App *app, void *self);
void ask_key(App *app, void *self);
void ask_full_marks(App *app, void *self);
void ask_wording(App *app, void *self);
void ask_concept_name(App *app, void *self);
void ask_strand(App *app, void *self);
void ask_test_name(App *app, void *self);
void ask_test_date(App *app, void *self);
void ask_remove_test(App *app, void *self);
void ask_undo(App *app, void *self);
void ask_class(App *app, void *self);
void ask_merge(App *app, void *self);
void ask_forget(App *app, void *self);
void ask_delete(App *app, void *self);
void ask_new_test(App *app, void *self);
void ask_marks(App *app, void *self);
void edit_export(App *app, void *self);

/* grid.c: typing the marks of a test. */
void grid_open(App *app, DataPane *pane, const char *dataset, const char *test);

/* import_dialog.c */
void setup_begin(App *app, void *self);
void setup_free(Setup *setup);
