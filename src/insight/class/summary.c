#include "insight/class/summary.h"

#include "base/i18n.h"
#include "base/numeric.h"

#include <stdlib.h>

enum { STUCK_ANSWERS = 6, RUN_OF_MISTAKES = 4, FEWEST_MISTAKES = 2 };
static const float PROGRESS = 0.05f, SLIP = -0.15f;

bool class_names(const Log *log, Names *names, Error *error) {
    for (int s = 0; s < log->students.count; s++)
        if (*log->student_group[s] && names_add(names, log->student_group[s]) < 0)
            return error_memory(error);
    return true;
}

bool class_members(const Log *log, const char *class_name, Arena *arena, int **students, int *count,
                   Error *error) {
    *students = ARENA_NEW(arena, int, log->students.count);
    *count = 0;
    if (!arena_ok(arena, error))
        return false;
    for (int s = 0; s < log->students.count; s++)
        if (log_in_class(log, s, class_name))
            (*students)[(*count)++] = s;
    if (*count || !class_name)
        return true;
    for (int s = 0; s < log->students.count; s++)
        if (*log->student_group[s])
            return error_set(error, _("dataset '%s' has no class '%s'; one of its classes is '%s'"),
                             log->name, class_name, log->student_group[s]);
    return error_set(error, _("dataset '%s' has no classes; import it with a class column"),
                     log->name);
}

static int compare(float a, float b, int otherwise) {
    return a != b ? (a > b ? 1 : -1) : otherwise;
}

static int weakest_concept_first(const void *left, const void *right) {
    const ConceptSummary *a = left, *b = right;
    return compare(a->mastery, b->mastery, a->concept - b->concept);
}

static void summarise_concepts(const ClassMastery *mastery, ClassSummary *summary, Arena *arena) {
    int concepts = mastery->log->concepts.count;
    ConceptSummary *rows = summary->concepts = ARENA_NEW(arena, ConceptSummary, concepts);
    double *sums = ARENA_NEW(arena, double, concepts);
    if (arena->failed)
        return;
    for (int i = 0; i < summary->student_count; i++) {
        const size_t *first = mastery->first + summary->students[i];
        for (size_t k = first[0]; k < first[1]; k++) {
            const Mastery *cell = &mastery->cells[k];
            rows[cell->concept].students++;
            rows[cell->concept].weak_students += cell->level == LEVEL_WEAK;
            rows[cell->concept].secure_students += cell->level == LEVEL_SECURE;
            rows[cell->concept].answers += cell->answers;
            sums[cell->concept] += cell->mastery;
        }
    }
    for (int c = 0; c < concepts; c++)
        if (rows[c].students) {
            rows[c].concept = c;
            rows[c].mastery = (float)(sums[c] / rows[c].students);
            rows[summary->concept_count++] = rows[c];
        }
    qsort(rows, summary->concept_count, sizeof *rows, weakest_concept_first);
}

/* A cautious model moves slowly, so a run of mistakes after a good start counts too. */
static bool is_slipping(const Mastery *cell) {
    bool collapsed = !cell->recent_right && cell->recent_answers >= RUN_OF_MISTAKES &&
                     3 * cell->right >= 2 * (cell->answers - cell->recent_answers);
    return cell->recent_answers - cell->recent_right >= FEWEST_MISTAKES &&
           cell->change <= (collapsed ? -PROGRESS : SLIP);
}

static bool is_stuck(const Mastery *cell) {
    return cell->answers >= STUCK_ANSWERS && 3 * cell->right <= cell->answers &&
           cell->level == LEVEL_WEAK && !(cell->change >= PROGRESS);
}

/* The answers themselves must bear the model out: no alert without recent mistakes. */
static bool needs_alert(const Mastery *cell, AlertKind *kind) {
    *kind = is_stuck(cell) ? ALERT_STUCK : ALERT_SLIPPING;
    return 2 * cell->recent_right <= cell->recent_answers && (is_stuck(cell) || is_slipping(cell));
}

static float urgency(const Alert *alert) {
    return alert->kind == ALERT_SLIPPING ? -alert->cell->change
                                         : MASTERY_WEAK - alert->cell->mastery;
}

static int most_urgent_first(const void *left, const void *right) {
    const Alert *a = left, *b = right;
    return compare(urgency(b), urgency(a), (a->cell > b->cell) - (a->cell < b->cell));
}

/* Counts them, and stores them if there is a place. */
static int list_alerts(const ClassMastery *mastery, const ClassSummary *summary, Alert *alerts) {
    int count = 0;
    for (int i = 0; i < summary->student_count; i++) {
        int student = summary->students[i];
        for (size_t k = mastery->first[student]; k < mastery->first[student + 1]; k++) {
            Alert alert = {.student = student, .cell = &mastery->cells[k]};
            if (!needs_alert(alert.cell, &alert.kind))
                continue;
            if (alerts)
                alerts[count] = alert;
            count++;
        }
    }
    return count;
}

static void raise_alerts(const ClassMastery *mastery, ClassSummary *summary, Arena *arena) {
    summary->alerts = ARENA_NEW(arena, Alert, list_alerts(mastery, summary, NULL));
    if (arena->failed)
        return;
    summary->alert_count = list_alerts(mastery, summary, summary->alerts);
    qsort(summary->alerts, summary->alert_count, sizeof(Alert), most_urgent_first);
}

typedef struct {
    int student, concept;
    float mastery;
} Need;

static int by_concept_then_need(const void *left, const void *right) {
    const Need *a = left, *b = right;
    return a->concept != b->concept ? a->concept - b->concept
                                    : compare(a->mastery, b->mastery, a->student - b->student);
}

static int largest_group_first(const void *left, const void *right) {
    const NeedGroup *a = left, *b = right;
    return a->count != b->count ? b->count - a->count : a->concept - b->concept;
}

/* A student's weakest concept of those that are weak; concept -1 when none is weak. */
static Need greatest_need(const ClassMastery *mastery, int student) {
    Need need = {student, -1, MASTERY_WEAK};
    for (size_t k = mastery->first[student]; k < mastery->first[student + 1]; k++) {
        const Mastery *cell = &mastery->cells[k];
        if (cell->mastery < need.mastery && cell->level == LEVEL_WEAK)
            need = (Need){student, cell->concept, cell->mastery};
    }
    return need;
}

static void form_groups(const ClassMastery *mastery, ClassSummary *summary, Arena *arena) {
    Need *needs = ARENA_NEW(arena, Need, summary->student_count);
    int *members = ARENA_NEW(arena, int, summary->student_count);
    summary->groups = ARENA_NEW(arena, NeedGroup, summary->concept_count);
    if (arena->failed)
        return;
    int count = 0;
    for (int i = 0; i < summary->student_count; i++) {
        needs[count] = greatest_need(mastery, summary->students[i]);
        count += needs[count].concept >= 0;
    }
    qsort(needs, count, sizeof *needs, by_concept_then_need);
    for (int i = 0; i < count; i++) {
        if (!i || needs[i].concept != needs[i - 1].concept)
            summary->groups[summary->group_count++] =
                (NeedGroup){.concept = needs[i].concept, .students = members + i};
        NeedGroup *group = &summary->groups[summary->group_count - 1];
        group->students[group->count++] = needs[i].student;
        group->mastery += (needs[i].mastery - group->mastery) / (float)group->count;
    }
    qsort(summary->groups, summary->group_count, sizeof(NeedGroup), largest_group_first);
}

bool class_summarise(const ClassMastery *mastery, const char *class_name, Arena *arena,
                     ClassSummary *summary, Error *error) {
    *summary = (ClassSummary){0};
    if (!class_members(mastery->log, class_name, arena, &summary->students, &summary->student_count,
                       error))
        return false;
    summarise_concepts(mastery, summary, arena);
    raise_alerts(mastery, summary, arena);
    form_groups(mastery, summary, arena);
    return arena_ok(arena, error);
}

const char *alert_kind_name(AlertKind kind) {
    return kind == ALERT_STUCK ? N_("stuck") : N_("slipping");
}

void alert_reason(const Alert *alert, Buffer *out) {
    const Mastery *cell = alert->cell;
    if (alert->kind == ALERT_STUCK)
        buffer_printf(out, _("Mastery is still %.0f%% after %d answers; %d of the last %d right."),
                      100 * cell->mastery, cell->answers, cell->recent_right, cell->recent_answers);
    else
        buffer_printf(out, _("Mastery fell from %.0f%% to %.0f%%; %d of the last %d right."),
                      100 * (cell->mastery - cell->change), 100 * cell->mastery, cell->recent_right,
                      cell->recent_answers);
}
