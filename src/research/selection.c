#include "research/selection.h"

#include "base/names.h"
#include "research/average.h"
#include "research/labels.h"
#include "research/run_facts.h"
#include "trace/metrics.h"

#include <string.h>

static bool is_compared(const char *word, const char *compared) {
    size_t size = strcspn(word, "=");
    for (const char *at = compared; *at; at += strcspn(at, " "), at += strspn(at, " "))
        if (strcspn(at, " ") == size && !strncmp(at, word, size))
            return true;
    return !strcmp(compared, EVERY_SETTING);
}

const char *selection_compared(const Run *run, const char *compared, Arena *arena) {
    const char *text = "";
    const char **word = compared && *compared ? run_words(run, false, arena) : NULL;
    for (; text && word && *word; word++)
        if (is_compared(*word, compared))
            text = arena_printf(arena, "%s%s%s", text, *text ? " " : "", *word);
    return arena->failed ? NULL : text;
}

typedef struct {
    int contest;
    Average auc;
} SelectionCandidate;

typedef struct {
    int candidates, winner; /* the winner is 1 + a candidate's number, or 0 */
    bool pending;
} Contest;

/* Numbers the runs' candidates, and returns how many there are. */
static int enter_runs(const Run *runs, int count, const StoredExperiment *experiment,
                      int *candidate_of, SelectionCandidate *candidates, Contest *contests,
                      Arena *arena) {
    Names contest_keys = {0}, candidate_keys = {0};
    Arena scratch = {0};
    for (int i = 0; !arena->failed && i < count; i++) {
        const Run *run = &runs[i];
        const char *compared = selection_compared(run, experiment->compared, &scratch);
        const char *all = selection_compared(run, EVERY_SETTING, &scratch);
        const char *key =
            all ? arena_printf(&scratch, "%s\n%s\n%s\n%d %d %d", run->dataset, run->model, compared,
                               run->protocol, run->fold, run_is_from_other_data(run))
                : NULL;
        int contest = key ? names_add(&contest_keys, key) : -1, known = candidate_keys.count;
        key = contest < 0 ? NULL : arena_printf(&scratch, "%d %s", contest, all);
        int candidate = candidate_of[i] = key ? names_add(&candidate_keys, key) : -1;
        if ((arena->failed = candidate < 0))
            break;
        candidates[candidate].contest = contest;
        contests[contest].candidates += candidate == known;
        contests[contest].pending |=
            experiment->open || run->state == RUN_RUNNING || run_can_resume(run);
        if (run->state == RUN_DONE)
            average_add(&candidates[candidate].auc, run_valid_rank(run));
        arena_reset(&scratch);
    }
    int entered = candidate_keys.count;
    names_free(&contest_keys);
    names_free(&candidate_keys);
    arena_free(&scratch);
    return entered;
}

Selection *selection_make(const Run *runs, int count, const StoredExperiment *experiment,
                          Arena *arena) {
    Selection *selections = ARENA_NEW(arena, Selection, count);
    int *candidate_of = ARENA_NEW(arena, int, count);
    SelectionCandidate *candidates = ARENA_NEW(arena, SelectionCandidate, count);
    Contest *contests = ARENA_NEW(arena, Contest, count);
    int entered = enter_runs(runs, count, experiment, candidate_of, candidates, contests, arena);
    if (arena->failed)
        return NULL;
    for (int i = 0; i < entered; i++) {
        int *winner = &contests[candidates[i].contest].winner;
        if (candidates[i].auc.count &&
            (!*winner || candidates[i].auc.mean > candidates[*winner - 1].auc.mean))
            *winner = i + 1;
    }
    for (int i = 0; i < count; i++) {
        const Contest *contest = &contests[candidates[candidate_of[i]].contest];
        bool alone =
            !run_has_test_fold(&runs[i]) || (contest->candidates == 1 && !experiment->open);
        selections[i] = alone                                    ? SELECTION_ALONE
                        : contest->pending                       ? SELECTION_PENDING
                        : contest->winner == candidate_of[i] + 1 ? SELECTION_CHOSEN
                                                                 : SELECTION_PASSED_OVER;
    }
    return selections;
}

static bool select_in(Workspace *workspace, const char *name, Run *runs, int count, Run *members,
                      Selection *selections, Arena *arena, Error *error) {
    StoredExperiment experiment;
    if (!experiments_find(workspace, name, arena, &experiment, error))
        return false;
    int size = 0;
    for (int i = 0; i < count; i++)
        if (!strcmp(runs[i].experiment, name))
            members[size++] = runs[i];
    const Selection *made = selection_make(members, size, &experiment, arena);
    for (int i = 0; made && i < count; i++)
        if (!strcmp(runs[i].experiment, name) && !selection_shows_test(selections[i] = *made++))
            runs[i].test = runs[i].baseline = metrics_unmeasured();
    return arena_ok(arena, error);
}

bool selection_list_runs(Workspace *workspace, Arena *arena, Run **runs, int *count,
                         Selection **selections, Error *error) {
    if (!runs_list(workspace, arena, runs, count, error))
        return false;
    Arena scratch = {0};
    Names experiments = {0};
    Run *members = ARENA_NEW(&scratch, Run, *count);
    *selections = ARENA_NEW(arena, Selection, *count);
    for (int i = 0; i < *count; i++)
        scratch.failed |=
            *(*runs)[i].experiment && names_add(&experiments, (*runs)[i].experiment) < 0;
    bool ok = arena_ok(arena, error) && arena_ok(&scratch, error);
    for (int i = 0; ok && i < experiments.count; i++)
        ok = select_in(workspace, experiments.text[i], *runs, *count, members, *selections,
                       &scratch, error);
    names_free(&experiments);
    arena_free(&scratch);
    return ok;
}
