#include "base/paths.h"

#include "base/i18n.h"
#include "base/system.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *paths_data_file(const char *name, char path[static PATH_MAX]) {
    const char *chosen = getenv("KTLAB_DATA");
    char program[PATH_MAX / 2] = "";
    if (!chosen && system_program_path(program, sizeof program)) {
        *strrchr(program, '/') = '\0';
        static const char *const NEARBY[] = {"built", "data", "../share/ktlab", NULL};
        for (const char *const *folder = NEARBY; *folder; folder++) {
            snprintf(path, PATH_MAX, "%s/%s/%s", program, *folder, name);
            if (!access(path, F_OK))
                return path;
        }
    }
    snprintf(path, PATH_MAX, "%s/%s", chosen ? chosen : PKGDATADIR, name);
    return path;
}

bool paths_user_file(const char *name, char path[static PATH_MAX], Error *error) {
    const char *data_home = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    if (data_home && *data_home == '/')
        snprintf(path, PATH_MAX, "%s/ktlab/%s", data_home, name);
    else if (home && *home)
        snprintf(path, PATH_MAX, "%s/.local/share/ktlab/%s", home, name);
    else
        return error_set(error, _("HOME is not set; name a workspace with --db FILE"));
    return true;
}

bool paths_make_folders(char *path, Error *error) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0700) && errno != EEXIST)
            return error_set(error, _("%s: %s; name a workspace with --db FILE"), path,
                             strerror(errno));
        *slash = '/';
    }
    return true;
}
