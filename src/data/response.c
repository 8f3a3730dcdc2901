#include "data/response.h"

#include "base/buffer.h"
#include "base/numeric.h"

#include <string.h>
#include <xxhash.h>

// NOLINTBEGIN(bugprone-macro-parentheses): types and members' names cannot be bracketed

/* Every array of a Responses, in the shape of RESPONSE_FIELDS. */
#define EVERY_COLUMN(X)                                                                            \
    X(question, int, int, 0, 1)                                                                    \
    X(correct, bool, uint8_t, 0, 1) RESPONSE_FIELDS(X) X(score, float, float, 0, 1)

const char *response_field_name(int field) {
#define NAME(name, type, item, none, format) #name,
    static const char *const NAMES[] = {RESPONSE_FIELDS(NAME)};
    return NAMES[field];
}

double response_get(const Response *response, int field) {
#define GET(name, type, item, none, format)                                                        \
    if (field == RESPONSE_FIELD_##name)                                                            \
        return RESPONSE_GIVEN(response->name, none) ? (double)response->name : NAN;
    RESPONSE_FIELDS(GET)
    return NAN;
}

void response_set(Response *response, int field, double value) {
#define SET(name, type, item, none, format)                                                        \
    if (field == RESPONSE_FIELD_##name)                                                            \
        response->name = isnan(value) ? (type)(none) : (type)value;
    RESPONSE_FIELDS(SET)
}

bool response_equal(const Response *a, const Response *b) {
#define EQUAL(name, type, item, none, format)                                                      \
    &&(a->name == b->name || (!RESPONSE_GIVEN(a->name, none) && !RESPONSE_GIVEN(b->name, none)))
    return a->correct == b->correct RESPONSE_FIELDS(EQUAL);
}

Responses responses_slice(const Responses *all, size_t first, size_t count) {
#define SLICE(name, type, item, none, format) .name = all->name ? all->name + first : NULL,
    return (Responses){.count = count, EVERY_COLUMN(SLICE)};
}

/* Copies `count` rows into new arrays with room for `room`. */
static Responses copy_rows(const Responses *all, const size_t *rows, size_t count, size_t room,
                           Arena *arena) {
    Responses copy = {.count = count};
#define COPY(name, type, item, none, format)                                                       \
    if (all->name && (copy.name = arena_reserve(arena, room, sizeof(item))))                       \
        for (size_t i = 0; i < count; i++)                                                         \
            copy.name[i] = all->name[rows ? rows[i] : i];
    EVERY_COLUMN(COPY)
    return arena->failed ? (Responses){0} : copy;
}

Responses responses_gather(const Responses *all, const size_t *rows, size_t count, Arena *arena) {
    return copy_rows(all, rows, count, count, arena);
}

void responses_permute(Responses *responses, const size_t *rows, void *spare) {
#define PERMUTE(name, type, item, none, format)                                                    \
    if (responses->name) {                                                                         \
        const item *before = memcpy(spare, responses->name, responses->count * sizeof(item));      \
        for (size_t i = 0; i < responses->count; i++)                                              \
            responses->name[i] = before[rows[i]];                                                  \
    }
    EVERY_COLUMN(PERMUTE)
}

bool responses_scatter(Responses *responses, const uint32_t *places, Arena *scratch) {
    size_t widest = 0;
#define WIDEST(name, type, item, none, format)                                                     \
    widest = responses->name ? MAX(widest, sizeof(item)) : widest;
    EVERY_COLUMN(WIDEST)
    void *spare = arena_reserve(scratch, responses->count, widest);
#define SCATTER(name, type, item, none, format)                                                    \
    if (spare && responses->name) {                                                                \
        const item *before = memcpy(spare, responses->name, responses->count * sizeof(item));      \
        for (size_t i = 0; i < responses->count; i++)                                              \
            responses->name[places[i]] = before[i];                                                \
    }
    EVERY_COLUMN(SCATTER)
    return spare;
}

bool responses_reserve(Responses *responses, size_t room, Arena *arena) {
    responses->question = arena_reserve(arena, room, sizeof *responses->question);
    responses->correct = arena_reserve(arena, room, sizeof *responses->correct);
    return !arena->failed;
}

/* A column gets its array when its first value turns up. */
static bool add_columns(Responses *responses, size_t room, const Response *response, Arena *arena) {
#define ADD(name, type, item, none, format)                                                        \
    if (!responses->name && RESPONSE_GIVEN(response->name, none) &&                                \
        (responses->name = arena_reserve(arena, room, sizeof(item))))                              \
        for (size_t i = 0; i < responses->count; i++)                                              \
            responses->name[i] = (item)(none);
    RESPONSE_FIELDS(ADD)
    if (responses->points && !responses->score &&
        (responses->score = arena_reserve(arena, room, sizeof *responses->score)))
        for (size_t i = 0; i < responses->count; i++)
            responses->score[i] = responses->correct[i];
    return !arena->failed;
}

bool responses_grow(Responses *responses, size_t *room, const Response *response, Arena *arena) {
    size_t at = responses->count;
    if (at >= *room) {
        size_t more = MAX(2 * at, 16);
        Responses grown = copy_rows(responses, NULL, at, more, arena);
        if (arena->failed || (!at && !responses_reserve(&grown, more, arena)))
            return false;
        *responses = grown;
        *room = more;
    }
    return add_columns(responses, *room, response, arena);
}

Response responses_row(const Responses *responses, size_t row) {
#define ROW(name, type, item, none, format)                                                        \
    .name = responses->name ? (type)responses->name[row] : (type)(none),
    return (Response){.question = responses->question[row],
                      .correct = responses->correct[row],
                      RESPONSE_FIELDS(ROW)};
}

uint64_t responses_hash(const Responses *responses, uint64_t seed) {
    size_t count = responses->count;
    if (!count)
        return seed;
    seed = XXH3_64bits_withSeed(responses->question, count * sizeof *responses->question, seed);
    seed = XXH3_64bits_withSeed(responses->correct, count, seed);
#define HASH(name, type, item, none, format)                                                       \
    for (size_t i = 0; responses->name && i < count; i++)                                          \
        if (RESPONSE_GIVEN(responses->name[i], none)) {                                            \
            double cell[] = {RESPONSE_FIELD_##name, (double)i, (double)responses->name[i]};        \
            seed = XXH3_64bits_withSeed(cell, sizeof cell, seed);                                  \
        }
    RESPONSE_FIELDS(HASH)
    return seed;
}

// NOLINTEND(bugprone-macro-parentheses)
