#include "formats/import/companions.h"

#include "formats/import/column_map.h"

#include <string.h>

bool companions_part_map(Intake *intake) {
    static const char *const PREFIXES[] = {"questions.", "students.", ""};
    const char **maps[] = {&intake->bank_map, &intake->list_map, &intake->map};
    Buffer parts[COUNT_OF(maps)] = {0}, entry = {0};
    const char *map = intake->options->map ? intake->options->map : "";
    while (concepts_next(&map, ",", &entry)) {
        int part = 0;
        while (part + 1 < COUNT_OF(PREFIXES) &&
               strncmp(entry.bytes, PREFIXES[part], strlen(PREFIXES[part])) != 0)
            part++;
        for (const char *at = entry.bytes + strlen(PREFIXES[part]); *at; at++)
            buffer_printf(&parts[part], *at == ',' ? "\\%c" : "%c", *at);
        buffer_add(&parts[part], ",", 1);
    }
    bool ok = buffer_ok(&entry, intake->error);
    for (int i = 0; i < COUNT_OF(maps); i++) {
        *maps[i] = arena_text(&intake->report->storage, buffer_text(&parts[i]));
        ok = ok && buffer_ok(&parts[i], intake->error);
        buffer_free(&parts[i]);
    }
    buffer_free(&entry);
    /* A class list is read last, so it cannot yet say what it has. */
    intake->in_companion[ROLE_NAME] = intake->in_companion[ROLE_CLASS] =
        intake->in_companion[ROLE_FOLD] = intake->options->students;
    return ok && arena_ok(&intake->report->storage, intake->error);
}

bool companion_columns(Intake *intake, const Row *header, const char *own_map, const Role *roles,
                       Columns *columns) {
    Columns own, shared;
    bool ok = columns_map(header, own_map, &own, intake->error);
    columns_map(header, intake->map, &shared, &(Error){0}); /* the responses must have the rest */
    memset(columns->at, MAP_LEFT_OUT, sizeof columns->at);
    for (const Role *role = roles; *role != ROLE_COUNT; role++) {
        bool named = shared.at[*role] >= 0 && !(shared.numbered && intake->options->file_count);
        columns->at[*role] = own.at[*role] != MAP_UNSAID ? own.at[*role]
                             : named                     ? shared.at[*role]
                                                         : MAP_UNSAID;
        intake->in_companion[*role] |= named && role > roles; /* the id joins the two */
    }
    columns_guess(header, columns);
    return ok;
}
