#include "tests/fuzz/tagging.h"

#include "base/text.h"
#include "tag/describe.h"
#include "tests/fuzz/fuzz.h"

#include <cJSON.h>
#include <string.h>

void fuzz_check_span(const char *text, Span span) {
    REQUIRE(0 <= span.start && span.start <= span.end && (size_t)span.end <= strlen(text));
    REQUIRE(text_is_utf8(text + span.start, span.end - span.start));
}

static void check_result(const Tagger *tagger, Tagging *tagging, const char *text) {
    Highlight highlights[MOST_HIGHLIGHTS];
    int count = tagger_highlights(tagger, tagging, -1, highlights);
    for (int i = 0; i < count; i++)
        fuzz_check_span(text, highlights[i].span);
    for (int i = 0; i < tagging->part_count; i++)
        fuzz_check_span(text, tagging->parts[i].span);
    Buffer out = {0};
    buffer_add_text(&out, "{");
    describe_json(tagger, tagging, text, (Detail){.words = true}, &out);
    buffer_add_text(&out, "}");
    cJSON *json = cJSON_Parse(buffer_text(&out));
    REQUIRE(json);
    cJSON_Delete(json);
    describe_text(tagger, tagging, text, (Detail){0}, &out);
    buffer_free(&out);
}

void fuzz_tag(const Tagger *tagger, const char *text) {
    Error error;
    Tagging tagging = {0};
    if (tagger_tag(tagger, text, &tagging, &error))
        check_result(tagger, &tagging, text);
    else
        REQUIRE(!text_is_utf8(text, strlen(text)) || strlen(text) > QUESTION_MOST_BYTES);
    tagging_free(&tagging);
}
