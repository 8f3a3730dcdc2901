#include "research/search_space.h"

#include "base/arena.h"
#include "base/i18n.h"
#include "base/numeric.h"
#include "base/system.h"

#include <stdio.h>
#include <stdlib.h>

enum { RANGE_VALUES = 9 };

/* The settings that papers tune. Values are multiples of the model's default, so that the search
 * follows it, and span about the ranges that papers report. They are a starting point, not fitted.
 */
static const struct {
    const char *key;
    int count;
    bool absolute;
    double values[7];
} USUAL[] = {
    {"rate", 7, false, {0.125, 0.25, 0.5, 1, 2, 4, 8}},
    {"dim", 3, false, {0.5, 1, 2}},
    {"batch", 4, false, {0.25, 0.5, 1, 2}},
    {"dropout", 6, true, {0, 0.1, 0.2, 0.3, 0.4, 0.5}},
    {"decay", 5, false, {0, 0.3, 1, 3, 10}},
    {"layers", 4, true, {1, 2, 3, 4}},
    {"blocks", 3, true, {1, 2, 3}},
    {"slots", 3, false, {0.5, 1, 2}},
    {"forgetting", 2, true, {0, 1}},
};

static int index_of(const SearchSpace *space, const char *key) {
    const Setting *settings = space->start.model->settings;
    for (int i = 0; settings[i].key; i++)
        if (!strcasecmp(settings[i].key, key))
            return i;
    return -1;
}

/* Keeps the list ascending and without repeats. False when it is full. */
static bool add_value(SearchSpace *space, int index, double value) {
    const Setting *setting = &space->start.model->settings[index];
    double *values = space->values[index];
    int *count = &space->counts[index], at = 0;
    value =
        CLAMP(setting->kind == SETTING_REAL ? value : round(value), setting->low, setting->high);
    while (at < *count && values[at] < value)
        at++;
    if (at < *count && values[at] == value)
        return true;
    if (*count == MOST_SEARCHED_VALUES)
        return false;
    memmove(values + at + 1, values + at, ((*count)++ - at) * sizeof *values);
    values[at] = value;
    return true;
}

static bool add_usual(SearchSpace *space, int index) {
    const Setting *setting = &space->start.model->settings[index];
    for (int row = 0; row < COUNT_OF(USUAL); row++)
        for (int i = 0; !strcmp(USUAL[row].key, setting->key) && i < USUAL[row].count; i++)
            add_value(space, index,
                      USUAL[row].values[i] * (USUAL[row].absolute ? 1 : setting->usual));
    return space->counts[index] && add_value(space, index, setting->usual);
}

/* Goes through settings_parse, so that a bad key or value gets the usual message. */
static bool read_value(const SearchSpace *space, const char *key, const char *text, double *value,
                       Error *error) {
    char pair[256];
    Settings settings;
    snprintf(pair, sizeof pair, "%s=%s", key, text);
    if (!settings_parse(&settings, space->start.model->name, pair, error))
        return false;
    *value = settings_get(&settings, key);
    return true;
}

static double to_three_digits(double value) {
    char text[32];
    snprintf(text, sizeof text, "%.3g", value);
    return strtod(text, NULL);
}

/* Evenly spaced by ratio or, from zero, by difference. */
static void add_range(SearchSpace *space, int index, double low, double high) {
    add_value(space, index, low);
    add_value(space, index, high);
    for (int i = 1; i < RANGE_VALUES - 1; i++) {
        double share = (double)i / (RANGE_VALUES - 1);
        double value = low * high > 0 ? low * pow(high / low, share) : low + share * (high - low);
        add_value(space, index, CLAMP(to_three_digits(value), MIN(low, high), MAX(low, high)));
    }
}

static bool add_searched(SearchSpace *space, char *word, Error *error) {
    const char *key = split_off(&word, "=");
    int index = index_of(space, key);
    double low, high;
    if (index < 0)
        return read_value(space, key, "", &low, error);
    if (!word)
        return add_usual(space, index) ||
               error_usage(error, _("say which values of '%s' to try: %s=A,B,C or %s=LOW..HIGH"),
                           key, key, key);
    char *dots = strstr(word, "..");
    if (dots) {
        *dots = '\0';
        if (!read_value(space, key, word, &low, error) ||
            !read_value(space, key, dots + 2, &high, error))
            return false;
        add_range(space, index, low, high);
    }
    while (!dots && word) {
        if (!read_value(space, key, split_off(&word, ","), &low, error))
            return false;
        if (!add_value(space, index, low))
            return error_usage(error, _("a search takes at most %d values of a setting"),
                               MOST_SEARCHED_VALUES);
    }
    return true;
}

static int nearest(const SearchSpace *space, int index, double value) {
    int best = 0;
    for (int i = 1; i < space->counts[index]; i++)
        if (fabs(space->values[index][i] - value) < fabs(space->values[index][best] - value))
            best = i;
    return best;
}

static bool read_space(SearchSpace *space, char *fixed, char *searched, Error *error) {
    bool is_fixed[MOST_SETTINGS] = {0}, usual = true, varies = false;
    for (char *word; (word = strtok_r(fixed, " ,", &fixed));)
        is_fixed[index_of(space, split_off(&word, "="))] = true;
    for (char *word; (word = strtok_r(searched, " ", &searched)); usual = false)
        if (!add_searched(space, word, error))
            return false;
    for (int i = 0; space->start.model->settings[i].key; i++) {
        if (is_fixed[i] && space->counts[i])
            return error_usage(error, _("'%s' is both set and searched; choose one"),
                               space->start.model->settings[i].key);
        if (usual && !is_fixed[i])
            add_usual(space, i);
        if (!space->counts[i])
            add_value(space, i, space->start.values[i]);
        space->start.values[i] = space->values[i][nearest(space, i, space->start.values[i])];
        varies |= space->counts[i] > 1;
    }
    return varies ||
           error_usage(error, _("nothing of %s is left to search; name a setting and its values"),
                       space->start.model->name);
}

bool search_space_make(SearchSpace *space, const char *model, const char *fixed,
                       const char *searched, Error *error) {
    memset(space, 0, sizeof *space);
    Arena arena = {0};
    char *fixed_words = arena_text(&arena, fixed ? fixed : "");
    char *searched_words = arena_text(&arena, searched ? searched : "");
    bool ok = arena_ok(&arena, error) && settings_parse(&space->start, model, fixed, error) &&
              read_space(space, fixed_words, searched_words, error);
    arena_free(&arena);
    return ok;
}

Settings search_space_draw(const SearchSpace *space, const Settings *near, Random *random) {
    Settings drawn = near ? *near : space->start;
    int varying[MOST_SETTINGS], count = 0;
    for (int i = 0; drawn.model->settings[i].key; i++)
        if (space->counts[i] > 1)
            varying[count++] = i;
    random_shuffle(random, varying, count);
    int changed = near ? 1 + random_below(random, MIN(count, 2)) : count;
    for (const int *index = varying; index < varying + changed; index++) {
        int last = space->counts[*index] - 1, at = random_below(random, last + 1);
        if (near) {
            at = nearest(space, *index, near->values[*index]);
            at += at == 0 || (at < last && random_below(random, 2)) ? 1 : -1;
        }
        drawn.values[*index] = space->values[*index][at];
    }
    return drawn;
}
