/* Marking a response again when its question's key or full marks, or the pass mark, has changed. */
#pragma once

#include "base/buffer.h"
#include "base/names.h"
#include "data/response.h"

typedef bool KeyMatcher(const char *choice, const char *key);

typedef struct {
    KeyMatcher *matches;
    const Names *choices;
    double pass; /* the share of the maximum that counts as right */
} Marker;

/* What has changed about a question. Zeroed, nothing has. */
typedef struct {
    const char *key;     /* the new one, or NULL */
    const char *old_key; /* NULL when it is not known */
    double full_marks;   /* the new ones, or 0 */
    /* A right answer earns the new full marks, and not its old points, if the files gave no points
     * or if it is a choice that a key marks. */
    bool all_or_nothing, keyed;
} Remarking;

bool marking_passes(double points, double maximum, double pass);

/* A new key changes only the marks that followed the old one, so credit given by hand stays.
 * Fails when the points are above the new full marks; `question` is for that message. */
bool marking_redo(const Marker *marker, const Remarking *remarking, const char *question,
                  Response *response, Error *error);

/* Likewise, a verdict that did not follow the old pass mark stays. */
void marking_move_pass(Response *response, double old_pass, double pass);

/* Whether the two say the same of how the student did, as far as both say anything. */
bool marking_agrees(const Response *a, const Response *b);

/* Appends "3/5", "1" or "0", after the choice if there is one: "B, 0/2". */
void marking_add_text(Buffer *out, const Response *response, const char *choice);
