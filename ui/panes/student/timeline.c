/* One concept over time: the student's mastery, and in tests their class's beside it. */
#include "ui/panes/student/student.h"

static ChartMark mark_of(const TimelinePoint *point, double x) {
    ChartMark mark = {x, 100 * point->mastery, "~", STYLE_WARN | STYLE_BOLD};
    if (point->points >= point->possible || point->points <= 0) {
        mark.glyph = point->points > 0 ? "o" : "x";
        mark.style = (point->points > 0 ? STYLE_GOOD : STYLE_BAD) | STYLE_BOLD;
    }
    return mark;
}

/* On the point that the answer in view belongs to, or between two. */
static double moment_on(const Profile *profile, const double *x) {
    const Timeline *timeline = &profile->timeline;
    int passed = 0, last = timeline->count - 1;
    while (passed < last && timeline->points[passed].after <= profile->at.after)
        passed++;
    const TimelinePoint *next = &timeline->points[passed];
    bool on_next = next->assessment >= 0 ? next->assessment == student_test_in_view(profile)
                                         : next->after - next->answers <= profile->at.after;
    return !passed || on_next || next->after <= profile->at.after ? x[passed]
                                                                  : (x[passed - 1] + x[passed]) / 2;
}

static double class_mastery(const StudentPane *pane, const TimelinePoint *point) {
    const Profile *profile = profile_of(pane);
    const MeasuredCurves *traced = pane->curves.shown;
    const TestScore *score =
        point->assessment < 0
            ? NULL
            : tests_score(&measured_under(profile)->tests, profile->at.student, point->assessment);
    if (!traced || !score)
        return NAN;
    const ClassPoint *same =
        curve_point_like(curves_find(&traced->curves, profile->at.concept, score->class),
                         &(ClassPoint){.test = point->assessment});
    return same ? same->mastery : NAN;
}

static void draw_curve(const StudentPane *pane, Rect area, Arena *arena) {
    const Profile *profile = profile_of(pane);
    const TimelinePoint *points = profile->timeline.points;
    int count = profile->timeline.count;
    bool tests = points[0].assessment >= 0 && points[count - 1].assessment >= 0;
    double *x = ARENA_NEW(arena, double, count), *own = ARENA_NEW(arena, double, count);
    double *class = ARENA_NEW(arena, double, count);
    ChartMark *marks = ARENA_NEW(arena, ChartMark, count);
    ChartTick *ticks = ARENA_NEW(arena, ChartTick, tests ? count : 0);
    if (arena->failed)
        return;
    for (int i = 0; tests && i < count; i++)
        ticks[i] = tick_of_occasion(points[i].assessment, points[i].time);
    ticks_settle(ticks, tests ? count : 0);
    for (int i = 0; i < count; i++) {
        x[i] = tests ? ticks[i].x : i + 1;
        own[i] = 100 * points[i].mastery;
        class[i] = 100 * class_mastery(pane, &points[i]);
        marks[i] = tests ? (ChartMark){x[i], own[i], "o", STYLE_INFO | STYLE_BOLD}
                         : mark_of(&points[i], x[i]);
    }
    Series series[] = {{NULL, x, class, count, STYLE_DIM, false},
                       {NULL, x, own, count, STYLE_INFO, false}};
    chart_lines(area, &(Chart){series + !tests, 1 + tests, marks, count, x[0],
                               count > 1 ? x[count - 1] : x[0] + 1, 0, 100, _("o right, x wrong"),
                               profile->at.after >= 0, moment_on(profile, x), tests ? ticks : NULL,
                               count});
}

void timeline_draw(const StudentPane *pane, Rect box) {
    const Profile *profile = profile_of(pane);
    if (profile->at.concept < 0) {
        draw_wrapped(rect_inset(draw_box(box, _("Over time"), false), 1, 0), STYLE_DIM,
                     _("This question has no concept."));
        return;
    }
    Arena arena = {0};
    Rect area =
        rect_inset(draw_box(box,
                            arena_printf(&arena, _("Over time: %s"),
                                         profile->head.log->concepts.text[profile->at.concept]),
                            false),
                   1, 0);
    const WhatIf *what_if = &profile->what_if;
    const Timeline *timeline = &profile->timeline;
    if (timeline->count && timeline->points[0].assessment >= 0)
        draw_box_note(box, _("o this student; faint, the class"));
    if (!isnan(what_if->now) && profile->answer < 0)
        draw_printf(rect_cut_bottom(&area, 1), STYLE_PLAIN,
                    _("Mastery if right %d%%, if wrong %d%%"), percent(what_if->if_right),
                    percent(what_if->if_wrong));
    if (timeline->count)
        draw_curve(pane, area, &arena);
    else
        draw_centred(rect_centred(area, area.width, 1), STYLE_DIM, _("not seen yet"));
    arena_free(&arena);
}
