/* The container of named tensors. */
#include "base/tensor_file.h"
#include "testing.h"

#include <string.h>

static const float WEIGHTS[] = {1, 2, 3, 4, 5, 6};
static const double SUMS[] = {0.1};
static const char *const NAMES[] = {"a", "", "分数"};
static Error error;

static Buffer sample_image(void) {
    TensorFile file = {0};
    Buffer image = {0};
    tensor_file_add_texts(&file, "names", NAMES, COUNT_OF(NAMES));
    tensor_file_add(&file, (NamedTensor){"weights", TENSOR_F32, 2, 3, WEIGHTS});
    tensor_file_add(&file, (NamedTensor){"sums", TENSOR_F64, 1, 1, SUMS});
    tensor_file_add(&file, (NamedTensor){"empty", TENSOR_I32, 0, 4, NULL});
    tensor_file_add_fact(&file, "note", "\"%s\"\n\\", "好");
    assert_ok(tensor_file_write(&file, "sample", 3, &image, &error), &error);
    tensor_file_free(&file);
    return image;
}

static bool is_damaged(const Buffer *image, size_t size, const char *kind) {
    TensorFile file;
    assert_ok(tensor_file_read(&file, image->bytes, size, kind, &error), &error);
    bool damaged = file.damaged;
    tensor_file_free(&file);
    return damaged;
}

TEST(tensors_and_facts_come_back_by_name_and_shape) {
    Buffer image = sample_image();
    TensorFile file;
    int count;
    assert_ok(tensor_file_read(&file, image.bytes, image.size, "sample", &error), &error);
    assert_memory_equal(tensor_file_get(&file, "weights", TENSOR_F32, 2, 3), WEIGHTS, 24);
    assert_memory_equal(tensor_file_get(&file, "sums", TENSOR_F64, 1, 1), SUMS, 8);
    assert_non_null(tensor_file_get(&file, "empty", TENSOR_I32, 0, 4));
    assert_string_equal(tensor_file_texts(&file, "names", &count)[2], NAMES[2]);
    assert_string_equal(tensor_file_fact(&file, "note"), "\"好\"\n\\");
    assert_true(count == 3 && file.version == 3 && !file.damaged);
    assert_null(tensor_file_get(&file, "weights", TENSOR_F32, 3, 2));
    assert_true(file.damaged);
    tensor_file_free(&file);
    buffer_free(&image);
}

TEST(any_changed_bit_any_cut_and_another_kind_are_damage) {
    Buffer image = sample_image();
    assert_true(is_damaged(&image, image.size, "other"));
    for (size_t at = 0; at < image.size; at++) {
        assert_true(is_damaged(&image, at, "sample"));
        for (int bit = 0; bit < 8; bit++) {
            ((uint8_t *)image.bytes)[at] ^= 1 << bit;
            assert_true(is_damaged(&image, image.size, "sample"));
            ((uint8_t *)image.bytes)[at] ^= 1 << bit;
        }
    }
    buffer_free(&image);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tensors_and_facts_come_back_by_name_and_shape),
        cmocka_unit_test(any_changed_bit_any_cut_and_another_kind_are_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
