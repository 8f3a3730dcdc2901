#include "cli/verb.h"

const Verb *const INSIGHT_VERBS[] = {NULL};
