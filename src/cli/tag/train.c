/* ktlab tagger train */
#include "bank/files/tree.h"
#include "cli/tag/settings.h"

#include <string.h>

typedef struct {
    Taxonomy *taxonomy;
    Tagger *base;
    Examples examples;
} TrainingInput;

static bool check_usage(const Call *call, Error *error) {
    if (!strcmp(call_text(call, "output", "-"), "-"))
        return error_usage(error, _("name the model file with --output"));
    if (!call->operand_count && !call_flag(call, "taxonomy"))
        return error_usage(error, _("name a file of labelled questions, or give --taxonomy to "
                                    "learn terms from their names alone"));
    if (call_flag(call, "base") && call_flag(call, "from-scratch"))
        return error_usage(error, _("give --base or --from-scratch, not both"));
    return !(call_flag(call, "taxonomy") && call_flag(call, "own-labels")) ||
           error_usage(error, _("give --taxonomy or --own-labels, not both"));
}

static Taxonomy *read_taxonomy(const Call *call, const char *path, Error *error) {
    const char *encoding = call->operand_count ? NULL : call_text(call, "encoding", NULL);
    return taxonomy_read(&(RowSource){.path = path, .encoding = encoding}, error);
}

/* The terms are those of --taxonomy, else of --base, else the ones that suit the file. */
static bool read_material(const Call *call, TrainingInput *material, Error *error) {
    const char *base = call_text(call, "base", NULL), *taxonomy = call_text(call, "taxonomy", NULL);
    bool own_labels = call_flag(call, "own-labels");
    if ((base && !(material->base = tagger_load(base, error))) ||
        (taxonomy && !(material->taxonomy = read_taxonomy(call, taxonomy, error))))
        return false;
    Examples *examples = &material->examples;
    examples->taxonomy = base && !taxonomy ? tagger_taxonomy(material->base) : material->taxonomy;
    Buffer notes = {0};
    BankFile file = call_bank_file(call, &notes);
    bool ok =
        !call->operand_count ? true
        : examples->taxonomy && !own_labels
            ? bank_read(&file, examples, error)
            : bank_read_with_taxonomy(&file, own_labels, &material->taxonomy, examples, error);
    cli_note_lines(&notes);
    return ok &&
           (base || call_flag(call, "from-scratch") || (material->base = tagger_load(NULL, error)));
}

static void show_epoch(void *context, const TagCurvePoint *point) {
    Table *table = context;
    cli_progress_erase();
    table_integer(table, point->epoch);
    table_real(table, point->train_loss);
    table_real(table, point->valid_loss);
    table_real(table, point->valid_f1);
    table_write_rows(table);
    fflush(stdout);
}

static bool train(Call *call, TagTraining *training, FILE *out, Error *error) {
    static const Column COLUMNS[] = {
        {"epoch", 0}, {"train_loss", 3}, {"valid_loss", 3}, {"valid_f1", 3}};
    table_columns(&call->table, COLUMNS, COUNT_OF(COLUMNS));
    table_output(&call->table, stdout, call_flag(call, "json") ? TABLE_JSON : TABLE_TEXT);
    training->watch = show_epoch;
    training->context = &call->table;
    if (!training->examples->rows.count)
        cli_note("%s", _("Learning the terms from their names alone."));
    else
        cli_note(training->base ? _("Training on %zu questions, on top of an existing model.")
                                : _("Training on %zu questions, from scratch."),
                 training->examples->rows.count);
    Tagger *tagger = tagger_train(training, cli_progress(), error);
    if (!tagger)
        return false;
    tagger_write(tagger, out);
    tagger_free(tagger);
    return true;
}

static bool run(Call *call, Error *error) {
    TrainingInput material = {0};
    TagTraining training = {&material.examples, .settings = tag_usual_settings()};
    bool ok = check_usage(call, error) && call_tag_settings(call, &training.settings, error);
    FILE *out = ok ? call_output(call, error) : NULL;
    ok = out && read_material(call, &material, error);
    training.base = material.base;
    if (ok && training.base && !call_flag(call, "base") &&
        tagger_megabytes(training.base) >= training.settings.megabytes) {
        cli_note(_("The shipped model takes %d MB, which leaves no room under --megabytes."),
                 tagger_megabytes(training.base));
        training.base = NULL;
    }
    ok = ok && train(call, &training, out, error);
    examples_free(&material.examples);
    tagger_free(material.base);
    taxonomy_free(material.taxonomy);
    return ok;
}

const Verb TAGGER_TRAIN_VERB = {
    "tagger train",
    "[FILE]",
    N_("train a tagger on a file of labelled questions"),
    "tagger train labelled.csv --output school.tagger",
    (const Option[]){
        {"output", "FILE", N_("where to write the model")},
        OPTION_FORCE,
        {"base", "FILE", N_("start from this model (default: the shipped one)")},
        {"from-scratch", NULL, N_("start from no model")},
        {"taxonomy", "FILE",
         N_("the terms to learn, as JSON, an outline or a sheet (default: the starting model's)")},
        {"own-labels", NULL, N_("take the file's labels as the terms")},
        OPTIONS_TAG_SETTINGS,
        OPTIONS_BANK_FILE,
        OPTION_SKIP_BAD,
        OPTION_JSON,
        {0}},
    run,
};
