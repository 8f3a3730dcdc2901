/* The event loop. It sleeps in poll() until there is a key, a signal, news from a task or a write
 * to the workspace. A key is answered at once; news is drawn at most four times a second. */
#include "ui/screen.h"
#include "ui/state.h"
#include "ui/terminal.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

static const double TICK_SECONDS = 0.25;

typedef struct {
    KeyDecoder *decoder;
    double last_frame, last_input;
    bool urgent, news; /* a frame is due now, or at the next tick */
} Loop;

/* Brings the shared state and the shown pane up to date. */
static void settle(App *app) {
    if (app->fate != RUNNING)
        return;
    bool committed = watch_look(&app->watch), closed = app->watch.closed;
    app->watch.closed = false;
    if (committed || (closed && shared_run_was_abandoned(app))) {
        shared_refresh(app);
        app_announce(app, CHANGED_WORKSPACE);
    }
    app_tell_pane(app);
    dialogs_free_closed(app);
}

static void press(App *app, Loop *loop, const Key *key) {
    settle(app);
    if (app->fate == RUNNING)
        actions_key(app, key);
    loop->urgent = true;
}

static void hang_up(App *app) {
    app->hung_up = true;
    app->fate = QUITTING;
}

static void read_keys(App *app, Loop *loop) {
    unsigned char bytes[4096];
    ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
    if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN))
        hang_up(app);
    for (ssize_t i = 0; i < count; i++) {
        Key keys[2];
        int completed = key_decode(loop->decoder, bytes[i], keys);
        for (int k = 0; k < completed; k++)
            press(app, loop, &keys[k]);
    }
    loop->last_input = clock_seconds();
}

static void take_signals(App *app, Loop *loop) {
    Signals signals = terminal_signals();
    if (signals.hung_up)
        hang_up(app);
    else if (signals.end)
        app->fate = QUITTING;
    else if (signals.suspend)
        terminal_suspend();
    else if (signals.repaint)
        terminal_repaint();
    loop->urgent |= signals.end || signals.suspend || signals.repaint;
}

static double key_deadline(const Loop *loop) {
    double patience = key_decode_patience(loop->decoder);
    return patience < 0 ? INFINITY : loop->last_input + patience;
}

static double tick_deadline(const App *app, const Loop *loop) {
    if (loop->urgent)
        return 0;
    double wanted = loop->news                                     ? 0
                    : app->watch.next_look && app->fate == RUNNING ? app->watch.next_look
                                                                   : INFINITY;
    return fmax(wanted, loop->last_frame + TICK_SECONDS);
}

static void wait_for_events(App *app, Loop *loop) {
    struct pollfd sources[] = {{.fd = app->hung_up ? -1 : STDIN_FILENO, .events = POLLIN},
                               {.fd = app->wake[0], .events = POLLIN},
                               /* One look covers all the writes before it. */
                               {.fd = app->watch.next_look ? -1 : app->watch.fd, .events = POLLIN}};
    double deadline = fmin(app->hung_up ? INFINITY : key_deadline(loop), tick_deadline(app, loop));
    int timeout = isinf(deadline) ? -1 : (int)ceil(fmax(0, deadline - clock_seconds()) * 1000);
    if (poll(sources, COUNT_OF(sources), timeout) < 0)
        return;
    for (char bytes[256]; sources[1].revents && read(app->wake[0], bytes, sizeof bytes) > 0;)
        loop->news = true;
    watch_read(&app->watch);
    Key key;
    if (sources[0].revents)
        read_keys(app, loop);
    else if (clock_seconds() >= key_deadline(loop) && key_decode_timeout(loop->decoder, &key))
        press(app, loop, &key);
}

static void draw_if_due(App *app, Loop *loop) {
    if (clock_seconds() < tick_deadline(app, loop))
        return;
    if (loop->news)
        app_announce(app, CHANGED_PROGRESS);
    settle(app);
    if (!app->hung_up)
        frame_draw(app);
    shared_free_retired(app);
    loop->urgent = !app->hung_up && screen_wants_frame();
    loop->news = false;
    loop->last_frame = clock_seconds();
}

void loop_run(App *app, KeyDecoder *decoder) {
    Loop loop = {.decoder = decoder, .urgent = true};
    for (;;) {
        take_signals(app, &loop);
        loop.urgent |= tasks_finish(app);
        if (app->fate != RUNNING && !app->tasks)
            return;
        for (Task *task = app->tasks; task && app->fate != RUNNING; task = task->next)
            task_stop(task, STOP_PAUSE);
        draw_if_due(app, &loop);
        wait_for_events(app, &loop);
    }
}
