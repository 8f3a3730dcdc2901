/* Making, listing, renaming, redating and removing one test. */
#include "app/mark_sheet.h"
#include "cli/data/verbs.h"

static bool run_new(Call *call, Error *error) {
    TypedTest test = {call->operands[1],
                      call_text(call, "date", ""),
                      call_text(call, "count", ""),
                      call_text(call, "full-marks", ""),
                      call_text(call, "concepts", ""),
                      call_text(call, "keys", "")};
    EditResult done;
    return call_workspace(call, error) &&
           report_edit(edit_type_test(call->workspace, call->operands[0], &test, &done, error),
                       &done);
}

const Verb TEST_NEW_VERB = {
    "test new",
    "DATASET TEST",
    N_("make a test whose marks will be typed in"),
    "test new maths 'Week 2' --date 2026-09-14 --full-marks 2,3,5 --concepts ratio",
    (const Option[]){
        {"date", "DATE", N_("the assessment's date")},
        {"count", "N", N_("how many questions it has, if no list shows that")},
        {"full-marks", "LIST", N_("for each question, or one number for all (1)")},
        {"concepts", "LIST", N_("likewise; a question with several has ; between them")},
        {"keys", "LIST", N_("likewise the right options, such as A,C,B")},
        {0}},
    run_new,
};

static bool run_marks(Call *call, Error *error) {
    MarkSheet sheet = {0};
    Table *table = call_workspace(call, error) &&
                           mark_sheet_load(call->workspace, call->operands[0], call->operands[1],
                                           call_flag(call, "pseudonyms"), &sheet, error)
                       ? call_table(call, TABLE_TEXT, error)
                       : NULL;
    if (table)
        mark_sheet_table(&sheet, table);
    mark_sheet_free(&sheet);
    return table;
}

const Verb TEST_MARKS_VERB = {
    "test marks",
    "DATASET TEST",
    N_("list a test's marks, with a column for each question"),
    "test marks maths 'Week 1'",
    (const Option[]){OPTION_PSEUDONYMS, OPTIONS_TABLE, {0}},
    run_marks,
};

static bool run_rename(Call *call, Error *error) {
    return run_text_edit(call, edit_test_name, error);
}

const Verb TEST_RENAME_VERB = {
    "test rename",
    "DATASET TEST NAME",
    N_("rename a test"),
    "test rename maths 'Week 1' 'Ratio quiz'",
    NULL,
    run_rename,
};

static bool run_redate(Call *call, Error *error) {
    return run_text_edit(call, edit_test_date, error);
}

const Verb TEST_REDATE_VERB = {
    "test redate",
    "DATASET TEST DATE",
    N_("change a test's date"),
    "test redate maths 'Week 1' 2026-09-08",
    NULL,
    run_redate,
};

static bool run_remove(Call *call, Error *error) {
    EditResult done;
    return call_workspace(call, error) &&
           report_edit(edit_remove_test(call->workspace, call->operands[0], call->operands[1],
                                        &done, error),
                       &done);
}

const Verb TEST_REMOVE_VERB = {
    "test remove",
    "DATASET TEST",
    N_("remove a test and its marks; 'dataset undo' brings them back"),
    "test remove maths 'Week 1'",
    NULL,
    run_remove,
};
