/* Questions as they are typed and pasted: the splitter, the normaliser and the features. */
#include "base/text.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/tagging.h"
#include "text/paste.h"

#include <stdlib.h>
#include <string.h>

static void split(const char *text) {
    Error error;
    Spans questions = {0};
    int end = 0;
    if (paste_split(text, &questions, &error)) {
        for (size_t i = 0; i < questions.count; i++) {
            Span span = questions.items[i];
            REQUIRE(end <= span.start && span.start < span.end);
            REQUIRE(text_is_utf8(text + span.start, span.end - span.start));
            end = span.end;
        }
    }
    REQUIRE((size_t)end <= strlen(text));
    free(questions.items);
}

static void make_visible(const char *text) {
    Buffer visible = {0};
    text_add_visible(&visible, text);
    REQUIRE(text_is_utf8(buffer_text(&visible), visible.size));
    REQUIRE(!strpbrk(buffer_text(&visible), "\033\a\b\r\n"));
    buffer_free(&visible);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Tagger *shipped;
    Error error;
    if (!shipped)
        shipped = tagger_load(NULL, &error);
    REQUIRE_OK(shipped, &error);
    char *text = fuzz_text(data, size);
    make_visible(text);
    split(text);
    fuzz_tag(shipped, text);
    free(text);
    return 0;
}
