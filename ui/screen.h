/* A frame's beginning and end, for the code around the panes. */
#pragma once

#include "ui/draw.h"

/* Once curses has started. */
void screen_setup(bool ascii);

/* Blanks the frame, and returns the whole screen. */
Rect screen_begin(void);
bool screen_has_cursor(void);
bool screen_wants_frame(void); /* see draw_again_soon */
void screen_hide_cursor(void);
void screen_end(void);
