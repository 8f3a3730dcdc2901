/* The grid's keys. The cursor moves on as soon as no further digit could make a mark that is
 * allowed, so one-digit marks need no Enter. A point goes back to the mark just typed: 2 . 5. */
#include "ui/panes/data/grid.h"

#include <stdlib.h>

static void say(Grid *grid, bool refused, const char *text) {
    grid->refused = refused;
    snprintf(grid->message, sizeof grid->message, "%s", text);
}

static bool load(App *app, Grid *grid, Error *error) {
    MarkSheet sheet;
    bool ok = mark_sheet_load(app_workspace(app), grid->dataset, grid->test,
                              shared_names_hidden(app), &sheet, error);
    mark_sheet_free(ok ? &grid->sheet : &sheet);
    if (ok)
        grid->sheet = sheet;
    grid->row = MAX(0, MIN(grid->row, grid->sheet.student_count - 1));
    grid->column = MAX(0, MIN(grid->column, grid->sheet.question_count - 1));
    *grid->typed = '\0';
    grid->open = false;
    return ok;
}

static void go(Grid *grid, int row, int column) {
    grid->row = CLAMP(row, 0, grid->sheet.student_count - 1);
    grid->column = CLAMP(column, 0, grid->sheet.question_count - 1);
    grid->open = false;
}

/* In reading order. False, and the cursor stays, at either end of the grid. */
static bool step(Grid *grid, int cells) {
    int width = grid->sheet.question_count;
    int64_t place = (int64_t)grid->row * width + grid->column + cells;
    bool inside = place >= 0 && place < (int64_t)grid->sheet.student_count * width;
    go(grid, inside ? (int)(place / width) : grid->row,
       inside ? (int)(place % width) : grid->column);
    return inside;
}

static void advance(Grid *grid) {
    if (!step(grid, 1))
        say(grid, false, _("That was the last mark. Everything is saved; Esc closes the grid."));
}

static bool noted(Grid *grid, bool ok, const EditResult *done, const Error *error) {
    if (!ok)
        say(grid, true, error->message);
    else if (done->change)
        grid->changes +=
            ARRAY_PUSH(grid->pane->own_changes, (OwnChange){grid->sheet.dataset.id, done->change});
    return ok;
}

static int student_number(const Grid *grid) {
    return grid->sheet.catalog.students.items[grid->sheet.students[grid->row]].number;
}

static bool store(App *app, Grid *grid, const char *text) {
    MarkSheet *sheet = &grid->sheet;
    Response *cell = mark_sheet_cell(sheet, grid->row, grid->column), now;
    MarkEdit mark = {student_number(grid),
                     sheet->catalog.question_ids.text[sheet->questions[grid->column]], text,
                     .response = cell->question < 0 ? 0 : cell->id};
    EditResult done;
    Error error;
    if (!noted(grid, edit_mark(app_workspace(app), grid->dataset, &mark, &now, &done, &error),
               &done, &error))
        return false;
    *cell = now;
    return true;
}

static void remember(Grid *grid, const char *text) {
    snprintf(grid->typed, sizeof grid->typed, "%.15s", text);
    grid->typed_row = grid->row;
    grid->typed_column = grid->column;
}

static void type_digit(App *app, Grid *grid, char digit) {
    char text[sizeof grid->typed + 1];
    snprintf(text, sizeof text, "%s%c", grid->open ? grid->typed : "", digit);
    if (grid->open && !strchr(text, '.') &&
        atof(text) > mark_sheet_full_marks(&grid->sheet, grid->column) && step(grid, 1))
        snprintf(text, sizeof text, "%c", digit); /* the digit before was a mark by itself */
    if (!store(app, grid, text))
        return;
    remember(grid, text);
    grid->open = !strchr(text, '.') && atof(text) > 0 &&
                 10 * atof(text) <= mark_sheet_full_marks(&grid->sheet, grid->column);
    if (!grid->open)
        advance(grid);
}

static void type_point(Grid *grid) {
    bool follows = *grid->typed && !strchr(grid->typed, '.');
    if (follows)
        go(grid, grid->typed_row, grid->typed_column);
    char text[sizeof grid->typed];
    snprintf(text, sizeof text, "%.13s.", follows ? grid->typed : "0");
    remember(grid, text);
    grid->open = true;
}

/* A key with several options takes letters until Enter or an arrow. */
static void type_option(App *app, Grid *grid, char letter) {
    MarkSheet *sheet = &grid->sheet;
    const char *key = sheet->catalog.questions.items[sheet->questions[grid->column]].answer;
    if (!key || strspn(key, "ABCDEFGHabcdefgh,; ") < strlen(key)) {
        say(grid, true, _("This question has no key with options; type its points."));
        return;
    }
    char text[sizeof grid->typed];
    snprintf(text, sizeof text, "%.8s%c", grid->open ? grid->typed : "", letter);
    if (!store(app, grid, text))
        return;
    Error error;
    if (mark_sheet_cell(sheet, grid->row, grid->column)->choice >= sheet->catalog.choices.count &&
        !load(app, grid, &error))
        say(grid, true, error.message);
    remember(grid, text);
    grid->open = strlen(sheet->catalog.questions.items[sheet->questions[grid->column]].answer) > 1;
    if (grid->open)
        return;
    *grid->typed = '\0';
    advance(grid);
}

static void mark_absent(App *app, Grid *grid) {
    EditResult done;
    Error error;
    if (!noted(grid,
               edit_absence(app_workspace(app), grid->dataset, grid->test, student_number(grid),
                            &done, &error),
               &done, &error))
        return;
    for (int column = 0; column < grid->sheet.question_count; column++)
        mark_sheet_cell(&grid->sheet, grid->row, column)->question = -1;
    grid->sheet.absent[grid->row] = true;
    go(grid, grid->row + 1, 0);
}

/* The cursor goes to the mark that has changed. */
static void undo(App *app, Grid *grid) {
    EditResult done;
    Error error;
    if (!grid->changes) {
        say(grid, true, _("Nothing has been changed here yet."));
        return;
    }
    size_t count = (size_t)grid->sheet.student_count * grid->sheet.question_count;
    Arena arena = {0};
    const Response *before = arena_copy(&arena, grid->sheet.cells, count * sizeof *before);
    int students = grid->sheet.student_count;
    bool ok = edits_undo_own(app, grid->pane, &done, &error) && load(app, grid, &error);
    grid->changes = ok ? grid->changes - 1 : 0;
    say(grid, !ok, ok ? done.text : error.message);
    int width = grid->sheet.question_count;
    for (size_t i = count; ok && before && (size_t)students * width == count &&
                           students == grid->sheet.student_count && i-- > 0;)
        if (before[i].question != grid->sheet.cells[i].question ||
            (before[i].question >= 0 && !response_equal(&before[i], &grid->sheet.cells[i])))
            go(grid, (int)(i / width), (int)(i % width));
    arena_free(&arena);
}

static bool students_submitted(App *app, void *context, Form *form, Error *error) {
    Grid *grid = context;
    EditResult done;
    if (!edit_add_students(app_workspace(app), grid->dataset, form_text(form, 0),
                           form_text(form, 1), &done, error))
        return false;
    say(grid, false, done.text);
    return noted(grid, true, &done, error) && load(app, grid, error);
}

static const char *class_of(const Grid *grid, int row) {
    const char *group = grid->sheet.catalog.students.items[grid->sheet.students[row]].group;
    return group ? group : "";
}

static void add_students(App *app, Grid *grid) {
    Form *form = dialog_form(app, _("Add students"), students_submitted, NULL, grid);
    if (!form)
        return;
    form_add_text(form, _("Students"),
                  _("Type or paste them, with commas between: 1 Ann Abel, 2 Bob Best."), "");
    form_add_text(form, _("Class"), NULL,
                  grid->sheet.student_count ? class_of(grid, grid->row) : "");
}

static void next_class(Grid *grid) {
    int row = grid->row;
    while (row < grid->sheet.student_count &&
           !strcmp(class_of(grid, row), class_of(grid, grid->row)))
        row++;
    go(grid, row % grid->sheet.student_count, 0);
}

static bool move(Grid *grid, int32_t code) {
    switch (code) {
    case K_UP:
    case K_DOWN:
        go(grid, grid->row + (code == K_UP ? -1 : 1), grid->column);
        return true;
    case K_PAGE_UP:
    case K_PAGE_DOWN:
        go(grid, grid->row + (code == K_PAGE_UP ? -grid->page : grid->page), grid->column);
        return true;
    case K_HOME:
    case K_END:
        go(grid, grid->row, code == K_HOME ? 0 : grid->sheet.question_count);
        return true;
    case K_LEFT:
    case K_BACK_TAB:
        step(grid, -1);
        return true;
    case K_RIGHT:
    case K_TAB:
        step(grid, 1);
        return true;
    case 'n':
        next_class(grid);
        return true;
    default:
        return false;
    }
}

/* Enter or Space after a mark that has moved on by itself only confirms it, so that typing one
 * from habit skips no cell. */
static void type(App *app, Grid *grid, int32_t code) {
    bool moved_on = *grid->typed && !grid->open;
    if (code >= '0' && code <= '9') {
        type_digit(app, grid, (char)code);
    } else if (code == '.' || code == ',') {
        type_point(grid);
    } else if ((code | 0x20) >= 'a' && (code | 0x20) <= 'h') {
        type_option(app, grid, (char)(code & ~0x20));
    } else {
        *grid->typed = '\0';
        if (code == K_ENTER || code == ' ' ? !moved_on : code == '-' && store(app, grid, "blank"))
            advance(grid);
        else if (code == K_DELETE || (code == K_BACKSPACE && (grid->open || step(grid, -1))))
            grid->open = !store(app, grid, "absent") && grid->open;
        else if (code == 'x')
            mark_absent(app, grid);
        else
            move(grid, code);
    }
}

static bool key(App *app, void *self, const Key *pressed) {
    Grid *grid = self;
    int32_t code = key_command(pressed);
    if (code >= 0xFF10 && code <= 0xFF19) /* a Chinese input method's digits */
        code += '0' - 0xFF10;
    code = code == 0x3002 ? '.' : code;
    say(grid, false, "");
    if (code == '+' || (code == K_ENTER && !grid->sheet.student_count))
        add_students(app, grid);
    else if (code == 'u')
        undo(app, grid);
    else if (grid->sheet.student_count && grid->sheet.question_count)
        type(app, grid, code);
    return code != K_ESCAPE;
}

static void release(void *self) {
    Grid *grid = self;
    mark_sheet_free(&grid->sheet);
    free(grid->dataset);
    free(grid->test);
}

void grid_open(App *app, DataPane *pane, const char *dataset, const char *test) {
    static const DialogType GRID = {sizeof(Grid), grid_draw, key, release};
    Grid *grid = dialog_open(app, &GRID);
    if (!grid)
        return;
    Error error;
    *grid = (Grid){pane, strdup(dataset), .test = strdup(test)};
    if (!(grid->dataset && grid->test ? load(app, grid, &error) : error_memory(&error))) {
        dialog_close(app, grid);
        app_error(app, &error);
    }
}
