#include "tag/examples.h"

#include "base/i18n.h"
#include "base/text.h"
#include "text/glyphs.h"

#include <stdlib.h>
#include <string.h>

typedef ARRAY(int) TermArray;

static bool check_terms(const Taxonomy *taxonomy, const Example *example, Error *error) {
    for (int i = 0; i < example->yes.count; i++) {
        int term = example->yes.terms[i];
        const char *id = taxonomy->terms[term].id;
        if (term_list_covers(taxonomy, example->no, term))
            return error_set(error, _("'%s' is both given and ruled out; keep one"), id);
        for (int k = 0; k < i; k++)
            if (taxonomy_excludes(taxonomy, term, example->yes.terms[k]))
                return error_set(error, _("'%s' and '%s' exclude each other; keep one"),
                                 taxonomy->terms[example->yes.terms[k]].id, id);
    }
    return true;
}

bool examples_add(Examples *examples, const Example *example, Error *error) {
    if (!glyphs_check(example->text, error) || !check_terms(examples->taxonomy, example, error))
        return false;
    Arena *storage = &examples->storage;
    Example copy = *example;
    copy.id = example->id ? arena_text(storage, example->id) : NULL;
    copy.text = arena_text(storage, example->text);
    copy.yes.terms = arena_copy(storage, example->yes.terms, example->yes.count * sizeof(int));
    copy.no.terms = arena_copy(storage, example->no.terms, example->no.count * sizeof(int));
    return arena_ok(storage, error) && (ARRAY_PUSH(examples->rows, copy) || error_memory(error));
}

bool example_next_name(const char **cell, Buffer *name) {
    buffer_truncate(name, 0);
    size_t trimmed = 0;
    while (**cell) {
        int32_t c = text_next(cell);
        bool separates = is_one_of(c, U";,|；，\n");
        if (separates && trimmed)
            break;
        if (!separates && (c > ' ' || trimmed))
            text_add_character(name, c);
        trimmed = !separates && c > ' ' ? name->size : trimmed;
    }
    buffer_truncate(name, trimmed);
    return trimmed > 0;
}

static bool add_terms(TermArray *array, TermList terms, Error *error) {
    for (int i = 0; i < terms.count; i++)
        if (!term_list_has((TermList){array->items, (int)array->count}, terms.terms[i]) &&
            !ARRAY_PUSH(*array, terms.terms[i]))
            return error_memory(error);
    return true;
}

static bool is_name(const char *entry) {
    return strcmp(entry, "-") != 0 && strcmp(entry, "?") != 0;
}

/* What a row's cells have said so far. Each mask has a bit for each kind. */
typedef struct {
    TermArray yes, no;
    unsigned listed, open;
} RowTerms;

static bool read_name(const Taxonomy *taxonomy, TermKind kind, const char *name, RowTerms *reading,
                      unsigned *kinds, Error *error) {
    bool denied = *name == '!';
    TermList terms = taxonomy_resolve_as(taxonomy, kind, name + denied);
    if (!terms.count)
        return error_set(error,
                         _("unknown label '%s'; correct it, or add it to the taxonomy as a "
                           "term or an alias"),
                         name + denied);
    for (int i = 0; !denied && i < terms.count; i++)
        *kinds |= 1u << taxonomy->terms[terms.terms[i]].kind;
    return add_terms(denied ? &reading->no : &reading->yes, terms, error);
}

static bool read_cell(const Taxonomy *taxonomy, const char *cell, TermKind kind, RowTerms *reading,
                      Error *error) {
    Buffer name = {0};
    bool ok = true, open = false;
    unsigned kinds = 0;
    while (ok && example_next_name(&cell, &name)) {
        open |= !strcmp(name.bytes, "?");
        if (is_name(name.bytes))
            ok = read_name(taxonomy, kind, name.bytes, reading, &kinds, error);
        else
            kinds |= 1u << kind;
    }
    reading->listed |= kinds;
    reading->open |= open ? kinds : 0;
    ok = buffer_ok(&name, error) && ok;
    buffer_free(&name);
    return ok;
}

bool examples_add_named(Examples *examples, const char *id, const char *text,
                        const char *const cells[TERM_KINDS], Error *error) {
    RowTerms reading = {0};
    bool ok = true;
    for (int kind = 0; ok && kind < TERM_KINDS; kind++)
        ok = !cells[kind] || read_cell(examples->taxonomy, cells[kind], kind, &reading, error);
    Example example = {.id = id,
                       .text = text,
                       .yes = {reading.yes.items, (int)reading.yes.count},
                       .no = {reading.no.items, (int)reading.no.count}};
    for (int kind = 0; kind < TERM_KINDS; kind++)
        example.complete[kind] = (reading.listed & ~reading.open) >> kind & 1;
    example.complete[TERM_VERDICT] = example_verdict(examples->taxonomy, &example) >= 0;
    ok = ok && examples_add(examples, &example, error);
    free(reading.yes.items);
    free(reading.no.items);
    return ok;
}

static int format_terms(const Taxonomy *taxonomy, TermList list, TermKind kind, const char *mark,
                        int written, Buffer *out) {
    for (int i = 0; i < list.count; i++) {
        const Term *term = &taxonomy->terms[list.terms[i]];
        if (term->kind == kind)
            buffer_printf(out, "%s%s%s", written++ ? ";" : "", mark, term->id);
    }
    return written;
}

void example_format(const Taxonomy *taxonomy, const Example *example, TermKind kind, Buffer *out) {
    int given = format_terms(taxonomy, example->yes, kind, "", 0, out);
    if (example->complete[kind]) {
        buffer_add_text(out, given ? "" : "-");
        return;
    }
    format_terms(taxonomy, example->no, kind, "!", given, out);
    buffer_add_text(out, given && kind != TERM_VERDICT && kind != TERM_FORM ? ";?" : "");
}

void examples_free(Examples *examples) {
    free(examples->rows.items);
    arena_free(&examples->storage);
    *examples = (Examples){.taxonomy = examples->taxonomy};
}

int example_verdict(const Taxonomy *taxonomy, const Example *example) {
    for (int i = 0; i < example->yes.count; i++)
        if (taxonomy->terms[example->yes.terms[i]].kind == TERM_VERDICT)
            return example->yes.terms[i];
    return -1;
}

bool example_ends_at(const Taxonomy *taxonomy, const Example *example, int term) {
    for (int i = 0; i < example->yes.count; i++)
        if (example->yes.terms[i] != term && taxonomy_within(taxonomy, example->yes.terms[i], term))
            return false;
    return true;
}

Truth example_truth(const Taxonomy *taxonomy, const Example *example, int term) {
    TermKind kind = taxonomy->terms[term].kind;
    if (kind == TERM_LABEL && example_verdict(taxonomy, example) > VERDICT_AWP)
        return TRUTH_UNKNOWN;
    bool open = false, excluded = false;
    for (int i = 0; i < example->yes.count; i++) {
        int given = example->yes.terms[i];
        if (taxonomy_within(taxonomy, given, term))
            return TRUTH_YES;
        open |= taxonomy_within(taxonomy, term, given) && example_ends_at(taxonomy, example, given);
        excluded |= !example->complete[kind] && taxonomy->terms[given].kind == kind &&
                    taxonomy_excludes(taxonomy, term, given);
    }
    bool denied = excluded || (example->complete[kind] && !open);
    return denied || term_list_covers(taxonomy, example->no, term) ? TRUTH_NO : TRUTH_UNKNOWN;
}

static void set_subtree(const Taxonomy *taxonomy, int term, Truth truth, signed char *truths) {
    memset(truths + term, truth, taxonomy->terms[term].end - term);
}

/* Each step overrules those before it. */
void example_truths(const Taxonomy *taxonomy, const Example *example, signed char *truths) {
    const int *first = taxonomy->first;
    TermList yes = example->yes;
    for (int kind = 0; kind < TERM_KINDS; kind++)
        memset(truths + first[kind], example->complete[kind] ? TRUTH_NO : TRUTH_UNKNOWN,
               first[kind + 1] - first[kind]);
    for (int i = 0; i < yes.count; i++) {
        TermKind kind = taxonomy->terms[yes.terms[i]].kind;
        if (example->complete[kind] && example_ends_at(taxonomy, example, yes.terms[i]))
            set_subtree(taxonomy, yes.terms[i], TRUTH_UNKNOWN, truths);
        for (int term = first[kind]; !example->complete[kind] && term < first[kind + 1]; term++)
            if (taxonomy_excludes(taxonomy, term, yes.terms[i]))
                truths[term] = TRUTH_NO;
    }
    for (int i = 0; i < example->no.count; i++)
        set_subtree(taxonomy, example->no.terms[i], TRUTH_NO, truths);
    for (int i = 0; i < yes.count; i++)
        for (int term = yes.terms[i]; term >= 0; term = taxonomy->terms[term].parent)
            truths[term] = TRUTH_YES;
    if (example_verdict(taxonomy, example) > VERDICT_AWP)
        memset(truths + first[TERM_LABEL], TRUTH_UNKNOWN,
               first[TERM_LABEL + 1] - first[TERM_LABEL]);
}
