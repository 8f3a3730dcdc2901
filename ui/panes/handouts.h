/* The dialogs behind a teacher's "print" key. */
#pragma once

#include "ui/pane.h"

/* Offers what can be printed for a class, or NULL for everyone, of the current dataset. With a
 * student, not -1, it is for them alone. `test` is the one in view, or -1. */
void handouts_offer(App *app, const char *class_name, int student, int test);
