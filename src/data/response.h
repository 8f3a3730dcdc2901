/* A response, defined once. One of them is a Response; many are Responses, an array for each
 * column.
 *
 * Every response has a student, a question and `correct`. Its other fields are the rows of
 * RESPONSE_FIELDS, from which come both structs, the functions below, the stored table, its packed
 * copy, the `answers` view, the merge and the history. A new field is a new last row. */
#pragma once

#include "base/arena.h"
#include "base/numeric.h"

#include <math.h>
#include <stdint.h>

/* X(name, type in a Response, type in Responses, the value for "none", first workspace format) */
#define RESPONSE_FIELDS(X)                                                                         \
    X(time, double, double, NAN, 1)    /* seconds since 1970 */                                    \
    X(points, double, float, NAN, 1)   /* none where the mark is only right or wrong */            \
    X(maximum, double, float, NAN, 1)  /* of the points */                                         \
    X(choice, int, int, -1, 2)         /* what was chosen or written: a number in `choices` */     \
    X(blank, bool, uint8_t, 0, 2)      /* set and left empty: it is wrong, and earns no points */  \
    X(duration, double, float, NAN, 2) /* seconds spent */                                         \
    X(hints, double, float, NAN, 2)    /* how many were asked for */                               \
    X(attempts, double, float, NAN, 2) /* how many tries the file counts in this one response */

// NOLINTBEGIN(bugprone-macro-parentheses): types and members' names cannot be bracketed
#define RESPONSE_NUMBER(name, type, item, none, format) RESPONSE_FIELD_##name,
#define RESPONSE_MEMBER(name, type, item, none, format) type name;
#define RESPONSE_ARRAY(name, type, item, none, format) item *name;
#define RESPONSE_UNSET(name, type, item, none, format) .name = none,
// NOLINTEND(bugprone-macro-parentheses)

/* Whether a field's value is other than its "none", which may be NaN. */
#define RESPONSE_GIVEN(value, none)                                                                \
    (isnan((double)(none)) ? !isnan((double)(value)) : (value) != (none))

enum { RESPONSE_FIELDS(RESPONSE_NUMBER) RESPONSE_FIELD_COUNT };

typedef struct {
    int64_t id; /* 0 until it is stored */
    int student, question;
    bool correct;
    RESPONSE_FIELDS(RESPONSE_MEMBER)
} Response;

/* Start every Response from this: zero is a time, a choice and a duration. */
#define RESPONSE_NONE ((Response){RESPONSE_FIELDS(RESPONSE_UNSET)})

/* The fields by number. As a double, "none" is always NaN. */
const char *response_field_name(int field);
double response_get(const Response *response, int field);
void response_set(Response *response, int field, double value);

/* Whether `correct` and every field are the same. */
bool response_equal(const Response *a, const Response *b);

/* A field's array is NULL when no response has that field. `score` is the points as a share of the
 * maximum, from 0 to 1, or else `correct`; it is NULL like `points`. */
#define RESPONSE_COLUMNS                                                                           \
    int *question;                                                                                 \
    uint8_t *correct;                                                                              \
    RESPONSE_FIELDS(RESPONSE_ARRAY)                                                                \
    float *score;

/* Responses by column. It does not own its arrays, so a copy or a slice costs nothing. */
typedef struct {
    size_t count;
    RESPONSE_COLUMNS
} Responses;

/* The rows from `first`, sharing their arrays with `all`. */
Responses responses_slice(const Responses *all, size_t first, size_t count);

/* A copy of the listed rows, in the list's order; without a list, of the first `count`. */
Responses responses_gather(const Responses *all, const size_t *rows, size_t count, Arena *arena);

/* Moves row rows[i] to place i, in every column. `spare` has room for `count` doubles. */
void responses_permute(Responses *responses, const size_t *rows, void *spare);

/* Moves row i to places[i], in every column. False when memory ran out. */
bool responses_scatter(Responses *responses, const uint32_t *places, Arena *scratch);

/* For responses_append: makes room for the row, and for each field that it has. */
bool responses_grow(Responses *responses, size_t *room, const Response *response, Arena *arena);

/* Adds a row. `*room` counts the rows that the arrays can hold; start it at 0, also for a slice,
 * which is then copied first. The arrays come from the arena. False when memory ran out.
 * It is inline since loading a dataset is little else. */
INLINE bool responses_append(Responses *responses, size_t *room, const Response *response,
                             Arena *arena) {
// NOLINTBEGIN(bugprone-macro-parentheses)
#define RESPONSE_LACKS(name, type, item, none, format)                                             \
    || (RESPONSE_GIVEN(response->name, none) && !responses->name)
#define RESPONSE_PUT(name, type, item, none, format)                                               \
    if (responses->name)                                                                           \
        responses->name[at] = (item)response->name;
    // NOLINTEND(bugprone-macro-parentheses)
    size_t at = responses->count;
    if ((at >= *room RESPONSE_FIELDS(RESPONSE_LACKS)) &&
        !responses_grow(responses, room, response, arena))
        return false;
    responses->count++;
    responses->question[at] = response->question;
    if (responses->score) {
        double share =
            response->maximum > 0 ? response->points / response->maximum : response->correct;
        responses->score[at] = (float)CLAMP(share, 0, 1);
    }
    RESPONSE_FIELDS(RESPONSE_PUT)
    responses->correct[at] = response->correct;
    return true;
}

/* Gives the empty `responses` room for exactly this many rows. */
bool responses_reserve(Responses *responses, size_t room, Arena *arena);

/* One row, with neither id nor student. */
Response responses_row(const Responses *responses, size_t row);

/* Equal for equal rows, whether a column without values is NULL or not. */
uint64_t responses_hash(const Responses *responses, uint64_t seed);

static inline float responses_score(const Responses *responses, size_t row) {
    return responses->score ? responses->score[row] : (float)responses->correct[row];
}
