/* Dialogs stack over the pane and take its keys. Opening one returns at once, and the answer
 * comes to a callback; after Esc none is called. `context` is usually the pane: a dialog never
 * frees it. Texts are translated by the caller, and copied. */
#pragma once

#include "base/progress.h"
#include "base/table.h"
#include "store/log_load.h"
#include "ui/app.h"
#include "ui/widgets/form.h"

/* Text of any length; it scrolls. */
void dialog_message(App *app, const char *title, const char *text);

/* Yes or no, with "no" selected. */
typedef void Confirmed(App *app, void *context);
void dialog_confirm(App *app, Confirmed *confirmed, void *context, const char *format, ...)
    PRINTF_LIKE(4);

/* One line of text. If the callback fails, the dialog stays and shows the error. */
typedef bool Entered(App *app, void *context, const char *text, Error *error);
void dialog_prompt(App *app, const char *title, const char *label, const char *text,
                   Entered *entered, void *context);

/* Returns the form for the caller to fill, or NULL after showing an error. If `submitted` fails,
 * the dialog stays and shows the error. `edited` may be NULL. */
typedef bool Submitted(App *app, void *context, Form *form, Error *error);
typedef void Edited(App *app, void *context, Form *form, int field);
Form *dialog_form(App *app, const char *title, Submitted *submitted, Edited *edited, void *context);

/* One of a list, which typing narrows. What follows a tab in an item is a dim second column. */
typedef void Picked(App *app, void *context, int index, const char *item);
void dialog_pick(App *app, const char *title, const char *const *items, int count, int selected,
                 Picked *picked, void *context);

/* Any of a list: Space or Tab ticks, Enter accepts. `ticked` may be NULL for none. */
typedef void PickedMany(App *app, void *context, const bool *ticked, int count);
void dialog_pick_many(App *app, const char *title, const char *const *items, int count,
                      const bool *ticked, PickedMany *picked, void *context);

/* The rest refuse to open under --read-only. */

/* Browses for an existing file, with completion. With `folders`, a folder may be chosen too. */
typedef void FileChosen(App *app, void *context, const char *path);
void dialog_open_file(App *app, const char *title, bool folders, FileChosen *chosen, void *context);

/* Where to write. The user has already agreed to replace a file if `overwrite` is set. */
typedef struct {
    const char *path;
    bool overwrite, pseudonyms;
    Buffer *note; /* for a sentence to show once the file is saved */
} Destination;

/* Asks for a file, and writes it in a task. Give `fill` for a table, which is written as CSV,
 * JSON Lines, Markdown or LaTeX by the file's extension; or `write` for anything else. */
typedef struct {
    const char *title, *suggested_name;
    bool has_students;
    /* Copied now, so that the task shares nothing with the pane: a struct of plain values. */
    const void *request;
    size_t request_size;
    const Log *log; /* optional: shared_log's, held until the end */
    bool (*fill)(const void *request, Workspace *workspace, const Log *log, bool pseudonyms,
                 Table *table, Progress *progress, Error *error);
    bool (*write)(const void *request, Workspace *workspace, const Log *log,
                  const Destination *destination, Progress *progress, Error *error);
} Export;
void dialog_export(App *app, const Export *export);

/* The same for a table without students that is already in memory. It is copied. */
void dialog_export_table(App *app, const char *suggested_name, const Table *table);

/* A dialog of a pane's own. */
typedef struct {
    size_t size;
    void (*draw)(App *app, void *self, Rect screen);   /* see dialog_frame and app_hints */
    bool (*key)(App *app, void *self, const Key *key); /* an Esc that it leaves closes it */
    void (*free)(void *self);                          /* may be NULL */
} DialogType;

/* Returns the dialog's zeroed state, or NULL after reporting that memory ran out. */
void *dialog_open(App *app, const DialogType *type);

/* The state stays valid until the current callback returns. */
void dialog_close(App *app, void *self);

/* A box in the middle of the screen with that much room inside, if it fits. Returns the inside. */
Rect dialog_frame(Rect screen, const char *title, int width, int height);

/* A form in such a box, with its hints. */
void dialog_draw_form(App *app, Rect screen, const char *title, Form *form);
