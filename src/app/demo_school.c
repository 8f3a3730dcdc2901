#include "app/demo_school.h"

#include "app/shipped_questions.h"
#include "base/i18n.h"
#include "simulate/term.h"

#include <string.h>

/* Knowledge points of grade 5, in teaching order. */
static const char *const POINTS[] = {
    "decimal_multiplication", "decimal_division",     "triangle_parallelogram_trapezoid_area",
    "greatest_common_factor", "equivalent_fractions", "fraction_add_subtract",
    "cuboid_volume",          "volume_capacity_units"};

enum { CONCEPTS = COUNT_OF(POINTS), CLASSES = 4, CLASS_SIZE = 30, STUDENTS = CLASSES * CLASS_SIZE };
enum { TESTS = 12, TEST_LENGTH = 10, QUESTIONS = TESTS * TEST_LENGTH };
enum { FAMILY_NAMES = 13, GIVEN_NAMES = 16 };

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
    SchoolTerm term;
    bool chinese;
    const char *concepts[CONCEPTS], *tests[TESTS], *classes[CLASSES], *students[STUDENTS];
    const char *texts[QUESTIONS];
    Arena arena;
} DemoTerm;

/* Gives the wording to a question that it suits and that has none. */
static bool take_wording(void *context, const ShippedQuestion *shipped, Error *error) {
    DemoTerm *demo = context;
    bool choice = !strcmp(shipped->form, "choice"), wanted = false;
    for (int k = 0; k < CONCEPTS; k++)
        wanted |= !strcmp(POINTS[k], shipped->term);
    if (!wanted || shipped->chinese != demo->chinese || (choice && !strstr(shipped->text, "D.")))
        return true;
    for (int q = 0; q < QUESTIONS; q++)
        if (demo->texts[q] && !strcmp(demo->texts[q], shipped->text))
            return true;
    for (int i = 0; i < QUESTIONS; i++) {
        int q = (i + QUESTIONS / 2) % QUESTIONS; /* the wrongly keyed one comes first */
        TermQuestion *question = &demo->term.questions[q];
        if (demo->texts[q] || question->multiple_choice != choice ||
            strcmp(POINTS[question->concept], shipped->term) != 0)
            continue;
        int turn = choice ? *shipped->answer - 'A' - question->right + TERM_OPTIONS : 0;
        question->right = (question->right + turn) % TERM_OPTIONS;
        question->key = (question->key + turn) % TERM_OPTIONS;
        question->lure = (question->lure + turn) % TERM_OPTIONS;
        demo->texts[q] = arena_text(&demo->arena, shipped->text);
        break;
    }
    return arena_ok(&demo->arena, error);
}

static void give_names(DemoTerm *demo, const Taxonomy *taxonomy) {
    const Language *language = demo->chinese ? &CHINESE : &ENGLISH;
    for (int k = 0; k < CONCEPTS; k++) {
        TermList point = taxonomy_resolve_as(taxonomy, TERM_TOPIC, POINTS[k]);
        demo->concepts[k] = point.count ? term_name(&taxonomy->terms[point.terms[0]]) : POINTS[k];
    }
    for (int test = 0; test < TESTS; test++)
        demo->tests[test] = arena_printf(&demo->arena, _("Week %d"), test + 1);
    for (int c = 0; c < CLASSES; c++)
        demo->classes[c] = demo->chinese ? arena_printf(&demo->arena, "五(%d)班", c + 1)
                                         : arena_printf(&demo->arena, "5%c", 'A' + c);
    for (int s = 0; s < STUDENTS; s++) {
        char name[32];
        snprintf(name, sizeof name, language->name_format, language->family[s % FAMILY_NAMES],
                 language->given[s % GIVEN_NAMES]);
        demo->students[s] = arena_text(&demo->arena, name);
    }
}

bool demo_write_term(const Taxonomy *taxonomy, FILE *out, Error *error) {
    static const TermPlan PLAN = {STUDENTS, CLASS_SIZE, TESTS, TEST_LENGTH, CONCEPTS, 1};
    DemoTerm demo = {.chinese = term_name(taxonomy->terms) == taxonomy->terms->chinese};
    Table table = {0};
    give_names(&demo, taxonomy);
    bool ok = term_create(&PLAN, &demo.arena, &demo.term, error) &&
              shipped_questions_visit(take_wording, &demo, error);
    /* The corpus has few multiple-choice questions, so those left over are marked in steps. */
    for (int q = 0; ok && q < QUESTIONS; q++)
        if (!demo.texts[q])
            demo.term.questions[q].multiple_choice = false;
    ok = ok && shipped_questions_visit(take_wording, &demo, error);
    if (ok) {
        table_output(&table, out, TABLE_CSV);
        term_list_marks(
            &demo.term,
            &(TermNames){demo.concepts, demo.tests, demo.classes, demo.students, demo.texts},
            &table);
    }
    ok = ok && table_finish(&table, error);
    table_free(&table);
    arena_free(&demo.arena);
    return ok;
}
