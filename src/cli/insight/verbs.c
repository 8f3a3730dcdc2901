#include "cli/verb.h"

extern const Verb SIMULATE_VERB;

const Verb *const INSIGHT_VERBS[] = {&SIMULATE_VERB, NULL};
