/* Messages, and questions that take yes or no. */
#include "base/text.h"
#include "ui/pane.h"
#include "ui/widgets/text_view.h"

#include <stdarg.h>

enum { NARROWEST = 36, WIDEST = 96, QUESTION_WIDTH = 56 };

typedef struct {
    char title[256];
    TextView view;
} Message;

static int longest_line(const char *text) {
    int longest = 0;
    for (int width = 0; *text && longest < WIDEST; longest = MAX(longest, width)) {
        int32_t character = text_next(&text);
        width = character == '\n' ? 0 : width + text_character_width(character);
    }
    return longest;
}

static void draw_message(App *app, void *self, Rect screen) {
    Message *message = self;
    const char *text = buffer_text(&message->view.text);
    int longest = longest_line(text), title = text_width(message->title) + 4;
    int width = MIN(MAX(MAX(longest, title), NARROWEST), MIN(WIDEST, screen.width - 6));
    int rows = wrap_height(text, width);
    Rect inside = dialog_frame(screen, message->title, width + 2, rows);
    text_view_draw(&message->view, inside);
    app_hints(app, rows > inside.height ? _("PgDn more  Esc close") : _("Esc close"));
}

static bool message_key(App *app, void *self, const Key *key) {
    Message *message = self;
    if (key->code == K_ENTER || key_command(key) == 'q')
        dialog_close(app, self);
    return text_view_key(&message->view, key);
}

static void free_message(void *self) {
    text_view_free(&((Message *)self)->view);
}

void dialog_message(App *app, const char *title, const char *text) {
    static const DialogType MESSAGE = {sizeof(Message), draw_message, message_key, free_message};
    Message *message = dialog_open(app, &MESSAGE);
    if (!message)
        return;
    snprintf(message->title, sizeof message->title, "%s", title);
    buffer_add_text(&message->view.text, text);
    if (message->view.text.failed) {
        dialog_close(app, message);
        app_status(app, "%s", text);
    }
}

typedef struct {
    char text[1024];
    Confirmed *confirmed;
    void *context;
    bool yes;
    Rect buttons[2]; /* no, then yes */
} Confirmation;

static void draw_question(App *app, void *self, Rect screen) {
    Confirmation *question = self;
    int width = MIN(QUESTION_WIDTH, screen.width - 6);
    Rect inside =
        dialog_frame(screen, _("Are you sure?"), width + 2, wrap_height(question->text, width) + 2);
    Rect line = rect_cut_bottom(&inside, 1);
    draw_wrapped(rect_inset(inside, 1, 0), STYLE_PLAIN, question->text);
    const char *labels[] = {_("No"), _("Yes")};
    line = rect_centred(line, text_width(labels[0]) + text_width(labels[1]) + 12, 1);
    for (int yes = 0; yes < 2; yes++) {
        bool selected = yes == question->yes;
        question->buttons[yes] = rect_cut_left(&line, text_width(labels[yes]) + 4);
        draw_printf(question->buttons[yes], selected ? STYLE_ACCENT | STYLE_REVERSE : STYLE_PLAIN,
                    selected ? "[ %s ]" : "  %s  ", labels[yes]);
        rect_cut_left(&line, 4);
    }
    app_hints(app, _("y yes  n no  arrows choose  Enter answer"));
}

static bool question_key(App *app, void *self, const Key *key) {
    Confirmation *question = self;
    int32_t code = key_motion(key);
    for (int yes = 0; code == K_CLICK && yes < 2; yes++)
        if (rect_contains(question->buttons[yes], key->x, key->y))
            code = yes ? 'y' : 'n';
    if (code == K_LEFT || code == K_RIGHT || code == K_TAB || code == K_BACK_TAB)
        question->yes = code == K_RIGHT || (code != K_LEFT && !question->yes);
    bool agreed = code == 'y' || code == 'Y' || (code == K_ENTER && question->yes);
    if (agreed || code == 'n' || code == 'N' || code == K_ENTER)
        dialog_close(app, self);
    if (agreed)
        question->confirmed(app, question->context);
    return false;
}

void dialog_confirm(App *app, Confirmed *confirmed, void *context, const char *format, ...) {
    static const DialogType QUESTION = {sizeof(Confirmation), draw_question, question_key, NULL};
    Confirmation *question = dialog_open(app, &QUESTION);
    if (!question)
        return;
    question->confirmed = confirmed;
    question->context = context;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(question->text, sizeof question->text, format, arguments);
    va_end(arguments);
}
