#include "bank/bank.h"

#include "base/i18n.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static bool read_taxonomy(LoadedBank *loaded, const char *json, Error *error) {
    loaded->parsed.taxonomy = loaded->taxonomy = taxonomy_parse(json, error);
    return loaded->taxonomy;
}

bool bank_open(Workspace *workspace, const char *bank, LoadedBank *loaded, Progress *progress,
               Error *error) {
    *loaded = (LoadedBank){0};
    return bank_load(workspace, bank, &loaded->bank, progress, error) &&
           read_taxonomy(loaded, loaded->bank.info.taxonomy, error);
}

bool bank_open_taxonomy(const char *json, LoadedBank *loaded, Error *error) {
    *loaded = (LoadedBank){0};
    return read_taxonomy(loaded, json, error);
}

bool bank_ok(LoadedBank *loaded, Error *error) {
    if (!loaded->failed)
        return true;
    *error = loaded->failure;
    loaded->failed = false;
    return false;
}

void bank_close(LoadedBank *loaded) {
    bank_free(&loaded->bank);
    examples_free(&loaded->parsed);
    names_free(&loaded->parsed_cells);
    taxonomy_free(loaded->taxonomy);
    buffer_free(&loaded->scratch);
    *loaded = (LoadedBank){0};
}

int bank_find(const LoadedBank *loaded, const char *id, Error *error) {
    int question = names_find(&loaded->bank.ids, id);
    if (question < 0)
        error_set(error, _("the bank '%s' has no question with the id '%s'"),
                  loaded->bank.info.name, id);
    return question;
}

static void remember(LoadedBank *loaded, const Error *error) {
    if (!loaded->failed)
        loaded->failure = *error;
    loaded->failed = true;
}

static void remember_memory(LoadedBank *loaded) {
    Error error;
    error_memory(&error);
    remember(loaded, &error);
}

static int parse(LoadedBank *loaded, const Labels *labels, Error *error) {
    Buffer *key = &loaded->scratch;
    buffer_truncate(key, 0);
    for (int kind = 0; kind < LABEL_CELLS; kind++) {
        buffer_add_text(key, labels->cell[kind]);
        buffer_add(key, "\x1f", 1);
    }
    if (!buffer_ok(key, error))
        return -1;
    int row = names_find(&loaded->parsed_cells, key->bytes);
    const char *cells[TERM_KINDS] = {0};
    memcpy(cells, labels->cell, sizeof labels->cell);
    if (row >= 0 || !examples_add_named(&loaded->parsed, NULL, "x", cells, error))
        return row;
    row = names_add(&loaded->parsed_cells, key->bytes);
    if (row < 0) {
        loaded->parsed.rows.count--;
        error_memory(error);
    }
    return row;
}

Example bank_terms(LoadedBank *loaded, const Labels *labels) {
    Error error;
    int row = parse(loaded, labels, &error);
    if (row >= 0)
        return loaded->parsed.rows.items[row];
    remember(loaded, &error);
    return (Example){0};
}

static TermList in_order(TermList list, int *room) {
    for (int i = 0; i < list.count; i++) {
        int at = i;
        for (; at && room[at - 1] > list.terms[i]; at--)
            room[at] = room[at - 1];
        room[at] = list.terms[i];
    }
    return (TermList){room, list.count};
}

Labels bank_foreign_labels(LoadedBank *loaded, const Taxonomy *taxonomy, const Example *example) {
    int yes[MOST_TERMS], no[MOST_TERMS];
    Example ordered = *example;
    ordered.yes = in_order(example->yes, yes);
    ordered.no = in_order(example->no, no);
    Labels labels;
    for (int kind = 0; kind < LABEL_CELLS; kind++) {
        buffer_truncate(&loaded->scratch, 0);
        if (taxonomy->first[kind] < taxonomy->first[kind + 1])
            example_format(taxonomy, &ordered, kind, &loaded->scratch);
        int word = names_add(&loaded->bank.words, buffer_text(&loaded->scratch));
        if (word < 0 || loaded->scratch.failed)
            remember_memory(loaded);
        labels.cell[kind] = word < 0 ? "" : loaded->bank.words.text[word];
    }
    return labels;
}

Labels bank_labels(LoadedBank *loaded, const Example *example) {
    return bank_foreign_labels(loaded, loaded->taxonomy, example);
}

Labels bank_tagged(LoadedBank *loaded, const Taxonomy *taxonomy, const Tagging *tagging) {
    int terms[MOST_TERMS], count = 0;
    if (tagging->verdict >= 0)
        terms[count++] = tagging->verdict;
    for (int i = 0; i < tagging->categories.count; i++)
        terms[count++] = tagging->categories.terms[i];
    for (int i = 0; i < tagging->labels.count; i++)
        terms[count++] = tagging->labels.terms[i];
    bool said = !tagging->empty;
    return bank_foreign_labels(loaded, taxonomy,
                               &(Example){.yes = {terms, count}, .complete = {said, said, said}});
}

bool bank_add_example(LoadedBank *loaded, int question, const Labels *labels, Examples *examples,
                      Error *error) {
    Example example = bank_terms(loaded, labels);
    example.id = bank_question(loaded, question)->id;
    example.text = bank_question(loaded, question)->text;
    return bank_ok(loaded, error) && examples_add(examples, &example, error);
}

static bool denies(const Taxonomy *taxonomy, const Example *example, TermList terms) {
    for (int i = 0; i < terms.count; i++)
        if (example_truth(taxonomy, example, terms.terms[i]) == TRUTH_NO)
            return true;
    return false;
}

bool bank_conflict(LoadedBank *loaded, const Labels *a, const Labels *b) {
    if (a->cell[0] == b->cell[0] && a->cell[1] == b->cell[1] && a->cell[2] == b->cell[2])
        return false;
    Example first = bank_terms(loaded, a), second = bank_terms(loaded, b);
    return denies(loaded->taxonomy, &first, second.yes) ||
           denies(loaded->taxonomy, &second, first.yes);
}

static bool add_names(const Taxonomy *taxonomy, TermList terms, TermKind kind, size_t start,
                      Buffer *out) {
    for (int i = 0; i < terms.count; i++) {
        const Term *term = &taxonomy->terms[terms.terms[i]];
        if (term->kind != kind)
            continue;
        buffer_add_text(out, out->size > start ? "; " : "");
        buffer_add_text(out, term_name(term));
    }
    return out->size > start;
}

void example_describe(const Taxonomy *taxonomy, const Example *example, Buffer *out) {
    size_t start = out->size;
    bool goes_without_saying =
        example_verdict(taxonomy, example) == VERDICT_AWP && example->yes.count > 1;
    for (int kind = goes_without_saying; kind < TERM_KINDS; kind++)
        add_names(taxonomy, example->yes, kind, start, out);
    if (out->size == start)
        buffer_add_text(out, _("none"));
}

void bank_describe(LoadedBank *loaded, const Labels *labels, Buffer *out) {
    Example example = bank_terms(loaded, labels);
    if (labels_empty(labels))
        buffer_add_text(out, _("not labelled"));
    else
        example_describe(loaded->taxonomy, &example, out);
}

void bank_describe_kind(LoadedBank *loaded, const Labels *labels, TermKind kind, Buffer *out) {
    Example example = bank_terms(loaded, labels);
    if (add_names(loaded->taxonomy, example.yes, kind, out->size, out))
        return;
    Buffer denied = {0};
    if (add_names(loaded->taxonomy, example.no, kind, 0, &denied))
        buffer_printf(out, _("not: %s"), denied.bytes);
    else
        buffer_add_text(out, example.complete[kind] ? _("none") : _("not labelled"));
    out->failed |= denied.failed;
    buffer_free(&denied);
}

Tagger *bank_tagger(Workspace *workspace, Error *error) {
    Buffer path = {0};
    Tagger *tagger = NULL;
    if (labels_chosen_tagger(workspace, &path, error))
        tagger = tagger_load(path.size ? path.bytes : NULL, error);
    if (!tagger && path.size)
        error_locate(error, "%s",
                     _("the workspace's tagger (`ktlab tagger use` returns to the shipped one)"));
    buffer_free(&path);
    return tagger;
}

bool bank_choose_tagger(Workspace *workspace, const char *path, Error *error) {
    char whole[PATH_MAX];
    Tagger *tagger = tagger_load(path, error);
    if (!tagger)
        return false;
    tagger_free(tagger);
    if (path && !realpath(path, whole))
        return error_set(error, "%s: %s", path, strerror(errno));
    return labels_choose_tagger(workspace, path ? whole : NULL, error);
}
