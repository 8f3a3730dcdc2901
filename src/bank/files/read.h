/* Reads files of questions, labelled or not: any table that formats/ reads, doccano's among
 * them; Label Studio's files; fastText's format; or a .txt file with one question a line. */
#pragma once

#include "bank/bank.h"
#include "formats/containers/rows.h"

/* Only the source's path is needed. */
typedef struct {
    RowSource source;
    const char *map; /* "ROLE=COLUMN,ROLE=COLUMN"; a role without a column is left unread */
    bool skip_bad;   /* a row that cannot be used is passed over, and named in the notes */
    Buffer *notes;   /* optional: what was left out or assumed, a sentence a line */
    /* Optional: gets each question's other cells, and its classifier. Without it, labels that the
     * file says were only predicted are left out, so that no tagger learns from guesses. */
    QuestionExtras *extras;
    const Bank *bank; /* optional: the one that the questions go to */
} BankFile;

/* Adds the file's questions. An error names the file and the line. */
bool bank_read(const BankFile *file, Examples *examples, Error *error);

/* As bank_read, into a zeroed set, for which it makes a taxonomy: one of the file's own
 * labels if `own_labels` is set or the shipped taxonomy knows few of them, else the shipped one.
 * Free `*taxonomy` whatever the outcome. */
bool bank_read_with_taxonomy(const BankFile *file, bool own_labels, Taxonomy **taxonomy,
                             Examples *examples, Error *error);
