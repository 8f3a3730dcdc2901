/* For libFuzzer: any bytes as a file of responses, and as each kind of companion file.
 * The files of examples/formats are its seeds. */
#include "formats/import.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PATH_SIZE = 32 };

static int memory_file(const void *bytes, size_t size, char path[static PATH_SIZE]) {
    int fd = memfd_create("fuzz", 0);
    if (fd < 0 || write(fd, bytes, size) != (ssize_t)size)
        abort();
    snprintf(path, PATH_SIZE, "/proc/self/fd/%d", fd);
    return fd;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char SHEET[] = "student,name,q1,q2\ns1,A,1,0\ns2,B,0,1\n";
    char input[PATH_SIZE], sheet[PATH_SIZE];
    int input_fd = memory_file(bytes, size, input);
    int sheet_fd = memory_file(SHEET, sizeof SHEET - 1, sheet);
    const char *const files[] = {input, sheet};
    const ImportOptions ways[] = {
        {files, 1, "d", .maximum = size % 2 ? MAXIMUM_TOP : 0},
        {files + 1, 1, "d", .questions = input},
        {files + 1, 1, "d", .concept_names = input, .students = input},
    };
    for (int i = 0; i < COUNT_OF(ways); i++) {
        ImportReport report;
        Error error;
        import_preview(&ways[i], &report, NULL, &error);
        import_report_free(&report);
    }
    close(input_fd);
    close(sheet_fd);
    return 0;
}
