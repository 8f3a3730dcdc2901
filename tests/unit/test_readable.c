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

TEST(fractions_and_powers_are_marked_for_print) {
    static const char *const CASES[][2] = {
        {"3/4 + 12/5.", "\0013\0054\6 + \00112\0055\6."},
        {"2024/9/18, 1.5/3, 60 km/h", "2024/9/18, 1.5/3, 60 km/h"},
        {"x^2, 10^-3, 2^(n+1), ^", "x\0022\6, 10\2-3\6, 2\2n+1\6, ^"},
        {"$2\\frac{a+1}{x^{2}}$", "2\1a+1\5x\0022\6\6"},
        {"$\\sqrt{x_1+1}$, $0.\\dot{3}$, $30^\\circ$", "√\4x\0031\6+1\6, 0.3\u0307, 30°"},
        {"$\\begin{cases}x=1\\\\y=2\\end{cases}$", "{ x=1; y=2 }"},
        {"forged\1", "forged "},
    };
    Buffer out = {0};
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        buffer_truncate(&out, 0);
        readable_add_marked(&out, CASES[i][0]);
        assert_string_equal(buffer_text(&out), CASES[i][1]);
    }
    buffer_free(&out);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(latex_is_written_out),
                                       cmocka_unit_test(other_text_stays),
                                       cmocka_unit_test(fractions_and_powers_are_marked_for_print)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
