#include "tag/spellings.h"

#include "base/i18n.h"
#include "base/system.h"
#include "base/text.h"

#include <string.h>

bool spelling_fold(const char *name, char folded[static LONGEST_TERM_NAME + 1]) {
    if (strlen(name) > LONGEST_TERM_NAME)
        return false;
    while (*name) {
        const char *start = name;
        int32_t c = (unsigned char)*name < 0x80 ? *name++ : text_next(&name);
        c = c >= 0xFF01 && c <= 0xFF5E ? c - 0xFF01 + '!' : c;
        if (c > ' ' && c < 0x80)
            *folded++ = (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
        else if (c > 0xA0 && c != 0x3000)
            folded = copy_to_end(folded, start, name - start);
    }
    *folded = '\0';
    return true;
}

/* `key` holds a folded name from its second byte. */
static TermMeaning *look_up(const Taxonomy *taxonomy, TermKind kind, char *key) {
    *key = (char)('0' + kind);
    int spelling = taxonomy->levels[kind] ? names_find(&taxonomy->spellings, key) : -1;
    return spelling < 0 || !taxonomy->meanings.items ? NULL : &taxonomy->meanings.items[spelling];
}

TermList taxonomy_resolve_as(const Taxonomy *taxonomy, TermKind kind, const char *name) {
    char key[LONGEST_TERM_NAME + 2];
    if (!spelling_fold(name, key + 1))
        return (TermList){0};
    const TermMeaning *meaning = look_up(taxonomy, kind, key);
    for (TermKind other = 0; !meaning && other < TERM_KINDS; other++)
        meaning = other == kind ? NULL : look_up(taxonomy, other, key);
    return meaning ? meaning->terms : (TermList){0};
}

TermList taxonomy_resolve(const Taxonomy *taxonomy, const char *name) {
    return taxonomy_resolve_as(taxonomy, TERM_VERDICT, name);
}

static int common_ancestor(const Taxonomy *taxonomy, int a, int b) {
    while (a >= 0 && !taxonomy_within(taxonomy, b, a))
        a = taxonomy->terms[a].parent;
    return a;
}

static bool keep(Taxonomy *taxonomy, TermMeaning *place, TermMeaning meaning, Error *error) {
    *place = meaning;
    place->terms.terms =
        arena_copy(&taxonomy->storage, meaning.terms.terms, meaning.terms.count * sizeof(int));
    return arena_ok(&taxonomy->storage, error);
}

/* Settles a spelling that two terms of a tree share. */
static bool share(Taxonomy *taxonomy, TermMeaning *known, TermMeaning meaning, Error *error) {
    if (known->rank != meaning.rank)
        return known->rank < meaning.rank || keep(taxonomy, known, meaning, error);
    int a = known->terms.count ? *known->terms.terms : -1, b = *meaning.terms.terms;
    int common = common_ancestor(taxonomy, a, b);
    bool stands = common >= 0 && (meaning.rank == SPELT_ALIAS || common == a || common == b);
    return keep(taxonomy, known, (TermMeaning){{&common, stands}, meaning.rank}, error);
}

bool spelling_add(Taxonomy *taxonomy, const char *name, TermMeaning meaning, Error *error) {
    char key[LONGEST_TERM_NAME + 2];
    if (!name || !spelling_fold(name, key + 1) || !key[1])
        return error_set(error, _("every id, name and alias must be a text of 1 to %d bytes"),
                         LONGEST_TERM_NAME);
    TermList terms = meaning.terms;
    TermKind kind = taxonomy->terms[*terms.terms].kind;
    TermMeaning *known = look_up(taxonomy, kind, key);
    if (!known) {
        if (!ARRAY_PUSH(taxonomy->meanings, meaning) || names_add(&taxonomy->spellings, key) < 0)
            return error_memory(error);
        return keep(taxonomy, &taxonomy->meanings.items[taxonomy->meanings.count - 1], meaning,
                    error);
    }
    if (known->terms.count == terms.count &&
        !memcmp(known->terms.terms, terms.terms, terms.count * sizeof(int)))
        return true;
    if (taxonomy->levels[kind] == 1 || (known->rank == SPELT_ID && meaning.rank == SPELT_ID))
        return error_set(error, _("'%s' stands for two different terms; rename one"), name);
    return share(taxonomy, known, meaning, error);
}
