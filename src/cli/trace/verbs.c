#include "cli/verb.h"

extern const Verb TRAIN_VERB, PREDICT_VERB, MODELS_VERB, RUNS_VERB, RUN_SHOW_VERB, RUN_RESUME_VERB,
    RUN_CONCEPTS_VERB, RUN_DELETE_VERB;

const Verb *const TRACE_VERBS[] = {&TRAIN_VERB,        &PREDICT_VERB,    &MODELS_VERB,
                                   &RUNS_VERB,         &RUN_SHOW_VERB,   &RUN_RESUME_VERB,
                                   &RUN_CONCEPTS_VERB, &RUN_DELETE_VERB, NULL};
