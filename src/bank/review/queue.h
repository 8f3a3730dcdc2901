/* The orders in which a bank's questions are offered to an annotator. */
#pragma once

#include "bank/bank.h"

typedef enum {
    QUEUE_ERRORS,
    QUEUE_UNCERTAIN,
    QUEUE_RARE,
    QUEUE_DUPLICATES,
    QUEUE_DISPUTED,
    QUEUE_SKIPPED,
    QUEUE_REVIEWED,
    QUEUE_ALL,
    QUEUE_BLIND,
    QUEUE_KINDS,
} QueueKind;

typedef struct {
    const char *name, *summary; /* marked for translation */
} QueueType;

extern const QueueType QUEUE_TYPES[QUEUE_KINDS];

bool queue_named(const char *name, QueueKind *kind, Error *error);

/* The whole bank in each order. Sorting is the slow part, and decisions do not change it. */
typedef struct {
    int *order[QUEUE_KINDS];
    int *rarity;         /* by question: how many questions have its rarest term */
    int *family;         /* by question: the first of those that twins lead to */
    float *family_place; /* by that first question: the higher, the earlier */
    Arena storage;
} Orders;

bool orders_sort(LoadedBank *loaded, Orders *orders, Error *error);
void orders_free(Orders *orders);

/* Fills `questions`, which has room for the whole bank, and returns how many wait. `found`
 * is queue_search's. */
int queue_fill(LoadedBank *loaded, const Orders *orders, QueueKind kind, const char *annotator,
               const bool *found, int *questions);

/* Marks the questions that a search finds, for the caller to free. Without a search, it is NULL. */
bool queue_search(LoadedBank *loaded, QueueKind kind, const char *search, bool **found,
                  Error *error);

bool bank_twin_conflicts(LoadedBank *loaded, const BankQuestion *question);

/* The figure that puts the question where it stands, or NaN. */
double queue_score(const LoadedBank *loaded, const Orders *orders, QueueKind kind, int question);
