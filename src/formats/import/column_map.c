#include "formats/import/column_map.h"

#include "base/i18n.h"
#include "base/text.h"
#include "formats/cells/values.h"

#include <string.h>

int column_called(const Row *header, const char *name) {
    char wanted[WORD_SIZE], key[WORD_SIZE];
    for (int i = 0; i < header->count; i++)
        if (!strcmp(header->cell[i], name))
            return i;
    word_key(name, wanted);
    for (int i = 0; *wanted && i < header->count; i++)
        if (!strcmp(word_key(header->cell[i], key), wanted))
            return i;
    int shallowest = -1;
    for (int i = 0; i < header->count; i++) {
        size_t size = strlen(header->cell[i]), tail = strlen(name);
        if (size > tail && header->cell[i][size - tail - 1] == '.' &&
            !strcmp(header->cell[i] + size - tail, name) &&
            (shallowest < 0 || size < strlen(header->cell[shallowest])))
            shallowest = i;
    }
    return shallowest;
}

bool column_map_has(const char *map, const char *role) {
    for (const char *at = map ? strstr(map, role) : NULL; at; at = strstr(at + 1, role))
        if ((at == map || strchr(", ", at[-1])) && at[strlen(role)] == '=')
            return true;
    return false;
}

static bool unknown_role(const char *entry, const char *const *names, int count, Error *error) {
    Buffer list = {0};
    for (int role = 0; role < count; role++)
        buffer_printf(&list, "%s%s", role ? ", " : "", names[role]);
    error_usage(error, _("--map takes ROLE=COLUMN, not '%s'; the roles are %s"), entry,
                buffer_text(&list));
    buffer_free(&list);
    return false;
}

static int find_column(const Row *header, const char *name, bool *numbered) {
    double number;
    if (!*name)
        return MAP_LEFT_OUT;
    if (text_to_number(name, &number) && number >= 1 && number <= header->count) {
        *numbered = true;
        return (int)number - 1;
    }
    int column = column_called(header, name);
    return column < 0 ? MAP_NOT_FOUND : column;
}

bool column_map_find(const char *map, const char *const *names, int count, const Row *header,
                     int *at, bool *numbered, Error *error) {
    for (int role = 0; role < count; role++)
        at[role] = MAP_UNSAID;
    *numbered = false;
    Buffer entry = {0};
    bool known = true, found = true;
    while (known && map && concepts_next(&map, ",", &entry)) {
        char *name = strchr(entry.bytes, '='), key[WORD_SIZE], usual[WORD_SIZE];
        if (name)
            *name++ = '\0';
        int role = 0;
        while (role < count &&
               strcmp(word_key(entry.bytes, key), word_key(names[role], usual)) != 0)
            role++;
        if (!name || role == count) {
            known = unknown_role(entry.bytes, names, count, error);
            break;
        }
        name += strspn(name, " ");
        if ((at[role] = find_column(header, name, numbered)) == MAP_NOT_FOUND && found)
            found = error_set(error, _("--map names the column '%s', which the file lacks"), name);
    }
    bool ok = known && found && buffer_ok(&entry, error);
    buffer_free(&entry);
    return ok;
}
