#include "tag/taxonomy.h"

#include "base/i18n.h"

#include <stdlib.h>
#include <string.h>

void taxonomy_free(Taxonomy *taxonomy) {
    if (!taxonomy)
        return;
    names_free(&taxonomy->ids);
    names_free(&taxonomy->spellings);
    free(taxonomy->meanings.items);
    arena_free(&taxonomy->storage);
    free(taxonomy);
}

int taxonomy_find(const Taxonomy *taxonomy, const char *id) {
    return names_find(&taxonomy->ids, id);
}

int taxonomy_match(const Taxonomy *taxonomy, const Term *foreign) {
    TermList found = taxonomy_resolve_as(taxonomy, foreign->kind, foreign->id);
    if (found.count != 1)
        return -1;
    TermKind kind = taxonomy->terms[*found.terms].kind;
    bool alike = kind == foreign->kind || (kind < TERM_TOPIC && foreign->kind < TERM_TOPIC);
    return alike ? *found.terms : -1;
}

bool term_list_covers(const Taxonomy *taxonomy, TermList list, int term) {
    for (int i = 0; i < list.count; i++)
        if (taxonomy_within(taxonomy, term, list.terms[i]))
            return true;
    return false;
}

bool taxonomy_excludes(const Taxonomy *taxonomy, int a, int b) {
    const Term *one = &taxonomy->terms[a], *other = &taxonomy->terms[b];
    if (taxonomy_within(taxonomy, a, b) || taxonomy_within(taxonomy, b, a))
        return false;
    bool rivals = one->alone || other->alone || (one->group >= 0 && one->group == other->group);
    return (rivals && one->kind == other->kind) || term_list_covers(taxonomy, one->excludes, b) ||
           term_list_covers(taxonomy, other->excludes, a);
}

int taxonomy_at_level(const Taxonomy *taxonomy, int term, int level) {
    while (taxonomy->terms[term].level > level)
        term = taxonomy->terms[term].parent;
    return term;
}

void taxonomy_add_path(const Taxonomy *taxonomy, int term, Buffer *out) {
    for (int level = 0; level <= taxonomy->terms[term].level; level++) {
        buffer_add_text(out, level ? PATH_JOINT : "");
        buffer_add_text(out, term_name(&taxonomy->terms[taxonomy_at_level(taxonomy, term, level)]));
    }
}

const char *term_name(const Term *term) {
    /* TRANSLATORS: the language of a taxonomy's names to show: "en" or "zh". */
    return strcmp(_("en"), "zh") ? term->english : term->chinese;
}

const char *term_kind_key(TermKind kind) {
    static const char *const KEYS[] = {"verdict", "categories", "labels", "topics", "form"};
    return KEYS[kind];
}

const char *term_kind_name(TermKind kind) {
    static const char *const NAMES[] = {N_("Verdict"), N_("Categories"), N_("Labels"), N_("Topics"),
                                        N_("Form")};
    return _(NAMES[kind]);
}

bool term_list_has(TermList list, int term) {
    for (int i = 0; i < list.count; i++)
        if (list.terms[i] == term)
            return true;
    return false;
}

void term_list_format(const Taxonomy *taxonomy, TermList list, Buffer *out) {
    for (int i = 0; i < list.count; i++)
        buffer_printf(out, "%s%s", i ? ";" : "", taxonomy->terms[list.terms[i]].id);
}
