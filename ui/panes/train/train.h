/* The Train pane's state, and what its files ask of each other. */
#pragma once

#include "app/training.h"
#include "research/selection.h"
#include "ui/pane.h"
#include "ui/panes/train/queue.h"
#include "ui/panes/train/study.h"
#include "ui/widgets/text_view.h"

#include <limits.h>

typedef enum {
    VIEW_CURVES,
    VIEW_ROC,
    VIEW_SLICES,
    VIEW_HORIZON,
    VIEW_COMPARISON,
    VIEW_MEANS,
    VIEW_MODELS,
    VIEW_DETAILS,
    VIEW_COUNT,
} TrainView;

enum { MOST_OVERLAID = 6, RESULT_COLUMNS = 19 };

/* One run's loss or AUC against epochs. */
typedef struct {
    double *x, *y;
    int count;
} CurveLine;

enum { CURVE_TRAINING_LOSS, CURVE_VALIDATION_LOSS, CURVE_AUC, CURVE_KINDS };

typedef struct {
    int64_t run;
    const char *legend;
    CurveLine lines[CURVE_KINDS];
} RunCurve;

typedef struct Train Train;

/* The last experiment that was started here. */
typedef struct {
    Train *train;
    Experiment experiment;
    Task *task; /* that checks it and stores its runs */
    ExperimentStart start;
    bool redo; /* the user has agreed to replace the spoilt runs */
} Plan;

struct Train {
    /* The results, newest first. */
    Run *runs;
    Selection *selections;
    const char **differences; /* from the other runs of its model, dataset and experiment */
    int count;
    Arena storage;
    ListColumn columns[RESULT_COLUMNS];
    List list;

    TrainQueue queue;
    int64_t latest_trial; /* of a search here, and so overlaid already */

    int64_t overlaid[MOST_OVERLAID];
    int overlaid_count;
    RunCurve curves[MOST_OVERLAID + 1];
    int curve_count;
    bool curves_fresh;
    Arena curve_storage;

    bool validation; /* the studies score the validation fold, and not the test fold */
    Study diagnosis, horizon, comparison, means, models;
    StudyRequest compared; /* its names are those of the two runs */
    int metric;            /* of the models' table */
    TextView details;

    Plan plan;

    int64_t subject;     /* the run that the open dialog is about */
    char file[PATH_MAX]; /* or the file */
    bool saving_figure;  /* or else numbers */
    TrainView view;
    int focus;
    Rect parts[2], tabs[VIEW_COUNT];
};

/* pane.c: NULL when the view is not a study's. */
Study *train_study_in_view(Train *train);

/* results.c: the table of runs. */
void results_read(App *app, Train *train);
const Run *results_selected(const Train *train); /* these are NULL when there is none */
const Run *results_find(const Train *train, int64_t id);
const Run *results_named(const Train *train, const char *name);
void results_select(Train *train, const char *name);
void results_draw_status(const Train *train, Rect line);
const char *results_state(const Train *train, const Run *run);

/* Whether its studies score validation: by the user's wish, or as it has no test figure to show. */
bool results_on_validation(const Train *train, const Run *run);

/* A sentence that must be read with the run's figures, or NULL. */
const char *results_caveat(const Run *run);

/* curves.c */
bool curves_overlaid(const Train *train, const Run *run);
void curves_overlay(Train *train, int64_t run); /* the oldest gives way to one too many */
void curves_toggle_overlay(App *app, void *self);
void curves_draw(App *app, Train *train, Rect area, bool focused);
bool curves_in_view(App *app, const Train *train, Table *table, Error *error);

/* diagnosis.c */
enum { TABLE_OF_SLICES, TABLE_OF_ROC, TABLE_OF_CALIBRATION };
void diagnosis_draw_protocol(const Train *train, Rect box);

/* For a study of the selected run. The second type serves when its dataset is the current one. */
bool diagnosis_draw_until_ready(App *app, Train *train, Study *study,
                                const DerivedType types[static 2],
                                void (*show)(List *list, Table *tables), Rect area);
void diagnosis_draw_roc(App *app, Train *train, Rect area, bool focused);
void diagnosis_draw_slices(App *app, Train *train, Rect area, bool focused);

/* horizon.c */
enum { TABLE_OF_LENGTHS, TABLE_OF_STEPS };
void horizon_draw(App *app, Train *train, Rect area, bool focused);

/* models.c */
void models_draw(App *app, Train *train, Rect area, bool focused);
void models_next_metric(App *app, void *self);
void models_save_latex(App *app, void *self);

/* saving.c */
void saving_numbers(App *app, void *self);
void saving_figure(App *app, void *self);
const char *saving_obstacle(App *app, void *self);
const char *saving_figure_obstacle(App *app, void *self);

/* external.c */
void external_import_predictions(App *app, void *self);
void external_export_folds(App *app, void *self);

/* comparison.c */
void comparison_choose(App *app, void *self);
void comparison_draw(App *app, Train *train, Rect area, bool focused);

/* details.c */
void details_draw(App *app, Train *train, Rect area, bool focused);

/* experiments.c */
void experiments_open_file(App *app, void *self);
void experiments_draw_means(App *app, Train *train, Rect area, bool focused);

/* Takes the experiment over, and queues those of its runs that have not finished. */
void experiments_start(App *app, Train *train, Experiment *experiment);

/* new_run.c: opens the form, filled in from `like`, whose NULL texts mean the defaults. */
enum { FOLD_EVERY = FOLD_COUNT };
void new_run_open(App *app, Train *train, RunRequest like);
void new_run_open_search(App *app, Train *train, RunRequest like);

/* transfer.c */
void transfer_export_run(App *app, void *self);
void transfer_import_run(App *app, void *self);
void transfer_export_concepts(App *app, void *self);
void transfer_export_questions(App *app, void *self);

/* actions.c */
extern const Action TRAIN_ACTIONS[];
