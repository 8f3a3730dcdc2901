/* One frame: the top bar, the pane, any dialogs and the footer. */
#include "base/text.h"
#include "ui/screen.h"
#include "ui/state.h"

enum { ROOM_FOR_FIGURES = 11, STATUS_ROWS = 3 };

static void add_button(App *app, int from, Rect rest, int32_t key) {
    if (app->button_count < MOST_BUTTONS && key)
        app->buttons[app->button_count++] = (Button){{from, rest.y, rest.x - from, 1}, key};
}

static void draw_tabs(App *app, Rect *line) {
    int needed = ROOM_FOR_FIGURES;
    for (int pane = 0; pane < PANE_COUNT; pane++)
        needed += text_width(_(PANES[pane]->title)) + 4;
    bool spelt_out = needed <= line->width;
    for (PaneId pane = 0; pane < PANE_COUNT; pane++) {
        int from = line->x;
        const char *title = _(PANES[pane]->title);
        if (pane == app->pane) {
            draw_span(line, STYLE_ACCENT | STYLE_REVERSE | STYLE_BOLD, "%s%d %s%s", glyph(" ", "["),
                      pane + 1, title, glyph(" ", "]"));
        } else {
            draw_span(line, STYLE_ACCENT, " %d ", pane + 1);
            if (spelt_out)
                draw_span(line, STYLE_PLAIN, "%s ", title);
        }
        if (!dialogs_top(app))
            add_button(app, from, *line, action_other_key('1' + (int)pane));
    }
}

/* Takes its room from the right of the line, if at least `least` cells are there. */
static void draw_badge(Rect *line, Style style, const char *text, int least) {
    if (line->width >= MIN(least, text_width(text) + 1) && line->width > 1)
        line->width -=
            draw_right((Rect){line->x + 1, line->y, line->width - 1, 1}, style, text) + 1;
}

static void draw_work(const Task *task, Rect *line) {
    Buffer figures = {0};
    task_add_figures(task, &figures);
    line->width -= draw_right(*line, STYLE_WARN | STYLE_BOLD, buffer_text(&figures));
    draw_badge(line, STYLE_WARN, task->title, 4);
    buffer_free(&figures);
}

static void draw_top_bar(App *app, Rect line) {
    draw_tabs(app, &line);
    rect_cut_right(&line, 1);
    const Task *task = tasks_foremost(app);
    if (task)
        draw_work(task, &line);
    if (app_read_only(app))
        draw_badge(&line, STYLE_NOTE | STYLE_BOLD, _("read-only"), line.width + 1);
    if (app->demo)
        draw_badge(&line, STYLE_NOTE | STYLE_BOLD, _("demo"), line.width + 1);
    if (shared_dataset(app))
        draw_badge(&line, STYLE_DIM, shared_dataset(app), 10);
}

static void draw_hint(App *app, Rect *line, const char *keys, const char *name, int32_t key) {
    if (text_width(keys) + text_width(name) + 3 > line->width)
        return;
    int from = line->x;
    draw_span(line, STYLE_ACCENT | STYLE_BOLD, " %s", keys);
    draw_span(line, STYLE_PLAIN, " %s ", name);
    add_button(app, from, *line, key);
}

static int32_t key_called(const char *name) {
    static const int32_t CLICKABLE[] = {K_ENTER, K_ESCAPE, K_TAB, K_PAGE_DOWN,
                                        K_LEFT,  K_RIGHT,  ' '};
    char known[KEY_LABEL_SIZE];
    for (int i = 0; i < COUNT_OF(CLICKABLE); i++)
        if (!strcmp(name, key_label(CLICKABLE[i], known)))
            return CLICKABLE[i];
    return 0;
}

/* A hint's first word is its key. */
static void draw_hints(App *app, Rect *line) {
    for (char *hint = app->hints, *next; *hint; hint = next) {
        char *gap = strstr(hint, "  ");
        next = gap ? gap + 2 : strchr(hint, '\0');
        if (gap)
            *gap = '\0';
        char *space = strchr(hint, ' ');
        if (space)
            *space = '\0';
        draw_hint(app, line, hint, space ? space + 1 : "", key_called(hint));
    }
}

/* Help, the action list and quitting, at the right. */
static void draw_constant_actions(App *app, Rect *line, bool typing) {
    for (const char *wanted = line->width >= 100 ? "q:?" : "q?"; *wanted; wanted++) {
        const Action *action = GLOBAL_ACTIONS;
        while (action->key != *wanted)
            action++;
        char name[KEY_LABEL_SIZE];
        key_label(typing ? action_other_key(action->key) : action->key, name);
        Rect place = rect_cut_right(line, text_width(name) + text_width(_(action->name)) + 3);
        draw_hint(app, &place, name, _(action->name), action_other_key(action->key));
    }
}

static void draw_footer(App *app, Rect line) {
    bool typing = screen_has_cursor(), covered = dialogs_top(app);
    if (!covered)
        draw_constant_actions(app, &line, typing);
    draw_hints(app, &line);
    const Action *action = covered || app->building_demo ? NULL : PANES[app->pane]->actions;
    for (char name[KEY_LABEL_SIZE]; action && action->name; action++)
        if (action->flags & ACTION_FOOTER && action->key && !action_unavailable(app, action) &&
            !(typing && key_is_character(&(Key){.code = action->key})))
            draw_hint(app, &line, key_label(action->key, name), _(action->name), action->key);
}

/* A long status grows upwards over the pane. */
static void draw_status(const App *app, Rect screen) {
    int rows = wrap_height(app->status, screen.width - 2);
    Rect area = rect_cut_bottom(&screen, MIN(rows, STATUS_ROWS));
    draw_fill(area, STYLE_PLAIN, " ");
    draw_wrapped(rect_inset(area, 1, 0), STYLE_WARN | STYLE_BOLD, app->status);
}

static void offer_demo(App *app, Rect *area) {
    Rect line = rect_cut_bottom(area, 1);
    draw_fill(line, STYLE_NOTE | STYLE_REVERSE, " ");
    draw_centred(line, STYLE_NOTE | STYLE_REVERSE | STYLE_BOLD,
                 _("New here? Ctrl-T opens the demo, a simulated school."));
    if (!dialogs_top(app))
        add_button(app, line.x, rect_cut_right(&line, 0), K_CTRL('t'));
}

static void draw_body(App *app, Rect area) {
    if (app->fate != RUNNING) {
        draw_empty(area, _("Saving"), _("The work that was going on is being stopped."));
    } else if (app->building_demo) {
        task_draw(app->building_demo, area);
    } else {
        if (app->pane == PANE_DATA && !shared_dataset(app) && !app->demo && !app_read_only(app))
            offer_demo(app, &area);
        PANES[app->pane]->draw(app, app->selves[app->pane], area);
        dialogs_draw(app, area);
    }
}

static void draw_too_small(App *app, Rect screen) {
    char advice[256];
    snprintf(advice, sizeof advice, _("It needs %d columns and %d rows. Any work goes on."),
             NARROWEST_SCREEN, SHORTEST_SCREEN);
    const Task *task = tasks_foremost(app);
    Rect line = rect_cut_bottom(&screen, task != NULL);
    if (task)
        draw_work(task, &line);
    draw_empty(screen, _("Window too small"), advice);
}

void frame_draw(App *app) {
    Rect screen = screen_begin(), body = screen;
    app->button_count = 0;
    app->hints[0] = '\0';
    app->too_small = screen.width < NARROWEST_SCREEN || screen.height < SHORTEST_SCREEN;
    if (app->too_small) {
        draw_too_small(app, screen);
    } else {
        Rect top = rect_cut_top(&body, 1), footer = rect_cut_bottom(&body, 1);
        draw_body(app, body);
        draw_top_bar(app, top);
        if (*app->status)
            draw_status(app, screen);
        else
            draw_footer(app, footer);
    }
    screen_end();
}
