/* The Student pane. */
#include "ui/pane.h"

static void draw(App *app UNUSED, void *self UNUSED, Rect area) {
    draw_empty(area, _("No students yet"), _("Import a file in the Data pane."));
}

const Pane STUDENT_PANE = {
    .title = N_("Student"),
    .summary = N_("What does this student know, and what should come next?"),
    .draw = draw,
};
