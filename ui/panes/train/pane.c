/* The Train pane. */
#include "ui/pane.h"

static void draw(App *app UNUSED, void *self UNUSED, Rect area) {
    draw_empty(area, _("No runs yet"), _("Train a model with `ktlab train NAME`."));
}

const Pane TRAIN_PANE = {
    .title = N_("Train"),
    .summary = N_("How is each run going, and which is best?"),
    .draw = draw,
};
