/* The stack of dialogs. */
#include "ui/screen.h"
#include "ui/state.h"

#include <stdlib.h>

void *dialog_open(App *app, const DialogType *type) {
    Dialog *dialog = calloc(1, sizeof *dialog + type->size);
    if (!dialog) {
        app_status(app, "%s", _("out of memory"));
        return NULL;
    }
    dialog->type = type;
    dialog->below = app->dialogs;
    app->dialogs = dialog;
    return dialog->self;
}

void dialog_close(App *app, void *self) {
    for (Dialog *dialog = app->dialogs; dialog; dialog = dialog->below)
        dialog->closed |= dialog->self == self;
}

Rect dialog_frame(Rect screen, const char *title, int width, int height) {
    Rect area = rect_centred(screen, width + 2, height + 2);
    /* A margin, so that no half of a wide character touches the border. */
    Rect margin = rect_centred(screen, area.width + 2, area.height);
    draw_fill(margin, STYLE_PLAIN, " ");
    return draw_box(area, title, true);
}

Dialog *dialogs_top(const App *app) {
    Dialog *dialog = app->dialogs;
    while (dialog && dialog->closed)
        dialog = dialog->below;
    return dialog;
}

static void draw_from_bottom(App *app, Dialog *dialog, Rect screen) {
    if (!dialog)
        return;
    draw_from_bottom(app, dialog->below, screen);
    if (dialog->closed)
        return;
    screen_hide_cursor();
    app_hints(app, _("Esc close"));
    dialog->type->draw(app, dialog->self, screen);
}

void dialogs_draw(App *app, Rect screen) {
    draw_from_bottom(app, app->dialogs, screen);
}

void dialogs_free_closed(App *app) {
    for (Dialog **link = &app->dialogs; *link;) {
        Dialog *dialog = *link;
        if (!dialog->closed) {
            link = &dialog->below;
            continue;
        }
        *link = dialog->below;
        if (dialog->type->free)
            dialog->type->free(dialog->self);
        free(dialog);
    }
}
