/* What the student knows, and what to practise. */
#include "base/text.h"
#include "ui/panes/student/student.h"
#include "ui/widgets/chart.h"

enum { CONCEPT_NAME, CONCEPT_MASTERY, CONCEPT_MARKS, CONCEPT_TREND, CONCEPT_COLUMNS };
enum { ROOM_FOR_TREND = 48, FIGURE_WIDTH = 4 };

static double concept_number(void *context, int row, int column) {
    const Mastery *cell = &profile_of(context)->mastery.concepts[row].now;
    return column == CONCEPT_MASTERY ? cell->mastery
           : column == CONCEPT_MARKS ? cell->points / cell->possible
                                     : cell->change;
}

static void concept_text(void *context, int row, int column, Buffer *out) {
    const Profile *profile = profile_of(context);
    const Mastery *cell = &profile->mastery.concepts[row].now;
    if (column == CONCEPT_NAME)
        buffer_add_text(out, profile->head.log->concepts.text[cell->concept]);
    else
        add_marks(out, cell->points, cell->possible);
}

static int place_on(Rect scale, double level) {
    return CLAMP((int)(level * scale.width), 0, scale.width - 1);
}

/* On a scale from 0 to 100, the mastery between brackets that are its interval. */
static void draw_mastery(Rect scale, const Mastery *cell) {
    bool early = cell->level == LEVEL_TOO_EARLY;
    Style style = early ? STYLE_PLAIN : style_level(cell->mastery);
    draw_printf(rect_cut_right(&scale, FIGURE_WIDTH), STYLE_PLAIN, "%3d%s", percent(cell->mastery),
                early ? "?" : "");
    draw_fill(scale, STYLE_DIM, glyph("·", "."));
    int at = place_on(scale, cell->mastery);
    if (!isnan(cell->low)) {
        int low = MIN(place_on(scale, cell->low), at - 1),
            high = MAX(place_on(scale, cell->high), at + 1);
        for (int x = MAX(0, low); x <= high; x++)
            draw_character(scale, x, 0, style, x == low ? '[' : x == high ? ']' : '-');
    }
    draw_character(scale, at, 0, style, draw_is_ascii() ? '#' : U'█');
}

static bool concept_draw(void *context, int row, int column, Rect cell) {
    const ConceptProgress *concept = &profile_of(context)->mastery.concepts[row];
    if (isnan(concept->now.mastery)) {
        if (column == CONCEPT_MASTERY)
            draw_text(cell, STYLE_DIM, _("not seen yet"));
        return column != CONCEPT_NAME;
    }
    if (column == CONCEPT_MASTERY)
        draw_mastery(cell, &concept->now);
    if (column == CONCEPT_TREND)
        chart_sparkline(cell, STYLE_INFO, concept->trend, concept->trend_count, 0, 1);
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
        buffer_printf(out, "%d%%", percent(practice->p));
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
    pane->practice_columns[PRACTICE_CHANCE] = (ListColumn){.width = 3, .numeric = true};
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
    int test = student_test_in_view(profile);
    Buffer title = {0};
    if (!pane->tests_shown) {
        student_add_name(pane, &title);
        if (profile->at.after < 0)
            buffer_printf(&title, _(": %d answers"), answers);
        else
            buffer_printf(&title, _(": answer %d of %d"), profile->at.after + 1, answers);
    } else if (profile->at.after < 0) {
        buffer_add_text(&title, _("Concepts, the weakest first"));
    } else if (test >= 0) {
        buffer_printf(&title, _("Concepts after %s"), log->assessments[test].name);
    } else {
        buffer_printf(&title, _("Concepts at answer %d of %d"), profile->at.after + 1, answers);
    }
    bool roomy = area.width >= ROOM_FOR_TREND;
    pane->concept_columns[CONCEPT_MASTERY].width = MAX(area.width * 3 / 10, 14);
    pane->lists[PART_CONCEPTS].source.column_count = CONCEPT_TREND + roomy;
    list_draw_boxed(&pane->lists[PART_CONCEPTS], area, buffer_text(&title),
                    pane->focus == PART_CONCEPTS);
    buffer_free(&title);
}
