#include "app/review.h"

#include "bank/join.h"
#include "store/datasets.h"

#include <string.h>

bool review_follow(Workspace *workspace, const char *bank, Progress *progress, Error *error) {
    Arena arena = {0};
    BankInfo *banks;
    Dataset *datasets;
    int bank_count, dataset_count;
    bool ok = banks_list(workspace, &arena, &banks, &bank_count, error) &&
              datasets_list(workspace, &arena, &datasets, &dataset_count, error);
    for (int d = 0; ok && d < dataset_count; d++) {
        bool follows = false;
        for (int b = 0; b < bank_count; b++)
            follows |= !strcmp(banks[b].dataset, datasets[d].name) &&
                       (!bank || !strcmp(banks[b].name, bank));
        JoinChanges changes;
        ok = !follows || join_update(workspace, datasets[d].name, &changes, progress, error);
    }
    arena_free(&arena);
    return ok;
}

bool review_edit_terms(Workspace *workspace, const char *bank, const TermEdit *edit, Buffer *done,
                       Progress *progress, Error *error) {
    return bank_edit_terms(workspace, bank, edit, done, error) &&
           review_follow(workspace, bank, progress, error);
}

bool review_use_tagger(Workspace *workspace, const char *path, Progress *progress, Error *error) {
    return bank_choose_tagger(workspace, path, error) &&
           review_follow(workspace, NULL, progress, error);
}
