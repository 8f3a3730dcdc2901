#include "bank/review/merge.h"

#include "base/i18n.h"
#include "base/numeric.h"

#include <stdlib.h>

enum { DECISIONS_A_TRANSACTION = 500 };

static bool check_taxonomy(Workspace *workspace, const BankInfo *theirs, Error *error) {
    Arena arena = {0};
    BankInfo ours = *theirs;
    bool exists;
    bool ok = banks_exists(workspace, theirs->name, &exists, error) &&
              (!exists || banks_find(workspace, theirs->name, &arena, &ours, error)) &&
              (!strcmp(ours.taxonomy, theirs->taxonomy) ||
               error_set(error,
                         _("the two banks named '%s' have different taxonomies; import the "
                           "questions with the same one in both workspaces"),
                         theirs->name));
    arena_free(&arena);
    return ok;
}

/* Labels pass from one workspace to the other as they are stored, under their terms' keys. */
static bool load_stored(Workspace *workspace, const char *name, Bank *bank, TermChanges *changes,
                        Progress *progress, Error *error) {
    return workspace_begin_read(workspace, error) &&
           workspace_end(workspace,
                         banks_find(workspace, name, &bank->storage, &bank->info, error) &&
                             (!changes || term_changes_load(workspace, bank->info.id,
                                                            &bank->storage, changes, error)) &&
                             bank_load(workspace, bank, progress, error),
                         error);
}

/* The two histories together must still make a taxonomy. */
static bool copy_term_changes(Workspace *workspace, const char *name, const TermChanges *changes,
                              Error *error) {
    Arena arena = {0};
    BankInfo ours;
    LoadedBank together = {0};
    bool ok = banks_find(workspace, name, &arena, &ours, error);
    for (size_t i = 0; ok && i < changes->count; i++)
        ok = term_changes_add(workspace, ours.id, &changes->items[i], error);
    ok = ok && bank_open_terms(workspace, name, &together, error);
    bank_close(&together);
    arena_free(&arena);
    return ok;
}

static bool copy_some(Workspace *workspace, const Bank *theirs, size_t first, Bank *ours,
                      Error *error) {
    Decision decisions[DECISIONS_A_TRANSACTION];
    int count = (int)MIN(DECISIONS_A_TRANSACTION, theirs->decisions.count - first);
    for (int i = 0; i < count; i++) {
        decisions[i] = *theirs->decisions.items[first + i];
        const char *id = theirs->questions.items[decisions[i].question].id;
        if ((decisions[i].question = names_find(&ours->ids, id)) < 0)
            return error_set(error, _("the bank '%s' has no question with the id '%s'"),
                             ours->info.name, id);
    }
    return bank_record(workspace, ours, decisions, count, error);
}

static bool copy_decisions(Workspace *workspace, const Bank *theirs, BankMerged *merged,
                           Progress *progress, Error *error) {
    Bank ours = {0};
    bool ok = load_stored(workspace, theirs->info.name, &ours, NULL, progress, error);
    size_t before = ours.decisions.count;
    progress_begin(progress, _("copying decisions"), (int64_t)theirs->decisions.count);
    for (size_t first = 0; ok && first < theirs->decisions.count; first += DECISIONS_A_TRANSACTION)
        ok = progress_update(progress, (int64_t)first, error) &&
             copy_some(workspace, theirs, first, &ours, error);
    merged->decisions = (int)(ours.decisions.count - before);
    bank_free(&ours);
    return ok;
}

bool bank_merge(Workspace *workspace, Workspace *source, const char *bank, BankMerged *merged,
                Progress *progress, Error *error) {
    Bank theirs = {0};
    TermChanges changes = {0};
    bool ok = load_stored(source, bank, &theirs, &changes, progress, error);
    if (!ok && error->kind != ERROR_STOPPED)
        error_locate(error, "%s", source->path);
    BankAddition none = {bank, theirs.info.taxonomy, .count = 0}, addition = none;
    addition.questions = theirs.questions.items;
    addition.count = theirs.info.questions;
    addition.columns = theirs.columns.items;
    addition.column_count = (int)theirs.columns.count;
    /* The terms come first, since questions may have them. */
    ok = ok && check_taxonomy(workspace, &theirs.info, error) &&
         (!changes.count ||
          (banks_add(workspace, &none, progress, error) && workspace_begin(workspace, error) &&
           workspace_end(workspace, copy_term_changes(workspace, bank, &changes, error), error))) &&
         banks_add(workspace, &addition, progress, error) &&
         copy_decisions(workspace, &theirs, merged, progress, error);
    merged->questions = addition.added;
    free(changes.items);
    bank_free(&theirs);
    return ok;
}
