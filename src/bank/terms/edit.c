#include "bank/terms/edit.h"

#include "bank/review/search.h"
#include "base/i18n.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NEW_NAME = 200 }; /* in bytes, so that a path of five still makes an id */

typedef struct {
    const TermEdit *edit;
    LoadedBank loaded;
    int term, target; /* or -1 */
    TermChange change;
    ReplayedTerms after;
    Buffer was, became;
} TermEditor;

static const char *key_of(const LoadedBank *loaded, int term) {
    const ReplayedTerms *terms = &loaded->terms;
    return term < 0        ? ""
           : terms->key_of ? terms->keys.text[terms->key_of[term]]
                           : loaded->taxonomy->terms[term].id;
}

static bool check_name(const char *name, Error *error) {
    size_t size = strlen(name);
    bool sound = size && size <= LONGEST_NEW_NAME && text_is_utf8(name, size) &&
                 !strpbrk(name, ";,|\n\r\t") && !strstr(name, "；") && !strstr(name, "，") &&
                 !strstr(name, PATH_JOINT) && !strchr("! ", *name) && name[size - 1] != ' ' &&
                 strcmp(name, "-") != 0 && strcmp(name, "?") != 0;
    return sound ||
           error_usage(
               error,
               _("a term's name is one line of up to %d bytes, without ; , | > or a leading !"),
               LONGEST_NEW_NAME);
}

static bool check_places(const TermEditor *editor, Error *error) {
    const Taxonomy *taxonomy = editor->loaded.taxonomy;
    const Term *term = editor->term < 0 ? NULL : &taxonomy->terms[editor->term];
    const Term *target = editor->target < 0 ? NULL : &taxonomy->terms[editor->target];
    TermKind kind = term ? term->kind : target ? target->kind : editor->edit->kind;
    if (editor->edit->action != TERM_RENAME && (kind == TERM_VERDICT || kind == TERM_FORM))
        return error_usage(error, _("verdicts and forms can only be renamed"));
    if (!term || !target)
        return editor->edit->action != TERM_MERGE ||
               error_usage(error, _("name the term to merge it into"));
    if (term->kind != target->kind)
        return error_usage(error, _("'%s' and '%s' are of different kinds"), term->id, target->id);
    if (taxonomy_within(taxonomy, editor->target, editor->term))
        return error_usage(error, _("'%s' is '%s' or lies under it; choose a term elsewhere"),
                           target->id, term->id);
    return true;
}

/* A merged term takes on what the other excludes, which must not cost any question a label. */
static bool check_merge(TermEditor *editor, Error *error) {
    LoadedBank *loaded = &editor->loaded;
    for (int i = 0; i < loaded->bank.info.questions; i++) {
        TermList terms = bank_terms(loaded, &bank_question(loaded, i)->current).yes;
        for (int k = 0; term_list_has(terms, editor->term) && k < terms.count; k++) {
            int other = terms.terms[k];
            if (other != editor->term && other != editor->target &&
                taxonomy_excludes(loaded->taxonomy, other, editor->target))
                return error_set(
                    error, _("question %s also has '%s', which '%s' excludes; correct it first"),
                    bank_question(loaded, i)->id, loaded->taxonomy->terms[other].id,
                    loaded->taxonomy->terms[editor->target].id);
        }
    }
    return bank_ok(loaded, error);
}

static bool plan_change(TermEditor *editor, Error *error) {
    const TermEdit *edit = editor->edit;
    LoadedBank *loaded = &editor->loaded;
    bool adds = edit->action == TERM_ADD, names = adds || edit->action == TERM_RENAME;
    if ((names && !check_name(edit->name, error)) ||
        (!adds && (editor->term = bank_find_term(loaded, edit->term, error)) < 0) ||
        (edit->target && *edit->target &&
         (editor->target = bank_find_term(loaded, edit->target, error)) < 0) ||
        !check_places(editor, error) || (edit->action == TERM_MERGE && !check_merge(editor, error)))
        return false;
    TermKind kind = editor->target < 0 ? edit->kind : loaded->taxonomy->terms[editor->target].kind;
    editor->change.term = adds ? term_kind_key(kind) : key_of(loaded, editor->term);
    editor->change.target = key_of(loaded, editor->target);
    editor->change.name = names ? edit->name : "";
    if (!adds)
        taxonomy_add_path(loaded->taxonomy, editor->term, &editor->was);
    return true;
}

static bool check_unused(LoadedBank *loaded, const TermChange *addition, Error *error) {
    int key = names_find(&loaded->terms.keys, addition->uid), uses = 0;
    if (key < 0 || loaded->terms.key_of[loaded->terms.terms[key]] != key)
        return true;
    int term = loaded->terms.terms[key];
    for (int i = 0; i < loaded->bank.info.questions; i++) {
        const BankQuestion *question = bank_question(loaded, i);
        bool used = term_list_has(bank_terms(loaded, &question->original).yes, term);
        for (const Decision *decision = question->history; decision; decision = decision->next)
            used |= decision_labels(decision) &&
                    term_list_has(bank_terms(loaded, &decision->labels).yes, term);
        uses += used;
    }
    return bank_ok(loaded, error) &&
           (!uses || error_set(error,
                               _("questions that were given '%s': %d; undo those decisions first, "
                                 "or merge it into another term"),
                               addition->became, uses));
}

static bool plan_undo(TermEditor *editor, Error *error) {
    TermChanges *changes = &editor->loaded.changes;
    for (size_t i = changes->count; i--;) {
        TermChange *latest = &changes->items[i];
        if (latest->undone || latest->action == TERM_UNDO)
            continue;
        latest->undone = true;
        editor->change.term = latest->uid;
        buffer_add_text(&editor->was, latest->became);
        buffer_add_text(&editor->became, latest->was);
        return latest->action != TERM_ADD || check_unused(&editor->loaded, latest, error);
    }
    return error_set(error, _("there is no change to this bank's terms to undo"));
}

/* Replays the changes with this one, to see that they still make a taxonomy. */
static bool try_change(TermEditor *editor, Error *error) {
    static const char TRIAL[] = ";"; /* a uid that no key can equal */
    TermChange trial = editor->change;
    trial.uid = TRIAL;
    LoadedBank *loaded = &editor->loaded;
    if (!ARRAY_PUSH(loaded->changes, trial))
        return error_memory(error);
    if (!terms_replay(loaded->bank.info.taxonomy, &loaded->changes, &editor->after, error))
        return false;
    if (trial.action == TERM_UNDO)
        return true;
    int key = names_find(&editor->after.keys, trial.action == TERM_ADD ? TRIAL : trial.term);
    taxonomy_add_path(editor->after.taxonomy, editor->after.terms[key], &editor->became);
    return !editor->after.collided || trial.action == TERM_MERGE ||
           error_set(error, _("the bank already has '%s'; choose another name, or merge the two"),
                     buffer_text(&editor->became));
}

static bool edit_terms(Workspace *workspace, const char *bank, TermEditor *editor, Error *error) {
    TermAction action = editor->edit->action;
    bool reads_questions = action == TERM_MERGE || action == TERM_UNDO;
    if (!(reads_questions ? bank_open(workspace, bank, &editor->loaded, NULL, error)
                          : bank_open_terms(workspace, bank, &editor->loaded, error)) ||
        !(action == TERM_UNDO ? plan_undo : plan_change)(editor, error) ||
        !try_change(editor, error))
        return false;
    editor->change.was = buffer_text(&editor->was);
    editor->change.became = buffer_text(&editor->became);
    return buffer_ok(&editor->was, error) && buffer_ok(&editor->became, error) &&
           term_changes_add(workspace, editor->loaded.bank.info.id, &editor->change, error);
}

static void describe(const TermChange *change, Buffer *out) {
    if (!*change->was)
        buffer_printf(out, _("Added '%s'."), change->became);
    else if (!*change->became)
        buffer_printf(out, _("Removed '%s'."), change->was);
    else if (change->action == TERM_UNDO)
        buffer_printf(out, _("'%s' is as it was."), change->became);
    else
        buffer_printf(out, _("'%s' is now '%s'."), change->was, change->became);
}

bool bank_edit_terms(Workspace *workspace, const char *bank, const TermEdit *edit, Buffer *done,
                     Error *error) {
    TermEditor editor = {
        edit, .term = -1, .target = -1,
        .change = {.annotator = edit->annotator, .action = edit->action, .target = "", .name = ""}};
    bool ok = (text_is_utf8(edit->annotator, strlen(edit->annotator)) ||
               error_usage(error, _("the note or the annotator's name is not valid UTF-8"))) &&
              workspace_begin(workspace, error) &&
              workspace_end(workspace, edit_terms(workspace, bank, &editor, error), error);
    if (ok)
        describe(&editor.change, done);
    replayed_terms_free(&editor.after);
    bank_close(&editor.loaded);
    buffer_free(&editor.was);
    buffer_free(&editor.became);
    return ok;
}

bool bank_count_terms(LoadedBank *loaded, TermCount *counts, Error *error) {
    const Taxonomy *taxonomy = loaded->taxonomy;
    int counted_for[MOST_TERMS] = {0}; /* 1 + the last question */
    for (int i = 0; i < loaded->bank.info.questions; i++) {
        const BankQuestion *question = bank_question(loaded, i);
        TermList terms = bank_terms(loaded, &question->current).yes;
        for (int k = 0; k < terms.count; k++) {
            counts[terms.terms[k]].own++;
            for (int term = terms.terms[k]; term >= 0 && counted_for[term] <= i;
                 term = taxonomy->terms[term].parent) {
                counted_for[term] = i + 1;
                counts[term].questions++;
                counts[term].trusted += question_trusted(question);
                counts[term].reviewed += question->decided != NULL;
            }
        }
    }
    return bank_ok(loaded, error);
}

bool bank_terms_table(LoadedBank *loaded, int levels, Table *table, Error *error) {
    static const Column COLUMNS[] = {{"kind", 0},    {"level", 0},     {"id", 0},
                                     {"name", 0},    {"questions", 0}, {"own", 0},
                                     {"trusted", 0}, {"reviewed", 0}};
    TermCount *counts = calloc(loaded->taxonomy->count, sizeof *counts);
    bool ok = counts ? bank_count_terms(loaded, counts, error) : error_memory(error);
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int number = 0; ok && number < loaded->taxonomy->count; number++) {
        const Term *term = &loaded->taxonomy->terms[number];
        if (term->level >= levels)
            continue;
        table_text(table, term_kind_key(term->kind));
        table_integer(table, term->level + 1);
        table_text(table, term->id);
        table_text(table, term_name(term));
        table_integer(table, counts[number].questions);
        table_integer(table, counts[number].own);
        table_integer(table, counts[number].trusted);
        table_integer(table, counts[number].reviewed);
    }
    free(counts);
    return ok;
}

void bank_term_history(const LoadedBank *loaded, Table *table) {
    static const Column COLUMNS[] = {{"time", 0}, {"annotator", 0}, {"action", 0},
                                     {"was", 0},  {"became", 0},    {"undone", 0}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (size_t i = 0; i < loaded->changes.count; i++) {
        const TermChange *change = &loaded->changes.items[i];
        table_text(table, change->time);
        table_text(table, change->annotator);
        table_text(table, term_action_name(change->action));
        table_text(table, *change->was ? change->was : NULL);
        table_text(table, *change->became ? change->became : NULL);
        table_integer(table, change->undone);
    }
}
