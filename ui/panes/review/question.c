/* The selected question: its text, its near-duplicate and history, and its labels beside the
 * model's. Only the first three scroll, so labels are never accepted unseen. */
#include "base/text.h"
#include "text/readable.h"
#include "ui/panes/review/editor.h"
#include "ui/panes/review/review.h"

enum { SIDES = 2, MINUTES_IN_ISO = 16 };

typedef struct {
    Buffer cell[TERM_KINDS][SIDES];
    bool differs[TERM_KINDS];
    int rows[TERM_KINDS], height, name_width, side_width;
} LabelGrid;

static void add_twin(LoadedBank *loaded, const BankQuestion *question, Buffer *out) {
    if (question->score.twin < 0)
        return;
    const BankQuestion *twin = bank_question(loaded, question->score.twin);
    buffer_add_text(out, "\n");
    buffer_printf(out,
                  bank_twin_conflicts(loaded, question)
                      ? _("Near-duplicate %s (%.0f%% alike) has other labels: ")
                      : _("Near-duplicate %s (%.0f%% alike): "),
                  twin->id, 100 * question->score.similarity);
    bank_describe(loaded, &twin->current, out);
    buffer_add_text(out, "\n  ");
    readable_add(out, twin->text);
}

static void add_decision(LoadedBank *loaded, const Decision *decision, Buffer *out) {
    buffer_printf(out, "\n%s, %s", decision->annotator, _(decision_name(decision->kind)));
    if (decision_labels(decision)) {
        buffer_add_text(out, ": ");
        bank_describe(loaded, &decision->labels, out);
    }
    if (*decision->note)
        buffer_printf(out, " \"%s\"", decision->note);
    buffer_printf(out, " (%.10s %.5s UTC)", decision->time,
                  strlen(decision->time) >= MINUTES_IN_ISO ? decision->time + 11 : "");
}

static void add_own_cells(const Bank *bank, const BankQuestion *question, Buffer *out) {
    const char *gap = "\n";
    for (size_t column = 0; column < bank->columns.count; column++) {
        const char *cell = question_cell(question, (int)column);
        if (*cell) {
            buffer_printf(out, "%s%s: ", gap, bank->columns.items[column].heading);
            readable_add(out, cell);
            gap = "   ";
        }
    }
}

/* Labelling blind, the annotator sees only their own words. */
static void add_context(Review *review, const BankQuestion *question, Buffer *out) {
    LoadedBank *loaded = &review->bank->loaded;
    bool blind = review->queue == QUEUE_BLIND;
    if (!blind && !labels_empty(&question->original) &&
        !labels_equal(&question->original, &question->current)) {
        buffer_printf(out, "\n%s: ", question->source);
        bank_describe(loaded, &question->original, out);
    }
    for (const Decision *decision = question->history; decision; decision = decision->next)
        if (!decision->undone && decision->kind != DECISION_UNDO &&
            (!blind || !strcmp(decision->annotator, review->annotator)))
            add_decision(loaded, decision, out);
    if (!blind) {
        add_twin(loaded, question, out);
        add_own_cells(&loaded->bank, question, out);
    }
}

static void fill_grid(LoadedBank *loaded, const BankQuestion *question, int width,
                      LabelGrid *grid) {
    const Labels *sides[SIDES] = {&question->current, &question->score.suggested};
    for (int kind = 0; kind < TERM_KINDS; kind++)
        grid->name_width = MAX(grid->name_width, text_width(term_kind_name(kind)) + 1);
    grid->side_width = (width - grid->name_width) / SIDES;
    grid->height = 1;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        const char *given = sides[0]->cell[kind], *suggested = sides[1]->cell[kind];
        grid->differs[kind] = *given && *suggested && strcmp(given, suggested) != 0;
        for (int side = 0; (*given || *suggested) && side < SIDES; side++) {
            Buffer *cell = &grid->cell[kind][side];
            if (!side || *suggested)
                bank_describe_kind(loaded, sides[side], kind, cell);
            if (side && *suggested && question->score.sure[kind])
                buffer_printf(cell, " %d%%", question->score.sure[kind]);
            grid->rows[kind] =
                MAX(grid->rows[kind], wrap_height(buffer_text(cell), grid->side_width - 2));
        }
        grid->height += grid->rows[kind];
    }
}

/* Gives up rows, first of suggestions that no key would take, then of wrapping. */
static void shrink_grid(const BankQuestion *question, int wanted, int most, LabelGrid *grid) {
    for (int kind = TERM_KINDS - 1; kind >= 0 && grid->height > wanted; kind--) {
        if (!*question_shown(question)->cell[kind]) {
            grid->height -= grid->rows[kind];
            grid->rows[kind] = 0;
        }
    }
    for (int kind = TERM_KINDS - 1; kind >= 0; kind--)
        for (; grid->height > most && grid->rows[kind] > 1; grid->height--)
            grid->rows[kind]--;
}

static void draw_cell(Rect area, Style style, const Buffer *cell) {
    (area.height == 1 ? draw_text : draw_wrapped)(area, style, buffer_text(cell));
}

static void draw_grid_heading(const BankQuestion *question, const LabelGrid *grid, Rect line) {
    rect_cut_left(&line, grid->name_width);
    Rect given = rect_cut_left(&line, grid->side_width - 2);
    rect_cut_left(&line, 2);
    const char *who = question->decided ? question->decided->annotator : question->source;
    Style style = STYLE_DIM | STYLE_UNDERLINE;
    if (labels_empty(&question->current))
        draw_text(given, style, _("Given"));
    else
        draw_printf(given, style, _("Given by %s"), who);
    if (!labels_empty(&question->score.suggested))
        draw_text(line, style, _("The model says (= takes it)"));
}

static void draw_grid(const BankQuestion *question, const LabelGrid *grid, Rect area) {
    Labels taken = question_as_suggested(question);
    draw_grid_heading(question, grid, rect_cut_top(&area, 1));
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        Rect row = rect_cut_top(&area, grid->rows[kind]);
        bool differs = grid->differs[kind];
        draw_text(rect_cut_left(&row, grid->name_width), STYLE_DIM, term_kind_name(kind));
        draw_cell(rect_cut_left(&row, grid->side_width - 2),
                  *question->current.cell[kind] ? STYLE_BOLD : STYLE_DIM, &grid->cell[kind][0]);
        draw_text(rect_cut_left(&row, 2), STYLE_WARN | STYLE_BOLD, differs ? glyph("≠", "!") : "");
        Style agreeing = *taken.cell[kind] ? STYLE_PLAIN : STYLE_DIM;
        draw_cell(rect_cut_left(&row, grid->side_width - 2),
                  differs ? STYLE_WARN | STYLE_BOLD : agreeing, &grid->cell[kind][1]);
    }
}

static void draw_story(Review *review, int wording_rows, Rect area) {
    TextView *view = &review->question;
    text_view_draw(view, rect_inset(area, -1, 0));
    rect_cut_top(&area, MAX(0, wording_rows - view->top));
    draw_restyle(area, STYLE_NOTE);
}

void review_draw_question(Review *review, Rect area) {
    int selected = review_selected(review);
    LoadedBank *loaded = &review->bank->loaded;
    const BankQuestion *question = selected < 0 ? NULL : bank_question(loaded, selected);
    char title[128];
    snprintf(title, sizeof title, _("Question %.64s"), question ? question->id : "");
    area = rect_inset(draw_box(area, title, review->focus == REVIEW_QUESTION), 1, 0);
    if (!question)
        return;
    Buffer *text = &review->question.text;
    buffer_truncate(text, 0);
    readable_add(text, question->text);
    int wording_rows = wrap_height(buffer_text(text), area.width);
    add_context(review, question, text);
    LabelGrid grid = {0};
    if (review->queue != QUEUE_BLIND)
        fill_grid(loaded, question, area.width, &grid);
    int rows = wrap_height(buffer_text(text), area.width);
    shrink_grid(question, area.height - rows, area.height - 2, &grid);
    draw_story(review, wording_rows,
               rect_cut_top(&area, CLAMP(area.height - grid.height, 1, rows + 1)));
    if (grid.height)
        draw_grid(question, &grid, area);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        for (int side = 0; side < SIDES; side++)
            buffer_free(&grid.cell[kind][side]);
}
