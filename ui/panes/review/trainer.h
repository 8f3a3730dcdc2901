/* Training a tagger on a bank in the background, for the Review and Tag panes: a form, then a
 * dialog with the curves and, at the end, the figures before and after the corrections. */
#pragma once

#include "bank/review/retrain.h"
#include "ui/task.h"
#include "ui/widgets/list.h"

#include <limits.h>

enum { MOST_TAGGER_EPOCHS = 1000 };
enum { CURVE_TRAIN_LOSS, CURVE_VALID_LOSS, CURVE_VALID_F1, CURVES };

/* Zeroed, it is ready. It must stay in place. */
typedef struct {
    char bank[BANK_NAME_SIZE], path[PATH_MAX];
    Buffer base;
    Retraining request;
    Task *task;
    bool started, failed;
    Error failure;

    /* The task's until it ends, but for the curves' first `points`. */
    double curves[CURVES][MOST_TAGGER_EPOCHS];
    atomic_int points;
    Retrained result;

    int shown; /* which of the result's tables */
    List list;
    bool watched; /* the dialog is open */
} TaggerTrainer;

/* While a training goes on, this shows it instead. */
void trainer_ask(App *app, TaggerTrainer *trainer, const char *bank);

/* The dialog of the latest training, which must have `started`. */
void trainer_show(App *app, TaggerTrainer *trainer);
void trainer_show_table(TaggerTrainer *trainer, int table);

/* Makes the workspace tag with a model file, or with NULL the shipped one, in a task. */
void trainer_use_tagger(App *app, const char *path);
void trainer_free(TaggerTrainer *trainer);
