#include "cli/verb.h"
#include "trace/settings.h"

static bool list_settings(Table *table, const ModelInfo *model, Error *error) {
    static const Column COLUMNS[] = {
        {"setting", 0}, {"default", 0}, {"meaning", 0}, {"allowed", 0}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    Buffer text = {0};
    for (const Setting *setting = model->settings; setting->key; setting++) {
        table_text(table, setting->key);
        buffer_truncate(&text, 0);
        setting_format_value(setting, setting->usual, &text);
        table_text(table, buffer_text(&text));
        table_text(table, _(setting->help));
        buffer_truncate(&text, 0);
        setting_format_allowed(setting, &text);
        table_text(table, buffer_text(&text));
    }
    bool ok = buffer_ok(&text, error);
    buffer_free(&text);
    return ok;
}

static bool run(Call *call, Error *error) {
    Table *table = call_table(call, TABLE_TEXT, error);
    if (!table)
        return false;
    if (call->operand_count) {
        const ModelInfo *model = model_info_named(call->operands[0], error);
        return model && list_settings(table, model, error);
    }
    table_columns(table, (Column[]){{"model", 0}, {"summary", 0}}, 2);
    for (int i = 0; model_info(i); i++) {
        table_text(table, model_info(i)->name);
        table_text(table, _(model_info(i)->summary));
    }
    return true;
}

const Verb MODELS_VERB = {
    "models",
    "[MODEL]",
    N_("list the tracing models, or one model's settings"),
    "models gakt-irt",
    (const Option[]){OPTIONS_TABLE, {0}},
    run,
};
