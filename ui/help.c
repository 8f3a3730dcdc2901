/* The three listings of the action tables: the help, the `:` list and `ktlab keys`. */
#include "base/text.h"
#include "ui/keys.h"
#include "ui/state.h"
#include "ui/widgets/text_view.h"

enum { KEYS_SIZE = 2 * KEY_LABEL_SIZE, KEY_COLUMN = 10, NAME_COLUMN = 16, MOST_ACTIONS = 128 };

static const char *keys_of(int32_t key, bool global, char text[static KEYS_SIZE]) {
    char name[KEY_LABEL_SIZE], other[KEY_LABEL_SIZE];
    int32_t other_key = global ? action_other_key(key) : 0;
    snprintf(text, KEYS_SIZE, "%s%s%s", key_label(key, name), other_key ? " " : "",
             key_label(other_key, other));
    return text;
}

static void add_row(Table *table, const char *pane, const char *keys, const char *name,
                    const char *help) {
    table_text(table, pane);
    table_text(table, keys);
    table_text(table, name);
    table_text(table, help);
}

static void add_rows(Table *table, const char *pane, const Action *actions) {
    char keys[KEYS_SIZE];
    for (const Action *action = actions; action && action->name; action++)
        add_row(table, pane, keys_of(action->key, actions == GLOBAL_ACTIONS, keys), _(action->name),
                _(action->help));
}

void keys_table(Table *table) {
    static const Column COLUMNS[] = {{"pane", 0}, {"key", 0}, {"action", 0}, {"help", 0}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    char keys[KEYS_SIZE];
    for (int pane = 0; pane < PANE_COUNT; pane++)
        add_row(table, _("Everywhere"), keys_of('1' + pane, true, keys), _(PANES[pane]->title),
                _(PANES[pane]->summary));
    add_rows(table, _("Everywhere"), GLOBAL_ACTIONS);
    add_rows(table, _("Lists"), LIST_ACTIONS);
    for (int pane = 0; pane < PANE_COUNT; pane++)
        add_rows(table, _(PANES[pane]->title), PANES[pane]->actions);
}

/* The help is laid out twice for each frame: once to measure, once to draw. */
typedef struct {
    Rect area;
    int row; /* relative to the area; negative above it */
} HelpPage;

static void put_text(HelpPage *page, int indent, Style style, const char *text) {
    Rect column = page->area;
    rect_cut_left(&column, indent);
    for (const char *next; *text; text = next, page->row++) {
        next = wrap_line(text, column.width);
        draw_wrapped(rect_row(column, page->row), style, text);
    }
}

static void put_entry(HelpPage *page, const char *keys, const char *name, const char *help,
                      const char *reason) {
    Rect line = rect_row(page->area, page->row);
    draw_text(rect_cut_left(&line, KEY_COLUMN), STYLE_ACCENT | STYLE_BOLD, keys);
    draw_text(line, reason ? STYLE_DIM : STYLE_PLAIN, name);
    page->row += text_width(name) >= NAME_COLUMN;
    put_text(page, KEY_COLUMN + NAME_COLUMN, reason ? STYLE_DIM : STYLE_PLAIN, help);
    if (reason)
        put_text(page, KEY_COLUMN + NAME_COLUMN, STYLE_WARN, reason);
}

static void put_actions(App *app, HelpPage *page, const char *heading, const Action *actions) {
    put_text(page, 0, STYLE_BOLD, heading);
    char keys[KEYS_SIZE];
    for (const Action *action = actions; action && action->name; action++)
        put_entry(page, keys_of(action->key, actions == GLOBAL_ACTIONS, keys), _(action->name),
                  _(action->help), action_unavailable(app, action));
    page->row++;
}

static void put_help(App *app, HelpPage *page) {
    put_actions(app, page, _(PANES[app->pane]->summary), PANES[app->pane]->actions);
    put_actions(app, page,
                _("In lists: arrows or j k, PgUp, PgDn, Home, End, Enter, the mouse, and"),
                LIST_ACTIONS);
    put_actions(app, page, _("Everywhere. The function keys also work while you type."),
                GLOBAL_ACTIONS);
    char keys[KEYS_SIZE];
    for (int pane = 0; pane < PANE_COUNT; pane++)
        put_entry(page, keys_of('1' + pane, true, keys), _(PANES[pane]->title),
                  _(PANES[pane]->summary), NULL);
}

typedef struct {
    int top, rows, page;
} Help;

static void draw_help(App *app, void *self, Rect screen) {
    Help *help = self;
    int width = MIN(screen.width - 2, 108);
    HelpPage page = {.area = {.width = width - 2}};
    put_help(app, &page);
    help->rows = page.row;
    char title[128];
    snprintf(title, sizeof title, _("Help: %s"), _(PANES[app->pane]->title));
    Rect inside = dialog_frame(screen, title, width, help->rows);
    help->page = inside.height;
    help->top = CLAMP(help->top, 0, help->rows - help->page);
    put_help(app, &(HelpPage){rect_inset(inside, 1, 0), -help->top});
    draw_scrollbar(inside, help->top, help->rows);
    app_hints(app, _("PgDn more  Esc close"));
}

static bool help_key(App *app, void *self, const Key *key) {
    Help *help = self;
    int32_t code = key_command(key);
    if (code == K_ENTER || code == 'q' || code == '?' || code == K_F(1))
        dialog_close(app, self);
    help->top = CLAMP(help->top + scroll_distance(key, help->page), 0, help->rows);
    return false;
}

void help_show(App *app, void *unused UNUSED) {
    static const DialogType HELP = {sizeof(Help), draw_help, help_key, NULL};
    dialog_open(app, &HELP);
}

/* The same for as long as the list is open: a dialog keeps the user in its pane. */
static int gather_actions(PaneId pane, const Action *actions[static MOST_ACTIONS]) {
    const Action *tables[] = {PANES[pane]->actions, LIST_ACTIONS, GLOBAL_ACTIONS};
    int count = 0;
    for (int i = 0; i < COUNT_OF(tables); i++)
        for (const Action *action = tables[i]; action && action->name; action++)
            if (count < MOST_ACTIONS && action->run != help_list_actions)
                actions[count++] = action;
    return count;
}

static void action_picked(App *app, void *context, int index, const char *item UNUSED) {
    const Action *actions[MOST_ACTIONS];
    int count = gather_actions(app->pane, actions);
    if (context != app->selves[app->pane]) /* finished work has opened another pane */
        return;
    if (index < count)
        action_run(app, actions[index]);
    else
        app_open(app, index - count, NULL);
}

void help_list_actions(App *app, void *unused UNUSED) {
    const Action *actions[MOST_ACTIONS];
    const char *items[MOST_ACTIONS + PANE_COUNT];
    int count = gather_actions(app->pane, actions);
    Arena arena = {0};
    char key[KEY_LABEL_SIZE];
    for (int i = 0; i < count; i++) {
        const char *reason = action_unavailable(app, actions[i]);
        items[i] =
            arena_printf(&arena, reason ? "%s\t%-5s (%s)" : "%s\t%-5s %s", _(actions[i]->name),
                         key_label(actions[i]->key, key), reason ? reason : _(actions[i]->help));
    }
    for (int pane = 0; pane < PANE_COUNT; pane++)
        items[count++] = arena_printf(&arena, "%s\t%-5d %s", _(PANES[pane]->title), pane + 1,
                                      _(PANES[pane]->summary));
    if (!arena.failed)
        dialog_pick(app, _("Actions"), items, count, 0, action_picked, app->selves[app->pane]);
    arena_free(&arena);
}
