#include "tag/examples.h"
#include "tag/loss.h"
#include "tag/tagger.h"
#include "testing.h"
#include "text/tokens.h"

#include <math.h>
#include <string.h>

static Question read_question(const char *text, Arena *arena) {
    Error error;
    Question question;
    assert_ok(question_read(text, arena, &question, &error), &error);
    return question;
}

static bool same_tokens(const char *one, const char *other) {
    Arena arena = {0};
    Tokens a = read_question(one, &arena).tokens, b = read_question(other, &arena).tokens;
    bool same = a.count == b.count;
    for (int i = 0; same && i < a.count; i++)
        same = a.at[i].id == b.at[i].id && a.at[i].value == b.at[i].value;
    arena_free(&arena);
    return same;
}

TEST(ways_of_writing_give_the_same_tokens) {
    static const char *const PAIRS[][2] = {
        {"长１２．５米，共多少？", "长12.5米,共多少?"},
        {"⼀⽴⽅⽶的⽔", "1立方米的水"},
        {"⻓⽅形的⻋位", "长方形的车位"},
        {"用去$$\\frac{3}{4}$$吨", "用去3/4吨"},
        {"用去\\frac 34吨", "用去四分之三吨"},
        {"用去(3/4)吨", "用去3/4吨"},
        {"长$2\\text{cm}$的线段", "长2厘米的线段"},
        {"面积是5m²的房间", "面积是5平方米的房间"},
        {"有三百零五人和一万二千元", "有305人和12000元"},
        {"长三点五米", "长3.5米"},
        {"增加了百分之二十", "增加了20%"},
        {"第3题 小明有5本书", "小明有5本书"},
        {"12. (5分)小明有5本书", "小明有5本书"},
        {"小 明有 1 2\n本 书", "小明有12本书"},
        {"<p>小明有5本书</p>", "小明有5本书"},
        {"还剩( )个。A.3 B.4 C.5 D.6", "还剩多少个。"},
        {"半径是3米，它的面积=多少", "半径是3米，它的面积是多少"},
        {"把20米的绳剪去4米，还剩米。", "把20米的绳剪去4米，还剩多少米。"},
        {"Tom has twenty-four PENS.", "tom has 24 pens."},
    };
    for (int i = 0; i < COUNT_OF(PAIRS); i++)
        if (!same_tokens(PAIRS[i][0], PAIRS[i][1]))
            fail_msg("'%s' differs from '%s'", PAIRS[i][0], PAIRS[i][1]);
}

TEST(what_only_looks_like_markup_is_kept) {
    assert_false(same_tokens("3.5米长的绳子", "5米长的绳子"));
    assert_false(same_tokens("3、4年级共有80人", "4年级共有80人"));
    assert_false(same_tokens("重5千克的米", "重5000克的米"));
    assert_false(same_tokens("一根绳子用去了4米", "一根绳子用去了4多少米"));
}

TEST(sub_questions_are_told_from_classes_and_conditions) {
    static const struct {
        const char *text;
        int parts;
    } CASES[] = {
        {"有12个梨。(1)吃了3个，还剩几个？(2)分给4人，每人几个？", 2},
        {"有12个梨。①还剩几个？②每人几个？③共几个？", 3},
        {"六(1)班有40人，六(2)班有42人，一共多少人？", 0},
        {"已知：(1)甲比乙高；(2)乙比丙高。谁最高？", 0},
    };
    Arena arena = {0};
    for (int i = 0; i < COUNT_OF(CASES); i++)
        assert_int_equal(read_question(CASES[i].text, &arena).part_count, CASES[i].parts);
    arena_free(&arena);
}

/* The published formulas, in double precision. */
static double expected_loss(TagLoss loss, double logit, bool truth) {
    static const double GAMMA_YES[] = {0, 2, 1}, GAMMA_NO[] = {0, 2, 4}, CLIP[] = {0, 0, 0.05};
    double p = 1 / (1 + exp(-logit)), shifted = fmax(p - CLIP[loss], 0);
    return truth ? -pow(1 - p, GAMMA_YES[loss]) * log(p)
                 : -pow(shifted, GAMMA_NO[loss]) * log(1 - shifted);
}

TEST(losses_and_slopes_match_the_formulas) {
    const double step = 1e-5;
    for (TagLoss loss = 0; loss < LOSS_KINDS; loss++) {
        for (signed char truth = 0; truth <= 1; truth++) {
            for (int i = -12; i <= 12; i++) {
                float logit = 0.5f * (float)i, slope;
                double rise = expected_loss(loss, logit + step, truth) -
                              expected_loss(loss, logit - step, truth);
                assert_near(tag_loss(loss, &logit, &truth, 1, &slope),
                            expected_loss(loss, logit, truth), 1e-4);
                assert_near(slope, rise / (2 * step), 1e-4);
            }
        }
    }
}

TEST(an_unknown_truth_costs_nothing_and_extremes_stay_finite) {
    const float logits[] = {3, -200, 200};
    const signed char truths[] = {TRUTH_UNKNOWN, TRUTH_YES, TRUTH_NO};
    float slopes[3];
    for (TagLoss loss = 0; loss < LOSS_KINDS; loss++) {
        assert_near(tag_loss(loss, logits, truths, 1, slopes), 0, 0);
        assert_true(isfinite(tag_loss(loss, logits, truths, 3, slopes)));
        assert_near(slopes[0], 0, 0);
        assert_near(slopes[1], -1, 1e-3);
        assert_true(slopes[2] >= 0 && slopes[2] <= 1.001f);
    }
}

TEST(a_partly_labelled_row_says_only_what_it_knows) {
    static const struct {
        const char *cells[TERM_KINDS], *term;
        Truth truth;
    } CASES[] = {
        {{"", "travel", ""}, "travel", TRUTH_YES},
        {{"", "travel", ""}, "work", TRUTH_NO},
        {{"", "travel", ""}, "awp", TRUTH_UNKNOWN},
        {{"", "travel", ""}, "decimal", TRUTH_UNKNOWN},
        {{"", "travel;?", ""}, "work", TRUTH_UNKNOWN},
        {{"", "travel;?", ""}, "basic", TRUTH_NO},
        {{"", "!age", ""}, "age", TRUTH_NO},
        {{"", "!age", ""}, "work", TRUTH_UNKNOWN},
        {{"", "-", ""}, "work", TRUTH_NO},
        {{"awp", "", "add_sub;?"}, "mul_div", TRUTH_NO},
        {{"awp", "", "add_sub;?"}, "one_step", TRUTH_UNKNOWN},
        {{"awp", "", ""}, "remainder", TRUTH_NO},
        {{"remainder", "", "-"}, "add_sub", TRUTH_UNKNOWN},
        {{"", "相遇问题", ""}, "travel", TRUTH_YES},
        {{"", "", "多位数与一位数的乘除混合运算"}, "multi_step", TRUTH_YES},
    };
    Error error;
    Taxonomy *taxonomy = taxonomy_load(NULL, &error);
    assert_ok(taxonomy, &error);
    Examples examples = {.taxonomy = taxonomy};
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        assert_ok(examples_add_named(&examples, NULL, "text", CASES[i].cells, &error), &error);
        int term = taxonomy_find(taxonomy, CASES[i].term);
        assert_int_equal(example_truth(taxonomy, &examples.rows.items[i], term), CASES[i].truth);
    }
    examples_free(&examples);
    taxonomy_free(taxonomy);
}

static void assert_terms(const Taxonomy *taxonomy, TermList list, const char *expected) {
    Buffer ids = {0};
    term_list_format(taxonomy, list, &ids);
    assert_string_equal(buffer_text(&ids), expected);
    buffer_free(&ids);
}

TEST(decisions_obey_the_groups) {
    Error error;
    Taxonomy *taxonomy = taxonomy_parse(
        "{\"verdicts\": [{\"id\": \"yes\"}, {\"id\": \"no\"}],"
        " \"categories\": [{\"id\": \"a\"}, {\"id\": \"b\"}, {\"id\": \"rest\", \"alone\": true}],"
        " \"labels\": [{\"id\": \"x\", \"group\": \"g\"}, {\"id\": \"y\", \"group\": \"g\"},"
        " {\"id\": \"z\"}]}",
        &error);
    assert_ok(taxonomy, &error);
    static const struct {
        float probability[8];
        const char *categories, *labels;
    } CASES[] = {
        {{0.9f, 0.1f, 0.7f, 0.8f, 0.6f, 0.6f, 0.7f, 0.9f}, "b;a", "z;y"},
        {{0.9f, 0.1f, 0.7f, 0.6f, 0.8f, 0.7f, 0.6f, 0.1f}, "rest", "x"},
        {{0.1f, 0.9f, 0.2f, 0.1f, 0.1f, 0.9f, 0.1f, 0.9f}, "a", ""},
    };
    Tagging tagging = {0};
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        assert_ok(tagging_decide(taxonomy, CASES[i].probability, &tagging, &error), &error);
        assert_terms(taxonomy, tagging.categories, CASES[i].categories);
        assert_terms(taxonomy, tagging.labels, CASES[i].labels);
    }
    tagging_free(&tagging);
    taxonomy_free(taxonomy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ways_of_writing_give_the_same_tokens),
        cmocka_unit_test(what_only_looks_like_markup_is_kept),
        cmocka_unit_test(sub_questions_are_told_from_classes_and_conditions),
        cmocka_unit_test(losses_and_slopes_match_the_formulas),
        cmocka_unit_test(an_unknown_truth_costs_nothing_and_extremes_stay_finite),
        cmocka_unit_test(a_partly_labelled_row_says_only_what_it_knows),
        cmocka_unit_test(decisions_obey_the_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
