#include "ui/widgets/form.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "base/text.h"

#include <stdlib.h>

enum { HELP_ROWS = 3, LONGEST_PROBLEM_ROWS = 6 };

static Field *add(Form *form, const char *label, const char *help) {
    Field field = {.label = arena_text(&form->storage, label),
                   .help = arena_text(&form->storage, help ? help : "")};
    form->storage.failed = form->storage.failed || !ARRAY_PUSH(form->fields, field);
    return form->storage.failed ? NULL : &form->fields.items[form->fields.count - 1];
}

void form_add_text(Form *form, const char *label, const char *help, const char *text) {
    Field *field = add(form, label, help);
    if (field)
        input_set(&field->input, text ? text : "");
}

void form_add_choice(Form *form, const char *label, const char *help, const char *const *choices,
                     int count, int chosen) {
    const char **copies = ARENA_NEW(&form->storage, const char *, count + 1);
    for (int i = 0; copies && i <= count; i++)
        copies[i] = i < count ? arena_text(&form->storage, choices[i]) : "";
    Field *field = add(form, label, help);
    if (field) {
        field->choices = copies;
        field->choice_count = count;
        field->choice = CLAMP(chosen, 0, count - 1);
    }
}

void form_add_flag(Form *form, const char *label, const char *help, bool on) {
    form_add_choice(form, label, help, (const char *[]){_("no"), _("yes")}, 2, on);
}

static int field_count(const Form *form) {
    return (int)form->fields.count;
}

void form_truncate(Form *form, int count) {
    while (field_count(form) > count)
        input_free(&form->fields.items[--form->fields.count].input);
    form->focus = MIN(form->focus, count);
}

const char *form_text(const Form *form, int field) {
    if (field >= field_count(form))
        return "";
    const Field *found = &form->fields.items[field];
    return found->choices ? found->choices[found->choice] : input_text(&found->input);
}

int form_choice(const Form *form, int field) {
    return field < field_count(form) ? form->fields.items[field].choice : 0;
}

static FormResult edit(Field *field, const Key *key) {
    if (!field->choices) {
        InputResult result = input_key(&field->input, key);
        return result == INPUT_CHANGED ? FORM_CHANGED : result ? FORM_USED : FORM_IGNORED;
    }
    int32_t code = key_motion(key);
    if (code != K_LEFT && code != K_RIGHT && code != ' ' && code != K_CLICK)
        return FORM_IGNORED;
    if (field->choice_count < 2)
        return FORM_USED;
    field->choice += field->choice_count + (code == K_LEFT ? -1 : 1);
    field->choice %= field->choice_count;
    return FORM_CHANGED;
}

static FormResult submit(Form *form) {
    form->problem.message[0] = '\0';
    return arena_ok(&form->storage, &form->problem) ? FORM_SUBMITTED : FORM_USED;
}

static FormResult click(Form *form, const Key *key) {
    int row = key->y - form->area.y, before = form->focus;
    if (row == form->area.height - 1)
        return submit(form);
    if (row == form->area.height - 2 || form->top + row >= field_count(form))
        return FORM_USED;
    form->focus = form->top + row;
    Field *field = &form->fields.items[form->focus];
    FormResult result = field->choices && form->focus != before ? FORM_USED : edit(field, key);
    return result ? result : FORM_USED;
}

static FormResult handle(Form *form, const Key *key) {
    int stops = field_count(form) + 1;
    if (key_is_mouse(key) && !rect_contains(form->area, key->x, key->y))
        return FORM_IGNORED;
    switch (key->code) {
    case K_ENTER:
        return submit(form);
    case K_CLICK:
        return click(form, key);
    case K_DOWN:
    case K_TAB:
    case K_WHEEL_DOWN:
        form->focus = (form->focus + 1) % stops;
        return FORM_USED;
    case K_UP:
    case K_BACK_TAB:
    case K_WHEEL_UP:
        form->focus = (form->focus + stops - 1) % stops;
        return FORM_USED;
    default:
        return form->focus < field_count(form) ? edit(&form->fields.items[form->focus], key)
                                               : FORM_IGNORED;
    }
}

FormResult form_key(Form *form, const Key *key) {
    FormResult result = handle(form, key);
    if (result == FORM_CHANGED)
        form->problem.message[0] = '\0';
    return result;
}

static void draw_field(Field *field, Rect line, int label_width, bool focused) {
    draw_span(&line, STYLE_ACCENT, "%s ", focused ? glyph("▸", ">") : " ");
    draw_text(rect_cut_left(&line, label_width), focused ? STYLE_BOLD : STYLE_PLAIN, field->label);
    rect_cut_left(&line, 2);
    if (field->choices) {
        Style arrows = focused ? STYLE_ACCENT : STYLE_DIM;
        draw_span(&line, arrows, "%s ", glyph("◂", "<"));
        draw_span(&line, focused ? STYLE_REVERSE | STYLE_ACCENT : STYLE_PLAIN, "%s",
                  field->choices[field->choice]);
        draw_span(&line, arrows, " %s", glyph("▸", ">"));
    } else {
        input_draw(&field->input, line, focused);
        draw_restyle(line, STYLE_UNDERLINE | (field->input.text.size ? 0 : STYLE_DIM));
    }
}

static int note_rows(const Form *form) {
    int rows = 0;
    for (int i = 0; i < field_count(form); i++)
        rows = *form->fields.items[i].help ? HELP_ROWS : rows;
    if (*form->problem.message) {
        int needed = 1 + wrap_height(form->problem.message, form->area.width - 2);
        rows = CLAMP(needed, rows, LONGEST_PROBLEM_ROWS);
    }
    return rows;
}

int form_height(const Form *form) {
    return field_count(form) + 2 + note_rows(form);
}

void form_draw(Form *form, Rect area, bool focused) {
    int count = field_count(form), label_width = 0;
    for (int i = 0; i < count; i++) {
        int width = text_width(form->fields.items[i].label);
        label_width = MAX(label_width, MIN(width, area.width / 2));
    }
    form->area.width = area.width;
    form->area = rect_cut_top(&area, MIN(count + 2, MAX(3, area.height - note_rows(form))));
    Rect rows = form->area, button = rect_cut_bottom(&rows, 1);
    rect_cut_bottom(&rows, 1);
    form->top = CLAMP(form->top, form->focus - rows.height + 1, form->focus);
    form->top = CLAMP(form->top, 0, count - rows.height);
    for (int row = 0; row < rows.height && form->top + row < count; row++) {
        Rect line = rect_row(rows, row);
        rect_cut_right(&line, 1);
        draw_field(&form->fields.items[form->top + row], line, label_width,
                   focused && form->focus == form->top + row);
    }
    draw_scrollbar(rows, form->top, count);
    rect_cut_left(&button, label_width + 4);
    Style pressed = focused && form->focus == count ? STYLE_REVERSE : STYLE_BOLD;
    draw_printf(button, STYLE_ACCENT | pressed, "[ %s ]", form->button ? form->button : _("OK"));
    rect_cut_top(&area, 1);
    if (*form->problem.message)
        draw_wrapped(rect_inset(area, 1, 0), STYLE_BAD | STYLE_BOLD, form->problem.message);
    else if (form->focus < count)
        draw_wrapped(rect_inset(area, 1, 0), STYLE_DIM, form->fields.items[form->focus].help);
}

void form_free(Form *form) {
    form_truncate(form, 0);
    free(form->fields.items);
    arena_free(&form->storage);
    *form = (Form){0};
}
