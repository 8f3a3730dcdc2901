/* Which columns of a table of questions hold what. */
#pragma once

#include "formats/containers/rows.h"
#include "tag/taxonomy.h"

enum { HEADER_ROWS = 30 }; /* the header is among the first so many */

/* The first are the kinds of term, which may have several columns each, as the options may. Columns
 * from BANK_WEIGHT on are kept under their own headings, like those without a role. */
typedef enum {
    BANK_TEXT = TERM_KINDS,
    BANK_ID,
    BANK_STATUS,
    BANK_WEIGHT,
    BANK_ANSWER,
    BANK_OPTIONS,
    BANK_MARKS,
    BANK_CONCEPTS,
    BANK_DIFFICULTY,
    BANK_ROLES,
    BANK_LEVEL, /* one step of a path in a tree, as under "level 2" */
    BANK_NO_ROLE,
} BankRole;

/* As --map spells it. */
const char *bank_role_name(BankRole role);

typedef struct {
    int text, id, weight, status; /* -1 for none */
    const char **header;
    int *roles;              /* by column */
    bool mapped[BANK_ROLES]; /* the user has spoken of it */
    int width;
    int rows_before; /* the first question */
    Arena storage;
} BankColumns;

/* Whether a heading would be taken for the column of text. */
bool bank_heading_is_text(const char *heading);

/* Takes the row for the header. Without a column of text, the text is in `otherwise`; if that is
 * -1 too, so is `text`, which is no failure. `map` is a BankFile's. */
bool bank_columns_read(const Row *header, const char *map, int otherwise, BankColumns *columns,
                       Error *error);

/* Reads up to the header, which is the first row that has a column of text. */
bool bank_columns_find(Rows *rows, const char *map, BankColumns *columns, Error *error);

/* Fails, with the remedy, unless a column of text was found. */
bool bank_columns_have_text(const BankColumns *columns, const Rows *rows, Error *error);

/* The column with exactly this heading, or -1. */
int bank_column_headed(const BankColumns *columns, const char *heading);
void bank_columns_free(BankColumns *columns);
