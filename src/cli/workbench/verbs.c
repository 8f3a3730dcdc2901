#include "cli/verb.h"

const Verb *const WORKBENCH_VERBS[] = {NULL};
