/* Reads the command line, runs one verb, and turns its outcome into an exit status. */
#include "cli/help.h"
#include "cli/language.h"
#include "config.h"

#include <cblas.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2, MOST_OPTIONS = 64, FIRST_OPTION_CODE = 256 };

static int add_options(struct option *table, int count, const Option *options) {
    for (; options && options->name && count < MOST_OPTIONS; options++, count++)
        table[count] = (struct option){.name = options->name,
                                       .has_arg = options->value ? required_argument : no_argument,
                                       .val = FIRST_OPTION_CODE + count};
    return count;
}

/* Paths stay as they were typed. `kind` starts with a word such as FILE or [STUDENT]. */
static char *read_word(Call *call, char *word, const char *kind) {
    static const char *const PATHS[] = {"FILE", "FOLDER", "WORKSPACE"};
    for (int i = 0; i < COUNT_OF(PATHS); i++)
        if (!strncmp(kind + (*kind == '['), PATHS[i], strlen(PATHS[i])))
            return word;
    return language_convert_word(word, &call->words);
}

static const char *value_kind(const Call *call, const char *name) {
    const Option *lists[] = {GLOBAL_OPTIONS, call->verb ? call->verb->options : NULL};
    for (int i = 0; i < COUNT_OF(lists); i++)
        for (const Option *option = lists[i]; option && option->name; option++)
            if (name && !strcmp(option->name, name))
                return option->value;
    return "";
}

/* Reads the options after argv[0] into the call, and leaves the other words as its operands.
 * Until the verb is known, reading stops at the first word. */
static bool read_options(Call *call, int argc, char **argv, Error *error) {
    struct option table[MOST_OPTIONS + 1] = {0};
    add_options(table, add_options(table, 0, GLOBAL_OPTIONS),
                call->verb ? call->verb->options : NULL);
    optind = opterr = 0;
    for (int code; (code = getopt_long(argc, argv, call->verb ? ":h" : "+:h", table, NULL)) >= 0;) {
        if (code == ':')
            return error_usage(error, _("%s needs a value"), argv[optind - 1]);
        if (code == '?' && optopt > 0 && optopt < FIRST_OPTION_CODE)
            return error_usage(error, _("unknown option -%c"), optopt);
        if (code == '?')
            return error_usage(error, _("unknown option %s"), argv[optind - 1]);
        const char *name = code == 'h' ? "help" : table[code - FIRST_OPTION_CODE].name;
        if (!ARRAY_PUSH(
                call->given,
                (GivenOption){name, optarg ? read_word(call, optarg, value_kind(call, name)) : ""}))
            return error_memory(error);
        const char *language = call_text(call, "lang", NULL); /* at once, for the errors above */
        if (language && !language_choose(language, error))
            return false;
    }
    call->operands = argv + optind;
    call->operand_count = argc - optind;
    return true;
}

static const Verb *verb_named(const char *name) {
    for (const VerbGroup *group = VERB_GROUPS; group->title; group++)
        for (const Verb *const *verb = group->verbs; *verb; verb++)
            if (!strcmp((*verb)->name, name))
                return *verb;
    return NULL;
}

static bool starts_a_verb(const char *word) {
    size_t length = strlen(word);
    for (const VerbGroup *group = VERB_GROUPS; group->title; group++)
        for (const Verb *const *verb = group->verbs; *verb; verb++)
            if (!strncmp((*verb)->name, word, length) && (*verb)->name[length] == ' ')
                return true;
    return false;
}

static bool read_verb(Call *call, Error *error) {
    char **words = call->operands;
    char pair[64];
    snprintf(pair, sizeof pair, "%s %s", words[0], call->operand_count > 1 ? words[1] : "");
    call->verb = verb_named(pair);
    if (call->verb)
        return read_options(call, call->operand_count - 1, words + 1, error);
    call->verb = verb_named(words[0]);
    if (call->verb)
        return read_options(call, call->operand_count, words, error);
    if (!starts_a_verb(words[0]))
        return error_usage(error, _("unknown verb '%s'"), words[0]);
    help_overview(stderr, words[0]);
    return error_usage(error, _("'%s' needs one of the words above"), words[0]);
}

static bool read_operands(Call *call, Error *error) {
    const char *operands = call->verb->operands;
    int required = 0, allowed = 0;
    for (const char *at = operands; *at; at++) {
        if (at == operands || at[-1] == ' ') {
            required += *at != '[';
            allowed++;
        }
    }
    const char *kind = operands;
    for (int i = 0; i < call->operand_count; i++) {
        call->operands[i] = read_word(call, call->operands[i], kind);
        kind = strchr(kind, ' ') ? strchr(kind, ' ') + 1 : kind;
    }
    if (call->operand_count > allowed && !strstr(operands, "..."))
        return error_usage(error, _("unexpected '%s'"), call->operands[allowed]);
    return call->operand_count >= required ||
           error_usage(error, _("%s needs %s"), call->verb->name, operands);
}

static bool run(Call *call, int argc, char **argv, Error *error) {
    language_from_environment();
    language_convert_output();
    if (!read_options(call, argc, argv, error) || (call->operand_count && !read_verb(call, error)))
        return false;
    if (call_flag(call, "version")) {
        puts(PACKAGE_STRING);
    } else if (call_flag(call, "help") && call->verb) {
        help_verb(call->verb);
    } else if (call_flag(call, "help")) {
        help_overview(stdout, "");
    } else {
        call->verb = call->verb ? call->verb : WORKBENCH_VERBS[0];
        return read_operands(call, error) && call->verb->run(call, error);
    }
    return true;
}

/* OpenBLAS has it where it starts threads of its own as it loads. */
int blas_thread_shutdown_(void) __attribute__((weak));

/* Its threaded GEMM takes a global lock, so we bring our own threads. Its idle ones would spin for
 * longer than most commands take. */
static void stop_openblas_threads(void) {
    openblas_set_num_threads(1);
    if (blas_thread_shutdown_)
        blas_thread_shutdown_();
}

int main(int argc, char **argv) {
    stop_openblas_threads();
    Call call = {0};
    Error error = {0};
    bool ok = call_finish(&call, run(&call, argc, argv, &error), &error);
    arena_free(&call.words);
    if (ok)
        return EXIT_SUCCESS;
    cli_note("ktlab: %s", error.message);
    if (error.kind != ERROR_USAGE)
        return EXIT_FAILURE;
    cli_note(_("Try `ktlab %s%s--help`."), call.verb ? call.verb->name : "", call.verb ? " " : "");
    return EXIT_USAGE;
}
