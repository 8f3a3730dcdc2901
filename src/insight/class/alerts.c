/* Gathers the alerts, keeps the list short, and words it. */
#include "base/i18n.h"
#include "base/numeric.h"
#include "data/ease.h"
#include "insight/class/alert_search.h"
#include "insight/class/options.h"
#include "insight/class/summary.h"

#include <stdlib.h>

enum { STUDENTS_FOR_AN_ALERT = 6, STUDENTS_FOR_A_TURN = 60, FEWEST_TURNS = 2 };

/* The kinds take turns for places on the short list, so that ten who are behind do not hide one who
 * deserves praise. `places` is how many a kind gets in a turn. */
static const struct {
    const char *id, *name;
    int places;
} KINDS[ALERT_KINDS] = {
    [ALERT_WRONG_KEY] = {"wrong_key", N_("wrong key"), 4},
    [ALERT_CLASS_FALL] = {"class_fall", N_("class fell"), 4},
    [ALERT_COLLAPSE] = {"collapse", N_("collapse"), 4},
    [ALERT_ABSENT] = {"absent", N_("often away"), 2},
    [ALERT_CLASS_BEHIND] = {"class_behind", N_("class behind"), 1},
    [ALERT_GAP] = {"gap", N_("lone gap"), 2},
    [ALERT_SLIPPING] = {"slipping", N_("slipping"), 1},
    [ALERT_STUCK] = {"stuck", N_("stuck"), 1},
    [ALERT_ONE_STRENGTH] = {"one_strength", N_("one strength"), 1},
    [ALERT_BEHIND] = {"behind", N_("far behind"), 1},
    [ALERT_NEW] = {"new", N_("newcomer"), 1},
    [ALERT_CLASS_RISE] = {"class_rise", N_("class rose"), 1},
    [ALERT_IMPROVED] = {"improved", N_("improved"), 2},
};

const char *alert_id(AlertKind kind) {
    return KINDS[kind].id;
}

const char *alert_name(AlertKind kind) {
    return _(KINDS[kind].name);
}

const char *alert_who(const Alert *alert) {
    if (alert->absence)
        return alert->absence->name;
    return alert->class_name && *alert->class_name ? alert->class_name : _("everyone");
}

void alert_add_subject(const Log *log, const Alert *alert, Buffer *out) {
    if (alert->question >= 0)
        buffer_add_text(out, log->questions.text[alert->question]);
    else if (alert->concept >= 0)
        buffer_add_text(out, log->concepts.text[alert->concept]);
}

Alert alert_of_kind(AlertKind kind) {
    return (Alert){kind, -1, -1, -1, -1, -1, .other = NAN, .peers = NAN};
}

void alert_add(AlertSearch *search, Alert alert) {
    if (alert.student >= 0)
        alert.class_name = search->results->log->student_group[alert.student];
    search->scratch.failed |= !ARRAY_PUSH(search->found, alert);
}

static void alerts_on_keys(AlertSearch *search) {
    const Log *log = search->results->log;
    const QuestionAnswers *answers = NULL;
    for (int q = 0; q < log->questions.count; q++) {
        if (search->keys[q] < 0)
            continue;
        if (!answers && !(answers = options_gather(log, search->class_name, &search->scratch)))
            return;
        Alert alert = alert_of_kind(ALERT_WRONG_KEY);
        alert.question = q;
        alert.choice = search->keys[q];
        alert.weight = alert.test = log->assessment[q];
        for (int g = 0; g < answers[q].group_count; g++) {
            const AnswerGroup *group = &answers[q].groups[g];
            alert.maximum += group->count;
            alert.points += group->answers->choice == alert.choice ? group->count : 0;
        }
        if (alert.maximum > 0)
            alert_add(search, alert);
    }
}

static int most_urgent_first(const void *left, const void *right) {
    const Alert *a = left, *b = right;
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    if (a->weight != b->weight)
        return a->weight < b->weight ? 1 : -1;
    if (a->student != b->student || a->question != b->question)
        return a->student != b->student ? a->student - b->student : a->question - b->question;
    return a->class_name && b->class_name ? strcmp(a->class_name, b->class_name) : 0;
}

/* Leaves each student's most urgent one. */
static int keep_one_each(Alert *alerts, int count, bool *named) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
        int student = alerts[i].student;
        if (student < 0 || !named[student])
            alerts[kept++] = alerts[i];
        if (student >= 0)
            named[student] = true;
    }
    return kept;
}

static void keep_by_turns(const Alert *found, int count, int students, Alerts *alerts) {
    int turns = MAX(FEWEST_TURNS, students / STUDENTS_FOR_A_TURN);
    int available[ALERT_KINDS] = {0}, given[ALERT_KINDS] = {0};
    for (int i = 0; i < count; i++)
        available[found[i].kind] += available[found[i].kind] < turns * KINDS[found[i].kind].places;
    for (int room = MAX(1, students / STUDENTS_FOR_AN_ALERT); room; room--) {
        int next = -1;
        for (int kind = 0; kind < ALERT_KINDS; kind++)
            if (given[kind] < available[kind] &&
                (next < 0 || (2 * given[kind] + 1) * KINDS[next].places <
                                 (2 * given[next] + 1) * KINDS[kind].places))
                next = kind;
        if (next < 0)
            break;
        given[next]++;
    }
    for (int i = 0; i < count; i++)
        if (given[found[i].kind]-- > 0)
            alerts->items[alerts->count++] = found[i];
    alerts->left_out = count - alerts->count;
}

bool alerts_raise(const TestResults *results, const char *class_name, bool all, Arena *arena,
                  Alerts *alerts, Progress *progress, Error *error) {
    const Log *log = results->log;
    AlertSearch search = {results, .class_name = class_name};
    search.keys = keys_check(log, &search.scratch);
    bool *named = ARENA_NEW(&search.scratch, bool, log->students.count);
    int *students, size;
    bool ok = class_members(log, class_name, &search.scratch, &students, &size, error) &&
              alerts_on_classes(&search, progress, error) &&
              alerts_on_students(&search, progress, error);
    if (ok) {
        alerts_on_keys(&search);
        alerts_on_roll(&search);
    }
    int count = (int)search.found.count;
    *alerts = (Alerts){.items = ARENA_NEW(arena, Alert, count)};
    ok = ok && arena_ok(&search.scratch, error) && arena_ok(arena, error);
    if (ok && count) {
        qsort(search.found.items, count, sizeof(Alert), most_urgent_first);
        count = keep_one_each(search.found.items, count, named);
        if (all)
            memcpy(alerts->items, search.found.items, (alerts->count = count) * sizeof(Alert));
        else
            keep_by_turns(search.found.items, count, size, alerts);
    }
    free(search.found.items);
    arena_free(&search.scratch);
    return ok;
}

static void add_change(const Log *log, const Alert *alert, double share, Buffer *out) {
    if (alert->test < 0)
        buffer_printf(out, _("From %.0f%% of the marks to %.0f%% lately."), 100 * alert->other,
                      share);
    else
        buffer_printf(out, _("From %.0f%% of the marks to %.0f%%, starting with %s."),
                      100 * alert->other, share, log->assessments[alert->test].name);
}

void alert_reason(const Log *log, const Alert *alert, Buffer *out) {
    double share = 100 * alert->points / alert->maximum;
    switch (alert->kind) {
    case ALERT_WRONG_KEY:
        buffer_printf(out, _("%.0f of %.0f chose %s, which earns no marks."), alert->points,
                      alert->maximum, log->choices.text[alert->choice]);
        return;
    case ALERT_ABSENT:
        buffer_printf(out, _("Missed %.0f of the last %.0f tests."), alert->points, alert->maximum);
        return;
    case ALERT_NEW:
        buffer_printf(out, _("Joined at %s, and has sat %.0f of the class's %.0f tests."),
                      log->assessments[alert->test].name, alert->points, alert->maximum);
        return;
    case ALERT_GAP:
    case ALERT_STUCK:
    case ALERT_ONE_STRENGTH:
        buffer_printf(out, _("%g of %g marks on it, and %.0f%% on the rest."), alert->points,
                      alert->maximum, 100 * alert->other);
        break;
    case ALERT_BEHIND:
    case ALERT_CLASS_BEHIND:
        buffer_printf(out, _("%.0f%% of the marks lately."), share);
        break;
    default:
        add_change(log, alert, share, out);
    }
    if (!isnan(alert->peers))
        buffer_printf(out,
                      alert->student >= 0 ? _(" The class got %.0f%%.")
                                          : _(" The other classes got %.0f%%."),
                      100 * alert->peers);
    else if (alert->kind == ALERT_CLASS_FALL && alert->one_test)
        buffer_add_text(out, _(" The paper may just have been hard."));
    else if (alert->kind == ALERT_CLASS_RISE && alert->one_test)
        buffer_add_text(out, _(" The paper may just have been easy."));
}
