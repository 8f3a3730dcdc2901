#include "cli/verb.h"

const Verb *const TRACE_VERBS[] = {NULL};
