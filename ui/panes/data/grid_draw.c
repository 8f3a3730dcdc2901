#include "base/text.h"
#include "ui/panes/data/grid.h"

enum { WIDEST_NAME = 22, NARROWEST_CELL = 4, WIDEST_CELL = 8, TOTAL_WIDTH = 7 };

typedef struct {
    int name, cell, columns; /* two widths, and how many questions show */
} GridLayout;

static void add_student(const Grid *grid, int row, Buffer *out) {
    const Catalog *catalog = &grid->sheet.catalog;
    int student = grid->sheet.students[row];
    const char *name = catalog->students.items[student].name;
    buffer_truncate(out, 0);
    buffer_printf(out, "%s%s%s", catalog->student_ids.text[student], name ? " " : "",
                  name ? name : "");
}

static const char *label(const Grid *grid, int column) {
    return catalog_label(&grid->sheet.catalog, grid->sheet.questions[column]);
}

static const CatalogQuestion *question(const Grid *grid, int column) {
    return &grid->sheet.catalog.questions.items[grid->sheet.questions[column]];
}

/* Scrolls so that the cursor shows. */
static GridLayout lay_out(Grid *grid, Rect body, Buffer *text) {
    GridLayout layout = {text_width(_("full marks")), .cell = NARROWEST_CELL};
    grid->page = MAX(1, body.height);
    grid->top = CLAMP(grid->top, MAX(0, grid->row - grid->page + 1), grid->row);
    for (int row = 0; row < MIN(grid->sheet.student_count, 1000); row++) {
        add_student(grid, row, text);
        layout.name = CLAMP(text_width(buffer_text(text)), layout.name, WIDEST_NAME);
    }
    layout.name++;
    for (int column = 0; column < grid->sheet.question_count; column++)
        layout.cell = CLAMP(text_width(label(grid, column)) + 1, layout.cell, WIDEST_CELL);
    layout.columns = CLAMP((body.width - layout.name - TOTAL_WIDTH) / layout.cell, 1,
                           grid->sheet.question_count);
    grid->left = CLAMP(grid->left, MAX(0, grid->column - layout.columns + 1), grid->column);
    return layout;
}

static void draw_number(Rect cell, Style style, double number) {
    char text[32];
    snprintf(text, sizeof text, "%.6g", number);
    draw_right(cell, style, isnan(number) ? "" : text);
}

static void draw_headings(const Grid *grid, GridLayout layout, Rect labels, Rect marks) {
    draw_text(rect_cut_left(&labels, layout.name), STYLE_BOLD, _("student"));
    draw_text(rect_cut_left(&marks, layout.name), STYLE_DIM, _("full marks"));
    for (int column = grid->left;
         column < MIN(grid->left + layout.columns, grid->sheet.question_count); column++) {
        draw_right(rect_cut_left(&labels, layout.cell),
                   column == grid->column ? STYLE_ACCENT | STYLE_BOLD : STYLE_BOLD,
                   label(grid, column));
        draw_number(rect_cut_left(&marks, layout.cell), STYLE_DIM,
                    mark_sheet_full_marks(&grid->sheet, column));
    }
    double total = 0;
    for (int column = 0; column < grid->sheet.question_count; column++)
        total += mark_sheet_full_marks(&grid->sheet, column);
    draw_right(rect_cut_left(&labels, TOTAL_WIDTH), STYLE_BOLD, _("total"));
    draw_number(rect_cut_left(&marks, TOTAL_WIDTH), STYLE_DIM, total);
}

static void draw_cell(const Grid *grid, int row, int column, Rect cell) {
    const Response *response = mark_sheet_cell(&grid->sheet, row, column);
    const Names *choices = &grid->sheet.catalog.choices;
    bool here = row == grid->row && column == grid->column;
    if (here && grid->open)
        draw_right(cell, STYLE_PLAIN, grid->typed);
    else if (response->question < 0)
        draw_right(cell, STYLE_DIM, glyph("·", "."));
    else if (response->blank)
        draw_right(cell, STYLE_PLAIN, "-");
    else if (response->choice >= 0 && response->choice < choices->count &&
             question(grid, column)->answer &&
             text_width(choices->text[response->choice]) < cell.width &&
             strpbrk(choices->text[response->choice], "ABCDEFGH"))
        draw_right(cell, response->correct ? STYLE_GOOD : STYLE_BAD | STYLE_UNDERLINE,
                   choices->text[response->choice]);
    else
        draw_number(cell, STYLE_PLAIN, mark_sheet_points(&grid->sheet, row, column));
    if (here)
        draw_restyle(cell, STYLE_REVERSE);
}

static void draw_row(const Grid *grid, GridLayout layout, int row, Rect line, Buffer *text) {
    add_student(grid, row, text);
    draw_text(rect_cut_left(&line, layout.name),
              row == grid->row ? STYLE_ACCENT | STYLE_BOLD : STYLE_PLAIN, buffer_text(text));
    for (int column = grid->left;
         column < MIN(grid->left + layout.columns, grid->sheet.question_count); column++)
        draw_cell(grid, row, column, rect_cut_left(&line, layout.cell));
    double total = mark_sheet_total(&grid->sheet, row);
    if (isnan(total) && grid->sheet.absent[row])
        draw_right(rect_cut_left(&line, TOTAL_WIDTH), STYLE_DIM, _("absent"));
    else
        draw_number(rect_cut_left(&line, TOTAL_WIDTH), STYLE_BOLD, total);
}

/* The last message, or else where the cursor is. */
static void draw_note(const Grid *grid, Rect line, Buffer *text) {
    if (*grid->message) {
        draw_text(line, grid->refused ? STYLE_BAD | STYLE_BOLD : STYLE_GOOD, grid->message);
        return;
    }
    const char *group = grid->sheet.catalog.students.items[grid->sheet.students[grid->row]].group;
    const CatalogQuestion *asked = question(grid, grid->column);
    add_student(grid, grid->row, text);
    draw_span(&line, STYLE_PLAIN, "%s%s%s  %s  ", buffer_text(text), group ? ", " : "",
              group ? group : "", label(grid, grid->column));
    if (asked->answer)
        draw_span(&line, STYLE_DIM, "%s %s  ", _("key"), asked->answer);
    draw_text(line, STYLE_DIM, asked->text ? asked->text : "");
}

void grid_draw(App *app, void *self, Rect screen) {
    Grid *grid = self;
    Rect inside = rect_inset(draw_box(screen, grid->test, true), 1, 0);
    if (!grid->sheet.student_count || !grid->sheet.question_count) {
        draw_empty(inside, _("No students yet"), _("Press Enter to type or paste the class list."));
        app_hints(app, _("Enter add students  Esc close"));
        return;
    }
    Buffer text = {0};
    Rect labels = rect_cut_top(&inside, 1), marks = rect_cut_top(&inside, 1),
         note = rect_cut_bottom(&inside, 1);
    GridLayout layout = lay_out(grid, inside, &text);
    draw_headings(grid, layout, labels, marks);
    for (int line = 0; line < inside.height && grid->top + line < grid->sheet.student_count; line++)
        draw_row(grid, layout, grid->top + line, rect_row(inside, line), &text);
    draw_note(grid, note, &text);
    buffer_truncate(&text, 0);
    buffer_printf(&text, _("student %d of %d; each key is saved"), grid->row + 1,
                  grid->sheet.student_count);
    draw_box_note(screen, buffer_text(&text));
    buffer_free(&text);
    app_hints(app, _("0-9 mark  - blank  x absent  u undo  n next class  + students  Esc close"));
}
