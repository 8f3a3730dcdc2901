#include "bank/review/merge.h"

#include "base/i18n.h"
#include "base/numeric.h"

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

static bool copy_some(Workspace *workspace, const Bank *theirs, size_t first, LoadedBank *ours,
                      Error *error) {
    size_t end = MIN(first + DECISIONS_A_TRANSACTION, theirs->decisions.count);
    for (size_t i = first; i < end; i++) {
        Decision decision = *theirs->decisions.items[i];
        decision.question = bank_find(ours, theirs->questions.items[decision.question].id, error);
        if (decision.question < 0 || !bank_record(workspace, &ours->bank, &decision, error))
            return false;
    }
    return true;
}

static bool copy_decisions(Workspace *workspace, const Bank *theirs, BankMerged *merged,
                           Progress *progress, Error *error) {
    LoadedBank ours;
    bool ok = bank_open(workspace, theirs->info.name, &ours, progress, error);
    size_t before = ours.bank.decisions.count;
    progress_begin(progress, _("copying decisions"), (int64_t)theirs->decisions.count);
    for (size_t first = 0; ok && first < theirs->decisions.count; first += DECISIONS_A_TRANSACTION)
        ok = progress_update(progress, (int64_t)first, error) &&
             workspace_begin(workspace, error) &&
             workspace_end(workspace, copy_some(workspace, theirs, first, &ours, error), error);
    merged->decisions = (int)(ours.bank.decisions.count - before);
    bank_close(&ours);
    return ok;
}

bool bank_merge(Workspace *workspace, Workspace *source, const char *bank, BankMerged *merged,
                Progress *progress, Error *error) {
    Bank theirs;
    bool ok = bank_load(source, bank, &theirs, progress, error);
    if (!ok && error->kind != ERROR_STOPPED)
        error_locate(error, "%s", source->path);
    BankAddition addition = {bank, theirs.info.taxonomy, .questions = theirs.questions.items,
                             .count = theirs.info.questions};
    ok = ok && check_taxonomy(workspace, &theirs.info, error) &&
         banks_add(workspace, &addition, progress, error) &&
         copy_decisions(workspace, &theirs, merged, progress, error);
    merged->questions = addition.added;
    bank_free(&theirs);
    return ok;
}
