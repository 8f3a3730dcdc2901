/* The fields of the import dialog, and the options that they stand for. */
#include "base/text.h"
#include "ui/dialogs/path.h"
#include "ui/panes/data/data.h"

enum { MAPPED_ROLES = ROLE_FOLD + 1, MOST_CHOICES = 200, FIRST_COLUMN_CHOICE = 2 };

enum {
    FIELD_INTO,
    FIELD_NAME,
    FIELD_ENCODING,
    FIELD_SHEET,
    FIELD_LAYOUT,
    FIELD_ROLES,
    FIELD_DATES = FIELD_ROLES + MAPPED_ROLES,
    FIELD_MAXIMUM,
    FIELD_PASS,
    FIELD_ASSESSMENT,
    FIELD_DATE,
    FIELD_QUESTIONS,
    FIELD_CONCEPT_NAMES,
    FIELD_STUDENTS,
};

bool setup_field_is_file(int field) {
    return field >= FIELD_QUESTIONS && field <= FIELD_STUDENTS;
}

int setup_field_named_in(const char *message, const char **option) {
    static const struct {
        const char *option;
        int field;
    } OPTIONS[] = {{"--encoding", FIELD_ENCODING},
                   {"--maximum", FIELD_MAXIMUM},
                   {"--dates", FIELD_DATES},
                   {"--append", FIELD_INTO},
                   {"--format", FIELD_LAYOUT},
                   {"--questions", FIELD_QUESTIONS},
                   {"--assessment", FIELD_ASSESSMENT},
                   {"--students", FIELD_STUDENTS},
                   {"--map student", FIELD_ROLES + ROLE_STUDENT},
                   {"--map question", FIELD_ROLES + ROLE_QUESTION}};
    for (int i = 0; i < COUNT_OF(OPTIONS); i++)
        if (strstr(message, *option = OPTIONS[i].option))
            return OPTIONS[i].field;
    return -1;
}

/* The file's name without its folder and ending. */
static void suggest_name(const char *path, char name[static LONGEST_NAME]) {
    size_t end = strlen(path);
    while (end > 1 && path[end - 1] == '/')
        end--;
    const char *slash = memrchr(path, '/', end), *start = slash ? slash + 1 : path;
    size_t size = MIN(strcspn(start, "./"), (size_t)LONGEST_NAME - 1);
    while ((start[size] & 0xC0) == 0x80)
        size--;
    snprintf(name, LONGEST_NAME, "%.*s", (int)size, start);
}

static void add_destination(DataPane *pane, Form *form) {
    const char *names[MOST_CHOICES + 1] = {_("a new dataset")};
    int count = 1;
    for (int i = pane->dataset_count - 1; i >= 0 && count <= MOST_CHOICES; i--)
        names[count++] = pane->datasets[i].name;
    char name[LONGEST_NAME];
    suggest_name(pane->setup.file, name);
    form_add_choice(form, _("Into"),
                    _("Choose a dataset to add next week's sheet, or a corrected one."), names,
                    count, 0);
    form_add_text(form, _("Name"), _("Of the new dataset."), name);
}

static void add_reading(Form *form) {
    static const char *const ENCODINGS[] = {"UTF-8", "GB18030", "UTF-16", "Windows-1252", "Big5"};
    static const char *const ROLES[MAPPED_ROLES] = {
        N_("Student id"), N_("Question"),  N_("Concepts"), N_("Right/wrong"),
        N_("Points"),     N_("Out of"),    N_("Time"),     N_("Student name"),
        N_("Class"),      N_("Test name"), N_("Order"),    N_("Fold")};
    const char *layouts[MOST_CHOICES] = {_("automatic")};
    int count = 1;
    while ((layouts[count] = import_layout_name(count - 1)))
        count++;
    form_add_choice(form, _("Encoding"), _("Try the others until the preview reads properly."),
                    ENCODINGS, COUNT_OF(ENCODINGS), 0);
    form_add_choice(form, _("Sheet"), _("Of an Excel workbook."), layouts, 1, 0);
    form_add_choice(form, _("Layout"), _("How the file arranges its answers."), layouts, count, 0);
    for (int role = 0; role < MAPPED_ROLES; role++)
        form_add_choice(form, _(ROLES[role]), _("The column that holds this."), layouts, 1, 0);
}

void setup_fill(DataPane *pane) {
    Form *form = &pane->setup.form;
    const char *orders[] = {_("automatic"), _("day first"), _("month first")};
    const char *file_help = _("A file; ^O browses for it.");
    form->button = _("Import");
    add_destination(pane, form);
    add_reading(form);
    form_add_choice(form, _("Dates"), _("For dates such as 01/02/2026."), orders, COUNT_OF(orders),
                    0);
    form_add_text(form, _("Full marks"),
                  _("Where the file has none: a number, or top for the best mark given."), "");
    form_add_text(form, _("Pass mark %"), _("What counts as right. Usually 60."), "");
    form_add_text(form, _("Assessment"), _("Its name, instead of the sheet's title."), "");
    form_add_text(form, _("Its date"), _("Such as 2026-09-07."), "");
    form_add_text(form, _("Question bank"), file_help, "");
    form_add_text(form, _("Concept names"), file_help, "");
    form_add_text(form, _("Class list"), file_help, "");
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

void setup_offer(Setup *setup, const ImportReport *preview) {
    Form *form = &setup->form;
    if (!preview->columns.count)
        return;
    offer(form, FIELD_SHEET, (const char *[]){_("automatic")}, 1, preview->sheets.items,
          preview->sheets.count);
    for (int role = 0; role < MAPPED_ROLES; role++) {
        int found = form_choice(form, FIELD_ROLES + role) ? -1 : preview->mapped[role];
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
    for (int role = 0; map && role < MAPPED_ROLES; role++) {
        const Field *field = &form->fields.items[FIELD_ROLES + role];
        int column = field->choice - FIRST_COLUMN_CHOICE;
        if (field->choice && (column < 0 || goes_by_name(field)))
            map = arena_printf(arena, "%s%s=%s,", map, role_name(role),
                               column < 0 ? "" : field->choices[field->choice]);
        else if (field->choice)
            map = arena_printf(arena, "%s%s=%d,", map, role_name(role), column + 1);
    }
    return map;
}

/* NULL for an empty text, or for the first of the choices. */
static const char *given(const Form *form, int field, Arena *arena) {
    char path[PATH_MAX];
    const char *text = form_text(form, field);
    if (form->fields.items[field].choices ? !form_choice(form, field) : !*text)
        return NULL;
    return arena_text(arena, setup_field_is_file(field) ? path_from_typing(text, path) : text);
}

bool setup_options(const Setup *setup, Arena *arena, ImportOptions *options, Error *error) {
    const Form *form = &setup->form;
    const char *file = arena_text(arena, setup->file);
    if (!arena_ok(&form->storage, error))
        return false;
    bool append = form_choice(form, FIELD_INTO);
    *options = (ImportOptions){
        .files = arena_copy(arena, &file, sizeof file),
        .file_count = 1,
        .name = arena_text(arena, form_text(form, append ? FIELD_INTO : FIELD_NAME)),
        .questions = given(form, FIELD_QUESTIONS, arena),
        .concept_names = given(form, FIELD_CONCEPT_NAMES, arena),
        .students = given(form, FIELD_STUDENTS, arena),
        .format = given(form, FIELD_LAYOUT, arena),
        .encoding = given(form, FIELD_ENCODING, arena),
        .sheet = given(form, FIELD_SHEET, arena),
        .map = read_map(form, arena),
        .assessment = given(form, FIELD_ASSESSMENT, arena),
        .date = given(form, FIELD_DATE, arena),
        .dates = form_choice(form, FIELD_DATES),
        .append = append,
        .confirmed = setup->confirmed,
    };
    return arena_ok(arena, error) && import_set_marking(options, form_text(form, FIELD_PASS),
                                                        form_text(form, FIELD_MAXIMUM), error);
}
