/* Students down, concepts across and weakest first. The rows are a List whose last column holds
 * all the cells; the header and the cursor's column are kept here. */
#include "base/text.h"
#include "ui/panes/class/class.h"

enum { NARROWEST_CELL = 5, WIDEST_CELL = 16, CELL_WITH_INTERVAL = 10, LONGEST_WORD = 12 };
enum { SAMPLED_HEADINGS = 64 };
enum { TOTAL_WIDTH = 5, TOTALS_WIDTH = 2 * TOTAL_WIDTH + 1, WIDEST_NAME = 20, WIDEST_CLASS = 8 };

bool heat_map_arrange(Overview *overview, Error *error) {
    const ClassSummary *summary = &overview->summary;
    const ConceptSummary *end = summary->concepts + summary->concept_count;
    ConceptSummary *column = overview->columns =
        ARENA_NEW(&overview->head.arena, ConceptSummary, summary->concept_count);
    int64_t most = 0, cells = 0;
    for (const ConceptSummary *concept = summary->concepts; concept < end; concept++) {
        most = MAX(most, concept->students);
        cells += concept->students;
    }
    overview->sparse = 2 * cells < (int64_t)summary->student_count * summary->concept_count;
    for (int rare = 0; column && rare < 2; rare++)
        for (const ConceptSummary *concept = summary->concepts; concept < end; concept++)
            if ((3 * (int64_t)concept->students < most) == rare)
                *column++ = *concept;
    return arena_ok(&overview->head.arena, error);
}

static const ConceptSummary *columns_of(const ClassPane *pane) {
    return overview_of(pane)->columns;
}

static const ClassSummary *summary_of(const ClassPane *pane) {
    return &overview_of(pane)->summary;
}

static const Mastery *cell_at(const ClassPane *pane, int row, int column) {
    const Overview *overview = overview_of(pane);
    return mastery_cell(overview->mastery, overview->summary.students[row],
                        overview->columns[column].concept);
}

static double level_at(const ClassPane *pane, int row, int column) {
    const Overview *overview = overview_of(pane);
    int student = overview->summary.students[row];
    if (column == COLUMN_ANSWERS)
        return log_history(overview->head.log, student).count;
    if (column < 0)
        return overview->mastery->overall[student];
    const Mastery *cell = cell_at(pane, row, column);
    return cell ? cell->mastery : NAN;
}

static void row_text(void *context, int row, int column, Buffer *out) {
    const ClassPane *pane = context;
    const Overview *overview = overview_of(pane);
    int student = overview->summary.students[row];
    if (column == 0)
        shared_add_student_name(pane->app, overview->head.log, student, out);
    else
        buffer_add_text(out, overview->head.log->student_group[student]);
}

static double row_number(void *context, int row, int column UNUSED) {
    const ClassPane *pane = context;
    return level_at(pane, row, pane->heat.sorted_by);
}

static Style row_style(void *context UNUSED, int row UNUSED, int column) {
    return column ? STYLE_DIM : STYLE_PLAIN;
}

static Rect place_of(const HeatMap *heat, int column, int y) {
    if (column < 0)
        return (Rect){heat->cells_x + (column - COLUMN_ANSWERS) * TOTAL_WIDTH, y, TOTAL_WIDTH, 1};
    return (Rect){heat->cells_x + TOTALS_WIDTH + (column - heat->first) * heat->cell_width, y,
                  heat->cell_width, 1};
}

static void draw_cell(Rect place, double level, const Mastery *cell, Style extra) {
    bool early = cell && cell->level == LEVEL_TOO_EARLY;
    Style style = (isnan(level) ? STYLE_DIM : early ? STYLE_PLAIN : style_heat(level)) | extra;
    draw_fill(place, style, " ");
    Rect inside = rect_inset(place, 1, 0);
    if (isnan(level))
        draw_printf(inside, style, " %s", glyph("·", "."));
    else if (cell && !isnan(cell->low) && place.width >= CELL_WITH_INTERVAL)
        draw_printf(inside, style, "%2d%c%d-%d", percent(level), early ? '?' : ' ',
                    percent(cell->low), percent(cell->high));
    else
        draw_printf(inside, style, "%2d%s", percent(level), early ? "?" : "");
    if (extra & STYLE_REVERSE) {
        draw_character(place, 0, 0, style, '[');
        draw_character(place, place.width - 1, 0, style, ']');
    }
}

static bool draw_cells(void *context, int row, int column, Rect line) {
    const ClassPane *pane = context;
    const HeatMap *heat = &pane->heat;
    if (!pane->columns[VIEW_HEAT_MAP][column].numeric)
        return false;
    bool selected = row == list_row(&pane->lists[VIEW_HEAT_MAP]) && pane->view == VIEW_HEAT_MAP;
    Style cursor = selected ? STYLE_REVERSE | STYLE_BOLD : 0;
    draw_printf(place_of(heat, COLUMN_ANSWERS, line.y),
                heat->cursor == COLUMN_ANSWERS && selected ? cursor : STYLE_DIM, "%4.0f ",
                level_at(pane, row, COLUMN_ANSWERS));
    draw_cell(place_of(heat, COLUMN_OVERALL, line.y), level_at(pane, row, COLUMN_OVERALL), NULL,
              heat->cursor == COLUMN_OVERALL ? cursor : 0);
    for (int at = heat->first; at < heat->first + heat->shown; at++) {
        const Mastery *cell = cell_at(pane, row, at);
        draw_cell(place_of(heat, at, line.y), cell ? cell->mastery : NAN, cell,
                  heat->cursor == at ? cursor : 0);
    }
    return true;
}

static void bind(ClassPane *pane) {
    const Overview *overview = overview_of(pane);
    List *list = &pane->lists[VIEW_HEAT_MAP];
    HeatMap *heat = &pane->heat;
    if (!overview) {
        list_set(list, (ListSource){0});
        return;
    }
    /* In a sparse map the weakest rows are all but empty, so the fullest come first. */
    if (!list->source.rows) {
        heat->cursor = COLUMN_OVERALL;
        heat->sorted_by = overview->sparse ? COLUMN_ANSWERS : COLUMN_OVERALL;
        list->descending = overview->sparse;
    }
    const Log *log = overview->head.log;
    int count = 0, last = overview->summary.concept_count - 1;
    pane->columns[VIEW_HEAT_MAP][count++] =
        (ListColumn){.width = width_of_students(pane->app, log, WIDEST_NAME)};
    if (log_has_classes(log) && overview->summary.student_count == log->students.count)
        pane->columns[VIEW_HEAT_MAP][count++] = (ListColumn){
            .width = width_of_texts(log->student_group, log->students.count, 1, WIDEST_CLASS)};
    pane->columns[VIEW_HEAT_MAP][count++] = (ListColumn){.numeric = true};
    heat->cursor = MIN(heat->cursor, last);
    heat->sorted_by = MIN(heat->sorted_by, last);
    list->sorted_by = heat->sorted_by == COLUMN_NAME ? 1 : count;
    list_set(list,
             (ListSource){pane->columns[VIEW_HEAT_MAP], count, overview->summary.student_count,
                          pane, row_text, row_number, row_style, .draw = draw_cells});
}

static void sort_by(ClassPane *pane, int column, bool descending) {
    List *list = &pane->lists[VIEW_HEAT_MAP];
    pane->heat.cursor = pane->heat.sorted_by = column;
    list_sort(list, column == COLUMN_NAME ? 0 : list->source.column_count - 1, descending);
}

void heat_map_sort_by_concept(ClassPane *pane, int concept) {
    int column = 0;
    while (columns_of(pane)[column].concept != concept)
        column++;
    sort_by(pane, column, false);
}

/* The least width at which a heading fits those rows, unless that is too wide, with no word broken.
 */
static int width_for_heading(const char *heading, int rows) {
    int width = NARROWEST_CELL - 1, word = 0;
    for (const char *at = heading; *at;) {
        int32_t character = text_next(&at);
        word = character == ' ' || text_character_width(character) == 2 ? 0 : word + 1;
        width = MAX(width, word);
    }
    while (width < LONGEST_WORD && wrap_height(heading, width) > rows)
        width++;
    return MIN(width, LONGEST_WORD);
}

/* Each heading is wrapped within its own column. Returns the rows that they take. */
static int lay_out(ClassPane *pane, Rect area) {
    const Log *log = overview_of(pane)->head.log;
    HeatMap *heat = &pane->heat;
    heat->cells_x = area.x + 1;
    for (const ListColumn *column = pane->columns[VIEW_HEAT_MAP]; !column->numeric; column++)
        heat->cells_x += column->width + 1;
    int concepts = summary_of(pane)->concept_count;
    int room = area.x + area.width - heat->cells_x - TOTALS_WIDTH;
    int most_rows = CLAMP(area.height / 6, 2, 4), narrowest = NARROWEST_CELL, rows = 1;
    for (int at = 0; at < concepts; at += 1 + concepts / SAMPLED_HEADINGS) {
        int width =
            1 + width_for_heading(log->concepts.text[columns_of(pane)[at].concept], most_rows);
        narrowest = MAX(narrowest, width);
    }
    heat->cell_width = CLAMP(room / MAX(1, concepts), MIN(narrowest, MAX(room, 1)), WIDEST_CELL);
    heat->shown = CLAMP(room / heat->cell_width, 0, concepts);
    if (heat->cursor >= 0)
        heat->first = CLAMP(heat->first, heat->cursor - heat->shown + 1, heat->cursor);
    heat->first = CLAMP(heat->first, 0, concepts - heat->shown);
    for (int at = 0; at < concepts; at += 1 + concepts / SAMPLED_HEADINGS) {
        int height =
            wrap_height(log->concepts.text[columns_of(pane)[at].concept], heat->cell_width - 1);
        rows = MAX(rows, height);
    }
    return MIN(rows, most_rows);
}

/* A rule runs down its left side to the column, and a sorted column's mark is on that rule. */
static void draw_label(const ClassPane *pane, Rect place, int column, const char *label) {
    bool descending = pane->lists[VIEW_HEAT_MAP].descending;
    Style style = column == pane->heat.cursor ? STYLE_ACCENT | STYLE_BOLD | STYLE_UNDERLINE : 0;
    Rect rule = rect_cut_left(&place, 1);
    int rows = wrap_height(label, place.width);
    place = rect_cut_bottom(&place, rows);
    if (column >= 0)
        draw_fill(rule, STYLE_DIM, glyph("│", "|"));
    if (column == pane->heat.sorted_by)
        draw_text((Rect){rule.x, place.y, 1, 1}, STYLE_ACCENT,
                  descending ? glyph("▼", "v") : glyph("▲", "^"));
    draw_abridged(place, style, label);
}

static void draw_header(const ClassPane *pane, Rect area) {
    const HeatMap *heat = &pane->heat;
    const Log *log = overview_of(pane)->head.log;
    Rect means = rect_cut_bottom(&area, 1), last = rect_row(area, area.height - 1);
    last.width = means.width = heat->cells_x - area.x;
    draw_label(pane, last, COLUMN_NAME, _("student"));
    Rect answers = place_of(heat, COLUMN_ANSWERS, last.y);
    draw_label(pane, rect_cut_right(&answers, text_width(_("n")) + 2), COLUMN_ANSWERS, _("n"));
    draw_label(pane, place_of(heat, COLUMN_OVERALL, last.y), COLUMN_OVERALL, _("all"));
    draw_text(rect_inset(means, 1, 0), STYLE_BOLD, _("average"));
    for (int at = heat->first; at < heat->first + heat->shown; at++) {
        const ConceptSummary *concept = &columns_of(pane)[at];
        Rect label = place_of(heat, at, area.y);
        label.height = area.height;
        draw_label(pane, label, at, log->concepts.text[concept->concept]);
        draw_printf(place_of(heat, at, means.y), style_level(concept->mastery) | STYLE_BOLD, " %2d",
                    percent(concept->mastery));
    }
}

static void draw_reading(const ClassPane *pane, Rect line) {
    int row = list_row(&pane->lists[VIEW_HEAT_MAP]), column = pane->heat.cursor;
    if (row < 0 || column < 0) {
        draw_text(line, STYLE_DIM,
                  _("Marks to expect, out of 100; ? is too early to say; n is answers."));
        return;
    }
    const Log *log = overview_of(pane)->head.log;
    const Mastery *cell = cell_at(pane, row, column);
    Rect name = {line.x, line.y, line.width / 3, line.height};
    rect_cut_left(
        &line,
        draw_text(name, STYLE_BOLD, log->concepts.text[columns_of(pane)[column].concept]) + 2);
    if (!cell) {
        draw_text(line, STYLE_DIM, _("not seen yet"));
        return;
    }
    Buffer evidence = {0};
    add_evidence(&evidence, cell);
    draw_span(&line, STYLE_PLAIN, "%s", buffer_text(&evidence));
    buffer_free(&evidence);
    if (fabsf(cell->change) >= 0.005f)
        draw_span(&line, STYLE_DIM, _(" (%+.0f lately)"), 100 * cell->change);
}

static void draw(ClassPane *pane, Rect box) {
    HeatMap *heat = &pane->heat;
    List *list = &pane->lists[VIEW_HEAT_MAP];
    bool focused = pane->view == VIEW_HEAT_MAP;
    const char *title = overview_of(pane)->sparse
                            ? _("Mastery, weakest of the common concepts first")
                            : _("Mastery, weakest concepts first");
    Rect area = draw_box(box, title, focused);
    if (!summary_of(pane)->concept_count) {
        draw_empty(area, _("These questions have no concepts"),
                   _("Mastery is measured by concept. Import the questions with their concepts or "
                     "their wording, or press 5 to see which questions belong together."));
        return;
    }
    int label_rows = lay_out(pane, area);
    heat->header = rect_cut_top(&area, label_rows + 1);
    draw_header(pane, heat->header);
    draw_reading(pane, rect_inset(rect_cut_bottom(&area, 1), 1, 0));
    list_draw(list, area, focused);
    char note[128];
    snprintf(note, sizeof note, _("student %d of %d, concepts %d-%d of %d"),
             MIN(list->cursor + 1, list->count), list->count, heat->first + 1,
             heat->first + heat->shown, summary_of(pane)->concept_count);
    draw_box_note(box, note);
}

static int column_at(const HeatMap *heat, int x) {
    if (x < heat->cells_x + TOTALS_WIDTH || !heat->shown)
        return COLUMN_NAME + (x >= heat->cells_x) + (x >= heat->cells_x + TOTAL_WIDTH);
    return heat->first +
           MIN((x - heat->cells_x - TOTALS_WIDTH) / heat->cell_width, heat->shown - 1);
}

/* The keys that go by column. */
static bool column_key(ClassPane *pane, const Key *key) {
    HeatMap *heat = &pane->heat;
    const List *list = &pane->lists[VIEW_HEAT_MAP];
    int32_t code = key_motion(key);
    bool on_header = code == K_CLICK && rect_contains(heat->header, key->x, key->y);
    if (on_header)
        heat->cursor = column_at(heat, key->x);
    else if (list->filtering)
        return false;
    int step = code == K_RIGHT  ? 1
               : code == K_LEFT ? -1
               : code == ']'    ? heat->shown
               : code == '['    ? -heat->shown
                                : 0;
    heat->cursor = CLAMP(heat->cursor + step, COLUMN_NAME, summary_of(pane)->concept_count - 1);
    if (!on_header && code != 's' && code != '>')
        return step;
    sort_by(pane, heat->cursor, heat->sorted_by == heat->cursor && !list->descending);
    return true;
}

bool heat_map_key(ClassPane *pane, const Key *key) {
    HeatMap *heat = &pane->heat;
    List *list = &pane->lists[VIEW_HEAT_MAP];
    if (column_key(pane, key))
        return true;
    int before = heat->cursor;
    if (key->code == K_CLICK && rect_contains(list->body, key->x, key->y))
        heat->cursor = column_at(heat, key->x);
    ListResult result = list_key(list, key);
    const ClassSummary *summary = summary_of(pane);
    if (result == LIST_OPENED && heat->cursor == before)
        class_open_student(pane, overview_of(pane)->head.log, summary->students[list_row(list)],
                           before < 0 ? -1 : columns_of(pane)[before].concept);
    return result != LIST_IGNORED;
}

const ClassView HEAT_MAP_VIEW = {N_("Heat map"), STEP_OVERVIEW, OUTPUT_MASTERY, bind, .draw = draw};
