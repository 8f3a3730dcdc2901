#include "bank/review/decide.h"

#include "base/i18n.h"
#include "base/text.h"

#include <pwd.h>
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
    for (int kind = 0; kind < LABEL_CELLS && !labels_empty(&question->current); kind++)
        if (!*question->current.cell[kind])
            labels.cell[kind] = "";
    return labels;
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
        if (decision->kind != DECISION_NOTE && stands(decision, annotator))
            skipped = decision->kind == DECISION_SKIP;
    return skipped;
}

bool bank_disputed(LoadedBank *loaded, const BankQuestion *question) {
    bool disputed = false;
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

/* A verdict against an AWP also takes away the labels that were kept, which only AWPs have. */
static Labels completed(LoadedBank *loaded, const Choice *choice) {
    const BankQuestion *question = bank_question(loaded, choice->question);
    if (choice->kind == DECISION_ACCEPT)
        return *question_shown(question);
    Labels labels = choice->labels;
    for (int kind = 0; kind < LABEL_CELLS; kind++)
        if (!labels.cell[kind])
            labels.cell[kind] = choice->kind == DECISION_BLIND ? "" : question->current.cell[kind];
    Example verdict = bank_terms(loaded, &(Labels){{labels.cell[TERM_VERDICT], "", ""}});
    if (!choice->labels.cell[TERM_LABEL] && *labels.cell[TERM_LABEL] &&
        example_verdict(loaded->taxonomy, &verdict) > VERDICT_AWP)
        labels.cell[TERM_LABEL] = "-";
    Example terms = bank_terms(loaded, &labels);
    return bank_labels(loaded, &terms);
}

static bool check_words(const Choice *choice, Error *error) {
    const char *note = choice->note ? choice->note : "";
    if (!text_is_utf8(note, strlen(note)) ||
        !text_is_utf8(choice->annotator, strlen(choice->annotator)))
        return error_usage(error, _("the note or the annotator's name is not valid UTF-8"));
    if (strlen(note) > LONGEST_NOTE)
        return error_usage(error, _("a note holds at most %d bytes"), LONGEST_NOTE);
    return *note || choice->kind != DECISION_NOTE || error_usage(error, _("the note is empty"));
}

bool bank_decide(Workspace *workspace, LoadedBank *loaded, const Choice *choice, Error *error) {
    const BankQuestion *question = bank_question(loaded, choice->question);
    Decision decision = {.question = choice->question,
                         .kind = choice->kind,
                         .annotator = choice->annotator,
                         .note = choice->note};
    if (!check_words(choice, error))
        return false;
    if (choice->kind == DECISION_BLIND && question_opinion(question, choice->annotator))
        return error_set(error,
                         _("%s has already labelled this question, and cannot label it blind"),
                         choice->annotator);
    if (decision_labels(&decision)) {
        decision.labels = completed(loaded, choice);
        if (!bank_ok(loaded, error))
            return false;
        if (labels_empty(&decision.labels))
            return error_set(error, _("the question would have no labels; choose some"));
        if (choice->kind == DECISION_CORRECT && labels_equal(&decision.labels, &question->current))
            decision.kind = DECISION_ACCEPT;
    }
    return bank_record(workspace, &loaded->bank, &decision, error);
}

const Decision *bank_undo(Workspace *workspace, LoadedBank *loaded, const char *annotator,
                          Error *error) {
    bool outdated;
    if (!bank_refresh(workspace, &loaded->bank, &outdated, error))
        return NULL;
    for (size_t i = loaded->bank.decisions.count; i--;) {
        const Decision *latest = loaded->bank.decisions.items[i];
        Decision undo = {.question = latest->question,
                         .kind = DECISION_UNDO,
                         .annotator = annotator,
                         .undoes = latest->uid};
        if (stands(latest, annotator))
            return bank_record(workspace, &loaded->bank, &undo, error) ? latest : NULL;
    }
    error_set(error, _("%s has no decision to undo in this bank"), annotator);
    return NULL;
}
