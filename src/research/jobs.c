#include "research/jobs.h"

#include "base/i18n.h"
#include "base/outfile.h"
#include "store/backup.h"
#include "store/datasets.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool copy_datasets(Workspace *from, Workspace *to, const Experiment *experiment,
                          Progress *progress, Error *error) {
    const Names *names = &experiment->datasets;
    return backup_copy_datasets(from, to, names->text, names->count, progress, error);
}

bool jobs_fetch_data(Workspace *workspace, const Experiment *experiment, const char *path,
                     Progress *progress, Error *error) {
    bool fetched;
    if (!datasets_exists(workspace, experiment->jobs.items[0].dataset, &fetched, error))
        return false;
    if (fetched)
        return true;
    Workspace *data = workspace_open(path, true, error);
    bool ok = data && copy_datasets(data, workspace, experiment, progress, error);
    workspace_close(data);
    return ok;
}

static bool write_data(Workspace *workspace, const Experiment *experiment, const char *path,
                       Progress *progress, Error *error) {
    Workspace *data = workspace_open(path, false, error);
    bool ok = data && copy_datasets(workspace, data, experiment, progress, error) &&
              backup_seal(data, error);
    workspace_close(data);
    return ok;
}

static bool write_text(const char *path, const char *text, Error *error) {
    Outfile file;
    if (!outfile_open(&file, path, false, error))
        return false;
    fputs(text, file.stream);
    return outfile_close(&file, true, error);
}

/* Appends one word of a shell command, quoted if it needs to be. */
static void add_word(Buffer *command, const char *word, const char *ending) {
    bool plain = !word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                    "0123456789-_./")];
    buffer_add(command, "'", !plain);
    for (; *word; word++) {
        if (*word == '\'')
            buffer_add_text(command, "'\\''");
        else
            buffer_add(command, word, 1);
    }
    buffer_add(command, "'", !plain);
    buffer_add_text(command, ending);
}

/* A folder in use may hold another version of the data, which its jobs would go on using. */
static bool make_folder(const char *folder, Error *error) {
    if (strchr(folder, '\n'))
        return error_usage(error, _("a folder's name must fit on one line"));
    if (!mkdir(folder, 0700))
        return true;
    return errno == EEXIST
               ? error_set(error, _("%s already exists; name a new folder for the jobs"), folder)
               : error_set(error, _("%s: cannot make the folder: %s"), folder, strerror(errno));
}

static bool prepare(Workspace *workspace, const Experiment *experiment, const char *folder,
                    const char *program, Arena *arena, Buffer *commands, Progress *progress,
                    Error *error) {
    const char *prefix = arena_printf(arena, "%s%s/", *folder == '-' ? "./" : "", folder);
    Run *runs;
    if (!arena_ok(arena, error) || !experiment_runs(workspace, experiment, arena, &runs, error))
        return false;
    /* A file that gives no name is known by its own. */
    const char *file = arena_printf(arena, "%s%s.json", prefix, experiment->name);
    const char *data = arena_printf(arena, "%sdatasets.sqlite", prefix);
    for (const Run *run = runs; run < runs + experiment->jobs.count; run++) {
        if (run->state == RUN_DONE)
            continue;
        const char *own = arena_printf(arena, "%s%s.db", prefix, run->name);
        const char *words[] = {program,  "experiment", file,   "--job", run->name,
                               "--data", data,         "--db", own};
        for (int i = 0; !arena->failed && i < COUNT_OF(words); i++)
            add_word(commands, words[i], i + 1 < COUNT_OF(words) ? " " : "\n");
    }
    return arena_ok(arena, error) && buffer_ok(commands, error) && make_folder(folder, error) &&
           write_data(workspace, experiment, data, progress, error) &&
           write_text(file, experiment->text, error);
}

bool jobs_prepare(Workspace *workspace, const Experiment *experiment, const char *folder,
                  const char *program, Buffer *commands, Progress *progress, Error *error) {
    Arena arena = {0};
    bool ok = prepare(workspace, experiment, folder, program, &arena, commands, progress, error);
    arena_free(&arena);
    return ok;
}
