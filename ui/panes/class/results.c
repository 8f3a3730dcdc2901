/* One test: the classes side by side, and every student's total, rank and change. */
#include "ui/panes/class/class.h"

enum { WIDEST_NAME = 24, WIDEST_CLASS = 12, ROOM_FOR_BANDS = 76, TREND_WIDTH = 12 };

typedef struct {
    DerivedResult head;
    const TestResults *tests;
    const TestSummary *chosen; /* NULL when the class has sat no test */
    const Absence **absences;
    int absence_count;
} ShownResults;

static bool gather(void *result, Progress *progress UNUSED, Error *error) {
    ShownResults *shown = result;
    const ClassChoice *choice = choice_of(result);
    const TestResults *tests = shown->tests = &((const MarkedTests *)shown->head.basis)->tests;
    int test = steps_chosen_test(tests, choice);
    if (test < 0)
        return true;
    const TestResult *all = &tests->tests[test];
    shown->chosen = tests_summary(tests, test, tests_class_named(tests, choice->class_name));
    shown->absences = ARENA_NEW(&shown->head.arena, const Absence *, all->all.absent);
    for (int i = 0; shown->absences && i < all->all.absent; i++)
        if (!choice->class_name || !strcmp(all->absences[i].group, choice->class_name))
            shown->absences[shown->absence_count++] = &all->absences[i];
    return arena_ok(&shown->head.arena, error);
}

const DerivedType RESULTS_TYPE = {N_("Adding up the tests"),
                                  DERIVED_FROM_BASIS,
                                  sizeof(ShownResults),
                                  sizeof(ClassChoice),
                                  gather,
                                  .brief = true};

static const ShownResults *results_of(const void *pane) {
    return ((const ClassPane *)pane)->steps[STEP_RESULTS].shown;
}

enum {
    CLASS_NAME,
    CLASS_STUDENTS,
    CLASS_MEAN,
    CLASS_DEVIATION,
    CLASS_HIGHEST,
    CLASS_PASSED,
    CLASS_EXCELLENT,
    CLASS_BANDS
};

/* The classes, and after them everyone. */
static const TestSummary *summary_at(const ShownResults *shown, int row) {
    const TestResult *test = &shown->tests->tests[shown->chosen->test];
    return row < test->class_count ? &test->classes[row] : &test->all;
}

static void class_text(void *context, int row, int column, Buffer *out) {
    const ShownResults *shown = results_of(context);
    const TestSummary *summary = summary_at(shown, row);
    if (column == CLASS_NAME && summary->class != ALL_CLASSES &&
        *shown->tests->classes[summary->class])
        buffer_add_text(out, shown->tests->classes[summary->class]);
    else if (column == CLASS_NAME)
        buffer_add_text(out, summary->class == ALL_CLASSES || shown->tests->class_count == 1
                                 ? _("everyone")
                                 : _("no class"));
    else if (column == CLASS_STUDENTS)
        buffer_printf(out, "%d", summary->students);
    else if (column == CLASS_MEAN || column == CLASS_DEVIATION)
        buffer_printf(out, "%.1f", column == CLASS_MEAN ? summary->mean : summary->deviation);
    else if (column == CLASS_HIGHEST)
        buffer_printf(out, "%g", summary->highest);
    else if (column < CLASS_BANDS)
        add_share(out, tests_rate(summary, column == CLASS_PASSED ? BAND_PASS : BAND_EXCELLENT));
    else
        buffer_printf(out, "%d", summary->bands[column - CLASS_BANDS]);
}

static void bind_classes(ClassPane *pane, const ShownResults *shown) {
    static const ListColumn COLUMNS[CLASS_BANDS + BAND_COUNT] = {
        {N_("class"), 0, false},    {N_("sat"), 4, true}, {N_("mean"), 5, true},
        {N_("spread"), 4, true},    {N_("top"), 4, true}, {N_("passed"), 4, true},
        {N_("excellent"), 4, true}, {"<40%", 4, true},    {"40+", 4, true},
        {"60+", 4, true},           {"70+", 4, true},     {"85+", 4, true}};
    int classes = shown->chosen ? shown->tests->tests[shown->chosen->test].class_count : 0;
    int rows = classes + (classes > 1);
    memcpy(pane->class_columns, COLUMNS, sizeof COLUMNS);
    list_set(&pane->classes,
             (ListSource){pane->class_columns, COUNT_OF(COLUMNS), rows, pane, .text = class_text});
    for (int row = 0; row < rows; row++)
        if (summary_at(shown, row) == shown->chosen)
            list_select(&pane->classes, row);
}

enum { RANK, NAME, CLASS, POINTS, SHARE, CHANGE, PLACES, OTHER_RANK, TREND, COLUMN_COUNT };

/* NULL for the absent, who come last. */
static const TestScore *score_at(const ShownResults *shown, int row) {
    return row < shown->chosen->students ? shown->chosen->scores[row] : NULL;
}

static const Absence *absence_at(const ShownResults *shown, int row) {
    return shown->absences[row - shown->chosen->students];
}

static double number(void *context, int row, int column) {
    const ShownResults *shown = results_of(context);
    const TestScore *score = score_at(shown, row);
    if (!score)
        return NAN;
    const TestScore *before = tests_score_before(shown->tests, score);
    bool in_class = shown->chosen->class != ALL_CLASSES;
    int rank = in_class ? score->class_rank : score->rank;
    return (double[COLUMN_COUNT]){
        [RANK] = rank,
        [POINTS] = score->points,
        [SHARE] = score_share(score),
        [CHANGE] = round(100 * score_change(shown->tests, score)),
        [TREND] = score_change(shown->tests, score),
        [PLACES] = before ? (in_class ? before->class_rank : before->rank) - rank : NAN,
        [OTHER_RANK] = in_class ? score->rank : score->class_rank}[column];
}

static void text(void *context, int row, int column, Buffer *out) {
    const ClassPane *pane = context;
    const ShownResults *shown = results_of(pane);
    const TestScore *score = score_at(shown, row);
    double value = number(context, row, column);
    if (column == NAME && score)
        shared_add_student_name(pane->app, shown->head.log, score->student, out);
    else if (column == NAME)
        add_absentee(pane->app, shown->head.log, absence_at(shown, row), out);
    else if (column == CLASS)
        buffer_add_text(out, score ? shown->tests->classes[score->class]
                                   : absence_at(shown, row)->group);
    else if (isnan(value))
        buffer_add_text(out, column == POINTS ? _("absent") : "");
    else if (column == SHARE)
        add_share(out, value);
    else if (column == CHANGE || column == PLACES)
        buffer_printf(out, value != 0 ? "%+.0f" : "%.0f", value + 0.0);
    else
        buffer_printf(out, "%g", value);
}

static Style style(void *context, int row, int column) {
    double value = number(context, row, column);
    if (column == CHANGE || column == PLACES)
        return value > 0 ? STYLE_GOOD : value < 0 ? STYLE_BAD : STYLE_PLAIN;
    return column == CLASS || isnan(value) ? STYLE_DIM : STYLE_PLAIN;
}

/* The student's tests up to this one, on the scale from no marks to full marks. */
static bool draw_trend(void *context, int row, int column, Rect cell) {
    if (column != TREND)
        return false;
    const ShownResults *shown = results_of(context);
    const TestScore *score = score_at(shown, row);
    float shares[TREND_WIDTH];
    for (int i = TREND_WIDTH - 1; i >= 0; i--) {
        shares[i] = score ? (float)score_share(score) : NAN;
        score = score ? tests_score_before(shown->tests, score) : NULL;
    }
    chart_sparkline(cell, STYLE_INFO, shares, TREND_WIDTH, 0, 1);
    return true;
}

static void bind(ClassPane *pane) {
    static const ListColumn COLUMNS[COLUMN_COUNT] = {
        {N_("rank"), 4, true},   {N_("student"), 0, false}, {N_("class"), 0, false},
        {N_("total"), 6, true},  {N_("share"), 5, true},    {N_("change"), 6, true},
        {N_("places"), 6, true}, {N_("in class"), 4, true}, {N_("trend"), TREND_WIDTH, true}};
    const ShownResults *shown = results_of(pane) ? results_of(pane) : &(ShownResults){0};
    ListColumn *columns = memcpy(pane->columns[VIEW_RESULTS], COLUMNS, sizeof COLUMNS);
    if (shown->chosen) {
        columns[CLASS].width =
            width_of_texts(shown->tests->classes, shown->tests->class_count, 1, WIDEST_CLASS);
        columns[NAME].width = width_of_students(pane->app, shown->head.log, WIDEST_NAME);
        columns[OTHER_RANK].title =
            shown->chosen->class == ALL_CLASSES ? N_("in class") : N_("overall");
    }
    bind_classes(pane, shown);
    list_set(&pane->lists[VIEW_RESULTS],
             (ListSource){columns, COLUMN_COUNT,
                          shown->chosen ? shown->chosen->students + shown->absence_count : 0, pane,
                          text, number, style, .draw = draw_trend});
}

static void add_title(const ShownResults *shown, Buffer *out) {
    const Assessment *test = &shown->head.log->assessments[shown->chosen->test];
    buffer_add_text(out, test->name);
    if (time_is_date(test->time)) {
        buffer_add_text(out, ", ");
        add_day(out, test->time);
    }
    buffer_printf(out, _(", out of %g"), shown->chosen->maximum);
    if (shown->absence_count)
        buffer_printf(out, _("; %d absent"), shown->absence_count);
}

static void draw(ClassPane *pane, Rect area) {
    const ShownResults *shown = results_of(pane);
    if (!shown->chosen) {
        draw_empty(
            draw_box(area, NULL, false), _("There are no tests here"),
            _("A grade sheet is a test. Import one, or type its marks, in the Data pane. Tab "
              "leads to the views that need no tests."));
        return;
    }
    Buffer title = {0};
    add_title(shown, &title);
    List *classes = &pane->classes;
    pane->class_columns[CLASS_NAME].width =
        area.width > ROOM_FOR_BANDS + WIDEST_CLASS ? WIDEST_CLASS : 0;
    classes->source.column_count = CLASS_BANDS + (area.width >= ROOM_FOR_BANDS ? BAND_COUNT : 0);
    list_draw_boxed(classes, rect_cut_top(&area, MIN(classes->count + 3, area.height / 2)),
                    buffer_text(&title), false);
    buffer_free(&title);
    List *students = &pane->lists[VIEW_RESULTS];
    int width = 2;
    for (int column = 0; column < COLUMN_COUNT; column++)
        width += list_column_width(students, column) + 1;
    students->source.column_count = TREND + (width <= area.width);
    list_draw_boxed(students, area, _("Students; change and places are since their last test"),
                    pane->view == VIEW_RESULTS);
}

static void open_row(ClassPane *pane, int row) {
    const ShownResults *shown = results_of(pane);
    const TestScore *score = score_at(shown, row);
    class_open_student(pane, shown->head.log,
                       score ? score->student : absence_at(shown, row)->student, -1);
}

const ClassView RESULTS_VIEW = {N_("Results"), STEP_RESULTS, OUTPUT_SCORES, bind, draw, open_row};
