#include "bank/files/cells.h"

#include "base/i18n.h"
#include "formats/cells/values.h"
#include "tag/spellings.h"

#include <stdio.h>
#include <string.h>

static const char MISSING[] = "na|n/a|#n/a|nan|null|\\n|未标注|待标注";
static const char NOTHING[] = "-|--|—|–|/|none|[]|无";
static const char YES[] = "1|1.0|true|yes|y|是|√|✓";
static const char NO[] = "0|0.0|false|no|n|否|不是|×|非应用题|非awp|not awp|non-awp|not_awp";

/* Tried only on a name that means nothing whole, since names may hold them. */
static const char LOOSE_SEPARATORS[] = "/|+| ";

enum { MOST_PIECES = 12 }; /* into which a list's separators may cut one name */

void bank_cells_clear(BankCells *cells) {
    for (int kind = 0; kind < TERM_KINDS; kind++)
        buffer_truncate(&cells->cell[kind], 0);
    buffer_truncate(&cells->unknown, 0);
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

/* Whether a path starts again from its top after the separator, and so is a list of paths. */
static bool starts_again(const char *path, const char *separator) {
    const char *joint = strstr(path, PATH_JOINT);
    for (const char *at = path; joint && (at = strstr(at, separator));)
        if (!strncmp(at += strlen(separator), path, joint - path + strlen(PATH_JOINT)))
            return true;
    return false;
}

static TermList resolve_path(const Taxonomy *taxonomy, TermKind column, const char *name) {
    TermList terms = taxonomy_resolve_as(taxonomy, column, name);
    const char *last = last_step(name);
    if (terms.count || last == name || starts_again(name, "、") || starts_again(name, "#") ||
        starts_again(name, ","))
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

/* A tree that came from an outline or a sheet has its names without their commas. */
TermList bank_cells_resolve(const Taxonomy *taxonomy, TermKind column, const char *name) {
    TermList terms = resolve_path(taxonomy, column, name);
    char plain[LONGEST_TERM_NAME + 1];
    if (terms.count || !spelling_fold(name, plain) || !strpbrk(plain, ",;|"))
        return terms;
    for (char *at = plain; (at = strpbrk(at, ",;|"));)
        *at = ' ';
    return taxonomy_resolve_as(taxonomy, column, plain);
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
static void put_unknown(BankCells *cells, TermKind column, const char *name) {
    put(cells, column, "", name);
    if (!cells->unknown.size)
        buffer_add_text(&cells->unknown, name + (*name == '!'));
}

/* doccano joins labels with "#", which also ends a name such as "C#". */
static bool is_joined(const char *name) {
    return strchr(name, '#') && *name != '#' && name[strlen(name) - 1] != '#';
}

/* "、" is part of a name in an export, and in a path, unless the path starts again after it. */
static bool is_cut_at_pauses(const BankCells *cells, const char *name) {
    return strstr(name, PATH_JOINT) ? starts_again(name, "、") : !cells->ids_first;
}

static void collect_pieces(BankCells *cells, const char *name) {
    static const char *const SEPARATORS[2][2] = {{";", "#"}, {"、", "、|#"}};
    const char *separators = SEPARATORS[is_cut_at_pauses(cells, name)][is_joined(name)];
    Buffer piece = {0};
    while (concepts_next(&name, separators, &piece) && !piece.failed)
        piece.failed |= names_add(cells->names, piece.bytes + (*piece.bytes == '!')) < 0;
    cells->name.failed |= piece.failed;
    buffer_free(&piece);
}

static void put_loose_pieces(BankCells *cells, TermKind column, const char *name) {
    Buffer piece = {0};
    bool known = true;
    const char *separators = is_joined(name) ? "#" : LOOSE_SEPARATORS;
    for (const char *rest = name; known && concepts_next(&rest, separators, &piece);)
        known = put_known(cells, column, buffer_text(&piece));
    if (!known)
        put_unknown(cells, column, name);
    cells->name.failed |= piece.failed;
    buffer_free(&piece);
}

/* How a list is cut, and what would put two pieces together again. */
typedef struct {
    bool (*next)(const char **list, Buffer *piece);
    const char *joint;
} ListCutter;

/* Takes off the brackets and quotes of a list that Python or JSON wrote: ['a', 'b']. */
static bool next_bare_name(const char **list, Buffer *name) {
    if (!example_next_name(list, name) || name->failed)
        return false;
    size_t start = strspn(name->bytes, "['\" "), end = name->size;
    while (end > start && strchr("]'\" ", name->bytes[end - 1]))
        end--;
    memmove(name->bytes, name->bytes + start, end - start);
    buffer_truncate(name, end - start);
    buffer_add_text(name, name->size ? "" : "-");
    return true;
}

static bool next_before_pause(const char **list, Buffer *piece) {
    return concepts_next(list, "、", piece);
}

static bool is_known(const BankCells *cells, TermKind column, const Buffer *name) {
    const char *text = buffer_text(name);
    return bank_cells_resolve(cells->taxonomy, column, text + (*text == '!')).count;
}

/* Steps over the list's next name. That is one piece, or as many as make a known name such as
 * "Mean, median and mode", if one of them means nothing alone. */
static bool next_name(const BankCells *cells, TermKind column, ListCutter cutter, const char **list,
                      Buffer *name) {
    if (!cutter.next(list, name))
        return false;
    Buffer piece = {0};
    size_t size = name->size;
    const char *rest = *list;
    bool strange = cells->taxonomy && *rest && !is_known(cells, column, name);
    for (int i = 1; cells->taxonomy && i < MOST_PIECES && cutter.next(&rest, &piece); i++) {
        strange = strange || !is_known(cells, column, &piece);
        buffer_printf(name, "%s%s", cutter.joint, buffer_text(&piece));
        if (strange && is_known(cells, column, name)) {
            size = name->size;
            *list = rest;
        }
    }
    buffer_truncate(name, size);
    name->failed |= piece.failed;
    buffer_free(&piece);
    return !name->failed;
}

static void put_pieces(BankCells *cells, TermKind column, const char *name) {
    if (is_joined(name)) {
        put_loose_pieces(cells, column, name);
        return;
    }
    Buffer piece = {0};
    while (next_name(cells, column, (ListCutter){next_before_pause, "、"}, &name, &piece))
        if (!put_known(cells, column, piece.bytes))
            put_loose_pieces(cells, column, piece.bytes);
    cells->name.failed |= piece.failed;
    buffer_free(&piece);
}

void bank_cells_add_name(BankCells *cells, TermKind column, const char *name) {
    cells->named[column] = true;
    if (put_known(cells, column, name))
        return;
    if (cells->taxonomy)
        put_unknown(cells, column, name);
    else
        cells->name.failed |= names_add(cells->names, name) < 0;
}

void bank_cells_add(BankCells *cells, TermKind column, const char *list) {
    ListCutter cutter = {*list == '[' ? next_bare_name : example_next_name, ","};
    while (next_name(cells, column, cutter, &list, &cells->name)) {
        const char *name = cells->name.bytes;
        if (put_known(cells, column, name) || put_plain_word(cells, column, name))
            continue;
        cells->named[column] = true;
        if (cells->taxonomy)
            put_pieces(cells, column, name);
        else
            collect_pieces(cells, name);
    }
}

bool bank_cells_ok(const BankCells *cells, Error *error) {
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (!buffer_ok(&cells->cell[kind], error))
            return false;
    return buffer_ok(&cells->name, error) && buffer_ok(&cells->unknown, error);
}

bool bank_name_unambiguous(const Taxonomy *taxonomy, const char *name, Error *error) {
    char wanted[LONGEST_TERM_NAME + 1], own[LONGEST_TERM_NAME + 1];
    Buffer ids = {0};
    int count = 0, terms = spelling_fold(last_step(name), wanted) ? taxonomy->count : 0;
    for (const Term *term = taxonomy->terms; term < taxonomy->terms + terms; term++)
        if ((spelling_fold(term->english, own) && !strcmp(own, wanted)) ||
            (spelling_fold(term->chinese, own) && !strcmp(own, wanted)))
            buffer_printf(&ids, "%s%s", count++ ? "; " : "", term->id);
    if (count > 1)
        error_set(error, _("several terms are called '%s'; give one of these: %s"), last_step(name),
                  buffer_text(&ids));
    bool ok = buffer_ok(&ids, error) && count < 2;
    buffer_free(&ids);
    return ok;
}

bool bank_cells_unambiguous(const BankCells *cells, Error *error) {
    return !cells->unknown.size ||
           bank_name_unambiguous(cells->taxonomy, cells->unknown.bytes, error);
}

bool bank_list_ids(const Taxonomy *taxonomy, TermKind kind, const char *list, Buffer *ids,
                   Error *error) {
    BankCells cells = {.taxonomy = taxonomy};
    bank_cells_add(&cells, kind, list);
    for (int own = 0; own < TERM_KINDS; own++)
        buffer_add_text(ids, buffer_text(&cells.cell[own]));
    bool ok = bank_cells_ok(&cells, error) && buffer_ok(ids, error) &&
              bank_cells_unambiguous(&cells, error);
    bank_cells_free(&cells);
    return ok;
}

void bank_cells_free(BankCells *cells) {
    for (int kind = 0; kind < TERM_KINDS; kind++)
        buffer_free(&cells->cell[kind]);
    buffer_free(&cells->name);
    buffer_free(&cells->unknown);
}
