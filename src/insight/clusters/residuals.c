/* The leading eigenvectors of the correlations between residuals, by subspace iteration.
 * With R the sparse table of students by columns (questions or concepts), a pass multiplies by
 * R'R one student at a time, so the correlations are never stored. */
#include "insight/clusters/residuals.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "insight/clusters/matrix.h"

#include <stdlib.h>

enum { WIDTH = 16, PASSES = 10 };

/* Added to a column's sum of squares, so that a few answers cannot correlate perfectly. */
static const float DOUBT = 3;

typedef struct {
    float squares, scale;
    int place; /* in the current row, plus 1 */
} ColumnState;

typedef struct {
    int column, answers;
    float value;
} Entry;

typedef struct {
    int column;
    float value;
} Residual;

typedef struct {
    const Log *log;
    Subject subject;
    int count;
    float *expected; /* by question */
    ColumnState *columns;
    Entry *row;
    int row_size;
    ARRAY(Residual) residuals; /* R: student s has those from first[s] up to first[s + 1] */
    size_t *first;
    float *basis, *product; /* count by WIDTH */
    Progress *progress;
    int64_t done;
    bool out_of_memory;
} Solver;

static void add_to_row(Solver *solver, int column, float residual) {
    int *place = &solver->columns[column].place;
    if (!*place) {
        solver->row[solver->row_size] = (Entry){.column = column};
        *place = ++solver->row_size;
    }
    solver->row[*place - 1].answers++;
    solver->row[*place - 1].value += residual;
}

/* What is left of each answer after the question's ease and the student's general level. */
static void read_row(Solver *solver, int student) {
    const Log *log = solver->log;
    History history = history_of(log, student);
    float surplus = 0, information = 1;
    for (int i = 0; i < history.count; i++) {
        float p = solver->expected[history.question[i]];
        surplus += (float)history.correct[i] - p;
        information += p * (1 - p);
    }
    solver->row_size = 0;
    for (int i = 0; i < history.count; i++) {
        int question = history.question[i];
        float p = solver->expected[question];
        float residual = (float)history.correct[i] - p - p * (1 - p) * surplus / information;
        if (solver->subject == SUBJECT_QUESTIONS)
            add_to_row(solver, question, residual);
        else
            for (int k = log->concept_first[question]; k < log->concept_first[question + 1]; k++)
                add_to_row(solver, log->concept[k], residual);
    }
    for (Entry *entry = solver->row; entry < solver->row + solver->row_size; entry++) {
        entry->value /= sqrtf((float)entry->answers);
        solver->columns[entry->column].place = 0;
    }
}

static void keep_row(Solver *solver, int student) {
    read_row(solver, student);
    for (const Entry *entry = solver->row; entry < solver->row + solver->row_size; entry++) {
        solver->columns[entry->column].squares += entry->value * entry->value;
        solver->out_of_memory |=
            !ARRAY_PUSH(solver->residuals, (Residual){entry->column, entry->value});
    }
    solver->first[student + 1] = solver->residuals.count;
}

VECTORISED static void add_product(Solver *solver, int student) {
    const Residual *residuals = solver->residuals.items;
    size_t first = solver->first[student], end = solver->first[student + 1];
    float sum[WIDTH] = {0};
    for (size_t i = first; i < end; i++) {
        size_t at = (size_t)residuals[i].column * WIDTH;
        __builtin_prefetch(solver->product + at);
        add_scaled(sum, residuals[i].value, solver->basis + at, WIDTH);
    }
    for (size_t i = first; i < end; i++)
        add_scaled(solver->product + (size_t)residuals[i].column * WIDTH, residuals[i].value, sum,
                   WIDTH);
}

static bool each_row(Solver *solver, void (*visit)(Solver *, int student), Error *error) {
    for (int s = 0; s < solver->log->students.count; s++) {
        visit(solver, s);
        if (solver->out_of_memory)
            return error_memory(error);
        if (++solver->done % 1024 == 0 && !progress_update(solver->progress, solver->done, error))
            return false;
    }
    return true;
}

static Vectors as_vectors(const Solver *solver, const float *values) {
    return (Vectors){solver->count, WIDTH, values};
}

/* product = correlations * basis, with ones on the diagonal. */
static bool multiply(Solver *solver, Error *error) {
    for (size_t c = 0; c < (size_t)solver->count; c++) {
        const ColumnState *column = &solver->columns[c];
        float missing = 1 - column->squares * column->scale * column->scale;
        for (size_t i = c * WIDTH; i < (c + 1) * WIDTH; i++)
            solver->product[i] = missing * solver->basis[i];
    }
    return each_row(solver, add_product, error);
}

/* out = from, turned onto the eigenvectors of from' * product, each scaled by `weigh`. */
static bool turn(Solver *solver, const float *from, float (*weigh)(float value, float largest),
                 float *out, Error *error) {
    float axes[WIDTH * WIDTH], values[WIDTH];
    Vectors source = as_vectors(solver, from);
    if (!matrix_axes(source, as_vectors(solver, solver->product), axes, values, error))
        return false;
    for (int i = 0; i < WIDTH; i++)
        vector_normalise(axes + i * WIDTH, WIDTH, weigh(values[i], values[WIDTH - 1]));
    matrix_dots(source, (Vectors){WIDTH, WIDTH, axes}, out);
    return true;
}

static float to_unit_length(float value, float largest) {
    return value > 1e-5f * largest ? 1 / sqrtf(value) : 0;
}

/* An eigenvalue of 1 is what unrelated columns give. */
static float by_excess(float value, float largest) {
    return value > 1.001f ? (value - 1) / largest : 0;
}

static bool solve(Solver *solver, Error *error) {
    if (!each_row(solver, keep_row, error))
        return false;
    Random random = random_seeded(1, 0);
    for (size_t c = 0; c < (size_t)solver->count; c++) {
        ColumnState *column = &solver->columns[c];
        column->scale = 1 / sqrtf(column->squares + DOUBT);
        for (int i = 0; i < WIDTH && column->squares > 0; i++)
            solver->product[c * WIDTH + i] = (float)random_uniform(&random) - 0.5f;
    }
    for (size_t i = 0; i < solver->residuals.count; i++) {
        Residual *residual = &solver->residuals.items[i];
        residual->value *= solver->columns[residual->column].scale;
    }
    for (int pass = 0; pass < PASSES; pass++)
        if (!turn(solver, solver->product, to_unit_length, solver->basis, error) ||
            !multiply(solver, error))
            return false;
    return turn(solver, solver->basis, by_excess, solver->product, error);
}

bool residual_vectors(const Insight *insight, Subject subject, Arena *arena, Vectors *vectors,
                      Progress *progress, Error *error) {
    const Log *log = insight->log;
    int count = subject_names(log, subject)->count;
    Solver solver = {.log = log,
                     .subject = subject,
                     .count = count,
                     .expected = ARENA_NEW(arena, float, log->questions.count),
                     .columns = ARENA_NEW(arena, ColumnState, count),
                     .row = ARENA_NEW(arena, Entry, count),
                     .first = ARENA_NEW(arena, size_t, log->students.count + 1),
                     .basis = ARENA_NEW(arena, float, (size_t)count *WIDTH),
                     .product = ARENA_NEW(arena, float, (size_t)count *WIDTH),
                     .progress = progress};
    if (!arena_ok(arena, error))
        return false;
    for (int q = 0; q < log->questions.count; q++)
        solver.expected[q] = ((float)insight->right[q] + 1.2f) / ((float)insight->answers[q] + 2);
    *vectors = as_vectors(&solver, solver.product);
    progress_begin(progress, _("Comparing answers"), (int64_t)log->students.count * (PASSES + 1));
    bool ok = !count || solve(&solver, error);
    free(solver.residuals.items);
    return ok;
}
