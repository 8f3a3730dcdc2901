/* The Data pane. */
#include "ui/pane.h"

static void draw(App *app UNUSED, void *self UNUSED, Rect area) {
    draw_empty(area, _("No data yet"), _("Import a file with `ktlab import FILE --name NAME`."));
}

const Pane DATA_PANE = {
    .title = N_("Data"),
    .summary = N_("What is loaded? How do I load my file, and was it read correctly?"),
    .draw = draw,
};
