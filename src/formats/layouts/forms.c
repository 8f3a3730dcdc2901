/* Quizzes of Google Forms and Microsoft Forms: a row for each submission. A field's answers are
 * followed by its points, under a header that repeats its title: "Title [Score]" over "1.00 / 2",
 * or "Points - Title" over "1". The added word is in the form's language. Fields that never have
 * points may ask who the student is. */
#include "base/i18n.h"
#include "formats/layouts/grid.h"

#include <stdlib.h>
#include <string.h>

enum { MICROSOFT_COMPLETED = 2, MICROSOFT_TOTAL = 5 };

typedef struct {
    int column;   /* of its answers */
    bool scored;  /* it is a question */
    double value; /* the one number above 0 that its cells have; NaN for none, 0 for several */
} FormField;

typedef struct {
    ARRAY(FormField) fields;
    Columns columns;
    QuestionGrid grid;
    bool anonymous; /* some row has no account */
} QuizForm;

static bool is_google_score(const char *title, const char *header) {
    size_t size = strlen(title);
    return size && !strncmp(header, title, size) && !strncmp(header + size, " [", 2);
}

/* The size of the word before " - Title", or 0. */
static size_t microsoft_word(const char *title, const char *header) {
    const char *dash = strstr(header, " - ");
    return *title && dash && !strcmp(dash + strlen(" - "), title) ? dash - header : 0;
}

static bool starts_field(const Intake *intake, int row, int column) {
    const Row *header = &intake->head[row];
    const char *title = header->cell[column], *next = row_cell(header, column + 1);
    if (is_google_score(title, next)) {
        bool shares = !strcmp(next + strlen(title), " [Score]");
        for (int i = row + 1; !shares && i < intake->head_count; i++)
            shares = strstr(row_cell(&intake->head[i], column + 1), " / ");
        return shares;
    }
    char word[WORD_SIZE];
    size_t size = microsoft_word(title, next);
    snprintf(word, sizeof word, "%.*s", (int)size, next);
    return size && (role_rank(ROLE_POINTS, word) >= 0 ||
                    microsoft_word(title, row_cell(header, column + 2)));
}

static bool starts_at(Intake *intake, int row) {
    for (int i = 0; i < intake->head[row].count; i++)
        if (starts_field(intake, row, i))
            return true;
    return false;
}

static bool find_fields(Intake *intake, QuizForm *form) {
    const Row *header = &intake->head[intake->header];
    for (int i = 0; i < header->count; i++)
        if (starts_field(intake, intake->header, i) &&
            !ARRAY_PUSH(form->fields, (FormField){i++, false, NAN}))
            return error_memory(intake->error);
    return true;
}

static void survey(Intake *intake, QuizForm *form, int account) {
    intake_pass_header(intake);
    for (Row row; intake_next(intake, &row);) {
        form->anonymous |= !strchr(row_cell(&row, account), '@');
        for (size_t i = 0; i < form->fields.count; i++) {
            FormField *field = &form->fields.items[i];
            const char *cell = row_cell(&row, field->column + 1), *slash = strrchr(cell, '/');
            double maximum;
            Mark mark;
            if (slash && number_read(slash + 1, &maximum)) {
                field->scored |= maximum > 0;
            } else if (!mark_parse(cell, &mark) || mark.kind != MARK_NONE) {
                field->scored = true;
                if (mark.points > 0 && mark.points != field->value)
                    field->value = isnan(field->value) ? mark.points : 0;
            }
        }
    }
    intake_rewind(intake);
}

/* What a field without points asks for, by the words in its title. */
static Role role_of_field(const char *title) {
    static const struct {
        Role role;
        const char *words;
    } ASKED[] = {
        {ROLE_STUDENT, "studentid|studentnumber|idnumber|rollnumber|学号|學號|考号|email|邮箱"},
        {ROLE_CLASS, "class|班级|班級|班别|section|period"},
        {ROLE_GIVEN_NAME, "firstname|givenname"},
        {ROLE_SURNAME, "lastname|surname|familyname"},
        {ROLE_NAME, "name|姓名|名字"}};
    char key[WORD_SIZE];
    for (int i = 0; i < COUNT_OF(ASKED); i++)
        if (word_has(word_key(title, key), ASKED[i].words) || role_rank(ASKED[i].role, title) >= 0)
            return word_has(key, "teacher|school|parent|老师|学校") ? ROLE_COUNT : ASKED[i].role;
    return ROLE_COUNT;
}

static int account_column(const Intake *intake, const Row *lead) {
    for (int row = intake->header + 1; row < intake->head_count; row++)
        for (int i = 0; i < lead->count; i++)
            if (strchr(row_cell(&intake->head[row], i), '@'))
                return i;
    return columns_named(lead, "email|emailaddress|电子邮件");
}

static int first_column_with(const Intake *intake, const Row *lead, const char *text) {
    for (int i = 0; intake->header + 1 < intake->head_count && i < lead->count; i++)
        if (strstr(row_cell(&intake->head[intake->header + 1], i), text))
            return i;
    return -1;
}

/* An account says who the student is if everybody has one, and otherwise the form's fields do. */
static void find_students(Intake *intake, QuizForm *form) {
    const Row *header = &intake->head[intake->header];
    Row lead = {header->cell, .count = form->fields.items->column};
    Columns *columns = &form->columns;
    layout_student_columns(intake, &lead, columns);
    int account = account_column(intake, &lead), clock = first_column_with(intake, &lead, ":");
    bool microsoft = lead.count > MICROSOFT_TOTAL && clock == MICROSOFT_COMPLETED - 1;
    survey(intake, form, account);
    if (!form->anonymous || columns->at[ROLE_STUDENT] == account)
        layout_prefer(intake, columns, ROLE_STUDENT, form->anonymous ? -1 : account);
    if (microsoft && form->anonymous)
        layout_prefer(intake, columns, ROLE_NAME, -1);
    if (microsoft || !columns_have(columns, ROLE_TIME))
        layout_prefer(intake, columns, ROLE_TIME, microsoft ? MICROSOFT_COMPLETED : clock);
    for (size_t i = 0; i < form->fields.count; i++) {
        const FormField *field = &form->fields.items[i];
        Role role = field->scored ? ROLE_COUNT : role_of_field(header->cell[field->column]);
        if (role != ROLE_COUNT && !columns_have(columns, role))
            layout_prefer(intake, columns, role, field->column);
    }
    intake_note_columns(intake, header, columns);
    int total = columns_find_role(&lead, ROLE_TOTAL);
    form->grid.total = layout_total(intake, total >= 0  ? total
                                            : microsoft ? MICROSOFT_TOTAL
                                                        : first_column_with(intake, &lead, " / "));
}

/* Microsoft gives no full marks, but marks its own questions all or nothing. */
static bool add_questions(Intake *intake, QuizForm *form) {
    const Row *header = &intake->head[intake->header];
    for (size_t i = 0; i < form->fields.count; i++) {
        const FormField *field = &form->fields.items[i];
        const char *title = header->cell[field->column];
        int earlier = 0;
        for (size_t j = 0; j < i; j++)
            earlier += !strcmp(header->cell[form->fields.items[j].column], title);
        if (!field->scored)
            continue;
        const char *label =
            earlier ? arena_printf(&intake->file_storage, "%s (%d)", title, earlier + 1) : title;
        GridColumn *added = arena_ok(&intake->file_storage, intake->error)
                                ? grid_add(intake, &form->grid, field->column + 1, label, NAN)
                                : NULL;
        if (!added)
            return false;
        if (field->value > 0 && intake->bank_maximum < 0 && intake->options->maximum <= 0) {
            added->maximum = field->value;
            intake_note(intake,
                        _("The file gives no full marks, so they are taken from the marks given."));
        }
        added->choices = intake_use(intake, field->column);
        intake_text(intake, added->question, title);
    }
    return true;
}

static bool read_form(Intake *intake) {
    QuizForm form = {.grid.certain = true};
    bool ok =
        find_fields(intake, &form) && intake_assessment(intake, grid_title(intake, intake->header));
    if (ok && form.fields.items)
        find_students(intake, &form);
    ok = ok && add_questions(intake, &form) &&
         grid_read_submissions(intake, &form.grid, &form.columns);
    free(form.fields.items);
    free(form.grid.columns.items);
    return ok;
}

const Layout FORMS_LAYOUT = {"forms", starts_at, read_form, false};
