#include "base/outfile.h"

#include "base/i18n.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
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

bool outfile_open(Outfile *file, const char *path, bool overwrite, Error *error) {
    *file = (Outfile){.path = path, .overwrite = overwrite};
    if (!may_write(file, error))
        return false;
    snprintf(file->draft, sizeof file->draft, "%s.XXXXXX", path);
    int descriptor = mkstemp(file->draft);
    if (descriptor < 0)
        return cannot_write(path, error);
    file->stream = fdopen(descriptor, "w");
    if (file->stream)
        return true;
    close(descriptor);
    unlink(file->draft);
    return error_memory(error);
}

bool outfile_close(Outfile *file, bool complete, Error *error) {
    if (complete && (fflush(file->stream) || ferror(file->stream) || fsync(fileno(file->stream))))
        complete = cannot_write(file->path, error);
    if (fclose(file->stream) && complete)
        complete = cannot_write(file->path, error);
    file->stream = NULL;
    complete = complete && may_write(file, error) &&
               (!rename(file->draft, file->path) || cannot_write(file->path, error));
    if (!complete)
        unlink(file->draft);
    return complete;
}
