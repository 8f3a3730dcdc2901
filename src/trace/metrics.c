#include "trace/metrics.h"

#include "base/numeric.h"

#include <stdlib.h>

enum { BINS = 10, DIGIT_BITS = 11, DIGITS = 3 };

Metrics metrics_unmeasured(void) {
    return (Metrics){NAN, NAN, NAN, NAN, NAN};
}

/* Returns whichever of the two arrays ends up sorted. */
static uint32_t *radix_sort(uint32_t *keys, uint32_t *spare, size_t count) {
    for (int shift = 0; shift < DIGITS * DIGIT_BITS; shift += DIGIT_BITS) {
        size_t starts[(1 << DIGIT_BITS) + 1] = {0};
        uint32_t mask = (1 << DIGIT_BITS) - 1, *sorted = spare;
        for (size_t i = 0; i < count; i++)
            starts[(keys[i] >> shift & mask) + 1]++;
        for (uint32_t digit = 1; digit <= mask; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            sorted[starts[keys[i] >> shift & mask]++] = keys[i];
        spare = keys;
        keys = sorted;
    }
    return keys;
}

/* A key is a probability's bits, which sort as it does, and then its label. A tie counts half. */
static double area_under_curve(const uint32_t *keys, size_t count) {
    double wins = 0, wrong_below = 0;
    for (size_t start = 0, end = 0; start < count; start = end) {
        double right = 0;
        for (; end < count && keys[end] >> 1 == keys[start] >> 1; end++)
            right += keys[end] & 1;
        double wrong = (double)(end - start) - right;
        wins += right * (wrong_below + wrong / 2);
        wrong_below += wrong;
    }
    double pairs = wrong_below * ((double)count - wrong_below);
    return pairs ? wins / pairs : NAN;
}

bool metrics_measure(const float *p, const uint8_t *correct, size_t count, Metrics *metrics,
                     Error *error) {
    *metrics = metrics_unmeasured();
    if (!count)
        return true;
    uint32_t *keys = calloc(2 * count, sizeof *keys);
    if (!keys)
        return error_memory(error);
    double hits = 0, loss = 0, squares = 0, gaps[BINS] = {0}, gap = 0, n = (double)count;
    for (size_t i = 0; i < count; i++) {
        memcpy(&keys[i], &p[i], sizeof *keys);
        keys[i] = keys[i] << 1 | correct[i];
        double miss = (double)p[i] - correct[i];
        hits += (p[i] > 0.5f) == correct[i];
        loss -= logf(MAX(1e-7f, correct[i] ? p[i] : 1 - p[i]));
        squares += miss * miss;
        gaps[p[i] < 1 ? (int)(p[i] * BINS) : BINS - 1] += miss;
    }
    for (int bin = 0; bin < BINS; bin++)
        gap += fabs(gaps[bin]);
    *metrics = (Metrics){area_under_curve(radix_sort(keys, keys + count, count), count), hits / n,
                         loss / n, sqrt(squares / n), gap / n};
    free(keys);
    return true;
}
