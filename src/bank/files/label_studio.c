#include "bank/files/label_studio.h"

#include "bank/review/decide.h"
#include "base/i18n.h"
#include "base/text.h"
#include "formats/import/column_map.h"

#include <cJSON.h>
#include <string.h>

enum { MOST_DATA_KEYS = 16384 };

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

static const cJSON *first_of(const cJSON *list) {
    return list && cJSON_IsArray(list) ? list->child : NULL;
}

static bool add_keys(TaskTable *tasks, const char *json, Error *error) {
    cJSON *data = cJSON_Parse(json);
    bool first = !tasks->keys.count, ok = data || *json != '{';
    size_t longest = 0;
    for (const cJSON *item = data && cJSON_IsObject(data) ? data->child : NULL; ok && item;
         item = item->next) {
        int key = names_add(&tasks->keys, item->string);
        ok = key >= 0;
        if (first && cJSON_IsString(item) && strlen(item->valuestring) > longest) {
            longest = strlen(item->valuestring);
            tasks->longest = key;
        }
    }
    cJSON_Delete(data);
    return (ok || error_memory(error)) &&
           (tasks->keys.count <= MOST_DATA_KEYS ||
            error_set(error, _("the objects have more than %d keys"), MOST_DATA_KEYS));
}

bool tasks_survey(Rows *rows, TaskTable *tasks, Error *error) {
    Row row;
    rows_choose_lines(rows, false);
    if (!rows_next(rows, &row) || (tasks->data = column_called(&row, "data")) < 0 ||
        column_called(&row, "text") >= 0)
        return rows_ok(rows, error);
    tasks->id = column_called(&row, "id");
    tasks->predictions = column_called(&row, "predictions");
    if ((tasks->annotations = column_called(&row, "annotations")) < 0)
        tasks->annotations = column_called(&row, "completions");
    while (rows_next(rows, &row)) {
        if (!add_keys(tasks, row_cell(&row, tasks->data), error))
            return false;
        if (!tasks->keys.count)
            break;
    }
    if (tasks->keys.count &&
        (names_add(&tasks->keys, "id") < 0 || names_add(&tasks->keys, "annotations") < 0))
        return error_memory(error);
    return rows_ok(rows, error);
}

/* Adds the labels of {"choices": [name]} or {"taxonomy": [[name, name]]}, if it is either. */
static bool read_value(const cJSON *value, TermKind column, BankCells *cells) {
    const cJSON *list =
        member(value, "choices") ? member(value, "choices") : member(value, "taxonomy");
    Buffer path = {0};
    if (cJSON_IsArray(list) && !first_of(list))
        bank_cells_add(cells, column, "-");
    for (const cJSON *item = first_of(list); item; item = item->next) {
        buffer_truncate(&path, 0);
        if (cJSON_IsString(item))
            path_add_name(&path, item->valuestring);
        for (const cJSON *step = first_of(item); cJSON_IsString(step); step = step->next)
            path_add_name(&path, step->valuestring);
        if (path.size)
            bank_cells_add_name(cells, column, path.bytes);
    }
    cells->name.failed |= path.failed;
    buffer_free(&path);
    return cJSON_IsArray(list);
}

bool is_result_cell(const char *cell) {
    cell += *cell == '[';
    return !strncmp(cell, "{\"choices\":", 11) || !strncmp(cell, "{\"taxonomy\":", 12);
}

bool result_cell_read(const char *cell, TermKind column, BankCells *cells) {
    cJSON *values = is_result_cell(cell) ? cJSON_Parse(cell) : NULL;
    bool read = read_value(values, column, cells);
    for (const cJSON *value = first_of(values); value; value = value->next)
        read |= read_value(value, column, cells);
    cJSON_Delete(values);
    return read;
}

/* A control that is named after a kind holds that kind. Returns whether all were labels. */
static bool read_results(const cJSON *annotation, BankCells *cells) {
    bool all = true;
    for (const cJSON *result = first_of(member(annotation, "result")); result;
         result = result->next) {
        const char *control = cJSON_GetStringValue(member(result, "from_name"));
        TermKind column = TERM_CATEGORY;
        for (int kind = 0; control && kind < TERM_KINDS; kind++)
            column = strcmp(control, term_kind_key(kind)) ? column : (TermKind)kind;
        all &= read_value(member(result, "value"), column, cells);
    }
    return all;
}

static const cJSON *choose(const cJSON *list) {
    const cJSON *chosen = NULL;
    for (const cJSON *item = first_of(list); item; item = item->next)
        if (first_of(member(item, "result")) && !cJSON_IsTrue(member(item, "was_cancelled")) &&
            !cJSON_IsTrue(member(item, "skipped")) && !cJSON_IsTrue(member(chosen, "ground_truth")))
            chosen = item;
    return chosen;
}

/* JSON that the Rows wrote fails to parse only when memory runs out. */
static cJSON *parse(TaskTable *tasks, const char *cell) {
    bool nested = *cell == '{' || !strncmp(cell, "[{", 2);
    cJSON *json = nested ? cJSON_Parse(cell) : NULL;
    tasks->row.failed |= nested && !json;
    return json;
}

static const char *cell_of(TaskTable *tasks, const cJSON *value) {
    if (cJSON_IsString(value) || cJSON_IsNull(value))
        return arena_text(&tasks->row, value->valuestring ? value->valuestring : "");
    char *json = cJSON_PrintUnformatted(value);
    const char *cell = json ? arena_text(&tasks->row, json) : NULL;
    tasks->row.failed |= !cell;
    cJSON_free(json);
    return cell;
}

bool tasks_read(TaskTable *tasks, Row *row, BankCells *cells, const char **classifier,
                Error *error) {
    arena_reset(&tasks->row);
    const char **cell = ARENA_NEW(&tasks->row, const char *, tasks->keys.count);
    if (!cell)
        return error_memory(error);
    for (int key = 0; key < tasks->keys.count; key++)
        cell[key] = "";
    cJSON *data = parse(tasks, row_cell(row, tasks->data));
    cJSON *annotations = parse(tasks, row_cell(row, tasks->annotations));
    cJSON *predictions = parse(tasks, row_cell(row, tasks->predictions));
    const cJSON *annotation = choose(annotations),
                *prediction = annotation ? NULL : choose(predictions);
    /* What the labels do not say, such as a second annotator's, is kept as it came. */
    if (!read_results(annotation, cells) || cJSON_GetArraySize(annotations) > 1)
        cell[names_find(&tasks->keys, "annotations")] = row_cell(row, tasks->annotations);
    if (prediction) {
        read_results(prediction, cells);
        const char *model = cJSON_GetStringValue(member(prediction, "model_version"));
        *classifier = arena_text(&tasks->row, model && *model ? model : "Label Studio");
    }
    cell[names_find(&tasks->keys, "id")] = row_cell(row, tasks->id);
    for (const cJSON *item = data && cJSON_IsObject(data) ? data->child : NULL; item;
         item = item->next) {
        int key = names_find(&tasks->keys, item->string);
        if (key >= 0)
            cell[key] = cell_of(tasks, item);
    }
    cJSON_Delete(data);
    cJSON_Delete(annotations);
    cJSON_Delete(predictions);
    *row = (Row){cell, tasks->keys.count, row->line, false};
    return arena_ok(&tasks->row, error);
}

void tasks_free(TaskTable *tasks) {
    names_free(&tasks->keys);
    arena_free(&tasks->row);
}

/* A term's choice: its name where its id is a path, and else its id. */
static const char *choice_of(const Taxonomy *taxonomy, int number) {
    const Term *term = &taxonomy->terms[number];
    size_t size = strlen(term->id), name = strlen(term->english);
    return term->parent >= 0 && size > name && strchr(term->id, '>') &&
                   !strcmp(term->id + size - name, term->english)
               ? term->english
               : term->id;
}

static void write_result(const Taxonomy *taxonomy, TermList terms, TermKind kind, Buffer *out) {
    bool tree = taxonomy->levels[kind] > 1;
    const char *type = tree ? "taxonomy" : "choices";
    buffer_printf(out,
                  "{\"from_name\":\"%s\",\"to_name\":\"text\",\"type\":\"%s\",\"value\":{\"%s\":[",
                  term_kind_key(kind), type, type);
    for (int i = 0, written = 0; i < terms.count; i++) {
        const Term *term = &taxonomy->terms[terms.terms[i]];
        if (term->kind != kind)
            continue;
        buffer_add(out, ",", written++ > 0);
        buffer_add(out, "[", tree);
        for (int level = 0; level <= term->level; level++) {
            buffer_add(out, ",", level > 0);
            text_add_json(out,
                          choice_of(taxonomy, taxonomy_at_level(taxonomy, terms.terms[i], level)));
        }
        buffer_add(out, "]", tree);
    }
    buffer_add_text(out, "]}}");
}

static void write_results(LoadedBank *loaded, const Labels *labels, Buffer *out) {
    Example example = bank_terms(loaded, labels);
    buffer_add_text(out, "\"result\":[");
    for (int kind = 0, written = 0; kind < TERM_KINDS; kind++) {
        if (*labels->cell[kind] && *labels->cell[kind] != '!') {
            buffer_add(out, ",", written++ > 0);
            write_result(loaded->taxonomy, example.yes, kind, out);
        }
    }
    buffer_add_text(out, "]");
}

void task_write(LoadedBank *loaded, const BankQuestion *question, Buffer *out) {
    buffer_add_text(out, "{\"data\":{\"id\":");
    text_add_json(out, question->id);
    buffer_add_text(out, ",\"text\":");
    text_add_json(out, question->text);
    for (size_t column = 0; column < loaded->bank.columns.count; column++) {
        buffer_add_text(out, ",");
        text_add_json(out, loaded->bank.columns.items[column].heading);
        buffer_add_text(out, ":");
        text_add_json(out, question_cell(question, (int)column));
    }
    buffer_add_text(out, "}");
    bool disputed = bank_disputed(loaded, question);
    bool trusted = question_trusted(question) && !disputed;
    const Labels *labels = labels_empty(&question->current) ? NULL : &question->current;
    if (labels) {
        buffer_add_text(out,
                        trusted ? ",\"annotations\":[{" : ",\"predictions\":[{\"model_version\":");
        if (!trusted)
            text_add_json(out, disputed ? SOURCE_DISPUTED : question->source);
        buffer_add(out, ",", !trusted);
        write_results(loaded, labels, out);
        buffer_add_text(out, "}]");
    }
    buffer_add_text(out, "}");
}

static void add_attribute(Buffer *out, const char *text) {
    for (; *text; text++)
        if (strchr("<>&\"", *text))
            buffer_printf(out, "&#%d;", *text);
        else
            buffer_add(out, (unsigned char)*text < ' ' ? " " : text, 1);
}

static void write_choices(const Taxonomy *taxonomy, TermKind kind, Buffer *out) {
    for (int number = taxonomy->first[kind]; number < taxonomy->first[kind + 1]; number++) {
        const Term *terms = taxonomy->terms;
        buffer_printf(out, "%*s<Choice value=\"", 4 + 2 * terms[number].level, "");
        add_attribute(out, choice_of(taxonomy, number));
        buffer_add_text(out, taxonomy_is_leaf(taxonomy, number) ? "\"/>\n" : "\">\n");
        for (int above = terms[number].parent; above >= 0 && terms[above].end == number + 1;
             above = terms[above].parent)
            buffer_printf(out, "%*s</Choice>\n", 4 + 2 * terms[above].level, "");
    }
}

void task_write_configuration(const Taxonomy *taxonomy, Buffer *out) {
    buffer_add_text(out, "<View>\n  <Text name=\"text\" value=\"$text\"/>\n");
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        if (!taxonomy->levels[kind])
            continue;
        bool tree = taxonomy->levels[kind] > 1, single = kind == TERM_VERDICT || kind == TERM_FORM;
        const char *tag = tree ? "Taxonomy" : "Choices";
        buffer_printf(out, "  <%s name=\"%s\" toName=\"text\"%s>\n", tag, term_kind_key(kind),
                      tree || single ? "" : " choice=\"multiple\"");
        write_choices(taxonomy, kind, out);
        buffer_printf(out, "  </%s>\n", tag);
    }
    buffer_add_text(out, "</View>\n");
}
