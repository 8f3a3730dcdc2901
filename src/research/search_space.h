/* The settings that a search may try, and which to try next. */
#pragma once

#include "base/random.h"
#include "trace/settings.h"

enum { MOST_SEARCHED_VALUES = 32 };

/* Each setting has a list of values, ascending; one that is not searched has one. */
typedef struct {
    Settings start;
    int counts[MOST_SETTINGS];
    double values[MOST_SETTINGS][MOST_SEARCHED_VALUES];
} SearchSpace;

/* `fixed` is as for settings_parse. `searched` is "KEY", "KEY=A,B,C" or "KEY=LOW..HIGH", with
 * spaces between several; without any, the usual settings that are not fixed are searched. */
bool search_space_make(SearchSpace *space, const char *model, const char *fixed,
                       const char *searched, Error *error);

/* Any point; or, given `near`, one that is a step or two from it. */
Settings search_space_draw(const SearchSpace *space, const Settings *near, Random *random);
