#include "insight/mastery.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "base/pool.h"
#include "insight/survey.h"

#include <stdlib.h>

enum { RECENT_ANSWERS = 5, FEWEST_EARLIER = 3 };

MasteryLevel mastery_level(float mastery) {
    if (isnan(mastery))
        return LEVEL_UNSEEN;
    return mastery < MASTERY_WEAK     ? LEVEL_WEAK
           : mastery < MASTERY_SECURE ? LEVEL_DEVELOPING
                                      : LEVEL_SECURE;
}

/* A verdict needs the student's own marks on the concept, about three fresh answers' worth, and
 * either all of them or the latest must be near that level too. Its interval may then cross the
 * border by a little. After plenty of answers it is no longer early, and a student on either border
 * is developing. */
static MasteryLevel mastery_level_of(const ConceptEstimate *estimate, const Mastery *marks) {
    static const float FEWEST_ANSWERS = 2.5f, LEEWAY = 0.1f, WIDEST_DEVELOPING = 0.35f;
    static const float PLENTY = 12;
    float all = marks->points / marks->possible;
    float latest = marks->recent_points / marks->recent_possible;
    MasteryLevel band = mastery_level(estimate->mastery);
    if (band == LEVEL_UNSEEN)
        return LEVEL_UNSEEN;
    if (estimate->evidence < FEWEST_ANSWERS)
        return LEVEL_TOO_EARLY;
    if (band == LEVEL_WEAK && MIN(all, latest) <= MASTERY_WEAK + LEEWAY &&
        !(estimate->high > MASTERY_WEAK + LEEWAY))
        return band;
    if (band == LEVEL_SECURE && MAX(all, latest) >= MASTERY_SECURE - LEEWAY &&
        !(estimate->low < MASTERY_SECURE - LEEWAY))
        return band;
    bool between = band == LEVEL_DEVELOPING || estimate->evidence >= PLENTY;
    return between && !(estimate->high - estimate->low > WIDEST_DEVELOPING) ? LEVEL_DEVELOPING
                                                                            : LEVEL_TOO_EARLY;
}

const char *mastery_level_name(MasteryLevel level) {
    static const char *const NAMES[] = {N_("weak"), N_("developing"), N_("secure"),
                                        N_("not seen yet"), N_("too early to say")};
    return NAMES[level];
}

/* What one history holds on one concept. A step is an answer, or a sitting. */
typedef struct {
    Mastery cell;
    bool in_test; /* the latest answer was */
    int steps, step_end;
    int steps_taken; /* in the replay */
    ConceptProgress *row;
} ConceptCounts;

/* One student at a time. */
typedef struct {
    const Insight *insight;
    Responses history;
    size_t offset;     /* of the history in the log */
    ConceptCounts *of; /* by concept */
    int *seen, count;  /* the concepts with answers, ascending */
    ARRAY(int) step_ends;
    Posterior posterior;
} MasteryReader;

static MasteryReader reader_new(const Insight *insight, Arena *arena) {
    int concepts = insight->log->concepts.count;
    return (MasteryReader){insight, .of = ARENA_NEW(arena, ConceptCounts, concepts),
                           .seen = ARENA_NEW(arena, int, concepts)};
}

static void reader_free(MasteryReader *reader) {
    free(reader->step_ends.items);
    posterior_free(&reader->posterior);
}

static int ascending(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

/* Answers arrive latest first. */
static void count_answer(const MasteryReader *reader, ConceptCounts *counts, int position,
                         int step_end, bool in_test) {
    Mastery *cell = &counts->cell;
    bool correct = reader->history.correct[position];
    float points = log_points(reader->insight->log, reader->offset + position);
    float possible = log_maximum(reader->insight->log, reader->offset + position);
    cell->answers++;
    cell->right += correct;
    cell->points += points;
    cell->possible += possible;
    counts->steps += counts->step_end != step_end;
    counts->step_end = step_end;
    if (cell->earlier)
        return;
    if (counts->in_test ? counts->steps == 1 : !in_test && cell->recent_answers < RECENT_ANSWERS) {
        cell->recent_answers++;
        cell->recent_right += correct;
        cell->recent_points += points;
        cell->recent_possible += possible;
    } else {
        cell->earlier = step_end;
    }
}

static void count_step(MasteryReader *reader, int start, int end) {
    const Log *log = reader->insight->log;
    bool in_test = end - start > 1 || log->assessment[reader->history.question[start]] >= 0;
    for (int i = start; i < end; i++) {
        const int *first = log->concept_first + reader->history.question[i];
        for (const int *k = log->concept + first[0]; k < log->concept + first[1]; k++) {
            ConceptCounts *counts = &reader->of[*k];
            if (!survey_covers(reader->insight, *k))
                continue;
            if (!counts->cell.answers) {
                *counts = (ConceptCounts){.cell = {.concept = *k, .last = end}, .in_test = in_test};
                reader->seen[reader->count++] = *k;
            }
            count_answer(reader, counts, i, end, in_test);
        }
    }
}

/* Counts the marks in the student's first `answers`. False when memory ran out. */
static bool count_history(MasteryReader *reader, int student, int answers) {
    while (reader->count)
        reader->of[reader->seen[--reader->count]].cell.answers = 0;
    reader->offset = reader->insight->log->first[student];
    reader->history = responses_slice(&reader->insight->log->all, reader->offset, answers);
    reader->step_ends.count = 0;
    for (int end = 0; end < answers;)
        if (!ARRAY_PUSH(reader->step_ends,
                        end = insight_step_end(reader->insight, &reader->history, end)))
            return false;
    for (size_t step = reader->step_ends.count; step--;)
        count_step(reader, step ? reader->step_ends.items[step - 1] : 0,
                   reader->step_ends.items[step]);
    qsort(reader->seen, reader->count, sizeof *reader->seen, ascending);
    for (int i = 0; i < reader->count; i++) {
        ConceptCounts *counts = &reader->of[reader->seen[i]];
        if (!counts->in_test && counts->cell.answers - counts->cell.recent_answers < FEWEST_EARLIER)
            counts->cell.earlier = 0;
        counts->cell.change = NAN;
    }
    return true;
}

/* A step on the concept has just been taken in. Trend points are at evenly spaced steps. */
static void note_step(const MasteryReader *reader, ConceptCounts *counts, int end) {
    Mastery *cell = &counts->cell;
    ConceptProgress *row = counts->row;
    int step = counts->steps_taken++, gaps = MIN(counts->steps, TREND_POINTS) - 1;
    bool on_trend =
        row && row->trend_count < gaps && step == row->trend_count * (counts->steps - 1) / gaps;
    bool on_change = cell->earlier && (end == cell->earlier || end == cell->last);
    if (!on_trend && !on_change)
        return;
    float mastery = posterior_concept(&reader->posterior, cell->concept).mastery;
    if (on_trend) {
        row->trend_after[row->trend_count] = end;
        row->trend[row->trend_count++] = mastery;
    }
    if (on_change)
        cell->change = end == cell->earlier ? mastery : mastery - cell->change;
}

/* Replays the history that has been counted, and completes its cells. */
static bool measure_history(MasteryReader *reader, int student) {
    const Log *log = reader->insight->log;
    Posterior *posterior = &reader->posterior;
    bool ok = posterior_start(posterior, &reader->insight->calibration);
    for (int start = 0; ok && start < (int)reader->history.count;) {
        ok = posterior_advance(posterior, log, student, &reader->history);
        for (int end = (int)posterior->answers; ok && start < end; start++) {
            const int *first = log->concept_first + reader->history.question[start];
            for (const int *k = log->concept + first[0]; k < log->concept + first[1]; k++) {
                ConceptCounts *counts = &reader->of[*k];
                if (counts->cell.answers && (!counts->steps_taken || counts->step_end != end))
                    note_step(reader, counts, counts->step_end = end);
            }
        }
    }
    for (int i = 0; ok && i < reader->count; i++) {
        Mastery *cell = &reader->of[reader->seen[i]].cell;
        ConceptEstimate estimate = posterior_concept(posterior, cell->concept);
        cell->mastery = estimate.mastery;
        cell->low = estimate.low;
        cell->high = estimate.high;
        cell->level = mastery_level_of(&estimate, cell);
    }
    return ok;
}

/* Asks the named run instead. Until settle_forecast, `low` and `high` hold the ends of `change`. */
static void request_forecast(Survey *survey, Mastery *cell, int now) {
    survey_read(survey, now, cell->concept, &cell->mastery);
    if (cell->earlier) {
        survey_read(survey, cell->earlier, cell->concept, &cell->low);
        survey_read(survey, cell->last, cell->concept, &cell->high);
    }
}

static void settle_forecast(Mastery *cell) {
    ConceptEstimate estimate = {cell->mastery, NAN, NAN, .evidence = (float)cell->answers};
    cell->change = cell->earlier ? cell->high - cell->low : NAN;
    cell->low = cell->high = NAN;
    cell->level = mastery_level_of(&estimate, cell);
}

typedef struct {
    Insight *insight;
    ClassMastery *mastery;
    const int *students;
    int from, to; /* those in hand */
    MasteryReader readers[POOL_MOST_THREADS];
    atomic_bool failed;
} ClassJob;

static int answers_of(const Log *log, int student) {
    return (int)(log->first[student + 1] - log->first[student]);
}

/* Leaves each student's number of cells in first[student + 1]. */
static void count_cells(const ClassJob *job, int count, int *marks) {
    const Log *log = job->insight->log;
    for (const int *s = job->students; s < job->students + count; s++)
        for (size_t i = log->first[*s]; i < log->first[*s + 1]; i++) {
            const int *first = log->concept_first + log->question[i];
            for (const int *k = log->concept + first[0]; k < log->concept + first[1]; k++) {
                job->mastery->first[*s + 1] +=
                    marks[*k] != *s + 1 && survey_covers(job->insight, *k);
                marks[*k] = *s + 1;
            }
        }
}

static void fill_cells(void *context, int worker, int workers) {
    ClassJob *job = context;
    MasteryReader reader = job->readers[worker];
    for (int i = job->from + worker; i < job->to && !job->failed; i += workers) {
        int student = job->students[i];
        if (!count_history(&reader, student, answers_of(job->insight->log, student)) ||
            (!job->insight->tracer && !measure_history(&reader, student))) {
            job->failed = true;
            break;
        }
        for (int k = 0; k < reader.count; k++)
            job->mastery->cells[job->mastery->first[student] + k] = reader.of[reader.seen[k]].cell;
    }
    job->readers[worker] = reader;
}

static bool forecast_cells(const ClassJob *job, Error *error) {
    const ClassMastery *mastery = job->mastery;
    Survey survey = {.insight = job->insight};
    for (const int *s = job->students + job->from; s < job->students + job->to; s++) {
        Responses history = log_history(mastery->log, *s);
        survey_history(&survey, history);
        for (size_t k = mastery->first[*s]; k < mastery->first[*s + 1]; k++)
            request_forecast(&survey, &mastery->cells[k], (int)history.count);
    }
    bool ok = survey_run(&survey, error);
    survey_free(&survey);
    size_t end = mastery->first[job->students[job->to - 1] + 1];
    for (size_t k = mastery->first[job->students[job->from]]; ok && k < end; k++)
        settle_forecast(&mastery->cells[k]);
    return ok;
}

static bool measure_students(ClassJob *job, int count, Pool *pool, Progress *progress,
                             Error *error) {
    enum { ANSWERS_AT_ONCE = 100000 };
    progress_begin(progress, _("Measuring mastery"), count);
    for (; job->from < count; job->from = job->to) {
        for (int answers = 0; job->to < count && answers < ANSWERS_AT_ONCE; job->to++)
            answers += answers_of(job->insight->log, job->students[job->to]);
        pool_run(pool, fill_cells, job);
        if ((job->failed && !error_memory(error)) ||
            (job->insight->tracer && !forecast_cells(job, error)) ||
            !progress_update(progress, job->to, error))
            return false;
    }
    return true;
}

static uint64_t bit_of(int concept) {
    return (uint64_t)1 << concept % 64;
}

static void sum_up_students(ClassMastery *mastery) {
    for (int s = 0; s < mastery->log->students.count; s++) {
        size_t first = mastery->first[s], end = mastery->first[s + 1];
        float sum = 0;
        for (size_t i = first; i < end; i++) {
            sum += mastery->cells[i].mastery;
            mastery->met[s] |= bit_of(mastery->cells[i].concept);
        }
        mastery->overall[s] = end > first ? sum / (float)(end - first) : NAN;
    }
}

bool mastery_of_students(Insight *insight, const int *students, int count, Arena *arena,
                         ClassMastery *mastery, Progress *progress, Error *error) {
    enum { STUDENTS_A_THREAD = 64 };
    const Log *log = insight->log;
    *mastery = (ClassMastery){.log = log,
                              .first = ARENA_NEW(arena, size_t, log->students.count + 1),
                              .met = ARENA_NEW(arena, uint64_t, log->students.count),
                              .overall = ARENA_NEW(arena, float, log->students.count)};
    Arena scratch = {0};
    ClassJob job = {insight, mastery, .students = students};
    int workers = MIN(MIN(pool_cores(), POOL_MOST_THREADS), 1 + count / STUDENTS_A_THREAD);
    int *marks = ARENA_NEW(&scratch, int, log->concepts.count);
    for (int worker = 0; worker < workers; worker++)
        job.readers[worker] = reader_new(insight, &scratch);
    bool ok = arena_ok(arena, error) && arena_ok(&scratch, error);
    if (ok) {
        count_cells(&job, count, marks);
        for (int s = 0; s < log->students.count; s++)
            mastery->first[s + 1] += mastery->first[s];
        mastery->cells = arena_reserve(arena, mastery->first[log->students.count], sizeof(Mastery));
    }
    Pool *pool = ok && arena_ok(arena, error) ? pool_create(workers, error) : NULL;
    ok = pool && measure_students(&job, count, pool, progress, error);
    if (ok)
        sum_up_students(mastery);
    if (pool)
        pool_free(pool);
    for (int worker = 0; worker < workers; worker++)
        reader_free(&job.readers[worker]);
    arena_free(&scratch);
    return ok;
}

bool mastery_of_class(Insight *insight, const char *class_name, Arena *arena, ClassMastery *mastery,
                      Progress *progress, Error *error) {
    int *students = ARENA_NEW(arena, int, insight->log->students.count), count = 0;
    if (!arena_ok(arena, error))
        return false;
    for (int s = 0; s < insight->log->students.count; s++)
        if (log_in_class(insight->log, s, class_name))
            students[count++] = s;
    return mastery_of_students(insight, students, count, arena, mastery, progress, error);
}

/* A Mastery starts with its concept. */
const Mastery *mastery_cell(const ClassMastery *mastery, int student, int concept) {
    if (!(mastery->met[student] & bit_of(concept)))
        return NULL;
    const size_t *first = mastery->first + student;
    return bsearch(&concept, mastery->cells + first[0], first[1] - first[0], sizeof(Mastery),
                   ascending);
}

static bool forecast_rows(Insight *insight, int student, int after, const StudentMastery *mastery,
                          Error *error) {
    ConceptProgress *end = mastery->concepts + mastery->seen;
    Survey survey = {.insight = insight};
    survey_history(&survey, history_until(insight, student, after));
    for (ConceptProgress *row = mastery->concepts; row < end; row++) {
        request_forecast(&survey, &row->now, after);
        for (int i = 0; i < row->trend_count; i++)
            survey_read(&survey, row->trend_after[i], row->now.concept, &row->trend[i]);
    }
    bool ok = survey_run(&survey, error);
    survey_free(&survey);
    for (ConceptProgress *row = mastery->concepts; ok && row < end; row++)
        settle_forecast(&row->now);
    return ok;
}

static int weakest_first(const void *left, const void *right) {
    const Mastery *a = &((const ConceptProgress *)left)->now;
    const Mastery *b = &((const ConceptProgress *)right)->now;
    return a->mastery != b->mastery ? (a->mastery > b->mastery ? 1 : -1) : a->concept - b->concept;
}

bool mastery_of_student(Insight *insight, int student, int after, Arena *arena,
                        StudentMastery *mastery, Error *error) {
    int concepts = insight->log->concepts.count, moment = insight_moment(insight, student, after);
    MasteryReader reader = reader_new(insight, arena);
    ConceptProgress *rows = ARENA_NEW(arena, ConceptProgress, concepts);
    bool ok = !arena->failed && count_history(&reader, student, moment);
    for (int i = 0; ok && i < reader.count; i++)
        reader.of[reader.seen[i]].row = &rows[i];
    ok = ok && measure_history(&reader, student);
    reader_free(&reader);
    if (!ok)
        return error_memory(error);
    *mastery = (StudentMastery){concepts, reader.count, rows};
    for (int i = 0; i < reader.count; i++) {
        rows[i].now = reader.of[reader.seen[i]].cell;
        rows[i].trend_after[rows[i].trend_count] = moment;
        rows[i].trend[rows[i].trend_count++] = rows[i].now.mastery;
    }
    if (insight->tracer && !forecast_rows(insight, student, moment, mastery, error))
        return false;
    qsort(rows, reader.count, sizeof *rows, weakest_first);
    rows += reader.count;
    for (int c = 0; c < concepts; c++)
        if (!reader.of[c].cell.answers)
            rows++->now = (Mastery){c, LEVEL_UNSEEN, NAN, NAN, NAN, .change = NAN};
    return true;
}
