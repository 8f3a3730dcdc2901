#include "cli/review/bank_call.h"

#include "bank/review/search.h"

bool call_rank(Call *call, LoadedBank *loaded, const char *search, Error *error) {
    return !bank_needs_ranking(loaded) ||
           (bank_check_search(loaded, search, error) &&
            bank_rank(call->workspace, loaded, (Start){0}, cli_progress(), error));
}

bool call_with_bank(Call *call, BankVerb *run, Error *error) {
    LoadedBank loaded = {0};
    Workspace *workspace = call_workspace(call, error);
    const char *search = call_text(call, "search", NULL);
    bool ok = workspace &&
              bank_open(workspace, call->operands[0], &loaded, cli_progress(), error) &&
              (!search_needs_ranking(search) || call_rank(call, &loaded, search, error)) &&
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
