#include "bank/review/decide.h"

#include "base/i18n.h"
#include "base/text.h"
#include "text/glyphs.h"

#include <math.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *annotator_or_login(const char *given) {
    if (given && *given)
        return given;
    const struct passwd *user = getpwuid(getuid());
    return user ? user->pw_name : "anonymous";
}

const Labels *question_shown(const BankQuestion *question) {
    return labels_empty(&question->current) ? &question->score.suggested : &question->current;
}

Labels question_as_suggested(const BankQuestion *question) {
    Labels labels = question->score.suggested;
    for (int kind = 0; kind < TERM_KINDS && !labels_empty(&question->current); kind++)
        if (!*question->current.cell[kind])
            labels.cell[kind] = "";
    return labels;
}

double question_sureness(const BankQuestion *question) {
    Labels suggested = question_as_suggested(question);
    double least = NAN;
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (*suggested.cell[kind] && question->score.sure[kind])
            least = fmin(least, question->score.sure[kind] / 100.0);
    return least;
}

static bool stands(const Decision *decision, const char *annotator) {
    return !decision->undone && decision->kind != DECISION_UNDO &&
           !strcmp(decision->annotator, annotator);
}

const Decision *question_last_word(const BankQuestion *question, const char *annotator) {
    const Decision *latest = NULL;
    for (const Decision *decision = question->history; decision; decision = decision->next)
        if (stands(decision, annotator))
            latest = decision;
    return latest;
}

const Decision *question_opinion(const BankQuestion *question, const char *annotator) {
    const Decision *latest = NULL;
    for (const Decision *decision = question->history; decision; decision = decision->next)
        if (decision_labels(decision) && stands(decision, annotator))
            latest = decision;
    return latest;
}

bool question_skipped(const BankQuestion *question, const char *annotator) {
    bool skipped = false;
    for (const Decision *decision = question->history; decision; decision = decision->next)
        if (decision->kind <= DECISION_SKIP && stands(decision, annotator))
            skipped = decision->kind == DECISION_SKIP;
    return skipped;
}

bool bank_disputed(LoadedBank *loaded, const BankQuestion *question) {
    bool disputed =
        !question->decided && question->predicted && !strcmp(question->source, SOURCE_DISPUTED);
    for (const Decision *decision = question->history; decision; decision = decision->next) {
        if (decision->kind == DECISION_SETTLE && !decision->undone)
            disputed = false;
        if (decision_labels(decision) &&
            bank_conflict(loaded, &decision->labels, &question->current))
            disputed |= decision == question_opinion(question, decision->annotator);
    }
    return disputed;
}

QuestionStatus bank_status(LoadedBank *loaded, const BankQuestion *question) {
    if (bank_disputed(loaded, question))
        return STATUS_DISPUTED;
    if (labels_empty(&question->original))
        return question->decided ? STATUS_LABELLED : STATUS_UNLABELLED;
    if (!question->decided)
        return question->predicted ? STATUS_PREDICTED : STATUS_UNCHECKED;
    return labels_equal(&question->original, &question->current) ? STATUS_ACCEPTED
                                                                 : STATUS_CORRECTED;
}

const char *status_name(QuestionStatus status) {
    static const char *const NAMES[STATUS_KINDS] = {
        N_("unlabelled"), N_("predicted"), N_("unchecked"), N_("accepted"),
        N_("corrected"),  N_("labelled"),  N_("disputed")};
    return NAMES[status];
}

int status_named(const char *name) {
    for (int status = 0; status < STATUS_KINDS; status++)
        if (!strcmp(name, status_name(status)))
            return status;
    for (int status = 0; status < STATUS_KINDS; status++)
        if (!strcmp(name, _(status_name(status))))
            return status;
    return -1;
}

ReviewProgress bank_progress(LoadedBank *loaded, const char *annotator) {
    ReviewProgress progress = {0};
    for (int i = 0; i < loaded->bank.info.questions; i++) {
        QuestionStatus status = bank_status(loaded, bank_question(loaded, i));
        progress.by_status[status]++;
        if (status >= STATUS_ACCEPTED)
            progress.reviewed++;
        else
            progress.skipped += question_skipped(bank_question(loaded, i), annotator);
    }
    return progress;
}

/* A list of terms of any kinds. */
static TermList listed_terms(LoadedBank *loaded, const char *list) {
    Labels labels = NO_LABELS;
    labels.cell[TERM_CATEGORY] = list ? list : "";
    return bank_terms(loaded, &labels).yes;
}

/* Whether a term has to go: it is removed, with all under it, or one that is added replaces it. */
static bool gives_way(const Taxonomy *taxonomy, int term, TermList added, TermList removed) {
    for (int i = 0; i < removed.count; i++)
        if (taxonomy_within(taxonomy, term, removed.terms[i]))
            return true;
    for (int i = 0; i < added.count; i++)
        if (taxonomy_within(taxonomy, added.terms[i], term) ||
            taxonomy_excludes(taxonomy, term, added.terms[i]))
            return true;
    return false;
}

static Labels amended(LoadedBank *loaded, const Labels *labels, const Choice *choice) {
    const Taxonomy *taxonomy = loaded->taxonomy;
    TermList added = listed_terms(loaded, choice->add),
             removed = listed_terms(loaded, choice->remove);
    Example before = bank_terms(loaded, labels), after = before;
    int yes[MOST_TERMS], no[MOST_TERMS];
    after.yes = (TermList){yes, 0};
    after.no = (TermList){no, 0};
    for (int i = 0; i < before.yes.count; i++)
        if (!gives_way(taxonomy, before.yes.terms[i], added, removed))
            yes[after.yes.count++] = before.yes.terms[i];
    for (int i = 0; i < before.no.count; i++)
        if (!gives_way(taxonomy, before.no.terms[i], added, (TermList){0}))
            no[after.no.count++] = before.no.terms[i];
    for (int i = 0; i < added.count; i++) {
        TermKind kind = taxonomy->terms[added.terms[i]].kind;
        after.complete[kind] |= !*labels->cell[kind];
        if (example_truth(taxonomy, &after, added.terms[i]) != TRUTH_YES &&
            !term_list_has(after.yes, added.terms[i]))
            yes[after.yes.count++] = added.terms[i];
    }
    after.complete[TERM_VERDICT] = example_verdict(taxonomy, &after) >= 0;
    return bank_labels(loaded, &after);
}

/* The kinds that are not given stay, but for terms that the given ones exclude. */
static Labels over_current(LoadedBank *loaded, const Labels *given, const Labels *current) {
    Labels labels = NO_LABELS, kept = NO_LABELS;
    for (int kind = 0; kind < TERM_KINDS; kind++)
        *(given->cell[kind] ? &labels.cell[kind] : &kept.cell[kind]) =
            given->cell[kind] ? given->cell[kind] : current->cell[kind];
    TermList chosen = bank_terms(loaded, &labels).yes;
    Example rest = bank_terms(loaded, &kept);
    TermList before = rest.yes;
    int terms[MOST_TERMS];
    rest.yes = (TermList){terms, 0};
    for (int i = 0; i < before.count; i++) {
        bool excluded = false;
        for (int k = 0; k < chosen.count; k++)
            excluded |= taxonomy_excludes(loaded->taxonomy, before.terms[i], chosen.terms[k]);
        if (!excluded)
            terms[rest.yes.count++] = before.terms[i];
    }
    rest.complete[TERM_VERDICT] = example_verdict(loaded->taxonomy, &rest) >= 0;
    kept = bank_labels(loaded, &rest);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        labels.cell[kind] = given->cell[kind] ? given->cell[kind] : kept.cell[kind];
    return labels;
}

/* A verdict against an AWP also takes away the labels that were kept, which only AWPs have. */
static Labels completed(LoadedBank *loaded, const BankQuestion *question, const Choice *choice) {
    if (choice->kind == DECISION_ACCEPT)
        return *question_shown(question);
    Labels labels = choice->kind == DECISION_BLIND ? NO_LABELS : question->current;
    if (choice->suggested) {
        Labels suggested = question_as_suggested(question);
        if (labels_empty(&suggested))
            return suggested;
        for (int kind = 0; kind < TERM_KINDS; kind++)
            suggested.cell[kind] = *suggested.cell[kind] ? suggested.cell[kind] : NULL;
        labels = over_current(loaded, &suggested, &labels);
    }
    labels = over_current(loaded, &choice->labels, &labels);
    if (choice->add || choice->remove)
        labels = amended(loaded, &labels, choice);
    Example terms = bank_terms(loaded, &labels);
    labels = bank_labels(loaded, &terms);
    if (!choice->labels.cell[TERM_LABEL] && *labels.cell[TERM_LABEL] &&
        example_verdict(loaded->taxonomy, &terms) > VERDICT_AWP)
        labels.cell[TERM_LABEL] = "-";
    return labels;
}

static bool check_words(const Choice *choice, Error *error) {
    const char *note = choice->note ? choice->note : "", *text = choice->text;
    if (!text_is_utf8(note, strlen(note)) ||
        !text_is_utf8(choice->annotator, strlen(choice->annotator)))
        return error_usage(error, _("the note or the annotator's name is not valid UTF-8"));
    if (strlen(note) > LONGEST_NOTE)
        return error_usage(error, _("a note holds at most %d bytes"), LONGEST_NOTE);
    if (choice->kind == DECISION_EDIT)
        return text[strspn(text, " \t\r\n")] ? glyphs_check(text, error)
                                             : error_usage(error, _("the question is empty"));
    return *note || choice->kind != DECISION_NOTE || error_usage(error, _("the note is empty"));
}

static bool prepare(LoadedBank *loaded, const Choice *choice, int number, Decision *decision,
                    Error *error) {
    const BankQuestion *question = bank_question(loaded, number);
    *decision = (Decision){.question = number,
                           .kind = choice->kind,
                           .annotator = choice->annotator,
                           .note = choice->note,
                           .text = choice->kind == DECISION_EDIT ? choice->text : NULL};
    if (choice->kind == DECISION_BLIND && question_opinion(question, choice->annotator))
        return error_set(error,
                         _("%s has already labelled this question, and cannot label it blind"),
                         choice->annotator);
    if (!decision_labels(decision))
        return true;
    decision->labels = completed(loaded, question, choice);
    if (choice->kind == DECISION_CORRECT && labels_equal(&decision->labels, &question->current))
        decision->kind = DECISION_ACCEPT;
    return bank_ok(loaded, error);
}

/* Adding or removing a term among many questions says nothing of those that it leaves alone. And a
 * model's "none" is confirmed only one question at a time, since it often means "no idea". */
static bool is_idle(LoadedBank *loaded, const Choice *choice, const Decision *decision) {
    if (!decision_labels(decision) || labels_empty(&decision->labels))
        return decision_labels(decision);
    bool from_model =
        choice->suggested || (choice->kind == DECISION_ACCEPT &&
                              !question_trusted(bank_question(loaded, decision->question)));
    return choice->count > 1 &&
           (((choice->add || choice->remove) && decision->kind == DECISION_ACCEPT) ||
            (from_model && !bank_terms(loaded, &decision->labels).yes.count));
}

bool bank_decide(Workspace *workspace, LoadedBank *loaded, const Choice *choice, int *made,
                 Error *error) {
    Decision *decisions = calloc(choice->count + 1, sizeof *decisions);
    bool ok = decisions ? check_words(choice, error) : error_memory(error);
    int count = 0;
    for (int i = 0; ok && i < choice->count; i++) {
        ok = prepare(loaded, choice, choice->questions[i], &decisions[count], error);
        count += ok && !is_idle(loaded, choice, &decisions[count]);
    }
    if (ok && !count && choice->count == 1)
        ok = error_set(error, choice->suggested
                                  ? _("there is no suggestion yet; run `ktlab review rank`")
                                  : _("the question would have no labels; choose some"));
    ok = ok && (!count || bank_record(workspace, &loaded->bank, decisions, count, error));
    if (made)
        *made = count;
    free(decisions);
    return ok;
}

const Decision *bank_undo(Workspace *workspace, LoadedBank *loaded, const char *annotator,
                          int *count, Error *error) {
    bool outdated;
    if (!bank_refresh(workspace, &loaded->bank, &outdated, error))
        return NULL;
    const Decision *latest = NULL;
    ARRAY(Decision) undos = {0};
    bool ok = true;
    for (size_t i = loaded->bank.decisions.count; ok && i-- && (!latest || latest->batch);) {
        const Decision *decision = loaded->bank.decisions.items[i];
        if (!stands(decision, annotator) || (latest && decision->batch != latest->batch))
            continue;
        latest = latest ? latest : decision;
        Decision undo = {.question = decision->question,
                         .kind = DECISION_UNDO,
                         .annotator = annotator,
                         .undoes = decision->uid};
        ok = ARRAY_PUSH(undos, undo) || error_memory(error);
    }
    *count = (int)undos.count;
    ok = ok && (latest ? bank_record(workspace, &loaded->bank, undos.items, *count, error)
                       : error_set(error, _("%s has no decision to undo in this bank"), annotator));
    free(undos.items);
    return ok ? latest : NULL;
}
