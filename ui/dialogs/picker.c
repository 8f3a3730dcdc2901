/* Choosing one item, or several, from a list that typing narrows. */
#include "base/text.h"
#include "ui/pane.h"
#include "ui/widgets/list.h"

#include <strings.h>

enum { NARROWEST = 40, WIDEST_NAME = 44, WIDEST = 110, MEASURED_ITEMS = 1000 };

typedef struct {
    char title[256];
    const char **items;
    bool *ticked; /* NULL when one is chosen */
    int count, width;
    Picked *picked;
    PickedMany *picked_many;
    void *context;
    ListColumn columns[2];
    List list;
    Arena storage;
} Picker;

static void cell_text(void *context, int row, int column, Buffer *out) {
    const Picker *picker = context;
    const char *item = picker->items[row];
    size_t name = strcspn(item, "\t");
    if (column == 0 && picker->ticked)
        buffer_add_text(out, picker->ticked[row] ? "[x] " : "[ ] ");
    if (column == 0)
        buffer_add(out, item, name);
    else
        buffer_add_text(out, item + name + (item[name] != '\0'));
}

static Style cell_style(void *context, int row, int column) {
    const Picker *picker = context;
    return column ? STYLE_DIM : picker->ticked && picker->ticked[row] ? STYLE_BOLD : STYLE_PLAIN;
}

static void draw(App *app, void *self, Rect screen) {
    Picker *picker = self;
    Rect inside = dialog_frame(rect_inset(screen, 1, 1), picker->title, picker->width,
                               MAX(1, picker->count) + 1);
    picker->list.filtering = true;
    list_draw(&picker->list, inside, true);
    app_hints(app, picker->ticked ? _("Space tick  Enter accept  Esc cancel")
                                  : _("Enter choose  Esc cancel"));
}

static void accept(App *app, Picker *picker) {
    int row = list_row(&picker->list);
    if (!picker->ticked && row < 0)
        return;
    dialog_close(app, picker);
    if (picker->ticked)
        picker->picked_many(app, picker->context, picker->ticked, picker->count);
    else
        picker->picked(app, picker->context, row, picker->items[row]);
}

/* What was typed is more likely the start of a name than a word from a description. */
static void prefer_names(Picker *picker) {
    const Buffer *typed = &picker->list.filter.text;
    int best = -1;
    for (int position = 0; typed->size && position < picker->list.count; position++) {
        const char *item = picker->items[list_row_at(&picker->list, position)];
        if (strncasecmp(item, typed->bytes, typed->size) != 0)
            continue;
        if (best < 0 || strcspn(item, "\t") == typed->size)
            best = position;
        if (strcspn(item, "\t") == typed->size)
            break;
    }
    picker->list.cursor = best < 0 ? picker->list.cursor : best;
}

static bool key(App *app, void *self, const Key *pressed) {
    Picker *picker = self;
    List *list = &picker->list;
    int32_t code = pressed->code;
    if (code == K_ESCAPE)
        return false;
    size_t typed = list->filter.text.size;
    bool ticks = picker->ticked && (code == K_TAB || key_command(pressed) == ' ');
    list->filtering = code != K_HOME && code != K_END;
    bool opened = code != K_ENTER && !ticks && list_key(list, pressed) == LIST_OPENED;
    if (list->filter.text.size != typed)
        prefer_names(picker);
    if (picker->ticked && (ticks || opened) && list->count)
        picker->ticked[list_row(list)] ^= true;
    else if (code == K_ENTER || opened)
        accept(app, picker);
    return true;
}

static void release(void *self) {
    Picker *picker = self;
    list_free(&picker->list);
    arena_free(&picker->storage);
}

static void measure(Picker *picker) {
    int widths[2] = {0};
    Buffer text = {0};
    for (int row = 0; row < MIN(picker->count, MEASURED_ITEMS); row++) {
        for (int column = 0; column < 2; column++) {
            buffer_truncate(&text, 0);
            cell_text(picker, row, column, &text);
            int width = text_width(buffer_text(&text));
            widths[column] = MAX(widths[column], width);
        }
    }
    buffer_free(&text);
    picker->columns[0].width = widths[1] ? MIN(widths[0], WIDEST_NAME) + 1 : 0;
    picker->width = MAX(widths[0] + widths[1] + 4, text_width(picker->title) + 4);
    picker->width = CLAMP(picker->width, NARROWEST, WIDEST);
    list_set(&picker->list, (ListSource){picker->columns, widths[1] ? 2 : 1, picker->count, picker,
                                         cell_text, .style = cell_style});
}

static Picker *open_picker(App *app, const char *title, const char *const *items, int count,
                           bool many, void *context) {
    static const DialogType PICKER = {sizeof(Picker), draw, key, release};
    Picker *picker = dialog_open(app, &PICKER);
    if (!picker)
        return NULL;
    snprintf(picker->title, sizeof picker->title, "%s", title);
    picker->context = context;
    picker->count = count;
    picker->list.empty = _("There is nothing to choose from.");
    picker->ticked = many ? ARENA_NEW(&picker->storage, bool, count + 1) : NULL;
    picker->items = ARENA_NEW(&picker->storage, const char *, count + 1);
    for (int i = 0; picker->items && i < count; i++)
        picker->items[i] = arena_text(&picker->storage, items[i]);
    if (picker->storage.failed) {
        dialog_close(app, picker);
        app_status(app, "%s", _("out of memory"));
        return NULL;
    }
    measure(picker);
    return picker;
}

void dialog_pick(App *app, const char *title, const char *const *items, int count, int selected,
                 Picked *picked, void *context) {
    Picker *picker = open_picker(app, title, items, count, false, context);
    if (!picker)
        return;
    picker->picked = picked;
    list_select(&picker->list, selected);
}

void dialog_pick_many(App *app, const char *title, const char *const *items, int count,
                      const bool *ticked, PickedMany *picked, void *context) {
    Picker *picker = open_picker(app, title, items, count, true, context);
    if (!picker)
        return;
    picker->picked_many = picked;
    if (ticked)
        memcpy(picker->ticked, ticked, count * sizeof *ticked);
}
