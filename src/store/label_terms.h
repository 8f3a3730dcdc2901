/* The changes that people make to a bank's terms. Like decisions, they are only ever appended, and
 * a uid names one in every workspace that it is merged into. */
#pragma once

#include "store/labels.h"

typedef enum { TERM_ADD, TERM_RENAME, TERM_MOVE, TERM_MERGE, TERM_UNDO, TERM_ACTIONS } TermAction;

/* Terms are given by their keys: a term's id when the bank began, or the uid that added it. */
typedef struct {
    const char *uid, *annotator;
    const char *time; /* UTC, ISO 8601, in milliseconds */
    TermAction action;
    const char
        *term; /* for adding, the kind, as term_kind_key gives it; for an undo, a change's uid */
    const char *target; /* the new parent, or the term that takes a merged one in; "" for none */
    const char *name;   /* of an added or renamed term; else "" */
    const char *was, *became; /* the term's path before and after, for the history; or "" */
    bool undone;
} TermChange;

typedef ARRAY(TermChange) TermChanges;

/* Appends the bank's changes in time order. Their strings come from the arena. */
bool term_changes_load(Workspace *workspace, int64_t bank, Arena *arena, TermChanges *changes,
                       Error *error);

/* In the caller's transaction. Without a uid and a time it gets new ones, and with a uid that the
 * workspace has, nothing is added. */
bool term_changes_add(Workspace *workspace, int64_t bank, const TermChange *change, Error *error);

/* "add", "rename"... */
const char *term_action_name(TermAction action);
