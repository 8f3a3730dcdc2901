#include "insight/clusters/map.h"

#include "base/numeric.h"
#include "insight/clusters/matrix.h"
#include "insight/clusters/tsne.h"

/* The vectors' coordinates on their first two principal axes. */
static bool principal_plane(Vectors vectors, MapPoint *points, Arena *scratch, Error *error) {
    int width = vectors.width;
    size_t size = (size_t)vectors.count * width;
    float *values = arena_copy(scratch, vectors.values, size * sizeof *values);
    float *sum = ARENA_NEW(scratch, float, width), *variances = ARENA_NEW(scratch, float, width);
    float *axes = ARENA_NEW(scratch, float, width *width);
    if (!arena_ok(scratch, error))
        return false;
    for (size_t i = 0; i < size; i += width)
        add_scaled(sum, 1, values + i, width);
    for (size_t i = 0; i < size; i += width)
        add_scaled(values + i, -1 / (float)vectors.count, sum, width);
    Vectors centred = {vectors.count, width, values};
    if (!matrix_axes(centred, centred, axes, variances, error))
        return false;
    for (int i = 0; i < vectors.count; i++) {
        const float *vector = vector_at(centred, i);
        points[i].x = dot(vector, axes + (width - 1) * width, width);
        points[i].y = width > 1 ? dot(vector, axes + (width - 2) * width, width) : 0;
    }
    return true;
}

/* Centres the points in the unit square, with one scale for both axes. */
static void frame(const MapPoint *points, VectorSample sample, MapPoint *framed) {
    MapPoint low = points[0], high = points[0];
    for (int i = 0; i < sample.vectors.count; i++) {
        low = (MapPoint){MIN(low.x, points[i].x), MIN(low.y, points[i].y)};
        high = (MapPoint){MAX(high.x, points[i].x), MAX(high.y, points[i].y)};
    }
    float span = MAX(MAX(high.x - low.x, high.y - low.y), 1e-4f);
    for (int i = 0; i < sample.vectors.count; i++) {
        float x = 0.5f + (points[i].x - (low.x + high.x) / 2) / span;
        float y = 0.5f + (points[i].y - (low.y + high.y) / 2) / span;
        framed[sample.origin[i]] = (MapPoint){CLAMP(x, 0, 1), CLAMP(y, 0, 1)};
    }
}

bool map_project(Vectors vectors, MapMethod method, Arena *arena, MapPoint **points,
                 Progress *progress, Error *error) {
    *points = ARENA_NEW(arena, MapPoint, vectors.count);
    if (!arena_ok(arena, error))
        return false;
    for (int i = 0; i < vectors.count; i++)
        (*points)[i] = (MapPoint){NAN, NAN};
    Arena scratch = {0};
    VectorSample sample = sample_vectors(vectors, &scratch);
    MapPoint *plane = ARENA_NEW(&scratch, MapPoint, sample.vectors.count);
    bool ok = arena_ok(&scratch, error);
    if (ok && sample.vectors.count) {
        ok = principal_plane(sample.vectors, plane, &scratch, error) &&
             (method == MAP_PCA || tsne_arrange(sample.vectors, plane, &scratch, progress, error));
        if (ok)
            frame(plane, sample, *points);
    }
    arena_free(&scratch);
    return ok;
}
