/* Who is who. An id is text, and names one student unless classes number their students apart. */
#include "base/i18n.h"
#include "base/system.h"
#include "formats/import/sheets.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static bool given(const char *text) {
    return text && *text;
}

const char *intake_shown(const Intake *intake, const char *text) {
    return intake->options->anonymous ? "***" : text;
}

/* As word_spelling, with "Cole, Amy" as "Amy Cole". */
static char *name_spelling(const char *name) {
    const char *comma = strchr(name, ',');
    char turned[WORD_SIZE];
    if (!comma || strlen(name) >= sizeof turned)
        return word_spelling(name);
    snprintf(turned, sizeof turned, "%s%.*s", comma + 1, (int)(comma - name), name);
    return word_spelling(turned);
}

/* As word_spelling, with "五(1)班" and "五年级1班" as "五1班". Two numbers stay apart. */
static char *class_spelling(const char *group) {
    char *spelling = word_spelling(group), *end = spelling;
    for (const char *at = spelling; at && *at;) {
        size_t size = strncmp(at, "年级", strlen("年级")) ? strspn(at, "()") : strlen("年级");
        if (!size)
            *end++ = *at++;
        else if (end > spelling && isdigit((unsigned char)end[-1]) &&
                 isdigit((unsigned char)at[size]))
            *end++ = '(';
        at += size;
    }
    if (end)
        *end = '\0';
    return spelling;
}

/* The class's name as it was first written, unless it is `stored` as it stands. NULL when memory
 * ran out. */
static const char *name_class(Intake *intake, const char *group, bool stored) {
    int known = names_find(&intake->class_names.keys, group);
    if (known >= 0)
        return intake->class_names.meanings.items[known];
    char *spelling = class_spelling(group);
    const char *first = intake_alias(intake, &intake->class_spellings, spelling, group);
    free(spelling);
    if (first && !stored && strcmp(first, group) != 0)
        intake_note(intake, _("The class '%s' is read as '%s'."), group, first);
    return intake_alias(intake, &intake->class_names, group, first && stored ? group : first);
}

static bool differ(const char *stored, const char *text) {
    if (!stored || !text || !*text || !strcmp(stored, text))
        return false;
    char *left = name_spelling(stored), *right = name_spelling(text);
    bool same = left && right && !strcmp(left, right);
    free(left);
    free(right);
    return !same;
}

static bool index_name(Intake *intake, int student, const char *name) {
    char *spelling = name_spelling(name);
    int index = spelling ? names_add(&intake->names, spelling) : -1;
    free(spelling);
    if (index >= 0 && index < (int)intake->bearer.count)
        intake->bearer.items[index] = intake->bearer.items[index] == student ? student : -1;
    else if (index < 0 || !ARRAY_PUSH(intake->bearer, student))
        return error_memory(intake->error);
    return true;
}

static bool add_state(Intake *intake, const char *id) {
    intake->namesakes |= strstr(id, " (") != NULL;
    IntakeStudent state = {.latest.other = -1, .hash = XXH3_64bits(id, strlen(id))};
    return ARRAY_PUSH(intake->students, state) || error_memory(intake->error);
}

/* A student without a name may have their name for an id. */
bool intake_index_students(Intake *intake) {
    for (int s = 0; s < intake->catalog.student_ids.count; s++) {
        const char *id = intake->catalog.student_ids.text[s],
                   *name = intake->catalog.students.items[s].name;
        const char *group = intake->catalog.students.items[s].group;
        if (group && !name_class(intake, group, true))
            return error_memory(intake->error);
        bool wordy = !strpbrk(id, "0123456789");
        if (!add_state(intake, id) || ((name || wordy) && !index_name(intake, s, name ? name : id)))
            return false;
    }
    return true;
}

/* The known student whom this row names without their id, or without the zeros that a spreadsheet
 * dropped from it. -1 for none. */
static bool find_by_name(Intake *intake, const StudentCells *who, int *student) {
    char *spelling = name_spelling(who->name);
    if (!spelling)
        return error_memory(intake->error);
    int index = names_find(&intake->names, spelling);
    free(spelling);
    int found = index < 0 ? -1 : intake->bearer.items[index];
    if (index >= 0 && found < 0 && !given(who->id))
        return error_set(intake->error,
                         _("several students have the name '%s'; give this row its student's id"),
                         intake_shown(intake, who->name));
    if (found < 0)
        return true;
    const char *id = intake->catalog.student_ids.text[found];
    bool same_number =
        given(who->id) && !strcmp(id + strspn(id, "0"), who->id + strspn(who->id, "0"));
    if (!same_number && differ(intake->catalog.students.items[found].group, who->group))
        return true;
    bool earlier = intake->students.items[found].file != intake->file;
    if (given(who->id) && earlier && !intake->catalog.students.items[found].name)
        return error_set(intake->error,
                         _("the dataset knows '%s' by name, and this file by an id; leave the ids "
                           "out with --map student="),
                         intake_shown(intake, who->name));
    bool unpadded = earlier || intake->students.items[found].unpadded;
    if (!given(who->id) || (unpadded && same_number))
        *student = found;
    if (given(who->id) && *student >= 0)
        intake->students.items[found].unpadded = true;
    return true;
}

/* A spreadsheet shows a long number as 2.02E+11, and many ids then look alike. */
static bool check_digits(Intake *intake, const char *id) {
    double number;
    return !contains_in_any_case(id, "e+") || !number_read(id, &number) ||
           error_set(intake->error,
                     _("a spreadsheet has rounded the id '%s'; format the column as text, and save "
                       "it again"),
                     intake_shown(intake, id));
}

/* Whether the row is about someone else, in another class, who has the same id or name. */
static bool is_namesake(const Intake *intake, int student, const StudentCells *who) {
    const CatalogStudent *known = &intake->catalog.students.items[student];
    return differ(known->group, who->group) &&
           (!given(who->id) || differ(known->name, who->name) || (who->once && !known->name));
}

/* What a namesake is called. NULL when memory ran out. */
static const char *id_in_class(Intake *intake, const char *id, const char *group) {
    buffer_truncate(&intake->id, 0);
    buffer_printf(&intake->id, "%s (%s)", id, group);
    return intake->id.failed ? NULL : intake->id.bytes;
}

static int find_or_add(Intake *intake, const StudentCells *who) {
    Catalog *catalog = &intake->catalog;
    const char *id = given(who->id) ? who->id : who->name;
    const char *full =
        intake->namesakes && given(who->group) ? id_in_class(intake, id, who->group) : NULL;
    int student = full ? names_find(&catalog->student_ids, full) : -1;
    if (student >= 0)
        return student;
    student = intake->last_student;
    if (student < 0 || strcmp(catalog->student_ids.text[student], id) != 0)
        student = names_find(&catalog->student_ids, id);
    if (student < 0 &&
        !(check_digits(intake, id) && (!given(who->name) || find_by_name(intake, who, &student))))
        return -1;
    if (student >= 0 && !is_namesake(intake, student, who))
        return student;
    if (student >= 0)
        id = id_in_class(intake, id, who->group);
    student = id ? catalog_student(catalog, id) : -1;
    if (student < 0) {
        error_memory(intake->error);
        return -1;
    }
    bool ready = student < (int)intake->students.count ||
                 (add_state(intake, id) && (given(who->id) || index_name(intake, student, id)));
    return ready ? student : -1;
}

static bool set_fold(Intake *intake, int student, const char *text) {
    CatalogStudent *entry = &intake->catalog.students.items[student];
    double fold = *text - '0';
    if (!(fold >= 0 && fold < FOLD_COUNT && !text[1]) &&
        !(number_read(text, &fold) && fold == floor(fold) && fold >= FOLD_HELD_OUT &&
          fold < FOLD_COUNT))
        return value_is_missing(text) ||
               error_set(intake->error,
                         _("'%.80s' is not a fold; write 0 to 4, or -1 for the test set"), text);
    if (entry->fold != FOLD_NONE && entry->fold != fold)
        return error_set(intake->error,
                         _("the student '%s' is in fold %d and in fold %d; give each student one "
                           "fold, or leave the column out with --map fold="),
                         intake_shown(intake, intake->catalog.student_ids.text[student]),
                         entry->fold, (int)fold);
    entry->fold = (int8_t)fold;
    return true;
}

static bool check_identity(Intake *intake, int student, const StudentCells *who) {
    const char *id = intake->catalog.student_ids.text[student];
    const char *name = intake->catalog.students.items[student].name;
    if (differ(name, who->name))
        return error_set(intake->error,
                         _("the names '%s' and '%s' share the id '%s'; give each student an id of "
                           "their own, or correct a stored name with a class list (--students)"),
                         intake_shown(intake, name), intake_shown(intake, who->name),
                         intake_shown(intake, id));
    if (who->once && intake->students.items[student].file == intake->file)
        return error_set(intake->error,
                         _("'%s' has a second row; if these are two students, give them different "
                           "ids or names, and otherwise remove one row"),
                         intake_shown(intake, id));
    return true;
}

/* Tools write '007 so that a spreadsheet keeps the zeros. An id that is stored so stays so. */
static const char *without_apostrophe(const Intake *intake, const char *id) {
    bool guarded = *id == '\'' && id[1] && !id[1 + strspn(id + 1, "0123456789")];
    return id + (guarded && names_find(&intake->catalog.student_ids, id) < 0);
}

int intake_student(Intake *intake, StudentCells who) {
    if (who.id)
        who.id = without_apostrophe(intake, who.id);
    if (given(who.id) && who.name && value_is_error(who.name)) /* a failed look-up by the id */
        who.name = "";
    if (who.group && value_is_error(who.group))
        who.group = "";
    if (!value_check(given(who.id) ? who.id : who.name ? who.name : "", intake->error))
        return -1;
    if (!given(who.id) && !given(who.name)) {
        error_set(intake->error, _("the row names no student; fill that cell in"));
        return -1;
    }
    if (given(who.group) && !(who.group = name_class(intake, who.group, false))) {
        error_memory(intake->error);
        return -1;
    }
    int student = find_or_add(intake, &who);
    if (student < 0 || !check_identity(intake, student, &who) ||
        (given(who.fold) && !set_fold(intake, student, who.fold)))
        return -1;
    Catalog *catalog = &intake->catalog;
    CatalogStudent *entry = &catalog->students.items[student];
    IntakeStudent *state = &intake->students.items[student];
    if (!entry->name && given(who.id) && given(who.name)) {
        entry->name = arena_text(&catalog->storage, who.name);
        if (!index_name(intake, student, who.name))
            return -1;
    }
    if (who.group && (!entry->group || state->file != intake->file) && !value_is_missing(who.group))
        entry->group = arena_text(&catalog->storage, who.group);
    if (state->file != intake->file && entry->group)
        intake->fingerprint +=
            XXH3_64bits_withSeed(entry->group, strlen(entry->group), state->hash);
    entry->changed = true;
    state->file = intake->file;
    return intake->last_student = student;
}

int intake_row_student(Intake *intake, const Columns *columns, const Row *row, bool once) {
    StudentCells who = {
        columns_cell(columns, row, ROLE_STUDENT), columns_cell(columns, row, ROLE_NAME),
        columns_cell(columns, row, ROLE_CLASS), columns_cell(columns, row, ROLE_FOLD), once};
    const char *sheet = rows_sheet(intake->rows);
    if (sheet && !columns_have(columns, ROLE_CLASS) && sheet_names_class(sheet))
        who.group = sheet;
    const char *first = columns_cell(columns, row, ROLE_GIVEN_NAME);
    const char *last = columns_cell(columns, row, ROLE_SURNAME);
    if (!*first && !*last)
        return intake_student(intake, who);
    Buffer name = {0};
    first = *first ? first : who.name;
    if ((unsigned char)*last >= 0xE3) /* East Asian names start with the surname */
        buffer_printf(&name, "%s%s", last, first);
    else
        buffer_printf(&name, "%s%s%s", first, *first && *last ? " " : "", last);
    who.name = name.bytes;
    int student = buffer_ok(&name, intake->error) ? intake_student(intake, who) : -1;
    buffer_free(&name);
    return student;
}

int intake_numbered_student(Intake *intake) {
    int number = ++intake->numbered_students;
    if (number == 1) /* a later file's first row is not the first file's student */
        intake->number_prefix = intake->students.count ? intake_file_stem(intake) : "";
    char id[256];
    snprintf(id, sizeof id, "%.200s%s%d", intake->number_prefix, *intake->number_prefix ? "-" : "",
             number);
    int student = intake_student(intake, (StudentCells){.id = id});
    if (student >= 0)
        intake->students.items[student].hash = XXH3_64bits(&number, sizeof number);
    return student;
}
