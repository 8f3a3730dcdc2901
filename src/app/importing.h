/* Importing, with what follows from it. */
#pragma once

#include "formats/import/import.h"

/* As import_run. Questions that have text but no concepts then get them from the tagger, so that
 * the views need no further step. The import stands even if that fails; the report's
 * `unfinished` then says so. */
bool import_and_tag(Workspace *workspace, const ImportOptions *options, ImportReport *report,
                    Progress *progress, Error *error);
