/* Labels as files hold them, sorted into the cells that examples_add_named reads. */
#pragma once

#include "tag/examples.h"

/* With one of the first two set and the rest zeroed, it is ready. */
typedef struct {
    const Taxonomy *taxonomy;
    Names *names;           /* without a taxonomy, the names are only collected here */
    bool ids_first;         /* a term's id beats a name in the column's own kind */
    bool named[TERM_KINDS]; /* a column of the kind has held a name */
    Buffer cell[TERM_KINDS];
    Buffer name;
    Buffer unknown; /* the first name that stands for no one term */
} BankCells;

void bank_cells_clear(BankCells *cells);

/* Adds a list from a column of some kind. Each name goes to the cell of its own kind, so a column
 * headed "label" may hold categories and says nothing of the labels then. */
void bank_cells_add(BankCells *cells, TermKind column, const char *list);

/* Adds one name, such as a path, that is not a list. */
void bank_cells_add_name(BankCells *cells, TermKind column, const char *name);

/* The terms that a name stands for; failing that, those of its path's last step. */
TermList bank_cells_resolve(const Taxonomy *taxonomy, TermKind column, const char *name);

/* These fail, with the ids to choose from, if several terms share the name, or the unknown one. */
bool bank_name_unambiguous(const Taxonomy *taxonomy, const char *name, Error *error);
bool bank_cells_unambiguous(const BankCells *cells, Error *error);

/* Appends a list as a person typed it, with an id for each name that the taxonomy knows. */
bool bank_list_ids(const Taxonomy *taxonomy, TermKind kind, const char *list, Buffer *ids,
                   Error *error);
bool bank_cells_ok(const BankCells *cells, Error *error);
void bank_cells_free(BankCells *cells);
