#include "cli/verb.h"

const Verb *const TAG_VERBS[] = {NULL};
