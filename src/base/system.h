/* Every call that POSIX.1-2024 lacks, so that a port changes system.c alone. Where configure does
 * not find a call, a hint is dropped, and the build names any other function that needs porting. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* The cores that this process may use, or else those that are online. */
int system_cores(void);

/* In bytes. */
double system_memory(void);

/* A hint for memory that is read at random. */
void system_prefer_huge_pages(void *memory, size_t bytes);

/* A hint that this thread, and those that it starts, should give way to the others. */
void system_lower_priority(void);

/* The running program's file; false where that cannot be known. */
bool system_program_path(char *path, size_t room);

/* The name by which it was started. */
const char *system_program_name(void);

/* Creates a file without a name in the folder, and gives a path by which it can be opened or
 * linked. -1 where the system or the file system has no such files. */
int system_create_nameless(const char *folder, char path[static PATH_MAX]);

/* A non-blocking descriptor that becomes readable when a file in the folder is written, or -1. */
int system_watch_folder(const char *folder);

/* Empties that descriptor, and says what happened to files whose names start with `prefix`. */
enum { FILE_WRITTEN = 1, FILE_CLOSED = 2 };
unsigned system_read_watch(int descriptor, const char *prefix);

/* Makes `*stream`, the standard output or error, convert UTF-8 to this character set. */
void system_convert_stream(FILE **stream, const char *codeset);

/* The stream that a converted one writes to; any other is itself. */
FILE *system_unconverted(FILE *stream);

/* As strcmp, but runs of digits compare as numbers: q2 comes before q10. */
int compare_naturally(const char *a, const char *b);

/* Whether the text holds the part, in either case of ASCII letters. */
bool contains_in_any_case(const char *text, const char *part);

/* As strsep: ends the text at its first separator, and moves `*rest` past that or to NULL. */
char *split_off(char **rest, const char *separators);

/* As memcpy, but returns the end of the copy. */
static inline void *copy_to_end(void *to, const void *from, size_t size) {
    return (char *)memcpy(to, from, size) + size;
}

/* The last such byte among the first `size`, or NULL. */
static inline const char *find_last(const char *text, char byte, size_t size) {
    while (size--)
        if (text[size] == byte)
            return text + size;
    return NULL;
}
