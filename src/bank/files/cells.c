#include "bank/files/cells.h"

#include "formats/cells/values.h"

#include <stdio.h>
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

static const char *last_step(const char *path) {
    for (const char *joint; (joint = strstr(path, PATH_JOINT));)
        path = joint + strlen(PATH_JOINT);
    return path;
}

TermList bank_cells_resolve(const Taxonomy *taxonomy, TermKind column, const char *name) {
    TermList terms = taxonomy_resolve_as(taxonomy, column, name);
    const char *last = last_step(name);
    if (terms.count || last == name)
        return terms;
    terms = taxonomy_resolve_as(taxonomy, column, last);
    /* The path's first step must lead there too, or a new leaf would pass for its namesake. */
    char first[LONGEST_TERM_NAME];
    snprintf(first, sizeof first, "%.*s", (int)(strstr(name, PATH_JOINT) - name), name);
    TermList top = terms.count == 1
                       ? taxonomy_resolve_as(taxonomy, taxonomy->terms[*terms.terms].kind, first)
                       : (TermList){0};
    return top.count == 1 && taxonomy_within(taxonomy, *terms.terms, *top.terms) ? terms
                                                                                 : (TermList){0};
}

static bool put_known(BankCells *cells, TermKind column, const char *name) {
    const Taxonomy *taxonomy = cells->taxonomy;
    if (!taxonomy)
        return false;
    bool denied = *name == '!';
    int exact = cells->ids_first ? taxonomy_find(taxonomy, name + denied) : -1;
    TermList terms =
        exact >= 0 ? (TermList){&exact, 1} : bank_cells_resolve(taxonomy, column, name + denied);
    for (int i = 0; i < terms.count; i++) {
        const Term *term = &taxonomy->terms[terms.terms[i]];
        put(cells, term->kind, denied ? "!" : "", term->id);
    }
    return terms.count;
}

/* Words that are no term: "N/A", "none", and yes or no for the verdict. */
static bool put_plain_word(BankCells *cells, TermKind column, const char *name) {
    const Taxonomy *taxonomy = cells->taxonomy;
    char word[WORD_SIZE];
    word_folded(name, word);
    bool yes = word_place(word, YES) >= 0, no = word_place(word, NO) >= 0;
    cells->named[TERM_VERDICT] |= column == TERM_VERDICT && (yes || no);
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
    /* doccano joins labels with "#", which also ends a name such as "C#". */
    bool joined = *name && *name != '#' && name[strlen(name) - 1] != '#';
    const char *separators = !cells->taxonomy              ? (joined ? "、|#" : "、")
                             : joined && strchr(name, '#') ? "#"
                                                           : LOOSE_SEPARATORS;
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

void bank_cells_add_name(BankCells *cells, TermKind column, const char *name) {
    cells->named[column] = true;
    if (put_known(cells, column, name))
        return;
    if (cells->taxonomy)
        put(cells, column, "", name);
    else
        cells->name.failed |= names_add(cells->names, name) < 0;
}

void bank_cells_add(BankCells *cells, TermKind column, const char *list) {
    bool bracketed = *list == '[';
    while (example_next_name(&list, &cells->name) && !cells->name.failed) {
        const char *name = bracketed ? bare(&cells->name) : cells->name.bytes;
        if (!put_known(cells, column, name) && !put_plain_word(cells, column, name)) {
            cells->named[column] = true;
            put_pieces(cells, column, name);
        }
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
