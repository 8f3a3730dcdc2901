#include "app/importing.h"

#include "bank/join.h"
#include "base/i18n.h"

bool import_and_tag(Workspace *workspace, const ImportOptions *options, ImportReport *report,
                    Progress *progress, Error *error) {
    if (!import_run(workspace, options, report, progress, error))
        return false;
    if (options->rehearsal)
        return true;
    const char *name = report->dataset.name;
    JoinChanges changes;
    Error failure;
    if (!join_update(workspace, name, &changes, progress, &failure))
        buffer_printf(&report->text,
                      _("The questions have not been tagged (%s). Run: ktlab concepts tag %s\n"),
                      failure.message, name);
    else if (changes.predicted)
        buffer_printf(&report->text,
                      _("Questions with concepts from the tagger, waiting for review: %d\n"),
                      changes.predicted);
    return true;
}
