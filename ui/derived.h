/* A result that follows the current dataset and run. Before each key and frame a pane says what it
 * wants; this computes that in a task unless it already has, and meanwhile keeps showing the
 * last result for the same log and run. One task runs at a time. */
#pragma once

#include "ui/pane.h"

typedef struct DerivedType DerivedType;

/* The start of every result. */
typedef struct DerivedResult {
    const Log *log;
    struct DerivedResult *basis; /* of a DERIVED_FROM_BASIS */
    const void *request;
    Insight
        insight; /* open in a DERIVED_FROM_MODEL; only one result built on it may use its tracer */
    Arena arena; /* for the rest of the result */

    const DerivedType *type;
    Run run;
    int holders, retries;
    bool superseded, failed;
    Error error;
} DerivedResult;

struct DerivedType {
    const char *title; /* N_() */
    enum { DERIVED_FROM_LOG, DERIVED_FROM_MODEL, DERIVED_FROM_BASIS } source;
    size_t size;         /* of the result */
    size_t request_size; /* requests are compared as bytes, so they have no padding */
    bool (*work)(void *result, Progress *progress, Error *error); /* on the task's thread */
    bool brief;                                                   /* as in a TaskSpec */
};

/* Zeroed, it is ready. */
typedef struct {
    void *shown; /* the result to draw, or NULL */
    DerivedResult *latest;
    Task *task;
} Derived;

/* `basis` is another Derived's `shown`, for a DERIVED_FROM_BASIS. Returns whether `shown` has
 * changed; the former one may then be gone. */
bool derived_update(App *app, Derived *derived, const DerivedType *type, void *basis,
                    const void *request);

/* Unless there is a result, draws the progress or the failure. Returns whether there is one. */
bool derived_draw_until_shown(const Derived *derived, Rect area);
void derived_free(Derived *derived);
