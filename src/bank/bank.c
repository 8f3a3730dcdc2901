#include "bank/bank.h"

#include "bank/terms/spelling.h"
#include "base/i18n.h"
#include "base/paths.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

_Static_assert((int)LABEL_CELLS == (int)TERM_KINDS, "a cell for each kind of term");

static bool replay(LoadedBank *loaded, const char *json, Error *error) {
    if (!terms_replay(json, &loaded->changes, &loaded->terms, error))
        return false;
    loaded->parsed.taxonomy = loaded->taxonomy = loaded->terms.taxonomy;
    if (loaded->changes.count)
        loaded->bank.spelling = (CellSpelling){cell_shown, cell_stored, loaded};
    return true;
}

static bool read_terms(Workspace *workspace, const char *name, LoadedBank *loaded, Error *error) {
    Bank *bank = &loaded->bank;
    return banks_find(workspace, name, &bank->storage, &bank->info, error) &&
           term_changes_load(workspace, bank->info.id, &bank->storage, &loaded->changes, error) &&
           replay(loaded, bank->info.taxonomy, error);
}

bool bank_open_terms(Workspace *workspace, const char *bank, LoadedBank *loaded, Error *error) {
    *loaded = (LoadedBank){0};
    return workspace_begin_read(workspace, error) &&
           workspace_end(workspace, read_terms(workspace, bank, loaded, error), error);
}

bool bank_open(Workspace *workspace, const char *bank, LoadedBank *loaded, Progress *progress,
               Error *error) {
    *loaded = (LoadedBank){0};
    return workspace_begin_read(workspace, error) &&
           workspace_end(workspace,
                         read_terms(workspace, bank, loaded, error) &&
                             bank_load(workspace, &loaded->bank, progress, error),
                         error);
}

bool bank_open_taxonomy(const char *json, LoadedBank *loaded, Error *error) {
    *loaded = (LoadedBank){0};
    return replay(loaded, json, error);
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
    replayed_terms_free(&loaded->terms);
    free(loaded->changes.items);
    names_free(&loaded->stored_cells);
    free(loaded->shown_cells.items);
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
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        buffer_add_text(key, labels->cell[kind]);
        buffer_add(key, "\x1f", 1);
    }
    if (!buffer_ok(key, error))
        return -1;
    int row = names_find(&loaded->parsed_cells, key->bytes);
    if (row >= 0 || !examples_add_named(&loaded->parsed, NULL, "x", labels->cell, error))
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
    for (int kind = 0; kind < TERM_KINDS; kind++) {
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

Labels bank_translate(LoadedBank *loaded, const Taxonomy *taxonomy, const Example *example) {
    Labels cells = bank_foreign_labels(loaded, taxonomy, example);
    Example terms = bank_terms(loaded, &cells);
    return bank_labels(loaded, &terms);
}

Labels bank_tagged(LoadedBank *loaded, const Taxonomy *taxonomy, const Tagging *tagging) {
    int terms[MOST_TERMS];
    Example example = {.yes.terms = terms};
    bool lacking[TERM_KINDS] = {0};
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        TermList accepted = tagging->accepted[kind];
        example.complete[kind] |=
            !tagging->empty && taxonomy->levels[kind] && (accepted.count || kind != TERM_FORM);
        for (int i = 0; i < accepted.count; i++) {
            int term = accepted.terms[i];
            if (taxonomy != loaded->taxonomy)
                term = taxonomy_match(loaded->taxonomy, &taxonomy->terms[term]);
            lacking[kind] |= term < 0;
            if (term >= 0 && !term_list_has(example.yes, term))
                terms[example.yes.count++] = term;
        }
    }
    Labels labels = bank_labels(loaded, &example);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        labels.cell[kind] = lacking[kind] ? "" : labels.cell[kind];
    return labels;
}

TermList subject_terms(const Taxonomy *taxonomy, TermList terms, int room[MOST_SUBJECTS]) {
    static const TermKind KINDS[] = {TERM_TOPIC, TERM_CATEGORY};
    int count = 0;
    for (int k = 0; k < COUNT_OF(KINDS); k++)
        for (int i = 0; i < terms.count && count < MOST_SUBJECTS; i++)
            if (taxonomy->terms[terms.terms[i]].kind == KINDS[k])
                room[count++] = terms.terms[i];
    return (TermList){room, count};
}

TermList tagging_subjects(const Tagging *tagging, int room[MOST_SUBJECTS]) {
    const TermList lists[] = {tagging->accepted[TERM_TOPIC], tagging->accepted[TERM_CATEGORY]};
    int count = 0;
    for (int k = 0; k < COUNT_OF(lists); k++)
        for (int i = 0; i < lists[k].count && count < MOST_SUBJECTS; i++)
            room[count++] = lists[k].terms[i];
    return (TermList){room, count};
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
    if (labels_equal(a, b))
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

/* A question with a topic is known by that, and not as a failed word problem. */
void example_describe(const Taxonomy *taxonomy, const Example *example, Buffer *out) {
    size_t start = out->size;
    bool has_topic = add_names(taxonomy, example->yes, TERM_TOPIC, start, out);
    if (!has_topic &&
        (example_verdict(taxonomy, example) != VERDICT_AWP || example->yes.count == 1))
        add_names(taxonomy, example->yes, TERM_VERDICT, start, out);
    add_names(taxonomy, example->yes, TERM_CATEGORY, start, out);
    add_names(taxonomy, example->yes, TERM_LABEL, start, out);
    if (out->size == start && !add_names(taxonomy, example->yes, TERM_FORM, start, out))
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

bool bank_tagger_stamp(Workspace *workspace, Buffer *stamp, Error *error) {
    char shipped[PATH_MAX];
    struct stat file;
    size_t start = stamp->size;
    if (!labels_chosen_tagger(workspace, stamp, error))
        return false;
    if (!stat(stamp->size > start ? stamp->bytes + start : paths_data_file("tagger.model", shipped),
              &file))
        buffer_printf(stamp, " %lld %lld.%ld", (long long)file.st_size,
                      (long long)file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
    return buffer_ok(stamp, error);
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
