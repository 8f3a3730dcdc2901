/* A packed response is a byte of flags, the question, and then whatever the flags announce, in
 * their order. Numbers are little-endian: 32-bit integers, and doubles but for the time's gap.
 * The fields that format 1 lacked follow a 16-bit mask of them, each as a float if all are exact
 * as floats. */
#include "store/response_blocks.h"

#include "base/numeric.h"
#include "base/system.h"
#include "store/query.h"

#include <stdlib.h>

enum {
    IS_CORRECT = 1,
    HAS_STUDENT = 2,  /* else that of the response before */
    HAS_TIME_GAP = 4, /* a float, which added to the time before gives this one exactly */
    HAS_TIME = 8,
    HAS_POINTS = 16, /* and the maximum */
    HAS_FLOATS = 32,
    HAS_DOUBLES = 64,
};

enum {
    LONGEST_PACKED =
        1 + 2 * sizeof(int32_t) + sizeof(uint16_t) + RESPONSE_FIELD_COUNT * sizeof(double),
    LONGEST_FIXED = 1 + 2 * sizeof(int32_t) + 3 * sizeof(double),
};

_Static_assert(RESPONSE_FIELD_COUNT <= 16, "the mask of a packed response has 16 bits");

static const Response BEFORE_FIRST = {.student = -1, RESPONSE_FIELDS(RESPONSE_UNSET)};

#define PUT(at, value) ((at) = copy_to_end(at, &(value), sizeof(value)))
#define GET(at, value) (memcpy(&(value), at, sizeof(value)), (at) += sizeof(value))

static uint16_t later_fields(const Response *response) {
#define LATER_BIT(name, type, item, none, format)                                                  \
    | ((format) > 1 && RESPONSE_GIVEN(response->name, none)) << RESPONSE_FIELD_##name
    return (uint16_t)(0 RESPONSE_FIELDS(LATER_BIT));
}

static uint8_t *pack_later(uint8_t *at, const Response *response, uint16_t mask, uint8_t *flags) {
    double values[RESPONSE_FIELD_COUNT];
    int count = 0;
    bool exact = true;
    for (int field = 0; field < RESPONSE_FIELD_COUNT; field++)
        if (mask >> field & 1) {
            double value = values[count++] = response_get(response, field);
            exact = exact && fabs(value) < 1e30 && (float)value == value;
        }
    *flags |= exact ? HAS_FLOATS : HAS_DOUBLES;
    PUT(at, mask);
    for (int i = 0; i < count; i++)
        if (exact)
            PUT(at, (float){(float)values[i]});
        else
            PUT(at, values[i]);
    return at;
}

static uint8_t *pack(uint8_t *at, const Response *response, const Response *before) {
    double seconds = response->time - before->time;
    float gap = fabs(seconds) < 1e30 ? (float)seconds : NAN;
    uint8_t flags = response->correct ? IS_CORRECT : 0;
    flags |= response->student != before->student ? HAS_STUDENT : 0;
    if (!isnan(response->time))
        flags |= before->time + gap == response->time ? HAS_TIME_GAP : HAS_TIME;
    flags |= isnan(response->points) && isnan(response->maximum) ? 0 : HAS_POINTS;
    uint8_t *start = at;
    PUT(at, flags);
    PUT(at, response->question);
    if (flags & HAS_STUDENT)
        PUT(at, response->student);
    if (flags & HAS_TIME_GAP)
        PUT(at, gap);
    if (flags & HAS_TIME)
        PUT(at, response->time);
    if (flags & HAS_POINTS) {
        PUT(at, response->points);
        PUT(at, response->maximum);
    }
    uint16_t mask = later_fields(response);
    return mask ? pack_later(at, response, mask, start) : at;
}

bool response_blocks_write(Workspace *workspace, int64_t first, const Response *responses,
                           size_t count, Error *error) {
    uint8_t *bytes = malloc((size_t)BLOCK_RESPONSES * LONGEST_PACKED);
    if (!bytes)
        return error_memory(error);
    Query insert = query_start(workspace, "INSERT INTO response_blocks VALUES (?, ?)", "");
    bool ok = true;
    for (size_t start = 0; ok && start + BLOCK_RESPONSES <= count; start += BLOCK_RESPONSES) {
        uint8_t *end = bytes;
        for (size_t i = start; i < start + BLOCK_RESPONSES; i++)
            end = pack(end, &responses[i], i > start ? &responses[i - 1] : &BEFORE_FIRST);
        ok = query_repeat(&insert, "lb", first + (int64_t)start, bytes, (size_t)(end - bytes));
    }
    ok = query_finish(&insert, error);
    free(bytes);
    return ok;
}

static size_t packed_size(uint8_t flags) {
    return 1 + sizeof(int32_t) + (flags & HAS_STUDENT ? sizeof(int32_t) : 0) +
           (flags & HAS_TIME_GAP ? sizeof(float) : 0) + (flags & HAS_TIME ? sizeof(double) : 0) +
           (flags & HAS_POINTS ? 2 * sizeof(double) : 0);
}

/* NULL when the bytes end too soon. */
static const uint8_t *unpack_later(const uint8_t *at, const uint8_t *end, bool floats,
                                   Response *response) {
    uint16_t mask;
    if (end - at < (ptrdiff_t)sizeof mask)
        return NULL;
    GET(at, mask);
    float single;
    double value;
#define UNPACK(name, type, item, none, format)                                                     \
    if ((format) > 1 && mask >> RESPONSE_FIELD_##name & 1) {                                       \
        if (end - at < (ptrdiff_t)(floats ? sizeof single : sizeof value))                         \
            return NULL;                                                                           \
        floats ? GET(at, single) : GET(at, value);                                                 \
        response->name = (type)(floats ? single : value);                                          \
    }
    RESPONSE_FIELDS(UNPACK)
    return at;
}

bool response_block_unpack(int64_t first, const void *bytes, size_t size, Response *responses) {
    const uint8_t *at = bytes, *end = at + size;
    int student = BEFORE_FIRST.student;
    double time = BEFORE_FIRST.time;
    for (Response *next = responses; next < responses + BLOCK_RESPONSES; next++) {
        if (end - at < LONGEST_FIXED && (at == end || (size_t)(end - at) < packed_size(*at)))
            return false;
        uint8_t flags = *at++;
        float gap = NAN;
        *next = BEFORE_FIRST;
        next->id = first++;
        next->correct = flags & IS_CORRECT;
        GET(at, next->question);
        if (flags & HAS_STUDENT)
            GET(at, student);
        if (flags & HAS_TIME_GAP)
            GET(at, gap);
        time += gap;
        if (flags & HAS_TIME)
            GET(at, time);
        next->student = student;
        next->time = time;
        if (flags & HAS_POINTS) {
            GET(at, next->points);
            GET(at, next->maximum);
        }
        if (flags & (HAS_FLOATS | HAS_DOUBLES) &&
            !(at = unpack_later(at, end, flags & HAS_FLOATS, next)))
            return false;
    }
    return at == end;
}
