/* The dialog that edits a question's text. */
#include "ui/panes/review/review.h"

enum { WIDEST = 100, TEXT_ROWS = 12 };

typedef struct {
    Review *review;
    Input input;
    Error problem;
} WordingDialog;

static void draw(App *app, void *self, Rect screen) {
    WordingDialog *dialog = self;
    Rect area = rect_inset(
        dialog_frame(screen, _("Edit the text"), MIN(screen.width - 4, WIDEST), TEXT_ROWS), 1, 0);
    draw_text(rect_cut_bottom(&area, 1), STYLE_BAD | STYLE_BOLD, dialog->problem.message);
    input_draw(&dialog->input, area, true);
    app_hints(app, _("^S save  Esc cancel"));
}

static bool key(App *app, void *self, const Key *pressed) {
    WordingDialog *dialog = self;
    *dialog->problem.message = '\0';
    if (pressed->code != K_CTRL('s'))
        return input_key(&dialog->input, pressed) != INPUT_IGNORED;
    if (buffer_ok(&dialog->input.text, &dialog->problem) &&
        review_commit(app, dialog->review, (Choice){.text = input_text(&dialog->input)},
                      &dialog->problem))
        dialog_close(app, dialog);
    return true;
}

static void release(void *self) {
    input_free(&((WordingDialog *)self)->input);
}

void review_edit_text(App *app, void *self) {
    static const DialogType DIALOG = {sizeof(WordingDialog), draw, key, release};
    WordingDialog *dialog = dialog_open(app, &DIALOG);
    if (!dialog)
        return;
    dialog->review = self;
    dialog->input.multiline = true;
    input_set(&dialog->input, review_begin(self, DECISION_EDIT)->text);
}
