#include "research/labels.h"

#include "base/i18n.h"
#include "base/names.h"
#include "trace/settings.h"

#include <string.h>

enum { MOST_WORDS = MOST_SETTINGS + 5 };

const char **run_words(const Run *run, bool repeats, Arena *arena) {
    const char **words = ARENA_NEW(arena, const char *, MOST_WORDS + 1);
    char *rest = arena_printf(arena, "%s epochs=%d", run->settings, run->exact_epochs);
    if (arena->failed)
        return NULL;
    int count = 0;
    while (count <= MOST_SETTINGS && (words[count] = strtok_r(rest, " ", &rest)))
        count++;
    if (run->origin && *run->origin)
        words[count++] = arena_printf(arena, "from=%s", run->origin);
    if (run->frozen && *run->frozen)
        words[count++] = arena_printf(arena, "freeze=%s", run->frozen);
    if (repeats && run->fold != FOLD_WHOLE_CLASS)
        words[count++] = arena_printf(arena, "fold=%d", run->fold);
    if (repeats)
        words[count] = arena_printf(arena, "seed=%d", run->seed);
    return arena->failed ? NULL : words;
}

/* How many runs of each family have each word. All of them have the word "". */
typedef struct {
    Names keys;
    int *runs;
    bool by_experiment;
    Arena *arena, scratch;
} WordCounts;

static int *count_of(WordCounts *counts, const Run *run, const char *word) {
    const char *key = arena_printf(&counts->scratch, "%s\n%s\n%s\n%s", run->dataset, run->model,
                                   counts->by_experiment ? run->experiment : "", word);
    int number = key ? names_add(&counts->keys, key) : -1;
    counts->arena->failed |= number < 0;
    return &counts->runs[number + 1]; /* the first stands in when memory has run out */
}

const char **runs_differences(const Run *runs, int count, bool repeats, bool by_experiment,
                              Arena *arena) {
    Arena storage = {0};
    WordCounts counts = {.runs = ARENA_NEW(&storage, int, (size_t)count *(MOST_WORDS + 1) + 1),
                         by_experiment,
                         arena};
    const char **differences = ARENA_NEW(arena, const char *, count);
    Buffer text = {0};
    arena->failed |= storage.failed;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; !arena->failed && i < count; i++) {
            const char **word = run_words(&runs[i], repeats, &counts.scratch);
            int *family = count_of(&counts, &runs[i], "");
            *family += !pass;
            for (; word && *word; word++) {
                int *having = count_of(&counts, &runs[i], *word);
                *having += !pass;
                if (pass && *having < *family)
                    buffer_printf(&text, "%s%s", text.size ? " " : "", *word);
            }
            differences[i] = pass ? arena_text(arena, buffer_text(&text)) : NULL;
            arena->failed |= counts.scratch.failed || text.failed;
            buffer_truncate(&text, 0);
            arena_reset(&counts.scratch);
        }
    }
    buffer_free(&text);
    names_free(&counts.keys);
    arena_free(&counts.scratch);
    arena_free(&storage);
    return arena->failed ? NULL : differences;
}

const char **runs_labels(const Run *runs, int count, Arena *arena) {
    const char **labels = runs_differences(runs, count, true, false, arena);
    bool several_datasets = false, several_models = false;
    for (int i = 1; i < count; i++) {
        several_datasets |= strcmp(runs[i].dataset, runs[0].dataset) != 0;
        several_models |= strcmp(runs[i].model, runs[0].model) != 0;
    }
    Names taken = {0};
    for (int i = 0; !arena->failed && i < count; i++) {
        const Run *run = &runs[i];
        const char *head = arena_printf(arena, run_is_leaky(run) ? _("leaky %s") : "%s",
                                        *run->experiment ? run->model : run->name);
        bool bare = *run->experiment && *labels[i] && !several_models && !several_datasets &&
                    !run_is_leaky(run);
        if (head && !bare)
            labels[i] = arena_printf(arena, "%s%s%s%s%s", head, several_datasets ? " " : "",
                                     several_datasets ? run->dataset : "", *labels[i] ? " " : "",
                                     labels[i]);
        if (!arena->failed && names_find(&taken, labels[i]) >= 0)
            labels[i] = arena_printf(arena, "%s (%s)", labels[i], run->name);
        arena->failed = arena->failed || names_add(&taken, labels[i]) < 0;
    }
    names_free(&taken);
    return arena->failed ? NULL : labels;
}
