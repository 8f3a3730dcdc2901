#include "ui/panes/handouts.h"

#include "app/handouts.h"
#include "app/views.h"
#include "base/text.h"
#include "formats/cells/dates.h"
#include "formats/cells/values.h"
#include "store/labels.h"
#include "ui/panes/outputs.h"

enum { LONGEST_NAME = 512, LONGEST_LIST = 4096, FULL_REPORT = HANDOUT_QUIZ + 1 };

/* A HandoutRequest that owns its texts, so that a task can have a copy. */
typedef struct {
    HandoutRequest request;
    char class_name[LONGEST_NAME], student[LONGEST_NAME], test[LONGEST_NAME], bank[LONGEST_NAME];
    char title[LONGEST_NAME], date[LONGEST_NAME], concepts[LONGEST_LIST];
    bool whole_dataset;
    const char *kept_class; /* as the pane gave it */
    int64_t revision;       /* of the log whose concepts were listed */
} HandoutOrder;

/* One chain of these dialogs is open at a time. */
static HandoutOrder order;

#define KEEP(field, text) snprintf(order.field, sizeof order.field, "%s", text)

static const char *given(const char *text) {
    return *text ? text : NULL;
}

static bool write_handout(const void *copy, Workspace *workspace, const Log *log,
                          const Destination *destination, Progress *progress, Error *error) {
    const HandoutOrder *wanted = copy;
    HandoutRequest request = wanted->request;
    request.class_name = wanted->whole_dataset ? NULL : wanted->class_name;
    request.test = given(wanted->test);
    request.bank = given(wanted->bank);
    request.title = wanted->title;
    request.date = wanted->date;
    request.concepts = wanted->concepts;
    Insight insight = {0};
    bool ok = (request.student < 0 ||
               views_find_student(log, wanted->student, &request.student, error)) &&
              views_open(workspace, log, NULL, &insight, progress, error) &&
              handouts_make(workspace, &insight, &request, destination->path,
                            destination->overwrite, destination->note, progress, error);
    insight_close(&insight);
    return ok;
}

static void ask_where(App *app) {
    static const char *const NAMES[] = {N_("reports"), N_("mistakes"), N_("practice"), N_("quiz")};
    const Log *log = shared_log(app);
    if (!log)
        return;
    Buffer name = {0};
    int student = order.request.student < 0 ? -1 : names_find(&log->students, order.student);
    if (student >= 0)
        shared_add_student_name(app, log, student, &name);
    else
        buffer_add_text(&name, *order.class_name ? order.class_name : log->name);
    buffer_printf(&name, "-%s.html", _(NAMES[order.request.kind]));
    dialog_export(app, &(Export){_("Save, to print from a browser"), buffer_text(&name), false,
                                 &order, sizeof order, log, NULL, write_handout});
    buffer_free(&name);
}

static void concepts_picked(App *app, void *context UNUSED, const bool *ticked, int count) {
    const Log *log = shared_log(app);
    Buffer list = {0};
    if (!log || log->revision != order.revision) {
        app_status(app, "%s", _("the dataset has just changed; save the file again"));
        return;
    }
    for (int k = 0; k < count; k++)
        if (ticked[k])
            concepts_join(&list, log->concepts.text[k]);
    KEEP(concepts, buffer_text(&list));
    buffer_free(&list);
    ask_where(app);
}

/* Of the forms for practice and for a quiz; the first has only two. */
enum { FIELD_LENGTH, FIELD_BANK, FIELD_CONCEPTS, FIELD_DIFFICULTY, FIELD_TITLE, FIELD_DATE };

static bool read_questions_form(Form *form, Error *error) {
    double length;
    if (!text_to_number(form_text(form, FIELD_LENGTH), &length) || length < 1 ||
        length > MOST_CHOSEN || length != floor(length))
        return error_usage(error, _("Give a number of questions from 1 to %d."), MOST_CHOSEN);
    order.request.length = (int)length;
    KEEP(bank, form_choice(form, FIELD_BANK) ? form_text(form, FIELD_BANK) : "");
    if (order.request.kind != HANDOUT_QUIZ)
        return true;
    order.request.difficulty = form_choice(form, FIELD_DIFFICULTY);
    KEEP(title, form_text(form, FIELD_TITLE));
    KEEP(date, form_text(form, FIELD_DATE));
    return date_read(&(DateReader){0}, order.date, &(double){0}, error);
}

static bool submitted(App *app, void *context UNUSED, Form *form, Error *error) {
    const Log *log = shared_log(app);
    HandoutKind kind = order.request.kind;
    if (kind == HANDOUT_REPORTS)
        order.request.ranks = form_choice(form, 0);
    else if (kind == HANDOUT_MISTAKES)
        KEEP(test, form_choice(form, 0) ? form_text(form, 0) : "");
    else if (!read_questions_form(form, error))
        return false;
    if (log && kind == HANDOUT_QUIZ && form_choice(form, FIELD_CONCEPTS)) {
        order.revision = log->revision;
        dialog_pick_many(app, _("The quiz's concepts"), log->concepts.text, log->concepts.count,
                         NULL, concepts_picked, NULL);
    } else {
        ask_where(app);
    }
    return true;
}

static void add_tests(Form *form, const Log *log, Arena *arena) {
    const char **tests = ARENA_NEW(arena, const char *, log->assessment_count + 1);
    int chosen = 0;
    for (int i = 0; tests && i <= log->assessment_count; i++) {
        tests[i] = i ? log->assessments[log->assessment_count - i].name : _("every test");
        chosen = i && !strcmp(tests[i], order.test) ? i : chosen;
    }
    if (tests)
        form_add_choice(form, _("Test"), NULL, tests, log->assessment_count + 1, chosen);
}

static void add_questions(App *app, Form *form, Arena *arena) {
    char length[16];
    snprintf(length, sizeof length, "%d",
             order.request.kind == HANDOUT_QUIZ ? USUAL_QUIZ : USUAL_PRACTICE);
    form_add_text(form, _("How many questions"), NULL, length);
    BankInfo *banks;
    int count = 0;
    if (!banks_list(app_workspace(app), arena, &banks, &count, &form->problem))
        count = 0;
    const char **names = ARENA_NEW(arena, const char *, count + 1);
    for (int i = 0; names && i <= count; i++)
        names[i] = i ? banks[i - 1].name : _("my banks, and then ktlab's own");
    if (names)
        form_add_choice(form, _("Questions from"), NULL, names, count + 1, 0);
}

static void add_quiz(Form *form) {
    const char *concepts[] = {_("those that ktlab is least sure of"), _("I will choose them")};
    const char *levels[QUIZ_DIFFICULTIES];
    for (int i = 0; i < QUIZ_DIFFICULTIES; i++)
        levels[i] = _(QUIZ_DIFFICULTY_NAMES[i]);
    form_add_choice(form, _("Concepts"), NULL, concepts, COUNT_OF(concepts), 0);
    form_add_choice(form, _("Difficulty"), _("For this class, as it now stands."), levels,
                    QUIZ_DIFFICULTIES, QUIZ_USUAL);
    form_add_text(form, _("Title"), _("Leave it empty for a numbered one."), "");
    form_add_text(form, _("Date"), _("Leave it empty for a week from today."), "");
}

static const char *const TITLES[] = {N_("Reports for parents"), N_("Books of wrong questions"),
                                     N_("Practice sheets"), N_("The next quiz"),
                                     N_("A full report for the teacher")};

static void kind_picked(App *app, void *context UNUSED, int index, const char *item UNUSED) {
    const Log *log = shared_log(app);
    int student =
        log && order.request.student >= 0 ? names_find(&log->students, order.student) : -1;
    if (!log || (order.request.student >= 0 && student < 0))
        return;
    if (index == FULL_REPORT) {
        output_offer(
            app, (OutputRequest){.kind = student < 0 ? OUTPUT_CLASS_REPORT : OUTPUT_STUDENT_REPORT,
                                 .class_name = order.kept_class,
                                 .student = student});
        return;
    }
    order.request.kind = index;
    if (index == HANDOUT_QUIZ)
        order.request.student = -1;
    Arena arena = {0};
    Form *form = dialog_form(app, _(TITLES[index]), submitted, NULL, NULL);
    if (form && index == HANDOUT_REPORTS)
        form_add_flag(form, _("Rank in class"), NULL, false);
    else if (form && index == HANDOUT_MISTAKES)
        add_tests(form, log, &arena);
    else if (form)
        add_questions(app, form, &arena);
    if (form && index == HANDOUT_QUIZ)
        add_quiz(form);
    if (form)
        form->storage.failed |= arena.failed;
    arena_free(&arena);
}

void handouts_offer(App *app, const char *class_name, int student, int test) {
    const Log *log = shared_log(app);
    const char *items[COUNT_OF(TITLES)];
    for (int i = 0; i < COUNT_OF(TITLES); i++)
        items[i] = _(TITLES[i]);
    order = (HandoutOrder){
        .request.student = student, .whole_dataset = !class_name, .kept_class = class_name};
    KEEP(class_name, class_name ? class_name : "");
    KEEP(student, student < 0 ? "" : log->students.text[student]);
    KEEP(test, test < 0 ? "" : log->assessments[test].name);
    dialog_pick(app, _("Print"), items, COUNT_OF(items), 0, kind_picked, NULL);
}
