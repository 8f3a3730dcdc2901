#include "formats/cells/values.h"

#include "base/i18n.h"
#include "base/text.h"
#include "data/marking.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

static int32_t plain_character(int32_t character) {
    if (character > 0xFF00 && character <= 0xFF5E)
        return character + '!' - 0xFF01;
    if (character == 0x2212)
        return '-';
    return character == 0x3000 || character == 0xA0 || character == 0x202F ? ' ' : character;
}

static int32_t spelled_character(int32_t character, void *context) {
    (void)context;
    character = plain_character(character);
    return character == ' ' ? 0x200B : character; /* which UTF8PROC_IGNORE drops */
}

char *word_spelling(const char *name) {
    utf8proc_uint8_t *key;
    int options = UTF8PROC_NULLTERM | UTF8PROC_COMPOSE | UTF8PROC_IGNORE;
    utf8proc_ssize_t size = utf8proc_map_custom(
        (const utf8proc_uint8_t *)name, 0, &key,
        options | (strlen(name) > 2 ? UTF8PROC_CASEFOLD : 0), spelled_character, NULL);
    if (size > 1 && key[size - 1] == '.')
        key[size - 1] = '\0';
    return (char *)key;
}

static const char *fold(const char *text, bool bare, char word[static WORD_SIZE]) {
    size_t size = 0;
    while (*text) {
        int32_t character = plain_character(text_next(&text));
        bool ascii = character < 0x80;
        if (character == 0xFE0F || character == 0x200B || (bare && ascii && !isalnum(character)))
            continue;
        if (size + 5 > WORD_SIZE)
            return memset(word, 0, 1);
        size += utf8proc_encode_char(ascii ? tolower(character) : character,
                                     (utf8proc_uint8_t *)word + size);
    }
    word[size] = '\0';
    return word;
}

const char *word_folded(const char *text, char word[static WORD_SIZE]) {
    return fold(text, false, word);
}

const char *word_key(const char *text, char word[static WORD_SIZE]) {
    return fold(text, true, word);
}

/* The size of a list's first entry. A bar that starts an entry is the entry itself. */
static size_t entry_size(const char *list) {
    return *list ? 1 + strcspn(list + 1, "|") : 0;
}

#define FOR_ENTRIES(entry, size, list)                                                             \
    for (const char *(entry) = (list); ((size) = entry_size(entry));                               \
         (entry) += (size) + ((entry)[size] != '\0'))

/* These two run for most cells, and most entries differ from the word in their first byte. */
int word_place(const char *word, const char *list) {
    if (!*word || !strchr(list, *word))
        return -1;
    for (int place = 0; *list; place++) {
        const char *at = word;
        for (bool first = true; *at && *at == *list && (first || *list != '|'); first = false, at++)
            list++;
        if (!*at && (!*list || *list == '|'))
            return place;
        for (list += at == word; *list && *list++ != '|';)
            continue;
    }
    return -1;
}

bool word_has(const char *word, const char *list) {
    size_t size;
    FOR_ENTRIES(entry, size, list) {
        for (const char *at = word; *at; at++)
            if (*at == *entry && !strncmp(at, entry, size))
                return true;
    }
    return false;
}

/* Digits with perhaps a point among them. Up to 15 of them are exact, and so is their power of
 * ten, so the quotient is the nearest double, as strtod's is. */
static bool read_plain_number(const char *text, double *number) {
    int64_t digits = 0, scale = 0;
    int count = 0;
    for (; *text && count < 15; text++) {
        if (*text == '.' && !scale) {
            scale = 1;
            continue;
        }
        if (*text < '0' || *text > '9')
            return false;
        digits = digits * 10 + *text - '0';
        scale *= 10;
        count++;
    }
    if (*text || !count)
        return false;
    *number = scale ? (double)digits / (double)scale : (double)digits;
    return true;
}

bool number_read(const char *text, double *number) {
    if (read_plain_number(text, number))
        return true;
    if (isalpha((unsigned char)*text) && (unsigned char)*text < 0x80)
        return false;
    if (text_to_number(text, number))
        return true;
    char word[WORD_SIZE];
    word_folded(text, word);
    char *start = word + strspn(word, " '"), *end = start + strspn(start, "0123456789+-.,");
    const char *unit = end + strspn(end, " ");
    if (!strcmp(unit, "½") && start + strspn(start, "0123456789") == end) {
        *number = strtod(start, NULL) + 0.5;
        return true;
    }
    if (*unit && word_place(unit, "分|pt|pts|point|points|mark|marks") < 0)
        return false;
    *end = '\0';
    char *comma = strchr(start, ',');
    if (comma && end - comma == 4 && *start != '0') /* thousands, or thousandths? */
        return false;
    if (comma)
        *comma = '.';
    return text_to_number(start, number);
}

static const char RIGHT[] = "true|√|对|正确|✓|✔|✅|☑|yes|y|t|right|correct|pass|是|對|正確|答对|真";
static const char WRONG[] =
    "false|×|错|错误|✗|✘|✕|✖|❌|Ⅹ|x|no|n|f|wrong|incorrect|hint|fail|否|錯|錯誤|答错|假";
static const char EMPTY[] = "-|--|---|—|——|–";
static const char LEFT_BLANK[] = "blank|skipped|omitted|not answered|no answer|unanswered|"
                                 "not attempted|未答|未作答|未做|未填|空|空白|漏做";
static const char NO_ANSWER[] =
    "/|.|na|n/a|#n/a|<na>|nan|null|none|nil|\\n|ex|not set|无|未选|未选做|不做|免做";
static const char UNMARKED[] =
    "requires grading|not yet graded|ungraded|unmarked|not marked|pending|未评分|需要评分|尚未评分|"
    "未批改|未批|待批|待批改|未阅|未評分|需要評分|尚未評分";
static const char ABSENT[] =
    "absent|abs|missing|excused|exempt|withdrawn|缺考|缺|缺席|未交|未提交|未考|"
    "未参加|缺交|請假|请假|病假|事假|免考|缓考|转学|休学|退学|未扫|未扫描|未扫,不计排名|"
    "已转学|转出|已转出|已休学|已退学|未到|off roll";

bool value_says_absent(const char *text) {
    char word[WORD_SIZE];
    return word_place(word_folded(text, word), ABSENT) >= 0;
}

bool value_says_unmarked(const char *text) {
    char word[WORD_SIZE];
    return word_place(word_folded(text, word), UNMARKED) >= 0;
}

bool mark_parse(const char *text, Mark *mark) {
    *mark = (Mark){MARK_POINTS, *text - '0', .maximum = NAN};
    if (isdigit((unsigned char)text[0]) && !text[1])
        return true;
    if (!*text) {
        *mark = (Mark){MARK_NONE, NAN, NAN, GAP_EMPTY};
        return true;
    }
    if (number_read(text, &mark->points))
        return true;
    char word[WORD_SIZE];
    word_folded(text, word);
    char *sign = word + strcspn(word, "/%");
    bool percent = !strcmp(sign, "%");
    if (sign > word && (percent || (*sign && number_read(sign + 1, &mark->maximum)))) {
        *sign = '\0';
        mark->maximum = percent ? 100 : mark->maximum;
        if (word[strspn(word, "- ")])
            return number_read(word, &mark->points);
        *mark = NO_MARK; /* Google Forms writes "-- / 2" until it is marked */
        return true;
    }
    *mark = NO_MARK;
    if (word_place(word, RIGHT) >= 0)
        mark->kind = MARK_RIGHT;
    else if (word_place(word, WRONG) >= 0)
        mark->kind = MARK_WRONG;
    else if (word_place(word, "半对|半對") >= 0)
        *mark = (Mark){MARK_POINTS, 0.5, .maximum = 1};
    else if (word_place(word, EMPTY) >= 0)
        mark->gap = GAP_EMPTY;
    else if (word_place(word, LEFT_BLANK) >= 0)
        mark->gap = GAP_LEFT_BLANK;
    return mark->kind != MARK_NONE || mark->gap || word_place(word, NO_ANSWER) >= 0 ||
           word_place(word, ABSENT) >= 0 || word_place(word, UNMARKED) >= 0;
}

/* The options that a cell of letters names, a bit for each; 0 for any other cell. Mixed case or
 * a letter twice makes a word, such as "Bad" or "add". */
static unsigned options_named(const char *text) {
    char word[WORD_SIZE];
    unsigned options = 0, first = ((unsigned char)*text | ('a' - 'A')) - 'a';
    if (*text && !text[1])
        return first <= 'h' - 'a' ? 1U << first : 0;
    if (strpbrk(text, "ABCDEFGH") && strpbrk(text, "abcdefgh"))
        return 0;
    for (const char *at = word_folded(text, word); *at; at++) {
        bool letter = *at >= 'a' && *at <= 'h';
        if (letter ? options >> (*at - 'a') & 1 : !strchr(",; .()、", *at))
            return 0;
        options |= letter ? 1U << (*at - 'a') : 0;
    }
    return options;
}

/* "T", "true" and "√" are one answer, and so are "0.5" and "0.50". */
static bool same_answer(const char *choice, const char *key) {
    char left[WORD_SIZE], right[WORD_SIZE];
    if (!strcmp(choice, key))
        return true;
    unsigned options = options_named(key), chosen = options ? options_named(choice) : 0;
    if (chosen)
        return chosen == options;
    if (*word_folded(choice, left) && !strcmp(left, word_folded(key, right)))
        return true;
    double given, wanted;
    if (number_read(choice, &given) && number_read(key, &wanted))
        return given == wanted;
    static const char YES[] = "true|t|√|✓|✔|对|對|正确|正確|是|yes",
                      NO[] = "false|f|×|✗|✘|x|错|錯|错误|錯誤|否|no";
    word_folded(key, right);
    return (word_place(left, YES) >= 0 && word_place(right, YES) >= 0) ||
           (word_place(left, NO) >= 0 && word_place(right, NO) >= 0 &&
            strlen(left) + strlen(right) > 2); /* F may be an option, and X a spoilt one */
}

const char *choice_spelled(const char *choice, const char *key, char word[static WORD_SIZE]) {
    if (!key || same_answer(choice, key))
        return key ? key : choice;
    unsigned options = options_named(key) ? options_named(choice) : 0;
    char *end = word;
    for (int i = 0; options >> i; i++)
        if (options >> i & 1)
            *end++ = (char)((strpbrk(key, "abcdefgh") ? 'a' : 'A') + i);
    *end = '\0';
    return options ? word : choice;
}

bool choice_is_partly_right(const char *choice, const char *key) {
    unsigned chosen = options_named(choice), wanted = options_named(key);
    return chosen && chosen != wanted && !(chosen & ~wanted);
}

Mark mark_of_choice(const char *choice, const char *key) {
    Mark mark;
    bool same = *choice && same_answer(choice, key);
    if (!same && mark_parse(choice, &mark) && mark.kind == MARK_NONE)
        return mark;
    return (Mark){same ? MARK_RIGHT : MARK_WRONG, NAN, .maximum = NAN};
}

bool choice_matches_key(const char *choice, const char *key) {
    return mark_of_choice(choice, key).kind == MARK_RIGHT;
}

bool value_is_error(const char *text) {
    return (*text == '#' || *text == '=') &&
           word_place(text, "#N/A|#REF!|#VALUE!|#DIV/0!|#NAME?|#NUM!|#NULL!|#SPILL!|#CALC!|"
                            "#ERROR!|" UNCALCULATED) >= 0;
}

bool value_check(const char *text, Error *error) {
    if (!value_is_error(text))
        return true;
    return strcmp(text, UNCALCULATED)
               ? error_set(error, _("the cell shows the spreadsheet's error %s; mend its formula"),
                           text)
               : error_set(error, _("the cell's formula has not been calculated; open the file in "
                                    "a spreadsheet, and save it again"));
}

bool value_is_missing(const char *text) {
    return !*text || (strchr("Nn#<\\-\xE2", *text) &&
                      word_place(text, "NA|N/A|#N/A|<NA>|nan|NaN|null|NULL|None|\\N|-|—") >= 0);
}

bool mark_read(const char *text, Mark *mark, Error *error) {
    return mark_parse(text, mark) ||
           (value_check(text, error) &&
            error_set(error,
                      _("'%.80s' is not a mark; write points, 1 or 0, or a tick or a cross, and NA "
                        "for no answer. If the cells are students' answers, give their key"),
                      text));
}

bool points_judge(double points, double maximum, double pass, bool *correct, Error *error) {
    *correct = marking_passes(points, maximum, pass);
    return points <= maximum ||
           error_set(error, _("the mark %g is above the maximum of %g; correct one of them"),
                     points, maximum);
}

void points_add_text(Buffer *out, double points, double maximum) {
    if (!isnan(points))
        buffer_printf(out, "%g/%g", points, maximum);
}

/* The size of the separator at `text`, or 0. */
static size_t separator_size(const char *text, const char *separators) {
    size_t size;
    FOR_ENTRIES(entry, size, separators) {
        if (*text == *entry && !strncmp(text, entry, size))
            return size;
    }
    return 0;
}

static void trim_end(Buffer *text) {
    while (text->size && isspace((unsigned char)text->bytes[text->size - 1]))
        buffer_truncate(text, text->size - 1);
}

bool concepts_next(const char **list, const char *separators, Buffer *concept) {
    const char *at = *list;
    buffer_truncate(concept, 0);
    while (*at) {
        size_t slashes = strspn(at, "\\"), size = separator_size(at + slashes, separators);
        if (!size) {
            size = slashes ? slashes : 1;
            buffer_add(concept, at, concept->size || !isspace((unsigned char)*at) ? size : 0);
            at += size;
            continue;
        }
        buffer_add(concept, at, slashes / 2);
        buffer_add(concept, at + slashes, slashes % 2 ? size : 0);
        at += slashes + size;
        if (slashes % 2 == 0 && concept->size)
            break;
    }
    *list = at;
    trim_end(concept);
    return concept->size;
}

/* Doubles the backslashes that end the list, since a separator comes next. */
static void guard_backslashes(Buffer *list) {
    size_t count = 0;
    while (count < list->size && list->bytes[list->size - 1 - count] == '\\')
        count++;
    while (count--)
        buffer_add(list, "\\", 1);
}

void concepts_join(Buffer *list, const char *concept) {
    guard_backslashes(list);
    buffer_add(list, ";", list->size > 0);
    for (; *concept; concept++) {
        if (separator_size(concept, CONCEPTS_NATIVE)) {
            guard_backslashes(list);
            buffer_add(list, "\\", 1);
        }
        buffer_add(list, concept, 1);
    }
}
