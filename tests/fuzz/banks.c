/* Files of labelled questions. The first byte chooses the file's kind and the options. */
#include "bank/files/read.h"
#include "tests/fuzz/fuzz.h"

enum { TEXT_FILE = 1, SKIP_BAD = 2, OWN_LABELS = 4, FOR_TRAINING = 8 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!size)
        return 0;
    const char *path = fuzz_file(*data & TEXT_FILE ? "bank.txt" : "bank.csv", data + 1, size - 1);
    Buffer notes = {0};
    QuestionExtras extras = {0};
    BankFile file = {.source.path = path,
                     .skip_bad = *data & SKIP_BAD,
                     .notes = &notes,
                     .extras = *data & FOR_TRAINING ? NULL : &extras};
    Taxonomy *taxonomy = NULL;
    Examples examples = {0};
    Error error = {0};
    REQUIRE(bank_read_with_taxonomy(&file, *data & OWN_LABELS, &taxonomy, &examples, &error) ||
            *error.message);
    REQUIRE(!file.extras || *error.message || extras.rows.count == examples.rows.count);
    question_extras_free(&extras);
    examples_free(&examples);
    taxonomy_free(taxonomy);
    buffer_free(&notes);
    return 0;
}
