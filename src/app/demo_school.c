#include "app/demo_school.h"

#include "bank/files/corpus.h"
#include "base/i18n.h"
#include "base/random.h"
#include "base/text.h"
#include "formats/cells/values.h"
#include "insight/tables.h"
#include "simulate/school.h"

#include <string.h>

/* In teaching order. The simulator makes every fourth one part of a strand. */
static const char *const TOPICS[] = {
    "basic",         "fraction_percent", "geometry", "unit_rate", "sum_diff_multiple", "profit",
    "tree_planting", "travel",           "age",      "ratio",     "average",           "work"};

enum {
    TOPIC_COUNT = COUNT_OF(TOPICS),
    TOPIC_QUESTIONS = 16,
    UNTAGGED_EVERY = 15,
    WIDEST_TEXT = 180
};
enum { STUDENTS = 4 * CLASS_SIZE, ANSWERS = 140, FAMILY_NAMES = 13, GIVEN_NAMES = 16 };

/* The two counts of names share no factor, so no name comes twice. */
typedef struct {
    const char *name_format; /* family, given */
    const char *family[FAMILY_NAMES], *given[GIVEN_NAMES];
} Language;

static const Language ENGLISH = {
    "%2$s %1$s",
    {"Adams", "Baker", "Chen", "Diaz", "Evans", "Fox", "Gupta", "Hill", "Ito", "Jones", "Khan",
     "Lee", "Moore"},
    {"Ava", "Ben", "Chloe", "Dev", "Ella", "Finn", "Grace", "Hugo", "Iris", "Jack", "Kira", "Leo",
     "Mia", "Noah", "Omar", "Rosa"},
};

static const Language CHINESE = {
    "%s%s",
    {"王", "李", "张", "刘", "陈", "杨", "黄", "赵", "周", "吴", "徐", "孙", "林"},
    {"小雨", "子轩", "欣怡", "浩然", "思琪", "宇航", "佳宁", "俊杰", "雨桐", "明哲", "诗涵", "天佑",
     "可馨", "文博", "若曦", "一鸣"},
};

typedef struct {
    const Taxonomy *taxonomy;
    int terms[TOPIC_COUNT];
    int count;
    const char *text[TOPIC_COUNT * TOPIC_QUESTIONS];
    int topics[TOPIC_COUNT * TOPIC_QUESTIONS][2];
} DemoTopics;

static const Language *language_of(const Taxonomy *taxonomy) {
    return term_name(taxonomy->terms) == taxonomy->terms->chinese ? &CHINESE : &ENGLISH;
}

static const Language *language_of_text(const char *text) {
    while (*text)
        if (text_character_width(text_next(&text)) > 1)
            return &CHINESE;
    return &ENGLISH;
}

bool demo_read_corpus(Examples *corpus, Progress *progress, Error *error) {
    if (!corpus_read(corpus, progress, error))
        return false;
    const Language *language = language_of(corpus->taxonomy);
    Example *rows = corpus->rows.items;
    size_t kept = 0;
    Random random = random_seeded(1, 0);
    for (size_t i = 0; i < corpus->rows.count; i++) {
        Example example = rows[i];
        if (language_of_text(example.text) != language || text_width(example.text) > WIDEST_TEXT)
            continue;
        int place = random_below(&random, (int)kept + 1);
        rows[kept++] = rows[place];
        rows[place] = example;
    }
    corpus->rows.count = kept;
    return true;
}

/* The first topic after `after` that the example is about, or -1. */
static int next_topic(const DemoTopics *book, const Example *example, int after) {
    for (int topic = after + 1; topic < TOPIC_COUNT; topic++)
        if (term_list_has(example->yes, book->terms[topic]))
            return topic;
    return -1;
}

static bool write_textbook(const Examples *corpus, DemoTopics *book, Error *error) {
    for (int topic = 0; topic < TOPIC_COUNT; topic++)
        book->terms[topic] = taxonomy_find(corpus->taxonomy, TOPICS[topic]);
    for (int topic = 0; topic < TOPIC_COUNT; topic++) {
        int first = book->count;
        for (size_t i = 0; i < corpus->rows.count && book->count < first + TOPIC_QUESTIONS; i++) {
            const Example *example = &corpus->rows.items[i];
            if (!term_list_has(example->yes, VERDICT_AWP) || next_topic(book, example, -1) != topic)
                continue;
            book->text[book->count] = example->text;
            book->topics[book->count][0] = topic;
            book->topics[book->count++][1] = next_topic(book, example, topic);
        }
        if (book->count == first)
            return error_set(error, _("the corpus has no questions on '%s'; install ktlab again"),
                             TOPICS[topic]);
    }
    return true;
}

static void cell_id(Table *table, const char *prefix, int number) {
    Buffer id = {0};
    buffer_printf(&id, "%s%03d", prefix, number + 1);
    cell_buffer(table, &id);
}

static void list_questions(const DemoTopics *book, Table *table) {
    static const Column COLUMNS[] = {{"question", 0}, {"concepts", 0}, {"text", 0}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int q = 0; q < book->count; q++) {
        Buffer concepts = {0};
        for (int i = 0; (q + 1) % UNTAGGED_EVERY && i < 2 && book->topics[q][i] >= 0; i++)
            concepts_join(&concepts,
                          term_name(&book->taxonomy->terms[book->terms[book->topics[q][i]]]));
        cell_id(table, "q", q);
        cell_buffer(table, &concepts);
        table_text(table, book->text[q]);
    }
}

static void list_answers(const Language *language, School *school, Table *table) {
    static const Column COLUMNS[] = {{"student", 0},  {"name", 0},    {"class", 0},
                                     {"question", 0}, {"correct", 0}, {"time", 0}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int s = 0; s < STUDENTS; s++) {
        char name[32], class[] = {'6', (char)('A' + s / CLASS_SIZE), '\0'};
        snprintf(name, sizeof name, language->name_format, language->family[s % FAMILY_NAMES],
                 language->given[s % GIVEN_NAMES]);
        const SchoolAnswer *answers = school_attend(school, s);
        for (int i = 0; i < ANSWERS; i++) {
            cell_id(table, "sim", s);
            table_text(table, name);
            table_text(table, class);
            cell_id(table, "q", answers[i].question);
            table_integer(table, answers[i].correct);
            table_integer(table, answers[i].time);
        }
    }
}

bool demo_write_school(const Examples *corpus, FILE *answers, FILE *questions, Error *error) {
    DemoTopics book = {.taxonomy = corpus->taxonomy};
    if (!write_textbook(corpus, &book, error))
        return false;
    SchoolPlan plan = {STUDENTS, ANSWERS, book.count, TOPIC_COUNT, 1, (const int(*)[2])book.topics};
    School *school = school_create(&plan, error);
    if (!school)
        return false;
    Table answer_table = {0}, question_table = {0};
    table_output(&answer_table, answers, TABLE_CSV);
    table_output(&question_table, questions, TABLE_CSV);
    list_answers(language_of(corpus->taxonomy), school, &answer_table);
    list_questions(&book, &question_table);
    bool ok = table_finish(&answer_table, error) && table_finish(&question_table, error);
    table_free(&answer_table);
    table_free(&question_table);
    school_free(school);
    return ok;
}
