#include "bank/files/cells.h"

#include "formats/cells/values.h"

#include <string.h>

static const char MISSING[] = "na|n/a|#n/a|nan|null|\\n|未标注|待标注";
static const char NOTHING[] = "-|--|—|–|/|none|[]|无";
static const char YES[] = "1|1.0|true|yes|y|是|√|✓";
static const char NO[] = "0|0.0|false|no|n|否|不是|×|非应用题|非awp|not awp|non-awp|not_awp";

/* Tried only on a name that means nothing whole, since names may hold them. */
static const char LOOSE_SEPARATORS[] = "、|/|+| ";

void bank_cells_clear(BankCells *cells) {
    for (int kind = 0; kind < TERM_KINDS; kind++)
        buffer_truncate(&cells->cell[kind], 0);
}

static void put(BankCells *cells, TermKind kind, const char *mark, const char *name) {
    const Taxonomy *taxonomy = cells->taxonomy;
    if (taxonomy && !taxonomy->levels[kind])
        kind = TERM_CATEGORY;
    buffer_printf(&cells->cell[kind], "%s%s;", mark, name);
}

static bool put_known(BankCells *cells, TermKind column, const char *name) {
    const Taxonomy *taxonomy = cells->taxonomy;
    TermList terms =
        taxonomy ? taxonomy_resolve_as(taxonomy, column, name + (*name == '!')) : (TermList){0};
    if (terms.count)
        put(cells, taxonomy->terms[terms.terms[0]].kind, "", name);
    return terms.count;
}

/* Words that are no term: "N/A", "none", and yes or no for the verdict. */
static bool put_plain_word(BankCells *cells, TermKind column, const char *name) {
    const Taxonomy *taxonomy = cells->taxonomy;
    char word[WORD_SIZE];
    word_folded(name, word);
    bool yes = word_place(word, YES) >= 0, no = word_place(word, NO) >= 0;
    if (column == TERM_VERDICT && (yes || no) && taxonomy && taxonomy->first[TERM_CATEGORY])
        put(cells, column, no ? "!" : "", taxonomy->terms[VERDICT_AWP].id);
    else if (word_place(word, NOTHING) >= 0 || !strcmp(word, "?"))
        put(cells, column, "", *word == '?' ? "?" : "-");
    else
        return word_place(word, MISSING) >= 0;
    return true;
}

/* An unknown name is passed on whole, for the message. */
static void put_pieces(BankCells *cells, TermKind column, const char *name) {
    Buffer piece = {0};
    bool known = true;
    const char *separators = cells->taxonomy ? LOOSE_SEPARATORS : "、";
    for (const char *rest = name; known && concepts_next(&rest, separators, &piece);) {
        const char *text = buffer_text(&piece);
        if (cells->taxonomy)
            known = put_known(cells, column, text);
        else
            piece.failed |= names_add(cells->names, text + (*text == '!')) < 0;
    }
    if (!known)
        put(cells, column, "", name);
    cells->name.failed |= piece.failed;
    buffer_free(&piece);
}

/* Takes off the brackets and quotes of a list that Python or JSON wrote: ['a', 'b']. */
static const char *bare(Buffer *name) {
    const char *start = name->bytes + strspn(name->bytes, "['\" ");
    size_t size = name->size;
    while (name->bytes + size > start && strchr("]'\" ", name->bytes[size - 1]))
        size--;
    buffer_truncate(name, size);
    return *start ? start : "-";
}

void bank_cells_add(BankCells *cells, TermKind column, const char *list) {
    bool bracketed = *list == '[';
    while (example_next_name(&list, &cells->name) && !cells->name.failed) {
        const char *name = bracketed ? bare(&cells->name) : cells->name.bytes;
        if (!put_known(cells, column, name) && !put_plain_word(cells, column, name))
            put_pieces(cells, column, name);
    }
}

bool bank_cells_ok(const BankCells *cells, Error *error) {
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (!buffer_ok(&cells->cell[kind], error))
            return false;
    return buffer_ok(&cells->name, error);
}

void bank_cells_free(BankCells *cells) {
    for (int kind = 0; kind < TERM_KINDS; kind++)
        buffer_free(&cells->cell[kind]);
    buffer_free(&cells->name);
}
