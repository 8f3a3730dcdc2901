#include "cli/language.h"

#include "base/i18n.h"
#include "base/paths.h"
#include "config.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

/* The first of the variables that is set and not empty, or "". */
static const char *first_set(const char *const *variables) {
    for (; *variables; variables++) {
        const char *value = getenv(*variables);
        if (value && *value)
            return value;
    }
    return "";
}

static bool is_chinese(const char *name) {
    return !strncmp(name, "zh", 2);
}

/* gettext translates nothing in the C locale, and school machines seldom have a Chinese one built,
 * so messages borrow C.UTF-8. From 2.39 glibc ignores LANGUAGE under that name too, but not under
 * the same name with a territory, which falls back to the same files. */
static void use_chinese(void) {
    char folder[PATH_MAX];
    setenv("LANGUAGE", "zh_CN", 1);
    if (!setlocale(LC_MESSAGES, "zh_CN.UTF-8"))
        setlocale(LC_MESSAGES, "C_CN.UTF-8");
    bindtextdomain(PACKAGE, paths_data_file("locale", folder));
    bind_textdomain_codeset(PACKAGE, "UTF-8");
    bind_textdomain_codeset("libc", "UTF-8"); /* for strerror */
    textdomain(PACKAGE);
}

void language_from_environment(void) {
    const char *characters = first_set((const char *[]){"LC_ALL", "LC_CTYPE", "LANG", NULL});
    if (!setlocale(LC_CTYPE, "") &&
        (strcasestr(characters, ".UTF-8") || strcasestr(characters, ".utf8")))
        setlocale(LC_CTYPE, "C.UTF-8");
    if (is_chinese(first_set((const char *[]){"LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG", NULL})))
        use_chinese();
}

bool language_choose(const char *name, Error *error) {
    if (is_chinese(name))
        use_chinese();
    else if (!strcmp(name, "en"))
        setlocale(LC_MESSAGES, "C");
    else
        return error_usage(error, _("--lang takes en or zh, not '%s'"), name);
    return true;
}
