/* A block of lines for each student, after a line with its length or its student:
 *   three lines: concepts, marks (DKT, DKVMN)
 *   four lines:  questions, concepts, marks (AKT)
 *   six lines:   questions, concepts, marks, times, durations, with NA for a missing one (pyKT) */
#include "base/i18n.h"
#include "formats/layouts/layout.h"

#include <string.h>

enum { LONGEST_BLOCK = 6 };

static int marks_line(int lines) {
    return lines == 3 ? 2 : 3;
}

static bool is_length(const char *text, int length) {
    double number;
    return number_read(text, &number) && number == length;
}

/* How many blocks of this many lines start the file, or 0 if one of them is not such a block. */
static int count_blocks(const Intake *intake, int lines) {
    int count = 0;
    for (const Row *block = intake->head; block + lines <= intake->head + intake->head_count;
         block += lines, count++) {
        const Row *marks = &block[marks_line(lines)];
        int width = row_width(block), length = row_width(marks);
        bool opens = lines == 3   ? width == 1 || is_length(row_cell(block, 1), length)
                     : lines == 4 ? width <= 2
                                  : width == 2 && is_length(block->cell[1], length);
        bool fits = row_width(&block[marks_line(lines) - 1]) == length ||
                    (lines == LONGEST_BLOCK && row_width(&block[1]) == length);
        if (width > 2 || !opens || (!count && !fits) || !row_is_binary(marks, 0))
            return 0;
    }
    return count;
}

static int block_lines(const Intake *intake) {
    static const int CHOICES[] = {LONGEST_BLOCK, 4, 3};
    bool matrix = true;
    for (int i = 0; i < intake->head_count; i++)
        matrix &=
            row_is_binary(&intake->head[i], 0) && intake->head[i].count == intake->head[0].count;
    for (int i = 0; !matrix && i < COUNT_OF(CHOICES); i++)
        if (count_blocks(intake, CHOICES[i]))
            return CHOICES[i];
    return 0;
}

static bool starts_at(Intake *intake, int row) {
    return !row && block_lines(intake);
}

static Row list_of(const Row *line, Arena *arena) {
    Row list = {.count = row_width(line)};
    if (list.count == 1 && !strcmp(line->cell[0], "NA"))
        return (Row){0};
    list.cell = ARENA_NEW(arena, const char *, list.count);
    for (int i = 0; list.cell && i < list.count; i++)
        list.cell[i] = arena_text(arena, line->cell[i]);
    return list;
}

/* The opening line is a length, an id, "id,length", or AKT's "index,id". */
static int block_student(Intake *intake, const Row *opening, int lines, int length, bool counted) {
    if (opening->count > 2 || !opening->count) {
        error_set(intake->error, _("a student's block should start here; give each %d lines"),
                  lines);
        return -1;
    }
    const char *last = opening->cell[opening->count - 1];
    if (counted && !is_length(last, length)) {
        error_set(intake->error,
                  _("the block announces %.20s marks and has %d; correct it, or copy the file "
                    "again if it was cut short"),
                  last, length);
        return -1;
    }
    if (counted && opening->count == 1)
        return intake_numbered_student(intake);
    return intake_student(intake, (StudentCells){.id = counted ? opening->cell[0] : last});
}

/* Whether the opening lines end in lengths, as most of the first blocks show. */
static bool are_counted(const Intake *intake, int lines) {
    int blocks = count_blocks(intake, lines), counted = 0;
    for (const Row *block = intake->head; block < intake->head + blocks * lines; block += lines)
        counted +=
            is_length(block->cell[row_width(block) - 1], row_width(&block[marks_line(lines)]));
    return 2 * counted >= blocks;
}

static bool read_all(Intake *intake, Arena *arena) {
    int lines = block_lines(intake);
    bool counted = are_counted(intake, lines);
    for (Row row; intake_next(intake, &row); arena_reset(arena)) {
        int64_t start = row.line;
        Row list[LONGEST_BLOCK] = {list_of(&row, arena)};
        for (int i = 1; i < lines; i++) {
            if (!intake_next(intake, &row))
                return intake->cut || error_set(intake->error, _("the file ends within a student's "
                                                                 "block; copy it again"));
            list[i] = list_of(&row, arena);
        }
        intake->line = start;
        Sequence sequence = {.concepts = list[marks_line(lines) - 1],
                             .marks = list[marks_line(lines)],
                             .questions = lines > 3 ? list[1] : (Row){0},
                             .times = list[4],
                             .durations = list[5],
                             .escaped = lines == LONGEST_BLOCK};
        if (!arena_ok(arena, intake->error) ||
            !sequence_read(intake,
                           block_student(intake, list, lines, sequence.marks.count, counted),
                           &sequence, false))
            return false;
    }
    return true;
}

static bool read_blocks(Intake *intake) {
    Arena arena = {0};
    bool ok = read_all(intake, &arena);
    arena_free(&arena);
    return ok;
}

const Layout BLOCKS_LAYOUT = {"lines", starts_at, read_blocks, false};
