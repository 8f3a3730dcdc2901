/* A terminal's bytes, decoded into keys and typed into both kinds of text input. */
#include "base/text.h"
#include "tests/fuzz/fuzz.h"
#include "ui/widgets/input.h"

#include <locale.h>
#include <string.h>

enum { SILENCE = 0xFF }; /* stands for a pause in the input */

static void type(Input *input, const Key *key) {
    input_key(input, key);
    const char *text = input_text(input);
    REQUIRE(input->cursor <= input->text.size && strlen(text) == input->text.size);
    REQUIRE(text_is_utf8(text, input->text.size) && text_is_utf8(text, input->cursor));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    REQUIRE(setlocale(LC_CTYPE, "C.UTF-8"));
    KeyDecoder decoder = {0};
    Input line = {.area = {.width = 12, .height = 1}};
    Input page = {.multiline = true, .area = {.width = 12, .height = 4}};
    for (size_t i = 0; i < size; i++) {
        Key keys[2];
        bool paused = data[i] == SILENCE && key_decode_patience(&decoder) >= 0;
        int count =
            paused ? key_decode_timeout(&decoder, keys) : key_decode(&decoder, data[i], keys);
        for (int k = 0; k < count; k++) {
            key_label(key_motion(&keys[k]), (char[KEY_LABEL_SIZE]){0});
            type(&line, &keys[k]);
            type(&page, &keys[k]);
        }
    }
    input_free(&line);
    input_free(&page);
    buffer_free(&decoder.paste);
    return 0;
}
