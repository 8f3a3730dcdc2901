/* The Concepts pane. */
#include "ui/pane.h"

static void draw(App *app UNUSED, void *self UNUSED, Rect area) {
    draw_empty(area, _("No concepts yet"), _("Import a file in the Data pane."));
}

const Pane CONCEPTS_PANE = {
    .title = N_("Concepts"),
    .summary = N_("Which concepts and questions belong together?"),
    .draw = draw,
};
