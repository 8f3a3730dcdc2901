/* Choosing the class and the test. */
#include "ui/panes/class/class.h"

const TestResults *choices_tests(const ClassPane *pane) {
    const MarkedTests *marked = pane->steps[STEP_TESTS].shown;
    return marked ? &marked->tests : NULL;
}

static void class_picked(App *app UNUSED, void *context, int index, const char *item) {
    ClassPane *pane = context;
    pane->choice.class_name = index ? arena_text(&pane->kept, item) : NULL;
}

void choices_pick_class(App *app, void *self) {
    const ClassPane *pane = self;
    const TestResults *tests = choices_tests(pane);
    Arena arena = {0};
    const char **items = ARENA_NEW(&arena, const char *, tests->class_count + 1);
    int count = 1, selected = 0, chosen = tests_class_named(tests, pane->choice.class_name);
    for (int class = 0; items && class < tests->class_count; class ++) {
        selected = class == chosen ? count : selected;
        if (*tests->classes[class])
            items[count++] = tests->classes[class];
    }
    if (items && (count > 1 || pane->choice.class_name)) {
        items[0] = _("everyone");
        dialog_pick(app, _("Class or group"), items, count, selected, class_picked, self);
    } else if (items) {
        app_status(app, _("This dataset has no classes; import it with a class or group column."));
    }
    arena_free(&arena);
}

static void choose_test(ClassPane *pane, const char *name) {
    pane->choice.test_name = arena_text(&pane->kept, name);
    pane->choice.every_question = pane->only_flagged = false;
}

static void test_picked(App *app UNUSED, void *context, int index, const char *item) {
    ClassPane *pane = context;
    if (pane->view == VIEW_LESSON && !index)
        pane->choice.every_question = true;
    else
        choose_test(pane, item);
}

void choices_pick_test(App *app, void *self) {
    const ClassPane *pane = self;
    const TestResults *tests = choices_tests(pane);
    int class = tests_class_named(tests, pane->choice.class_name);
    int chosen = steps_chosen_test(tests, &pane->choice), count = 0, selected = 0;
    Arena arena = {0};
    const char **items = ARENA_NEW(&arena, const char *, tests->log->assessment_count + 1);
    if (items && pane->view == VIEW_LESSON)
        items[count++] = _("every question");
    for (int test = tests->log->assessment_count - 1; items && test >= 0; test--) {
        selected = test == chosen ? count : selected;
        if (tests_summary(tests, test, class))
            items[count++] = tests->log->assessments[test].name;
    }
    if (items)
        dialog_pick(app, _("Test"), items, count, selected, test_picked, self);
    arena_free(&arena);
}

void choices_step_test(ClassPane *pane, int direction) {
    const TestResults *tests = choices_tests(pane);
    int class = tests_class_named(tests, pane->choice.class_name);
    int test = steps_chosen_test(tests, &pane->choice) + direction;
    for (; test >= 0 && test < tests->log->assessment_count; test += direction)
        if (tests_summary(tests, test, class)) {
            choose_test(pane, tests->log->assessments[test].name);
            return;
        }
    app_status(pane->app, "%s",
               direction < 0 ? _("There is no earlier test.") : _("There is no later test."));
}
