/* What a table's columns mean: by their usual English and Chinese headers, or as the user maps. */
#pragma once

#include "formats/containers/rows.h"

typedef enum {
    ROLE_STUDENT,
    ROLE_QUESTION,
    ROLE_CONCEPTS,
    ROLE_CORRECT,
    ROLE_POINTS,
    ROLE_MAXIMUM,
    ROLE_TIME,
    ROLE_NAME,
    ROLE_CLASS,
    ROLE_ASSESSMENT,
    ROLE_ORDER,
    ROLE_FOLD,
    ROLE_DATE, /* where the time of day has a column of its own */
    ROLE_GIVEN_NAME,
    ROLE_SURNAME,
    ROLE_CHOICE, /* what the student chose, to compare with the key */
    ROLE_KEY,
    ROLE_TEXT,
    ROLE_DURATION,
    ROLE_HINTS,
    ROLE_ATTEMPTS,
    ROLE_BLANK,        /* 1 where the question was left blank, as the native table says it */
    ROLE_STRAND,       /* the parent of the row's concepts */
    ROLE_PREDICTED,    /* 1 where the tagger gave the concepts */
    ROLE_FORMER_CLASS, /* with the next, a student's move to another class */
    ROLE_MOVED_ON,
    ROLE_TOTAL, /* of a student's row */
    ROLE_COUNT,
} Role;

typedef struct {
    int at[ROLE_COUNT]; /* a column, or -1 */
    bool numbered;      /* the map names a column by its number */
} Columns;

/* As --map spells it. */
const char *role_name(Role role);

/* How usual the header is for the role, from 0; -1 when it does not have that meaning. */
int role_rank(Role role, const char *header);

/* Gives the roles what the map says, as column_map_find does. columns_guess must follow. */
bool columns_map(const Row *header, const char *map, Columns *columns, Error *error);

/* Finds the roles that the map left unsaid by their headers. */
void columns_guess(const Row *header, Columns *columns);

/* The column whose header is the most usual for the role, or -1. */
int columns_find_role(const Row *header, Role role);

/* The column's role, or ROLE_COUNT. */
Role columns_role(const Columns *columns, int column);

/* The column with the earliest of these word_keys ("a|b"), or -1. */
int columns_named(const Row *header, const char *keys);

static inline bool columns_have(const Columns *columns, Role role) {
    return columns->at[role] >= 0;
}

bool columns_identify_students(const Columns *columns);

/* "" for a role without a column. */
static inline const char *columns_cell(const Columns *columns, const Row *row, Role role) {
    return row_cell(row, columns->at[role]);
}

/* The separators that a column of concepts with this header has. */
const char *columns_separators(const char *header);

/* The seconds in a unit of a column of durations with this header. */
double columns_duration_unit(const char *header);

/* For RowSource.starts_rows, with a map or NULL: whether the column says whose answer a row is,
 * or to what. */
bool columns_start_rows(const void *map, const char *column);
