/* Scalar functions written so that a loop over them vectorises. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

/* Compiles a static function once for each vector width, and picks one when the program loads.
 * The sanitizers' run-times are not ready at that moment, so their builds use one version. */
#if defined(__x86_64__) && !defined(KTLAB_PLAIN_KERNELS) && !defined(__SANITIZE_THREAD__)
#ifdef __clang__
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#endif
#else
#define VECTORISED
#endif

#define INLINE static inline __attribute__((always_inline))
#define SIMD _Pragma("omp simd")

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
#define CLAMP(value, low, high) MAX(low, MIN(value, high))

/* e^x to a relative 3e-7, saturating beyond |x| = 80. NaN stays NaN. */
INLINE float fast_exp(float x) {
    x = x < -80.0f ? -80.0f : x;
    x = x > 80.0f ? 80.0f : x;
    float shifted = x * 1.44269504f + 12583039.0f; /* 1.5 * 2^23 + 127: rounds, and biases */
    float n = shifted - 12583039.0f;
    float r = (x - n * 0.693359375f) + n * 2.12194440e-4f;
    float series = 1.0f / 120 + r * (1.0f / 720);
    series = 1 + r * (1 + r * (0.5f + r * (1.0f / 6 + r * (1.0f / 24 + r * series))));
    uint32_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    bits <<= 23;
    float power;
    memcpy(&power, &bits, sizeof power);
    return series * power;
}

INLINE float sigmoid(float x) {
    return 1.0f / (1.0f + fast_exp(-x));
}

INLINE float fast_tanh(float x) {
    return 2.0f * sigmoid(2.0f * x) - 1.0f;
}

INLINE float softplus(float x) {
    return MAX(x, 0) + log1pf(fast_exp(-fabsf(x)));
}

/* Sums are spelt out in vectors: GCC ends an OpenMP reduction by adding its lanes one by one. */
typedef float Floats8 __attribute__((vector_size(32), aligned(4), may_alias));
#define FLOATS8(pointer) (*(const Floats8 *)(pointer))

INLINE float sum_of_lanes(const Floats8 *lanes) {
    Floats8 sum = *lanes + __builtin_shufflevector(*lanes, *lanes, 4, 5, 6, 7, 0, 1, 2, 3);
    sum += __builtin_shufflevector(sum, sum, 2, 3, 0, 1, 6, 7, 4, 5);
    return sum[0] + sum[1];
}

INLINE float dot(const float *a, const float *b, int count) {
    Floats8 even = {0}, odd = {0};
    int i = 0;
    for (; i + 16 <= count; i += 16) {
        even += FLOATS8(a + i) * FLOATS8(b + i);
        odd += FLOATS8(a + i + 8) * FLOATS8(b + i + 8);
    }
    if (i + 8 <= count) {
        even += FLOATS8(a + i) * FLOATS8(b + i);
        i += 8;
    }
    even += odd;
    float sum = sum_of_lanes(&even);
    for (; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

INLINE void softmax(float *x, int count) {
    float largest = x[0], sum = 0;
    for (int i = 1; i < count; i++)
        largest = MAX(largest, x[i]);
    SIMD for (int i = 0; i < count; i++) x[i] = fast_exp(x[i] - largest);
    for (int i = 0; i < count; i++)
        sum += x[i];
    SIMD for (int i = 0; i < count; i++) x[i] /= sum;
}

/* Starts reading values that will soon be needed from far memory. */
INLINE void prefetch(const float *x, int count) {
    for (int i = 0; i < count; i += 16)
        __builtin_prefetch(x + i);
}

/* sum += scale * x */
INLINE void add_scaled(float *sum, float scale, const float *x, int count) {
    SIMD for (int i = 0; i < count; i++) sum[i] += scale * x[i];
}
