#include "store/descriptor_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    sqlite3_file base;
    int descriptor;
} OpenDescriptor;

static int descriptor_of(sqlite3_file *file) {
    return ((OpenDescriptor *)file)->descriptor;
}

static int read_at(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset) {
    ssize_t got = pread(descriptor_of(file), bytes, size, offset);
    if (got < 0)
        return SQLITE_IOERR_READ;
    memset((char *)bytes + got, 0, size - got);
    return got < size ? SQLITE_IOERR_SHORT_READ : SQLITE_OK;
}

static int write_at(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset) {
    ssize_t written = pwrite(descriptor_of(file), bytes, size, offset);
    return written == size                   ? SQLITE_OK
           : written >= 0 || errno == ENOSPC ? SQLITE_FULL
                                             : SQLITE_IOERR_WRITE;
}

static int truncate_to(sqlite3_file *file, sqlite3_int64 size) {
    return ftruncate(descriptor_of(file), size) ? SQLITE_IOERR_TRUNCATE : SQLITE_OK;
}

static int measure(sqlite3_file *file, sqlite3_int64 *size) {
    struct stat status = {0};
    int failed = fstat(descriptor_of(file), &status);
    *size = status.st_size;
    return failed ? SQLITE_IOERR_FSTAT : SQLITE_OK;
}

/* SQLITE_OK is 0, which as a sector's size or a device's traits claims nothing. */
static int do_nothing(sqlite3_file *file) {
    (void)file;
    return SQLITE_OK;
}

static int ignore_level(sqlite3_file *file, int level) {
    (void)level;
    return do_nothing(file);
}

static int never_reserved(sqlite3_file *file, int *reserved) {
    *reserved = 0;
    return do_nothing(file);
}

static int no_control(sqlite3_file *file, int operation, void *argument) {
    (void)file, (void)operation, (void)argument;
    return SQLITE_NOTFOUND;
}

static int open_main(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags,
                     int *given) {
    static const sqlite3_io_methods METHODS = {
        .iVersion = 1,
        .xClose = do_nothing,
        .xRead = read_at,
        .xWrite = write_at,
        .xTruncate = truncate_to,
        .xSync = ignore_level,
        .xFileSize = measure,
        .xLock = ignore_level,
        .xUnlock = ignore_level,
        .xCheckReservedLock = never_reserved,
        .xFileControl = no_control,
        .xSectorSize = do_nothing,
        .xDeviceCharacteristics = do_nothing,
    };
    (void)name;
    *(OpenDescriptor *)file = (OpenDescriptor){{flags & SQLITE_OPEN_MAIN_DB ? &METHODS : NULL},
                                               ((DescriptorFile *)vfs)->descriptor};
    if (given)
        *given = flags;
    return file->pMethods ? SQLITE_OK : SQLITE_CANTOPEN;
}

static int nothing_exists(sqlite3_vfs *vfs, const char *name, int flags, int *exists) {
    (void)vfs, (void)name, (void)flags;
    *exists = 0;
    return SQLITE_OK;
}

static int nothing_to_delete(sqlite3_vfs *vfs, const char *name, int sync) {
    (void)vfs, (void)name, (void)sync;
    return SQLITE_OK;
}

int descriptor_file_open(DescriptorFile *file, int descriptor, sqlite3 **db) {
    const sqlite3_vfs *usual = sqlite3_vfs_find(NULL);
    *file = (DescriptorFile){.descriptor = descriptor};
    if (!usual)
        return SQLITE_NOMEM;
    snprintf(file->name, sizeof file->name, "ktlab-descriptor-%d", descriptor);
    file->vfs = *usual;
    file->vfs.szOsFile = sizeof(OpenDescriptor);
    file->vfs.zName = file->name;
    file->vfs.xOpen = open_main;
    file->vfs.xAccess = nothing_exists;
    file->vfs.xDelete = nothing_to_delete;
    int code = sqlite3_vfs_register(&file->vfs, 0);
    return code == SQLITE_OK ? sqlite3_open_v2(file->name, db, SQLITE_OPEN_READWRITE, file->name)
                             : code;
}

void descriptor_file_close(DescriptorFile *file, sqlite3 *db) {
    sqlite3_close(db);
    sqlite3_vfs_unregister(&file->vfs);
}
