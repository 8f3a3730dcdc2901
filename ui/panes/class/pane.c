/* The Class pane: six views of one class or of all. A wide screen shows the first four in pairs. */
#include "ui/panes/class/class.h"
#include "ui/panes/handouts.h"

enum { ROOM_FOR_A_PAIR = 160 };

const ClassView *const CLASS_VIEWS[VIEW_COUNT] = {&RESULTS_VIEW, &LESSON_VIEW,   &ALERTS_VIEW,
                                                  &GROUPS_VIEW,  &PROGRESS_VIEW, &HEAT_MAP_VIEW};

static const DerivedResult *shown(const ClassPane *pane) {
    return pane->steps[CLASS_VIEWS[pane->view]->step].shown;
}

static void forget_choices(ClassPane *pane) {
    pane->choice = (ClassChoice){0};
    pane->only_flagged = false;
    pane->key_change = 0;
    for (int view = 0; view < VIEW_COUNT; view++)
        list_clear_filter(&pane->lists[view]);
}

static void changed(App *app, void *self, unsigned changes) {
    ClassPane *pane = self;
    const Log *log = changes & CHANGED_DATASET ? shared_log(app) : NULL;
    pane->app = app;
    if (log && log->dataset != pane->dataset) {
        pane->dataset = log->dataset;
        if (!pane->chosen_early) {
            forget_choices(pane);
            pane->view = log->assessment_count ? VIEW_RESULTS : VIEW_HEAT_MAP;
        }
    }
    if (log && log->assessment_count > pane->test_count && !pane->chosen_early)
        pane->choice.test_name = NULL; /* a new test is the one to see */
    if (log) {
        pane->test_count = log->assessment_count;
        pane->chosen_early = false;
    }
    for (int view = 0; changes & CHANGED_NAMES && view < VIEW_COUNT; view++) {
        list_clear_filter(&pane->lists[view]);
        CLASS_VIEWS[view]->bind(pane);
    }
}

static void open_on(App *app, void *self, const Target *target) {
    ClassPane *pane = self;
    for (int view = 0; target->view && view < VIEW_COUNT; view++)
        if (!strcmp(target->view, CLASS_VIEWS[view]->name))
            pane->view = view;
    if (!target->test)
        return;
    forget_choices(pane);
    pane->choice.test_name = arena_text(&pane->kept, target->test);
    pane->view = VIEW_RESULTS;
    int test;
    Error not_yet;
    pane->chosen_early =
        !shared_log(app) || !tests_find(shared_log(app), target->test, &test, &not_yet);
}

void class_open_student(ClassPane *pane, const Log *log, int student, int concept) {
    if (student < 0)
        app_status(pane->app, _("This student has no marks yet."));
    else
        app_open(pane->app, PANE_STUDENT,
                 &(Target){.student = log->students.text[student],
                           .concept = concept < 0 ? NULL : log->concepts.text[concept]});
}

static void draw_tabs(App *app, ClassPane *pane, Rect line) {
    for (int view = 0; view < VIEW_COUNT; view++)
        pane->tabs[view] = draw_tab(&line, _(CLASS_VIEWS[view]->name), view == pane->view);
    line = rect_inset(line, 1, 0);
    const char *class_name = (shown(pane) ? choice_of(shown(pane)) : &pane->choice)->class_name;
    line.width -= draw_right(line, STYLE_BOLD, class_name ? class_name : _("everyone"));
    if (pane->view >= VIEW_GROUPS && shown(pane))
        draw_right(rect_inset(line, 1, 0), STYLE_WARN, run_caveat(app));
}

static void lay_out(ClassPane *pane, Rect area) {
    memset(pane->areas, 0, sizeof pane->areas);
    if (area.width < ROOM_FOR_A_PAIR || pane->view >= VIEW_PROGRESS) {
        pane->areas[pane->view] = area;
        return;
    }
    int first = pane->view - pane->view % 2;
    pane->areas[first] = rect_cut_left(&area, area.width / 2);
    pane->areas[first + 1] = area;
}

static bool is_of_a_test(const ClassPane *pane) {
    return pane->view <= VIEW_LESSON && choices_tests(pane) &&
           choices_tests(pane)->log->assessment_count;
}

static void update(ClassPane *pane, int view) {
    steps_update(pane, STEP_TESTS);
    steps_update(pane, CLASS_VIEWS[view]->step);
}

static void draw(App *app, void *self, Rect area) {
    ClassPane *pane = self;
    update(pane, pane->view);
    if (shared_dataset(app)) {
        draw_tabs(app, pane, rect_cut_top(&area, 1));
        app_hints(app, !shown(pane)         ? _("Tab view")
                       : is_of_a_test(pane) ? _("Tab view  [] test  Enter open")
                                            : _("Tab view  Enter open  / find"));
    }
    lay_out(pane, area);
    if (!draw_until_answers(app, area))
        return;
    for (int view = 0; view < VIEW_COUNT; view++) {
        if (!pane->areas[view].width)
            continue;
        update(pane, view);
        if (steps_draw_until_shown(pane, CLASS_VIEWS[view]->step, pane->areas[view]))
            CLASS_VIEWS[view]->draw(pane, pane->areas[view]);
    }
}

static bool choose_view(ClassPane *pane, const Key *key) {
    int before = pane->view;
    bool stepped = key->code == K_TAB || key->code == K_BACK_TAB;
    if (stepped) {
        pane->view = (pane->view + (key->code == K_TAB ? 1 : VIEW_COUNT - 1)) % VIEW_COUNT;
    } else {
        pane_focus_key(&pane->view, pane->areas, VIEW_COUNT, key);
        pane_focus_key(&pane->view, pane->tabs, VIEW_COUNT, key);
    }
    if (pane->view != before) {
        pane->lists[before].filtering = false;
        pane->sought = NULL;
        pane->chosen_early = !shared_log(pane->app);
    }
    return stepped;
}

static bool key(App *app UNUSED, void *self, const Key *pressed) {
    ClassPane *pane = self;
    if (choose_view(pane, pressed))
        return true;
    update(pane, pane->view);
    if (!shown(pane))
        return false;
    if (pane->view == VIEW_HEAT_MAP)
        return heat_map_key(pane, pressed);
    List *list = &pane->lists[pane->view];
    int32_t code = key_motion(pressed);
    int step = code == ']' || code == K_RIGHT ? 1 : code == '[' || code == K_LEFT ? -1 : 0;
    if (step && !list->filtering && is_of_a_test(pane)) {
        choices_step_test(pane, step);
        return true;
    }
    ListResult result = list_key(list, pressed);
    if (result == LIST_OPENED)
        CLASS_VIEWS[pane->view]->open(pane, list_row(list));
    return result != LIST_IGNORED;
}

static void toggle_flagged(App *app UNUSED, void *self) {
    ClassPane *pane = self;
    pane->choice.every_question = pane->only_flagged = !pane->only_flagged;
    list_apply_filter(&pane->lists[VIEW_LESSON]);
}

static void toggle_alerts(App *app UNUSED, void *self) {
    ((ClassPane *)self)->choice.every_alert ^= 1;
}

static void toggle_curves(App *app UNUSED, void *self) {
    ((ClassPane *)self)->curves_of_mastery ^= 1;
}

static void show_neighbours(App *app, void *self) {
    int likely_key, question = lesson_question(self, &likely_key);
    app_open(app, PANE_CONCEPTS, &(Target){.question = shown(self)->log->questions.text[question]});
}

static void offer(App *app, const ClassPane *pane, OutputKind kind) {
    output_offer(app, (OutputRequest){
                          .kind = kind, .class_name = pane->choice.class_name, .test = ALL_TESTS});
}

static void export_view(App *app, void *self) {
    const ClassPane *pane = self;
    OutputRequest request = {CLASS_VIEWS[pane->view]->output, pane->choice.class_name,
                             .test = steps_chosen_test(choices_tests(pane), &pane->choice),
                             .every_alert = pane->choice.every_alert};
    if (pane->view == VIEW_LESSON && (pane->choice.every_question || request.test < 0))
        request.kind = OUTPUT_QUESTIONS;
    output_offer(app, request);
}

static void save_figure(App *app, void *self) {
    const ClassPane *pane = self;
    output_offer(app, (OutputRequest){CLASS_VIEWS[pane->view]->output, pane->choice.class_name,
                                      .test = ALL_TESTS, .figure = true});
}

static void export_tests(App *app, void *self) {
    offer(app, self, OUTPUT_TESTS);
}

static void print(App *app, void *self) {
    const ClassPane *pane = self;
    handouts_offer(app, pane->choice.class_name, -1,
                   steps_chosen_test(choices_tests(pane), &pane->choice));
}

static void save_workbook(App *app, void *self) {
    offer(app, self, OUTPUT_WORKBOOK);
}

static const char *no_log(App *app, void *self) {
    const TestResults *tests = choices_tests(self);
    return why_no_result(app, tests && tests->log == shared_log(app) ? tests : NULL);
}

static const char *no_view(App *app, void *self) {
    return no_log(app, self) ? no_log(app, self) : why_no_result(app, shown(self));
}

static const char *no_test(App *app, void *self) {
    if (no_view(app, self) || is_of_a_test(self))
        return no_view(app, self);
    return _("This is for a test's results and lesson; Tab gets there.");
}

static const char *not_in(ClassPane *pane, int view) {
    return pane->view == view ? no_view(pane->app, pane)
                              : _("This is for another view; Tab gets there.");
}

static const char *no_lesson(App *app UNUSED, void *self) {
    return not_in(self, VIEW_LESSON);
}

static const char *no_alerts(App *app UNUSED, void *self) {
    return not_in(self, VIEW_ALERTS);
}

static const char *no_curves(App *app UNUSED, void *self) {
    return not_in(self, VIEW_PROGRESS);
}

static const char *no_heat_map(App *app UNUSED, void *self) {
    return not_in(self, VIEW_HEAT_MAP);
}

static const char *no_chart(App *app, void *self) {
    return no_curves(app, self) ? no_heat_map(app, self) : NULL;
}

static const char *no_question(App *app, void *self) {
    int likely_key;
    if (no_lesson(app, self))
        return no_lesson(app, self);
    return lesson_question(self, &likely_key) < 0 ? _("No question is selected.") : NULL;
}

static const char *no_key(App *app, void *self) {
    int likely_key;
    if (!no_alerts(app, self) && alerts_question(self, &likely_key) >= 0)
        return NULL;
    if (no_question(app, self))
        return no_question(app, self);
    int question = lesson_question(self, &likely_key);
    return likely_key >= 0 || *shown(self)->log->question_answer[question]
               ? NULL
               : _("This question has no key.");
}

static const char *no_new_key(App *app UNUSED, void *self) {
    return ((const ClassPane *)self)->key_change ? NULL : _("No key has been changed here.");
}

static void release(void *self) {
    ClassPane *pane = self;
    for (int view = 0; view < VIEW_COUNT; view++)
        list_free(&pane->lists[view]);
    list_free(&pane->classes);
    for (int step = 0; step < STEP_COUNT; step++)
        derived_free(&pane->steps[step]);
    arena_free(&pane->kept);
}

// clang-format off
static const Action ACTIONS[] = {
    {K_ENTER, N_("open"), N_("Open the selected student, question, alert, group or concept."),
     NULL, no_view, 0},
    {'a', N_("fix key"), N_("Correct the selected question's key, and mark it again."),
     rekey, no_key, ACTION_FOOTER | ACTION_WRITES},
    {'u', N_("undo"), N_("Take back the new key."),
     rekey_undo, no_new_key, ACTION_FOOTER | ACTION_WRITES},
    {'m', N_("marks/mastery"), N_("Draw the concept's marks over time, or its mastery."),
     toggle_curves, no_curves, ACTION_FOOTER},
    {'c', N_("class"), N_("Look at one class or group, or at everyone."),
     choices_pick_class, no_log, ACTION_FOOTER},
    {'t', N_("choose test"),
     N_("Choose the test; [ and ], or Left and Right, step through them."),
     choices_pick_test, no_test, 0},
    {'p', N_("print"), N_("Print reports, wrong questions, practice sheets or the next quiz."),
     print, no_log, ACTION_FOOTER | ACTION_WRITES},
    {'e', N_("export"), N_("Save this view as a table."),
     export_view, no_view, ACTION_FOOTER | ACTION_WRITES},
    {'f', N_("flagged"), N_("Show the questions that misbehave in any test, or this test's again."),
     toggle_flagged, no_lesson, ACTION_FOOTER},
    {'f', N_("all alerts"), N_("Show every alert, or only the most urgent again."),
     toggle_alerts, no_alerts, 0},
    {'F', N_("save figure"), N_("Save the chart as SVG."), save_figure, no_chart, ACTION_WRITES},
    {'w', N_("workbook"), N_("Save the heat map as an Excel workbook."),
     save_workbook, no_log, ACTION_WRITES},
    {0, N_("export tests"), N_("Save every test's means, rates and bands, class by class."),
     export_tests, no_log, ACTION_WRITES},
    {0, N_("similar questions"), N_("Show the selected question in the Concepts pane."),
     show_neighbours, no_question, 0},
    {'s', N_("sort by column"), N_("Sort the heat map by the cursor's column; again, to reverse."),
     NULL, no_heat_map, 0},
    {']', N_("more concepts"), N_("Move a screen to the right; [ moves left."),
     NULL, no_heat_map, 0},
    {0},
};
// clang-format on

const Pane CLASS_PANE = {
    .title = N_("Class"),
    .summary = N_("How did the test go? Who needs help, and with what?"),
    .size = sizeof(ClassPane),
    .actions = ACTIONS,
    .changed = changed,
    .draw = draw,
    .key = key,
    .open = open_on,
    .free = release,
};
