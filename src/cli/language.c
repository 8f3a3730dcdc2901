#include "cli/language.h"

#include "base/i18n.h"
#include "base/paths.h"
#include "base/system.h"
#include "config.h"

#include <iconv.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
        (contains_in_any_case(characters, ".UTF-8") || contains_in_any_case(characters, ".utf8")))
        setlocale(LC_CTYPE, "C.UTF-8");
    if (is_chinese(first_set((const char *[]){"LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG", NULL})))
        use_chinese();
}

/* NULL for UTF-8, and for the C locale, whose bytes are taken for UTF-8 too. */
static const char *other_codeset(void) {
    const char *codeset = nl_langinfo(CODESET), *locale = setlocale(LC_CTYPE, NULL);
    return strcmp(codeset, "UTF-8") != 0 && strcmp(locale, "C") != 0 ? codeset : NULL;
}

void language_convert_output(void) {
    if (other_codeset() && isatty(STDOUT_FILENO))
        system_convert_stream(&stdout, other_codeset());
    if (other_codeset() && isatty(STDERR_FILENO))
        system_convert_stream(&stderr, other_codeset());
}

char *language_convert_word(char *word, Arena *arena) {
    size_t size = strlen(word), room = 4 * size;
    char *text = other_codeset() ? ARENA_NEW(arena, char, room + 1) : NULL, *in = word, *out = text;
    if (!text)
        return word;
    iconv_t converter = iconv_open("UTF-8", other_codeset());
    if (converter == (iconv_t)-1) // NOLINT(performance-no-int-to-ptr): iconv's own convention
        return word;
    iconv(converter, &in, &size, &out, &room);
    iconv_close(converter);
    return size ? word : text;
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
