/* The Review pane. */
#include "ui/pane.h"

static void draw(App *app UNUSED, void *self UNUSED, Rect area) {
    draw_empty(area, _("Nothing to review"), _("Save questions in the Tag pane."));
}

const Pane REVIEW_PANE = {
    .title = N_("Review"),
    .summary = N_("Which labels are most likely wrong?"),
    .draw = draw,
};
