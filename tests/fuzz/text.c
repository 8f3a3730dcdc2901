/* Questions as they are typed and pasted: the splitter, the normaliser and the features. */
#include "base/text.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/tagging.h"
#include "text/paste.h"

#include <stdlib.h>
#include <string.h>

static void split(const char *text) {
    Error error;
    Paper paper = {0};
    int end = 0;
    if (paste_split(text, &paper, &error)) {
        for (size_t i = 0; i < paper.questions.count; i++) {
            const PastedQuestion *question = &paper.questions.items[i];
            Span spans[] = {question->section, question->text, question->stem, question->answer,
                            question->explanation};
            for (int k = 0; k < COUNT_OF(spans); k++)
                fuzz_check_span(text, spans[k]);
            for (int k = 0; k < question->option_count; k++)
                fuzz_check_span(text, question->options[k]);
            REQUIRE(end <= question->text.start);
            end = question->text.end;
        }
    }
    REQUIRE((size_t)end <= strlen(text));
    paper_free(&paper);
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
