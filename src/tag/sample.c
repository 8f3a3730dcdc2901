#include "tag/sample.h"

#include "base/buffer.h"
#include "base/i18n.h"
#include "base/paths.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One row in `step` is taken. The text is a row's last cell. */
static const struct {
    const char *folder;
    int step;
} SOURCES[] = {{"corpus", 24}, {"syllabus/questions", 10}};

typedef struct {
    ARRAY(const char *) texts;
    SampleUse use;
    int step, rows;
    Arena *arena;
} Sampler;

static bool unreadable(const char *path, Error *error) {
    return error_set(error, _("cannot read %s; install ktlab again"), path);
}

static bool sample_file(Sampler *sampler, const char *path, Error *error) {
    FILE *file = fopen(path, "r");
    if (!file)
        return unreadable(path, error);
    char *line = NULL;
    size_t room = 0;
    bool ok = true;
    for (bool header = true; ok && getline(&line, &room, file) > 0; header = false) {
        const char *text = strrchr(line, '\t');
        if (!header && text &&
            sampler->rows++ % sampler->step == (int)sampler->use * sampler->step / 2)
            ok = ARRAY_PUSH(sampler->texts,
                            arena_copy(sampler->arena, text + 1, strcspn(text + 1, "\r\n"))) ||
                 error_memory(error);
    }
    ok = ok && (feof(file) || unreadable(path, error));
    free(line);
    fclose(file);
    return ok;
}

static int is_table(const struct dirent *entry) {
    return !fnmatch("*.tsv", entry->d_name, 0);
}

/* Not by the locale's order, so that every user gets the same rows. */
static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool sample_folder(Sampler *sampler, const char *folder, Error *error) {
    struct dirent **files = NULL;
    int count = scandir(folder, &files, is_table, by_bytes);
    bool ok = count >= 0 || unreadable(folder, error);
    for (int i = 0; i < count; i++) {
        const char *path = arena_printf(sampler->arena, "%s/%s", folder, files[i]->d_name);
        ok = ok && arena_ok(sampler->arena, error) && sample_file(sampler, path, error);
        free(files[i]);
    }
    free(files);
    return ok;
}

bool question_sample_read(SampleUse use, Arena *arena, QuestionSample *sample, Error *error) {
    Sampler sampler = {.use = use, .arena = arena};
    bool ok = true;
    for (int i = 0; ok && i < COUNT_OF(SOURCES); i++) {
        char folder[PATH_MAX];
        sampler.step = SOURCES[i].step;
        ok = sample_folder(&sampler, paths_data_file(SOURCES[i].folder, folder), error);
    }
    sample->count = (int)sampler.texts.count;
    sample->texts =
        arena_copy(arena, sampler.texts.items, sampler.texts.count * sizeof *sample->texts);
    free(sampler.texts.items);
    return ok && arena_ok(arena, error);
}
