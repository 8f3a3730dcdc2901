/* Responses by column, appending one at a time, and reading a student or an earlier revision. */
#include "app/edits.h"
#include "base/random.h"
#include "store/append.h"
#include "store/log_load.h"
#include "store/query.h"
#include "store/response_blocks.h"
#include "store/staging.h"
#include "tests/unit/testing.h"

#include <stdio.h>

/* Row n has each field or lacks it, by the bits of n. */
static Response sample(int n) {
    Response response = RESPONSE_NONE;
    response.question = n % 5;
    response.correct = n % 3 == 0;
    for (int field = 0; field < RESPONSE_FIELD_COUNT; field++)
        if (n >> field & 1)
            response_set(&response, field, field == RESPONSE_FIELD_time ? n : 1 + n % 2 * 0.25);
    return response;
}

static Responses samples(int first, int count, Arena *arena) {
    Responses all = {0};
    size_t room = 0;
    for (int n = first; n < first + count; n++) {
        Response response = sample(n);
        assert_true(responses_append(&all, &room, &response, arena));
    }
    return all;
}

static void assert_row(const Responses *responses, size_t row, int n) {
    Response found = responses_row(responses, row), wanted = sample(n);
    assert_true(response_equal(&found, &wanted));
    assert_int_equal(found.question, wanted.question);
}

TEST(every_field_survives_a_slice_a_gather_and_an_append) {
    Arena arena = {0};
    int count = 1 << RESPONSE_FIELD_COUNT;
    Responses all = samples(0, count, &arena), slice = responses_slice(&all, 100, 9);
    Responses picked = responses_gather(&all, (size_t[]){count - 1, 0, 77}, 3, &arena);
    for (int n = 0; n < count; n++)
        assert_row(&all, n, n);
    assert_row(&picked, 0, count - 1);
    assert_row(&picked, 2, 77);

    size_t room = 0;
    Response added = sample(3);
    assert_true(responses_append(&slice, &room, &added, &arena));
    assert_row(&slice, 8, 108);
    assert_row(&slice, 9, 3);
    assert_row(&all, 109, 109);
    arena_free(&arena);
}

TEST(the_hash_sees_every_field_but_not_an_empty_column) {
    Arena arena = {0};
    Responses all = samples(0, 1 << RESPONSE_FIELD_COUNT, &arena), bare = samples(0, 1, &arena);
    Responses first = responses_slice(&all, 0, 1);
    assert_null(bare.duration);
    assert_int_equal(responses_hash(&first, 1), responses_hash(&bare, 1));
    for (int field = 0; field < RESPONSE_FIELD_COUNT; field++) {
        Response changed = sample(0);
        Responses one = {0};
        response_set(&changed, field, 1);
        assert_true(responses_append(&one, &(size_t){0}, &changed, &arena));
        assert_int_not_equal(responses_hash(&one, 1), responses_hash(&bare, 1));
    }
    arena_free(&arena);
}

enum { STUDENTS = 7, IMPORTED = 2 * BLOCK_RESPONSES + 50 };

static const char *const IDS[STUDENTS] = {"a", "b", "c", "d", "e", "f", "g"};

/* The students take turns at random, so the index has runs of every length. */
static int64_t import_samples(Workspace *workspace) {
    Error error;
    Catalog catalog = {0};
    MergeReport report = {0};
    Dataset dataset;
    Random random = random_seeded(1, 0);
    Staging *staging = staging_open(workspace, "d", false, &(double){0}, &catalog, NULL, &error);
    assert_ok(staging && staging_begin_part(staging, &error), &error);
    for (int i = 0; i < STUDENTS; i++) {
        catalog_student(&catalog, IDS[i]);
        catalog_question(&catalog, IDS[i]);
        catalog_choice(&catalog, IDS[i]);
    }
    for (int n = 0, student = 0; n < IMPORTED; n++) {
        Response response = sample(n);
        response.student = student =
            random_below(&random, 2) ? student : random_below(&random, STUDENTS);
        response.duration += n % 11 ? 0 : 0.1; /* which no float holds */
        assert_ok(staging_add(staging, &response, &error), &error);
    }
    assert_ok(staging_end_part(staging, &(StagedPart){.file = "f"}, &error) &&
                  staging_merge(staging, NULL, &report, &error) &&
                  staging_publish(staging, "", &catalog.storage, &dataset, &error),
              &error);
    staging_close(staging);
    merge_report_free(&report);
    catalog_free(&catalog);
    return dataset.id;
}

static uint64_t hash_at(Workspace *workspace, int64_t revision, int *students, int *questions) {
    Error error;
    Log log;
    assert_ok(log_load_at(workspace, "d", revision, &log, NULL, &error), &error);
    uint64_t hash = responses_hash(&log.all, 0);
    *students = log.students.count;
    *questions = log.questions.count;
    log_free(&log);
    return hash;
}

static bool check_sample(void *context, const Response *response, Error *error) {
    int n = (*(int *)context)++;
    Response wanted = sample(n);
    wanted.duration += n % 11 ? 0 : 0.1;
    return response_equal(response, &wanted) || error_set(error, "row %d differs", n);
}

TEST(every_field_is_stored_and_packed_exactly) {
    Error error;
    Workspace *workspace = scratch_workspace();
    int64_t dataset = import_samples(workspace);
    for (int packed = 1; packed >= 0; packed--) {
        int count = 0;
        if (packed) /* so that only the blocks can give their rows */
            assert_ok(query_script(workspace,
                                   "BEGIN; DROP TRIGGER response_deleted;"
                                   " DELETE FROM responses WHERE id & 65535 <= 8192",
                                   &error),
                      &error);
        else
            assert_ok(query_script(workspace, "ROLLBACK; DELETE FROM response_blocks", &error),
                      &error);
        assert_ok(responses_scan(workspace, dataset, check_sample, &count, NULL, &error), &error);
        assert_int_equal(count, IMPORTED);
    }
    workspace_close(workspace);
}

static void append(Workspace *workspace, int64_t dataset, const char *student,
                   const char *question) {
    Error error;
    NewAnswer answer = {student,         question,
                        .concepts = IDS, .concept_count = 2,
                        .choice = "new", .response = sample(255)};
    assert_ok(append_answers(workspace, dataset, &answer, 1, &error), &error);
}

TEST(one_student_reads_as_in_the_whole_log) {
    Error error;
    Workspace *workspace = scratch_workspace();
    int64_t dataset = import_samples(workspace);
    append(workspace, dataset, "c", "a");
    append(workspace, dataset, "newcomer", "unseen");
    Log whole, alone;
    Arena arena = {0};
    assert_ok(log_load(workspace, "d", &whole, NULL, &error), &error);
    assert_int_equal(whole.responses, IMPORTED + 2);
    for (int s = 0; s < whole.students.count; s++) {
        Responses wanted = log_history(&whole, s), read;
        assert_ok(
            log_load_student(workspace, "d", whole.students.text[s], &alone, &error) &&
                log_read_student(workspace, &whole, whole.students.text[s], &arena, &read, &error),
            &error);
        assert_int_equal(responses_hash(&alone.all, 0), responses_hash(&wanted, 0));
        assert_int_equal(responses_hash(&read, 0), responses_hash(&wanted, 0));
        log_free(&alone);
    }
    arena_free(&arena);
    log_free(&whole);
    workspace_close(workspace);
}

TEST(an_earlier_revision_loads_until_something_is_rewritten) {
    Error error;
    EditResult done;
    Workspace *workspace = scratch_workspace();
    int64_t dataset = import_samples(workspace);
    int students, questions;
    uint64_t first = hash_at(workspace, 0, &students, &questions);
    append(workspace, dataset, "c", "a");
    uint64_t second = hash_at(workspace, 0, &students, &questions);
    append(workspace, dataset, "newcomer", "unseen");
    assert_int_not_equal(first, second);
    assert_int_equal(hash_at(workspace, 1, &students, &questions), first);
    assert_int_equal(hash_at(workspace, 2, &students, &questions), second);
    assert_true(students == STUDENTS && questions == STUDENTS);

    assert_ok(edit_undo(workspace, "d", 0, &done, &error), &error); /* both answers */
    assert_int_equal(hash_at(workspace, 0, &students, &questions), first);
    assert_true(students == STUDENTS && questions == STUDENTS);
    Log log;
    assert_false(log_load_at(workspace, "d", 2, &log, NULL, &error));
    assert_contains(error.message, "changed since");
    workspace_close(workspace);
}

static void sit(Workspace *workspace, const char *test, const char *ids) {
    Error error;
    EditResult done;
    char question[32];
    snprintf(question, sizeof question, "%s / Q1", test);
    assert_ok(
        edit_type_test(workspace, "d", &(TypedTest){test, test, .questions = "1"}, &done, &error),
        &error);
    for (; *ids; ids++) {
        MarkEdit mark = {*ids - '1', question, .mark = "1"};
        assert_ok(edit_mark(workspace, "d", &mark, NULL, &done, &error), &error);
    }
}

TEST(absences_follow_the_roll_and_the_class_of_the_day) {
    Error error;
    EditResult done;
    Workspace *workspace = scratch_workspace();
    sit(workspace, "2026-09-01", "");
    assert_ok(edit_add_students(workspace, "d", "1,2,3,4,5", "A", &done, &error) &&
                  edit_add_students(workspace, "d", "6,7,8", "B", &done, &error),
              &error);
    sit(workspace, "2026-09-07", "123467"); /* 5 has not joined yet */
    sit(workspace, "2026-09-14", "1235");   /* B has no test */
    sit(workspace, "2026-09-15", "4");      /* a make-up */
    sit(workspace, "2026-09-21", "1245");
    assert_ok(edit_class(workspace, "d", 2, "B", "2026-09-20", &done, &error) &&
                  edit_absence(workspace, "d", "2026-09-07", 7, &done, &error),
              &error);
    Log log;
    assert_ok(log_load(workspace, "d", &log, NULL, &error), &error);
    assert_int_equal(log.absence_count, 2);
    assert_true(log.absences[0].assessment == 1 && log.absences[0].student == -1);
    assert_string_equal(log.absences[0].id, "8");
    assert_int_equal(log.absences[1].assessment, 2);
    assert_string_equal(log.absences[1].id, "4");
    assert_string_equal(log_class_at(&log, 2, log.assessments[3].time), "A");
    assert_string_equal(log_class_at(&log, 2, log.assessments[4].time), "B");
    log_free(&log);
    workspace_close(workspace);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_survives_a_slice_a_gather_and_an_append),
        cmocka_unit_test(the_hash_sees_every_field_but_not_an_empty_column),
        cmocka_unit_test(every_field_is_stored_and_packed_exactly),
        cmocka_unit_test(one_student_reads_as_in_the_whole_log),
        cmocka_unit_test(an_earlier_revision_loads_until_something_is_rewritten),
        cmocka_unit_test(absences_follow_the_roll_and_the_class_of_the_day),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
