#include "tag/review/desk.h"

#include "base/i18n.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

_Static_assert((int)LABEL_CELLS == (int)TERM_KINDS, "a cell for each kind of term");

static bool read_taxonomy(Desk *desk, const char *json, Error *error) {
    desk->parsed.taxonomy = desk->taxonomy = taxonomy_parse(json, error);
    return desk->taxonomy;
}

bool desk_open(Workspace *workspace, const char *bank, Desk *desk, Progress *progress,
               Error *error) {
    *desk = (Desk){0};
    return bank_load(workspace, bank, &desk->bank, progress, error) &&
           read_taxonomy(desk, desk->bank.info.taxonomy, error);
}

bool desk_open_taxonomy(const char *json, Desk *desk, Error *error) {
    *desk = (Desk){0};
    return read_taxonomy(desk, json, error);
}

bool desk_ok(Desk *desk, Error *error) {
    if (!desk->failed)
        return true;
    *error = desk->failure;
    desk->failed = false;
    return false;
}

void desk_close(Desk *desk) {
    bank_free(&desk->bank);
    examples_free(&desk->parsed);
    names_free(&desk->parsed_cells);
    taxonomy_free(desk->taxonomy);
    buffer_free(&desk->scratch);
    *desk = (Desk){0};
}

int desk_find(const Desk *desk, const char *id, Error *error) {
    int question = names_find(&desk->bank.ids, id);
    if (question < 0)
        error_set(error, _("the bank '%s' has no question with the id '%s'"), desk->bank.info.name,
                  id);
    return question;
}

static void remember(Desk *desk, const Error *error) {
    if (!desk->failed)
        desk->failure = *error;
    desk->failed = true;
}

static void remember_memory(Desk *desk) {
    Error error;
    error_memory(&error);
    remember(desk, &error);
}

static int parse(Desk *desk, const Labels *labels, Error *error) {
    Buffer *key = &desk->scratch;
    buffer_truncate(key, 0);
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        buffer_add_text(key, labels->cell[kind]);
        buffer_add(key, "\x1f", 1);
    }
    if (!buffer_ok(key, error))
        return -1;
    int row = names_find(&desk->parsed_cells, key->bytes);
    if (row >= 0 || !examples_add_named(&desk->parsed, NULL, "x", labels->cell, error))
        return row;
    row = names_add(&desk->parsed_cells, key->bytes);
    if (row < 0) {
        desk->parsed.rows.count--;
        error_memory(error);
    }
    return row;
}

Example desk_terms(Desk *desk, const Labels *labels) {
    Error error;
    int row = parse(desk, labels, &error);
    if (row >= 0)
        return desk->parsed.rows.items[row];
    remember(desk, &error);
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

Labels desk_foreign_labels(Desk *desk, const Taxonomy *taxonomy, const Example *example) {
    int yes[MOST_TERMS], no[MOST_TERMS];
    Example ordered = *example;
    ordered.yes = in_order(example->yes, yes);
    ordered.no = in_order(example->no, no);
    Labels labels;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        buffer_truncate(&desk->scratch, 0);
        if (taxonomy->first[kind] < taxonomy->first[kind + 1])
            example_format(taxonomy, &ordered, kind, &desk->scratch);
        int word = names_add(&desk->bank.words, buffer_text(&desk->scratch));
        if (word < 0 || desk->scratch.failed)
            remember_memory(desk);
        labels.cell[kind] = word < 0 ? "" : desk->bank.words.text[word];
    }
    return labels;
}

Labels desk_labels(Desk *desk, const Example *example) {
    return desk_foreign_labels(desk, desk->taxonomy, example);
}

Labels desk_tagged(Desk *desk, const Taxonomy *taxonomy, const Tagging *tagging) {
    int terms[MOST_TERMS], count = 0;
    if (tagging->verdict >= 0)
        terms[count++] = tagging->verdict;
    for (int i = 0; i < tagging->categories.count; i++)
        terms[count++] = tagging->categories.terms[i];
    for (int i = 0; i < tagging->labels.count; i++)
        terms[count++] = tagging->labels.terms[i];
    bool said = !tagging->empty;
    return desk_foreign_labels(desk, taxonomy,
                               &(Example){.yes = {terms, count}, .complete = {said, said, said}});
}

bool desk_add_example(Desk *desk, int question, const Labels *labels, Examples *examples,
                      Error *error) {
    Example example = desk_terms(desk, labels);
    example.id = desk_question(desk, question)->id;
    example.text = desk_question(desk, question)->text;
    return desk_ok(desk, error) && examples_add(examples, &example, error);
}

static bool denies(const Taxonomy *taxonomy, const Example *example, TermList terms) {
    for (int i = 0; i < terms.count; i++)
        if (example_truth(taxonomy, example, terms.terms[i]) == TRUTH_NO)
            return true;
    return false;
}

bool desk_conflict(Desk *desk, const Labels *a, const Labels *b) {
    if (a->cell[0] == b->cell[0] && a->cell[1] == b->cell[1] && a->cell[2] == b->cell[2])
        return false;
    Example first = desk_terms(desk, a), second = desk_terms(desk, b);
    return denies(desk->taxonomy, &first, second.yes) || denies(desk->taxonomy, &second, first.yes);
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

void desk_describe(Desk *desk, const Labels *labels, Buffer *out) {
    Example example = desk_terms(desk, labels);
    if (labels_empty(labels))
        buffer_add_text(out, _("not labelled"));
    else
        example_describe(desk->taxonomy, &example, out);
}

void desk_describe_kind(Desk *desk, const Labels *labels, TermKind kind, Buffer *out) {
    Example example = desk_terms(desk, labels);
    if (add_names(desk->taxonomy, example.yes, kind, out->size, out))
        return;
    Buffer denied = {0};
    if (add_names(desk->taxonomy, example.no, kind, 0, &denied))
        buffer_printf(out, _("not: %s"), denied.bytes);
    else
        buffer_add_text(out, example.complete[kind] ? _("none") : _("not labelled"));
    out->failed |= denied.failed;
    buffer_free(&denied);
}

Tagger *desk_tagger(Workspace *workspace, Error *error) {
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

bool desk_choose_tagger(Workspace *workspace, const char *path, Error *error) {
    char whole[PATH_MAX];
    Tagger *tagger = tagger_load(path, error);
    if (!tagger)
        return false;
    tagger_free(tagger);
    if (path && !realpath(path, whole))
        return error_set(error, "%s: %s", path, strerror(errno));
    return labels_choose_tagger(workspace, path ? whole : NULL, error);
}
