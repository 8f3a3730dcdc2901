/* A bank as a file that importing reads back. */
#pragma once

#include "bank/review/search.h"
#include "base/table.h"

typedef struct {
    bool
        trusted_only; /* without the unlabelled, and those with a classifier's unconfirmed labels */
    const char *search; /* only the questions that it finds; may be NULL */
} BankExport;

/* Each question with its current labels, its status, the decision behind those labels, its original
 * ones and the user's own columns. The table is empty and has its output set. In JSON, the kinds
 * that may have several terms are lists, and what is blank has no key. The table is finished here,
 * while its headings exist. */
bool bank_export(LoadedBank *loaded, BankExport which, Table *table, Progress *progress,
                 Error *error);

/* Files for other programs. The last two hold the bank's terms, and no questions. */
typedef enum {
    FOR_DOCCANO,
    FOR_LABEL_STUDIO,
    FOR_LABEL_STUDIO_CONFIG,
    FOR_TAXONOMY,
    FOREIGN_FORMATS
} ForeignFormat;

typedef struct {
    const char *name, *ending;
} ForeignFormatType;

extern const ForeignFormatType FOREIGN_FORMAT_TYPES[FOREIGN_FORMATS];

bool bank_export_for(LoadedBank *loaded, BankExport which, ForeignFormat format, FILE *out,
                     Progress *progress, Error *error);

/* Whether an export has a use of its own for this heading. */
bool export_has_heading(const char *heading);
