#include "bank/questions.h"

#include "bank/bank.h"
#include "bank/files/columns.h"
#include "formats/cells/values.h"

#include <ctype.h>
#include <string.h>

enum { MOST_CONCEPTS = 64, LETTERS = 26 };

static bool holds(const Bank *bank, size_t column, BankRole role) {
    return !strcmp(bank->columns.items[column].part, bank_role_name(role));
}

/* The first cell that is not blank among the columns that hold this part. */
static const char *part_of(const Bank *bank, const BankQuestion *question, BankRole role) {
    for (size_t column = 0; column < bank->columns.count; column++)
        if (holds(bank, column, role) && *question_cell(question, (int)column))
            return question_cell(question, (int)column);
    return "";
}

static bool has_label(const char *option, int place) {
    option += *option == '(' ? 1 : !strncmp(option, "（", 3) ? 3 : 0;
    if (toupper((unsigned char)*option++) != 'A' + place)
        return false;
    return (*option && strchr(".):", *option)) || !strncmp(option, "、", 3) ||
           !strncmp(option, "．", 3) || !strncmp(option, "）", 3);
}

static void add_option(Buffer *options, const char *option, int place) {
    buffer_add(options, "\n", options->size > 0);
    if (!has_label(option, place) && place < LETTERS)
        buffer_printf(options, "%c. ", 'A' + place);
    buffer_add_text(options, option);
}

/* Options have a column each, or are listed in one. */
static void list_options(const Bank *bank, const BankQuestion *question, Buffer *options,
                         Buffer *piece) {
    int columns = 0, place = 0;
    for (size_t column = 0; column < bank->columns.count; column++)
        columns += holds(bank, column, BANK_OPTIONS);
    for (size_t column = 0; column < bank->columns.count; column++) {
        const char *cell = question_cell(question, (int)column);
        if (!holds(bank, column, BANK_OPTIONS) || !strcmp(cell, "[]"))
            continue;
        if (columns > 1 && *cell)
            add_option(options, cell, place);
        place += columns > 1;
        const char *separators = strchr(cell, '\n') ? "\n" : CONCEPTS_NATIVE "||";
        while (columns == 1 && concepts_next(&cell, separators, piece))
            add_option(options, buffer_text(piece), place++);
    }
}

static const char *or_null(Arena *arena, const char *text) {
    return *text ? arena_text(arena, text) : NULL;
}

static void list_concepts(LoadedBank *loaded, const BankQuestion *question, Arena *arena,
                          ListedQuestion *listed, Buffer *piece) {
    const char *names[MOST_CONCEPTS], *own = part_of(&loaded->bank, question, BANK_CONCEPTS);
    int count = 0, room[MOST_SUBJECTS];
    while (count < MOST_CONCEPTS && concepts_next(&own, CONCEPTS_TYPED, piece))
        names[count++] = arena_text(arena, buffer_text(piece));
    if (!count) {
        TermList terms =
            subject_terms(loaded->taxonomy, bank_terms(loaded, &question->current).yes, room);
        for (; count < terms.count; count++)
            names[count] =
                arena_text(arena, term_name(&loaded->taxonomy->terms[terms.terms[count]]));
        listed->predicted = count && !question_trusted(question);
    }
    listed->concepts = arena_copy(arena, names, count * sizeof *names);
    listed->concept_count = count;
}

bool bank_list_questions(Workspace *workspace, const char *bank, Arena *arena,
                         ListedQuestion **questions, int *count, Progress *progress, Error *error) {
    LoadedBank loaded;
    Buffer options = {0}, piece = {0};
    bool ok = bank_open(workspace, bank, &loaded, progress, error);
    *count = ok ? loaded.bank.info.questions : 0;
    *questions = ARENA_NEW(arena, ListedQuestion, *count + 1);
    for (int i = 0; *questions && i < *count; i++) {
        const BankQuestion *question = bank_question(&loaded, i);
        double marks;
        buffer_truncate(&options, 0);
        list_options(&loaded.bank, question, &options, &piece);
        (*questions)[i] = (ListedQuestion){
            .id = arena_text(arena, question->id),
            .text = arena_text(arena, question->text),
            .answer = or_null(arena, part_of(&loaded.bank, question, BANK_ANSWER)),
            .options = or_null(arena, buffer_text(&options)),
            .difficulty = or_null(arena, part_of(&loaded.bank, question, BANK_DIFFICULTY)),
            .full_marks =
                number_read(part_of(&loaded.bank, question, BANK_MARKS), &marks) && marks > 0
                    ? marks
                    : 0};
        list_concepts(&loaded, question, arena, &(*questions)[i], &piece);
    }
    ok = ok && bank_ok(&loaded, error) && buffer_ok(&options, error) && buffer_ok(&piece, error) &&
         arena_ok(arena, error);
    buffer_free(&options);
    buffer_free(&piece);
    bank_close(&loaded);
    return ok;
}
