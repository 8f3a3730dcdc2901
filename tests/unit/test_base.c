#include "base/names.h"
#include "base/numeric.h"
#include "base/outfile.h"
#include "base/pool.h"
#include "base/random.h"
#include "base/table.h"
#include "base/text.h"
#include "tests/unit/testing.h"

#include <stdlib.h>
#include <unistd.h>

TEST(names_keep_their_numbers_while_growing) {
    Names names = {0};
    char text[16];
    for (int i = 0; i < 10000; i++) {
        snprintf(text, sizeof text, "%03d", i % 5000);
        assert_int_equal(names_add(&names, text), i % 5000);
    }
    assert_int_equal(names_find(&names, "007"), 7);
    assert_int_equal(names_find(&names, "7"), -1);
    names_free(&names);
}

TEST(numbers_are_written_as_printf_writes_them) {
    static const double EDGES[] = {0, -0.0, 0.5, 1.5, 0.125, 1.005, -1e-9, 0.99995, 1e15, -1e300};
    Random random = random_seeded(1, 0);
    Buffer ours = {0};
    char theirs[400];
    for (int i = 0; i < 20000; i++) {
        int decimals = i % 8, edge = i / 8;
        int64_t whole = i ? (int64_t)(random_normal(&random) * pow(10, i % 18)) : INT64_MIN;
        double near_tie = ((double)whole + 0.5) / pow(10, decimals);
        double real = edge < COUNT_OF(EDGES) ? EDGES[edge]
                      : edge % 2             ? near_tie
                                             : random_normal(&random);
        buffer_truncate(&ours, 0);
        text_add_integer(&ours, whole, decimals + 1);
        text_add_fixed(&ours, real, decimals);
        snprintf(theirs, sizeof theirs, "%.*lld%.*f", decimals + 1, (long long)whole, decimals,
                 real);
        assert_string_equal(ours.bytes, theirs);
    }
    buffer_free(&ours);
}

TEST(a_reset_arena_serves_the_same_step_from_one_block) {
    Arena arena = {0};
    for (int i = 0; i < 5; i++)
        assert_int_equal((uintptr_t)arena_reserve(&arena, 50000, 4) % 64, 0);
    arena_reset(&arena);
    const void *block = arena.blocks;
    for (int i = 0; i < 5; i++)
        arena_reserve(&arena, 50000, 4);
    assert_ptr_equal(arena.blocks, block);
    assert_null(arena_alloc(&arena, SIZE_MAX, 2));
    assert_true(arena.failed);
    arena_free(&arena);
}

TEST(fast_functions_match_libm) {
    for (int i = -7900; i < 7900; i++) {
        float x = (float)i / 100;
        assert_near(fast_exp(x) / exp((double)x), 1, 4e-7);
        assert_near(fast_tanh(x), tanh((double)x), 4e-7);
    }
    assert_true(isnan(sigmoid(NAN)));
}

TEST(normal_draws_have_unit_variance) {
    Random random = random_seeded(1, 2);
    double sum = 0, squares = 0;
    for (int i = 0; i < 100000; i++) {
        double x = random_normal(&random);
        sum += x;
        squares += x * x;
    }
    assert_near(sum / 100000, 0, 0.01);
    assert_near(squares / 100000, 1, 0.02);
}

static void count_turn(void *context, int worker, int workers) {
    ((int *)context)[worker] += workers;
}

TEST(every_worker_runs_every_task) {
    Error error;
    Pool *pool = pool_create(3, &error);
    int turns[3] = {0};
    for (int i = 0; i < 100; i++)
        pool_run(pool, count_turn, turns);
    pool_free(pool);
    assert_memory_equal(turns, ((int[]){300, 300, 300}), sizeof turns);
}

TEST(text_is_measured_in_cells_and_cannot_steer) {
    assert_int_equal(text_width("王a\033"), 4);
    Buffer out = {0};
    text_add_visible(&out, "a\033[2J\xc2\x9b\xff\n");
    assert_string_equal(out.bytes, "a?[2J?\xef\xbf\xbd ");
    assert_false(text_is_utf8("\xe7\x8e", 2));
    assert_string_equal(text_unguarded("''=1"), "'=1");
    assert_string_equal(text_unguarded("'twas"), "'twas");
    buffer_free(&out);
}

static void assert_prints(TableFormat format, const char *expected) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    Table table = {0};
    Error error;
    table_output(&table, out, format);
    table_columns(&table, (Column[]){{"who", 0}, {"p", 2}}, 2);
    table_text(&table, "王小雨");
    table_real(&table, -0.126);
    table_text(&table, "=a_\",|");
    table_real(&table, NAN);
    assert_ok(table_finish(&table, &error), &error);
    fclose(out);
    assert_string_equal(text, expected);
    table_free(&table);
    free(text);
}

TEST(tables_keep_text_as_text_in_every_format) {
    assert_prints(TABLE_TEXT, "who         p\n王小雨  -0.13\n=a_\",|       \n");
    assert_prints(TABLE_CSV, "who,p\n王小雨,-0.13\n\"'=a_\"\",|\",\n");
    assert_prints(TABLE_JSON,
                  "{\"who\":\"王小雨\",\"p\":-0.13}\n{\"who\":\"=a_\\\",|\",\"p\":null}\n");
    assert_prints(TABLE_MARKDOWN,
                  "| who | p |\n|---|--:|\n| 王小雨 | -0.13 |\n| =a\\_\",\\| |  |\n");
    assert_prints(TABLE_LATEX, "\\begin{tabular}{lr}\n\\hline\nwho & p \\\\\n\\hline\n"
                               "王小雨 & -0.13 \\\\\n=a\\_\",\\texttt{\\char124} &  \\\\\n"
                               "\\hline\n\\end{tabular}\n");
}

TEST(an_outfile_appears_whole_and_replaces_only_when_told) {
    const char *path = scratch_path("out.csv");
    Outfile file;
    Error error;
    assert_ok(outfile_open(&file, path, false, &error), &error);
    assert_false(outfile_close(&file, false, &error));
    assert_int_not_equal(access(path, F_OK), 0);
    assert_ok(outfile_open(&file, path, false, &error) && outfile_close(&file, true, &error),
              &error);
    assert_false(outfile_open(&file, path, false, &error));
    assert_contains(error.message, "already exists");
    assert_ok(outfile_open(&file, path, true, &error) && outfile_close(&file, true, &error),
              &error);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_keep_their_numbers_while_growing),
        cmocka_unit_test(numbers_are_written_as_printf_writes_them),
        cmocka_unit_test(a_reset_arena_serves_the_same_step_from_one_block),
        cmocka_unit_test(fast_functions_match_libm),
        cmocka_unit_test(normal_draws_have_unit_variance),
        cmocka_unit_test(every_worker_runs_every_task),
        cmocka_unit_test(text_is_measured_in_cells_and_cannot_steer),
        cmocka_unit_test(tables_keep_text_as_text_in_every_format),
        cmocka_unit_test(an_outfile_appears_whole_and_replaces_only_when_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
