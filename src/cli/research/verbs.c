#include "cli/verb.h"

const Verb *const RESEARCH_VERBS[] = {NULL};
