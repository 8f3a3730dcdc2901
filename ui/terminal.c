#include "ui/terminal.h"

#include "base/buffer.h"
#include "base/i18n.h"
#include "base/numeric.h"
#include "base/system.h"
#include "ui/screen.h"

#include <curses.h>
#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum { LARGEST_SIDE = 1000 };

/* Bracketed paste, mouse buttons, and mouse positions in decimal. */
static const char MODES_ON[] = "\033[?2004h\033[?1000h\033[?1006h";
static const char MODES_OFF[] = "\033[?1006l\033[?1000l\033[?2004l";
/* What endwin sends, which a signal handler may not call. */
static const char SCREEN_OFF[] = "\033[0m\033[?25h\033[?1049l";

static const int POLITE[] = {SIGHUP,  SIGTERM, SIGINT,   SIGQUIT, SIGUSR1, SIGUSR2,
                             SIGALRM, SIGXCPU, SIGWINCH, SIGCONT, SIGTSTP};
static const int FATAL[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};

static struct {
    SCREEN *curses;
    struct termios shell_modes;
    struct sigaction before[NSIG];
    atomic_bool arrived[NSIG];
    int wake_fd;
} terminal;

static void send(const char *text) {
    ssize_t written __attribute__((unused)) = write(STDOUT_FILENO, text, strlen(text));
}

static void note_signal(int number) {
    int saved = errno;
    terminal.arrived[number] = true;
    ssize_t written __attribute__((unused)) = write(terminal.wake_fd, "", 1);
    errno = saved;
}

/* For a crash, or a library that calls exit. */
static void restore_abruptly(void) {
    if (!terminal.curses)
        return;
    send(MODES_OFF);
    send(SCREEN_OFF);
    tcsetattr(STDIN_FILENO, TCSANOW, &terminal.shell_modes);
}

static void restore_and_die(int number) {
    restore_abruptly();
    sigaction(number, &terminal.before[number], NULL);
    raise(number);
}

/* Before curses starts, so that it installs no handlers of its own. */
static void catch_signals(void) {
    static char spare_stack[1 << 16]; /* for when the crash is a stack overflow */
    stack_t present;
    if (!sigaltstack(NULL, &present) && present.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    struct sigaction polite = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    struct sigaction fatal = {.sa_handler = restore_and_die, .sa_flags = SA_ONSTACK};
    for (int i = 0; i < COUNT_OF(POLITE); i++)
        sigaction(POLITE[i], &polite, &terminal.before[POLITE[i]]);
    for (int i = 0; i < COUNT_OF(FATAL); i++)
        sigaction(FATAL[i], &fatal, &terminal.before[FATAL[i]]);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* the write then fails, with a message */
}

static void release_signals(void) {
    for (int i = 0; i < COUNT_OF(POLITE); i++)
        sigaction(POLITE[i], &terminal.before[POLITE[i]], NULL);
    for (int i = 0; i < COUNT_OF(FATAL); i++)
        sigaction(FATAL[i], &terminal.before[FATAL[i]], NULL);
}

bool terminal_start(bool ascii, int wake_fd, Error *error) {
    if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &terminal.shell_modes))
        return error_usage(error, _("the workbench needs a terminal; in a script, name a verb"));
    ascii = ascii || strcmp(nl_langinfo(CODESET), "UTF-8") != 0;
    if (!strcmp(setlocale(LC_CTYPE, NULL), "C")) /* where Chinese has no width */
        setlocale(LC_CTYPE, "C.UTF-8");
    terminal.wake_fd = wake_fd;
    catch_signals();
    atexit(restore_abruptly);
    terminal.curses = newterm(NULL, system_unconverted(stdout), stdin);
    if (!terminal.curses || !tigetstr("cup")) {
        terminal_stop();
        const char *name = getenv("TERM");
        return error_set(error, _("cannot draw on a terminal of type '%s'; try TERM=xterm"),
                         name ? name : "");
    }
    raw();
    noecho();
    nonl();
    typeahead(-1);
    screen_setup(ascii);
    terminal_repaint();
    return true;
}

static void leave(void) {
    send(MODES_OFF);
    endwin();
}

void terminal_stop(void) {
    if (terminal.curses) {
        leave();
        delscreen(terminal.curses);
        terminal.curses = NULL;
        tcflush(STDIN_FILENO, TCIFLUSH); /* the rest of a paste must not reach the shell */
    }
    release_signals();
}

Signals terminal_signals(void) {
    Signals signals = {0};
    for (int i = 0; i < COUNT_OF(POLITE); i++) {
        int number = POLITE[i];
        if (!atomic_exchange(&terminal.arrived[number], false))
            continue;
        if (number == SIGWINCH || number == SIGCONT)
            signals.repaint = true;
        else if (number == SIGTSTP)
            signals.suspend = true;
        else
            signals.end = true;
        signals.hung_up |= number == SIGHUP;
    }
    return signals;
}

void terminal_repaint(void) {
    struct winsize size;
    if (!ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) && size.ws_row && size.ws_col)
        resize_term(MIN(size.ws_row, LARGEST_SIDE), MIN(size.ws_col, LARGEST_SIDE));
    reset_prog_mode();
    send(MODES_ON);
    clearok(curscr, TRUE);
}

void terminal_suspend(void) {
    leave();
    struct sigaction ours;
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    kill(0, SIGTSTP);
    sigaction(SIGTSTP, &ours, NULL);
    terminal_repaint();
}
