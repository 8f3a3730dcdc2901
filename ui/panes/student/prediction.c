/* The chance on one question, and each IRT dimension's part in it. */
#include "text/readable.h"
#include "ui/panes/student/student.h"
#include "ui/widgets/chart.h"

enum { TERM_DIMENSION, TERM_ALPHA, TERM_GAP, TERM_EFFECT, TERM_TIES, TERM_COLUMNS };
enum { FIGURE_WIDTH = 5, ROOM_FOR_TIES = 70 };

static double term_number(void *context, int row, int column) {
    const IrtTerm *term = &profile_of(context)->explanation.terms[row];
    return (double[]){term->dimension + 1, term->alpha, term->theta - term->beta,
                      term->effect}[column];
}

static void add_ties(const Profile *profile, int row, Buffer *out) {
    const TiesResult *model = (const TiesResult *)profile->head.basis;
    const DimensionTies *ties = &model->ties[profile->explanation.terms[row].dimension];
    for (int i = 0; i < ties->count; i++)
        buffer_printf(out, "%s%s", i ? ", " : "",
                      profile->head.log->concepts.text[ties->concept[i]]);
}

static void term_text(void *context, int row, int column, Buffer *out) {
    if (column == TERM_TIES)
        add_ties(profile_of(context), row, out);
    else
        buffer_printf(out, column == TERM_DIMENSION ? "%.0f" : "%+.3f",
                      term_number(context, row, column));
}

static Style term_style(void *context, int row, int column) {
    if (column == TERM_GAP || column == TERM_EFFECT)
        return term_number(context, row, column) < 0 ? STYLE_BAD : STYLE_GOOD;
    return column == TERM_TIES ? STYLE_DIM : STYLE_PLAIN;
}

/* A bar is full for the largest value of its column. */
static bool term_draw(void *context, int row, int column, Rect cell) {
    if (column != TERM_ALPHA && column != TERM_GAP)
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
    static const ListColumn COLUMNS[TERM_COLUMNS] = {{N_("dim"), 3, true},
                                                     {N_("alpha"), 0, true},
                                                     {N_("theta-beta"), 0, true},
                                                     {N_("effect"), 6, true},
                                                     {N_("most tied to"), 0, false}};
    const Profile *profile = profile_of(pane);
    memcpy(pane->term_columns, COLUMNS, sizeof COLUMNS);
    list_set(&pane->lists[PART_TERMS],
             (ListSource){pane->term_columns, TERM_COLUMNS,
                          profile ? profile->explanation.term_count : 0, pane, term_text,
                          term_number, term_style, .draw = term_draw});
}

static void draw_sum(Rect line, const char *label, double effect) {
    draw_printf(rect_cut_right(&line, 6), STYLE_PLAIN, "%+.3f", fabs(effect) < 0.0005 ? 0 : effect);
    draw_text(line, STYLE_DIM, label);
}

/* With the rows on screen, these add up to the logit. */
static void draw_rest(const StudentPane *pane, Rect area) {
    const Explanation *explanation = &profile_of(pane)->explanation;
    const List *list = &pane->lists[PART_TERMS];
    int rest = explanation->term_count;
    double sum = 0;
    for (int row = 0; row < rest; row++)
        sum += explanation->terms[row].effect;
    for (int at = list->top; at < MIN(list->count, list->top + list->body.height); at++, rest--)
        sum -= explanation->terms[list_row_at(list, at)].effect;
    char label[128];
    snprintf(label, sizeof label, _("%d more dimensions"), rest);
    draw_sum(rect_cut_bottom(&area, 1), _("bias"), explanation->bias);
    if (rest)
        draw_sum(area, label, sum);
}

static void draw_ties(const StudentPane *pane, Rect line) {
    int row = list_row(&pane->lists[PART_TERMS]);
    Buffer ties = {0};
    if (row >= 0)
        add_ties(profile_of(pane), row, &ties);
    if (ties.size)
        draw_printf(line, STYLE_DIM, _("dim %d: %s"),
                    profile_of(pane)->explanation.terms[row].dimension + 1, buffer_text(&ties));
    buffer_free(&ties);
}

static void draw_terms(StudentPane *pane, Rect area) {
    List *list = &pane->lists[PART_TERMS];
    ListColumn *columns = pane->term_columns;
    bool roomy = area.width >= ROOM_FOR_TIES;
    int figures = roomy ? area.width * 3 / 5 : area.width;
    int bars = figures - (1 + list_column_width(list, TERM_DIMENSION) + 3 +
                          list_column_width(list, TERM_EFFECT));
    columns[TERM_ALPHA].width = MAX(1, bars * 2 / 5);
    columns[TERM_GAP].width = MAX(1, bars - columns[TERM_ALPHA].width);
    list->source.column_count = TERM_TIES + roomy;
    Rect ties = rect_cut_bottom(&area, !roomy && area.height > 6);
    rect_cut_bottom(&area, area.height - (list->source.rows + 3));
    Rect rest = rect_cut_bottom(&area, area.height > 4 ? 2 : 0);
    list_draw(list, area, pane->focus == PART_TERMS);
    draw_rest(pane, (Rect){rest.x + 1, rest.y, figures - 1, rest.height});
    draw_ties(pane, rect_inset(ties, 1, 0));
}

static void draw_outcome(const Profile *profile, Rect line) {
    const StudentCursor *at = &profile->at;
    Responses history = log_history(profile->head.log, at->student);
    draw_span(&line, STYLE_PLAIN, "%s ", _("P(correct)"));
    draw_span(&line, style_level(profile->explanation.p) | STYLE_BOLD, "%.2f ",
              profile->explanation.p);
    if (at->after < 0 || history.question[at->after] != at->question)
        draw_right(line, STYLE_DIM, _("if asked next"));
    else if (history.correct[at->after])
        draw_right(line, STYLE_GOOD | STYLE_BOLD, _("answered right"));
    else
        draw_right(line, STYLE_BAD | STYLE_BOLD, _("answered wrong"));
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
    Buffer label = {0}, title = {0};
    add_question_label(log, question, &label);
    buffer_printf(&title, _("Question %s"), buffer_text(&label));
    buffer_free(&label);
    if (profile->at.concept >= 0)
        buffer_add_text(&title, ", ");
    add_question_concepts(log, question, &title);
    area = draw_box(area, buffer_text(&title), pane->focus == PART_TERMS);
    buffer_free(&title);
    Buffer wording = {0};
    draw_paragraph(&area, STYLE_DIM, readable_text(&wording, log->question_text[question]),
                   area.height / (explanation->term_count ? 7 : 3));
    buffer_free(&wording);
    draw_outcome(profile, rect_inset(rect_cut_top(&area, 1), 1, 0));
    draw_paragraph(&area, STYLE_PLAIN, explanation->reading, 3);
    if (!explanation->known_question)
        draw_paragraph(&area, STYLE_WARN, _("New question: judged by its concepts."), 2);
    if (explanation->term_count)
        draw_terms(pane, area);
    else
        draw_paragraph(&area, STYLE_DIM, _("Press t to train a model with IRT bars."), 2);
}
