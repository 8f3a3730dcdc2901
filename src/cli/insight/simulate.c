#include "cli/verb.h"
#include "simulate/school.h"
#include "simulate/term.h"

#include <string.h>

static bool read_plan(const Call *call, SchoolPlan *plan, Error *error) {
    *plan = (SchoolPlan){.students = 300, .answers = 100, .questions = 200, .concepts = 10};
    plan->seed = 1;
    return call_integer(call, "students", 1, 100000000, &plan->students, error) &&
           call_integer(call, "answers", 1, 1000000, &plan->answers, error) &&
           call_integer(call, "questions", 1, 10000000, &plan->questions, error) &&
           call_integer(call, "concepts", 1, 100000, &plan->concepts, error) &&
           call_integer(call, "seed", 0, INT_MAX, &plan->seed, error);
}

static bool write_term(const Call *call, const SchoolPlan *school, FILE *out, FILE *truth,
                       Error *error) {
    TermPlan plan = {school->students, CLASS_SIZE, 0, 12, school->concepts, school->seed};
    if (call_flag(call, "answers"))
        return error_usage(error, _("with --tests, --questions sets the length of each test; leave "
                                    "out --answers"));
    Arena arena = {0};
    SchoolTerm term;
    Table marks = {0}, mastery = {0};
    bool ok = call_integer(call, "tests", 1, 1000, &plan.tests, error) &&
              call_integer(call, "questions", 1, 1000, &plan.questions, error) &&
              term_create(&plan, &arena, &term, error);
    if (ok) {
        table_output(&marks, out, TABLE_CSV);
        term_list_marks(&term, &(TermNames){0}, &marks);
    }
    if (ok && truth) {
        table_output(&mastery, truth, TABLE_CSV);
        term_list_truth(&term, &mastery);
    }
    ok = ok && table_finish(&marks, error) && table_finish(&mastery, error);
    table_free(&marks);
    table_free(&mastery);
    arena_free(&arena);
    return ok;
}

static bool run(Call *call, Error *error) {
    SchoolPlan plan;
    if (!read_plan(call, &plan, error))
        return false;
    const char *path = call_text(call, "truth", NULL);
    if (path && call_flag(call, "read-only"))
        return error_usage(error, _("--read-only writes no files; leave out --truth"));
    if (path && !strcmp(path, call_text(call, "output", "-")))
        return error_usage(error, _("--truth needs a file of its own"));
    FILE *out = call_output_ending(call, ".csv .txt", error);
    Outfile truth = {0};
    if (!out || (path && !outfile_open(&truth, path, call_flag(call, "force"), error)))
        return false;
    bool ok = call_flag(call, "tests")
                  ? write_term(call, &plan, out, truth.stream, error)
                  : school_write(&plan, out, truth.stream, cli_progress(), error);
    return path ? outfile_close(&truth, ok, error) : ok;
}

const Verb SIMULATE_VERB = {
    "simulate",
    "",
    N_("write the answers of a simulated school"),
    "simulate --students 300 --answers 100 --output school.csv --truth truth.csv",
    (const Option[]){
        {"students", "N", N_("how many students (300)")},
        {"answers", "N", N_("answers for each student (100)")},
        {"tests", "N", N_("write a term of N weekly tests instead of homework")},
        {"questions", "N", N_("how many questions (200), or how many in each test (12)")},
        {"concepts", "N", N_("how many concepts (10)")},
        {"seed", "N", N_("the same seed gives the same school (1)")},
        {"truth", "FILE", N_("also write each student's true mastery")},
        {"output", "FILE", N_("write to a file")},
        OPTION_FORCE,
        {0}},
    run,
};
