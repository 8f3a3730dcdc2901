#include "formats/cells/values.h"

#include "base/i18n.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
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

int word_place(const char *word, const char *list) {
    int place = 0;
    size_t size;
    FOR_ENTRIES(entry, size, list) {
        if (!strncmp(word, entry, size) && !word[size])
            return place;
        place++;
    }
    return -1;
}

bool word_has(const char *word, const char *list) {
    size_t size;
    FOR_ENTRIES(entry, size, list) {
        if (memmem(word, strlen(word), entry, size))
            return true;
    }
    return false;
}

bool number_read(const char *text, double *number) {
    if (text_to_number(text, number))
        return true;
    char word[WORD_SIZE];
    word_folded(text, word);
    char *start = word + strspn(word, " '"), *end = start + strspn(start, "0123456789+-.,");
    const char *unit = end + strspn(end, " ");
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
static const char NO_ANSWER[] =
    "-|--|---|—|——|–|/|.|na|n/a|#n/a|"
    "<na>|nan|null|none|nil|\\n|ex|"
    "blank|skipped|omitted|not answered|no answer|requires grading|not yet graded|"
    "未答|未作答|未做|空|无|未评分|需要评分|尚未评分|未批改|未阅";
static const char ABSENT[] =
    "absent|abs|missing|excused|exempt|withdrawn|缺考|缺|缺席|未交|未提交|未考|"
    "未参加|请假|病假|事假|免考|缓考|转学|休学|退学|未扫|未扫描|未扫,不计排名";

bool value_says_absent(const char *text) {
    char word[WORD_SIZE];
    return word_place(word_folded(text, word), ABSENT) >= 0;
}

bool mark_parse(const char *text, Mark *mark) {
    *mark = (Mark){MARK_POINTS, *text - '0', NAN};
    if (isdigit((unsigned char)text[0]) && !text[1])
        return true;
    if (number_read(text, &mark->points))
        return true;
    char word[WORD_SIZE];
    word_folded(text, word);
    char *sign = word + strcspn(word, "/%");
    bool percent = !strcmp(sign, "%");
    if (sign > word && (percent || (*sign && number_read(sign + 1, &mark->maximum)))) {
        *sign = '\0';
        mark->maximum = percent ? 100 : mark->maximum;
        return number_read(word, &mark->points);
    }
    *mark = (Mark){MARK_NONE, NAN, NAN};
    if (word_place(word, RIGHT) >= 0)
        mark->kind = MARK_RIGHT;
    else if (word_place(word, WRONG) >= 0)
        mark->kind = MARK_WRONG;
    else if (word_place(word, "半对|半對") >= 0)
        *mark = (Mark){MARK_POINTS, 0.5, 1};
    return mark->kind != MARK_NONE || !*text || word_place(word, NO_ANSWER) >= 0 ||
           word_place(word, ABSENT) >= 0;
}

bool value_is_missing(const char *text) {
    return !*text || (!isdigit((unsigned char)*text) &&
                      word_place(text, "NA|N/A|#N/A|<NA>|nan|NaN|null|NULL|None|\\N|-|—") >= 0);
}

bool mark_read(const char *text, Mark *mark, Error *error) {
    return mark_parse(text, mark) ||
           error_set(error,
                     _("'%.80s' is not a mark; write 1 or 0, true or false, a tick or a cross, or "
                       "points, and leave the cell blank for no answer"),
                     text);
}

bool points_judge(double points, double maximum, double pass, bool *correct, Error *error) {
    *correct = points >= pass * maximum - 1e-9;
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
