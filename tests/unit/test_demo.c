#include "app/demo.h"
#include "insight/class/groups.h"
#include "insight/class/summary.h"
#include "store/datasets.h"
#include "store/labels.h"
#include "testing.h"

#include <cblas.h>

static void check_class(Workspace *workspace, Arena *arena) {
    Error error;
    Log log;
    Insight insight;
    ClassMastery mastery;
    ClassSummary summary;
    assert_ok(log_load(workspace, DEMO_DATASET, &log, NULL, &error) &&
                  insight_open(&log, &insight, NULL, &error) &&
                  mastery_of_class(&insight, NULL, arena, &mastery, NULL, &error) &&
                  class_summarise(&mastery, "5B", arena, &summary, &error),
              &error);
    assert_int_equal(summary.student_count, 30);
    assert_true(summary.concept_count == 8);
    NeedGroups groups;
    assert_true(
        groups_form(&mastery, summary.students, summary.student_count, arena, &groups, &error) &&
        groups.count);
    insight_close(&insight);
    log_free(&log);
}

TEST(the_demo_fills_every_pane_once) {
    Workspace *workspace = scratch_workspace();
    Error error;
    Arena arena = {0};
    for (int visit = 0; visit < 2; visit++) {
        Run *runs;
        BankInfo *banks;
        int run_count = 0, bank_count = 0;
        assert_ok(demo_create(workspace, NULL, &error) &&
                      runs_list(workspace, &arena, &runs, &run_count, &error) &&
                      banks_list(workspace, &arena, &banks, &bank_count, &error),
                  &error);
        assert_int_equal(run_count, 3);
        for (int i = 0; i < run_count; i++)
            assert_int_equal(runs[i].state, RUN_DONE);
        assert_int_equal(bank_count, 1);
        assert_int_equal(banks[0].rankings, 1);
    }
    check_class(workspace, &arena);
    arena_free(&arena);
    workspace_close(workspace);
}

int main(void) {
    openblas_set_num_threads(1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_demo_fills_every_pane_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
