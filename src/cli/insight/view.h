/* What the verbs that read a class share: finding the run, the dataset and the student. */
#pragma once

#include "bank/join.h"
#include "cli/verb.h"
#include "insight/tables.h"

// clang-format off
#define OPTION_DATASET {"dataset", "DATASET", N_("with a run in place of DATASET, forecast for this dataset")}
#define OPTION_CLASS {"class", "NAME", N_("only this class or group")}
#define OPTIONS_VIEW OPTION_DATASET, OPTIONS_TABLE
// clang-format on

typedef struct {
    Call *call;
    Log log;
    Insight insight;
    const char *class_name; /* of --class, or NULL */
    int student;            /* or -1 */
    Table *table;           /* after view_output */
    Arena arena;
} View;

typedef bool ViewBody(View *view, Error *error);

/* The first operand names a dataset, or a run whose forecasts are wanted. `student` is an id or a
 * name, or NULL. */
bool view_run(Call *call, const char *student, ViewBody *body, Error *error);

/* For a view that needs no model, and so has no `insight`. */
bool view_run_on_log(Call *call, ViewBody *body, Error *error);

/* Opens `table`; VIEW_TABLE also gives it columns. */
bool view_output(View *view, TableFormat usual, Error *error);
bool view_table(View *view, const Column *columns, int count, Error *error);
#define VIEW_TABLE(view, columns, error) view_table(view, columns, COUNT_OF(columns), error)

bool view_find_concept(const View *view, const char *name, int *concept, Error *error);
bool view_find_question(const View *view, const char *id, int *question, Error *error);

/* Runs join_update, and says on standard error what it changed. */
bool cli_join(Workspace *workspace, const char *dataset, Error *error);
void cli_note_join(JoinChanges changes);
