#include "insight/mastery.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "insight/survey.h"

#include <stdlib.h>

enum { RECENT_ANSWERS = 5, FEWEST_EARLIER = 3 };

/* What one history holds on one concept. A step is an answer, or an assessment. */
typedef struct {
    Mastery cell;
    int assessment; /* of the latest answer */
    int earlier;    /* where the last step before the recent answers ends, or 0 */
    int steps, step_end;
    ConceptProgress *row;
} ConceptCounts;

typedef struct {
    ConceptCounts *of; /* by concept */
    int *seen;         /* the concepts with answers, ascending */
    int count;
} Tallies;

MasteryLevel mastery_level(float mastery) {
    if (isnan(mastery))
        return LEVEL_UNSEEN;
    return mastery < MASTERY_WEAK     ? LEVEL_WEAK
           : mastery < MASTERY_SECURE ? LEVEL_DEVELOPING
                                      : LEVEL_SECURE;
}

const char *mastery_level_name(MasteryLevel level) {
    static const char *const NAMES[] = {N_("weak"), N_("developing"), N_("secure"),
                                        N_("not seen yet")};
    return NAMES[level];
}

static Tallies tallies_new(const Log *log, Arena *arena) {
    return (Tallies){.of = ARENA_NEW(arena, ConceptCounts, log->concepts.count),
                     .seen = ARENA_NEW(arena, int, log->concepts.count)};
}

static int ascending(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

/* Answers arrive latest first. */
static void tally_answer(ConceptCounts *tally, int assessment, bool correct, int step_end) {
    Mastery *cell = &tally->cell;
    cell->answers++;
    cell->right += correct;
    tally->steps += tally->step_end != step_end;
    tally->step_end = step_end;
    if (tally->earlier)
        return;
    if (assessment == tally->assessment &&
        (assessment >= 0 ? tally->steps == 1 : cell->recent_answers < RECENT_ANSWERS)) {
        cell->recent_answers++;
        cell->recent_right += correct;
    } else {
        tally->earlier = step_end;
    }
}

static void tally_history(const Log *log, Responses history, Tallies *tallies) {
    while (tallies->count)
        tallies->of[tallies->seen[--tallies->count]].cell.answers = 0;
    for (int i = (int)history.count - 1, step_end = 0; i >= 0; i--) {
        int question = history.question[i], assessment = log->assessment[question];
        if (!sitting_continues(log, history, i + 1))
            step_end = i + 1;
        for (int k = log->concept_first[question]; k < log->concept_first[question + 1]; k++) {
            ConceptCounts *tally = &tallies->of[log->concept[k]];
            if (!tally->cell.answers) {
                *tally = (ConceptCounts){.cell.concept = log->concept[k], .assessment = assessment};
                tallies->seen[tallies->count++] = log->concept[k];
            }
            tally_answer(tally, assessment, history.correct[i], step_end);
        }
    }
    qsort(tallies->seen, tallies->count, sizeof *tallies->seen, ascending);
}

/* Once the survey has run, `change` holds the earlier mastery until settle_change. */
static void request_cell(Survey *survey, const ConceptCounts *tally, int now, Mastery *cell) {
    *cell = tally->cell;
    cell->change = NAN;
    survey_read(survey, now, cell->concept, &cell->mastery);
    int before = cell->answers - cell->recent_answers;
    if (before >= (tally->assessment >= 0 ? 1 : FEWEST_EARLIER))
        survey_read(survey, tally->earlier, cell->concept, &cell->change);
}

static void settle_change(Mastery *cell) {
    cell->change = cell->mastery - cell->change;
}

static Responses history_in_class(const Log *log, int student, const char *class_name) {
    return log_in_class(log, student, class_name) ? log_history(log, student) : (Responses){0};
}

static bool count_cells(ClassMastery *mastery, const char *class_name, Tallies *tallies,
                        Progress *progress, Error *error) {
    const Log *log = mastery->log;
    for (int s = 0; s < log->students.count; s++) {
        tally_history(log, history_in_class(log, s, class_name), tallies);
        mastery->first[s + 1] = mastery->first[s] + tallies->count;
        if (s % 1024 == 0 && !progress_update(progress, 0, error))
            return false;
    }
    return true;
}

static bool fill_cells(Survey *survey, ClassMastery *mastery, const char *class_name,
                       Tallies *tallies, Progress *progress, Error *error) {
    const Log *log = mastery->log;
    for (int s = 0; s < log->students.count; s++) {
        Responses history = history_in_class(log, s, class_name);
        tally_history(log, history, tallies);
        survey_history(survey, history, (int)history.count);
        for (int i = 0; i < tallies->count; i++)
            request_cell(survey, &tallies->of[tallies->seen[i]], (int)history.count,
                         &mastery->cells[mastery->first[s] + i]);
        if (!survey_pace(survey, progress, (int64_t)log->first[s + 1], error))
            return false;
    }
    return survey_run(survey, error);
}

static uint64_t bit_of(int concept) {
    return (uint64_t)1 << concept % 64;
}

static void settle_class(ClassMastery *mastery) {
    for (int s = 0; s < mastery->log->students.count; s++) {
        size_t first = mastery->first[s], end = mastery->first[s + 1];
        float sum = 0;
        for (size_t i = first; i < end; i++) {
            settle_change(&mastery->cells[i]);
            sum += mastery->cells[i].mastery;
            mastery->met[s] |= bit_of(mastery->cells[i].concept);
        }
        mastery->overall[s] = end > first ? sum / (float)(end - first) : NAN;
    }
}

bool mastery_of_class(Insight *insight, const char *class_name, Arena *arena, ClassMastery *mastery,
                      Progress *progress, Error *error) {
    const Log *log = insight->log;
    *mastery = (ClassMastery){.log = log,
                              .first = ARENA_NEW(arena, size_t, log->students.count + 1),
                              .met = ARENA_NEW(arena, uint64_t, log->students.count),
                              .overall = ARENA_NEW(arena, float, log->students.count)};
    Tallies tallies = tallies_new(log, arena);
    progress_begin(progress, _("Measuring mastery"), (int64_t)log->responses);
    if (!arena_ok(arena, error) || !count_cells(mastery, class_name, &tallies, progress, error))
        return false;
    mastery->cells = ARENA_NEW(arena, Mastery, mastery->first[log->students.count]);
    Survey survey = {.insight = insight};
    bool ok = arena_ok(arena, error) &&
              fill_cells(&survey, mastery, class_name, &tallies, progress, error);
    survey_free(&survey);
    if (ok)
        settle_class(mastery);
    return ok;
}

/* A Mastery starts with its concept. */
const Mastery *mastery_cell(const ClassMastery *mastery, int student, int concept) {
    if (!(mastery->met[student] & bit_of(concept)))
        return NULL;
    const size_t *first = mastery->first + student;
    return bsearch(&concept, mastery->cells + first[0], first[1] - first[0], sizeof(Mastery),
                   ascending);
}

/* Asks for every trend point but the last, at evenly spaced steps. */
static void request_trends(Survey *survey, Responses history, Tallies *tallies, int *taken) {
    const Log *log = survey->insight->log;
    for (int i = 0, step_end = 0; i < (int)history.count; i++) {
        if (i == step_end)
            while (sitting_continues(log, history, ++step_end))
                continue;
        int question = history.question[i];
        for (int k = log->concept_first[question]; k < log->concept_first[question + 1]; k++) {
            int concept = log->concept[k];
            ConceptCounts *tally = &tallies->of[concept];
            if (taken[concept] && tally->step_end == step_end)
                continue;
            tally->step_end = step_end;
            int step = taken[concept]++, gaps = MIN(tally->steps, TREND_POINTS) - 1;
            ConceptProgress *row = tally->row;
            if (row->trend_count < gaps && step == row->trend_count * (tally->steps - 1) / gaps)
                survey_read(survey, step_end, concept, &row->trend[row->trend_count++]);
        }
    }
}

static int weakest_first(const void *left, const void *right) {
    const Mastery *a = &((const ConceptProgress *)left)->now;
    const Mastery *b = &((const ConceptProgress *)right)->now;
    return a->mastery != b->mastery ? (a->mastery > b->mastery ? 1 : -1) : a->concept - b->concept;
}

static void settle_student(StudentMastery *mastery, const Tallies *tallies) {
    ConceptProgress *row = mastery->concepts;
    for (; row < mastery->concepts + mastery->seen; row++) {
        settle_change(&row->now);
        row->trend[row->trend_count++] = row->now.mastery;
    }
    qsort(mastery->concepts, mastery->seen, sizeof *row, weakest_first);
    for (int c = 0; c < mastery->count; c++)
        if (!tallies->of[c].cell.answers)
            row++->now = (Mastery){.concept = c, .mastery = NAN, .change = NAN};
}

bool mastery_of_student(Insight *insight, int student, int after, Arena *arena,
                        StudentMastery *mastery, Error *error) {
    const Log *log = insight->log;
    Tallies tallies = tallies_new(log, arena);
    int *taken = ARENA_NEW(arena, int, log->concepts.count);
    ConceptProgress *rows = ARENA_NEW(arena, ConceptProgress, log->concepts.count);
    if (!arena_ok(arena, error))
        return false;
    Responses history = history_until(log, student, after);
    tally_history(log, history, &tallies);
    *mastery = (StudentMastery){log->concepts.count, tallies.count, rows};
    Survey survey = {.insight = insight};
    survey_history(&survey, history, (int)history.count);
    for (int i = 0; i < tallies.count; i++) {
        ConceptCounts *tally = &tallies.of[tallies.seen[i]];
        tally->row = &rows[i];
        request_cell(&survey, tally, (int)history.count, &rows[i].now);
    }
    request_trends(&survey, history, &tallies, taken);
    bool ok = survey_run(&survey, error);
    survey_free(&survey);
    if (ok)
        settle_student(mastery, &tallies);
    return ok;
}
