/* The concepts, the weakest first, and how each class has done on one of them over time. */
#include "base/text.h"
#include "ui/panes/class/class.h"
#include "ui/widgets/chart.h"

enum { MOST_CURVES = 6, CELL_WIDTH = 6, WIDEST_CLASS = 10, WIDEST_CONCEPT = 28 };

/* The request is the concept. */
typedef struct {
    DerivedResult head;
    const double *means; /* see curves_today */
} MasteryToday;

static bool average(void *result, Progress *progress UNUSED, Error *error) {
    MasteryToday *today = result;
    today->means = curves_today(&measured_under(result)->tests,
                                &((const MeasuredMastery *)today->head.basis)->mastery,
                                *(const int *)today->head.request, &today->head.arena);
    return arena_ok(&today->head.arena, error);
}

static const DerivedType TODAY_TYPE = {N_("Summing up the class"),
                                       DERIVED_FROM_BASIS,
                                       sizeof(MasteryToday),
                                       sizeof(int),
                                       average,
                                       .brief = true,
                                       .subject_size = sizeof(int)};

enum { NAME, MASTERY, WEAK, COLUMN_COUNT };

static double number(void *context, int row, int column) {
    const ConceptSummary *concept = &overview_of(context)->summary.concepts[row];
    return column == MASTERY ? percent(concept->mastery) : concept->weak_students;
}

static void text(void *context, int row, int column, Buffer *out) {
    const Overview *overview = overview_of(context);
    if (column == NAME)
        buffer_add_text(out,
                        overview->head.log->concepts.text[overview->summary.concepts[row].concept]);
    else
        buffer_printf(out, "%.0f", number(context, row, column));
}

static Style style(void *context, int row, int column) {
    return column == MASTERY ? style_level(overview_of(context)->summary.concepts[row].mastery)
                             : STYLE_PLAIN;
}

static void bind(ClassPane *pane) {
    static const ListColumn COLUMNS[COLUMN_COUNT] = {
        {N_("concept"), 0, false}, {N_("mastery"), 3, true}, {N_("weak"), 3, true}};
    const Overview *overview = overview_of(pane);
    pane->lists[VIEW_PROGRESS].empty = _("These questions have no concepts.");
    list_set(&pane->lists[VIEW_PROGRESS],
             (ListSource){COLUMNS, COLUMN_COUNT, overview ? overview->summary.concept_count : 0,
                          pane, text, number, .style = style});
}

typedef struct {
    const char *name;
    MarksCurve curve;
    double today;
} ClassCurve;

/* One concept's curves. `axis` has a point for every occasion that any of them has. */
typedef struct {
    bool of_mastery;
    MarksCurve axis;
    int count;
    ClassCurve curves[MOST_CURVES];
} ConceptCurves;

static void add_curve(const ClassPane *pane, int concept, int class, ConceptCurves *shown) {
    const MeasuredCurves *traced = pane->steps[STEP_CURVES].shown;
    const TestResults *tests = &measured_under(traced)->tests;
    const MasteryToday *today = pane->steps[STEP_TODAY].shown;
    bool everyone = class == ALL_CLASSES;
    ClassCurve curve = {everyone                 ? _("everyone")
                        : *tests->classes[class] ? tests->classes[class]
                                                 : _("no class"),
                        curves_find(&traced->curves, concept, class),
                        today ? today->means[everyone ? tests->class_count : class] : NAN};
    if (curve.curve.count)
        shown->curves[shown->count++] = curve;
}

/* All the classes if they are few, and otherwise the chosen one beside everyone. */
static ConceptCurves gather_curves(const ClassPane *pane, int concept) {
    const MeasuredCurves *traced = pane->steps[STEP_CURVES].shown;
    const TestResults *tests = &measured_under(traced)->tests;
    ConceptCurves shown = {pane->curves_of_mastery,
                           .axis = curves_find(&traced->curves, concept, ALL_CLASSES)};
    int chosen = tests_class_named(tests, pane->choice.class_name);
    if (chosen == ALL_CLASSES && tests->class_count > 1 && tests->class_count <= MOST_CURVES) {
        for (int class = 0; class < tests->class_count; class ++)
            add_curve(pane, concept, class, &shown);
        return shown;
    }
    if (chosen != ALL_CLASSES && chosen < tests->class_count && tests->class_count > 1)
        add_curve(pane, concept, chosen, &shown);
    add_curve(pane, concept, ALL_CLASSES, &shown);
    return shown;
}

static double value_at(const ConceptCurves *shown, int curve, int occasion) {
    const ClassPoint *point =
        curve_point_like(shown->curves[curve].curve, &shown->axis.points[occasion]);
    return !point ? NAN : shown->of_mastery ? point->mastery : curve_share(point);
}

static void draw_chart(const ConceptCurves *shown, ChartTick *ticks, Rect area, Arena *arena) {
    int count = shown->axis.count;
    double *x = ARENA_NEW(arena, double, count),
           *y = ARENA_NEW(arena, double, (size_t)count * shown->count);
    if (arena->failed)
        return;
    Series series[MOST_CURVES];
    for (int c = 0; c < shown->count; c++) {
        series[c] = (Series){shown->curves[c].name, x,    y + (size_t)c * count, count,
                             style_series(c),       false};
        for (int i = 0; i < count; i++) {
            x[i] = ticks[i].x;
            y[(size_t)c * count + i] = 100 * value_at(shown, c, i);
        }
    }
    chart_lines(area,
                &(Chart){series, shown->count, .y_high = 100, .ticks = ticks, .tick_count = count});
}

/* The latest occasions that fit, and today's mastery. */
static void draw_figures(const ConceptCurves *shown, const ChartTick *ticks, Rect area) {
    int width = 1;
    for (int c = 0; c < shown->count; c++)
        width = CLAMP(text_width(shown->curves[c].name), width, WIDEST_CLASS);
    Rect names = rect_cut_left(&area, width),
         today = rect_cut_right(&area, text_width(_("mastery")) + 1);
    draw_right(today, STYLE_BOLD, _("mastery"));
    for (int c = 0; c < shown->count; c++) {
        draw_text(rect_row(names, c + 1), style_series(c), shown->curves[c].name);
        Rect cell = rect_row(today, c + 1);
        if (!isnan(shown->curves[c].today))
            draw_printf(rect_cut_right(&cell, 2), STYLE_BOLD, "%2d",
                        percent(shown->curves[c].today));
    }
    for (int i = MAX(0, shown->axis.count - area.width / CELL_WIDTH); i < shown->axis.count; i++) {
        Rect column = rect_cut_left(&area, CELL_WIDTH);
        rect_cut_left(&column, 1);
        draw_right(column, STYLE_DIM, ticks[i].label);
        rect_cut_left(&column, CELL_WIDTH - 4);
        for (int c = 0; c < shown->count; c++) {
            double value = value_at(shown, c, i);
            if (!isnan(value))
                draw_printf(rect_row(column, c + 1), style_level(value), "%3.0f", 100 * value);
        }
    }
}

static void draw_concept(ClassPane *pane, int concept, Rect box) {
    derived_update(pane->app, &pane->steps[STEP_TODAY], &TODAY_TYPE,
                   pane->steps[STEP_MASTERY].shown, &concept);
    steps_update(pane, STEP_CURVES);
    Buffer title = {0};
    buffer_printf(&title,
                  pane->curves_of_mastery ? _("%s: mastery after each test")
                                          : _("%s: %% of the marks"),
                  overview_of(pane)->head.log->concepts.text[concept]);
    Rect area = rect_inset(draw_box(box, buffer_text(&title), false), 1, 0);
    buffer_free(&title);
    if (!derived_draw_until_shown(&pane->steps[STEP_CURVES], area))
        return;
    ConceptCurves shown = gather_curves(pane, concept);
    Arena arena = {0};
    ChartTick *ticks = ARENA_NEW(&arena, ChartTick, shown.axis.count);
    for (int i = 0; ticks && i < shown.axis.count; i++)
        ticks[i] = tick_of_occasion(shown.axis.points[i].test, shown.axis.points[i].time);
    if (ticks) {
        ticks_settle(ticks, shown.axis.count);
        draw_figures(&shown, ticks, rect_cut_bottom(&area, shown.count + 1));
        rect_cut_bottom(&area, area.height > 8);
        draw_chart(&shown, ticks, area, &arena);
    }
    arena_free(&arena);
}

static void select_sought(ClassPane *pane, const Overview *overview) {
    int concept = names_find(&overview->head.log->concepts, pane->sought);
    for (int row = 0; row < overview->summary.concept_count; row++)
        if (overview->summary.concepts[row].concept == concept)
            list_select(&pane->lists[VIEW_PROGRESS], row);
    pane->sought = NULL;
}

static void draw(ClassPane *pane, Rect area) {
    const Overview *overview = overview_of(pane);
    const Names *names = &overview->head.log->concepts;
    List *list = &pane->lists[VIEW_PROGRESS];
    if (pane->sought)
        select_sought(pane, overview);
    int width = width_of_texts(names->text, names->count, 8, WIDEST_CONCEPT) + 4;
    for (int column = MASTERY; column < COLUMN_COUNT; column++)
        width += list_column_width(list, column) + 1;
    if (list->count)
        draw_concept(pane, overview->summary.concepts[list_row(list)].concept,
                     rect_cut_right(&area, area.width - MIN(width, area.width * 2 / 5)));
    list_draw_boxed(list, area, _("Weakest concepts"), true);
}

static void open_row(ClassPane *pane, int row) {
    heat_map_sort_by_concept(pane, overview_of(pane)->summary.concepts[row].concept);
    pane->view = VIEW_HEAT_MAP;
}

const ClassView PROGRESS_VIEW = {N_("Over time"), STEP_OVERVIEW, OUTPUT_CURVES, bind, draw,
                                 open_row};
