#include "simulate/term.h"

#include "base/numeric.h"
#include "base/random.h"

#include <stdio.h>

enum { WEEK = 7 * 86400, FIRST_TEST = 1725580800 /* Friday 6 September 2024 */ };
enum { STREAM_PAPERS, STREAM_TEACHING, STREAM_STUDENT, STREAM_APTITUDE, STREAM_DAY, STREAM_KINDS };

static const double CARELESS = 0.03, USUAL_ABSENCE = 0.02;

static Random stream(const SchoolTerm *term, int kind, uint64_t first, uint64_t second) {
    return random_seeded(term->plan.seed, (first << 20 | second) * STREAM_KINDS + kind);
}

static double fixed_normal(const SchoolTerm *term, int kind, int first, int second) {
    Random random = stream(term, kind, first, second);
    return random_normal(&random);
}

/* The last two tests are revision, where the term is long enough. */
static int concepts_taught(const TermPlan *plan, int test) {
    int weeks = MAX(1, plan->tests - 2);
    return MIN(plan->concepts, 1 + (int)((int64_t)(test + 1) * (plan->concepts - 1) / weeks));
}

static TermQuestion set_question(const TermPlan *plan, int test, int place, Random *random) {
    int taught = concepts_taught(plan, test), earlier = test ? concepts_taught(plan, test - 1) : 0;
    bool fresh = taught > earlier && (!earlier || place % 2);
    TermQuestion question = {.concept =
                                 fresh ? earlier + place / (earlier ? 2 : 1) % (taught - earlier)
                                       : random_below(random, MAX(earlier, 1)),
                             .multiple_choice = place < plan->questions / 3,
                             .right = random_below(random, TERM_OPTIONS),
                             .difficulty = (float)(0.6 * random_normal(random)),
                             .discrimination = (float)exp(0.25 * random_normal(random))};
    question.full_marks = question.multiple_choice ? 2 : 3 + random_below(random, 4);
    question.lure = (question.right + 1 + random_below(random, TERM_OPTIONS - 1)) % TERM_OPTIONS;
    question.key = question.right;
    if (test == plan->tests / 2 && test && !place && question.multiple_choice) {
        question.key = (question.lure + 1) % TERM_OPTIONS == question.right
                           ? (question.lure + 2) % TERM_OPTIONS
                           : (question.lure + 1) % TERM_OPTIONS;
        question.difficulty = -1;
    }
    if (test > plan->tests / 2 && place == plan->questions - 1 && taught > 1)
        question.concept = 1; /* to see whether teaching it again has worked */
    return question;
}

bool term_create(const TermPlan *plan, Arena *arena, SchoolTerm *term, Error *error) {
    *term = (SchoolTerm){*plan, ARENA_NEW(arena, TermQuestion, plan->tests * plan->questions)};
    Random random = stream(term, STREAM_PAPERS, 0, 0);
    for (int q = 0; term->questions && q < plan->tests * plan->questions; q++)
        term->questions[q] = set_question(plan, q / plan->questions, q % plan->questions, &random);
    return arena_ok(arena, error);
}

/* In logits, on the day of a test. */
static double ability(const SchoolTerm *term, int student, int concept, int test) {
    const TermPlan *plan = &term->plan;
    int class = student / plan->class_size, last_class = (plan->students - 1) / plan->class_size;
    double through = (test + 1.0) / plan->tests;
    double general = 0.6 + 0.9 * fixed_normal(term, STREAM_STUDENT, student, 0);
    double own = 0.5 * fixed_normal(term, STREAM_APTITUDE, student, concept);
    double teaching = 0.25 * fixed_normal(term, STREAM_TEACHING, class, concept);
    if (class == last_class && concept == 1)
        teaching = test > plan->tests / 2 ? 0.7 : -1.6;
    if (student == TERM_COLLAPSES)
        general = through > 0.75 ? -1.8 : 1.4;
    else if (student == TERM_IMPROVES)
        general = -1.6 + 3.4 * through;
    else if (student == TERM_LONE_GAP)
        general = concept == plan->concepts / 2 ? -2.2 : 2.4;
    return general + own + teaching;
}

static double knows(const TermQuestion *question, double level) {
    return (1 - CARELESS) / (1 + exp(-question->discrimination * (level - question->difficulty)));
}

/* A student who knows how gets full marks. Otherwise each step but the last earns a mark with this
 * chance, until one goes wrong. */
static double step_chance(const TermQuestion *question, double level) {
    return 0.25 + 0.5 * knows(question, level);
}

static double expected_share(const TermQuestion *question, double level) {
    double p = knows(question, level), steps = 0, reached = 1;
    if (question->multiple_choice)
        return p + (1 - p) * 0.6 / TERM_OPTIONS;
    for (int step = 1; step < question->full_marks; step++)
        steps += reached *= step_chance(question, level);
    return p + (1 - p) * steps / question->full_marks;
}

static void add_name(Table *table, const char *const *names, const char *prefix, int number) {
    char made[32];
    snprintf(made, sizeof made, "%s%d", prefix, number + 1);
    table_text(table, names ? names[number] : made);
}

static void add_option(Table *table, int option) {
    table_text(table, option < 0 ? NULL : (char[]){(char)('A' + option), '\0'});
}

/* Adds the cells points, maximum, choice and key. */
static void add_mark(const TermQuestion *question, double level, Random *random, Table *table) {
    bool solved = random_uniform(random) < knows(question, level);
    int points = solved ? question->full_marks : 0, choice = -1;
    if (question->multiple_choice) {
        choice = solved                         ? question->right
                 : random_uniform(random) < 0.4 ? question->lure
                                                : random_below(random, TERM_OPTIONS);
        points = choice == question->key ? question->full_marks : 0;
    }
    while (choice < 0 && points < question->full_marks - 1 &&
           random_uniform(random) < step_chance(question, level))
        points++;
    table_integer(table, points);
    table_integer(table, question->full_marks);
    add_option(table, choice);
    add_option(table, choice < 0 ? -1 : question->key);
}

static void sit_test(const SchoolTerm *term, const TermNames *names, int student, int test,
                     Table *table) {
    const TermPlan *plan = &term->plan;
    Random random = stream(term, STREAM_DAY, student, test);
    double absence = student == TERM_ABSENT && test > 1 ? 0.8
                     : student < TERM_EVENTS            ? 0
                                                        : USUAL_ABSENCE;
    if (random_uniform(&random) < absence)
        return;
    double form = 0.2 * random_normal(&random);
    for (int place = 0; place < plan->questions; place++) {
        int q = test * plan->questions + place;
        const TermQuestion *question = &term->questions[q];
        add_name(table, NULL, "s", student);
        add_name(table, names->classes, "class", student / plan->class_size);
        add_name(table, names->tests, "test", test);
        table_integer(table, FIRST_TEST + (int64_t)test * WEEK);
        table_integer(table, place + 1);
        add_name(table, names->concepts, "c", question->concept);
        add_mark(question, ability(term, student, question->concept, test) + form, &random, table);
        if (names->students)
            table_text(table, names->students[student]);
        if (names->texts)
            table_text(table, names->texts[q]);
    }
}

void term_list_marks(const SchoolTerm *term, const TermNames *names, Table *table) {
    static const Column COLUMNS[] = {
        {"student", 0},  {"class", 0},  {"assessment", 0}, {"time", 0},   {"question", 0},
        {"concepts", 0}, {"points", 0}, {"maximum", 0},    {"choice", 0}, {"key", 0}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    table_columns(table, &(Column){"name", 0}, names->students != NULL);
    table_columns(table, &(Column){"text", 0}, names->texts != NULL);
    for (int test = 0; test < term->plan.tests; test++)
        for (int student = 0; student < term->plan.students; student++)
            sit_test(term, names, student, test, table);
}

void term_list_truth(const SchoolTerm *term, Table *table) {
    static const Column COLUMNS[] = {{"student", 0}, {"concept", 0}, {"mastery", 4}};
    const TermPlan *plan = &term->plan;
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int student = 0; student < plan->students; student++)
        for (int concept = 0; concept < plan->concepts; concept++) {
            double level = ability(term, student, concept, plan->tests - 1), won = 0, marks = 0;
            for (int q = 0; q < plan->tests * plan->questions; q++) {
                const TermQuestion *question = &term->questions[q];
                if (question->concept != concept)
                    continue;
                won += question->full_marks * expected_share(question, level);
                marks += question->full_marks;
            }
            if (!marks)
                continue;
            add_name(table, NULL, "s", student);
            add_name(table, NULL, "c", concept);
            table_real(table, won / marks);
        }
}
