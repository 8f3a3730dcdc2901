/* Run files, and the tracing models in them. One that is accepted must be safe to predict with. */
#include "base/tensor_file.h"
#include "research/transfer.h"
#include "tests/fuzz/fuzz.h"
#include "trace/tracer.h"

#include <string.h>
#include <xxhash.h>

enum { WORD = 8, PROBES = 3 };

/* The model is the file's last field. In format 1, its size stands before it and the checksum after
 * it. */
static void seal(Buffer *file) {
    if (tensor_file_recognises(file->bytes, file->size)) {
        for (size_t at = 1; at < file->size; at++)
            if (tensor_file_recognises(file->bytes + at, file->size - at))
                tensor_file_seal(file->bytes + at, file->size - at);
        tensor_file_seal(file->bytes, file->size);
        return;
    }
    size_t checked = file->size - WORD;
    char *model = memmem(file->bytes + WORD, checked - WORD, "ktlabmdl", WORD);
    if (model) {
        uint64_t size = file->bytes + checked - model;
        memcpy(model - WORD, &size, WORD);
        fuzz_seal_model(model, size);
    }
    memcpy(file->bytes + checked, &(uint64_t){XXH3_64bits(file->bytes, checked)}, WORD);
}

static void predict(Workspace *workspace, const char *run) {
    static Log log;
    Error error;
    REQUIRE_OK(log.responses || log_load(workspace, "school", &log, NULL, &error), &error);
    Tracer *tracer = tracer_open(workspace, run, &log, &error);
    if (!tracer)
        return;
    float p[PROBES];
    const Probe probes[PROBES] = {{0, 0}, {1, 1}, {4, log.questions.count - 1}};
    Inquiry inquiry = {
        .history = log_history(&log, 0), .probes = probes, .probe_count = PROBES, .p = p};
    tracer_ask(tracer, &inquiry, 1, NULL, &error);
    Arena arena = {0};
    Attention *attention;
    tracer_question_vectors(tracer, &arena);
    tracer_concept_vectors(tracer, &arena);
    tracer_attention(tracer, 0, &arena, &attention);
    arena_free(&arena);
    tracer_close(tracer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2 * (size_t)WORD)
        return 0;
    Buffer file = {0};
    buffer_add(&file, data, size);
    seal(&file);
    const char *path = fuzz_file("fuzzed.run", file.bytes, size);
    Error error = {0};
    Table report = {0};
    Workspace *workspace = fuzz_workspace();
    if (run_import(workspace, path, "fuzzed", &report, NULL, &error))
        predict(workspace, "fuzzed");
    else
        REQUIRE(*error.message);
    fuzz_undo(workspace);
    table_free(&report);
    buffer_free(&file);
    return 0;
}
