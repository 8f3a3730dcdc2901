#include "ui/dialogs/path.h"

#include "base/i18n.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void unquote(char *path) {
    size_t length = strlen(path), start = strspn(path, " ");
    while (length > start && path[length - 1] == ' ')
        length--;
    bool quoted =
        length >= start + 2 && strchr("'\"", path[start]) && path[length - 1] == path[start];
    char *out = path;
    for (size_t at = start + quoted; at < length - quoted; at++) {
        at += !quoted && path[at] == '\\' && at + 1 < length;
        *out++ = path[at];
    }
    *out = '\0';
}

const char *path_from_typing(const char *typed, char path[static PATH_MAX]) {
    const char *home = getenv("HOME");
    if (home && typed[0] == '~' && typed[1] == '/')
        snprintf(path, PATH_MAX, "%s%s", home, typed + 1);
    else
        snprintf(path, PATH_MAX, "%s", typed);
    if (access(path, F_OK))
        unquote(path);
    return path;
}

bool path_dialog_allowed(App *app) {
    if (app_read_only(app))
        app_status(app, "%s", _("The workspace is open read-only."));
    return !app_read_only(app);
}
