/* Labelled fields, one a row, with a button under them. Zeroed, a Form is empty and ready.
 * Labels, help and choices are translated by the caller, and copied. */
#pragma once

#include "base/arena.h"
#include "ui/widgets/input.h"

typedef struct {
    const char *label, *help; /* the help shows while the field has the focus; may be NULL */
    Input input;              /* of a text field */
    const char **choices;     /* NULL for a text field */
    int choice_count, choice;
} Field;

typedef struct {
    ARRAY(Field) fields;
    const char *button; /* translated; NULL for "OK" */
    int focus, top;     /* the button comes after the last field */
    Error problem;      /* its message shows under the fields until the next edit */
    Arena storage;      /* `failed` when memory ran out, and the form then never submits */
    Rect area;
} Form;

typedef enum { FORM_IGNORED, FORM_USED, FORM_CHANGED, FORM_SUBMITTED } FormResult;

/* Fields are numbered from 0, in the order added. */
void form_add_text(Form *form, const char *label, const char *help, const char *text);
void form_add_choice(Form *form, const char *label, const char *help, const char *const *choices,
                     int count, int chosen);
void form_add_flag(Form *form, const char *label, const char *help, bool on); /* no or yes */

/* Keeps the first `count` fields, for a form whose later fields depend on an earlier one. */
void form_truncate(Form *form, int count);

const char *form_text(const Form *form, int field); /* typed or chosen */
int form_choice(const Form *form, int field);       /* a flag's is 0 or 1 */

/* Up, down, Tab and Shift-Tab move; left, right and Space choose; Enter submits from any field.
 * After FORM_CHANGED, `focus` is the field that changed. */
FormResult form_key(Form *form, const Key *key);
void form_draw(Form *form, Rect area, bool focused);
int form_height(const Form *form); /* that shows everything */
void form_free(Form *form);
