/* Tables that a task works out for a view, such as a run's slices. */
#pragma once

#include "store/runs.h"
#include "ui/task.h"
#include "ui/widgets/list.h"

enum { STUDY_TABLES = 3 };

typedef struct {
    const char *names[2]; /* of runs, or of an experiment and its `time_to` model; may be NULL */
    bool validation, mean_over_datasets;
    int64_t stamp;  /* the sum of study_stamp over the runs that it is about */
    const Log *log; /* shared_log's, or NULL */
} StudyRequest;

typedef struct {
    const char *title; /* N_() */
    /* On the task's thread. */
    bool (*work)(const StudyRequest *request, Workspace *workspace, Table *tables,
                 Progress *progress, Error *error);
    /* Puts a table in the list. */
    void (*show)(List *list, Table *tables);
} StudyType;

/* Zeroed, it is empty and ready. */
typedef struct {
    Task *task;
    StudyRequest request;
    Arena storage; /* of its names */
    bool retry;    /* set it to ask again for an answer that failed */
    bool ready;    /* the tables answer the request */
    Error failure; /* why not, once the task has ended */
    Table tables[STUDY_TABLES];
    List list;
} Study;

/* Changes when the run is replaced, finishes or goes stale. Accepts NULL. */
int64_t study_stamp(const Run *run);

/* Starts a task, unless the study is of this request already. */
void study_ask(App *app, Study *study, const StudyType *type, StudyRequest request);

/* Unless the study is ready, draws its progress or its failure. Returns whether it is ready. */
bool study_draw_until_ready(const Study *study, Rect area);

/* Names the fold and the protocol on the border of a study's box. */
void study_draw_note(Rect box, bool validation, const char *protocol);
void study_free(Study *study);
