/* Keeps the pane's bank in step with the workspace. BankLoad and ranking are tasks. */
#include "bank/review/rank.h"
#include "ui/panes/review/review.h"

#include <stdlib.h>

typedef struct {
    Review *review;
    char name[BANK_NAME_SIZE];
    bool rank;
    OpenBank *bank;
} BankLoad;

void open_bank_free(OpenBank *bank) {
    if (!bank)
        return;
    bank_close(&bank->loaded);
    orders_free(&bank->orders);
    free(bank->queue);
    free(bank);
}

static bool load(void *context, Workspace *workspace, Progress *progress, Error *error) {
    BankLoad *loading = context;
    OpenBank *bank = loading->bank = calloc(1, sizeof *bank);
    if (!bank)
        return error_memory(error);
    LoadedBank *loaded = &bank->loaded;
    return bank_open(workspace, loading->name, loaded, progress, error) &&
           (!loading->rank || bank_rank(workspace, loaded, (Start){0}, progress, error)) &&
           orders_sort(loaded, &bank->orders, error) &&
           ((bank->queue = calloc(loaded->bank.questions.count + 1, sizeof *bank->queue)) ||
            error_memory(error));
}

/* Someone who was labelling blind must not be shown the labels on coming back. */
static bool was_labelling_blind(const Bank *bank, const char *annotator) {
    for (size_t i = bank->decisions.count; i--;) {
        const Decision *decision = bank->decisions.items[i];
        if (decision_labels(decision) && !strcmp(decision->annotator, annotator))
            return decision->kind == DECISION_BLIND;
    }
    return false;
}

/* The selection stays on its question, so that a key never lands on one that was not read. */
static void show(Review *review, OpenBank *bank, bool first_ranking) {
    OpenBank *old = review->bank;
    bool same = old && old->loaded.bank.info.id == bank->loaded.bank.info.id;
    int selected = same && !first_ranking ? review_selected(review) : -1;
    if (!same && was_labelling_blind(&bank->loaded.bank, review->annotator))
        review->queue = QUEUE_BLIND;
    review->bank = bank;
    review_fill(review, selected);
    open_bank_free(old);
}

static void loaded(App *app, void *context, const Error *error) {
    BankLoad *loading = context;
    Review *review = loading->review;
    if (!error) {
        bool unseen = loading->rank && !review->bank->loaded.bank.info.rankings;
        show(review, loading->bank, unseen);
        review_changed(app, review, CHANGED_WORKSPACE);
    } else if (!task_was_abandoned(error) && loading->rank) {
        review->ranking_stopped = true;
        app_error(app, error);
    } else if (!task_was_abandoned(error)) {
        review->failed = true;
        review->failure = *error;
    }
    if (error)
        open_bank_free(loading->bank);
    free(loading);
}

static void start(App *app, Review *review, bool rank) {
    BankLoad *loading = calloc(1, sizeof *loading);
    if (!loading) {
        review->failed = true;
        error_memory(&review->failure);
        return;
    }
    *loading = (BankLoad){.review = review, .rank = rank};
    memcpy(loading->name, review->name, sizeof loading->name);
    task_start(app, (TaskSpec){rank ? _("Ranking the questions") : _("Loading the bank"), load,
                               loaded, loading, &review->task, .view_only = true});
}

void review_rank(App *app, void *self) {
    start(app, self, true);
}

static void close_bank(Review *review, const char *next) {
    task_abandon(&review->task);
    list_free(&review->list);
    open_bank_free(review->bank);
    review->bank = NULL;
    review->failed = review->ranking_stopped = false;
    snprintf(review->name, sizeof review->name, "%s", next);
}

void review_choose_bank(App *app, void *self, const char *name) {
    close_bank(self, name);
    start(app, self, false);
}

/* When the wanted bank is not there, the newest takes its place. */
static bool check_choice(App *app, Review *review, Error *error) {
    Arena arena = {0};
    BankInfo *banks;
    int count;
    bool ok = banks_list(app_workspace(app), &arena, &banks, &count, error), found = false;
    for (int i = 0; ok && i < count; i++)
        found |= !strcmp(banks[i].name, review->name);
    if (ok && !found)
        close_bank(review, count ? banks[count - 1].name : "");
    arena_free(&arena);
    return ok;
}

static bool follow(App *app, Review *review, Error *error) {
    if (!check_choice(app, review, error))
        return false;
    if (!*review->name || review->failed)
        return true;
    LoadedBank *loaded = review->bank ? &review->bank->loaded : NULL;
    bool outdated = true;
    if (loaded && !bank_refresh(app_workspace(app), &loaded->bank, &outdated, error))
        return false;
    if (loaded)
        review->progress = bank_progress(loaded, review->annotator);
    if (!review->task && (outdated || (bank_needs_ranking(loaded) && !review->ranking_stopped)))
        start(app, review, !outdated);
    return true;
}

void review_changed(App *app, void *self, unsigned changes) {
    Review *review = self;
    if (!*review->annotator)
        snprintf(review->annotator, sizeof review->annotator, "%s", app_annotator(app));
    if (changes & CHANGED_RETRY)
        review->failed = review->ranking_stopped = false;
    if (changes & (CHANGED_WORKSPACE | CHANGED_RETRY) && !follow(app, review, &review->failure))
        review->failed = true;
}
