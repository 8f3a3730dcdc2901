#include "base/system.h"

#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <sched.h>
#include <stdalign.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef HAVE_SYS_INOTIFY_H
#include <sys/inotify.h>
#endif

int system_cores(void) {
#ifdef HAVE_SCHED_GETAFFINITY
    cpu_set_t cores;
    if (!sched_getaffinity(0, sizeof cores, &cores))
        return CPU_COUNT(&cores);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}

double system_memory(void) {
    return (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
}

void system_prefer_huge_pages(void *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
    madvise(memory, bytes, MADV_HUGEPAGE);
#else
    (void)memory, (void)bytes;
#endif
}

void system_lower_priority(void) {
#ifdef __linux__ /* elsewhere this is the whole process's priority */
    enum { NICER_BY = 10 };
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICER_BY);
#endif
}

bool system_program_path(char *path, size_t room) {
    ssize_t size = readlink("/proc/self/exe", path, room - 1);
    path[size > 0 ? size : 0] = '\0';
    return size > 0;
}

const char *system_program_name(void) {
    return program_invocation_name;
}

int system_create_nameless(const char *folder, char path[static PATH_MAX]) {
#ifdef O_TMPFILE
    int descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    snprintf(path, PATH_MAX, "/proc/self/fd/%d", descriptor);
    return descriptor;
#else
    (void)folder, (void)path;
    return -1;
#endif
}

#ifdef HAVE_SYS_INOTIFY_H
int system_watch_folder(const char *folder) {
    int descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    inotify_add_watch(descriptor, folder, IN_MODIFY | IN_CLOSE_WRITE);
    return descriptor;
}

unsigned system_read_watch(int descriptor, const char *prefix) {
    alignas(struct inotify_event) char events[4096];
    unsigned seen = 0;
    for (ssize_t size; (size = read(descriptor, events, sizeof events)) > 0;) {
        const struct inotify_event *event;
        for (char *at = events; at < events + size; at += sizeof *event + event->len) {
            event = (const struct inotify_event *)at;
            if (!event->len || !strncmp(event->name, prefix, strlen(prefix)))
                seen |= FILE_WRITTEN | (event->mask & IN_CLOSE_WRITE ? FILE_CLOSED : 0);
        }
    }
    return seen;
}
#else
#error "port system_watch_folder and system_read_watch to this system, for instance with kqueue"
#endif

typedef struct {
    FILE *stream, *original;
    iconv_t converter;
    char pending[256]; /* ends with the start of a character that a write has split */
    size_t size;
} ConvertedStream;

static ConvertedStream converted[STDERR_FILENO + 1];

#ifdef HAVE_FOPENCOOKIE
static ssize_t write_converted(void *cookie, const char *bytes, size_t size) {
    ConvertedStream *to = cookie;
    for (size_t done = 0; done < size;) {
        while (done < size && to->size < sizeof to->pending)
            to->pending[to->size++] = bytes[done++];
        char result[4 * sizeof to->pending], *in = to->pending, *out = result;
        size_t room = sizeof result;
        while (iconv(to->converter, &in, &to->size, &out, &room) == (size_t)-1 && errno == EILSEQ)
            in++, to->size--;
        memmove(to->pending, in, to->size);
        fwrite(result, 1, out - result, to->original);
    }
    return fflush(to->original) ? 0 : (ssize_t)size;
}
#endif

void system_convert_stream(FILE **stream, const char *codeset) {
#ifdef HAVE_FOPENCOOKIE
    char target[64];
    snprintf(target, sizeof target, "%s//TRANSLIT", codeset);
    ConvertedStream *to = &converted[fileno(*stream)];
    *to = (ConvertedStream){.original = *stream, .converter = iconv_open(target, "UTF-8")};
    if (to->converter != (iconv_t)-1 && // NOLINT(performance-no-int-to-ptr): iconv's own convention
        (to->stream = fopencookie(to, "w", (cookie_io_functions_t){.write = write_converted}))) {
        setvbuf(to->stream, NULL, to == &converted[STDERR_FILENO] ? _IONBF : _IOLBF, 0);
        *stream = to->stream;
    }
#else
    (void)stream, (void)codeset;
#endif
}

FILE *system_unconverted(FILE *stream) {
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        if (stream == converted[descriptor].stream)
            return converted[descriptor].original;
    return stream;
}

int compare_naturally(const char *a, const char *b) {
#ifdef HAVE_STRVERSCMP
    return strverscmp(a, b);
#else
#error "port compare_naturally to this system; stored models depend on the order of strverscmp"
#endif
}

char *split_off(char **rest, const char *separators) {
    return strsep(rest, separators);
}

bool contains_in_any_case(const char *text, const char *part) {
    return strcasestr(text, part);
}
