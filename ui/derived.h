/* The one way in which a pane computes something to show in the background. Before each key and
 * frame the pane says what it wants, and this computes it in a task unless it already has.
 *
 * Invariants:
 * - A Derived has at most one task. A new wish cancels it, and starts once it has ended, so a held
 *   key never piles up threads, and a late result is never taken for a fresh one.
 * - `shown` is a finished result, and never one of another log, run or subject. Until the wanted
 *   one comes, it is the last that was finished, so the screen does not flash.
 * - A result holds its log and its basis, which outlive it. Counts change on the interface's thread
 *   alone; the task's thread has the result to itself until it ends.
 * - A failure stays until the wish changes or the user asks again. */
#pragma once

#include "ui/pane.h"

typedef struct DerivedType DerivedType;

/* The start of every result. */
typedef struct DerivedResult {
    const Log *log;
    struct DerivedResult *basis; /* of a DERIVED_FROM_BASIS */
    const void *request;
    Workspace *workspace; /* during the work of a type that is not brief */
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
    /* One from the workspace has no log. Its request carries a stamp of what it reads. */
    enum {
        DERIVED_FROM_LOG,
        DERIVED_FROM_MODEL,
        DERIVED_FROM_BASIS,
        DERIVED_FROM_WORKSPACE
    } source;
    size_t size;         /* of the result */
    size_t request_size; /* requests are compared as bytes, so they have no padding */
    bool (*work)(void *result, Progress *progress, Error *error); /* on the task's thread */
    bool brief;                                                   /* as in a TaskSpec */
    size_t subject_size; /* how many of the request's first bytes say what it is about; may be 0 */
    void (*release)(void *result); /* optional: frees what is not in the arena, also on failure */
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

/* Why the latest wish was not met, or NULL. */
const Error *derived_failure(const Derived *derived);

/* Unless there is a result, draws the progress or the failure. Returns whether there is one. */
bool derived_draw_until_shown(const Derived *derived, Rect area);
void derived_free(Derived *derived);
