/* A mark y is expected to be p = sigmoid(ease of the question + level of the student). Over a
 * student's marks on column j, with I = sum p (1 - p),
 *
 *     u_j = sum (y - p) / I        estimates their own part on it, in logits,
 *     d_j = 1 / I + OWN_VARIANCE   is that estimate's variance, and
 *     x_j = (u_j - m) / sqrt(d_j)  is the residual, where m is the mean of u weighted by 1 / d.
 *
 * Each column is then freed of its slope on the students' levels, which is its discrimination, and
 * of each class's mean, which is teaching. Either would make unrelated columns move together. */
#include "insight/clusters/residuals.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "data/ease.h"

/* About what fits to real exams give for a student's own part on a concept. */
static const float OWN_VARIANCE = 0.3f;

/* A share of marks is flatter than the curve of any one student: by this factor, where abilities
 * have a spread of one logit. */
static const float FLATTENING = 1.18f;

typedef struct {
    int place; /* in the current row, plus 1 */
    float sum, weight;
} ColumnSums;

typedef struct {
    const Log *log;
    Subject subject;
    Residuals *out;
    float *ease;   /* by question */
    float *levels; /* by student */
    ColumnSums *columns;
} ResidualMaker;

/* The most entries that there can be. */
static size_t count_entries(const Log *log, Subject subject) {
    size_t entries = subject == SUBJECT_QUESTIONS ? log->responses : 0;
    for (size_t i = 0; subject == SUBJECT_CONCEPTS && i < log->responses; i++)
        entries += log->concept_first[log->question[i] + 1] - log->concept_first[log->question[i]];
    return MIN(entries, (size_t)log->students.count * subject_names(log, subject)->count);
}

/* Newton's steps, under a standard normal prior. */
VECTORISED static float fit_level(const ResidualMaker *maker, int student) {
    const Log *log = maker->log;
    float level = 0;
    for (int step = 0; step < 2; step++) {
        float slope = -level, information = 1;
        for (size_t i = log->first[student]; i < log->first[student + 1]; i++) {
            float p = sigmoid(level + maker->ease[log->question[i]]);
            slope += responses_score(&log->all, i) - p;
            information += p * (1 - p);
        }
        level += CLAMP(slope / information, -2, 2);
    }
    return level;
}

/* Until the row is finished, `value` sums y - p and `level` sums p (1 - p). */
static void add_mark(ResidualMaker *maker, int student, int column, float mark, float p) {
    Residuals *out = maker->out;
    size_t first = out->first[student];
    int *place = &maker->columns[column].place;
    if (!*place) {
        size_t at = out->first[student + 1]++;
        out->column[at] = column;
        out->value[at] = out->level[at] = 0;
        *place = (int)(at - first) + 1;
    }
    out->value[first + *place - 1] += mark - p;
    out->level[first + *place - 1] += p * (1 - p);
}

static void remove_level(float *values, const float *level, int count) {
    add_scaled(values, -dot(values, level, count), level, count);
}

static void add_row(ResidualMaker *maker, int student) {
    const Log *log = maker->log;
    Residuals *out = maker->out;
    size_t first = out->first[student + 1] = out->first[student];
    float level = maker->levels[student] = fit_level(maker, student), precision = 0;
    for (size_t i = log->first[student]; i < log->first[student + 1]; i++) {
        int question = log->question[i];
        float p = CLAMP(sigmoid(level + maker->ease[question]), 0.02f, 0.98f);
        if (maker->subject == SUBJECT_QUESTIONS)
            add_mark(maker, student, question, responses_score(&log->all, i), p);
        else
            for (int k = log->concept_first[question]; k < log->concept_first[question + 1]; k++)
                add_mark(maker, student, log->concept[k], responses_score(&log->all, i), p);
    }
    size_t end = out->first[student + 1];
    for (size_t i = first; i < end; i++) {
        float information = out->level[i];
        out->level[i] = 1 / sqrtf(1 / information + OWN_VARIANCE);
        out->value[i] *= out->level[i] / information;
        precision += out->level[i] * out->level[i];
        maker->columns[out->column[i]].place = 0;
    }
    for (size_t i = first; i < end; i++)
        out->level[i] /= sqrtf(precision);
    remove_level(out->value + first, out->level + first, (int)(end - first));
}

/* Within these students, takes out of each column its regression on `by`, or on 1 if that is NULL.
 * The ridge of 1 keeps a column that one of them answered from vanishing. */
static void regress_out(ResidualMaker *maker, const int *students, int count, const float *by) {
    Residuals *out = maker->out;
    for (int pass = 0; pass < 3; pass++)
        for (const int *s = students; s < students + count; s++) {
            float x = by ? by[*s] : 1;
            for (size_t i = out->first[*s]; i < out->first[*s + 1]; i++) {
                ColumnSums *column = &maker->columns[out->column[i]];
                if (pass == 0) {
                    *column = (ColumnSums){.weight = 1};
                } else if (pass == 1) {
                    column->sum += x * out->value[i];
                    column->weight += x * x;
                } else {
                    out->value[i] -= x * column->sum / column->weight;
                }
            }
        }
}

static bool remove_classes(ResidualMaker *maker, Arena *arena, Error *error) {
    const Log *log = maker->log;
    int count = log->students.count;
    int *class_of = ARENA_NEW(arena, int, count), *order = ARENA_NEW(arena, int, count);
    int *first = ARENA_NEW(arena, int, count + 2);
    Names classes = {0};
    bool ok = arena_ok(arena, error);
    for (int s = 0; ok && s < count; s++) {
        class_of[s] = names_add(&classes, log->student_group[s]);
        ok = class_of[s] >= 0 || error_memory(error);
        first[class_of[s] + 2]++;
    }
    for (int c = 0; ok && c < classes.count; c++)
        first[c + 2] += first[c + 1];
    for (int s = 0; ok && s < count; s++)
        order[first[class_of[s] + 1]++] = s;
    for (int c = 0; ok && c < classes.count; c++)
        regress_out(maker, order + first[c], first[c + 1] - first[c], NULL);
    if (ok)
        regress_out(maker, order, count, maker->levels);
    names_free(&classes);
    return ok;
}

bool residuals_measure(const Log *log, Subject subject, Arena *arena, Residuals *residuals,
                       Progress *progress, Error *error) {
    int students = log->students.count, columns = subject_names(log, subject)->count;
    *residuals = (Residuals){students, columns, .first = ARENA_NEW(arena, size_t, students + 1)};
    ResidualMaker maker = {log,
                           subject,
                           residuals,
                           ARENA_NEW(arena, float, log->questions.count),
                           ARENA_NEW(arena, float, students),
                           ARENA_NEW(arena, ColumnSums, columns)};
    const Ease *ease = ease_count(log, NULL, arena);
    for (int q = 0; !arena->failed && q < log->questions.count; q++)
        maker.ease[q] = FLATTENING * (float)ease_logit(ease[q]);
    size_t entries = count_entries(log, subject);
    residuals->column = arena_reserve(arena, entries, sizeof(int));
    residuals->value = arena_reserve(arena, entries, sizeof(float));
    residuals->level = arena_reserve(arena, entries, sizeof(float));
    if (!arena_ok(arena, error))
        return false;
    progress_begin(progress, _("Comparing answers"), students);
    for (int s = 0; s < students; s++) {
        add_row(&maker, s);
        if (s % 1024 == 0 && !progress_update(progress, s, error))
            return false;
    }
    return remove_classes(&maker, arena, error);
}

void residuals_scramble(const Residuals *residuals, Random *random, float *values) {
    for (int s = 0; s < residuals->students; s++) {
        size_t first = residuals->first[s], end = residuals->first[s + 1];
        for (size_t i = first; i < end; i++) {
            float left = 1 - residuals->level[i] * residuals->level[i]; /* of its variance */
            float sign = random_next(random) >> 63 ? 1 : -1;
            values[i] = sign * residuals->value[i] / sqrtf(MAX(left, 0.05f));
        }
        remove_level(values + first, residuals->level + first, (int)(end - first));
    }
}
