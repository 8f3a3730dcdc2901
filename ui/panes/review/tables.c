/* The bank's tables, and the dialog that shows its agreement or the history of its terms. */
#include "bank/review/agreement.h"
#include "bank/terms/edit.h"
#include "ui/panes/review/review.h"

#include <limits.h>

enum { WIDEST = 110, TALLEST = 40 };

typedef struct {
    char name[BANK_NAME_SIZE];
    int64_t kind, commits;
} TableRequest;

static bool fill(void *result, Progress *progress, Error *error) {
    BankTable *shown = result;
    const TableRequest *request = shown->head.request;
    LoadedBank loaded;
    bool ok = bank_open(shown->head.workspace, request->name, &loaded, progress, error);
    if (ok && request->kind == SHOW_TERM_HISTORY)
        bank_term_history(&loaded, &shown->table);
    else if (ok)
        ok = request->kind == SHOW_TERMS ? bank_terms_table(&loaded, INT_MAX, &shown->table, error)
                                         : bank_agreement(&loaded, true, &shown->table, error);
    if (ok && request->kind == SHOW_TERMS)
        ok = (shown->taxonomy = taxonomy_parse(loaded.taxonomy->json, error));
    bank_close(&loaded);
    return ok && (!shown->table.failed || error_memory(error));
}

static void release_table(void *result) {
    table_free(&((BankTable *)result)->table);
    taxonomy_free(((BankTable *)result)->taxonomy);
}

bool review_update_table(App *app, Review *review, BankTableKind kind) {
    static const DerivedType TABLE = {N_("Counting"),
                                      DERIVED_FROM_WORKSPACE,
                                      sizeof(BankTable),
                                      sizeof(TableRequest),
                                      fill,
                                      .subject_size = offsetof(TableRequest, commits),
                                      .release = release_table};
    TableRequest request = {.kind = kind, .commits = review->commits};
    memcpy(request.name, review->wanted.name, sizeof request.name);
    return derived_update(app, &review->table, &TABLE, NULL, &request);
}

static const struct {
    const char *title, *empty, *const columns[8];
} VIEWS[] = {
    [SHOW_AGREEMENT] =
        {N_("Agreement with blind labels (Cohen's kappa)"),
         N_("Kappa needs a second opinion: label some questions in the blind queue."),
         {N_("first"), N_("second"), N_("kind"), N_("term"), N_("questions"), N_("agree"),
          N_("kappa"), N_("tree level")}},
    [SHOW_TERM_HISTORY] = {N_("Changes to the terms"),
                           N_("Nobody has changed this bank's terms."),
                           {N_("time"), N_("annotator"), N_("action"), N_("was"), N_("became"),
                            N_("undone")}},
};

typedef struct {
    Review *review;
    BankTableKind kind;
    bool listed;
    List list;
} TableDialog;

static bool follow(App *app, TableDialog *dialog) {
    dialog->listed &= !review_update_table(app, dialog->review, dialog->kind);
    const BankTable *shown = dialog->review->table.shown;
    if (shown && !dialog->listed) {
        list_set_table(&dialog->list, &shown->table, VIEWS[dialog->kind].columns);
        dialog->list.empty = _(VIEWS[dialog->kind].empty);
    }
    return (dialog->listed = shown);
}

static void draw(App *app, void *self, Rect screen) {
    TableDialog *dialog = self;
    Rect area =
        dialog_frame(screen, _(VIEWS[dialog->kind].title), MIN(screen.width - 2, WIDEST), TALLEST);
    follow(app, dialog);
    if (derived_draw_until_shown(&dialog->review->table, area))
        list_draw(&dialog->list, area, true);
    app_hints(app, _("> sort  / filter  Esc close"));
}

static bool key(App *app, void *self, const Key *pressed) {
    return follow(app, self) && list_key(&((TableDialog *)self)->list, pressed) != LIST_IGNORED;
}

static void release(void *self) {
    list_free(&((TableDialog *)self)->list);
}

static void open_table(App *app, Review *review, BankTableKind kind) {
    static const DialogType DIALOG = {sizeof(TableDialog), draw, key, release};
    TableDialog *dialog = dialog_open(app, &DIALOG);
    if (dialog)
        *dialog = (TableDialog){review, kind, .listed = false};
}

void review_show_agreement(App *app, void *self) {
    open_table(app, self, SHOW_AGREEMENT);
}

void review_show_term_history(App *app, void *self) {
    open_table(app, self, SHOW_TERM_HISTORY);
}
