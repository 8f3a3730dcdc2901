#include "cli/verb.h"

extern const Verb TAG_VERB;

const Verb *const TAG_VERBS[] = {&TAG_VERB, NULL};
