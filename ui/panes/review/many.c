/* Decisions on every question that the list shows, and the picker of terms. */
#include "app/review.h"
#include "ui/panes/review/review.h"

#include <stdlib.h>

void review_pick_term(App *app, Review *review, const char *title, const Taxonomy *taxonomy,
                      TermKind kind, const char *first, Picked *picked) {
    Arena arena = {0};
    const char **items = ARENA_NEW(&arena, const char *, taxonomy->count + 1);
    int count = 0;
    if (items && first)
        items[count++] = first;
    for (const Term *term = taxonomy->terms; items && term < taxonomy->terms + taxonomy->count;
         term++)
        if (kind == TERM_KINDS || term->kind == kind)
            items[count++] =
                arena_printf(&arena, "%*s%s\t%s", 2 * term->level, "", term_name(term), term->id);
    if (arena.failed)
        app_status(app, "%s", _("out of memory"));
    else
        dialog_pick(app, title, items, count, 0, picked, review);
    arena_free(&arena);
}

const char *review_picked_term(const char *item) {
    return strchr(item, '\t') ? strrchr(item, '\t') + 1 : "";
}

typedef struct {
    const char *bank;
    int64_t id;
    Choice choice;
    int made;
    Arena storage;
} ManyDecisions;

static bool decide(void *context, Workspace *workspace, Progress *progress, Error *error) {
    ManyDecisions *many = context;
    LoadedBank loaded = {0};
    bool ok =
        arena_ok(&many->storage, error) &&
        bank_open(workspace, many->bank, &loaded, progress, error) &&
        (loaded.bank.info.id == many->id || error_set(error, _("the bank has been deleted"))) &&
        bank_decide(workspace, &loaded, &many->choice, &many->made, error) &&
        review_follow(workspace, many->bank, progress, error);
    bank_close(&loaded);
    return ok;
}

static void decided(App *app, void *context, const Error *error) {
    ManyDecisions *many = context;
    app_error(app, error);
    if (!error && many->made && many->made < many->choice.count)
        app_status(app, _("Questions decided: %d, passed over: %d. Backspace takes them all back."),
                   many->made, many->choice.count - many->made);
    else if (!error && many->made)
        app_status(app, _("Questions decided: %d. Backspace takes them all back."), many->made);
    else if (!error)
        app_status(app, _("That changes no question."));
    arena_free(&many->storage);
    free(many);
}

static void confirmed(App *app, void *context) {
    const Review *review = context;
    ManyDecisions *many = calloc(1, sizeof *many);
    if (!many) {
        app_status(app, "%s", _("out of memory"));
        return;
    }
    Arena *storage = &many->storage;
    size_t count = review->pending.questions.count;
    many->bank = arena_text(storage, review->wanted.name);
    many->id = review->pending.bank;
    many->choice =
        (Choice){arena_copy(storage, review->pending.questions.items, count * sizeof(int)),
                 (int)count, review->pending.kind, arena_text(storage, review->annotator),
                 .suggested = review->pending.suggested};
    if (*review->pending.term)
        *(review->pending.removes ? &many->choice.remove : &many->choice.add) =
            arena_text(storage, review->pending.term);
    task_start(app, (TaskSpec){_("Saving the decisions"), decide, decided, .context = many});
}

/* Returns how many questions are listed, or 0 after saying that memory ran out. */
static int begin_many(App *app, Review *review, DecisionKind kind, bool suggested, bool removes) {
    review_begin(review, kind);
    review->pending.suggested = suggested;
    review->pending.removes = removes;
    *review->pending.term = '\0';
    review->pending.questions.count = 0;
    for (int position = 0; position < review->list.count; position++) {
        if (!ARRAY_PUSH(review->pending.questions,
                        review->bank->queue[list_row_at(&review->list, position)])) {
            app_status(app, "%s", _("out of memory"));
            return 0;
        }
    }
    return review->list.count;
}

void review_accept_all(App *app, void *self) {
    int count = begin_many(app, self, DECISION_ACCEPT, false, false);
    if (count)
        dialog_confirm(app, confirmed, self, _("Accept the labels of all %d listed questions?"),
                       count);
}

void review_take_all(App *app, void *self) {
    int count = begin_many(app, self, DECISION_CORRECT, true, false);
    if (count)
        dialog_confirm(app, confirmed, self,
                       _("Take the model's suggestion for all %d listed questions?"), count);
}

static void term_picked(App *app, void *context, int index UNUSED, const char *item) {
    Review *review = context;
    snprintf(review->pending.term, sizeof review->pending.term, "%s", review_picked_term(item));
    dialog_confirm(app, confirmed, review,
                   review->pending.removes ? _("Take '%s' from all %d listed questions?")
                                           : _("Give '%s' to all %d listed questions?"),
                   review->pending.term, (int)review->pending.questions.count);
}

void review_add_to_all(App *app, void *self) {
    if (begin_many(app, self, DECISION_CORRECT, false, false))
        review_pick_term(app, self, _("Give them which term?"),
                         ((Review *)self)->bank->loaded.taxonomy, TERM_KINDS, NULL, term_picked);
}

void review_remove_from_all(App *app, void *self) {
    if (begin_many(app, self, DECISION_CORRECT, false, true))
        review_pick_term(app, self, _("Take which term from them?"),
                         ((Review *)self)->bank->loaded.taxonomy, TERM_KINDS, NULL, term_picked);
}
