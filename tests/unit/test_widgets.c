/* The parts of the workbench that need no screen: key decoding, wrapping, sorting and filtering. */
#include "base/random.h"
#include "tests/unit/testing.h"
#include "ui/widgets/list.h"

#include <locale.h>
#include <math.h>
#include <string.h>

enum { MOST_KEYS = 16, ROWS = 3000 };

static int decode(KeyDecoder *decoder, const char *bytes, Key keys[static MOST_KEYS]) {
    int count = 0;
    for (; *bytes; bytes++)
        count += key_decode(decoder, (unsigned char)*bytes, keys + count);
    return count;
}

TEST(every_terminal_spells_keys_its_own_way) {
    static const struct {
        const char *bytes;
        int32_t code;
    } CASES[] = {{"\033[A", K_UP},     {"\033OA", K_UP},      {"\033[1;5C", K_RIGHT},
                 {"\033[1~", K_HOME},  {"\033[H", K_HOME},    {"\033OP", K_F(1)},
                 {"\033[[A", K_F(1)},  {"\033[21~", K_F(10)}, {"\n", K_ENTER},
                 {"\b", K_BACKSPACE},  {"王", 0x738B},        {"\033[<65;3;4M", K_WHEEL_DOWN},
                 {"\033[?1;2cx", 'x'}, {"\033[M !!", K_CLICK}};
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Key keys[MOST_KEYS];
        assert_int_equal(decode(&(KeyDecoder){0}, CASES[i].bytes, keys), 1);
        assert_int_equal(keys[0].code, CASES[i].code);
    }
}

TEST(a_paste_is_one_key_however_it_ends) {
    KeyDecoder decoder = {0};
    Key keys[MOST_KEYS];
    assert_int_equal(decode(&decoder, "\033[200~q\t\r\n\033[A王\033[201~x", keys), 2);
    assert_string_equal(keys[0].text, "q\t\n王");
    assert_int_equal(decode(&decoder, "\033[200~cut", keys), 0);
    assert_true(key_decode_timeout(&decoder, keys));
    assert_string_equal(keys[0].text, "cut");
    buffer_free(&decoder.paste);
}

TEST(lines_break_at_spaces_and_never_before_a_chinese_comma) {
    assert_string_equal(wrap_line("one two three", 9), "three");
    assert_string_equal(wrap_line("小明有，三个", 6), "有，三个");
    assert_int_equal(wrap_height("abcdefg", 3), 3);
}

static void name_of(void *context, int row, int column __attribute__((unused)), Buffer *out) {
    buffer_add_text(out, ((const char *const *)context)[row]);
}

TEST(names_sort_as_people_expect_and_filter_without_case) {
    const char *names[] = {"s10", "王", "S2", "a very long name 9", "a very long name 10", "s1"};
    List list = {0};
    list_set(&list, (ListSource){&(ListColumn){0}, 1, COUNT_OF(names), names, .text = name_of});
    list_sort(&list, 0, false);
    const int expected[] = {3, 4, 5, 2, 0, 1};
    for (int i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(list_row_at(&list, i), expected[i]);
    input_set(&list.filter, "S1");
    list_apply_filter(&list);
    assert_int_equal(list.count, 2);
    assert_int_equal(list_row(&list), 5);
    list_free(&list);
}

static double value_of(void *context, int row, int column __attribute__((unused))) {
    return ((const double *)context)[row];
}

TEST(numbers_sort_both_ways_with_the_missing_last) {
    static double values[ROWS];
    Random random = random_seeded(1, 0);
    for (int row = 0; row < ROWS; row++)
        values[row] = row % 10 ? 100 * random_normal(&random) : NAN;
    List list = {0};
    list_set(&list,
             (ListSource){&(ListColumn){.numeric = true}, 1, ROWS, values, .number = value_of});
    for (int descending = 0; descending < 2; descending++) {
        list_sort(&list, 0, descending);
        for (int i = 1; i < ROWS; i++) {
            double step = values[list_row_at(&list, i)] - values[list_row_at(&list, i - 1)];
            assert_true(i >= ROWS - ROWS / 10 ? isnan(step) : descending ? step < 0 : step > 0);
        }
    }
    list_free(&list);
}

int main(void) {
    setlocale(LC_CTYPE, "C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_terminal_spells_keys_its_own_way),
        cmocka_unit_test(a_paste_is_one_key_however_it_ends),
        cmocka_unit_test(lines_break_at_spaces_and_never_before_a_chinese_comma),
        cmocka_unit_test(names_sort_as_people_expect_and_filter_without_case),
        cmocka_unit_test(numbers_sort_both_ways_with_the_missing_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
