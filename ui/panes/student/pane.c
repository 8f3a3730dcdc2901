/* The Student pane: its layout, keys and actions. */
#include "text/readable.h"
#include "ui/panes/handouts.h"
#include "ui/panes/outputs.h"
#include "ui/panes/student/student.h"

#include <limits.h>

enum { ROOM_FOR_ROSTER = 140, ROSTER_WIDTH = 32, ROOM_FOR_ANSWERS = 44 };
enum { TESTS_HEIGHT = 5, ROOM_FOR_TESTS = 20, ROOM_FOR_PRACTICE = 21, CARD_HEIGHT = 9 };
enum { TARGET_STUDENT, TARGET_CONCEPT, TARGET_QUESTION };

static void take_target(StudentPane *pane) {
    const Log *log = pane->log;
    int student = names_find(&log->students, buffer_text(&pane->target[TARGET_STUDENT]));
    if (student >= 0) {
        list_clear_filter(&pane->lists[PART_STUDENTS]);
        history_show_student(pane, student);
        pane->focus = PART_CONCEPTS;
    }
    pane->wanted.concept = names_find(&log->concepts, buffer_text(&pane->target[TARGET_CONCEPT]));
    pane->wanted.question =
        names_find(&log->questions, buffer_text(&pane->target[TARGET_QUESTION]));
    for (int i = 0; i < COUNT_OF(pane->target); i++)
        buffer_free(&pane->target[i]);
}

static void open_on(App *app UNUSED, void *self, const Target *target) {
    StudentPane *pane = self;
    const char *ids[] = {target->student, target->concept, target->question};
    for (int i = 0; i < COUNT_OF(ids); i++) {
        buffer_truncate(&pane->target[i], 0);
        buffer_add_text(&pane->target[i], ids[i] ? ids[i] : "");
    }
    if (pane->log)
        take_target(pane);
}

static void follow_log(App *app, StudentPane *pane) {
    pane->log = shared_log(app);
    pane->offered_count = 0;
    history_bind_students(pane);
    bool anyone = pane->log && pane->log->students.count;
    history_show_student(pane, anyone ? MAX(0, shared_student(app)) : -1);
    if (pane->log)
        take_target(pane);
}

static void changed(App *app, void *self, unsigned changes) {
    StudentPane *pane = self;
    pane->app = app;
    if (changes & CHANGED_DATASET)
        follow_log(app, pane);
    else if (shared_student(app) >= 0 && shared_student(app) != pane->wanted.student)
        history_show_student(pane, shared_student(app));
    if (changes & CHANGED_NAMES) {
        list_clear_filter(&pane->lists[PART_STUDENTS]);
        history_bind_students(pane);
    }
}

void student_add_name(const StudentPane *pane, Buffer *out) {
    const Profile *profile = profile_of(pane);
    const char *class_name = profile->head.log->student_group[profile->at.student];
    shared_add_student_name(pane->app, profile->head.log, profile->at.student, out);
    if (*class_name)
        buffer_printf(out, ", %s", class_name);
}

static void update(App *app, StudentPane *pane) {
    if (derived_update(app, &pane->model, &MEASURED_TYPE, NULL, NULL))
        pane->offered_count = 0;
    void *model = pane->wanted.student >= 0 ? pane->model.shown : NULL;
    bool fresh = derived_update(app, &pane->profile, &PROFILE_TYPE, model, &pane->wanted);
    const Profile *profile = profile_of(pane);
    int class = profile ? student_class(profile) : 0;
    derived_update(app, &pane->classmates, &CLASSMATES_TYPE, profile ? model : NULL, &class);
    derived_update(app, &pane->curves, &MEASURED_CURVES_TYPE,
                   profile && profile->head.log->assessment_count ? model : NULL, NULL);
    if (fresh) {
        knowledge_bind(pane);
        prediction_bind(pane);
        student_bind_mistakes(pane);
    }
}

static void lay_out_questions(StudentPane *pane, Rect area) {
    Rect *areas = pane->areas;
    int height = area.height;
    if (height >= ROOM_FOR_PRACTICE)
        areas[PART_PRACTICE] = rect_cut_bottom(&area, 2 + CLAMP(height / 8, 1, MOST_PRACTICE));
    if (height >= ROOM_FOR_ANSWERS)
        areas[PART_ANSWERS] = rect_cut_bottom(&area, height / 4);
    areas[PART_TERMS] = rect_cut_bottom(&area, MAX(CARD_HEIGHT, area.height * 11 / 20));
    areas[PART_MISTAKES] = area;
}

/* On a narrow screen the students show only while one is being chosen, in place of the questions.
 * Gives the areas of the two parts that never have the focus. */
static void lay_out(StudentPane *pane, Rect area, Rect *tests, Rect *timeline) {
    Rect *areas = memset(pane->areas, 0, sizeof pane->areas);
    bool wide = area.width >= ROOM_FOR_ROSTER, choosing = pane->focus == PART_STUDENTS;
    if (wide || choosing)
        areas[PART_STUDENTS] = rect_cut_left(&area, wide ? ROSTER_WIDTH : area.width / 2);
    pane->tests_shown = pane->log->assessment_count && area.height >= ROOM_FOR_TESTS;
    *tests = rect_cut_top(&area, pane->tests_shown ? TESTS_HEIGHT : 0);
    if (wide || !choosing)
        lay_out_questions(pane, rect_cut_right(&area, area.width * (wide ? 55 : 50) / 100));
    int spare = area.height - (pane->log->concepts.count + 3);
    *timeline = rect_cut_bottom(&area, CLAMP(spare, area.height * 9 / 20, area.height * 3 / 5));
    areas[PART_CONCEPTS] = area;
    if (!areas[pane->focus].width)
        pane->focus = PART_CONCEPTS;
}

static void draw_list(StudentPane *pane, int part, const char *title) {
    if (pane->areas[part].width)
        list_draw_boxed(&pane->lists[part], pane->areas[part], title, pane->focus == part);
}

static void draw(App *app, void *self, Rect area) {
    StudentPane *pane = self;
    update(app, pane);
    if (!draw_until_answers(app, area) || !derived_draw_until_shown(&pane->model, area))
        return;
    if (*run_caveat(app))
        draw_right(rect_inset(rect_cut_top(&area, 1), 1, 0), STYLE_WARN, run_caveat(app));
    Rect tests, timeline;
    lay_out(pane, area, &tests, &timeline);
    draw_list(pane, PART_STUDENTS, _("Students"));
    app_hints(app, pane->focus == PART_STUDENTS ? _("Enter open  Esc back")
                                                : _("Tab part  [] step in time"));
    if (!derived_draw_until_shown(&pane->profile, pane->areas[PART_CONCEPTS]))
        return;
    knowledge_draw_concepts(pane, pane->areas[PART_CONCEPTS]);
    timeline_draw(pane, timeline);
    if (pane->tests_shown)
        student_draw_tests(pane, tests);
    draw_list(pane, PART_MISTAKES, _("Wrong lately"));
    draw_list(pane, PART_ANSWERS, _("Responses"));
    draw_list(pane, PART_PRACTICE, _("Practise next"));
    if (pane->areas[PART_TERMS].width)
        prediction_draw(pane, pane->areas[PART_TERMS]);
}

static void question_picked(App *app UNUSED, void *context, int index, const char *item UNUSED) {
    StudentPane *pane = context;
    if (index >= pane->offered_count)
        return;
    pane->wanted.question = pane->offered ? pane->offered[index] : index;
    pane->wanted.concept = pane->offered ? pane->wanted.concept : -1;
}

static void offer_questions(StudentPane *pane, const char *title, const int *questions, int count) {
    Arena arena = {0};
    Buffer item = {0};
    const char **items = ARENA_NEW(&arena, const char *, count);
    for (int i = 0; items && i < count; i++) {
        int question = questions ? questions[i] : i;
        buffer_truncate(&item, 0);
        add_question_label(pane->log, question, &item);
        buffer_add_text(&item, "\t");
        readable_add(&item, pane->log->question_text[question]);
        if (!*pane->log->question_text[question])
            add_question_concepts(pane->log, question, &item);
        items[i] = arena_text(&arena, buffer_text(&item));
    }
    pane->offered = questions;
    pane->offered_count = count;
    if (!arena.failed)
        dialog_pick(pane->app, title, items, count, 0, question_picked, pane);
    buffer_free(&item);
    arena_free(&arena);
}

/* Shows what the focused list has selected. */
static void follow_list(StudentPane *pane, int row, bool opened) {
    const Profile *profile = pane->profile.shown;
    if (pane->focus == PART_STUDENTS) {
        history_show_student(pane, row);
        pane->focus = opened ? PART_CONCEPTS : PART_STUDENTS;
        if (opened)
            list_clear_filter(&pane->lists[PART_STUDENTS]);
    } else if (pane->focus == PART_ANSWERS) {
        history_show_answer(pane, row);
    } else if (pane->focus == PART_MISTAKES) {
        if (profile->at.student == pane->wanted.student)
            history_show_answer(
                pane, (int)(profile->mistakes[row] - pane->log->first[profile->at.student]));
    } else if (pane->focus == PART_PRACTICE) {
        pane->wanted.concept = profile->advice.items[row].concept;
        pane->wanted.question = profile->advice.items[row].question;
    } else if (pane->focus == PART_CONCEPTS) {
        int concept = pane->wanted.concept = profile->mastery.concepts[row].now.concept;
        const ConceptQuestions *own =
            &((const DerivedResult *)pane->model.shown)->insight.concepts[concept];
        pane->wanted.question = -1;
        if (opened)
            offer_questions(pane, pane->log->concepts.text[concept], own->questions,
                            own->question_count);
    }
}

static bool time_key(StudentPane *pane, int32_t code) {
    bool back = code == '[' || code == K_LEFT || code == '{';
    if (!pane->profile.shown || (!back && code != ']' && code != K_RIGHT && code != '}'))
        return false;
    if (code == K_LEFT || code == K_RIGHT)
        history_step_test(pane, back ? -1 : 1);
    else
        history_step(pane, back ? -1 : 1, code == '{' || code == '}');
    pane->focus = pane->focus == PART_STUDENTS ? PART_CONCEPTS : pane->focus;
    return true;
}

static bool key(App *app, void *self, const Key *pressed) {
    StudentPane *pane = self;
    update(app, pane);
    if (!pane->model.shown)
        return false;
    List *list = &pane->lists[pane->focus];
    /* Hidden or not, the students are one of the parts that Tab reaches. */
    Rect parts[PART_COUNT];
    memcpy(parts, pane->areas, sizeof parts);
    if (!key_is_mouse(pressed))
        parts[PART_STUDENTS] = parts[PART_CONCEPTS];
    if (pane_focus_key(&pane->focus, parts, PART_COUNT, pressed)) {
        list->filtering = false;
        return true;
    }
    if (!list->filtering && time_key(pane, key_motion(pressed)))
        return true;
    if (!list->filtering && key_starts_search(pressed))
        pane->focus = PART_STUDENTS;
    list = &pane->lists[pane->focus];
    if (pane->focus == PART_STUDENTS && pressed->code == K_ESCAPE) {
        list_clear_filter(list);
        list_select(list, pane->wanted.student);
        pane->focus = PART_CONCEPTS;
        return true;
    }
    bool accepts = list->filtering && pressed->code == K_ENTER && list->count;
    ListResult result = list_key(list, pressed);
    if ((result == LIST_MOVED || result == LIST_OPENED || accepts) && list->count)
        follow_list(pane, list_row(list), result == LIST_OPENED || accepts);
    return result != LIST_IGNORED;
}

static void step_student(StudentPane *pane, int step) {
    const List *list = &pane->lists[PART_STUDENTS];
    int student = list_row_at(list, list->cursor + step);
    if (student >= 0)
        history_show_student(pane, student);
}

static void next_student(App *app UNUSED, void *self) {
    step_student(self, 1);
}

static void previous_student(App *app UNUSED, void *self) {
    step_student(self, -1);
}

static void go_to_today(App *app UNUSED, void *self) {
    history_show_answer(self, INT_MAX);
}

static void choose_question(App *app UNUSED, void *self) {
    StudentPane *pane = self;
    offer_questions(pane, _("Any question"), NULL, pane->log->questions.count);
}

static const char *wording_of(const StudentPane *pane) {
    const Profile *profile = pane->profile.shown;
    return profile ? profile->head.log->question_text[profile->at.question] : "";
}

static void show_wording(App *app, void *self) {
    Buffer wording = {0};
    dialog_message(app, _("The question"), readable_text(&wording, wording_of(self)));
    buffer_free(&wording);
}

static void offer(App *app, const StudentPane *pane, OutputKind kind) {
    output_offer(app, (OutputRequest){.kind = kind, .student = pane->wanted.student});
}

static void print(App *app, void *self) {
    int student = ((const StudentPane *)self)->wanted.student;
    handouts_offer(app, NULL, student, -1);
}

static void export_mastery(App *app, void *self) {
    offer(app, self, OUTPUT_STUDENT);
}

static void figure_picked(App *app, void *self, int index, const char *item UNUSED) {
    const Profile *profile = profile_of(self);
    if (profile && profile->head.log == shared_log(app))
        output_offer(
            app, (OutputRequest){.kind = index ? OUTPUT_TERMS : OUTPUT_TIMELINES,
                                 .student = profile->at.student,
                                 .after = profile->answer < 0 ? profile->at.after : profile->answer,
                                 .question = profile->at.question,
                                 .figure = true});
}

static void save_figure(App *app, void *self) {
    const char *charts[] = {_("Mastery over time"), _("The terms of a prediction")};
    dialog_pick(app, _("Which chart"), charts, profile_of(self)->explanation.term_count ? 2 : 1, 0,
                figure_picked, self);
}

static const char *no_student(App *app, void *self) {
    const StudentPane *pane = self;
    return why_no_result(app, pane->log ? pane->profile.shown : NULL);
}

static const char *is_today(App *app, void *self) {
    if (no_student(app, self))
        return no_student(app, self);
    return ((const StudentPane *)self)->wanted.after < 0 ? _("This is today already.") : NULL;
}

static const char *no_wording(App *app UNUSED, void *self) {
    return *wording_of(self) ? NULL : _("No wording has been imported for this question.");
}

static void release(void *self) {
    StudentPane *pane = self;
    for (int part = 0; part < PART_COUNT; part++)
        list_free(&pane->lists[part]);
    for (int i = 0; i < COUNT_OF(pane->target); i++)
        buffer_free(&pane->target[i]);
    derived_free(&pane->profile);
    derived_free(&pane->classmates);
    derived_free(&pane->curves);
    derived_free(&pane->model);
}

// clang-format off
static const Action ACTIONS[] = {
    {'/', N_("find"), N_("Find a student by name or class."), NULL, no_student, ACTION_FOOTER},
    {'.', N_("next student"), N_("Show the next student."), next_student, no_student, 0},
    {',', N_("previous student"), N_("Show the previous student."), previous_student, no_student, 0},
    {'[', N_("earlier"), N_("Step back by one answer; Left steps by a whole test."), NULL, no_student, 0},
    {']', N_("later"), N_("Step on by one answer; Right steps by a whole test."), NULL, no_student, 0},
    {'{', N_("concept earlier"), N_("Step back to an answer on this concept."), NULL, no_student, 0},
    {'}', N_("concept later"), N_("Step on to an answer on this concept."), NULL, no_student, 0},
    {'=', N_("today"), N_("Go to the end of the answers."), go_to_today, is_today, ACTION_FOOTER},
    {'g', N_("question"), N_("Explain any question; Enter on a concept offers its own."),
     choose_question, no_student, ACTION_FOOTER},
    {'w', N_("wording"), N_("Read the whole question."), show_wording, no_wording, 0},
    {'p', N_("print"), N_("Print this student's report, wrong questions or practice sheet."),
     print, no_student, ACTION_FOOTER | ACTION_WRITES},
    {'F', N_("save figure"), N_("Save the chart as SVG."), save_figure, no_student, ACTION_WRITES},
    {'e', N_("export"), N_("Save the student's mastery as a table."),
     export_mastery, no_student, ACTION_FOOTER | ACTION_WRITES},
    {0},
};
// clang-format on

const Pane STUDENT_PANE = {
    .title = N_("Student"),
    .summary = N_("What does this student know, and what should come next?"),
    .size = sizeof(StudentPane),
    .actions = ACTIONS,
    .changed = changed,
    .draw = draw,
    .key = key,
    .open = open_on,
    .free = release,
};
