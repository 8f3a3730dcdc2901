/* The verbs that write what a teacher hands out. */
#include "cli/insight/handouts.h"

#include <string.h>

bool cli_handout(View *view, HandoutKind kind, Error *error) {
    const Call *call = view->call;
    HandoutRequest request = {.kind = kind,
                              .class_name = view->class_name,
                              .student = view->student,
                              .ranks = call_flag(call, "ranks"),
                              .test = call_text(call, "test", NULL),
                              .bank = call_text(call, "bank", NULL),
                              .length = kind == HANDOUT_QUIZ ? USUAL_QUIZ : USUAL_PRACTICE,
                              .concepts = call_text(call, "concepts", NULL),
                              .title = call_text(call, "title", NULL),
                              .date = call_text(call, "date", NULL),
                              .sheet = call_text(call, "sheet", NULL)};
    const char *difficulty = call_text(call, "difficulty", QUIZ_DIFFICULTY_NAMES[QUIZ_USUAL]);
    while (strcmp(difficulty, QUIZ_DIFFICULTY_NAMES[request.difficulty]) != 0)
        if (++request.difficulty == QUIZ_DIFFICULTIES)
            return error_usage(error, _("--difficulty takes easy, usual or hard, not '%s'"),
                               difficulty);
    if (call_flag(call, "read-only"))
        return error_usage(error, _("--read-only writes no files; leave out --output"));
    Buffer note = {0};
    bool ok =
        call_integer(call, "length", 1, MOST_CHOSEN, &request.length, error) &&
        handouts_make(call->workspace, &view->insight, &request, call_text(call, "output", ""),
                      call_flag(call, "force"), &note, cli_progress(), error);
    if (ok && note.size)
        cli_note("%s", buffer_text(&note));
    buffer_free(&note);
    return ok;
}

static bool write_named(View *view, Error *error) {
    const Verb *verb = view->call->verb;
    return cli_handout(view,
                       verb == &HANDOUT_QUIZ_VERB       ? HANDOUT_QUIZ
                       : verb == &HANDOUT_PRACTICE_VERB ? HANDOUT_PRACTICE
                                                        : HANDOUT_MISTAKES,
                       error);
}

static bool run(Call *call, Error *error) {
    if (!call_flag(call, "output"))
        return error_usage(error, _("%s needs %s"), call->verb->name, "--output FILE.html");
    return view_run(call, call_text(call, "student", NULL), write_named, error);
}

// clang-format off
#define OPTIONS_HANDOUT {"output", "FILE", N_("the HTML file, to print from a browser")}, OPTION_FORCE, OPTION_CLASS
#define OPTION_STUDENT {"student", "ID", N_("only this student, by id or name")}
#define OPTION_BANK {"bank", "NAME", N_("take the questions from this bank alone")}
// clang-format on

const Verb HANDOUT_MISTAKES_VERB = {
    "handout mistakes",
    "DATASET",
    N_("write each student's book of wrong questions"),
    "handout mistakes grade5 --class 5A --output mistakes.html",
    (const Option[]){OPTIONS_HANDOUT, OPTION_STUDENT, {"test", "NAME", N_("only this test")}, {0}},
    run,
};

const Verb HANDOUT_PRACTICE_VERB = {
    "handout practice",
    "DATASET",
    N_("write each student's practice sheet, and the answer keys"),
    "handout practice grade5 --class 5A --output practice.html",
    (const Option[]){OPTIONS_HANDOUT,
                     OPTION_STUDENT,
                     OPTION_BANK,
                     {"length", "N", N_("questions on a sheet (6)")},
                     {0}},
    run,
};

const Verb HANDOUT_QUIZ_VERB = {
    "handout quiz",
    "DATASET",
    N_("write the next quiz, its key and a blank mark sheet"),
    "handout quiz grade5 --length 12 --output quiz.html",
    (const Option[]){
        OPTIONS_HANDOUT,
        OPTION_BANK,
        {"concepts", "NAMES", N_("separated by semicolons (default: the least certain)")},
        {"length", "N", N_("how many questions (10)")},
        {"difficulty", "WHAT", N_("easy, usual or hard, for this class (usual)")},
        {"title", "TEXT", N_("the quiz's name")},
        {"date", "DATE", N_("when it will be sat (a week from today)")},
        {"sheet", "FILE", N_("the mark sheet, .xlsx or .csv (beside the paper)")},
        {0}},
    run,
};
