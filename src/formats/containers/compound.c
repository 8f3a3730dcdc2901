#include "formats/containers/compound.h"

#include <string.h>
#include <unistd.h>

/* Places in the header, and in an entry of the directory. */
enum {
    SECTOR_SHIFT = 30,
    TABLE_SECTORS = 44,
    DIRECTORY = 48,
    SMALL_LIMIT = 56,
    SMALL_TABLE = 60,
    MORE_TABLE_LIST = 68,
    TABLE_LIST = 76,
    HEADER_SIZE = 512
};
enum {
    ENTRY_NAME_BYTES = 64,
    ENTRY_START = 116,
    ENTRY_BYTES = 120,
    ENTRY_SIZE = 128,
    SMALL_SECTOR = 64
};

#define END_OF_CHAIN 0xFFFFFFFEU

/* Sector n is at `first` + n * `size` of the bytes, and entry n of the table names the next. */
typedef struct {
    const Buffer *bytes, *table;
    size_t first, size;
} Sectors;

uint64_t little_endian(const void *bytes, size_t size, size_t at, int count) {
    uint64_t number = 0;
    while (at + count <= size && count--)
        number = number << 8 | ((const unsigned char *)bytes)[at + count];
    return number;
}

static size_t word_at(const Buffer *buffer, size_t at) {
    return little_endian(buffer->bytes, buffer->size, at, 4);
}

/* A chain that goes round in a circle outgrows the file. The last sector may be cut short. */
static bool add_sector(const Sectors *sectors, size_t number, Buffer *out) {
    size_t at = sectors->first + number * sectors->size, all = sectors->bytes->size;
    if (at >= all || out->size > all || out->failed)
        return false;
    buffer_add(out, sectors->bytes->bytes + at,
               all - at < sectors->size ? all - at : sectors->size);
    return true;
}

static bool add_chain(const Sectors *sectors, size_t number, Buffer *out) {
    for (; number < END_OF_CHAIN; number = word_at(sectors->table, 4 * number))
        if (!add_sector(sectors, number, out))
            return false;
    return true;
}

/* The header lists the table's first sectors. Further lists each end by naming the next. */
static bool read_table(const Sectors *sectors, Buffer *table) {
    const Buffer *file = sectors->bytes;
    size_t at = TABLE_LIST, end = HEADER_SIZE, next = word_at(file, MORE_TABLE_LIST);
    for (size_t left = word_at(file, TABLE_SECTORS); left; left--, at += 4) {
        if (at == end) {
            at = sectors->first + next * sectors->size;
            end = at + sectors->size - 4;
            next = word_at(file, end);
        }
        if (!add_sector(sectors, word_at(file, at), table))
            return false;
    }
    return true;
}

/* A name lies before its length, which FreeXL believes. */
static bool names_fit(const Buffer *directory) {
    for (size_t at = ENTRY_NAME_BYTES; at < directory->size; at += ENTRY_SIZE)
        if (little_endian(directory->bytes, directory->size, at, 2) > ENTRY_NAME_BYTES)
            return false;
    return true;
}

static size_t find_entry(const Buffer *directory) {
    static const char NEW[] = "W\0o\0r\0k\0b\0o\0o\0k\0\0", OLD[] = "B\0o\0o\0k\0\0";
    size_t old = 0;
    for (size_t at = ENTRY_SIZE; at + ENTRY_SIZE <= directory->size; at += ENTRY_SIZE) {
        if (!memcmp(directory->bytes + at, NEW, sizeof NEW))
            return at;
        old = memcmp(directory->bytes + at, OLD, sizeof OLD) ? old : at;
    }
    return old;
}

/* Short streams are chains of small sectors, within the stream of the directory's first entry. */
bool compound_read_workbook(int fd, int64_t size, Buffer *stream, Error *error) {
    enum { FILE_BYTES, TABLE, ENTRIES, SMALL_BYTES, SMALL_CHAINS, PARTS };
    Buffer parts[PARTS] = {0};
    const Buffer *file = &parts[FILE_BYTES], *entries = &parts[ENTRIES];
    char *room = buffer_extend(&parts[FILE_BYTES], size);
    bool ok = room && pread(fd, room, size, 0) == size;
    size_t sector = ok && little_endian(room, size, SECTOR_SHIFT, 2) == 12 ? 4096 : 512;
    Sectors large = {file, &parts[TABLE], sector, sector};
    Sectors small = {&parts[SMALL_BYTES], &parts[SMALL_CHAINS], 0, SMALL_SECTOR};
    ok = ok && read_table(&large, &parts[TABLE]) &&
         add_chain(&large, word_at(file, DIRECTORY), &parts[ENTRIES]);
    size_t entry = ok && names_fit(entries) ? find_entry(entries) : 0;
    bool is_short = entry && word_at(entries, entry + ENTRY_BYTES) < word_at(file, SMALL_LIMIT);
    ok = entry &&
         (!is_short || (add_chain(&large, word_at(entries, ENTRY_START), &parts[SMALL_BYTES]) &&
                        add_chain(&large, word_at(file, SMALL_TABLE), &parts[SMALL_CHAINS]))) &&
         add_chain(is_short ? &small : &large, word_at(entries, entry + ENTRY_START), stream);
    for (int i = 0; i < PARTS; i++) {
        stream->failed |= parts[i].failed;
        buffer_free(&parts[i]);
    }
    return buffer_ok(stream, error) && ok;
}
