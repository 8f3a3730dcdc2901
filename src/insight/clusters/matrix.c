#include "insight/clusters/matrix.h"

#include "base/i18n.h"
#include "base/numeric.h"

#include <cblas.h>
#include <stdlib.h>

/* LAPACK, as OpenBLAS exports it. The last two are the lengths of the Fortran strings. */
void ssyev_(const char *job, const char *triangle, const int *size, float *matrix,
            const int *stride, float *values, float *work, const int *work_size, int *status,
            size_t job_length, size_t triangle_length);

void vector_normalise(float *vector, int width, float length) {
    float squares = dot(vector, vector, width);
    float scale = squares > 1e-20f ? length / sqrtf(squares) : 0;
    for (int i = 0; i < width; i++)
        vector[i] *= scale;
}

VectorSample sample_vectors(Vectors vectors, Arena *arena) {
    int width = vectors.width, count = 0;
    int *origin = ARENA_NEW(arena, int, vectors.count);
    float *values = ARENA_NEW(arena, float, (size_t)vectors.count *width);
    if (arena->failed)
        return (VectorSample){0};
    for (int i = 0; i < vectors.count; i++)
        if (dot(vector_at(vectors, i), vector_at(vectors, i), width) > 0)
            origin[count++] = i;
    Random random = random_seeded(1, 0);
    random_shuffle(&random, origin, count);
    for (int i = 0; i < count; i++)
        memcpy(values + (size_t)i * width, vector_at(vectors, origin[i]), width * sizeof *values);
    return (VectorSample){{count, width, values}, origin};
}

void matrix_dots(Vectors a, Vectors b, float *out) {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, a.count, b.count, a.width, 1, a.values,
                a.width, b.values, b.width, 0, out, b.count);
}

bool matrix_axes(Vectors a, Vectors b, float *axes, float *values, Error *error) {
    int width = a.width, room = 8 * width, status = 0;
    float *work = calloc(room, sizeof *work);
    if (!work)
        return error_memory(error);
    cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, width, width, a.count, 1, a.values, width,
                b.values, width, 0, axes, width);
    ssyev_("V", "U", &width, axes, &width, values, work, &room, &status, 1, 1);
    free(work);
    return !status || error_set(error, _("the vectors are not finite; train the model again"));
}

int keep_highest(Neighbour *best, int count, int most, Neighbour candidate) {
    if (count == most && (!most || candidate.similarity <= best[most - 1].similarity))
        return count;
    int at = MIN(count, most - 1);
    for (; at > 0 && best[at - 1].similarity < candidate.similarity; at--)
        best[at] = best[at - 1];
    best[at] = candidate;
    return MIN(count + 1, most);
}

int highest_scores(const float *scores, int count, int skip, Neighbour *best, int most) {
    int found = 0;
    float bar = -INFINITY;
    for (int i = 0; i < count; i++)
        if (scores[i] > bar && i != skip) {
            found = keep_highest(best, found, most, (Neighbour){i, scores[i]});
            bar = found == most ? best[most - 1].similarity : bar;
        }
    return found;
}
