#include "cli/help.h"

#include "cli/figures.h"

#include <string.h>

const VerbGroup VERB_GROUPS[] = {
    {N_("The workbench"), WORKBENCH_VERBS}, {N_("Datasets"), DATA_VERBS},
    {N_("Training"), TRACE_VERBS},          {N_("Research"), RESEARCH_VERBS},
    {N_("Reading a class"), INSIGHT_VERBS}, {N_("Tagging"), TAG_VERBS},
    {N_("Reviewing labels"), REVIEW_VERBS}, {0},
};

const Option GLOBAL_OPTIONS[] = {
    {"db", "FILE", N_("the workspace (default: $KTLAB_DB, else the XDG data folder)")},
    {"read-only", NULL, N_("change nothing, and write no files")},
    {"ascii", NULL, N_("draw charts and borders in plain ASCII")},
    {"lang", "LANG", N_("en or zh (default: the locale's language)")},
    {"help", NULL, N_("show how to use ktlab or a verb")},
    {"version", NULL, N_("show the version")},
    {0},
};

static void print_options(FILE *out, const Option *options) {
    for (const Option *option = options; option && option->name; option++) {
        char usage[64];
        snprintf(usage, sizeof usage, "--%s %s", option->name, option->value ? option->value : "");
        fprintf(out, "  %-20s %s\n", usage, _(option->help));
    }
}

static void print_first_verbs(FILE *out) {
    static const char *const ROLES[][2] = {
        {N_("A teacher starts with"), "demo, import, class tests, class alerts, report"},
        {N_("An annotator starts with"),
         "tag, bank import, review queue, review accept, bank export"},
        {N_("A researcher starts with"), "import, train, crossval, tune, compare"}};
    fprintf(out, "\n%s\n",
            _("Without a verb, ktlab opens the workbench, where ? explains the keys."));
    for (int i = 0; i < COUNT_OF(ROLES); i++)
        fprintf(out, "%s: %s\n", _(ROLES[i][0]), ROLES[i][1]);
}

void help_overview(FILE *out, const char *prefix) {
    fprintf(out, "%s ktlab [OPTION]... [VERB] ...\n", _("Usage:"));
    if (!*prefix)
        print_first_verbs(out);
    for (const VerbGroup *group = VERB_GROUPS; group->title; group++) {
        bool titled = false;
        for (const Verb *const *verb = group->verbs; *verb; verb++) {
            if (strncmp((*verb)->name, prefix, strlen(prefix)) != 0)
                continue;
            if (!titled)
                fprintf(out, "\n%s\n", _(group->title));
            titled = true;
            fprintf(out, "  %-20s %s\n", (*verb)->name, _((*verb)->summary));
        }
    }
    if (!*prefix) {
        fprintf(out, "\n%s\n", _("Options of every verb"));
        print_options(out, GLOBAL_OPTIONS);
    }
    fprintf(out, "\n%s\n", _("`ktlab VERB --help` shows a verb's options and an example."));
}

void help_verb(const Verb *verb) {
    printf("%s ktlab %s %s\n%s\n\n", _("Usage:"), verb->name, verb->operands, _(verb->summary));
    print_options(stdout, verb->options);
    print_options(stdout, GLOBAL_OPTIONS);
    if (verb_figure(verb))
        printf("\n%s\n", _("With --output FILE.svg, it draws these numbers as a chart."));
    printf("\n%s ktlab %s\n", _("Example:"), verb->example);
}
