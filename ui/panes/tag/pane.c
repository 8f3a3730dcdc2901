/* The Tag pane. */
#include "ui/pane.h"

static void draw(App *app UNUSED, void *self UNUSED, Rect area) {
    draw_empty(area, _("No question yet"), _("Tag questions with `ktlab tag`."));
}

const Pane TAG_PANE = {
    .title = N_("Tag"),
    .summary = N_("Is this question a word problem, of which kind, and who could solve it?"),
    .draw = draw,
};
