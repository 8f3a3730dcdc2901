/* Copies a template from standard input, and fills its lines @NAME@ from the tables of verbs and
 * keys. The build makes the manual page and the bash completion with it. */
#include "cli/figures.h"
#include "cli/help.h"
#include "ui/keys.h"

#include <stdlib.h>
#include <string.h>

/* One line of roff: the macro, if any, and the text as plain text. */
static void put_roff(const char *macro, const char *text) {
    printf("%s\\&", macro);
    for (; *text; text++) {
        static const char SPECIAL[] = "\\-\"'`^~";
        static const char *const ESCAPES[] = {"\\e",   "\\-",   "\\(dq", "\\(aq",
                                              "\\(ga", "\\(ha", "\\(ti"};
        const char *special = strchr(SPECIAL, *text);
        if (special)
            fputs(ESCAPES[special - SPECIAL], stdout);
        else
            putchar(*text);
    }
    putchar('\n');
}

/* Starts a paragraph under a tag, whose second part is italic. */
static void put_entry(const char *dashes, const char *name, const char *value, const char *text) {
    printf(".TP\n\\fB%s", dashes);
    for (; *name; name++)
        printf(*name == '-' ? "\\%c" : "%c", *name);
    put_roff(value && *value ? "\\fI " : "", value ? value : "");
    put_roff("\\fR", text);
}

static void put_options(const Option *options) {
    for (const Option *option = options; option && option->name; option++)
        put_entry("\\-\\-", option->name, option->value, option->help);
}

static void put_global_options(void) {
    put_options(GLOBAL_OPTIONS);
}

static void put_verbs(void) {
    for (const VerbGroup *group = VERB_GROUPS; group->title; group++) {
        put_roff(".SS ", group->title);
        for (const Verb *const *verb = group->verbs; *verb; verb++) {
            put_entry("ktlab ", (*verb)->name, (*verb)->operands, (*verb)->summary);
            puts(".RS");
            put_options((*verb)->options);
            if (verb_figure(*verb))
                put_roff(".PP\n", "With --output FILE.svg, it draws these numbers as a chart.");
            put_roff(".PP\nExample: ktlab ", (*verb)->example);
            puts(".RE");
        }
    }
}

static void put_keys(void) {
    enum { PANE, KEY, ACTION, HELP };
    Table keys = {0};
    keys_table(&keys);
    if (keys.failed)
        exit(EXIT_FAILURE);
    for (size_t row = 0; row < table_rows(&keys); row++) {
        const char *pane = table_cell(&keys, row, PANE)->text;
        if (!row || strcmp(pane, table_cell(&keys, row - 1, PANE)->text) != 0)
            put_roff(".SS ", pane);
        put_entry("", table_cell(&keys, row, KEY)->text, table_cell(&keys, row, ACTION)->text,
                  table_cell(&keys, row, HELP)->text);
    }
    table_free(&keys);
}

static void put_option_words(const char *verb, const Option *options) {
    printf("    ['%s']='", verb);
    for (const Option *option = options; option && option->name; option++)
        printf(" --%s=%s", option->name, option->value ? option->value : "");
    puts("'");
}

static void put_completion_options(void) {
    put_option_words("ktlab", GLOBAL_OPTIONS);
    for (const VerbGroup *group = VERB_GROUPS; group->title; group++)
        for (const Verb *const *verb = group->verbs; *verb; verb++)
            put_option_words((*verb)->name, (*verb)->options);
}

static void put_completion_operands(void) {
    for (const VerbGroup *group = VERB_GROUPS; group->title; group++)
        for (const Verb *const *verb = group->verbs; *verb; verb++)
            printf("    ['%s']='%s'\n", (*verb)->name, (*verb)->operands);
}

int main(void) {
    static const struct {
        const char *marker;
        void (*put)(void);
    } PARTS[] = {{"@OPTIONS@", put_global_options},
                 {"@VERBS@", put_verbs},
                 {"@KEYS@", put_keys},
                 {"@OPTIONS_BY_VERB@", put_completion_options},
                 {"@OPERANDS_BY_VERB@", put_completion_operands}};
    for (char line[1024]; fgets(line, sizeof line, stdin);) {
        int part = 0;
        while (part < COUNT_OF(PARTS) && !strstr(line, PARTS[part].marker))
            part++;
        if (part < COUNT_OF(PARTS))
            PARTS[part].put();
        else
            fputs(line, stdout);
    }
    return ferror(stdin) || fflush(stdout) || ferror(stdout);
}
