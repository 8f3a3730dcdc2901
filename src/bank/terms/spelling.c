#include "bank/terms/spelling.h"

#include "bank/bank.h"

#include <string.h>

static const char *keep_word(LoadedBank *loaded, Buffer *word, Buffer *scratch) {
    Bank *bank = &loaded->bank;
    int number = names_add(&bank->words, buffer_text(word));
    bank->storage.failed |= number < 0 || word->failed || scratch->failed;
    buffer_free(word);
    buffer_free(scratch);
    return number < 0 ? "" : bank->words.text[number];
}

static bool fits(const Taxonomy *taxonomy, TermList given, int term, bool denied) {
    for (int i = 0; i < given.count; i++)
        if (denied ? taxonomy_within(taxonomy, given.terms[i], term)
                   : given.terms[i] == term || taxonomy_excludes(taxonomy, term, given.terms[i]))
            return false;
    return true;
}

static const char *respell(LoadedBank *loaded, const char *stored) {
    const Taxonomy *taxonomy = loaded->taxonomy;
    int yes[MOST_TERMS], no[MOST_TERMS], kind = -1;
    Example example = {.yes.terms = yes, .no.terms = no};
    bool open = false;
    Buffer name = {0};
    while (example_next_name(&stored, &name) && !name.failed) {
        bool denied = *name.bytes == '!';
        int key = names_find(&loaded->terms.keys, name.bytes + denied);
        open |= denied || !strcmp(name.bytes, "?");
        int term = key < 0 ? -1 : loaded->terms.terms[key];
        if (term < 0 || !fits(taxonomy, example.yes, term, denied) ||
            term_list_has(example.no, term))
            continue;
        kind = (int)taxonomy->terms[term].kind;
        *(denied ? &no[example.no.count++] : &yes[example.yes.count++]) = term;
    }
    loaded->bank.storage.failed |= name.failed;
    buffer_free(&name);
    if (kind < 0)
        return "";
    example.complete[kind] = !open;
    return bank_labels(loaded, &example).cell[kind];
}

const char *cell_shown(void *bank, const char *stored) {
    LoadedBank *loaded = bank;
    int number = names_find(&loaded->stored_cells, stored);
    if (number >= 0)
        return loaded->shown_cells.items[number];
    const char *shown = strcmp(stored, "-") ? respell(loaded, stored) : "-";
    if (!ARRAY_PUSH(loaded->shown_cells, shown) || names_add(&loaded->stored_cells, stored) < 0) {
        loaded->shown_cells.count = loaded->stored_cells.count;
        loaded->bank.storage.failed = true;
    }
    return shown;
}

const char *cell_stored(void *bank, const char *shown) {
    LoadedBank *loaded = bank;
    const ReplayedTerms *terms = &loaded->terms;
    Buffer cell = {0}, name = {0};
    while (example_next_name(&shown, &name) && !name.failed) {
        bool denied = *name.bytes == '!';
        int term = taxonomy_find(loaded->taxonomy, name.bytes + denied);
        buffer_printf(&cell, "%s%s%s", cell.size ? ";" : "", denied ? "!" : "",
                      term < 0 ? name.bytes + denied : terms->keys.text[terms->key_of[term]]);
    }
    return keep_word(loaded, &cell, &name);
}
