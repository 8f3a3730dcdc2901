/* The form that makes a test, whose marks are then typed in. */
#include "ui/panes/data/data.h"

#include <time.h>

enum {
    FIELD_NAME,
    FIELD_COUNT,
    FIELD_FULL_MARKS,
    FIELD_CONCEPTS,
    FIELD_KEYS,
    FIELD_DATE,
    FIELD_DATASET
};

static bool submitted(App *app, void *context, Form *form, Error *error) {
    const char *dataset = form_text(form, FIELD_DATASET), *name = form_text(form, FIELD_NAME);
    TypedTest test = {name,
                      form_text(form, FIELD_DATE),
                      form_text(form, FIELD_COUNT),
                      form_text(form, FIELD_FULL_MARKS),
                      form_text(form, FIELD_CONCEPTS),
                      form_text(form, FIELD_KEYS)};
    DataPane *pane = context;
    EditResult done;
    if (!edit_type_test(app_workspace(app), dataset, &test, &done, error))
        return false;
    pane->own_changes.count = 0;
    shared_choose_dataset(app, dataset);
    char trimmed[LONGEST_LINE_INPUT + 1];
    int size = snprintf(trimmed, sizeof trimmed, "%s", name + strspn(name, " "));
    while (size && trimmed[size - 1] == ' ')
        trimmed[--size] = '\0';
    grid_open(app, pane, dataset, trimmed);
    return true;
}

void ask_new_test(App *app, void *self) {
    DataPane *pane = self;
    Form *form = dialog_form(app, _("New test"), submitted, NULL, pane);
    if (!form)
        return;
    char today[16] = "";
    struct tm day;
    if (localtime_r(&(time_t){time(NULL)}, &day))
        strftime(today, sizeof today, "%Y-%m-%d", &day);
    form_add_text(form, _("Test"), _("Its name, such as Week 3."), "");
    form_add_text(form, _("Questions"), _("How many. The lists below can say that instead."), "");
    form_add_text(form, _("Full marks"),
                  _("One number for all, or one for each question: 2, 2, 5."), "");
    form_add_text(form, _("Concepts"),
                  _("One for all, or one for each question with commas between. A question with "
                    "several has ; between them."),
                  "");
    form_add_text(form, _("Keys"),
                  _("For multiple choice: A, C, B. You then type what each student chose."), "");
    form_add_text(form, _("Date"), NULL, today);
    form_add_text(form, _("Dataset"),
                  _("The class or year that it belongs to. A new name makes a new one."),
                  pane->current.id ? pane->current.name : _("my class"));
}
