#include "tests/unit/testing.h"
#include "text/readable.h"

static void check(const char *const (*cases)[2], int count) {
    Buffer out = {0};
    for (int i = 0; i < count; i++)
        assert_string_equal(readable_text(&out, cases[i][0]), cases[i][cases[i][1] != NULL]);
    buffer_free(&out);
}

TEST(latex_is_written_out) {
    static const char *const CASES[][2] = {
        {"相距$$120$$千米", "相距120千米"},
        {"$1\\frac{1}{2}$ hours", "1 1/2 hours"},
        {"\\dfrac{a+1}{2\\times b}", "(a+1)/(2×b)"},
        {"$\\frac12+\\frac{\\frac{1}{2}}{3}$", "1/2+(1/2)/3"},
        {"\\(x^{2}+2^{n-1}\\) {set}", "x^2+2^(n-1) {set}"},
        {"$$30^{\\circ}$$, $$20\\%$$, $\\sqrt{x+1}$", "30°, 20%, √(x+1)"},
        {"$$5\\text{cm}\\left( 3 \\right)$$ costs \\$2", "5cm( 3 ) costs $2"},
        {"$$\\log_2 8$$", "\\log_2 8"},
        {"$$\\frac{1$$", "/{1"},
    };
    check(CASES, COUNT_OF(CASES));
}

TEST(other_text_stays) {
    static const char *const CASES[][2] = {
        {"Tom has $5 and Ann has $6."}, {"$5,$6"}, {"C:\\marks {1, 2}"}, {"$$"}, {"\\"},
    };
    check(CASES, COUNT_OF(CASES));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(latex_is_written_out),
                                       cmocka_unit_test(other_text_stays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
