/* Subspace iteration finds the leading eigenvectors u_k of the correlations R'R. A pass multiplies
 * by R'R one student at a time, so the correlations are never stored.
 *
 * The same is done to scrambled residuals (Horn's parallel analysis). With c the highest eigenvalue
 * that they reach, a column's loading on component k is u_k sqrt(lambda_k - c), or 0 below c. The
 * dot product of two columns' loadings is then their correlation, shrunk by its evidence. */
#include "insight/clusters/components.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "insight/clusters/matrix.h"

/* With 19 scrambles, chance beats them all one time in 20. A large table needs fewer, as its
 * highest eigenvalue hardly varies: they are cut to share ENTRIES_FOR_TRIALS. */
enum { WIDTH = 16, PASSES = 8, MOST_SCRAMBLES = 19, ENTRIES_FOR_TRIALS = 2000000 };
enum { FEWEST_RESAMPLES = 2, RESAMPLE_PASSES = 3 };

/* Added to a column's sum of squares, so that a few answers cannot correlate perfectly. */
static const float DOUBT = 3;

/* Thousands of students show up slight departures from the model of the residuals. With this
 * margin, the simulated schools without structure in tests/cli/test_clusters.py show none. */
static const float MARGIN = 1.1f;

/* Components below chance count for this little in a column's direction. They keep points apart on
 * the map, and give something to divide when a number of clusters is demanded. */
static const float FAINT = 0.1f;

typedef struct {
    const Residuals *residuals;
    const float *values;
    bool *left_out;          /* by student */
    float *squares, *scale;  /* by column */
    float *basis, *product;  /* columns by WIDTH */
    float *scaled;           /* likewise */
    float eigenvalue[WIDTH]; /* ascending */
    Random random;
    Progress *progress;
    int64_t passes;
} Eigensolver;

static Vectors as_vectors(const Eigensolver *solver, const float *values) {
    return (Vectors){solver->residuals->columns, WIDTH, values};
}

static void measure_columns(Eigensolver *solver) {
    const Residuals *residuals = solver->residuals;
    memset(solver->squares, 0, residuals->columns * sizeof(float));
    for (int s = 0; s < residuals->students; s++)
        for (size_t i = residuals->first[s]; !solver->left_out[s] && i < residuals->first[s + 1];
             i++)
            solver->squares[residuals->column[i]] += solver->values[i] * solver->values[i];
    for (int c = 0; c < residuals->columns; c++)
        solver->scale[c] = 1 / sqrtf(solver->squares[c] + DOUBT);
}

VECTORISED static void add_student(Eigensolver *solver, int student) {
    const int *column = solver->residuals->column;
    size_t first = solver->residuals->first[student], end = solver->residuals->first[student + 1];
    float sum[WIDTH] = {0};
    for (size_t i = first; i < end; i++) {
        size_t at = (size_t)column[i] * WIDTH;
        __builtin_prefetch(solver->product + at);
        add_scaled(sum, solver->values[i], solver->scaled + at, WIDTH);
    }
    for (size_t i = first; i < end; i++)
        add_scaled(solver->product + (size_t)column[i] * WIDTH, solver->values[i], sum, WIDTH);
}

/* product = correlations * basis, with ones on the diagonal. */
static void multiply(Eigensolver *solver) {
    size_t size = (size_t)solver->residuals->columns * WIDTH;
    for (size_t i = 0; i < size; i++) {
        solver->scaled[i] = solver->scale[i / WIDTH] * solver->basis[i];
        solver->product[i] = DOUBT * solver->scaled[i];
    }
    for (int s = 0; s < solver->residuals->students; s++)
        if (!solver->left_out[s])
            add_student(solver, s);
    for (size_t i = 0; i < size; i++)
        solver->product[i] *= solver->scale[i / WIDTH];
}

/* basis = an orthonormal basis of the span of product. */
static bool orthonormalise(Eigensolver *solver, Error *error) {
    float axes[WIDTH * WIDTH], values[WIDTH];
    Vectors product = as_vectors(solver, solver->product);
    if (!matrix_axes(product, product, axes, values, error))
        return false;
    for (int i = 0; i < WIDTH; i++)
        vector_normalise(axes + i * WIDTH, WIDTH,
                         values[i] > 1e-5f * values[WIDTH - 1] ? 1 / sqrtf(values[i]) : 0);
    matrix_dots(product, (Vectors){WIDTH, WIDTH, axes}, solver->basis);
    return true;
}

/* Leaves the eigenvectors in `product`. They start from `start`, or at random. */
static bool solve(Eigensolver *solver, const float *values, const float *start, Error *error) {
    solver->values = values;
    measure_columns(solver);
    for (size_t i = 0; i < (size_t)solver->residuals->columns * WIDTH; i++) {
        float noise = (float)random_uniform(&solver->random) - 0.5f;
        solver->product[i] = !solver->squares[i / WIDTH] ? 0 : start ? start[i] : noise;
    }
    for (int pass = 0; pass < (start ? RESAMPLE_PASSES : PASSES); pass++) {
        if (!orthonormalise(solver, error) ||
            !progress_update(solver->progress, ++solver->passes, error))
            return false;
        multiply(solver);
    }
    float axes[WIDTH * WIDTH];
    Vectors basis = as_vectors(solver, solver->basis);
    if (!matrix_axes(basis, as_vectors(solver, solver->product), axes, solver->eigenvalue, error))
        return false;
    matrix_dots(basis, (Vectors){WIDTH, WIDTH, axes}, solver->product);
    return true;
}

/* The highest eigenvalue of scrambled residuals. */
static bool chance_level(Eigensolver *solver, int scrambles, float *room, float *level,
                         Error *error) {
    *level = 1;
    for (int i = 0; i < scrambles; i++) {
        residuals_scramble(solver->residuals, &solver->random, room);
        if (!solve(solver, room, NULL, error))
            return false;
        *level = MAX(*level, solver->eigenvalue[WIDTH - 1]);
    }
    *level *= MARGIN;
    return true;
}

/* Unit vectors from the eigenvectors in `product`, with these weights. */
static Vectors directions(const Eigensolver *solver, const float *weights, Arena *arena) {
    int count = solver->residuals->columns;
    float *values = ARENA_NEW(arena, float, (size_t)count *WIDTH);
    for (size_t c = 0; values && c < (size_t)count; c++) {
        for (int k = 0; k < WIDTH; k++)
            values[c * WIDTH + k] = weights[k] * solver->product[c * WIDTH + k];
        vector_normalise(values + c * WIDTH, WIDTH, 1);
    }
    return as_vectors(solver, values);
}

static void weigh_components(const Eigensolver *solver, float chance, float *weights,
                             Similarity *similarity) {
    float excess[WIDTH];
    for (int k = 0; k < WIDTH; k++) {
        excess[k] = MAX(solver->eigenvalue[k] - chance, 0);
        weights[k] = sqrtf(excess[k] + FAINT * FAINT * MAX(solver->eigenvalue[k] - 1, 0.01f));
        similarity->components += excess[k] > 0;
    }
    for (size_t c = 0; c < (size_t)solver->residuals->columns; c++) {
        const float *u = solver->product + c * WIDTH;
        float squares = 0;
        for (int k = 0; k < WIDTH; k++)
            squares += excess[k] * u[k] * u[k];
        similarity->strength[c] = sqrtf(MIN(squares, 1));
    }
}

/* Half of the students vary about the whole as a bootstrap sample does, at half the cost. */
static bool add_resamples(Eigensolver *solver, int count, const float *weights, Arena *scratch,
                          Arena *arena, Similarity *similarity, Error *error) {
    const Residuals *residuals = solver->residuals;
    const float *start =
        arena_copy(scratch, solver->product, (size_t)residuals->columns * WIDTH * sizeof(float));
    if (!arena_ok(scratch, error))
        return false;
    for (int i = 0; i < count; i++) {
        for (int s = 0; s < residuals->students; s++)
            solver->left_out[s] = random_next(&solver->random) >> 63;
        if (!solve(solver, residuals->value, start, error))
            return false;
        similarity->resampled[similarity->resamples++] = directions(solver, weights, arena);
    }
    return true;
}

bool components_find(const Residuals *residuals, bool resample, Arena *arena,
                     Similarity *similarity, Progress *progress, Error *error) {
    size_t entries = residuals->first[residuals->students], columns = residuals->columns;
    int trials = (int)(ENTRIES_FOR_TRIALS / (entries + WIDTH * columns + 1));
    int scrambles = CLAMP(trials, 1, MOST_SCRAMBLES);
    int resamples = resample ? CLAMP(trials, FEWEST_RESAMPLES, MOST_RESAMPLES) : 0;
    Arena scratch = {0};
    Eigensolver solver = {.residuals = residuals,
                          .left_out = ARENA_NEW(&scratch, bool, residuals->students),
                          .squares = ARENA_NEW(&scratch, float, columns),
                          .scale = ARENA_NEW(&scratch, float, columns),
                          .basis = ARENA_NEW(&scratch, float, columns *WIDTH),
                          .product = ARENA_NEW(&scratch, float, columns *WIDTH),
                          .scaled = ARENA_NEW(&scratch, float, columns *WIDTH),
                          .random = random_seeded(1, 0),
                          .progress = progress};
    float *scrambled = arena_reserve(&scratch, entries, sizeof(float)), chance, weights[WIDTH];
    *similarity = (Similarity){.strength = ARENA_NEW(arena, float, columns)};
    progress_begin(progress, _("Comparing answers"),
                   (scrambles + 1) * PASSES + resamples * RESAMPLE_PASSES);
    bool ok = arena_ok(&scratch, error) && arena_ok(arena, error);
    if (ok && columns) {
        ok = chance_level(&solver, scrambles, scrambled, &chance, error) &&
             solve(&solver, residuals->value, NULL, error);
        if (ok) {
            weigh_components(&solver, chance, weights, similarity);
            similarity->vectors = directions(&solver, weights, arena);
        }
        ok = ok && add_resamples(&solver, resamples, weights, &scratch, arena, similarity, error);
    }
    arena_free(&scratch);
    return ok && arena_ok(arena, error);
}
