/* ASSISTments 2009, 2012 and 2015. Skills are listed by id, several to a cell in the collapsed
 * files, and some rows lack their names; so a first pass learns each id's name. */
#include "formats/layouts/layout.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int id_column;
    Names ids;
    ARRAY(const char *) names;
    Buffer list;
} Skills;

/* The 2015 file names no problems, only the skill builder that each belongs to. */
static bool is_of_2015(const Row *header) {
    return columns_named(header, "logid") >= 0 && columns_named(header, "sequenceid") >= 0 &&
           columns_named(header, "userid") >= 0 && columns_named(header, "correct") >= 0 &&
           columns_named(header, "problemid") < 0;
}

static bool starts_at(Intake *intake, int row) {
    const Row *header = &intake->head[row];
    if (is_of_2015(header))
        return true;
    return columns_named(header, "orderid|problemlogid") >= 0 &&
           columns_named(header, "assistmentid") >= 0 && TABLE_LAYOUT.starts_at(intake, row);
}

static bool learn_name(Intake *intake, Skills *skills, const char *id, const char *name) {
    if (names_find(&skills->ids, id) >= 0)
        return true;
    name = arena_text(&intake->file_storage, name);
    return (name && names_add(&skills->ids, id) >= 0 && ARRAY_PUSH(skills->names, name)) ||
           error_memory(intake->error);
}

static bool learn_names(Intake *intake, const LongTable *table, Skills *skills) {
    intake_pass_header(intake);
    for (Row row; intake_next(intake, &row);) {
        const char *id = row_cell(&row, skills->id_column);
        const char *name = columns_cell(&table->columns, &row, ROLE_CONCEPTS);
        if (value_is_missing(name) || !*id || strpbrk(id, "_,"))
            continue;
        if (!strchr(id, ';') && !learn_name(intake, skills, id, name))
            return false;
        bool listed = strchr(id, ';') && strchr(name, ';'); /* "1;2" beside "Area;Ratio" */
        while (listed && concepts_next(&id, ";", &intake->concept) &&
               concepts_next(&name, ";", &skills->list))
            if (!learn_name(intake, skills, intake->concept.bytes, skills->list.bytes))
                return false;
    }
    intake_rewind(intake);
    return true;
}

static bool name_skills(Intake *intake, LongTable *table, Row *row, bool *wanted) {
    Skills *skills = table->context;
    const char *ids = row_cell(row, skills->id_column);
    int column = table->columns.at[ROLE_CONCEPTS];
    *wanted = true;
    if (value_is_missing(ids) || column >= row->count)
        return true;
    buffer_truncate(&skills->list, 0);
    while (concepts_next(&ids, CONCEPTS_NUMBERED, &intake->concept)) {
        int known = names_find(&skills->ids, intake->concept.bytes);
        concepts_join(&skills->list,
                      known < 0 ? intake->concept.bytes : skills->names.items[known]);
    }
    row->cell[column] = buffer_text(&skills->list);
    return buffer_ok(&skills->list, intake->error);
}

static bool read_assistments(Intake *intake) {
    const Row *header = &intake->head[intake->header];
    LongTable table = long_table(intake);
    Skills skills = {.id_column = columns_named(header, "skillid|listskillids")};
    layout_prefer(intake, &table.columns, ROLE_ORDER,
                  columns_named(header, is_of_2015(header) ? "logid" : "orderid"));
    layout_prefer(intake, &table.columns, ROLE_CONCEPTS,
                  columns_named(header, is_of_2015(header)
                                            ? "sequenceid"
                                            : "skillname|skill|listskills|skillid|listskillids"));
    intake_use(intake, skills.id_column);
    int names = columns_named(header, "skillname|skill|listskills");
    bool named = skills.id_column >= 0 && names >= 0 && table.columns.at[ROLE_CONCEPTS] == names;
    if (named) {
        table.separators = CONCEPTS_NATIVE;
        table.adapt = name_skills;
        table.context = &skills;
    }
    bool ok = (!named || learn_names(intake, &table, &skills)) && long_table_read(intake, &table);
    names_free(&skills.ids);
    free(skills.names.items);
    buffer_free(&skills.list);
    return ok;
}

const Layout ASSISTMENTS_LAYOUT = {"assistments", starts_at, read_assistments, false};
