/* A tagger's result in writing. `text` is the one that was tagged. */
#pragma once

#include "base/table.h"
#include "tag/tagger.h"

typedef struct {
    bool every_term; /* probabilities of the terms that were not accepted too */
    bool words;      /* that drove the result */
} Detail;

/* Appends the members of a JSON object, without its braces. */
void describe_json(const Tagger *tagger, Tagging *tagging, const char *text, Detail detail,
                   Buffer *out);

/* Appends indented lines for people, with the terms' names. */
void describe_text(const Tagger *tagger, Tagging *tagging, const char *text, Detail detail,
                   Buffer *out);

/* Add columns to a table, and their cells to a row. The tagger must outlive the table. */
void describe_columns(const Tagger *tagger, Detail detail, Table *table);
void describe_cells(const Tagger *tagger, Tagging *tagging, const char *text, Detail detail,
                    Table *table);

/* Fills an empty table with kind, id, english, chinese, threshold, further, parent and grade. */
void describe_terms(const Tagger *tagger, Table *table);
