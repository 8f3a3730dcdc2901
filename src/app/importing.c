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
    if (!join_update(workspace, name, &changes, progress, &failure)) {
        Buffer text = {0};
        buffer_printf(&text,
                      _("the marks are stored, but the questions have not been tagged (%s); run: "
                        "ktlab concepts tag %s"),
                      failure.message, name);
        snprintf(report->unfinished, sizeof report->unfinished, "%s",
                 text.failed ? failure.message : text.bytes);
        buffer_free(&text);
    } else if (changes.predicted) {
        buffer_printf(&report->text,
                      _("Questions with concepts from the tagger, waiting for review: %d\n"),
                      changes.predicted);
    }
    return true;
}
