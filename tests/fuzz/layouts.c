/* Logs and grade sheets in every layout. The first byte chooses options. After a form feed may
 * follow a question bank, then a class list, then the names of concepts. */
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/importing.h"

#include <string.h>

enum { LAYOUT_BITS = 0x1F, TOP_MARK_BIT = 0x20, DAY_FIRST_BIT = 0x40 };

static ImportOptions options_of(uint8_t choice) {
    ImportOptions options = {0};
    for (int i = 0; import_layout_name(i); i++)
        if (i + 1 == (choice & LAYOUT_BITS))
            options.format = import_layout_name(i);
    if (choice & TOP_MARK_BIT)
        options.maximum = MAXIMUM_TOP;
    if (choice & DAY_FIRST_BIT)
        options.dates = DATES_DAY_FIRST;
    return options;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!size)
        return 0;
    ImportOptions options = options_of(*data);
    static const char *const NAMES[] = {"u1.csv", "questions.csv", "students.csv", "names.txt"};
    const char *responses = NULL;
    const char **files[] = {&responses, &options.questions, &options.students,
                            &options.concept_names};
    size_t start = 1;
    for (int i = 0; i < COUNT_OF(files) && start < size; i++) {
        const uint8_t *end = memchr(data + start, '\f', size - start);
        size_t length = end ? (size_t)(end - data) - start : size - start;
        if (length)
            *files[i] = fuzz_file(NAMES[i], data + start, length);
        start += length + 1;
    }
    if (responses)
        fuzz_import(responses, options);
    return 0;
}
