#include "store/query.h"
#include "store/schema.h"
#include "tests/unit/testing.h"

#include <sys/stat.h>

static Workspace *open_again(const Workspace *workspace, bool read_only) {
    Error error;
    Workspace *other = workspace_open(workspace->path, read_only, &error);
    assert_ok(other, &error);
    return other;
}

TEST(a_new_workspace_is_private) {
    Workspace *workspace = scratch_workspace();
    struct stat status;
    assert_int_equal(stat(workspace->path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    workspace_close(workspace);
}

TEST(other_files_and_newer_formats_are_refused) {
    Error error;
    assert_null(workspace_open(scratch_file("notes.txt", "student,question\n"), false, &error));
    assert_contains(error.message, "not a ktlab workspace");
    Workspace *workspace = scratch_workspace();
    assert_ok(query_script(workspace, "PRAGMA user_version = 99", &error), &error);
    assert_null(workspace_open(workspace->path, false, &error));
    assert_contains(error.message, "newer ktlab");
    workspace_close(workspace);
}

static int64_t number_of(Workspace *workspace, const char *sql) {
    Error error;
    int64_t number = -1;
    assert_ok(query_integer(workspace, &number, &error, sql, ""), &error);
    return number;
}

static const Migration FUTURE[] = {
    {2, .script = "CREATE TABLE never_run (x)"},
    {3, .script = "CREATE TABLE copied AS SELECT key FROM pseudonym_key"},
    {4, .script = "ALTER TABLE copied ADD COLUMN later DEFAULT 7"},
    {5, .script = "DROP TABLE missing"},
};

TEST(a_migration_runs_the_later_steps_in_order) {
    Error error;
    Workspace *workspace = scratch_workspace();
    assert_ok(schema_migrate(workspace, FUTURE, 3, &error), &error);
    assert_int_equal(number_of(workspace, "PRAGMA user_version"), 4);
    assert_int_equal(number_of(workspace, "SELECT later FROM copied NATURAL JOIN pseudonym_key"),
                     7);
    assert_false(query_script(workspace, "SELECT * FROM never_run", &error));
    workspace_close(workspace);
}

TEST(a_migration_that_fails_changes_nothing) {
    Error error;
    Workspace *workspace = scratch_workspace();
    assert_false(schema_migrate(workspace, FUTURE, 4, &error));
    assert_contains(error.message, "missing");
    assert_int_equal(number_of(workspace, "PRAGMA user_version"), 2);
    assert_false(query_script(workspace, "SELECT * FROM copied", &error));
    workspace_close(workspace);
}

TEST(an_open_workspace_stops_writing_once_another_program_migrates_it) {
    Error error;
    Workspace *older = scratch_workspace(), *newer = open_again(older, false);
    assert_ok(schema_migrate(newer, FUTURE, 2, &error), &error);
    assert_false(workspace_begin(older, &error));
    assert_contains(error.message, "newer ktlab");
    assert_ok(query_script(newer, "BEGIN IMMEDIATE; COMMIT", &error), &error);
    workspace_close(older);
    workspace_close(newer);
}

TEST(the_outermost_transaction_decides) {
    Error error;
    Workspace *workspace = scratch_workspace();
    assert_ok(workspace_begin(workspace, &error) && workspace_begin(workspace, &error), &error);
    assert_true(
        workspace_end(workspace, query_script(workspace, "CREATE TABLE t(x)", &error), &error));
    assert_false(workspace_end(workspace, false, &error));
    assert_false(query_script(workspace, "SELECT * FROM t", &error));
    workspace_close(workspace);
}

TEST(read_only_refuses_to_write) {
    Error error;
    Workspace *workspace = scratch_workspace(), *reader = open_again(workspace, true);
    assert_false(workspace_begin(reader, &error));
    assert_contains(error.message, "read-only");
    workspace_close(reader);
    workspace_close(workspace);
}

TEST(a_claim_ends_with_its_connection) {
    Workspace *first = scratch_workspace(), *second = open_again(first, false);
    assert_true(workspace_claim(first, CLAIM_RUN, 7));
    assert_true(workspace_claimed_elsewhere(second, CLAIM_RUN, 7));
    assert_false(workspace_claimed_elsewhere(second, CLAIM_DATASET, 7));
    assert_false(workspace_claim(second, CLAIM_RUN, 7));
    workspace_close(first);
    assert_true(workspace_claim(second, CLAIM_RUN, 7));
    workspace_close(second);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_workspace_is_private),
        cmocka_unit_test(other_files_and_newer_formats_are_refused),
        cmocka_unit_test(a_migration_runs_the_later_steps_in_order),
        cmocka_unit_test(a_migration_that_fails_changes_nothing),
        cmocka_unit_test(an_open_workspace_stops_writing_once_another_program_migrates_it),
        cmocka_unit_test(the_outermost_transaction_decides),
        cmocka_unit_test(read_only_refuses_to_write),
        cmocka_unit_test(a_claim_ends_with_its_connection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
