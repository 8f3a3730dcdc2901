/* Request lines. Each gets one reply in JSON, and just the acknowledged answers are stored.
 * The first byte chooses between a run and the measurement model. */
#include "app/serve.h"
#include "store/log_load.h"
#include "tests/fuzz/fuzz.h"

#include <cJSON.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LINES = 32 };

static size_t count_responses(Workspace *workspace) {
    Log log;
    Error error;
    REQUIRE_OK(log_load(workspace, "school", &log, NULL, &error), &error);
    size_t count = log.responses;
    log_free(&log);
    return count;
}

static size_t split_lines(char *text, RawLine *lines) {
    size_t count = 0;
    char *rest;
    for (char *line = strtok_r(text, "\n", &rest); line && count < MOST_LINES;
         line = strtok_r(NULL, "\n", &rest))
        lines[count++] = (RawLine){line, strlen(line)};
    return count;
}

static bool acknowledges(const char *line) {
    cJSON *reply = cJSON_ParseWithOpts(line, NULL, true);
    REQUIRE(cJSON_IsObject(reply));
    const cJSON *p = cJSON_GetObjectItem(reply, "p");
    REQUIRE(!p || (cJSON_IsNumber(p) && p->valuedouble >= 0 && p->valuedouble <= 1));
    bool ok = cJSON_HasObjectItem(reply, "ok");
    cJSON_Delete(reply);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!size)
        return 0;
    Workspace *workspace = fuzz_workspace();
    Error error;
    Buffer out = {0};
    RawLine lines[MOST_LINES];
    char *text = fuzz_text(data + 1, size - 1);
    size_t count = split_lines(text, lines), expected = count_responses(workspace);
    LiveDataset *live =
        live_dataset_open(workspace, "school", data[0] & 1 ? "first" : NULL, NULL, &error);
    REQUIRE_OK(live && serve_lines(live, lines, count, &out, &error), &error);
    REQUIRE(!count || split_lines(out.bytes, lines) == count);
    for (size_t i = 0; i < count; i++)
        expected += acknowledges(lines[i].bytes);
    REQUIRE(count_responses(workspace) == expected);
    live_dataset_close(live);
    buffer_free(&out);
    free(text);
    fuzz_undo(workspace);
    return 0;
}
