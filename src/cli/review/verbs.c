#include "cli/verb.h"

const Verb *const REVIEW_VERBS[] = {NULL};
