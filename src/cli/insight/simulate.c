#include "cli/verb.h"
#include "simulate/school.h"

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

static bool run(Call *call, Error *error) {
    SchoolPlan plan;
    if (!read_plan(call, &plan, error))
        return false;
    const char *path = call_text(call, "truth", NULL);
    if (path && call_flag(call, "read-only"))
        return error_usage(error, _("--read-only writes no files; leave out --truth"));
    if (path && !strcmp(path, call_text(call, "output", "-")))
        return error_usage(error, _("--truth needs a file of its own"));
    FILE *out = call_output(call, error);
    Outfile truth = {0};
    if (!out || (path && !outfile_open(&truth, path, call_flag(call, "force"), error)))
        return false;
    bool ok = school_write(&plan, out, truth.stream, cli_progress(), error);
    return path ? outfile_close(&truth, ok, error) : ok;
}

const Verb SIMULATE_VERB = {
    "simulate",
    "",
    N_("write the answers of a simulated school"),
    "simulate --students 300 --answers 100 --output school.csv --truth truth.csv",
    (const Option[]){{"students", "N", N_("how many students (300)")},
                     {"answers", "N", N_("answers for each student (100)")},
                     {"questions", "N", N_("how many questions (200)")},
                     {"concepts", "N", N_("how many concepts (10)")},
                     {"seed", "N", N_("the same seed gives the same school (1)")},
                     {"truth", "FILE", N_("also write each student's true mastery")},
                     {"output", "FILE", N_("write to a file")},
                     OPTION_FORCE,
                     {0}},
    run,
};
