/* The keys that decide. Each commits at once, and moves on to the next question. */
#include "ui/panes/review/editor.h"
#include "ui/panes/review/review.h"

enum { MOST_SIDES = 32 };

const BankQuestion *review_begin(Review *review, DecisionKind kind) {
    review->pending.bank = review->bank->loaded.bank.info.id;
    review->pending.question = review_selected(review);
    review->pending.kind = kind;
    return bank_question(&review->bank->loaded, review->pending.question);
}

LoadedBank *review_pending_bank(Review *review, Error *error) {
    if (review->bank && review->bank->loaded.bank.info.id == review->pending.bank)
        return &review->bank->loaded;
    error_set(error, _("the bank has been deleted"));
    return NULL;
}

static void advance(App *app, Review *review) {
    List *list = &review->list;
    if (review_selected(review) != review->pending.question)
        return;
    review->question.top = 0;
    if (list->cursor + 1 < list->count)
        list->cursor++;
    else
        app_status(app, _("That was the last question of this queue."));
}

bool review_commit(App *app, Review *review, Choice choice, Error *error) {
    LoadedBank *loaded = review_pending_bank(review, error);
    choice.questions = &review->pending.question;
    choice.count = 1;
    choice.kind = review->pending.kind;
    choice.annotator = review->annotator;
    if (!loaded || !bank_decide(app_workspace(app), loaded, &choice, NULL, error))
        return false;
    review_decided(app, review);
    if (choice.kind <= DECISION_SKIP)
        advance(app, review);
    return true;
}

static void commit_or_say(App *app, Review *review, Labels labels) {
    Error error;
    if (!review_commit(app, review, (Choice){.labels = labels}, &error))
        app_error(app, &error);
}

static DecisionKind in_this_queue(const Review *review, DecisionKind usual) {
    return review->queue == QUEUE_BLIND      ? DECISION_BLIND
           : review->queue == QUEUE_DISPUTED ? DECISION_SETTLE
                                             : usual;
}

void review_accept(App *app, void *self) {
    Review *review = self;
    const BankQuestion *question = review_begin(review, in_this_queue(review, DECISION_ACCEPT));
    const Decision *own = question_opinion(question, review->annotator);
    if (own && own == question->decided && review->pending.kind == DECISION_ACCEPT)
        advance(app, review);
    else
        commit_or_say(app, review, (Labels){0});
}

void review_take(App *app, void *self) {
    commit_or_say(app, self, question_as_suggested(review_begin(self, DECISION_CORRECT)));
}

void review_skip(App *app, void *self) {
    review_begin(self, DECISION_SKIP);
    commit_or_say(app, self, (Labels){0});
}

static bool edited(App *app, void *context, const Labels *labels, Error *error) {
    return review_commit(app, context, (Choice){.labels = *labels}, error);
}

void review_edit(App *app, void *self) {
    Review *review = self;
    const BankQuestion *question = review_begin(review, in_this_queue(review, DECISION_CORRECT));
    bool blind = review->queue == QUEUE_BLIND;
    editor_open(app, &(LabelEdit){.title = blind ? _("Label blind") : _("Correct the labels"),
                                  .taxonomy = review->bank->loaded.taxonomy->json,
                                  .text = question->text,
                                  .start = blind ? &NO_LABELS : question_shown(question),
                                  .suggested = blind ? &NO_LABELS : &question->score.suggested,
                                  .saved = edited,
                                  .context = review});
}

/* The original labels, then each annotator's in the order given. */
static int list_sides(const BankQuestion *question, const Labels *labels[MOST_SIDES],
                      const char *who[MOST_SIDES]) {
    int count = 0;
    if (!labels_empty(&question->original)) {
        labels[count] = &question->original;
        who[count++] = question->source;
    }
    for (const Decision *d = question->history; d && count < MOST_SIDES; d = d->next) {
        if (d == question_opinion(question, d->annotator)) {
            labels[count] = &d->labels;
            who[count++] = d->annotator;
        }
    }
    return count;
}

static void describe_side(LoadedBank *loaded, const Labels *labels, const char *who, Buffer *out) {
    buffer_truncate(out, 0);
    buffer_printf(out, "%s\t", who);
    bank_describe(loaded, labels, out);
}

static void side_picked(App *app, void *context, int index, const char *item) {
    Review *review = context;
    Error error;
    LoadedBank *loaded = review_pending_bank(review, &error);
    const Labels *labels[MOST_SIDES];
    const char *who[MOST_SIDES];
    int count =
        loaded ? list_sides(bank_question(loaded, review->pending.question), labels, who) : 0;
    Buffer now = {0};
    if (index < count)
        describe_side(loaded, labels[index], who[index], &now);
    if (index < count && !strcmp(buffer_text(&now), item))
        commit_or_say(app, review, *labels[index]);
    else
        app_status(app, _("Someone has just changed this question; look at it again."));
    buffer_free(&now);
}

void review_take_side(App *app, void *self) {
    Review *review = self;
    const Labels *labels[MOST_SIDES];
    const char *who[MOST_SIDES], *items[MOST_SIDES];
    Buffer texts[MOST_SIDES] = {0};
    int count = list_sides(review_begin(review, DECISION_SETTLE), labels, who);
    for (int i = 0; i < count; i++) {
        describe_side(&review->bank->loaded, labels[i], who[i], &texts[i]);
        items[i] = buffer_text(&texts[i]);
    }
    dialog_pick(app, _("Whose labels stand?"), items, count, 0, side_picked, review);
    for (int i = 0; i < count; i++)
        buffer_free(&texts[i]);
}

static bool noted(App *app, void *context, const char *text, Error *error) {
    return review_commit(app, context, (Choice){.note = text}, error);
}

void review_note(App *app, void *self) {
    review_begin(self, DECISION_NOTE);
    dialog_prompt(app, _("Leave a note"), _("Note"), "", noted, self);
}

void review_undo(App *app, void *self) {
    Review *review = self;
    OpenBank *bank = review->bank;
    Error error;
    int count;
    const Decision *undone =
        bank_undo(app_workspace(app), &bank->loaded, review->annotator, &count, &error);
    if (!undone) {
        app_status(app, "%s", error.message);
        return;
    }
    for (int row = 0; row < review->list.source.rows; row++)
        if (bank->queue[row] == undone->question)
            list_select(&review->list, row);
    if (review_selected(review) != undone->question)
        review_fill(review, undone->question);
    review_decided(app, review);
    if (count > 1)
        app_status(app, _("Took back a decision on %d questions."), count);
    else
        app_status(app, _("Took back \"%s\" on question %s."), _(decision_name(undone->kind)),
                   bank_question(&bank->loaded, undone->question)->id);
}
