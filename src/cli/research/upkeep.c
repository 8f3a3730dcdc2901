/* backup and check: looking after the workspace. */
#include "cli/verb.h"
#include "store/backup.h"

/* Read-only, so that a mistyped name is refused, and not taken for a new, healthy workspace. */
static bool open_existing(Call *call, Error *error) {
    return (ARRAY_PUSH(call->given, (GivenOption){"read-only", ""}) || error_memory(error)) &&
           call_workspace(call, error);
}

static bool backup(Call *call, Error *error) {
    if (call_flag(call, "read-only"))
        return error_usage(error, _("--read-only writes no files"));
    return open_existing(call, error) &&
           backup_write(call->workspace, call->operands[0], call_flag(call, "force"),
                        cli_progress(), error);
}

const Verb BACKUP_VERB = {
    "backup",
    "FILE",
    N_("copy the whole workspace to one file, even while it is in use"),
    "backup school-2027-01.db",
    (const Option[]){OPTION_FORCE, {0}},
    backup,
};

static bool check(Call *call, Error *error) {
    int problems;
    if (!open_existing(call, error) ||
        !backup_check(call->workspace, &call->table, &problems, cli_progress(), error))
        return false;
    if (!problems) {
        cli_note(_("%s: no problems found"), call->workspace->path);
        return true;
    }
    return call_table(call, TABLE_TEXT, error) && table_finish(&call->table, error) &&
           error_set(error, _("%s: the workspace is damaged; restore it from a backup"),
                     call->workspace->path);
}

const Verb CHECK_VERB = {
    "check",
    "",
    N_("check the workspace's pages, indexes and references"),
    "check --db school-2027-01.db",
    (const Option[]){OPTION_JSON, {0}},
    check,
};
