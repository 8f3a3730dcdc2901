/* A listing of responses on the screen: the search's, or the preview's. */
#include "base/text.h"
#include "ui/panes/data/data.h"

enum { SAMPLED_ROWS = 500, WIDEST_FIXED = 19, STAND_IN_WIDTH = 14 };

const char *response_list_text(const ResponseList *view, int row, int column) {
    const Cell *cell = table_cell(view->table, row, column);
    return cell->kind == CELL_TEXT ? cell->text : "";
}

static bool is_right(const ResponseList *view, int row) {
    return table_cell(view->table, row, LISTING_CORRECT)->integer;
}

static void text(void *context, int row, int column, Buffer *out) {
    const ResponseList *view = context;
    const DataPane *pane = view->pane;
    const char *cell = response_list_text(view, row, column = view->shown[column]);
    if (column == LISTING_CORRECT) {
        buffer_add_text(out, is_right(view, row) ? _("right") : _("wrong"));
    } else if (column > LISTING_NAME || !shared_names_hidden(pane->app)) {
        buffer_add_text(out, cell);
    } else if (column == LISTING_STUDENT && pane->log) {
        int student = names_find(&pane->log->students, cell);
        if (student >= 0)
            shared_add_student_name(pane->app, pane->log, student, out);
    }
}

static Style style(void *context, int row, int column) {
    const ResponseList *view = context;
    return view->shown[column] != LISTING_CORRECT ? STYLE_PLAIN
           : is_right(view, row)                  ? STYLE_GOOD
                                                  : STYLE_BAD;
}

/* A question's number is at the end of its id, so a long one loses its start. */
static bool draw_question(void *context, int row, int column, Rect cell) {
    const ResponseList *view = context;
    const char *id = response_list_text(view, row, LISTING_QUESTION), *ellipsis = glyph("…", "..");
    int excess = text_width(id) - cell.width;
    if (view->shown[column] != LISTING_QUESTION || excess <= 0)
        return false;
    for (excess += text_width(ellipsis); *id && excess > 0;)
        excess -= text_character_width(text_next(&id));
    draw_printf(cell, STYLE_PLAIN, "%s%s", ellipsis, id);
    return true;
}

/* Columns that no row fills are left out, and those with long text share the spare room. */
void response_list_show(ResponseList *view, DataPane *pane, const Table *table) {
    static const char *const TITLES[LISTING_COLUMNS] = {
        N_("id"),   N_("student"), N_("question"), N_("concepts"),
        N_("mark"), N_("points"),  N_("time"),     N_("chosen")};
    int count = 0, rows = (int)table_rows(table);
    view->pane = pane;
    view->table = table;
    for (int column = 0; rows && column < LISTING_COLUMNS; column++) {
        int width =
            column == LISTING_CORRECT ? MAX(text_width(_("wrong")), text_width(_("right"))) : 0;
        for (int row = 0; row < rows; row += 1 + rows / SAMPLED_ROWS)
            width = MAX(width, text_width(response_list_text(view, row, column)));
        if (column <= LISTING_NAME && shared_names_hidden(pane->app))
            width = column == LISTING_STUDENT ? STAND_IN_WIDTH : 0;
        if (!width)
            continue;
        bool shares = width > WIDEST_FIXED || column == LISTING_CONCEPTS;
        view->columns[count] = (ListColumn){TITLES[column], shares ? 0 : width, false};
        view->shown[count++] = column;
    }
    list_set(&view->list, (ListSource){view->columns, count, rows, view, text, .style = style,
                                       .draw = draw_question});
}
