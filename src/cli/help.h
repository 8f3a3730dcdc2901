/* The list of verbs, and what --help prints. */
#pragma once

#include "cli/verb.h"

typedef struct {
    const char *title;
    const Verb *const *verbs;
} VerbGroup;

extern const VerbGroup VERB_GROUPS[]; /* ended by {0} */
extern const Option GLOBAL_OPTIONS[];

/* Lists the verbs whose name starts with `prefix`; "" lists all, with the global options. */
void help_overview(FILE *out, const char *prefix);
void help_verb(const Verb *verb);
