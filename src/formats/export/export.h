/* Writing a dataset out: as the native table, its question bank, or pyKT's files. */
#pragma once

#include "base/progress.h"
#include "base/table.h"
#include "store/workspace.h"

typedef struct {
    const char *name, *help; /* the help is marked for translation */
    const char *ending;      /* of a usual file name */
    bool has_students;
    bool (*write)(Workspace *workspace, const char *dataset, bool pseudonyms, FILE *out,
                  Progress *progress, Error *error);
} Exporter;

enum { EXPORTER_COUNT = 4 };
extern const Exporter EXPORTERS[EXPORTER_COUNT];

const Exporter *exporter_named(const char *name, Error *error);

/* For EXPORTERS. */
bool export_pykt(Workspace *workspace, const char *dataset, bool pseudonyms, FILE *out,
                 Progress *progress, Error *error);
bool export_pykt_ids(Workspace *workspace, const char *dataset, bool pseudonyms, FILE *out,
                     Progress *progress, Error *error);
