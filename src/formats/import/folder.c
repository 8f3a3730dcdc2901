#include "formats/import/folder.h"

#include "base/i18n.h"
#include "base/system.h"
#include "formats/cells/values.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef ARRAY(const char *) Paths;

static bool is_table(const char *name) {
    char word[WORD_SIZE];
    const char *dot = strrchr(name, '.');
    if (word_place(name, "lectures.csv|coupons.csv|payments.csv") >= 0) /* EdNet's */
        return false;
    return dot && !strchr(".~", *name) && strncasecmp(name, "readme", strlen("readme")) != 0 &&
           word_place(word_key(dot, word), "csv|tsv|txt|xlsx|xls|jsonl|gz") >= 0;
}

/* Where the option that this file is the usual value of is, or NULL. */
static const char **companion_option(ImportOptions *options, const char *name) {
    char stem[WORD_SIZE], key[WORD_SIZE];
    word_folded(name, stem);
    stem[strcspn(stem, ".")] = '\0';
    word_key(stem, key);
    if (word_place(key, "questions|q|qmatrix|题库") >= 0)
        return &options->questions;
    if (word_place(key, "qnames|conceptnames") >= 0)
        return &options->concept_names;
    return word_place(key, "students|classlist|roster|名单|学生名单") >= 0 ? &options->students
                                                                           : NULL;
}

static bool add_path(Paths *paths, const char *path, Error *error) {
    return (path && ARRAY_PUSH(*paths, path)) || error_memory(error);
}

static int compare_paths(const void *left, const void *right) {
    return compare_naturally(*(const char *const *)left, *(const char *const *)right);
}

static bool list_folder(ImportOptions *options, const char *folder, Arena *arena, Paths *paths,
                        Error *error) {
    DIR *listing = opendir(folder);
    if (!listing)
        return error_set(error, _("%s: cannot read the folder: %s"), folder, strerror(errno));
    size_t first = paths->count;
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(listing));) {
        if (!is_table(entry->d_name))
            continue;
        const char *path = arena_printf(arena, "%s/%s", folder, entry->d_name);
        const char **option = companion_option(options, entry->d_name);
        if (option && !*option)
            *option = path;
        ok = option || add_path(paths, path, error);
    }
    closedir(listing);
    if (ok && paths->count == first)
        return error_set(error, _("%s: the folder holds no table of responses; name a file"),
                         folder);
    if (ok)
        qsort(paths->items + first, paths->count - first, sizeof *paths->items, compare_paths);
    return ok;
}

/* The path within the folder, or NULL if nothing is there. */
static const char *existing(Arena *arena, const char *folder, const char *name) {
    const char *path = arena_printf(arena, "%s/%s", folder, name);
    return path && !access(path, F_OK) ? path : NULL;
}

/* pyKT keeps the same answers in a dozen shapes, and either of these pairs holds each once.
 * EdNet unpacks into two folders. */
static bool expand(ImportOptions *options, const char *folder, Arena *arena, Paths *paths,
                   Error *error) {
    static const char *const PAIRS[][2] = {{"train_valid.csv", "test.csv"},
                                           {"train_valid_quelevel.csv", "test_quelevel.csv"}};
    for (int i = 0; i < COUNT_OF(PAIRS); i++) {
        const char *train = existing(arena, folder, PAIRS[i][0]);
        const char *test = existing(arena, folder, PAIRS[i][1]);
        if (train && test)
            return add_path(paths, train, error) && add_path(paths, test, error);
    }
    const char *students = existing(arena, folder, "KT1");
    if (students && !options->questions)
        options->questions = existing(arena, folder, "contents/questions.csv");
    return arena_ok(arena, error) &&
           list_folder(options, students ? students : folder, arena, paths, error);
}

bool folders_expand(ImportOptions *options, Arena *arena, Error *error) {
    Paths paths = {0};
    bool ok = true;
    for (int i = 0; ok && i < options->file_count; i++) {
        const char *path = options->files[i];
        struct stat status;
        ok = !stat(path, &status) && S_ISDIR(status.st_mode)
                 ? expand(options, path, arena, &paths, error)
                 : add_path(&paths, path, error);
    }
    options->files = arena_copy(arena, paths.items, paths.count * sizeof *paths.items);
    options->file_count = (int)paths.count;
    free(paths.items);
    return ok && arena_ok(arena, error);
}
