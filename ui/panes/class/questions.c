/* The question table, and the reliability of the selected question's test. */
#include "text/readable.h"
#include "ui/panes/class/class.h"

enum { ID, STUDENTS, FACILITY, DISCRIMINATION, DIFFICULTY, FLAGS, CONCEPTS, COLUMN_COUNT };
enum { WIDEST_ID = 20, FLAGS_WIDTH = 34, ROOM_FOR_CONCEPTS = 120 };

static const Items *items_of(const void *pane) {
    return ((const ClassPane *)pane)->items.shown;
}

static double number(void *context, int row, int column) {
    const Item *item = &items_of(context)->analysis.items[row];
    return (double[COLUMN_COUNT]){[STUDENTS] = item->students,
                                  [FACILITY] = item->facility,
                                  [DISCRIMINATION] = item->discrimination,
                                  [DIFFICULTY] = item->difficulty}[column];
}

static void text(void *context, int row, int column, Buffer *out) {
    const Items *items = items_of(context);
    if (column == ID)
        add_question_label(items->head.log, row, out);
    else if (column == CONCEPTS)
        add_question_concepts(items->head.log, row, out);
    else if (column == FLAGS)
        item_flags_text(items->analysis.items[row].flags, false, out);
    else if (column == STUDENTS)
        buffer_printf(out, "%d", items->analysis.items[row].students);
    else
        add_decimal(out, number(context, row, column));
}

static Style style(void *context, int row, int column) {
    unsigned flags = items_of(context)->analysis.items[row].flags;
    if (column == FLAGS)
        return flags & ITEM_STRONG_MISS ? STYLE_BAD : STYLE_WARN;
    return column == CONCEPTS ? STYLE_DIM : STYLE_PLAIN;
}

static bool keep(void *context, int row) {
    const ClassPane *pane = context;
    const Item *item = &items_of(pane)->analysis.items[row];
    return item->students && (item->flags || !pane->only_flagged);
}

void questions_bind(ClassPane *pane) {
    static const ListColumn COLUMNS[COLUMN_COUNT] = {
        {N_("question"), 0, false},      {N_("students"), 6, true},   {N_("facility"), 4, true},
        {N_("discrimination"), 5, true}, {N_("difficulty"), 5, true}, {N_("flags"), 0, false},
        {N_("concepts"), 0, false}};
    const Names *ids = items_of(pane) ? &items_of(pane)->head.log->questions : &(Names){0};
    memcpy(pane->question_columns, COLUMNS, sizeof COLUMNS);
    pane->question_columns[ID].width = width_of_texts(ids->text, ids->count, 1, WIDEST_ID);
    list_set(&pane->lists[VIEW_QUESTIONS],
             (ListSource){pane->question_columns, COLUMN_COUNT, ids->count, pane, text, number,
                          style, .keep = keep});
}

static void add_reliability(const Items *items, int question, Buffer *out) {
    const Log *log = items->head.log;
    const Reliability *test = items->analysis.tests, *end = test + items->analysis.test_count;
    while (test < end && test->assessment != log->assessment[question])
        test++;
    if (test == end)
        return;
    if (test->assessment >= 0)
        buffer_printf(out, "%s: ", log->assessments[test->assessment].name);
    if (isnan(test->alpha))
        buffer_add_text(out, _("Too few answers in common to measure reliability"));
    else
        buffer_printf(out,
                      test->complete ? _("Reliability %.2f (Cronbach's alpha)")
                                     : _("Reliability about %.2f (Cronbach's alpha)"),
                      test->alpha);
}

void questions_draw(ClassPane *pane, Rect area) {
    const Items *items = items_of(pane);
    List *list = &pane->lists[VIEW_QUESTIONS];
    bool roomy = area.width >= ROOM_FOR_CONCEPTS;
    list->source.column_count = CONCEPTS + roomy;
    pane->question_columns[FLAGS].width = roomy ? FLAGS_WIDTH : 0;
    list->empty = pane->only_flagged ? _("No question is flagged.") : _("Nobody has answered.");
    Buffer note = {0};
    int question = list_row(list);
    if (question >= 0) {
        add_reliability(items, question, &note);
        buffer_add_text(&note, "\n");
        add_question_concepts(items->head.log, question, &note);
        buffer_add_text(&note, "  ");
        readable_add(&note, items->head.log->question_text[question]);
    }
    list_draw_noted(list, area, pane->only_flagged ? _("Flagged questions") : _("Questions"), true,
                    buffer_text(&note), 3);
    buffer_free(&note);
}
