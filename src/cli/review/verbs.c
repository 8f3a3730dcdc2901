#include "cli/verb.h"

extern const Verb BANKS_VERB, BANK_IMPORT_VERB, BANK_ADD_VERB, BANK_EXPORT_VERB, BANK_MERGE_VERB,
    BANK_DELETE_VERB, REVIEW_QUEUE_VERB, REVIEW_RANK_VERB, REVIEW_ACCEPT_VERB, REVIEW_CORRECT_VERB,
    REVIEW_SKIP_VERB, REVIEW_UNDO_VERB, REVIEW_BLIND_VERB, REVIEW_SETTLE_VERB, REVIEW_NOTE_VERB,
    REVIEW_PROGRESS_VERB, REVIEW_HISTORY_VERB, REVIEW_AGREEMENT_VERB, REVIEW_RETRAIN_VERB,
    TAGGER_USE_VERB, NEAREST_VERB;

const Verb *const REVIEW_VERBS[] = {&BANKS_VERB,          &BANK_IMPORT_VERB,
                                    &BANK_ADD_VERB,       &BANK_EXPORT_VERB,
                                    &BANK_MERGE_VERB,     &BANK_DELETE_VERB,
                                    &REVIEW_QUEUE_VERB,   &REVIEW_RANK_VERB,
                                    &REVIEW_ACCEPT_VERB,  &REVIEW_CORRECT_VERB,
                                    &REVIEW_SKIP_VERB,    &REVIEW_UNDO_VERB,
                                    &REVIEW_BLIND_VERB,   &REVIEW_SETTLE_VERB,
                                    &REVIEW_NOTE_VERB,    &REVIEW_PROGRESS_VERB,
                                    &REVIEW_HISTORY_VERB, &REVIEW_AGREEMENT_VERB,
                                    &REVIEW_RETRAIN_VERB, &TAGGER_USE_VERB,
                                    &NEAREST_VERB,        NULL};
