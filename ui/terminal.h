/* Taking over the terminal, and giving it back on every way out. */
#pragma once

#include "base/error.h"

/* Signals write a byte to `wake_fd`. Outside UTF-8, drawing is ASCII whatever `ascii` says. */
bool terminal_start(bool ascii, int wake_fd, Error *error);
void terminal_stop(void);

typedef struct {
    bool end, hung_up, suspend, repaint;
} Signals;

/* What has arrived since the last call. */
Signals terminal_signals(void);

/* Takes the terminal's present size, and has the next frame drawn from nothing. */
void terminal_repaint(void);

/* Goes to the shell, and returns when the program is continued. */
void terminal_suspend(void);
