/* Keeps the pane's bank in step with the workspace, and ranks it when that is due. */
#include "app/review.h"
#include "bank/review/rank.h"
#include "bank/review/search.h"
#include "ui/panes/review/review.h"

#include <stdlib.h>

/* A read-only workspace stores no ranking, so there it is part of loading. A search for a term
 * that has gone since finds everything. */
static bool load(void *result, Progress *progress, Error *error) {
    OpenBank *bank = result;
    const BankRequest *request = bank->head.request;
    Workspace *workspace = bank->head.workspace;
    LoadedBank *loaded = &bank->loaded;
    if (!*request->name)
        return true;
    if (!bank_open(workspace, request->name, loaded, progress, error) ||
        (workspace->read_only && bank_needs_ranking(loaded) &&
         !bank_rank(workspace, loaded, (Start){0}, progress, error)))
        return false;
    bank->queue = ARENA_NEW(&bank->head.arena, int, loaded->bank.questions.count + 1);
    return arena_ok(&bank->head.arena, error) && orders_sort(loaded, &bank->orders, error) &&
           (!bank_check_search(loaded, request->search, error) ||
            queue_search(loaded, QUEUE_ALL, request->search, &bank->found, error));
}

static void release(void *result) {
    OpenBank *bank = result;
    bank_close(&bank->loaded);
    orders_free(&bank->orders);
    free(bank->found);
}

static const DerivedType BANK = {N_("Loading the bank"),
                                 DERIVED_FROM_WORKSPACE,
                                 sizeof(OpenBank),
                                 sizeof(BankRequest),
                                 load,
                                 .subject_size = BANK_NAME_SIZE,
                                 .release = release};

/* Someone who was labelling blind must not be shown the labels on coming back. */
static bool was_labelling_blind(const Bank *bank, const char *annotator) {
    for (size_t i = bank->decisions.count; i--;) {
        const Decision *decision = bank->decisions.items[i];
        if (decision_labels(decision) && !strcmp(decision->annotator, annotator))
            return decision->kind == DECISION_BLIND;
    }
    return false;
}

/* The selection stays on its question, so that a key never lands on one that was not read. Returns
 * whether another bank shows now. */
static bool update(App *app, Review *review) {
    int64_t before = review->bank ? review->bank->loaded.bank.info.id : 0;
    int selected = review_ready(review) ? review_selected(review) : -1;
    if ((!*review->wanted.name && !review->loading.latest) ||
        !derived_update(app, &review->loading, &BANK, NULL, &review->wanted))
        return false;
    OpenBank *bank = review->bank = *review->wanted.name ? review->loading.shown : NULL;
    bool same = bank && bank->loaded.bank.info.id == before;
    if (!same)
        list_free(&review->list);
    if (bank && !same && was_labelling_blind(&bank->loaded.bank, review->annotator))
        review->queue = QUEUE_BLIND;
    if (bank)
        review_fill(review, same ? selected : -1);
    return true;
}

/* What a task on a bank starts from. */
typedef struct {
    Review *review;
    char name[BANK_NAME_SIZE];
} BankJob;

static void start(App *app, Review *review, TaskSpec spec) {
    BankJob *job = spec.context = calloc(1, sizeof *job);
    if (!job) {
        app_status(app, "%s", _("out of memory"));
        return;
    }
    job->review = review;
    memcpy(job->name, review->wanted.name, sizeof job->name);
    task_start(app, spec);
}

static bool rank(void *context, Workspace *workspace, Progress *progress, Error *error) {
    LoadedBank loaded;
    bool ok = bank_open(workspace, ((BankJob *)context)->name, &loaded, progress, error) &&
              bank_rank(workspace, &loaded, (Start){0}, progress, error);
    bank_close(&loaded);
    return ok;
}

static void ranked(App *app, void *context, const Error *error) {
    Review *review = ((BankJob *)context)->review;
    if (!error) {
        review->wanted.reloads++;
    } else if (!task_was_abandoned(error)) {
        review->ranking_stopped = true;
        app_error(app, error);
    }
    free(context);
}

void review_rank(App *app, void *self) {
    Review *review = self;
    start(app, review,
          (TaskSpec){_("Ranking the questions"), rank, ranked, .slot = &review->ranking,
                     .view_only = true});
}

/* It is not watched, so that quitting waits for it. */
static bool follow_decisions(void *context, Workspace *workspace, Progress *progress UNUSED,
                             Error *error) {
    BankJob *job = context;
    bool ok = true;
    while (ok && atomic_exchange(&job->review->follow_wanted, false))
        ok = review_follow(workspace, job->name, NULL, error);
    return ok;
}

static void followed(App *app, void *context, const Error *error) {
    if (error)
        ((BankJob *)context)->review->follow_wanted = false;
    app_error(app, error);
    free(context);
}

static void start_following(App *app, Review *review) {
    if (review->follow_wanted && !review->following)
        start(app, review,
              (TaskSpec){_("Updating the dataset's concepts"), follow_decisions, followed,
                         .slot = &review->following, .view_only = true});
}

void review_decided(App *app, Review *review) {
    review->progress = bank_progress(&review->bank->loaded, review->annotator);
    if (*review->bank->loaded.bank.info.dataset)
        review->follow_wanted = true;
    start_following(app, review);
}

static void want_bank(Review *review, const char *name) {
    task_abandon(&review->ranking);
    review->ranking_stopped = false;
    BankRequest wanted = {.reloads = review->wanted.reloads + 1};
    snprintf(wanted.name, sizeof wanted.name, "%s", name);
    review->wanted = wanted;
}

void review_choose_bank(App *app, void *self, const char *name) {
    want_bank(self, name);
    update(app, self);
}

bool review_search(App *app, Review *review, const char *search, Error *error) {
    if (strlen(search) >= SEARCH_SIZE)
        return error_set(error, _("A search holds at most %d bytes."), SEARCH_SIZE - 1);
    if (review->bank && !bank_check_search(&review->bank->loaded, search, error))
        return false;
    memset(review->wanted.search, 0, SEARCH_SIZE);
    memcpy(review->wanted.search, search, strlen(search));
    update(app, review);
    return true;
}

/* When the wanted bank is not there, the newest takes its place. */
static bool check_choice(App *app, Review *review, Error *error) {
    Arena arena = {0};
    BankInfo *banks;
    int count;
    bool ok = banks_list(app_workspace(app), &arena, &banks, &count, error), found = false;
    for (int i = 0; ok && i < count; i++)
        found |= !strcmp(banks[i].name, review->wanted.name);
    if (ok && !found && (count || *review->wanted.name))
        want_bank(review, count ? banks[count - 1].name : "");
    arena_free(&arena);
    return ok;
}

static bool refresh(App *app, Review *review, Error *error) {
    if (!check_choice(app, review, error))
        return false;
    update(app, review);
    if (!review->bank)
        return true;
    LoadedBank *loaded = &review->bank->loaded;
    bool outdated;
    if (!bank_refresh(app_workspace(app), &loaded->bank, &outdated, error))
        return false;
    review->progress = bank_progress(loaded, review->annotator);
    if (review->loading.task || review->ranking)
        return true;
    if (outdated) {
        review->wanted.reloads++;
        update(app, review);
    } else if (bank_needs_ranking(loaded) && !review->ranking_stopped) {
        review_rank(app, review);
    }
    return true;
}

void review_changed(App *app, void *self, unsigned changes) {
    Review *review = self;
    if (!*review->annotator)
        snprintf(review->annotator, sizeof review->annotator, "%s", app_annotator(app));
    review->importer.annotator = review->annotator;
    review->ranking_stopped &= !(changes & CHANGED_RETRY);
    review->commits += (changes & CHANGED_WORKSPACE) != 0;
    start_following(app, review);
    Error error;
    if ((update(app, review) || changes & (CHANGED_WORKSPACE | CHANGED_RETRY)) &&
        !refresh(app, review, &error))
        app_status(app, "%s", error.message);
}
