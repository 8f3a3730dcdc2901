/* What the student knows, how one concept changed, and what to practise. */
#include "base/text.h"
#include "ui/panes/student/student.h"
#include "ui/widgets/chart.h"

enum {
    CONCEPT_NAME,
    CONCEPT_MASTERY,
    CONCEPT_INTERVAL,
    CONCEPT_MARKS,
    CONCEPT_TREND,
    CONCEPT_COLUMNS
};
enum { ROOM_FOR_TREND = 48 };

static double concept_number(void *context, int row, int column) {
    const Mastery *cell = &profile_of(context)->mastery.concepts[row].now;
    return column == CONCEPT_MASTERY    ? cell->mastery
           : column == CONCEPT_INTERVAL ? cell->low
           : column == CONCEPT_MARKS    ? cell->points / cell->possible
                                        : cell->change;
}

static void concept_text(void *context, int row, int column, Buffer *out) {
    const Profile *profile = profile_of(context);
    const Mastery *cell = &profile->mastery.concepts[row].now;
    if (column == CONCEPT_NAME)
        buffer_add_text(out, profile->head.log->concepts.text[cell->concept]);
    else if (column == CONCEPT_MARKS)
        add_marks(out, cell->points, cell->possible);
    else
        add_interval(out, cell->low, cell->high);
    if (column == CONCEPT_INTERVAL && cell->level == LEVEL_TOO_EARLY)
        buffer_add_text(out, "?");
}

/* On a scale of its own, but never so fine that a wobble looks like a change. */
static void draw_trend(Rect cell, const ConceptProgress *concept) {
    static const float LEAST_SPAN = 0.3f;
    float low = 1, high = 0;
    for (int i = 0; i < concept->trend_count; i++) {
        low = fminf(low, concept->trend[i]);
        high = fmaxf(high, concept->trend[i]);
    }
    float margin = fmaxf(0, LEAST_SPAN - (high - low)) / 2;
    chart_sparkline(cell, STYLE_INFO, concept->trend, concept->trend_count, low - margin,
                    high + margin);
}

static bool concept_draw(void *context, int row, int column, Rect cell) {
    const ConceptProgress *concept = &profile_of(context)->mastery.concepts[row];
    if (!concept->now.answers) {
        cell.width += TREND_POINTS;
        if (column == CONCEPT_MASTERY)
            draw_text(cell, STYLE_DIM, _("not seen yet"));
        return column != CONCEPT_NAME;
    }
    if (column == CONCEPT_MASTERY)
        draw_chance(cell, concept->now.mastery);
    if (column == CONCEPT_TREND)
        draw_trend(cell, concept);
    return column == CONCEPT_MASTERY || column == CONCEPT_TREND;
}

enum { PRACTICE_CONCEPT, PRACTICE_QUESTION, PRACTICE_CHANCE, WIDEST_ID = 14 };

static void practice_text(void *context, int row, int column, Buffer *out) {
    const Log *log = profile_of(context)->head.log;
    const Practice *practice = &profile_of(context)->advice.items[row];
    if (column == PRACTICE_CONCEPT)
        buffer_add_text(out, log->concepts.text[practice->concept]);
    else if (column == PRACTICE_QUESTION)
        add_question(log, practice->question, false, out);
    else
        buffer_printf(out, "P %.2f", practice->p);
}

/* A bare id takes only the room that it needs. */
static void bind_practice(StudentPane *pane, const Profile *profile) {
    int width = 1, names = 1;
    bool worded = false;
    for (int i = 0; i < profile->advice.count; i++) {
        int question = profile->advice.items[i].question;
        int id = text_width(profile->head.log->questions.text[question]) + 1;
        width = CLAMP(id, width, WIDEST_ID);
        int name = text_width(profile->head.log->concepts.text[profile->advice.items[i].concept]);
        names = CLAMP(name, names, WIDEST_ID);
        worded |= *profile->head.log->question_text[question] != '\0';
    }
    pane->practice_columns[PRACTICE_CONCEPT].width = worded ? names : 0;
    pane->practice_columns[PRACTICE_QUESTION].width = worded ? 0 : width;
    pane->practice_columns[PRACTICE_CHANCE] = (ListColumn){.width = 6, .numeric = true};
    List *list = &pane->lists[PART_PRACTICE];
    list->empty = profile->mastery.seen ? _("Every concept seen so far is secure.")
                                        : _("No concept has been seen yet.");
    list_set(list, (ListSource){pane->practice_columns, COUNT_OF(pane->practice_columns),
                                profile->advice.count, pane, .text = practice_text});
}

void knowledge_bind(StudentPane *pane) {
    const Profile *profile = pane->profile.shown ? pane->profile.shown : &(Profile){0};
    ListColumn *columns = pane->concept_columns;
    columns[CONCEPT_NAME] = (ListColumn){N_("concept"), 0, false};
    columns[CONCEPT_MASTERY] = (ListColumn){N_("mastery"), 0, true};
    columns[CONCEPT_INTERVAL] = (ListColumn){N_("likely"), 6, true};
    columns[CONCEPT_MARKS] = (ListColumn){N_("marks"), 5, true};
    columns[CONCEPT_TREND] = (ListColumn){N_("trend"), TREND_POINTS, true};
    List *concepts = &pane->lists[PART_CONCEPTS];
    concepts->empty = _("These questions have no concepts.");
    list_set(concepts, (ListSource){columns, CONCEPT_COLUMNS, profile->mastery.count, pane,
                                    concept_text, concept_number, .draw = concept_draw});
    bind_practice(pane, profile);
    int concept = pane->wanted.concept < 0 ? profile->at.concept : pane->wanted.concept;
    for (int row = 0; row < profile->mastery.count; row++) {
        const Mastery *cell = &profile->mastery.concepts[row].now;
        if (cell->concept == concept)
            list_select(concepts, row);
        Buffer marks = {0};
        add_marks(&marks, cell->points, cell->possible);
        columns[CONCEPT_MARKS].width = MAX(columns[CONCEPT_MARKS].width, (int)marks.size);
        buffer_free(&marks);
    }
    if (concepts->cursor < concepts->body.height)
        concepts->top = 0;
}

void knowledge_draw_concepts(StudentPane *pane, Rect area) {
    const Profile *profile = profile_of(pane);
    const Log *log = profile->head.log;
    int answers = log_history(log, profile->at.student).count;
    Buffer name = {0}, title = {0};
    shared_add_student_name(pane->app, log, profile->at.student, &name);
    if (profile->at.after < 0)
        buffer_printf(&title, _("%s, %d answers"), buffer_text(&name), answers);
    else
        buffer_printf(&title, _("%s, at answer %d of %d"), buffer_text(&name),
                      profile->at.after + 1, answers);
    bool roomy = area.width >= ROOM_FOR_TREND;
    pane->concept_columns[CONCEPT_MASTERY].width = area.width / 5;
    pane->lists[PART_CONCEPTS].source.column_count = CONCEPT_TREND + roomy;
    list_draw_boxed(&pane->lists[PART_CONCEPTS], area, buffer_text(&title),
                    pane->focus == PART_CONCEPTS);
    buffer_free(&name);
    buffer_free(&title);
}

static ChartMark mark_of(const TimelinePoint *point, int index) {
    ChartMark mark = {index + 1, point->mastery, "~", STYLE_WARN | STYLE_BOLD};
    if (point->points >= point->possible || point->points <= 0) {
        mark.glyph = point->points > 0 ? "o" : "x";
        mark.style = (point->points > 0 ? STYLE_GOOD : STYLE_BAD) | STYLE_BOLD;
    }
    return mark;
}

/* On the point that the answer in view belongs to, or between two. */
static double moment_on(const Profile *profile) {
    const Timeline *timeline = &profile->timeline;
    int passed = 0;
    while (passed < timeline->count && timeline->points[passed].after <= profile->at.after)
        passed++;
    bool on_next =
        passed < timeline->count &&
        timeline->points[passed].after - timeline->points[passed].answers <= profile->at.after;
    return CLAMP(passed + (on_next ? 1 : 0.5), 1, timeline->count);
}

static void draw_curve(const Profile *profile, Rect area) {
    const Timeline *timeline = &profile->timeline;
    Arena arena = {0};
    double *levels = ARENA_NEW(&arena, double, timeline->count);
    ChartMark *marks = ARENA_NEW(&arena, ChartMark, timeline->count);
    bool tests = false;
    for (int i = 0; !arena.failed && i < timeline->count; i++) {
        levels[i] = timeline->points[i].mastery;
        marks[i] = mark_of(&timeline->points[i], i);
        tests |= timeline->points[i].answers > 1;
    }
    if (!arena.failed)
        chart_lines(area, &(Chart){&(Series){.y = levels, timeline->count, STYLE_INFO}, 1, marks,
                                   timeline->count, 1, MAX(2, timeline->count), 0, 1,
                                   tests ? _("o right, ~ partly, x wrong") : _("o right, x wrong"),
                                   profile->at.after >= 0, moment_on(profile)});
    arena_free(&arena);
}

void knowledge_draw_timeline(const StudentPane *pane, Rect area) {
    const Profile *profile = profile_of(pane);
    if (profile->at.concept < 0) {
        draw_wrapped(rect_inset(draw_box(area, _("Over time"), false), 1, 0), STYLE_DIM,
                     _("This question has no concept."));
        return;
    }
    char title[512];
    snprintf(title, sizeof title, _("Over time: %s"),
             profile->head.log->concepts.text[profile->at.concept]);
    area = rect_inset(draw_box(area, title, false), 1, 0);
    const WhatIf *what_if = &profile->what_if;
    if (!isnan(what_if->now))
        draw_printf(rect_cut_bottom(&area, 1), STYLE_PLAIN,
                    _("Mastery if right %d%%, if wrong %d%%"), percent(what_if->if_right),
                    percent(what_if->if_wrong));
    if (profile->timeline.count)
        draw_curve(profile, area);
    else
        draw_centred(rect_centred(area, area.width, 1), STYLE_DIM, _("not seen yet"));
}
