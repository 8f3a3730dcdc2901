#include "formats/cells/dates.h"

#include "base/i18n.h"
#include "base/text.h"
#include "formats/cells/values.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { DAY = 86400, SERIAL_1970 = 25569, MOST_NUMBERS = 3 };

static const double EARLIEST = -62135596800.0, LATEST = 253402300799.0; /* years 1 and 9999 */

/* The parts of a date, in the order written. */
typedef struct {
    int number[MOST_NUMBERS], digits[MOST_NUMBERS], count;
    int month; /* when given by name */
    double clock;
    int hour, zone_minutes;
    bool has_clock, morning, afternoon, dotted, chinese;
    bool month_sign, day_sign; /* 月 and 日 */
} Parts;

DateOrder date_order_named(const char *name) {
    return DATES_DAY_FIRST + word_place(name, "day-first|month-first");
}

static double to_millisecond(double time) {
    return round(time * 1000) / 1000;
}

double date_from_serial(double serial) {
    return to_millisecond((serial - SERIAL_1970) * DAY);
}

/* NaN for a day that does not exist. */
static double midnight(int year, int month, int day) {
    static const int LENGTH[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool leap = year % 4 == 0 && (year % 100 || year % 400 == 0);
    if (year < 1 || month < 1 || month > 12 || day < 1 ||
        day > LENGTH[month - 1] + (leap && month == 2))
        return NAN;
    int years = year - 1;
    int days = (years - 1969) * 365 + years / 4 - years / 100 + years / 400 - 477 + day - 1;
    for (int i = 1; i < month; i++)
        days += LENGTH[i - 1] + (leap && i == 2);
    return (double)days * DAY;
}

static int read_digits(const char **text, int most) {
    int value = 0;
    const char *at = *text;
    for (; most && *at >= '0' && *at <= '9'; most--)
        value = value * 10 + *at++ - '0';
    *text = at;
    return value;
}

static bool skip(const char **text, const char *word) {
    bool found = **text == *word && !strncmp(*text, word, strlen(word));
    *text += found ? strlen(word) : 0;
    return found;
}

/* Reads what follows the hour: 09:30:15.5, 9时30分 or 093015. */
static bool read_clock(const char **text, Parts *parts, int hour) {
    int minute = read_digits(text, 2);
    (void)(skip(text, ":") || skip(text, "分"));
    double second = read_digits(text, 2);
    if ((**text == '.' || **text == ',') && isdigit((unsigned char)(*text)[1])) {
        double scale = 1;
        for (++*text; isdigit((unsigned char)**text); ++*text)
            second += (**text - '0') * (scale /= 10);
    }
    skip(text, "秒");
    bool first = !parts->has_clock;
    parts->has_clock = true;
    parts->hour = hour;
    parts->clock = minute * 60 + second;
    return first && hour <= 24 && minute < 60 && second < 61;
}

static bool read_number(const char **text, Parts *parts) {
    int digits = (int)strspn(*text, "0123456789");
    if (!parts->count && (digits == 8 || digits == 12 || digits == 14)) {
        for (; parts->count < MOST_NUMBERS; parts->count++) {
            parts->digits[parts->count] = parts->count ? 2 : 4;
            parts->number[parts->count] = read_digits(text, parts->digits[parts->count]);
        }
        return true;
    }
    bool date_done = parts->count + (parts->month > 0) == MOST_NUMBERS;
    int value = read_digits(text, date_done ? 2 : 4);
    if (skip(text, ":") || skip(text, "时") || skip(text, "点") || skip(text, "時"))
        return read_clock(text, parts, value);
    if (date_done) {
        skip(text, ".");
        return read_clock(text, parts, value);
    }
    parts->dotted |= **text == '.';
    parts->digits[parts->count] = digits;
    parts->number[parts->count++] = value;
    return digits <= 4;
}

static bool read_word(const char **text, Parts *parts) {
    static const char *const MONTHS[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    char word[WORD_SIZE];
    size_t size = 0;
    while (islower((unsigned char)**text))
        word[size++] = *(*text)++;
    word[size] = '\0';
    for (int i = 0; size >= 3 && i < COUNT_OF(MONTHS); i++)
        if (!strncmp(word, MONTHS[i], size) && !parts->month)
            return (parts->month = i + 1) && parts->count < MOST_NUMBERS;
    parts->morning |= word_place(word, "am|a") >= 0;
    parts->afternoon |= word_place(word, "pm|p") >= 0;
    /* A zone such as EST or CEST: the time is kept as it was written. */
    if (parts->has_clock && size >= 3 && size <= 4 && word[size - 1] == 't')
        return true;
    if (word_place(word, "t|z|ut|utc|gmt|am|a|pm|p|m|st|nd|rd|th|at|of") >= 0)
        return true;
    return word_place(word, "mon|tue|tues|wed|thu|thur|thurs|fri|sat|sun|monday|tuesday|wednesday|"
                            "thursday|friday|saturday|sunday") >= 0;
}

/* Each sign is taken only in its place, since titles go on with 月考, 周测 and 日常练习. */
static bool read_chinese(const char **text, Parts *parts) {
    static const char *const DAYS[] = {"一", "二", "三", "四", "五", "六", "日", "天"};
    if (skip(text, "星期") || skip(text, "周") || skip(text, "週")) {
        for (int i = 0; i < COUNT_OF(DAYS); i++)
            if (skip(text, DAYS[i]))
                return true;
        return false;
    }
    if (skip(text, "上午") || skip(text, "凌晨"))
        return parts->morning = true;
    if (skip(text, "下午") || skip(text, "晚上"))
        return parts->afternoon = true;
    if (parts->count == 1 && skip(text, "年"))
        return parts->chinese = true;
    if (!parts->month_sign && parts->count == 1 + parts->chinese && skip(text, "月"))
        return parts->month_sign = true;
    if (!parts->month_sign || parts->day_sign || parts->count != 2 + parts->chinese)
        return false;
    return parts->day_sign = skip(text, "日") || skip(text, "号") || skip(text, "號");
}

static bool lacks_year(const Parts *parts) {
    return parts->count + (parts->month > 0) == 2 && !parts->chinese && parts->digits[0] <= 2 &&
           parts->digits[1] <= 2;
}

/* The months of German, French, Spanish, Portuguese, Italian and Dutch, as a quiz's report writes
 * them between a day and a year. */
static bool read_foreign_month(const char **text, Parts *parts) {
    static const char *const MONTHS[] = {"januar|janvier|enero|janeiro|gennaio|januari",
                                         "februar|février|febrero|fevereiro|febbraio|februari",
                                         "märz|mars|marzo|março|maart",
                                         "avril|abril|aprile",
                                         "mai|mayo|maio|maggio|mei",
                                         "juni|juin|junio|junho|giugno",
                                         "juli|juillet|julio|julho|luglio",
                                         "août|agosto|augustus",
                                         "septembre|septiembre|setembro|settembre",
                                         "oktober|octobre|octubre|outubro|ottobre",
                                         "novembre|noviembre|novembro",
                                         "dezember|décembre|diciembre|dezembro|dicembre"};
    char word[WORD_SIZE];
    size_t size = strcspn(*text, " ,.");
    snprintf(word, sizeof word, "%.*s", (int)size, *text);
    int month = 0;
    while (month < COUNT_OF(MONTHS) && word_place(word, MONTHS[month]) < 0)
        month++;
    if (month == COUNT_OF(MONTHS) && strcmp(word, "de") != 0)
        return false;
    parts->month = month < COUNT_OF(MONTHS) ? month + 1 : parts->month;
    *text += size;
    return true;
}

static bool read_parts(const char *text, Parts *parts) {
    bool ok = true;
    while (ok && *text) {
        if (parts->count == 1 && islower((unsigned char)*text) && strchr(text, ':') &&
            read_foreign_month(&text, parts))
            continue;
        if (isdigit((unsigned char)*text)) {
            ok = read_number(&text, parts);
        } else if (islower((unsigned char)*text)) {
            ok = read_word(&text, parts);
        } else if (parts->has_clock && (*text == '+' || *text == '-')) {
            int sign = *text++ == '+' ? 1 : -1, hours = read_digits(&text, 2);
            skip(&text, ":");
            parts->zone_minutes = sign * (hours * 60 + read_digits(&text, 2));
        } else if (strchr(" -/.,_()'", *text)) {
            text++;
        } else {
            ok = read_chinese(&text, parts);
        }
    }
    return ok && (parts->count + (parts->month > 0) == MOST_NUMBERS || lacks_year(parts));
}

static int full_year(const Parts *parts, int place) {
    int year = parts->number[place];
    return parts->digits[place] > 2 ? year : year + (year < 69 ? 2000 : 1900);
}

/* For a date such as 01/02/2024, whose order the file's other dates may settle. */
static double day_with_year_last(DateReader *reader, const Parts *parts) {
    const int *number = parts->number;
    double day_first = midnight(full_year(parts, 2), number[1], number[0]);
    double month_first = midnight(full_year(parts, 2), number[0], number[1]);
    if (!reader->order && isnan(day_first) != isnan(month_first))
        reader->order = isnan(day_first) ? DATES_MONTH_FIRST : DATES_DAY_FIRST;
    if (reader->order)
        return reader->order == DATES_DAY_FIRST ? day_first : month_first;
    if (parts->dotted)
        return day_first;
    reader->guessed |= !isnan(day_first) && day_first != month_first;
    return month_first;
}

static double day_without_year(DateReader *reader, Parts parts) {
    enum { LEAP_YEAR = 2000, COMING_DAYS = 31, YEAR = 31556952 };
    int month = parts.month ? parts.month : parts.number[0], day = parts.number[!parts.month];
    if (!parts.month && !parts.month_sign) {
        parts.number[2] = LEAP_YEAR;
        parts.digits[2] = 4;
        bool swapped = day_with_year_last(reader, &parts) != midnight(LEAP_YEAR, month, day);
        if (swapped && reader->order == DATES_MONTH_FIRST)
            return NAN;
        month = parts.number[swapped];
        day = parts.number[!swapped];
    }
    double near = reader->near ? reader->near : (double)time(NULL) + COMING_DAYS * DAY - YEAR / 2.0;
    double best = NAN;
    for (int step = -4; step <= 4; step++) { /* far enough to find a 29 February */
        double candidate = midnight(1970 + (int)(near / YEAR) + step, month, day);
        if (isnan(best) || fabs(candidate - near) < fabs(best - near))
            best = candidate;
    }
    reader->year_assumed |= !isnan(best);
    reader->near = isnan(best) ? reader->near : best;
    return best;
}

static double time_of_text(DateReader *reader, const char *text) {
    char word[WORD_SIZE];
    Parts parts = {0};
    if (!read_parts(word_folded(text, word), &parts))
        return NAN;
    const int *number = parts.number;
    bool year_first = parts.digits[0] > 2 || parts.chinese;
    double day = lacks_year(&parts) ? day_without_year(reader, parts)
                 : parts.month
                     ? midnight(full_year(&parts, !year_first), parts.month, number[year_first])
                 : year_first ? midnight(full_year(&parts, 0), number[1], number[2])
                              : day_with_year_last(reader, &parts);
    int hour = parts.hour;
    if ((parts.morning || parts.afternoon) && hour <= 12)
        hour = hour % 12 + 12 * parts.afternoon;
    return day + hour * 3600 + parts.clock - (reader->local ? 0 : parts.zone_minutes * 60);
}

static double time_of_number(DateReader *reader, const char *text, double number) {
    if (!reader->numbers) {
        bool packed = (!strncmp(text, "19", 2) || !strncmp(text, "20", 2)) &&
                      !text[strspn(text, "0123456789")] && !isnan(time_of_text(reader, text));
        bool serial = number >= 20000 && number < 80000; /* 1954 to 2119 */
        reader->numbers = packed ? NUMBERS_PACKED : serial ? NUMBERS_SERIAL : NUMBERS_SECONDS;
    }
    if (reader->numbers == NUMBERS_PACKED)
        return time_of_text(reader, text);
    if (reader->numbers == NUMBERS_SERIAL)
        return date_from_serial(number);
    for (int unit = 0; unit < 3 && number >= 1e11; unit++) /* milli-, micro- and nanoseconds */
        number /= 1000;
    return number;
}

bool date_read(DateReader *reader, const char *text, double *time, Error *error) {
    const char *end = text;
    double number = read_digits(&end, 9);
    for (int more = 0; more < 6 && isdigit((unsigned char)*end); more++)
        number = number * 10 + (*end++ - '0');
    bool numeric = (end > text && !*end) || (*end != '-' && number_read(text, &number));
    *time = numeric ? time_of_number(reader, text, number) : time_of_text(reader, text);
    *time = to_millisecond(*time);
    Mark mark;
    if ((*time >= EARLIEST && *time <= LATEST) ||
        (isnan(*time) && mark_parse(text, &mark) && mark.kind == MARK_NONE))
        return true;
    if (reader->order && !isnan(time_of_text(&(DateReader){0}, text)))
        return error_set(error,
                         _("'%.80s' has its day and month the other way round from the other "
                           "dates; write them all as 2026-09-07"),
                         text);
    return error_set(error, _("'%.80s' is not a date; write it as 2026-09-07 or 2026-09-07 14:30"),
                     text);
}

/* Whether a date may start or end between these characters. */
static bool is_edge(const char *text, size_t at) {
    unsigned char before = at ? text[at - 1] : ' ', after = text[at];
    return (after & 0xC0) != 0x80 && !(isdigit(before) && isdigit(after)) &&
           !(isalpha(before) && isalpha(after));
}

/* Whether a piece of a title is a date, and not a number that stands beside one. Without a year,
 * it must name its month. */
static bool is_title_date(const char *text, size_t start, size_t end, bool with_year) {
    char piece[WORD_SIZE] = "", word[WORD_SIZE];
    Parts parts = {0};
    if (!is_edge(text, start) || !is_edge(text, end) ||
        !read_parts(word_folded(memcpy(piece, text + start, end - start), word), &parts) ||
        parts.has_clock || parts.morning || parts.afternoon || lacks_year(&parts) == with_year)
        return false;
    if (!with_year)
        return (parts.month || parts.day_sign) && !isalpha((unsigned char)text[end]) &&
               !(parts.month && start && isalpha((unsigned char)text[start - 1]));
    int year = parts.digits[0] == 4 ? parts.number[0] : parts.number[parts.count - 1];
    bool spaced = !parts.month && !parts.chinese && strpbrk(word, " ()");
    return year >= 1970 && year <= 2200 && !spaced;
}

double date_within(DateReader *reader, const char *text, size_t *from, size_t *to) {
    enum { LONGEST_DATE = 24, LONGEST_TITLE = 400 };
    size_t size = strnlen(text, LONGEST_TITLE);
    for (int with_year = 1; with_year >= 0; with_year--) {
        /* From the end, since a number before a date ("Week 1 2026-09-07") is no part of it. */
        for (*to = size; *to > 0; --*to) {
            for (*from = *to - 1; *from < *to && *to - *from <= LONGEST_DATE; --*from) {
                char piece[LONGEST_DATE + 1] = "";
                double time = is_title_date(text, *from, *to, with_year)
                                  ? time_of_text(reader, memcpy(piece, text + *from, *to - *from))
                                  : NAN;
                if (!isnan(time))
                    return time;
            }
        }
    }
    *from = *to = 0;
    return NAN;
}

/* "1分20秒". A number with 分 alone is minutes here, and not points. */
static bool read_chinese_duration(const char *text, double *seconds) {
    for (*seconds = 0; isdigit((unsigned char)*text);) {
        int number = read_digits(&text, 9);
        int unit = skip(&text, "小时") || skip(&text, "时")   ? 3600
                   : skip(&text, "分钟") || skip(&text, "分") ? 60
                                                              : skip(&text, "秒");
        *seconds += (double)number * unit;
        if (!unit || !*text)
            return unit;
    }
    return false;
}

bool duration_read(const char *text, double unit, double *seconds) {
    if (read_chinese_duration(text, seconds))
        return true;
    if (number_read(text, seconds))
        return isfinite(*seconds *= unit);
    bool iso = *text == 'P', timed = false;
    *seconds = 0;
    for (text += iso; *text;) {
        timed |= iso && skip(&text, "T");
        char *end;
        double number = strtod(text, &end);
        if (!isdigit((unsigned char)*text) || !isfinite(number))
            return false;
        if (iso && *end && strchr(timed ? "HMS" : "D", *end))
            *seconds += number * (*end == 'D' ? DAY : *end == 'H' ? 3600 : *end == 'M' ? 60 : 1);
        else if (!iso && strchr(":", *end))
            *seconds = *seconds * 60 + number;
        else
            return false;
        text = end + (*end != '\0');
    }
    return isfinite(*seconds);
}

void date_add_text(Buffer *out, double time) {
    struct tm parts;
    time_t whole = time >= EARLIEST && time <= LATEST ? (time_t)floor(time) : 0;
    if (!(time >= EARLIEST && time <= LATEST) || !gmtime_r(&whole, &parts))
        return;
    long milliseconds = lround((time - (double)whole) * 1000);
    const int fields[] = {parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min,
                          parts.tm_sec};
    text_add_integer(out, parts.tm_year + 1900, 4);
    for (int i = 0; i < (whole % DAY || milliseconds ? COUNT_OF(fields) : 2); i++) {
        buffer_add(out, &"-- ::"[i], 1);
        text_add_integer(out, fields[i], 2);
    }
    if (milliseconds) {
        buffer_add(out, ".", 1);
        text_add_integer(out, milliseconds, 3);
    }
}
