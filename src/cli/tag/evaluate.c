/* ktlab tagger evaluate */
#include "tag/evaluate.h"
#include "cli/tag/settings.h"

#include <string.h>

typedef void View(const TagEvaluation *evaluation, Table *table);

static View *choose_view(const Call *call, Error *error) {
    const char *name = call_text(call, "show", "summary");
    View *view = !strcmp(name, "summary")      ? tag_evaluation_summary
                 : !strcmp(name, "terms")      ? tag_evaluation_terms
                 : !strcmp(name, "confusions") ? tag_evaluation_confusions
                                               : NULL;
    if (!view)
        error_usage(error, _("--show takes summary, terms or confusions, not '%s'"), name);
    return view;
}

/* A model of a file's own list of labels meets new ones in the next file, and they count as
 * misses. A tree is read as the model has it, so that its levels and bare names hold. */
static bool read_examples(const Call *call, Examples *examples, Taxonomy **own, Error *error) {
    Buffer notes = {0};
    BankFile file = call_bank_file(call, &notes);
    bool ok = examples->taxonomy->bare && examples->taxonomy->levels[TERM_CATEGORY] == 1
                  ? bank_read_with_taxonomy(&file, true, own, examples, error)
                  : bank_read(&file, examples, error);
    cli_note_lines(&notes);
    return ok;
}

static bool run(Call *call, Error *error) {
    View *view = choose_view(call, error);
    Tagger *tagger = view ? call_tagger(call, error) : NULL;
    if (!tagger)
        return false;
    Taxonomy *own = NULL;
    Examples examples = {.taxonomy = tagger_taxonomy(tagger)};
    TagEvaluation *evaluation = read_examples(call, &examples, &own, error)
                                    ? tagger_evaluate(tagger, &examples, cli_progress(), error)
                                    : NULL;
    Table *table = evaluation ? call_table(call, TABLE_TEXT, error) : NULL;
    if (table)
        view(evaluation, table);
    tag_evaluation_free(evaluation);
    examples_free(&examples);
    taxonomy_free(own);
    tagger_free(tagger);
    return table;
}

const Verb TAGGER_EVALUATE_VERB = {
    "tagger evaluate",
    "FILE",
    N_("measure a tagger against a file of labelled questions"),
    "tagger evaluate held-out.csv --model school.tagger --show terms",
    (const Option[]){OPTION_TAGGER,
                     {"show", "WHAT", N_("summary (the default), terms or confusions")},
                     OPTIONS_BANK_FILE,
                     OPTION_SKIP_BAD,
                     OPTIONS_TABLE,
                     {0}},
    run,
};
