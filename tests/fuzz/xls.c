/* Old workbooks. */
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/importing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_import(fuzz_file("marks.xls", data, size), (ImportOptions){0});
    return 0;
}
