/* Old workbooks. */
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/importing.h"

/* FreeXL loses a few bytes when it gives up on a damaged file. */
const char *__lsan_default_suppressions(void) { // NOLINT(bugprone-reserved-identifier,cert-*)
    return "leak:libfreexl";
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_import(fuzz_file("marks.xls", data, size), (ImportOptions){0});
    return 0;
}
