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

/* In place, for `count` values that are `stride` apart. */
INLINE void softmax(float *x, int count, int stride) {
    float largest = x[0], sum = 0;
#pragma omp simd reduction(max : largest)
    for (int i = 0; i < count; i++)
        largest = MAX(largest, x[i * stride]);
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < count; i++)
        sum += x[i * stride] = fast_exp(x[i * stride] - largest);
    SIMD for (int i = 0; i < count; i++) x[i * stride] /= sum;
}

INLINE float dot(const float *a, const float *b, int count) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* sum += scale * x */
INLINE void add_scaled(float *sum, float scale, const float *x, int count) {
    SIMD for (int i = 0; i < count; i++) sum[i] += scale * x[i];
}
