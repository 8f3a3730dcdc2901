/* Workbooks. The input is the parts, unpacked: a name, a zero, the XML, a zero, and so on. */
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/importing.h"

#include <string.h>
#include <zip.h>

static const char FILE_NAME[] = "marks.xlsx";

static bool add_part(zip_t *zip, const char *name, const char *content) {
    zip_source_t *source = zip_source_buffer(zip, content, strlen(content), 0);
    zip_int64_t index = zip_file_add(zip, name, source, ZIP_FL_OVERWRITE);
    if (index < 0)
        zip_source_free(source);
    return index >= 0 && !zip_set_file_compression(zip, index, ZIP_CM_STORE, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Buffer parts = {0};
    buffer_add(&parts, data, size);
    buffer_add(&parts, "", 1);
    zip_t *zip = zip_open(FILE_NAME, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    REQUIRE(zip && !parts.failed);
    bool packed = size;
    for (const char *name = parts.bytes; packed && name < parts.bytes + size;) {
        const char *content = name + strlen(name) + 1;
        packed = add_part(zip, name, content);
        name = content + strlen(content) + 1;
    }
    if (packed && !zip_close(zip))
        fuzz_import(FILE_NAME, (ImportOptions){0});
    else
        zip_discard(zip);
    buffer_free(&parts);
    return 0;
}
