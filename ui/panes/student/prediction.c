/* The chance on one question, and each IRT dimension's part in it. */
#include "text/readable.h"
#include "ui/panes/student/student.h"
#include "ui/widgets/chart.h"

enum { TERM_NAME, TERM_ALPHA, TERM_GAP, TERM_EFFECT, TERM_COLUMNS };
enum { FIGURE_WIDTH = 5, ROOM_FOR_ALPHA_BAR = 50, FEWEST_TERMS = 5 };

static double term_number(void *context, int row, int column) {
    const IrtTerm *term = &profile_of(context)->explanation.terms[row];
    return (double[]){term->dimension + 1, term->alpha, term->theta - term->beta,
                      term->effect}[column];
}

static void term_text(void *context, int row, int column, Buffer *out) {
    if (column == TERM_NAME)
        buffer_add_text(out, profile_of(context)->explanation.terms[row].name);
    else if (!isnan(term_number(context, row, column)))
        buffer_printf(out, "%+.2f", term_number(context, row, column));
}

static Style term_style(void *context, int row, int column) {
    if (column == TERM_GAP || column == TERM_EFFECT)
        return term_number(context, row, column) < 0 ? STYLE_BAD : STYLE_GOOD;
    return STYLE_PLAIN;
}

/* A bar is full for the largest value of its column. */
static bool term_draw(void *context, int row, int column, Rect cell) {
    if ((column != TERM_ALPHA && column != TERM_GAP) || isnan(term_number(context, row, column)))
        return false;
    double value = term_number(context, row, column), largest = 0;
    for (int other = 0; other < profile_of(context)->explanation.term_count; other++)
        largest = fmax(largest, fabs(term_number(context, other, column)));
    if (column == TERM_ALPHA) {
        draw_printf(rect_cut_right(&cell, FIGURE_WIDTH), STYLE_PLAIN, "%5.2f", value);
        chart_bar(cell, STYLE_INFO, value / largest);
    } else {
        draw_printf(rect_cut_right(&cell, FIGURE_WIDTH + 1), STYLE_PLAIN, "%+6.2f", value);
        chart_signed_bar(cell, term_style(context, row, column), value / largest);
    }
    return true;
}

void prediction_bind(StudentPane *pane) {
    static const ListColumn COLUMNS[TERM_COLUMNS] = {{N_("part"), 0, false},
                                                     {N_("alpha"), 0, true},
                                                     {N_("theta-beta"), 0, true},
                                                     {N_("effect"), 6, true}};
    const Profile *profile = profile_of(pane);
    memcpy(pane->term_columns, COLUMNS, sizeof COLUMNS);
    list_set(&pane->lists[PART_TERMS],
             (ListSource){pane->term_columns, TERM_COLUMNS,
                          profile ? profile->explanation.term_count : 0, pane, term_text,
                          term_number, term_style, .draw = term_draw});
}

static void draw_sum(Rect line, const char *label, double effect) {
    draw_printf(rect_cut_right(&line, 6), STYLE_PLAIN, "%+6.2f", fabs(effect) < 0.005 ? 0 : effect);
    draw_text(line, STYLE_DIM, label);
}

/* The rows that are off the screen, and the sum of all. */
static void draw_rest(const StudentPane *pane, Rect area) {
    const Explanation *explanation = &profile_of(pane)->explanation;
    const List *list = &pane->lists[PART_TERMS];
    int rest = explanation->term_count;
    double sum = 0, shown = 0;
    for (int row = 0; row < rest; row++)
        sum += explanation->terms[row].effect;
    for (int at = list->top; at < MIN(list->count, list->top + list->body.height); at++, rest--)
        shown += explanation->terms[list_row_at(list, at)].effect;
    char label[128];
    snprintf(label, sizeof label, _("%d more dimensions"), rest);
    if (rest)
        draw_sum(rect_cut_top(&area, 1), label, sum - shown);
    draw_sum(rect_cut_top(&area, 1), _("log odds"), sum);
}

static void draw_terms(StudentPane *pane, Rect area) {
    List *list = &pane->lists[PART_TERMS];
    pane->term_columns[TERM_ALPHA].width =
        area.width >= ROOM_FOR_ALPHA_BAR ? area.width / 6 : FIGURE_WIDTH;
    pane->term_columns[TERM_GAP].width = area.width * 2 / 7;
    int spare = area.height - (list->source.rows + 1);
    Rect rest = rect_cut_bottom(&area, spare >= 0 ? spare : area.height > 4 ? 2 : 0);
    list_draw(list, area, pane->focus == PART_TERMS);
    draw_rest(pane, rect_inset(rest, 1, 0));
}

static void draw_outcome(const StudentPane *pane, Rect line) {
    const Profile *profile = profile_of(pane);
    const Classmates *class = pane->classmates.shown;
    draw_span(&line, STYLE_BOLD, profile->answer < 0 ? _("If asked, %d%%") : _("Expected %d%%"),
              percent(profile->explanation.p));
    if (class && class->ease[profile->at.question].students)
        draw_span(&line, STYLE_PLAIN, _("; the class got %.0f%%"),
                  100 * ease_share(class->ease[profile->at.question]));
}

static void add_title(const Profile *profile, Buffer *out) {
    const Log *log = profile->head.log;
    Buffer label = {0};
    add_question_label(log, profile->at.question, &label);
    buffer_printf(out, _("Question %s"), buffer_text(&label));
    buffer_free(&label);
    if (profile->answer < 0)
        return;
    size_t response = log->first[profile->at.student] + profile->answer;
    if (log_maximum(log, response) != 1 || (log->score && fmodf(log->score[response], 1) != 0))
        buffer_printf(out, _(": %g of %g"), log_points(log, response), log_maximum(log, response));
    else
        buffer_add_text(out, log->correct[response] ? _(": right") : _(": wrong"));
}

static void draw_paragraph(Rect *area, Style style, const char *text, int most_rows) {
    Rect room = rect_inset(*area, 1, 0);
    room.height = MIN(room.height, most_rows);
    rect_cut_top(area, draw_abridged(room, style, text) + (*text && area->height > 20));
}

void prediction_draw(StudentPane *pane, Rect area) {
    const Profile *profile = profile_of(pane);
    const Explanation *explanation = &profile->explanation;
    const Log *log = profile->head.log;
    int question = profile->at.question;
    Buffer title = {0};
    add_title(profile, &title);
    area = draw_box(area, buffer_text(&title), pane->focus == PART_TERMS);
    buffer_free(&title);
    Buffer wording = {0};
    readable_add(&wording, log->question_text[question]);
    if (!wording.size)
        add_question_concepts(log, question, &wording);
    int for_terms = explanation->term_count ? MIN(explanation->term_count, FEWEST_TERMS) + 1 : 0;
    draw_paragraph(&area, STYLE_PLAIN, buffer_text(&wording),
                   CLAMP(area.height - 1 - for_terms, 1, area.height / 3));
    buffer_free(&wording);
    draw_outcome(pane, rect_inset(rect_cut_top(&area, 1), 1, 0));
    if (wrap_height(explanation->reading, area.width - 2) <= area.height - for_terms)
        draw_paragraph(&area, STYLE_DIM, explanation->reading, 3);
    if (!explanation->known_question)
        draw_paragraph(&area, STYLE_WARN, _("New question: judged by its concepts."), 2);
    if (explanation->term_count)
        draw_terms(pane, area);
}
