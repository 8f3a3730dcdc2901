#include "base/outfile.h"

#include "base/i18n.h"
#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_write(const char *path, Error *error) {
    return error_set(error, _("%s: cannot write: %s; check the folder and its free space"), path,
                     strerror(errno));
}

/* Known by its lock file. Reading it to find out would drop this process's locks on it. */
static bool is_workspace(const char *path) {
    char lock[PATH_MAX];
    snprintf(lock, sizeof lock, "%s-lock", path);
    return !access(lock, F_OK);
}

static bool may_write(const Outfile *file, Error *error) {
    struct stat existing;
    if (lstat(file->path, &existing))
        return true;
    if (!S_ISREG(existing.st_mode))
        return error_set(error, _("%s is not an ordinary file; choose another name"), file->path);
    if (is_workspace(file->path))
        return error_set(error, _("%s is a workspace in use; choose another name"), file->path);
    return file->overwrite ||
           error_set(error, _("%s already exists; choose another name, or add --force"),
                     file->path);
}

static const char *folder_of(const char *path, char copy[static PATH_MAX]) {
    snprintf(copy, PATH_MAX, "%s", path);
    return dirname(copy);
}

/* FAT and NFS have no files without names, so there the draft has one. */
bool outfile_open(Outfile *file, const char *path, bool overwrite, Error *error) {
    *file = (Outfile){.path = path, .overwrite = overwrite};
    if (!may_write(file, error))
        return false;
    char copy[PATH_MAX];
    int descriptor = system_create_nameless(folder_of(file->path, copy), file->draft);
    if (!(file->nameless = descriptor >= 0)) {
        snprintf(file->draft, sizeof file->draft, "%s.XXXXXX", file->path);
        descriptor = mkstemp(file->draft);
    }
    if (descriptor < 0)
        return cannot_write(file->path, error);
    file->stream = fdopen(descriptor, "w");
    if (file->stream)
        return true;
    close(descriptor);
    if (!file->nameless)
        unlink(file->draft);
    return error_memory(error);
}

/* A link cannot replace a file, so then the whole draft is linked beside it and renamed. */
static bool publish(Outfile *file) {
    if (file->nameless) {
        if (!linkat(AT_FDCWD, file->draft, AT_FDCWD, file->path, AT_SYMLINK_FOLLOW))
            return true;
        char beside[PATH_MAX];
        snprintf(beside, sizeof beside, "%s.%d", file->path, (int)getpid());
        if (errno != EEXIST || !file->overwrite ||
            linkat(AT_FDCWD, file->draft, AT_FDCWD, beside, AT_SYMLINK_FOLLOW))
            return false;
        memcpy(file->draft, beside, sizeof beside);
        file->nameless = false;
    }
    return !rename(file->draft, file->path);
}

/* The file is there already, so a folder that cannot be read or synced is no failure. */
static void sync_folder(const char *path) {
    char copy[PATH_MAX];
    int folder = open(folder_of(path, copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

bool outfile_close(Outfile *file, bool complete, Error *error) {
    if (complete && (fflush(file->stream) || ferror(file->stream) || fsync(fileno(file->stream))))
        complete = cannot_write(file->path, error);
    complete =
        complete && may_write(file, error) && (publish(file) || cannot_write(file->path, error));
    fclose(file->stream);
    file->stream = NULL;
    if (complete)
        sync_folder(file->path);
    else if (!file->nameless)
        unlink(file->draft);
    return complete;
}

const char *outfile_ending(const char *path) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const char *dot = strrchr(name, '.');
    return dot && dot > name ? dot : "";
}

bool outfile_check_ending(const char *path, const char *endings, Error *error) {
    const char *ending = outfile_ending(path);
    size_t size = strlen(ending);
    for (const char *at = endings; size && (at = strchr(at, '.')); at++)
        if (!strncasecmp(at, ending, size) && strchr(" ", at[size]))
            return true;
    return !size || error_usage(error, _("this cannot be saved as '%.20s'; end the name with: %s"),
                                ending, endings);
}

const char *scratch_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

int scratch_open(void) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/ktlab-XXXXXX", scratch_folder());
    int descriptor = mkstemp(path);
    if (descriptor >= 0)
        unlink(path);
    return descriptor;
}
