#include "cli/tag/settings.h"

#include "bank/bank.h"

#include <string.h>

static bool read_switch(const Call *call, const char *option, bool *value, Error *error) {
    const char *text = call_text(call, option, *value ? "yes" : "no");
    *value = !strcmp(text, "yes");
    return *value || !strcmp(text, "no") ||
           error_usage(error, _("--%s takes yes or no, not '%s'"), option, text);
}

bool call_tag_settings(const Call *call, TagSettings *settings, Error *error) {
    const char *loss = call_text(call, "loss", tag_loss_name(settings->loss));
    return tag_loss_named(loss, &settings->loss, error) &&
           read_switch(call, "upsample", &settings->upsample, error) &&
           read_switch(call, "mine-hard", &settings->mine_hard, error) &&
           read_switch(call, "background", &settings->background, error) &&
           call_integer(call, "epochs", 1, 1000, &settings->epochs, error) &&
           call_real(call, "rate", 1e-4, 100, &settings->rate, error) &&
           call_integer(call, "hidden", 0, MOST_HIDDEN, &settings->hidden, error) &&
           call_integer(call, "megabytes", 1, 1000, &settings->megabytes, error) &&
           call_integer(call, "tuning-folds", 0, FOLDS, &settings->tuning_folds, error) &&
           call_integer(call, "seed", 0, INT_MAX, &settings->seed, error);
}

BankFile call_bank_file(const Call *call, Buffer *notes) {
    return (BankFile){.source = {.path = call->operand_count ? call->operands[0] : "-",
                                 .encoding = call_text(call, "encoding", NULL),
                                 .sheet = call_text(call, "sheet", NULL),
                                 .progress = cli_progress()},
                      .map = call_text(call, "map", NULL),
                      .skip_bad = call_flag(call, "skip-bad"),
                      .notes = notes};
}

void cli_note_lines(Buffer *notes) {
    char *rest = notes->bytes;
    for (const char *line; rest && (line = strtok_r(NULL, "\n", &rest));)
        cli_note("%s", line);
    buffer_free(notes);
}

Tagger *call_tagger(Call *call, Error *error) {
    const char *path = call_text(call, "model", NULL);
    if (path || !call_has_workspace(call))
        return tagger_load(path, error);
    Workspace *workspace = call_workspace(call, error);
    return workspace ? bank_tagger(workspace, error) : NULL;
}
