/* The heat map as a table or a workbook, and the printable reports. */
#include "base/numeric.h"
#include "cli/insight/handouts.h"
#include "insight/report/report.h"

#include <string.h>
#include <strings.h>

static bool output_is_workbook(const Call *call) {
    const char *extension = strrchr(call_text(call, "output", ""), '.');
    return extension && !strcasecmp(extension, ".xlsx");
}

static bool write_workbook(View *view, Error *error) {
    ClassMastery mastery;
    if (view->student >= 0)
        return error_usage(error, _("a workbook holds a whole class; leave out --student"));
    return call_output(view->call, error) &&
           mastery_of_class(&view->insight, view->class_name, &view->arena, &mastery,
                            cli_progress(), error) &&
           report_workbook(&mastery, view->class_name, view->call->outfile.draft, cli_progress(),
                           error);
}

/* Some students at a time, so that memory does not grow with the table. */
static bool show_mastery(View *view, Error *error) {
    enum { MOST_BATCHES = 64, SMALLEST_BATCH = 4096 };
    if (output_is_workbook(view->call))
        return write_workbook(view, error);
    int *students, count, done = 0;
    if (!class_members(&view->log, view->class_name, &view->arena, &students, &count, error) ||
        !view_output(view, TABLE_CSV, error))
        return false;
    Arena arena = {0};
    bool ok = true;
    progress_begin(cli_progress(), _("Measuring mastery"), count);
    do {
        ClassMastery mastery;
        int batch = MIN(count - done, MAX(SMALLEST_BATCH, count / MOST_BATCHES));
        arena_reset(&arena);
        ok = mastery_of_students(&view->insight, students + done, batch, &arena, &mastery, NULL,
                                 error) &&
             progress_update(cli_progress(), done + batch, error);
        if (view->table->to_terminal)
            cli_progress_erase();
        if (ok)
            tables_mastery(view->table, &mastery, students + done, batch);
        done += batch;
    } while (ok && done < count);
    cli_progress_erase();
    arena_free(&arena);
    return ok;
}

static bool write_report(View *view, Error *error) {
    if (call_flag(view->call, "each-student"))
        return cli_handout(view, HANDOUT_REPORTS, error);
    if (output_is_workbook(view->call))
        return write_workbook(view, error);
    FILE *out = call_output_ending(view->call, ".html .htm .xlsx", error);
    return out && (view->student >= 0 ? report_student(&view->insight, view->student, out, error)
                                      : report_class(&view->insight, view->class_name, out,
                                                     cli_progress(), error));
}

static bool mastery(Call *call, Error *error) {
    return view_run(call, NULL, show_mastery, error);
}

static bool report(Call *call, Error *error) {
    if (!call_flag(call, "output"))
        return error_usage(error, _("report needs --output FILE.html"));
    if (call_flag(call, "ranks") && !call_flag(call, "each-student"))
        return error_usage(error, _("%s needs %s"), "--ranks", "--each-student");
    return view_run(call, call_text(call, "student", NULL), write_report, error);
}

const Verb MASTERY_VERB = {
    "mastery",
    "DATASET",
    N_("print each student's mastery of each concept, or save it as .xlsx"),
    "mastery grade5 --output mastery.xlsx",
    (const Option[]){OPTION_CLASS, OPTION_PSEUDONYMS, OPTIONS_VIEW, {0}},
    mastery,
};

const Verb REPORT_VERB = {
    "report",
    "DATASET",
    N_("write a printable page about a class or a student"),
    "report grade5 --output class.html",
    (const Option[]){
        {"output", "FILE", N_("the HTML page, or an .xlsx workbook of mastery")},
        OPTION_FORCE,
        OPTION_CLASS,
        {"student", "ID", N_("report on one student, by id or name")},
        {"each-student", NULL, N_("write a page for each student's parents, in one file")},
        {"ranks", NULL, N_("put the rank in class on those pages")},
        OPTION_PSEUDONYMS,
        OPTION_DATASET,
        {0}},
    report,
};
