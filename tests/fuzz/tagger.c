/* Tagger model files, with the taxonomy in them. One that loads must be safe to tag with. */
#include "base/tensor_file.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/tagging.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Buffer image = {0};
    buffer_add(&image, data, size);
    if (tensor_file_recognises(image.bytes, size))
        tensor_file_seal(image.bytes, size);
    else
        fuzz_seal_model(image.bytes, size);
    Error error = {0};
    Tagger *tagger = tagger_load(fuzz_file("fuzzed.model", image.bytes, size), &error);
    REQUIRE(tagger || *error.message);
    if (tagger) {
        fuzz_tag(tagger, "Ann has 3 apples and buys 4 more. How many apples has she now?");
        fuzz_tag(tagger, "一个长方形长8米，宽5米。（1）面积是多少？（2）周长是多少？");
    }
    tagger_free(tagger);
    buffer_free(&image);
    return 0;
}
