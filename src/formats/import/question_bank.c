/* A question bank (id, text, concepts, and any other column as an attribute), or a Q-matrix. */
#include "base/i18n.h"
#include "formats/import/column_map.h"
#include "formats/import/companions.h"
#include "formats/layouts/layout.h"

#include <string.h>

enum { MOST_ATTRIBUTES = 256 };

/* False when memory ran out. */
static bool read_concept_name(Intake *intake, const Row *row, int position, int names,
                              int parents) {
    char number[16];
    snprintf(number, sizeof number, "%d", position);
    bool listed = row_width(row) == 1;
    const char *name = row_cell(row, listed ? 0 : names), *parent = row_cell(row, parents);
    size_t size = strlen(name);
    size -= size > 1 && strchr(",.;", name[size - 1]); /* a list written as a sentence */
    if (!size)
        return true;
    name = arena_copy(&intake->file_storage, name, size);
    name = name ? intake_name_concept(intake, listed ? number : row->cell[0], name) : NULL;
    return name && (value_is_missing(parent) || intake_set_parent(intake, name, parent));
}

bool concept_names_read(Intake *intake) {
    int position = 0,
        parents = columns_named(intake->head, "parentid|parent|strand|上级知识点|父知识点");
    int names =
        columns_named(intake->head, "name|subjectname|conceptname|skillname|名称|知识点名称");
    names = names > 0 ? names : parents != 1;
    for (Row row; intake_next(intake, &row);)
        if (!read_concept_name(intake, &row, ++position, names, parents))
            return error_memory(intake->error);
    return true;
}

static bool add_concepts(Intake *intake, int question, const char *cell, const char *separators) {
    for (ConceptList list = concept_list(cell, separators); intake_next_concept(intake, &list);)
        if (!intake_add_concept(intake, &intake->bank, question))
            return false;
    return buffer_ok(&intake->concept, intake->error);
}

/* A Q-matrix has a column of 0 and 1 for each concept, perhaps after the questions' ids. */
static bool is_q_matrix(const Intake *intake, int first_row, int first_column) {
    for (int row = first_row; row < intake->head_count; row++)
        if (!row_is_binary(&intake->head[row], first_column))
            return false;
    return first_row < intake->head_count &&
           (!first_column || row_width(&intake->head[first_row]) > 2);
}

static bool read_q_matrix(Intake *intake, bool named, bool with_ids) {
    const Row *header = &intake->head[intake->header];
    int shift = named && header[1].count == header->count + 1; /* R leaves out the corner */
    intake->bank_by_position = !with_ids;
    if (named)
        intake_pass_header(intake);
    for (Row row; intake_next(intake, &row);) {
        char number[16];
        snprintf(number, sizeof number, "%d", intake->bank.question_ids.count + 1);
        int question = catalog_question(&intake->bank, with_ids ? row.cell[0] : number);
        if (question < 0)
            return error_memory(intake->error);
        if (!row_is_binary(&row, with_ids) && row_width(&row) > with_ids)
            return error_set(intake->error, _("a Q-matrix holds only 0 and 1; correct this row"));
        for (int i = with_ids; i < row.count; i++) {
            Mark mark;
            mark_parse(row.cell[i], &mark);
            snprintf(number, sizeof number, "%d", i + !with_ids);
            if ((mark.kind == MARK_RIGHT || mark.points == 1) &&
                !add_concepts(intake, question, named ? row_cell(header, i - shift) : number, ""))
                return false;
        }
    }
    return true;
}

static bool find_columns(Intake *intake, const Row *header, Columns *columns) {
    static const Role ROLES[] = {ROLE_QUESTION, ROLE_CONCEPTS, ROLE_TEXT,      ROLE_MAXIMUM,
                                 ROLE_KEY,      ROLE_STRAND,   ROLE_PREDICTED, ROLE_COUNT};
    if (!companion_columns(intake, header, intake->bank_map, ROLES, columns))
        return false;
    if (!columns_have(columns, ROLE_KEY) && !column_map_has(intake->bank_map, "key"))
        columns->at[ROLE_KEY] = columns_named(header, "answer|rightanswer");
    if (!columns_have(columns, ROLE_MAXIMUM) && !column_map_has(intake->bank_map, "maximum"))
        columns->at[ROLE_MAXIMUM] = columns_named(header, "marks|points|分数");
    int id = columns_named(header, "id|编号|序号|no");
    bool wordy = role_rank(ROLE_TEXT, columns_cell(columns, header, ROLE_QUESTION)) >= 0;
    if (id >= 0 && wordy && !columns_have(columns, ROLE_TEXT)) /* "id,question" */
        columns->at[ROLE_TEXT] = columns->at[ROLE_QUESTION];
    if (id >= 0 && (!columns_have(columns, ROLE_QUESTION) ||
                    columns->at[ROLE_TEXT] == columns->at[ROLE_QUESTION]))
        columns->at[ROLE_QUESTION] = id;
    return columns_have(columns, ROLE_QUESTION) && row_filled(header) > 1;
}

static bool set_once(Intake *intake, const char *id, const char *stored, const char *value) {
    return !stored || !strcmp(stored, value) ||
           error_set(intake->error,
                     _("the question '%s' has a second row that disagrees with its first; "
                       "remove one"),
                     id);
}

static bool read_question(Intake *intake, const Columns *columns, const Row *row) {
    const Row *header = &intake->head[intake->header];
    Catalog *bank = &intake->bank;
    const char *id = columns_cell(columns, row, ROLE_QUESTION);
    if (!*id)
        return error_set(intake->error, _("the row names no question; fill that cell in"));
    int question = catalog_question(bank, id);
    bool ok = question >= 0 || error_memory(intake->error);
    for (int i = 0; ok && i < header->count; i++) {
        const char *cell = row_cell(row, i), *name = header->cell[i];
        Role role = columns_role(columns, i);
        if (role == ROLE_QUESTION || value_is_missing(cell) || !*name)
            continue;
        if (role == ROLE_CONCEPTS) {
            ok = add_concepts(intake, question, cell, columns_separators(name));
        } else if (role == ROLE_PREDICTED) {
            bank->questions.items[question].predicted = *cell == '1';
        } else if (role == ROLE_TEXT) {
            ok = set_once(intake, id, bank->questions.items[question].text, cell);
            bank->questions.items[question].text = arena_text(&bank->storage, cell);
        } else {
            ok = set_once(intake, id,
                          catalog_value(bank, question, names_find(&bank->attributes, name)), cell);
            catalog_set_value(bank, question, name, cell);
        }
    }
    return ok && arena_ok(&bank->storage, intake->error);
}

static bool read_table(Intake *intake, const Columns *columns) {
    const Row *header = &intake->head[intake->header];
    if (row_filled(header) > MOST_ATTRIBUTES)
        return error_set(intake->error,
                         _("a question bank may have %d columns at most; remove some"),
                         MOST_ATTRIBUTES);
    intake_pass_header(intake);
    for (Row row; intake_next(intake, &row);) {
        const char *id = columns_cell(columns, &row, ROLE_QUESTION);
        bool header_again = !strcmp(id, columns_cell(columns, header, ROLE_QUESTION));
        if (!header_again && !(intake_check_width(intake, &row, header->count) &&
                               (row_filled(&row) == 1 || read_question(intake, columns, &row))))
            return false;
    }
    intake->bank_key =
        names_find(&intake->bank.attributes, columns_cell(columns, header, ROLE_KEY));
    intake->bank_strand =
        names_find(&intake->bank.attributes, columns_cell(columns, header, ROLE_STRAND));
    intake->bank_options = names_find(
        &intake->bank.attributes, row_cell(header, columns_named(header, "options|choices|选项")));
    intake->bank_maximum =
        names_find(&intake->bank.attributes, columns_cell(columns, header, ROLE_MAXIMUM));
    return true;
}

static bool read_any_shape(Intake *intake) {
    Columns columns;
    if (is_q_matrix(intake, 0, 0))
        return read_q_matrix(intake, false, false);
    for (intake->header = 0; intake->header < intake->head_count; intake->header++) {
        if (!find_columns(intake, &intake->head[intake->header], &columns))
            continue;
        *intake->error = (Error){0};
        bool matrix = columns.at[ROLE_QUESTION] == 0 && !columns_have(&columns, ROLE_CONCEPTS) &&
                      is_q_matrix(intake, intake->header + 1, 1);
        return matrix ? read_q_matrix(intake, true, true) : read_table(intake, &columns);
    }
    intake->header = 0;
    if (*intake->bank_map && *intake->error->message)
        return false;
    if (is_q_matrix(intake, 1, 1) && !is_q_matrix(intake, 1, 0))
        return read_q_matrix(intake, !row_is_binary(intake->head, 1), true);
    if (is_q_matrix(intake, 1, 0))
        return read_q_matrix(intake, true, false);
    return error_set(intake->error,
                     _("no column holds the questions' ids; call that column 'question', or name "
                       "it with --map questions.question=COLUMN"));
}

bool question_bank_read(Intake *intake) {
    return read_any_shape(intake) && question_bank_index(intake);
}
