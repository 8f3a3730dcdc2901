/* Changing a dataset's marks, questions, concepts and students, and undoing that. */
#include "app/edits.h"
#include "cli/data/verbs.h"
#include "store/forgotten.h"

enum { MOST_ATTEMPTS = 100000 };

bool report_edit(bool ok, const EditResult *done) {
    if (ok)
        cli_note("%s", done->text);
    return ok;
}

bool run_text_edit(Call *call, TextEdit *edit, Error *error) {
    Workspace *workspace = call_workspace(call, error);
    EditResult done;
    return workspace && report_edit(edit(workspace, call->operands[0], call->operands[1],
                                         call->operands[2], &done, error),
                                    &done);
}

/* The student whom that operand names. */
static bool find_student(Call *call, int operand, int *student, Buffer *description, Error *error) {
    return call_workspace(call, error) &&
           edit_find_student(call->workspace, call->operands[0], call->operands[operand], false,
                             student, description, error);
}

static bool run_correct(Call *call, Error *error) {
    MarkEdit mark = {.question = call->operands[2], .mark = call->operands[3]};
    Buffer who = {0};
    EditResult done;
    bool ok = call_integer(call, "attempt", 1, MOST_ATTEMPTS, &mark.attempt, error) &&
              find_student(call, 1, &mark.student, &who, error) &&
              edit_mark(call->workspace, call->operands[0], &mark, NULL, &done, error);
    if (ok)
        cli_note("%s: %s", buffer_text(&who), done.text);
    buffer_free(&who);
    return ok;
}

const Verb DATASET_CORRECT_VERB = {
    "dataset correct",
    "DATASET STUDENT QUESTION MARK",
    N_("change or add one mark; 'absent' removes the response"),
    "dataset correct maths 007 'Week 1 / Q3' 4",
    (const Option[]){{"attempt", "N", N_("which of several responses, from 1")}, {0}},
    run_correct,
};

static bool run_concepts(Call *call, Error *error) {
    return run_text_edit(call, edit_concepts, error);
}

const Verb DATASET_CONCEPTS_VERB = {
    "dataset concepts",
    "DATASET QUESTION CONCEPTS",
    N_("replace a question's concepts"),
    "dataset concepts maths 'Week 1 / Q3' 'fractions;ratio'",
    NULL,
    run_concepts,
};

static bool run_key(Call *call, Error *error) {
    return run_text_edit(call, edit_key, error);
}

const Verb DATASET_KEY_VERB = {
    "dataset key",
    "DATASET QUESTION KEY",
    N_("fix a question's key, and mark it again"),
    "dataset key maths 'Week 1 / Q3' B",
    NULL,
    run_key,
};

static bool run_full_marks(Call *call, Error *error) {
    return run_text_edit(call, edit_full_marks, error);
}

const Verb DATASET_FULL_MARKS_VERB = {
    "dataset full-marks",
    "DATASET QUESTION MARKS",
    N_("fix a question's full marks, and mark it again"),
    "dataset full-marks maths 'Week 1 / Q3' 6",
    NULL,
    run_full_marks,
};

static bool run_wording(Call *call, Error *error) {
    return run_text_edit(call, edit_wording, error);
}

const Verb DATASET_WORDING_VERB = {
    "dataset wording",
    "DATASET QUESTION TEXT",
    N_("replace a question's wording"),
    "dataset wording maths 'Week 1 / Q3' 'Work out 3/4 of 20.'",
    NULL,
    run_wording,
};

static bool run_rename_concept(Call *call, Error *error) {
    return run_text_edit(call, edit_concept_name, error);
}

const Verb DATASET_RENAME_CONCEPT_VERB = {
    "dataset rename-concept",
    "DATASET CONCEPT NAME",
    N_("rename a concept, or merge it into another"),
    "dataset rename-concept maths fractoins fractions",
    NULL,
    run_rename_concept,
};

static bool run_strand(Call *call, Error *error) {
    return run_text_edit(call, edit_strand, error);
}

const Verb DATASET_STRAND_VERB = {
    "dataset strand",
    "DATASET CONCEPT STRAND",
    N_("put a concept in a strand"),
    "dataset strand maths fractions number",
    NULL,
    run_strand,
};

static bool run_add_students(Call *call, Error *error) {
    EditResult done;
    return call_workspace(call, error) &&
           report_edit(edit_add_students(call->workspace, call->operands[0], call->operands[1],
                                         call_text(call, "class", NULL), &done, error),
                       &done);
}

const Verb DATASET_ADD_STUDENTS_VERB = {
    "dataset add-students",
    "DATASET STUDENTS",
    N_("add students who have no marks yet"),
    "dataset add-students maths '31 Ann, 32 Bob' --class 5A",
    (const Option[]){{"class", "CLASS", N_("their class")}, {0}},
    run_add_students,
};

static bool run_merge_students(Call *call, Error *error) {
    int from, into;
    EditResult done;
    return find_student(call, 1, &from, NULL, error) && find_student(call, 2, &into, NULL, error) &&
           report_edit(
               edit_merge_students(call->workspace, call->operands[0], from, into, &done, error),
               &done);
}

const Verb DATASET_MERGE_STUDENTS_VERB = {
    "dataset merge-students",
    "DATASET STUDENT INTO",
    N_("merge two entries of one student into the second"),
    "dataset merge-students maths 7 007",
    NULL,
    run_merge_students,
};

static bool run_move(Call *call, Error *error) {
    int student;
    EditResult done;
    return find_student(call, 1, &student, NULL, error) &&
           report_edit(edit_class(call->workspace, call->operands[0], student, call->operands[2],
                                  call_text(call, "from", ""), &done, error),
                       &done);
}

const Verb DATASET_MOVE_VERB = {
    "dataset move",
    "DATASET STUDENT CLASS",
    N_("move a student to another class"),
    "dataset move maths 007 5B --from 2026-10-12",
    (const Option[]){
        {"from", "DATE", N_("the first day there; without it, they always were there")}, {0}},
    run_move,
};

static bool list_history(Call *call, const Dataset *dataset, Error *error) {
    static const Column COLUMNS[] = {{"time", 0}, {"kind", 0}, {"student", 0}, {"change", 0}};
    Arena arena = {0};
    PastChange *changes;
    int count = 0;
    Table *table = changes_list(call->workspace, dataset->id, -1, &arena, &changes, &count, error)
                       ? call_table(call, TABLE_TEXT, error)
                       : NULL;
    if (table)
        table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int i = 0; table && i < count; i++) {
        table_text(table, changes[i].created);
        table_text(table, changes[i].kind);
        table_text(table, *changes[i].student ? changes[i].student : NULL);
        table_text(table, changes[i].summary);
    }
    arena_free(&arena);
    return table;
}

static bool run_history(Call *call, Error *error) {
    return with_dataset(call, list_history, error);
}

const Verb DATASET_HISTORY_VERB = {
    "dataset history",
    "DATASET",
    N_("list the imports and edits that can be undone, newest first"),
    "dataset history maths",
    (const Option[]){OPTIONS_TABLE, {0}},
    run_history,
};

static bool undo(Call *call, const Dataset *dataset, Error *error) {
    EditResult done;
    int64_t change;
    return edit_undo_question(call->workspace, dataset->name, &change, &done, error) &&
           call_confirm(call, error, "%s", done.text) &&
           report_edit(edit_undo(call->workspace, dataset->name, change, &done, error), &done) &&
           datasets_sweep(call->workspace, cli_progress(), error);
}

static bool run_undo(Call *call, Error *error) {
    return with_dataset(call, undo, error);
}

const Verb DATASET_UNDO_VERB = {
    "dataset undo",
    "DATASET",
    N_("take back the latest import or edit"),
    "dataset undo maths",
    (const Option[]){OPTION_YES, {0}},
    run_undo,
};

static bool run_forget(Call *call, Error *error) {
    const char *dataset = call->operands[0];
    Buffer who = {0};
    Forgetting removed = {0};
    int student;
    bool ok =
        find_student(call, 1, &student, &who, error) &&
        call_confirm(call, error, _("Remove '%s' and all their responses from '%s' for good?"),
                     buffer_text(&who), dataset) &&
        forget_student(call->workspace, dataset, student, &removed, cli_progress(), error);
    buffer_free(&who);
    if (ok)
        cli_note(_("Responses removed: %lld. Backups and exports made earlier still hold them."),
                 (long long)removed.responses);
    if (ok && removed.runs)
        cli_note(_("Runs deleted, as they knew a test by a title with the student's name: %d"),
                 removed.runs);
    return ok;
}

const Verb DATASET_FORGET_VERB = {
    "dataset forget",
    "DATASET STUDENT",
    N_("remove one student's data entirely"),
    "dataset forget maths 007",
    (const Option[]){OPTION_YES, {0}},
    run_forget,
};

static bool readmit(Call *call, const Dataset *dataset, Error *error) {
    return forgotten_readmit(call->workspace, dataset->id, call->operands[1], error);
}

static bool run_readmit(Call *call, Error *error) {
    return with_dataset(call, readmit, error);
}

const Verb DATASET_READMIT_VERB = {
    "dataset readmit",
    "DATASET STUDENT",
    N_("let imports add a forgotten student again"),
    "dataset readmit maths 007",
    NULL,
    run_readmit,
};

static bool delete_dataset(Call *call, const Dataset *dataset, Error *error) {
    return call_confirm(call, error, _("Delete '%s' and its %lld responses?"), dataset->name,
                        (long long)dataset->responses) &&
           datasets_delete(call->workspace, dataset->name, cli_progress(), error);
}

static bool run_delete(Call *call, Error *error) {
    return with_dataset(call, delete_dataset, error);
}

const Verb DATASET_DELETE_VERB = {
    "dataset delete",
    "DATASET",
    N_("delete a dataset"),
    "dataset delete maths",
    (const Option[]){OPTION_YES, {0}},
    run_delete,
};
