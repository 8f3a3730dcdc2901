/* Finding a dataset's questions in the question bank. */
#include "base/i18n.h"
#include "formats/import/companions.h"

#include <string.h>

const char *question_number_key(const char *label, char key[static WORD_SIZE]) {
    static const char *const LEADS[] = {"第", "question", "item", "q", "题", ".", " "};
    const char *start = word_folded(label, key);
    for (int i = 0; i < COUNT_OF(LEADS); i++)
        start += strncmp(start, LEADS[i], strlen(LEADS[i])) ? 0 : strlen(LEADS[i]);
    char *end = strstr(start, "题");
    if (end && !strcmp(end, "题"))
        *end = '\0';
    return start;
}

bool question_bank_index(Intake *intake) {
    for (int q = 0; q < intake->bank.question_ids.count; q++) {
        char key[WORD_SIZE];
        int index = names_add(&intake->bank_numbers,
                              question_number_key(intake->bank.question_ids.text[q], key));
        if (index >= 0 && index < (int)intake->numbered.count)
            intake->numbered.items[index] = -1;
        else if (index < 0 || !ARRAY_PUSH(intake->numbered, q))
            return error_memory(intake->error);
    }
    return true;
}

/* Whether the bank's short ids are about this question: it is in the files being read, or else in
 * the assessment that the options name, or in the only one. */
static bool in_scope(const Intake *intake, int question) {
    const Catalog *catalog = &intake->catalog;
    if (intake->options->file_count)
        return question < (int)intake->questions.count && intake->questions.items[question].seen;
    const char *named = intake->options->assessment;
    return named ? catalog->questions.items[question].assessment ==
                       names_find(&catalog->assessment_names, named)
                 : catalog->assessment_names.count <= 1;
}

static int find_in_bank(const Intake *intake, int question) {
    const Catalog *catalog = &intake->catalog;
    const char *id = catalog->question_ids.text[question];
    int found = names_find(&intake->bank.question_ids, id);
    int assessment = catalog->questions.items[question].assessment;
    if (found >= 0 || assessment < 0 || !in_scope(intake, question))
        return found;
    id += strnlen(id, strlen(catalog->assessment_names.text[assessment]) + strlen(SCOPE_SEPARATOR));
    char key[WORD_SIZE];
    const char *number = question_number_key(id, key);
    int index = *number ? names_find(&intake->bank_numbers, number) : -1;
    found = names_find(&intake->bank.question_ids, id);
    return found < 0 && index >= 0 ? intake->numbered.items[index] : found;
}

const char *question_bank_value(const Intake *intake, int question, int attribute) {
    int found = attribute < 0 ? -1 : find_in_bank(intake, question);
    const char *value = found < 0 ? NULL : catalog_value(&intake->bank, found, attribute);
    return value ? value : "";
}

/* What the file of responses says of a question comes before what the bank says. */
static void copy_value(Intake *intake, const QuestionValue *value, int to) {
    Catalog *catalog = &intake->catalog;
    CatalogQuestion *target = &catalog->questions.items[to];
    IntakeQuestion state =
        to < (int)intake->questions.count ? intake->questions.items[to] : (IntakeQuestion){0};
    double number;
    if (value->attribute == intake->bank_key) {
        if (state.key != KEY_GIVEN)
            target->answer = arena_text(&catalog->storage, value->value);
    } else if (value->attribute == intake->bank_maximum && number_read(value->value, &number) &&
               number > 0) {
        target->full_marks = state.weighed ? target->full_marks : number;
    } else if (value->attribute == intake->bank_options) {
        target->options = arena_text(&catalog->storage, value->value);
    } else if (value->attribute == intake->bank_strand && target->concept_count) {
        intake_strand(intake, to, value->value);
    } else {
        catalog_set_value(catalog, to, intake->bank.attributes.text[value->attribute],
                          value->value);
    }
}

static void copy_question(Intake *intake, int from, int to) {
    const Catalog *bank = &intake->bank;
    Catalog *catalog = &intake->catalog;
    const CatalogQuestion *source = &bank->questions.items[from];
    CatalogQuestion *target = &catalog->questions.items[to];
    bool from_file = to < (int)intake->questions.count && intake->questions.items[to].concepts;
    bool outranked = source->predicted && target->concept_count && !target->predicted;
    if (source->concept_count && !outranked && (!from_file || target->predicted)) {
        target->concept_count = 0;
        target->predicted = source->predicted;
    }
    for (int i = 0; !outranked && i < source->concept_count; i++)
        catalog_add_concept(catalog, to, bank->concepts.text[source->concepts[i]]);
    for (const QuestionValue *at = source->values; at; at = at->next)
        copy_value(intake, at, to);
    if (source->text)
        target->text = arena_text(&catalog->storage, source->text);
    target->changed = true;
}

bool question_bank_join(Intake *intake) {
    int rows = intake->bank.question_ids.count, joined = 0, asked = 0;
    bool ok = true;
    for (int q = 0; ok && q < intake->catalog.question_ids.count; q++) {
        bool scoped = in_scope(intake, q),
             in_order = intake->catalog.questions.items[q].assessment >= 0;
        int found = !(intake->bank_by_position && in_order) ? find_in_bank(intake, q)
                    : scoped && asked < rows                ? asked
                                                            : -1;
        if (scoped && intake->bank_by_position && !in_order && found < 0)
            ok = error_set(intake->error,
                           _("the Q-matrix has no row for the question '%s'; put the questions' "
                             "ids in its first column"),
                           intake->catalog.question_ids.text[q]);
        asked += scoped && in_order;
        joined += found >= 0;
        if (found >= 0)
            copy_question(intake, found, q);
    }
    if (ok && intake->bank_by_position && asked && asked != rows)
        return error_set(intake->error,
                         _("the Q-matrix has %d rows for %d questions; give it a row for each"),
                         rows, asked);
    if (ok && !joined && !intake->cut)
        return error_set(intake->error,
                         _("none of the bank's ids is a question of the dataset; write them as the "
                           "responses do, or name the assessment with --assessment"));
    intake_note(intake, _("Questions found in the bank: %d of the dataset's %d"), joined,
                intake->catalog.question_ids.count);
    return ok && arena_ok(&intake->catalog.storage, intake->error);
}
