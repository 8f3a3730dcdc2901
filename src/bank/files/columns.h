/* Which columns of a table of questions hold what. */
#pragma once

#include "formats/containers/rows.h"
#include "tag/taxonomy.h"

enum { HEADER_ROWS = 30 }; /* the header is among the first so many */

/* The first three are the kinds of term, and may have several columns each. */
typedef enum { BANK_TEXT = TERM_KINDS, BANK_ID, BANK_WEIGHT, BANK_ROLES } BankRole;

typedef struct {
    int column;
    TermKind kind;
} TermColumn;

typedef struct {
    int text, id, weight; /* -1 for none */
    ARRAY(TermColumn) terms;
    const char **header;
    int width;
    Arena storage;
} BankColumns;

/* Whether a heading would be taken for the column of text. */
bool bank_heading_is_text(const char *heading);

/* Reads up to the header, which is the first row that has a column of text. Without one, `text`
 * is -1 and that is no failure. `map` is a BankFile's. */
bool bank_columns_find(Rows *rows, const char *map, BankColumns *columns, Error *error);

/* Fails, with the remedy, unless a column of text was found. */
bool bank_columns_have_text(const BankColumns *columns, const Rows *rows, Error *error);

/* Appends the headings of the columns that have no role, joined by commas. */
void bank_columns_unread(const BankColumns *columns, Buffer *out);
void bank_columns_free(BankColumns *columns);
