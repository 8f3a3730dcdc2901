#include "app/shipped_questions.h"

#include "bank/files/corpus.h"
#include "text/readable.h"

#include <string.h>

typedef struct {
    ShippedVisitor *visit;
    void *context;
} ShippedReader;

static int count_operations(const char *working) {
    int count = 0;
    for (const char *at = working; *at && *at != '='; at++)
        count += at > working && strchr("+-*/", *at) && at[-1] != '*';
    return count;
}

/* The columns are those of data/syllabus/README.md. */
static bool read_syllabus_row(void *context, char **cells, int count, Error *error) {
    enum { POINT, LANGUAGE, FORM, ALSO, ANSWER, CHECK, TEXT, COLUMNS };
    const ShippedReader *reader = context;
    if (count < COLUMNS || !strcmp(cells[CHECK], "-") || !strcmp(cells[FORM], "true_false") ||
        !strcmp(cells[FORM], "proof"))
        return true;
    ShippedQuestion question = {
        cells[POINT], false,         !strcmp(cells[LANGUAGE], "zh"), cells[FORM],
        cells[TEXT],  cells[ANSWER], count_operations(cells[CHECK])};
    return reader->visit(reader->context, &question, error);
}

/* A class that meets travel problems may not have met fractions or percentages yet. */
static bool needs_later_topics(const char *category, const char *equation) {
    static const char ON_THOSE_TOPICS[] = "fraction_percent profit concentration work ratio";
    return strpbrk(equation, "[%") && !strstr(ON_THOSE_TOPICS, category);
}

/* Those of data/corpus/README.md. A problem serves if it has one category and one plain answer. */
static bool read_word_problem(void *context, char **cells, int count, Error *error) {
    enum { VERDICT, CATEGORIES, EQUATION, TEXT, COLUMNS };
    const ShippedReader *reader = context;
    const char *equals = count < COLUMNS ? NULL : strrchr(cells[EQUATION], '=');
    if (!equals || strchr(cells[EQUATION], ';') || strchr(cells[CATEGORIES], ',') ||
        strpbrk(equals, "[(") || strstr(cells[TEXT], "A.") ||
        needs_later_topics(cells[CATEGORIES], cells[EQUATION]))
        return true;
    ShippedQuestion question = {
        cells[CATEGORIES], true,       text_is_chinese(cells[TEXT]),     "word_problem",
        cells[TEXT],       equals + 1, count_operations(cells[EQUATION])};
    return reader->visit(reader->context, &question, error);
}

bool shipped_questions_visit(ShippedVisitor *visit, void *context, Error *error) {
    ShippedReader reader = {visit, context};
    return corpus_visit("syllabus/questions", read_syllabus_row, &reader, NULL, error) &&
           corpus_visit("corpus", read_word_problem, &reader, NULL, error);
}

float shipped_question_marks(const ShippedQuestion *question) {
    return !strcmp(question->form, "word_problem")  ? 5
           : !strcmp(question->form, "calculation") ? 3
                                                    : 2;
}
