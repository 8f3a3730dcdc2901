#include "cli/verb.h"

const Verb *const DATA_VERBS[] = {NULL};
