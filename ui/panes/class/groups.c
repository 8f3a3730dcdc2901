/* Groups with the same need. */
#include "ui/panes/class/class.h"

enum { CLASS, CONCEPT, MASTERY, MEMBERS, COLUMN_COUNT, WIDEST_CLASS = 10, WIDEST_CONCEPT = 18 };

static void add_members(const ClassPane *pane, const NeedGroup *group, Buffer *out) {
    for (int i = 0; i < group->count; i++) {
        buffer_add_text(out, i ? _(", ") : "");
        shared_add_student_name(pane->app, overview_of(pane)->head.log, group->students[i], out);
    }
}

static void text(void *context, int row, int column, Buffer *out) {
    const Overview *overview = overview_of(context);
    const NeedGroup *group = &overview->groups.items[row];
    if (column == CLASS)
        buffer_add_text(out, group->class_name);
    else if (column == CONCEPT)
        buffer_add_text(out, overview->head.log->concepts.text[group->concept]);
    else if (column == MASTERY)
        buffer_printf(out, "%d", percent(group->mastery));
    else
        add_members(context, group, out);
}

static void bind(ClassPane *pane) {
    static const ListColumn COLUMNS[COLUMN_COUNT] = {{N_("class"), 0, false},
                                                     {N_("needs"), 0, false},
                                                     {N_("mastery"), 3, true},
                                                     {N_("students, weakest first"), 0, false}};
    const Overview *overview = overview_of(pane);
    ListColumn *columns = memcpy(pane->columns[VIEW_GROUPS], COLUMNS, sizeof COLUMNS);
    if (overview) {
        const Log *log = overview->head.log;
        columns[CLASS].width =
            width_of_texts(log->student_group, log->students.count, 1, WIDEST_CLASS);
        columns[CONCEPT].width =
            width_of_texts(log->concepts.text, log->concepts.count, 1, WIDEST_CONCEPT);
    }
    pane->open_group = -1;
    pane->lists[VIEW_GROUPS].empty = _("Nobody is weak at any concept.");
    list_set(&pane->lists[VIEW_GROUPS],
             (ListSource){columns, COLUMN_COUNT, overview ? overview->groups.count : 0, pane,
                          .text = text});
}

static void draw(ClassPane *pane, Rect area) {
    List *list = &pane->lists[VIEW_GROUPS];
    Buffer members = {0};
    if (list->count)
        add_members(pane, &overview_of(pane)->groups.items[list_row(list)], &members);
    list_draw_noted(list, area, _("Groups who need the same thing"), pane->view == VIEW_GROUPS,
                    buffer_text(&members), 2);
    buffer_free(&members);
}

static void member_picked(App *app UNUSED, void *context, int index, const char *item UNUSED) {
    ClassPane *pane = context;
    if (pane->open_group < 0)
        return;
    const NeedGroup *group = &overview_of(pane)->groups.items[pane->open_group];
    class_open_student(pane, overview_of(pane)->head.log, group->students[index], group->concept);
}

static void offer_members(ClassPane *pane, int row) {
    const Overview *overview = overview_of(pane);
    const NeedGroup *group = &overview->groups.items[row];
    Arena arena = {0};
    Buffer name = {0};
    const char *items[LARGEST_GROUP];
    for (int i = 0; i < group->count; i++) {
        buffer_truncate(&name, 0);
        shared_add_student_name(pane->app, overview->head.log, group->students[i], &name);
        items[i] = arena_printf(
            &arena, "%s\t%d%%", buffer_text(&name),
            percent(mastery_cell(overview->mastery, group->students[i], group->concept)->mastery));
    }
    pane->open_group = row;
    if (!arena.failed)
        dialog_pick(pane->app, overview->head.log->concepts.text[group->concept], items,
                    group->count, 0, member_picked, pane);
    buffer_free(&name);
    arena_free(&arena);
}

const ClassView GROUPS_VIEW = {N_("Groups"), STEP_OVERVIEW, OUTPUT_GROUPS,
                               bind,         draw,          offer_members};
