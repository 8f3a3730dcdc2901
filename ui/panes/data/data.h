/* The Data pane's state, and what its files call in each other. */
#pragma once

#include "data/statistics.h"
#include "formats/export/listing.h"
#include "ui/panes/data/import.h"
#include "ui/widgets/list.h"
#include "ui/widgets/text_view.h"

#include <limits.h>

typedef enum { VIEW_OVERVIEW, VIEW_RESPONSES, VIEW_QUESTIONS, VIEW_COUNT } DataView;
enum { PART_DATASETS, PART_REPORT, PART_CONCEPTS, PART_COUNT };

typedef struct DataPane DataPane;

typedef struct {
    List list;
    DataPane *pane;
    const Table *table; /* a listing */
    ListColumn columns[LISTING_COLUMNS];
    int shown[LISTING_COLUMNS]; /* the table's column for each of the list's */
} ResponseList;

/* How things stood before a change: a response, or else a question's concepts. */
typedef struct {
    int64_t dataset;
    Response response;
    const char *question, *concepts;
    bool predicted;
} Undo;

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

    const Log *log; /* held; what `statistics` are of */
    Statistics statistics;
    Task *counting;
    List concept_list, question_list;
    ListColumn question_columns[5];

    Input words;
    bool typing;
    struct Found *found;
    Task *searching;
    ResponseList responses;

    Undo editing;               /* what the open prompt will change */
    const char *doomed_student; /* whom the open question is about removing */
    ARRAY(Undo) undos;
    Arena undo_texts;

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

/* edits.c: actions. */
void edit_mark(App *app, void *self);
void edit_concepts(App *app, void *self);
void edit_undo(App *app, void *self);
void edit_forget(App *app, void *self);
void edit_delete(App *app, void *self);
void edit_export(App *app, void *self);

/* import_dialog.c */
void setup_begin(App *app, void *self);
void setup_free(Setup *setup);
