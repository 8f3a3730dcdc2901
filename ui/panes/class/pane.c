/* The Class pane. */
#include "ui/pane.h"

static void draw(App *app UNUSED, void *self UNUSED, Rect area) {
    draw_empty(area, _("No class yet"), _("Import a file in the Data pane."));
}

const Pane CLASS_PANE = {
    .title = N_("Class"),
    .summary = N_("Who is weak at what? Which questions misbehave?"),
    .draw = draw,
};
