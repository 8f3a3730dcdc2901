#include "cli/review/bank_call.h"

bool call_with_bank(Call *call, BankVerb *run, Error *error) {
    LoadedBank loaded = {0};
    Workspace *workspace = call_workspace(call, error);
    bool ok = workspace &&
              bank_open(workspace, call->operands[0], &loaded, cli_progress(), error) &&
              run(call, &loaded, error);
    bank_close(&loaded);
    return ok;
}

const char *call_annotator(const Call *call) {
    return annotator_or_login(call_text(call, "annotator", NULL));
}

bool call_start(const Call *call, Start *start, Error *error) {
    *start = (Start){call_text(call, "base", NULL), call_flag(call, "from-scratch")};
    return !(start->path && start->none) ||
           error_usage(error, _("give --base or --from-scratch, not both"));
}
