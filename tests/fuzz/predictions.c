/* Another tool's predictions. Whatever is accepted is a probability. */
#include "research/external.h"
#include "tests/fuzz/fuzz.h"

enum { RESPONSES = 5 };
static Log dataset = {
    .name = "log",
    .all = {RESPONSES, .question = (int[]){0, 1, 0, 1, 1}, .correct = (uint8_t[]){1, 0, 1, 1, 0}},
    .first = (size_t[]){0, 3, RESPONSES}};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    REQUIRE(names_add(&dataset.students, "a") == 0 && names_add(&dataset.students, "b") == 1);
    REQUIRE(names_add(&dataset.questions, "x") == 0 && names_add(&dataset.questions, "y") == 1);
    ExternalImport request = {.path = fuzz_file("fuzzed.csv", data, size)};
    Error error = {0};
    float p[RESPONSES];
    bool ok = external_read(&request, &dataset, p, NULL, &error);
    REQUIRE(ok || *error.message);
    for (int i = 0; ok && i < RESPONSES; i++)
        REQUIRE(isnan(p[i]) || (p[i] >= 0 && p[i] <= 1));
    return 0;
}
