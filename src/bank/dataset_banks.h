/* The banks in which a dataset's questions wait for review. There is one for each taxonomy that
 * they have been tagged in, so that choosing another tagger costs nobody their decisions. */
#pragma once

#include "bank/bank.h"
#include "store/catalog.h"

typedef struct {
    LoadedBank *banks;
    int count;
    int current; /* the one that has the tagger's terms, or -1 */
    Arena storage;
} DatasetBanks;

/* Close the banks whatever the outcome. */
bool dataset_banks_open(Workspace *workspace, const char *dataset, DatasetBanks *banks,
                        Progress *progress, Error *error);

/* Puts the questions that need the tagger in the current bank, with its labels. Those that are
 * there and that nobody has reviewed are tagged again if the tagger has changed. */
bool dataset_banks_fill(Workspace *workspace, const char *dataset, const Catalog *catalog,
                        const Tagger *tagger, DatasetBanks *banks, Progress *progress,
                        Error *error);

typedef struct {
    LoadedBank *bank;
    const BankQuestion *question; /* NULL where no bank has it in this wording */
    bool newly_decided; /* a decision on its labels, or an undo, has yet to reach the dataset */
} BankedQuestion;

/* The copy with the latest decision, or else the current bank's. */
BankedQuestion dataset_banks_find(const DatasetBanks *banks, const Catalog *catalog, int question);
void dataset_banks_close(DatasetBanks *banks);

bool question_needs_tagger(const CatalogQuestion *question);
