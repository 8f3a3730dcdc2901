/* A view that is made of tables, such as a run's slices: a Derived, and a list on its result. */
#pragma once

#include "store/runs.h"
#include "ui/derived.h"
#include "ui/widgets/chart.h"
#include "ui/widgets/list.h"

enum { STUDY_TABLES = 3, STUDY_NAME_SIZE = 512 };

typedef struct {
    char names[2][STUDY_NAME_SIZE]; /* of runs, an experiment or a metric; "" for none */
    int64_t validation;
    int64_t stamp; /* the sum of study_stamp over the runs that it is about */
} StudyRequest;

typedef struct {
    DerivedResult head;
    Table tables[STUDY_TABLES];
} StudyResult;

void study_release(void *result);

/* Whether all its tables are whole; a work function ends with it. */
bool study_finish(StudyResult *result, Error *error);

#define STUDY_TYPE(title, source, work)                                                            \
    {                                                                                              \
        title, source, sizeof(StudyResult), sizeof(StudyRequest), work,                            \
            .subject_size = offsetof(StudyRequest, stamp), .release = study_release                \
    }

/* Zeroed, it is empty and ready. */
typedef struct {
    Derived derived;
    List list;
    Table *tables; /* those on the screen, or NULL */
} Study;

/* Changes when the run is replaced, finishes or goes stale. Accepts NULL. */
int64_t study_stamp(const Run *run);

/* The names may be NULL. */
StudyRequest study_request(const char *first, const char *second, bool validation, int64_t stamp);

/* Asks for the tables, and has `show` put each new result in the list. Unless they are there, it
 * draws the progress or the failure. Returns whether they are there. */
bool study_draw_until_ready(App *app, Study *study, const DerivedType *type,
                            const StudyRequest *request, void (*show)(List *list, Table *tables),
                            Rect area);

/* In place of a study that the selected run does not have. */
void study_draw_absent(Study *study, Rect area, const char *heading, const char *advice);

/* Two of a table's columns as a curve; with an `x_column` of -1, against 1, 2, 3... */
Series study_series(const Table *table, int x_column, int y_column, Arena *arena);

/* Lists the columns that `titles` has, as pairs of a key and an N_(), ended by {0}. */
void study_list_columns(List *list, const Table *table, const char *const titles[][2]);

/* Names the fold and the protocol on the border of a study's box. */
void study_draw_note(Rect box, bool validation, const char *protocol);
void study_free(Study *study);
