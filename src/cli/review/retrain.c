/* The verbs that train a tagger on a bank, and make the workspace tag with it. */
#include "bank/review/retrain.h"
#include "app/review.h"
#include "cli/review/bank_call.h"
#include "cli/tag/settings.h"
#include "formats/cells/values.h"

static bool read_request(const Call *call, Retraining *request, Error *error) {
    *request = (Retraining){.settings = tag_usual_settings(),
                            .path = call_text(call, "save", NULL),
                            .overwrite = call_flag(call, "force")};
    if (request->path && call_flag(call, "read-only"))
        return error_usage(error, _("--read-only writes no files; leave out --save"));
    return call_start(call, &request->start, error) &&
           call_tag_settings(call, &request->settings, error);
}

static bool train(Call *call, LoadedBank *loaded, Error *error) {
    Retraining request;
    int shown = word_place(call_text(call, "show", "comparison"), "comparison|terms|confusions");
    if (shown < 0)
        return error_usage(error, _("--show takes comparison, terms or confusions"));
    Table *table = read_request(call, &request, error) ? call_table(call, TABLE_TEXT, error) : NULL;
    Retrained result = {0};
    bool ok = table && bank_retrain(loaded, &request, &result, cli_progress(), error);
    if (ok) {
        Buffer summary = {0};
        retrained_describe(&result, &summary);
        cli_note("%s", buffer_text(&summary));
        buffer_free(&summary);
        table_output(&result.tables[shown], table->out, table->format);
        table->out = NULL;
        ok = table_finish(&result.tables[shown], error);
    }
    retrained_free(&result);
    return ok;
}

static bool retrain(Call *call, Error *error) {
    return call_with_bank(call, train, error);
}

const Verb REVIEW_RETRAIN_VERB = {
    "review retrain",
    "BANK",
    N_("train a tagger on a bank, and compare before and after the corrections"),
    "review retrain grade3 --save grade3.tagger",
    (const Option[]){{"save", "FILE", N_("write a model trained on every trusted question")},
                     {"show", "TABLE", N_("comparison, terms or confusions")},
                     OPTIONS_START,
                     OPTIONS_TAG_SETTINGS,
                     OPTIONS_TABLE,
                     {0}},
    retrain,
};

static bool use(Call *call, Error *error) {
    Workspace *workspace = call_workspace(call, error);
    return workspace && review_use_tagger(workspace, call->operand_count ? call->operands[0] : NULL,
                                          cli_progress(), error);
}

const Verb TAGGER_USE_VERB = {
    "tagger use",
    "[FILE]",
    N_("make the workspace tag with a model file, or with the shipped model again"),
    "tagger use grade3.tagger",
    NULL,
    use,
};
