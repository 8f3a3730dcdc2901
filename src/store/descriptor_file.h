/* Lets SQLite write a new database to a file that is open already and may have no name, such as an
 * Outfile's draft. SQLite's own layer follows links, and so cannot open one through /proc. */
#pragma once

#include <sqlite3.h>

typedef struct {
    sqlite3_vfs vfs;
    char name[48];
    int descriptor;
} DescriptorFile;

/* Gives an SQLite result code. The connection neither locks nor syncs, and must keep no journal.
 * Close it with descriptor_file_close, whatever the outcome. */
int descriptor_file_open(DescriptorFile *file, int descriptor, sqlite3 **db);
void descriptor_file_close(DescriptorFile *file, sqlite3 *db);
