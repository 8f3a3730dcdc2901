/* A form in a dialog, and a prompt: a form of one field. */
#include "ui/pane.h"

enum { WIDTH = 70 };

typedef struct {
    Form form; /* first, so that the form leads back to its dialog */
    char title[256];
    Submitted *submitted;
    Edited *edited;
    Entered *entered;
    void *context;
} FormDialog;

void dialog_draw_form(App *app, Rect screen, const char *title, Form *form) {
    form->area.width = MIN(WIDTH, screen.width - 2);
    Rect inside = dialog_frame(screen, title, WIDTH, form_height(form) + 1);
    rect_cut_top(&inside, inside.height > form_height(form));
    form_draw(form, inside, true);
    app_hints(app, form->fields.count > 1 ? _("Enter accept  Tab next field  Esc cancel")
                                          : _("Enter accept  Esc cancel"));
}

static void draw(App *app, void *self, Rect screen) {
    FormDialog *dialog = self;
    dialog_draw_form(app, screen, dialog->title, &dialog->form);
}

static bool submit(App *app, FormDialog *dialog, Error *error) {
    return dialog->entered
               ? dialog->entered(app, dialog->context, form_text(&dialog->form, 0), error)
               : dialog->submitted(app, dialog->context, &dialog->form, error);
}

static bool key(App *app, void *self, const Key *pressed) {
    FormDialog *dialog = self;
    FormResult result = form_key(&dialog->form, pressed);
    if (result == FORM_CHANGED && dialog->edited)
        dialog->edited(app, dialog->context, &dialog->form, dialog->form.focus);
    if (result == FORM_SUBMITTED && submit(app, dialog, &dialog->form.problem))
        dialog_close(app, self);
    return result != FORM_IGNORED;
}

static void release(void *self) {
    form_free(self);
}

Form *dialog_form(App *app, const char *title, Submitted *submitted, Edited *edited,
                  void *context) {
    static const DialogType FORM = {sizeof(FormDialog), draw, key, release};
    FormDialog *dialog = dialog_open(app, &FORM);
    if (!dialog)
        return NULL;
    *dialog = (FormDialog){.submitted = submitted, .edited = edited, .context = context};
    snprintf(dialog->title, sizeof dialog->title, "%s", title);
    return &dialog->form;
}

void dialog_prompt(App *app, const char *title, const char *label, const char *text,
                   Entered *entered, void *context) {
    Form *form = dialog_form(app, title, NULL, NULL, context);
    if (!form)
        return;
    ((FormDialog *)form)->entered = entered;
    form_add_text(form, label, NULL, text);
}
