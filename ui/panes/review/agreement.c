/* A dialog with the annotators' agreement, which a task measures. */
#include "bank/review/agreement.h"
#include "ui/panes/review/review.h"

#include <stdlib.h>

enum { WIDEST = 100 };

typedef struct {
    char bank[BANK_NAME_SIZE];
    Table table;
    List list;
} Agreement;

static void draw(App *app, void *self, Rect screen) {
    Agreement *agreement = self;
    Rect area = dialog_frame(screen, _("Agreement with blind labels (Cohen's kappa)"),
                             MIN(screen.width - 4, WIDEST), (int)table_rows(&agreement->table) + 2);
    list_draw(&agreement->list, area, true);
    app_hints(app, _("> sort  / filter  Esc close"));
}

static bool key(App *app UNUSED, void *self, const Key *pressed) {
    return list_key(&((Agreement *)self)->list, pressed) != LIST_IGNORED;
}

static void release(void *self) {
    Agreement *agreement = self;
    list_free(&agreement->list);
    table_free(&agreement->table);
}

static bool measure(void *context, Workspace *workspace, Progress *progress, Error *error) {
    Agreement *agreement = context;
    LoadedBank loaded;
    bool ok = bank_open(workspace, agreement->bank, &loaded, progress, error) &&
              bank_agreement(&loaded, true, &agreement->table, error);
    bank_close(&loaded);
    return ok;
}

static void measured(App *app, void *context, const Error *error) {
    static const DialogType DIALOG = {sizeof(Agreement), draw, key, release};
    static const char *const TITLES[] = {N_("first"),     N_("second"), N_("kind"), N_("term"),
                                         N_("questions"), N_("agree"),  N_("kappa")};
    Agreement *result = context;
    bool any = !error && table_rows(&result->table);
    Agreement *shown = any ? dialog_open(app, &DIALOG) : NULL;
    if (shown) {
        *shown = *result;
        list_set_table(&shown->list, &shown->table, TITLES);
    } else {
        release(result);
    }
    if (!error && !any)
        app_status(app,
                   _("Kappa needs a second opinion: label some questions in the blind queue."));
    app_error(app, error);
    free(result);
}

void review_show_agreement(App *app, void *self) {
    Agreement *agreement = calloc(1, sizeof *agreement);
    if (!agreement) {
        app_status(app, "%s", _("out of memory"));
        return;
    }
    memcpy(agreement->bank, ((Review *)self)->name, sizeof agreement->bank);
    task_start(
        app, (TaskSpec){_("Measuring agreement"), measure, measured, agreement, .view_only = true});
}
