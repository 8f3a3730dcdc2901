/* The command line's progress bar, and stopping on a signal. */
#include "base/text.h"
#include "cli/verb.h"

#include <signal.h>
#include <unistd.h>

enum { BAR_WIDTH = 24 };

static Progress progress;
static bool drawn;

static void draw(Progress *shown) {
    double fraction = progress_fraction(shown), seconds_left = progress_seconds_left(shown);
    const char *stage = shown->stage;
    Buffer line = {0};
    buffer_printf(&line, "\r%s [", stage ? stage : "");
    for (int cell = 0; cell < BAR_WIDTH; cell++)
        buffer_add_text(&line, cell < fraction * BAR_WIDTH ? "#" : ".");
    buffer_printf(&line, "] %3.0f%%", fraction * 100);
    if (seconds_left >= 0) {
        buffer_printf(&line, "  %s ", _("time left"));
        text_add_duration(&line, seconds_left);
    }
    fprintf(stderr, "%s\033[K", buffer_text(&line));
    buffer_free(&line);
    drawn = true;
}

static void ask_to_pause(int signal_number __attribute__((unused))) {
    progress.stop = STOP_PAUSE;
}

Progress *cli_progress(void) {
    progress.notify = isatty(STDERR_FILENO) ? draw : NULL;
    /* A second signal ends the program at once. */
    struct sigaction action = {.sa_handler = ask_to_pause, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    struct sigaction hang_up;
    if (!sigaction(SIGHUP, NULL, &hang_up) && hang_up.sa_handler != SIG_IGN) /* not under nohup */
        sigaction(SIGHUP, &action, NULL);
    return &progress;
}

void cli_progress_erase(void) {
    if (drawn)
        fputs("\r\033[K", stderr);
    drawn = false;
}
