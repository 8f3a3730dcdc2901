/* The Review pane: its keys and actions. */
#include "bank/files/export.h"
#include "base/outfile.h"
#include "ui/panes/review/review.h"

#include <stdlib.h>

static const char *no_bank(App *app UNUSED, void *self) {
    return review_ready(self) ? NULL : _("There is no bank to review yet; + imports one.");
}

static const char *no_question(App *app, void *self) {
    const char *reason = no_bank(app, self);
    return reason || review_selected(self) >= 0 ? reason : _("This queue is empty.");
}

static const BankQuestion *selected(const Review *review) {
    return bank_question(&review->bank->loaded, review_selected(review));
}

static const char *cannot_correct(App *app, void *self) {
    const char *reason = no_question(app, self);
    return reason || ((Review *)self)->queue != QUEUE_BLIND ? reason
                                                            : _("The blind queue shows no labels.");
}

static const char *cannot_accept(App *app, void *self) {
    const char *reason = cannot_correct(app, self);
    if (reason)
        return reason;
    if (((Review *)self)->queue == QUEUE_DISPUTED)
        return _("A disagreement is settled, not accepted.");
    return labels_empty(question_shown(selected(self))) ? _("It has no labels; Space gives some.")
                                                        : NULL;
}

static const char *cannot_take(App *app, void *self) {
    const char *reason = cannot_accept(app, self);
    if (reason)
        return reason;
    Labels suggested = question_as_suggested(selected(self));
    return labels_empty(&suggested) ? _("The model has no suggestion.") : NULL;
}

static const char *cannot_label(App *app, void *self) {
    const Review *review = self;
    if (review->queue != QUEUE_BLIND)
        return _("That is for the blind queue.");
    const char *reason = no_question(app, self);
    return reason || !question_opinion(selected(review), review->annotator)
               ? reason
               : _("You have labelled this question; Backspace takes that back.");
}

static const char *cannot_settle(App *app, void *self) {
    return ((Review *)self)->queue == QUEUE_DISPUTED ? no_question(app, self)
                                                     : _("That is for the disputed queue.");
}

static const char *cannot_decide_all(App *app, void *self) {
    const Review *review = self;
    return review->queue == QUEUE_DISPUTED ? _("A disagreement is settled, not accepted.")
           : review->loading.task          ? _("The bank is being loaded or ranked.")
                                           : cannot_correct(app, self);
}

static const char *cannot_search(App *app, void *self) {
    return ((Review *)self)->queue == QUEUE_BLIND ? _("The blind queue shows no labels.")
                                                  : no_bank(app, self);
}

static const char *cannot_rank(App *app, void *self) {
    const Review *review = self;
    return review->ranking || review->loading.task ? _("The bank is being loaded or ranked.")
                                                   : no_bank(app, self);
}

static const char *not_trained(App *app UNUSED, void *self) {
    return ((Review *)self)->trainer.started ? NULL : _("No tagger has been trained here yet.");
}

static void show_queue(Review *review, int queue) {
    review->queue = (queue + QUEUE_KINDS) % QUEUE_KINDS;
    list_free(&review->list);
    review_fill(review, -1);
}

static void next_queue(App *app UNUSED, void *self) {
    show_queue(self, (int)((Review *)self)->queue + 1);
}

static void previous_queue(App *app UNUSED, void *self) {
    show_queue(self, (int)((Review *)self)->queue - 1);
}

static void import(App *app, void *self) {
    importer_ask(app, &((Review *)self)->importer, review_choose_bank, self);
}

static void pick_bank(App *app, void *self) {
    importer_pick(app, &((Review *)self)->importer, _("Review which bank?"), review_choose_bank,
                  self);
}

static bool renamed(App *app UNUSED, void *context, const char *name, Error *error) {
    Review *review = context;
    if (!*name || strlen(name) >= sizeof review->annotator)
        return error_set(error, _("Give a name of 1 to %d bytes."), ANNOTATOR_SIZE - 1);
    snprintf(review->annotator, sizeof review->annotator, "%s", name);
    if (review->bank)
        review_fill(review, -1);
    return true;
}

static void rename_annotator(App *app, void *self) {
    dialog_prompt(app, _("Who is working?"), _("Name"), ((Review *)self)->annotator, renamed, self);
}

static bool searched(App *app, void *context, const char *search, Error *error) {
    Review *review = context;
    if (!review_search(app, review, search, error))
        return false;
    if (*search && review->bank && review->queue != QUEUE_ALL)
        show_queue(review, QUEUE_ALL);
    return true;
}

static void search(App *app, void *self) {
    dialog_prompt(app, _("Words, term:NAME, status:NAME or COLUMN=VALUE"), _("Search"),
                  ((Review *)self)->wanted.search, searched, self);
}

static void retrain(App *app, void *self) {
    Review *review = self;
    trainer_ask(app, &review->trainer, review->wanted.name);
}

static void show_training(App *app, void *self) {
    trainer_show(app, &((Review *)self)->trainer);
}

static bool fill_export(const void *bank, Workspace *workspace, const Log *log UNUSED,
                        bool pseudonyms UNUSED, Table *table, Progress *progress, Error *error) {
    LoadedBank loaded;
    bool ok = bank_open(workspace, bank, &loaded, progress, error) &&
              bank_export(&loaded, (BankExport){0}, table, progress, error);
    bank_close(&loaded);
    return ok;
}

static void export(App *app, void *self) {
    const Review *review = self;
    char file[BANK_NAME_SIZE + 16];
    snprintf(file, sizeof file, "%s-reviewed.csv", review->wanted.name);
    dialog_export(app, &(Export){.title = _("Export the bank"),
                                 .suggested_name = file,
                                 .request = review->wanted.name,
                                 .request_size = sizeof review->wanted.name,
                                 .fill = fill_export});
}

typedef struct {
    char bank[BANK_NAME_SIZE];
    ForeignFormat format;
} ForeignExport;

static bool write_foreign(const void *request, Workspace *workspace, const Log *log UNUSED,
                          const Destination *destination, Progress *progress, Error *error) {
    const ForeignExport *wanted = request;
    Outfile file;
    if (!outfile_check_ending(destination->path, FOREIGN_FORMAT_TYPES[wanted->format].ending,
                              error) ||
        !outfile_open(&file, destination->path, destination->overwrite, error))
        return false;
    LoadedBank loaded;
    bool ok =
        bank_open(workspace, wanted->bank, &loaded, progress, error) &&
        bank_export_for(&loaded, (BankExport){0}, wanted->format, file.stream, progress, error);
    bank_close(&loaded);
    return outfile_close(&file, ok, error);
}

static void format_picked(App *app, void *context, int index, const char *item UNUSED) {
    ForeignExport request = {.format = index};
    memcpy(request.bank, ((Review *)context)->wanted.name, sizeof request.bank);
    char file[2 * BANK_NAME_SIZE];
    snprintf(file, sizeof file, "%s-%s%s", request.bank, FOREIGN_FORMAT_TYPES[index].name,
             FOREIGN_FORMAT_TYPES[index].ending);
    dialog_export(app, &(Export){.title = _("Export the bank"),
                                 .suggested_name = file,
                                 .request = &request,
                                 .request_size = sizeof request,
                                 .write = write_foreign});
}

static void export_for(App *app, void *self) {
    const char *items[FOREIGN_FORMATS] = {"doccano", "Label Studio",
                                          _("Label Studio's labelling configuration"),
                                          _("The terms alone, as a taxonomy file")};
    dialog_pick(app, _("Export for which program?"), items, FOREIGN_FORMATS, 0, format_picked,
                self);
}

static bool remove_bank(void *context, Workspace *workspace, Progress *progress, Error *error) {
    return banks_delete(workspace, context, progress, error);
}

static void removed(App *app, void *context, const Error *error) {
    app_error(app, error);
    free(context);
}

static void delete_confirmed(App *app, void *context) {
    const Review *review = context;
    bool same = review->bank && review->bank->loaded.bank.info.id == review->pending.bank;
    char *name = same ? strdup(review->wanted.name) : NULL;
    if (name)
        task_start(app, (TaskSpec){_("Deleting the bank"), remove_bank, removed, .context = name});
    else if (same)
        app_status(app, "%s", _("out of memory"));
}

static void delete_bank(App *app, void *self) {
    Review *review = self;
    const BankInfo *bank = &review->bank->loaded.bank.info;
    review->pending.bank = bank->id;
    dialog_confirm(app, delete_confirmed, review,
                   _("Delete the bank '%s', with its %d questions and every decision?"), bank->name,
                   bank->questions);
}

enum { DECIDES = ACTION_FOOTER | ACTION_WRITES };

// clang-format off
static const Action ACTIONS[] = {
    {K_ENTER, N_("accept"), N_("Confirm the labels, or the suggestion if there are none."),
     review_accept, cannot_accept, DECIDES},
    {K_ENTER, N_("label"), N_("Label the question without seeing any labels."),
     review_edit, cannot_label, DECIDES},
    {K_ENTER, N_("settle"), N_("End the disagreement by choosing whose labels stand."),
     review_take_side, cannot_settle, DECIDES},
    {'=', N_("take"), N_("Correct the labels to the model's suggestion."),
     review_take, cannot_take, DECIDES},
    {' ', N_("correct"), N_("Tick the right labels."), review_edit, cannot_correct, DECIDES},
    {'-', N_("skip"), N_("Put the question aside for later."), review_skip, no_question, DECIDES},
    {K_BACKSPACE, N_("undo"), N_("Take back your latest decision."), review_undo, no_bank, DECIDES},
    {';', N_("note"), N_("Leave a note on the question."), review_note, no_question, DECIDES},
    {K_CTRL('f'), N_("search"), N_("List only the questions with some words, term or value."),
     search, cannot_search, ACTION_FOOTER},
    {'!', N_("terms"), N_("See the terms and their counts; add, rename, move or merge them."),
     review_show_terms, no_bank, ACTION_FOOTER},
    {K_CTRL('e'), N_("edit text"), N_("Change the question's text."),
     review_edit_text, no_question, ACTION_WRITES},
    {K_RIGHT, N_("next queue"), N_("Go to the next queue."), next_queue, no_bank, 0},
    {K_LEFT, N_("previous queue"), N_("Go to the queue before."), previous_queue, no_bank, 0},
    {'+', N_("import"), N_("Read a file of questions into a bank."), import, NULL, DECIDES},
    {'[', N_("choose bank"), N_("Choose the bank to review."), pick_bank, NULL, ACTION_FOOTER},
    {'*', N_("retrain"), N_("Train a tagger on this bank, and see before and after."),
     retrain, no_bank, DECIDES},
    {'%', N_("agreement"), N_("See how far blind labels agree with the others."),
     review_show_agreement, no_bank, ACTION_FOOTER},
    {'e', N_("export"), N_("Write the bank with all its columns."), export, no_bank, DECIDES},
    {'#', N_("rank again"), N_("Order the queues again, learning from the decisions so far."),
     review_rank, cannot_rank, ACTION_WRITES},
    {'@', N_("annotator"), N_("Say who is working."), .run = rename_annotator},
    {0, N_("accept all"), N_("Confirm the labels of every listed question, asking first."),
     review_accept_all, cannot_decide_all, ACTION_WRITES},
    {0, N_("take all"), N_("Take the model's suggestion for every listed question, asking first."),
     review_take_all, cannot_decide_all, ACTION_WRITES},
    {0, N_("add to all"), N_("Give every listed question a term."),
     review_add_to_all, cannot_decide_all, ACTION_WRITES},
    {0, N_("remove from all"), N_("Take a term from every listed question."),
     review_remove_from_all, cannot_decide_all, ACTION_WRITES},
    {0, N_("term history"), N_("See who changed the bank's terms, and when."),
     review_show_term_history, no_bank, 0},
    {0, N_("export for"), N_("Write the bank for doccano or Label Studio."),
     export_for, no_bank, ACTION_WRITES},
    {0, N_("show training"), N_("See the curves and figures of the latest training."),
     show_training, not_trained, 0},
    {0, N_("delete bank"), N_("Delete this bank and its decisions, asking first."),
     delete_bank, no_bank, ACTION_WRITES},
    {0},
};
// clang-format on

static bool key(App *app UNUSED, void *self, const Key *pressed) {
    Review *review = self;
    if (!review_ready(review))
        return false;
    for (int queue = 0; pressed->code == K_CLICK && queue < QUEUE_KINDS; queue++)
        if (rect_contains(review->tabs[queue], pressed->x, pressed->y))
            show_queue(review, queue);
    int32_t code = key_command(pressed);
    if (!review->list.filtering && (code == K_ENTER || code == K_LEFT || code == K_RIGHT))
        return false;
    if (pane_focus_key(&review->focus, review->parts, REVIEW_PARTS, pressed)) {
        review->list.filtering = false;
        return true;
    }
    if (review->focus == REVIEW_QUESTION)
        return text_view_key(&review->question, pressed);
    ListResult result = list_key(&review->list, pressed);
    if (result == LIST_MOVED)
        review->question.top = 0;
    return result != LIST_IGNORED;
}

static void release(void *self) {
    Review *review = self;
    list_free(&review->list);
    text_view_free(&review->question);
    derived_free(&review->loading);
    derived_free(&review->table);
    free(review->pending.questions.items);
    importer_free(&review->importer);
    trainer_free(&review->trainer);
}

const Pane REVIEW_PANE = {
    .title = N_("Review"),
    .summary = N_("Which labels are most likely wrong?"),
    .size = sizeof(Review),
    .actions = ACTIONS,
    .changed = review_changed,
    .draw = review_draw,
    .key = key,
    .free = release,
};
