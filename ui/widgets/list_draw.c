#include "base/i18n.h"
#include "base/numeric.h"
#include "base/text.h"
#include "ui/widgets/list_index.h"
#include "ui/widgets/list_layout.h"

enum { NARROWEST_SHARE = 8, GAP = 1 };
static const double SLICE_SECONDS = 0.004;

static const char *title_of(const ListColumn *column) {
    return column->title && *column->title ? _(column->title) : "";
}

int list_column_width(const List *list, int column) {
    const ListColumn *spec = &list->source.columns[column];
    int title = text_width(title_of(spec)) + (list->sorted_by == column + 1);
    return MAX(spec->width ? spec->width : NARROWEST_SHARE, title);
}

void list_layout(const List *list, ListLayout *layout) {
    const ListSource *source = &list->source;
    int room = list->area.width - 1, sharers = 0; /* the first cell is the pointer's */
    layout->count = layout->more = 0;
    for (int column = 0; column < source->column_count && !layout->more; column++) {
        if (column >= list->frozen && column < list->frozen + list->first_column)
            continue;
        int width = list_column_width(list, column);
        layout->more = width > room && column > list->frozen + list->first_column;
        layout->more |= layout->count == MOST_SHOWN_COLUMNS;
        /* Text can be cut short; a number cannot. */
        if (layout->more && (source->columns[column].numeric || room < NARROWEST_SHARE ||
                             layout->count == MOST_SHOWN_COLUMNS))
            break;
        layout->shown[layout->count].column = column;
        layout->shown[layout->count++].width = CLAMP(width, 0, room);
        room -= width + GAP;
        sharers += !source->columns[column].width;
    }
    room = MAX(0, room);
    for (int i = 0, x = list->area.x + 1; i < layout->count; i++) {
        if (!source->columns[layout->shown[i].column].width && sharers) {
            int share = room / sharers--;
            layout->shown[i].width += share;
            room -= share;
        }
        layout->shown[i].x = x;
        x += layout->shown[i].width + GAP;
    }
}

static void draw_titles(const List *list, const ListLayout *layout, Rect line) {
    for (int i = 0; i < layout->count; i++) {
        const ListColumn *column = &list->source.columns[layout->shown[i].column];
        bool sorted = list->sorted_by == layout->shown[i].column + 1;
        const char *mark = !sorted ? "" : list->descending ? glyph("▼", "v") : glyph("▲", "^");
        Rect cell = {layout->shown[i].x, line.y, layout->shown[i].width, line.height};
        if (column->numeric)
            cell = rect_cut_right(&cell, text_width(title_of(column)) + sorted);
        draw_printf(cell, sorted ? STYLE_ACCENT | STYLE_BOLD : STYLE_DIM | STYLE_BOLD, "%s%s",
                    title_of(column), mark);
    }
    if (list->first_column)
        draw_text(line, STYLE_ACCENT, glyph("◂", "<"));
    if (layout->more)
        draw_text((Rect){line.x + line.width, line.y, 1, line.height}, STYLE_ACCENT,
                  glyph("▸", ">"));
}

/* The focused list's bar runs as far as the first cell that draws itself. */
static void draw_row(const List *list, const ListLayout *layout, Rect line, int position,
                     bool focused) {
    static const Style BAR = STYLE_ACCENT | STYLE_REVERSE;
    const ListSource *source = &list->source;
    int row = list_row_at(list, position);
    bool selected = position == list->cursor, barred = selected && focused;
    if (selected)
        draw_span(&line, barred ? BAR : STYLE_BOLD, "%s", glyph("▸", ">"));
    Buffer text = {0};
    for (int i = 0; i < layout->count; i++) {
        int column = layout->shown[i].column;
        Rect cell = {layout->shown[i].x, line.y, layout->shown[i].width, 1};
        if (source->draw && source->draw(source->context, row, column, cell)) {
            barred = false;
            continue;
        }
        if (barred)
            draw_fill(rect_cut_left(&line, cell.x + cell.width - line.x), BAR, " ");
        Style style = source->style ? source->style(source->context, row, column) : STYLE_PLAIN;
        style = barred ? BAR : selected ? (style & ~STYLE_DIM) | STYLE_BOLD : style;
        buffer_truncate(&text, 0);
        source->text(source->context, row, column, &text);
        (source->columns[column].numeric ? draw_right : draw_text)(cell, style, buffer_text(&text));
    }
    if (barred)
        draw_fill(line, BAR, " ");
    buffer_free(&text);
}

static void draw_filter(List *list, Rect line, bool focused) {
    draw_span(&line, STYLE_ACCENT | STYLE_BOLD, "/");
    list->filter.placeholder = _("type to filter");
    input_draw(&list->filter, line, focused && list->filtering);
    if (list->index && !list_index_prepare_search(list->index, &list->source, SLICE_SECONDS))
        draw_again_soon();
}

void list_draw(List *list, Rect area, bool focused) {
    bool titled = false;
    for (int column = 0; column < list->source.column_count; column++)
        titled |= *title_of(&list->source.columns[column]) != '\0';
    list->area = area;
    Rect titles = rect_cut_top(&area, titled);
    if (list->filtering || list->filter.text.size)
        draw_filter(list, rect_cut_bottom(&area, 1), focused);
    list->body = area;
    list->top = CLAMP(list->top, list->cursor - area.height + 1, list->cursor);
    list->top = CLAMP(list->top, 0, list->count - area.height);

    ListLayout layout;
    list_layout(list, &layout);
    draw_titles(list, &layout, titles);
    for (int row = 0; row < area.height && list->top + row < list->count; row++)
        draw_row(list, &layout, rect_row(area, row), list->top + row, focused);
    draw_scrollbar(area, list->top, list->count);
    const char *nothing = list->failed             ? _("out of memory")
                          : list->filter.text.size ? _("Nothing matches.")
                                                   : list->empty;
    if (!list->count && nothing)
        draw_wrapped(rect_inset(area, 1, 0), STYLE_DIM, nothing);
}

void list_draw_noted(List *list, Rect area, const char *title, bool focused, const char *note,
                     int note_rows) {
    Rect inside = draw_box(area, title, focused);
    if (note_rows > 0 && inside.height >= note_rows + 2) {
        draw_abridged(rect_inset(rect_cut_bottom(&inside, note_rows), 1, 0), STYLE_PLAIN, note);
        draw_fill(rect_inset(rect_cut_bottom(&inside, 1), 1, 0), STYLE_DIM, glyph("─", "-"));
    }
    list_draw(list, inside, focused);
    char position[32];
    snprintf(position, sizeof position, "%d/%d", list->cursor + 1, list->count);
    if (list->count > list->body.height)
        draw_box_note(area, position);
}

void list_draw_boxed(List *list, Rect area, const char *title, bool focused) {
    list_draw_noted(list, area, title, focused, "", 0);
}
