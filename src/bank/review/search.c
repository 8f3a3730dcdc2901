#include "bank/review/search.h"

#include "bank/files/cells.h"
#include "bank/review/decide.h"
#include "base/i18n.h"
#include "base/text.h"
#include "formats/cells/values.h"
#include "text/glyphs.h"
#include "text/readable.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    enum { SEEK_WORDS, SEEK_TERM, SEEK_SUGGESTED, SEEK_STATUS, SEEK_CELL } kind;
    bool negated;
    int number;        /* the term, status or column */
    const char *words; /* folded */
} Condition;

typedef struct {
    LoadedBank *loaded;
    ARRAY(Condition) conditions;
    Buffer folded, wording;
    Arena storage;
} BankSearch;

int bank_find_term(const LoadedBank *loaded, const char *name, Error *error) {
    int term = taxonomy_find(loaded->taxonomy, name);
    TermList terms =
        term < 0 ? bank_cells_resolve(loaded->taxonomy, TERM_CATEGORY, name) : (TermList){&term, 1};
    if (terms.count == 1)
        return *terms.terms;
    if (bank_name_unambiguous(loaded->taxonomy, name, error))
        error_set(
            error,
            _("'%s' names no term of this bank, or several; `ktlab bank terms` lists their ids"),
            name);
    return -1;
}

static int32_t plain(int32_t c) {
    c = c >= 0xFF01 && c <= 0xFF5E ? c - 0xFEE0 : c == 0x3000 ? ' ' : c; /* full-width forms */
    return c >= 'A' && c <= 'Z' ? c + 'a' - 'A' : c;
}

static bool is_quotation_mark(int32_t c) {
    return is_one_of(c, U"\"“”「」『』");
}

static const char *fold(Buffer *out, const char *text) {
    buffer_truncate(out, 0);
    while (*text) {
        int32_t c = plain(text_next(&text));
        if (c > ' ' && !is_quotation_mark(c))
            text_add_character(out, c == U'‘' || c == U'’' ? '\'' : c);
    }
    return buffer_text(out);
}

/* Steps over the next word, and gives it in plain forms, without its quotation marks. A ’ that
 * closes nothing is an apostrophe. */
static bool next_word(const char **search, Buffer *word) {
    buffer_truncate(word, 0);
    for (char32_t opened = 0; **search;) {
        char32_t c = plain(text_next(search));
        if (is_quotation_mark(c) || (!opened && c == U'‘') || (opened == U'‘' && c == U'’'))
            opened = opened ? 0 : c;
        else if (opened || c > ' ')
            text_add_character(word, c);
        else if (word->size)
            break;
    }
    return word->size && !word->failed;
}

static int find_column(const Bank *bank, const char *prefix, const char *word, int size) {
    char heading[WORD_SIZE], wanted[WORD_SIZE], key[WORD_SIZE];
    snprintf(heading, sizeof heading, "%s%.*s", prefix, size, word);
    word_key(heading, wanted);
    for (size_t column = 0; *wanted && column < bank->columns.count; column++)
        if (!strcmp(word_key(bank->columns.items[column].heading, key), wanted))
            return (int)column;
    return -1;
}

static const char *after(const char *word, const char *prefix) {
    return strncmp(word, prefix, strlen(prefix)) ? NULL : word + strlen(prefix);
}

/* Maths is found as it is typed in LaTeX, and as it is shown. */
static bool has_words(BankSearch *search, const BankQuestion *question, const char *words) {
    Buffer *folded = &search->folded;
    if (strstr(fold(folded, question->text), words) || !strcmp(fold(folded, question->id), words) ||
        (strpbrk(question->text, "\\$") &&
         strstr(fold(folded, readable_text(&search->wording, question->text)), words)))
        return true;
    for (size_t at = 0; at < question->cells_size; at += strlen(question->cells + at) + 1)
        if (strstr(fold(folded, question->cells + at), words))
            return true;
    return false;
}

/* "ab=5" may be maths. If no question has it, it was meant for a column that is not there. */
static bool check_is_maths(BankSearch *search, const char *word, int size, const char *words,
                           Error *error) {
    const Bank *bank = &search->loaded->bank;
    if (size < 2 || (int)strcspn(word, "0123456789+-*/^\\") < size)
        return true;
    for (int i = 0; i < bank->info.questions; i++)
        if (has_words(search, &bank->questions.items[i], words))
            return true;
    Buffer *headings = &search->folded;
    buffer_truncate(headings, 0);
    for (size_t i = 0; i < bank->columns.count; i++)
        buffer_printf(headings, "%s%s", i ? ", " : "", bank->columns.items[i].heading);
    return buffer_ok(headings, error) &&
           error_set(error, _("no question says '%s', and '%.*s' is not among your columns: %s"),
                     word, size, word, headings->size ? headings->bytes : _("none"));
}

static bool add_condition(BankSearch *search, const char *word, Error *error) {
    /* "-5" is a number to look for. */
    Condition condition = {.negated = *word == '-' && word[1] && !strchr("0123456789", word[1])};
    word += condition.negated;
    const Bank *bank = &search->loaded->bank;
    const char *name, *equals = strchr(word, '=');
    int heading = equals ? (int)(equals - word) : 0;
    if ((name = after(word, "term:")) || (name = after(word, "suggested:"))) {
        condition.kind = *word == 't' ? SEEK_TERM : SEEK_SUGGESTED;
        if ((condition.number = bank_find_term(search->loaded, name, error)) < 0)
            return false;
    } else if ((name = after(word, "status:"))) {
        condition.kind = SEEK_STATUS;
        if ((condition.number = status_named(name)) < 0)
            return error_usage(error,
                               _("'%s' is no status; choose unlabelled, predicted, unchecked, "
                                 "accepted, corrected, labelled or disputed"),
                               name);
    } else if (heading &&
               ((condition.number = find_column(bank, "", word, heading)) >= 0 ||
                (condition.number = find_column(bank, RENAMED_PREFIX, word, heading)) >= 0)) {
        condition.kind = SEEK_CELL;
        word = equals + 1;
    }
    condition.words = arena_text(&search->storage, fold(&search->folded, word));
    if (!condition.words || !ARRAY_PUSH(search->conditions, condition))
        return error_memory(error);
    return condition.kind != SEEK_WORDS ||
           check_is_maths(search, word, heading, condition.words, error);
}

static bool has_term(LoadedBank *loaded, const Labels *labels, int term) {
    TermList terms = bank_terms(loaded, labels).yes;
    for (int i = 0; i < terms.count; i++)
        if (taxonomy_within(loaded->taxonomy, terms.terms[i], term))
            return true;
    return false;
}

static bool meets(BankSearch *search, const BankQuestion *question, const Condition *condition) {
    switch (condition->kind) {
    case SEEK_TERM:
        return has_term(search->loaded, &question->current, condition->number);
    case SEEK_SUGGESTED:
        return has_term(search->loaded, &question->score.suggested, condition->number);
    case SEEK_STATUS:
        return (int)bank_status(search->loaded, question) == condition->number;
    case SEEK_CELL:
        return !strcmp(fold(&search->folded, question_cell(question, condition->number)),
                       condition->words);
    default:
        return has_words(search, question, condition->words);
    }
}

/* Looks among the first `among` questions. */
static bool find(LoadedBank *loaded, const char *text, int among, int **questions, int *count,
                 Error *error) {
    BankSearch search = {.loaded = loaded};
    Buffer word = {0};
    *count = 0;
    bool ok = (*questions = calloc(among + 1, sizeof **questions)) || error_memory(error);
    while (ok && text && next_word(&text, &word))
        ok = add_condition(&search, word.bytes, error);
    for (int i = 0; ok && i < among; i++) {
        const Condition *conditions = search.conditions.items;
        size_t met = 0;
        while (met < search.conditions.count && meets(&search, bank_question(loaded, i),
                                                      &conditions[met]) != conditions[met].negated)
            met++;
        if (met == search.conditions.count)
            (*questions)[(*count)++] = i;
    }
    ok = ok && buffer_ok(&word, error) && buffer_ok(&search.folded, error) &&
         buffer_ok(&search.wording, error) && bank_ok(loaded, error);
    free(search.conditions.items);
    buffer_free(&word);
    buffer_free(&search.folded);
    buffer_free(&search.wording);
    arena_free(&search.storage);
    return ok;
}

bool bank_search(LoadedBank *loaded, const char *text, int **questions, int *count, Error *error) {
    return find(loaded, text, loaded->bank.info.questions, questions, count, error);
}

bool search_needs_ranking(const char *text) {
    Buffer folded = {0};
    bool needs = text && strstr(fold(&folded, text), "suggested:");
    buffer_free(&folded);
    return needs;
}

bool bank_check_search(LoadedBank *loaded, const char *text, Error *error) {
    int *none, count;
    bool ok = find(loaded, text, 0, &none, &count, error);
    free(none);
    return ok;
}
