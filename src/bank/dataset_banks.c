#include "bank/dataset_banks.h"

#include "bank/links.h"

#include <stdlib.h>

bool question_needs_tagger(const CatalogQuestion *question) {
    return question_is_taggable(question) && (!question->concept_count || question->predicted);
}

bool dataset_banks_open(Workspace *workspace, const char *dataset, DatasetBanks *banks,
                        Progress *progress, Error *error) {
    *banks = (DatasetBanks){.current = -1};
    BankInfo *all;
    int count;
    if (!banks_list(workspace, &banks->storage, &all, &count, error))
        return false;
    if (!(banks->banks =
              ARENA_NEW(&banks->storage, LoadedBank, count + 1))) /* with room for a new one */
        return error_memory(error);
    for (int i = 0; i < count; i++)
        if (!strcmp(all[i].dataset, dataset) &&
            !bank_open(workspace, all[i].name, &banks->banks[banks->count++], progress, error))
            return false;
    return true;
}

void dataset_banks_close(DatasetBanks *banks) {
    for (int i = 0; i < banks->count; i++)
        bank_close(&banks->banks[i]);
    arena_free(&banks->storage);
    *banks = (DatasetBanks){0};
}

/* A question is tagged and reviewed with its options on the lines after it, if they fit. */
static const char *options_of(const CatalogQuestion *question) {
    return question->options &&
                   strlen(question->text) + strlen(question->options) < QUESTION_MOST_BYTES
               ? question->options
               : "";
}

static const BankQuestion *copy_in(const LoadedBank *loaded, const Catalog *catalog, int number) {
    const CatalogQuestion *question = &catalog->questions.items[number];
    int at = names_find(&loaded->bank.ids, catalog->question_ids.text[number]);
    if (at < 0 || !question->text)
        return NULL;
    const char *text = bank_question(loaded, at)->original_text;
    size_t size = strlen(question->text);
    bool same =
        !strncmp(text, question->text, size) &&
        (!text[size] || (text[size] == '\n' && !strcmp(text + size + 1, options_of(question))));
    return same ? bank_question(loaded, at) : NULL;
}

static bool is_newly_decided(const Bank *bank, const BankQuestion *question) {
    bool was_labelled = false;
    for (const Decision *decision = question->history; decision; decision = decision->next)
        was_labelled |= decision->kind <= DECISION_SETTLE;
    for (const Decision *decision = question->history; decision; decision = decision->next)
        if (decision->number >= bank->info.applied &&
            (decision->kind <= DECISION_SETTLE || (decision->undoes && was_labelled)))
            return true;
    return false;
}

BankedQuestion dataset_banks_find(const DatasetBanks *banks, const Catalog *catalog, int question) {
    BankedQuestion found = {0};
    for (int i = 0; i < banks->count; i++) {
        const BankQuestion *copy = copy_in(&banks->banks[i], catalog, question);
        if (!copy)
            continue;
        const Decision *rival = found.question ? found.question->decided : NULL;
        if (!found.question ||
            (copy->decided ? !rival || strcmp(copy->decided->time, rival->time) > 0
                           : !rival && i == banks->current)) {
            found.bank = &banks->banks[i];
            found.question = copy;
        }
        found.newly_decided |= is_newly_decided(&banks->banks[i].bank, copy);
    }
    return found;
}

static bool has_terms_of(const LoadedBank *loaded, const Taxonomy *taxonomy) {
    for (int term = 0; term < taxonomy->count; term++)
        if (taxonomy_match(loaded->taxonomy, &taxonomy->terms[term]) < 0)
            return false;
    return true;
}

/* Whether nobody has put any work into the bank. */
static bool holds_only_guesses(const LoadedBank *loaded, const Catalog *catalog) {
    for (int i = 0; i < loaded->bank.info.questions; i++)
        if (!question_is_guess(bank_question(loaded, i)) ||
            names_find(&catalog->question_ids, bank_question(loaded, i)->id) < 0)
            return false;
    return !loaded->bank.decisions.count && !loaded->changes.count && !loaded->bank.columns.count;
}

static bool tag_again(Workspace *workspace, LoadedBank *loaded, const Tagger *tagger,
                      const char *stamp, Progress *progress, Error *error) {
    Bank *bank = &loaded->bank;
    bool same_tagger = !strcmp(bank->info.tagged_by, stamp), ok = true;
    ARRAY(int) changed = {0};
    Tagging tagging = {0};
    for (int i = 0; ok && i < bank->info.questions; i++) {
        BankQuestion *question = bank_question(loaded, i);
        if (!question_is_guess(question) || (same_tagger && !is_newly_decided(bank, question)))
            continue;
        ok = tagger_tag(tagger, question->text, &tagging, error) &&
             progress_update(progress, i, error);
        Labels labels =
            ok ? bank_tagged(loaded, tagger_taxonomy(tagger), &tagging) : question->original;
        if (!labels_equal(&labels, &question->original)) {
            question->current = question->original = labels;
            ok = ARRAY_PUSH(changed, i) || error_memory(error);
        }
    }
    ok = ok && bank_ok(loaded, error) &&
         ((same_tagger && !changed.count) ||
          bank_save_predictions(workspace, bank, changed.items, (int)changed.count, stamp, error));
    tagging_free(&tagging);
    free(changed.items);
    return ok;
}

/* The dataset's own name if it can be had, by deleting a bank of another tagger's guesses. */
static const char *name_new_bank(Workspace *workspace, const char *dataset, const Catalog *catalog,
                                 DatasetBanks *banks, Error *error) {
    for (int i = 0; i < banks->count; i++) {
        LoadedBank *old = &banks->banks[i];
        if (!holds_only_guesses(old, catalog))
            continue;
        const char *name = arena_text(&banks->storage, old->bank.info.name);
        banks->current = i;
        return arena_ok(&banks->storage, error) && banks_delete(workspace, name, NULL, error)
                   ? name
                   : NULL;
    }
    banks->current = banks->count++;
    for (int n = 1;; n++) {
        const char *name = n > 1 ? arena_printf(&banks->storage, "%s-%d", dataset, n) : dataset;
        bool taken;
        if (!arena_ok(&banks->storage, error) || !banks_exists(workspace, name, &taken, error))
            return NULL;
        if (!taken)
            return name;
    }
}

static bool list_missing(const DatasetBanks *banks, const Catalog *catalog, Examples *missing,
                         Error *error) {
    for (int q = 0; q < (int)catalog->questions.count; q++) {
        const CatalogQuestion *question = &catalog->questions.items[q];
        BankedQuestion found = dataset_banks_find(banks, catalog, q);
        bool wanted = question_needs_tagger(question) ||
                      (found.newly_decided && question_is_taggable(question));
        bool there = found.question &&
                     (found.question->decided || found.bank - banks->banks == banks->current);
        if (!wanted || there)
            continue;
        const char *options = options_of(question);
        Example example = {.id = catalog->question_ids.text[q],
                           .text = arena_printf(&missing->storage, "%s%s%s", question->text,
                                                *options ? "\n" : "", options)};
        if (!arena_ok(&missing->storage, error) || !examples_add(missing, &example, error))
            return false;
    }
    return true;
}

static bool add_missing(Workspace *workspace, BankSource *source, const Examples *missing,
                        const char *stamp, LoadedBank *loaded, Progress *progress, Error *error) {
    if (!bank_add(workspace, source, missing, progress, error))
        return false;
    bank_close(loaded);
    return bank_open(workspace, source->bank, loaded, progress, error) &&
           bank_save_predictions(workspace, &loaded->bank, NULL, 0, stamp, error);
}

bool dataset_banks_fill(Workspace *workspace, const char *dataset, const Catalog *catalog,
                        const Tagger *tagger, DatasetBanks *banks, Progress *progress,
                        Error *error) {
    Examples missing = {.taxonomy = tagger_taxonomy(tagger)};
    for (int i = 0; i < banks->count; i++)
        banks->current = has_terms_of(&banks->banks[i], missing.taxonomy) ? i : banks->current;
    Buffer stamp = {0};
    bool ok = bank_tagger_stamp(workspace, &stamp, error) &&
              (banks->current < 0 || tag_again(workspace, &banks->banks[banks->current], tagger,
                                               buffer_text(&stamp), progress, error)) &&
              list_missing(banks, catalog, &missing, error);
    if (ok && missing.rows.count) {
        BankSource source = {.dataset = dataset, .source = "", .tagger = tagger};
        source.bank = banks->current < 0 ? name_new_bank(workspace, dataset, catalog, banks, error)
                                         : arena_text(&banks->storage,
                                                      banks->banks[banks->current].bank.info.name);
        ok = arena_ok(&banks->storage, error) && source.bank &&
             add_missing(workspace, &source, &missing, buffer_text(&stamp),
                         &banks->banks[banks->current], progress, error);
    }
    buffer_free(&stamp);
    examples_free(&missing);
    return ok;
}
