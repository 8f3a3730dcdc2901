/* Writing a dataset out: as the native table, its question bank, or pyKT's files. */
#pragma once

#include "base/progress.h"
#include "base/table.h"
#include "store/workspace.h"

typedef struct {
    Workspace *workspace;
    const char *dataset;
    bool pseudonyms;
    Progress *progress;
} ExportSource;

/* An exporter fills a table, which the caller finishes, or else writes a file of its own format. */
typedef struct {
    const char *name, *help; /* the help is marked for translation */
    const char *ending;      /* of a usual file name */
    bool has_students;
    bool (*fill)(const ExportSource *source, Table *table, Error *error);
    bool (*write)(const ExportSource *source, FILE *out, Error *error);
} Exporter;

enum { EXPORTER_COUNT = 5 };
extern const Exporter EXPORTERS[EXPORTER_COUNT];

const Exporter *exporter_named(const char *name, Error *error);

/* For EXPORTERS. */
bool export_pykt(const ExportSource *source, FILE *out, Error *error);
bool export_pykt_concepts(const ExportSource *source, FILE *out, Error *error);
bool export_pykt_ids(const ExportSource *source, FILE *out, Error *error);
