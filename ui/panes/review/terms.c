/* The dialog that shows a bank's terms as a tree, with their counts, and changes them. */
#include "app/review.h"
#include "ui/panes/review/review.h"

#include <stdlib.h>

enum { WIDEST = 100, TALLEST = 50 };
enum {
    CELL_KIND,
    CELL_LEVEL,
    CELL_ID,
    CELL_NAME,
    CELL_QUESTIONS,
    CELL_OWN,
    CELL_TRUSTED,
    CELL_REVIEWED
}; /* of bank_terms_table */
enum { COLUMN_NAME, COLUMN_KIND, COLUMN_QUESTIONS };

typedef struct {
    Review *review;
    bool listed;
    List list;
} TermsDialog;

typedef struct {
    const char *bank;
    TermEdit edit;
    Buffer done;
    Arena storage;
} TermJob;

static bool edit_terms(void *context, Workspace *workspace, Progress *progress, Error *error) {
    TermJob *job = context;
    return arena_ok(&job->storage, error) &&
           review_edit_terms(workspace, job->bank, &job->edit, &job->done, progress, error);
}

static void terms_edited(App *app, void *context, const Error *error) {
    TermJob *job = context;
    app_error(app, error);
    if (!error)
        app_status(app, "%s", buffer_text(&job->done));
    buffer_free(&job->done);
    arena_free(&job->storage);
    free(job);
}

static const Taxonomy *listed_terms(const Review *review) {
    const BankTable *shown = review->table.shown;
    return shown ? shown->taxonomy : NULL;
}

/* The kind of the term that the menu is about, or TERM_KINDS if that has gone. */
static TermKind pending_kind(const Review *review) {
    const Taxonomy *taxonomy = listed_terms(review);
    int term = taxonomy ? taxonomy_find(taxonomy, review->pending.term) : -1;
    return term < 0 ? TERM_KINDS : taxonomy->terms[term].kind;
}

static void change(App *app, Review *review, TermAction action, const char *name,
                   const char *target) {
    TermJob *job = calloc(1, sizeof *job);
    if (!job) {
        app_status(app, "%s", _("out of memory"));
        return;
    }
    Arena *storage = &job->storage;
    TermKind kind = pending_kind(review);
    job->bank = arena_text(storage, review->wanted.name);
    job->edit = (TermEdit){action,
                           arena_text(storage, review->annotator),
                           arena_text(storage, review->pending.term),
                           arena_text(storage, name),
                           arena_text(storage, target),
                           kind == TERM_LABEL || kind == TERM_TOPIC ? kind : TERM_CATEGORY};
    task_start(app, (TaskSpec){_("Changing the terms"), edit_terms, terms_edited, .context = job});
}

static bool child_named(App *app, void *review, const char *name, Error *error UNUSED) {
    change(app, review, TERM_ADD, name, ((Review *)review)->pending.term);
    return true;
}

static bool top_named(App *app, void *review, const char *name, Error *error UNUSED) {
    change(app, review, TERM_ADD, name, "");
    return true;
}

static bool renamed(App *app, void *review, const char *name, Error *error UNUSED) {
    change(app, review, TERM_RENAME, name, "");
    return true;
}

static void parent_picked(App *app, void *review, int index UNUSED, const char *item) {
    change(app, review, TERM_MOVE, "", review_picked_term(item));
}

static void heir_picked(App *app, void *review, int index UNUSED, const char *item) {
    change(app, review, TERM_MERGE, "", review_picked_term(item));
}

static void show_questions(App *app, TermsDialog *dialog) {
    Review *review = dialog->review;
    char search[SEARCH_SIZE + 16];
    snprintf(search, sizeof search, "term:\"%s\"", review->pending.term);
    Error error;
    dialog_close(app, dialog);
    if (review->queue != QUEUE_BLIND) {
        review->queue = QUEUE_ALL;
        review_fill(review, -1);
    }
    if (!review_search(app, review, search, &error))
        app_error(app, &error);
}

enum {
    MENU_QUESTIONS,
    MENU_ADD_UNDER,
    MENU_ADD_AT_TOP,
    MENU_RENAME,
    MENU_MOVE,
    MENU_MERGE,
    MENU_ITEMS
};

static void menu_picked(App *app, void *context, int index, const char *item) {
    TermsDialog *dialog = context;
    Review *review = dialog->review;
    TermKind kind = pending_kind(review);
    if (kind == TERM_KINDS || !review->bank) {
        app_status(app, _("The terms are changing; try again in a moment."));
        return;
    }
    const Taxonomy *taxonomy = listed_terms(review);
    if (index == MENU_QUESTIONS)
        show_questions(app, dialog);
    else if (index == MENU_RENAME)
        dialog_prompt(app, item, _("Name"),
                      term_name(&taxonomy->terms[taxonomy_find(taxonomy, review->pending.term)]),
                      renamed, review);
    else if (index == MENU_MOVE)
        review_pick_term(app, review, _("Move it under which term?"), taxonomy, kind,
                         _("(the top of the tree)"), parent_picked);
    else if (index == MENU_MERGE)
        review_pick_term(app, review, _("Merge it into which term?"), taxonomy, kind, NULL,
                         heir_picked);
    else
        dialog_prompt(app, item, _("Name"), "", index == MENU_ADD_UNDER ? child_named : top_named,
                      review);
}

static const Cell *cell_at(const TermsDialog *dialog, int row, int column) {
    return table_cell(&((BankTable *)dialog->review->table.shown)->table, row, column);
}

static void open_menu(App *app, TermsDialog *dialog, int row) {
    const char *items[MENU_ITEMS] = {_("Show its questions"),
                                     _("Add a term under it"),
                                     _("Add a term at the top"),
                                     _("Rename it"),
                                     _("Move it"),
                                     _("Merge it into another")};
    snprintf(dialog->review->pending.term, sizeof dialog->review->pending.term, "%s",
             cell_at(dialog, row, CELL_ID)->text);
    dialog_pick(app, cell_at(dialog, row, CELL_NAME)->text, items,
                app_read_only(app) ? 1 : MENU_ITEMS, 0, menu_picked, dialog);
}

static void cell_text(void *context, int row, int column, Buffer *out) {
    TermKind kind = 0;
    while (strcmp(term_kind_key(kind), cell_at(context, row, CELL_KIND)->text) != 0)
        kind++;
    if (column == COLUMN_NAME)
        buffer_printf(out, "%*s%s", 2 * ((int)cell_at(context, row, CELL_LEVEL)->integer - 1), "",
                      cell_at(context, row, CELL_NAME)->text);
    else if (column == COLUMN_KIND)
        buffer_add_text(out, term_kind_name(kind));
    else
        buffer_printf(
            out, "%d",
            (int)cell_at(context, row, CELL_QUESTIONS + column - COLUMN_QUESTIONS)->integer);
}

static bool follow(App *app, TermsDialog *dialog) {
    static const ListColumn COLUMNS[] = {{N_("term"), 0, false},     {N_("kind"), 10, false},
                                         {N_("questions"), 6, true}, {N_("own"), 6, true},
                                         {N_("trusted"), 6, true},   {N_("reviewed"), 6, true}};
    dialog->listed &= !review_update_table(app, dialog->review, SHOW_TERMS);
    const BankTable *shown = dialog->review->table.shown;
    if (shown && !dialog->listed)
        list_set(&dialog->list,
                 (ListSource){COLUMNS, COUNT_OF(COLUMNS), (int)table_rows(&shown->table), dialog,
                              .text = cell_text});
    return (dialog->listed = shown);
}

static void draw(App *app, void *self, Rect screen) {
    TermsDialog *dialog = self;
    Rect area = dialog_frame(screen, _("The bank's terms"), MIN(screen.width - 2, WIDEST), TALLEST);
    follow(app, dialog);
    if (derived_draw_until_shown(&dialog->review->table, area))
        list_draw(&dialog->list, area, true);
    app_hints(app, _("Enter show or change  Backspace undo  / filter  Esc close"));
}

static bool key(App *app, void *self, const Key *pressed) {
    TermsDialog *dialog = self;
    if (!follow(app, dialog))
        return false;
    if (pressed->code == K_BACKSPACE && !dialog->list.filtering && !app_read_only(app)) {
        change(app, dialog->review, TERM_UNDO, "", "");
        return true;
    }
    ListResult result = list_key(&dialog->list, pressed);
    if (result == LIST_OPENED)
        open_menu(app, dialog, list_row(&dialog->list));
    return result != LIST_IGNORED;
}

static void release(void *self) {
    list_free(&((TermsDialog *)self)->list);
}

void review_show_terms(App *app, void *self) {
    static const DialogType DIALOG = {sizeof(TermsDialog), draw, key, release};
    TermsDialog *dialog = dialog_open(app, &DIALOG);
    if (dialog)
        dialog->review = self;
}
