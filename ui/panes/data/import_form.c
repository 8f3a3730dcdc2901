/* The fields of the import dialog, and the options that they stand for. */
#include "base/system.h"
#include "base/text.h"
#include "ui/dialogs/path.h"
#include "ui/panes/data/import.h"

enum { MOST_CHOICES = 200, FIRST_COLUMN_CHOICE = 2 };

static const struct {
    Role role;
    const char *label;
} ROLES[] = {{ROLE_STUDENT, N_("Student id")},  {ROLE_NAME, N_("Student name")},
             {ROLE_CLASS, N_("Class")},         {ROLE_TOTAL, N_("Total")},
             {ROLE_QUESTION, N_("Question")},   {ROLE_CONCEPTS, N_("Concepts")},
             {ROLE_CORRECT, N_("Right/wrong")}, {ROLE_POINTS, N_("Points")},
             {ROLE_MAXIMUM, N_("Out of")},      {ROLE_CHOICE, N_("Answer given")},
             {ROLE_KEY, N_("Answer key")},      {ROLE_TIME, N_("Time")},
             {ROLE_DURATION, N_("Time taken")}, {ROLE_ASSESSMENT, N_("Test name")},
             {ROLE_ORDER, N_("Order")},         {ROLE_FOLD, N_("Fold")}};

enum {
    FIELD_INTO,
    FIELD_NAME,
    FIELD_ASSESSMENT,
    FIELD_DATE,
    FIELD_BLANKS,
    FIELD_CELLS,
    FIELD_MAXIMUM,
    FIELD_PASS,
    FIELD_ENCODING,
    FIELD_SHEET,
    FIELD_LAYOUT,
    FIELD_ROLES,
    FIELD_DATES = FIELD_ROLES + COUNT_OF(ROLES),
    FIELD_QUESTIONS,
    FIELD_CONCEPT_NAMES,
    FIELD_STUDENTS,
    FIELD_COUNT,
};

bool import_field_is_file(int field) {
    return field >= FIELD_QUESTIONS && field <= FIELD_STUDENTS;
}

/* The field of the option that starts the text, or -1. Sets what follows the option, and what the
 * field should then say, if anything. */
static int field_of_option(const char *text, const char **rest, const char **value) {
    static const struct {
        const char *option;
        int field;
        const char *value;
    } OPTIONS[] = {{"--dates day-first", FIELD_DATES, N_("day first")},
                   {"--dates month-first", FIELD_DATES, N_("month first")},
                   {"--cells lost", FIELD_CELLS, N_("points lost")},
                   {"--maximum top", FIELD_MAXIMUM, "top"},
                   {"--maximum N", FIELD_MAXIMUM, NULL},
                   {"--encoding", FIELD_ENCODING, NULL},
                   {"--date", FIELD_DATE, NULL},
                   {"--append", FIELD_INTO, NULL},
                   {"--format", FIELD_LAYOUT, NULL},
                   {"--sheet", FIELD_SHEET, NULL},
                   {"--pass", FIELD_PASS, NULL},
                   {"--questions FILE", FIELD_QUESTIONS, NULL},
                   {"--assessment", FIELD_ASSESSMENT, NULL},
                   {"--students", FIELD_STUDENTS, NULL}};
    for (int i = 0; i < COUNT_OF(OPTIONS) + COUNT_OF(ROLES); i++) {
        int role = i - COUNT_OF(OPTIONS);
        char option[64];
        snprintf(option, sizeof option, role < 0 ? "%s" : "--map %s=",
                 role < 0 ? OPTIONS[i].option : role_name(ROLES[role].role));
        if (strncmp(text, option, strlen(option)) != 0)
            continue;
        *rest = text + strlen(option);
        bool column = role >= 0 && !strncmp(*rest, "COLUMN", strlen("COLUMN"));
        *rest += column ? strlen("COLUMN") : 0;
        *value = role < 0 ? OPTIONS[i].value : column ? NULL : N_("none");
        return role < 0 ? OPTIONS[i].field : FIELD_ROLES + role;
    }
    return -1;
}

int import_form_reword(const ImportForm *form, const char *message, Buffer *out) {
    int first = -1;
    while (*message) {
        const char *rest, *value;
        int field = *message == '-' && form->form.fields.count == FIELD_COUNT
                        ? field_of_option(message, &rest, &value)
                        : -1;
        if (field < 0) {
            buffer_add(out, message++, 1);
            continue;
        }
        const char *label = form->form.fields.items[field].label;
        if (value)
            buffer_printf(out, _("\"%s\" set to \"%s\""), label, _(value));
        else
            buffer_printf(out, _("the field \"%s\""), label);
        first = first < 0 ? field : first;
        message = rest;
    }
    return first;
}

/* The file's name without its folder and ending. */
static void suggest_name(const char *path, char name[static LONGEST_NAME]) {
    size_t end = strlen(path);
    while (end > 1 && path[end - 1] == '/')
        end--;
    const char *slash = find_last(path, '/', end), *start = slash ? slash + 1 : path;
    size_t size = MIN(strcspn(start, "./"), (size_t)LONGEST_NAME - 1);
    while ((start[size] & 0xC0) == 0x80)
        size--;
    snprintf(name, LONGEST_NAME, "%.*s", (int)size, start);
}

static void add_destination(ImportForm *form, const char *file, const Dataset *datasets, int total,
                            const Dataset *current) {
    const char *names[MOST_CHOICES] = {current->name};
    int count = form->new_choice = current->id != 0;
    names[count++] = _("a new dataset");
    for (int i = total - 1; i >= 0 && count < MOST_CHOICES; i--)
        if (datasets[i].id != current->id)
            names[count++] = datasets[i].name;
    char name[LONGEST_NAME];
    suggest_name(file, name);
    form_add_choice(&form->form, _("Into"),
                    _("Choose a dataset to add next week's sheet, or a corrected one."), names,
                    count, 0);
    form_add_text(&form->form, _("Name"), _("Of the new dataset."), name);
}

static void add_marking(Form *form) {
    const char *blanks[] = {_("0 if it was set"), _("always 0"), _("no answer")};
    const char *cells[] = {_("automatic"), _("points gained"), _("points lost")};
    form_add_text(form, _("Assessment"), _("Its name, instead of the sheet's title."), "");
    form_add_text(form, _("Its date"), _("Such as 2026-09-07."), "");
    form_add_choice(form, _("Empty cells"),
                    _("What a question left blank earns. The preview shows it as (0)."), blanks,
                    COUNT_OF(blanks), 0);
    form_add_choice(form, _("Numbers are"), _("What a grade sheet's cells hold."), cells,
                    COUNT_OF(cells), 0);
    form_add_text(form, _("Default marks"),
                  _("Where the file has none: a number, or top for the best mark given."), "");
    form_add_text(form, _("Pass mark %"), _("What counts as right. Usually 60."), "");
}

static void add_reading(Form *form) {
    static const char *const ENCODINGS[] = {"UTF-8", "GB18030", "UTF-16", "Windows-1252", "Big5"};
    const char *layouts[MOST_CHOICES] = {_("automatic")};
    int count = 1;
    while ((layouts[count] = import_layout_name(count - 1)))
        count++;
    form_add_choice(form, _("Encoding"), _("Try the others until the preview reads properly."),
                    ENCODINGS, COUNT_OF(ENCODINGS), 0);
    form_add_choice(form, _("Sheet"), _("Of an Excel workbook."), layouts, 1, 0);
    form_add_choice(form, _("Layout"), _("How the file arranges its answers."), layouts, count, 0);
    for (int i = 0; i < COUNT_OF(ROLES); i++)
        form_add_choice(form, _(ROLES[i].label), _("The column that holds this."), layouts, 1, 0);
}

void import_form_fill(ImportForm *form, const char *file, const Dataset *datasets, int count,
                      const Dataset *current) {
    Form *fields = &form->form;
    const char *orders[] = {_("automatic"), _("day first"), _("month first")};
    const char *file_help = _("A file; ^O browses for it.");
    fields->button = _("Import");
    add_destination(form, file, datasets, count, current);
    add_marking(fields);
    add_reading(fields);
    form_add_choice(fields, _("Dates"), _("For dates such as 01/02/2026."), orders,
                    COUNT_OF(orders), 0);
    form_add_text(fields, _("Question bank"), file_help, "");
    form_add_text(fields, _("Concept names"), file_help, "");
    form_add_text(fields, _("Class list"), file_help, "");
}

FormResult import_form_key(ImportForm *form, const Key *key) {
    FormResult result = form_key(&form->form, key);
    if (result == FORM_CHANGED && form->form.focus == FIELD_NAME)
        form->form.fields.items[FIELD_INTO].choice = form->new_choice;
    return result;
}

/* A choice that the new list still has in the same place stays. */
static void offer(Form *form, int field, const char *const *lead, int lead_count,
                  const char *const *items, size_t item_count) {
    int count = lead_count + (int)MIN(item_count, MOST_CHOICES);
    const char **choices = ARENA_NEW(&form->storage, const char *, count);
    for (int i = 0; choices && i < count; i++)
        choices[i] = arena_text(&form->storage, i < lead_count ? lead[i] : items[i - lead_count]);
    if (form->storage.failed)
        return;
    Field *entry = &form->fields.items[field];
    if (entry->choice >= count ||
        strcmp(entry->choices[entry->choice], choices[entry->choice]) != 0)
        entry->choice = 0;
    entry->choices = choices;
    entry->choice_count = count;
}

void import_form_offer(ImportForm *import, const ImportReport *preview) {
    Form *form = &import->form;
    if (!preview->columns.count)
        return;
    offer(form, FIELD_SHEET, (const char *[]){_("automatic")}, 1, preview->sheets.items,
          preview->sheets.count);
    for (int role = 0; role < COUNT_OF(ROLES); role++) {
        int found = form_choice(form, FIELD_ROLES + role) ? -1 : preview->mapped[ROLES[role].role];
        char automatic[160];
        snprintf(automatic, sizeof automatic, found < 0 ? _("automatic") : _("auto: %s"),
                 found < 0 || found >= (int)preview->columns.count ? ""
                                                                   : preview->columns.items[found]);
        offer(form, FIELD_ROLES + role, (const char *[]){automatic, _("none")}, FIRST_COLUMN_CHOICE,
              preview->columns.items, preview->columns.count);
    }
}

/* A header is named, so that its row is found; a row with numbers in it may be no header. */
static bool goes_by_name(const Field *field) {
    double number;
    const char *chosen = field->choices[field->choice];
    for (int i = FIRST_COLUMN_CHOICE; i < field->choice_count; i++)
        if (text_to_number(field->choices[i], &number) ||
            (i != field->choice && !strcmp(field->choices[i], chosen)))
            return false;
    return *chosen && !strpbrk(chosen, ",\\");
}

static const char *read_map(const Form *form, Arena *arena) {
    const char *map = "";
    for (int role = 0; map && role < COUNT_OF(ROLES); role++) {
        const Field *field = &form->fields.items[FIELD_ROLES + role];
        int column = field->choice - FIRST_COLUMN_CHOICE;
        if (field->choice && (column < 0 || goes_by_name(field)))
            map = arena_printf(arena, "%s%s=%s,", map, role_name(ROLES[role].role),
                               column < 0 ? "" : field->choices[field->choice]);
        else if (field->choice)
            map = arena_printf(arena, "%s%s=%d,", map, role_name(ROLES[role].role), column + 1);
    }
    return map;
}

/* "" for the first of the choices. */
static void copy_field(const Form *form, int field, char typed[static PATH_MAX]) {
    char path[PATH_MAX];
    const char *text = form->fields.items[field].choices && !form_choice(form, field)
                           ? ""
                           : form_text(form, field);
    snprintf(typed, PATH_MAX, "%s",
             *text && import_field_is_file(field) ? path_from_typing(text, path) : text);
}

bool import_form_read(const ImportForm *import, ImportRequest *request, Error *error) {
    static const int FIELDS[][2] = {
        {TYPED_QUESTIONS, FIELD_QUESTIONS},   {TYPED_CONCEPT_NAMES, FIELD_CONCEPT_NAMES},
        {TYPED_STUDENTS, FIELD_STUDENTS},     {TYPED_FORMAT, FIELD_LAYOUT},
        {TYPED_ENCODING, FIELD_ENCODING},     {TYPED_SHEET, FIELD_SHEET},
        {TYPED_ASSESSMENT, FIELD_ASSESSMENT}, {TYPED_DATE, FIELD_DATE}};
    const Form *form = &import->form;
    ImportOptions *options = &request->options;
    memset(request, 0, sizeof *request);
    if (!arena_ok(&form->storage, error))
        return false;
    for (int i = 0; i < COUNT_OF(FIELDS); i++)
        copy_field(form, FIELDS[i][1], request->typed[FIELDS[i][0]]);
    options->append = form_choice(form, FIELD_INTO) != import->new_choice;
    options->dates = form_choice(form, FIELD_DATES);
    options->blanks = form_choice(form, FIELD_BLANKS);
    options->cells = form_choice(form, FIELD_CELLS);
    snprintf(request->typed[TYPED_NAME], PATH_MAX, "%s",
             form_text(form, options->append ? FIELD_INTO : FIELD_NAME));
    Arena arena = {0};
    const char *map = read_map(form, &arena);
    snprintf(request->typed[TYPED_MAP], PATH_MAX, "%s", map ? map : "");
    arena_free(&arena);
    return (map || error_memory(error)) &&
           import_set_marking(options, form_text(form, FIELD_PASS), form_text(form, FIELD_MAXIMUM),
                              error);
}

ImportOptions request_options(const ImportRequest *request, const char **file) {
    ImportOptions options = request->options;
    const char **texts[TYPED_COUNT] = {
        file,           &options.questions,  &options.concept_names, &options.students,
        &options.map,   &options.name,       &options.format,        &options.encoding,
        &options.sheet, &options.assessment, &options.date};
    for (int i = 0; i < TYPED_COUNT; i++)
        *texts[i] = *request->typed[i] || i == TYPED_NAME ? request->typed[i] : NULL;
    options.files = file;
    options.file_count = 1;
    return options;
}
