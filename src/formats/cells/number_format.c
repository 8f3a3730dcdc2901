#include "formats/cells/number_format.h"

#include "base/numeric.h"
#include "formats/cells/dates.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_CODE = 256, MOST_ZEROS = 32, DAYS_1900_TO_1904 = 1462, DAY = 86400 };

#define DIGIT '\1' /* stands in `shape` for each place of the whole part */

/* What the first section of a code says. */
typedef struct {
    char shape[LONGEST_CODE]; /* its words, and its places before the point */
    int places, zeros, decimals;
    int denominator, denominator_places; /* of a fraction: a fixed one, or how long it may be */
    bool day, clock, percent, fraction, mixed;
} Format;

const char *number_format_built_in(long id) {
    static const char *const CODES[] = {
        [2] = "0.00",      [4] = "0.00", [9] = "0%",    [10] = "0.00%", [12] = "# ?/?",
        [13] = "# ?\?/??", [22] = "d h", [39] = "0.00", [40] = "0.00"};
    if (id >= 0 && id < COUNT_OF(CODES) && CODES[id])
        return CODES[id];
    if ((id >= 18 && id <= 21) || (id >= 32 && id <= 35) || (id >= 45 && id <= 47) || id == 55 ||
        id == 56)
        return "h";
    return (id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? "d" : "";
}

static void add_shape(Format *format, const char *text, size_t size) {
    size_t used = strlen(format->shape);
    for (size_t i = 0; i < size && used + 1 < sizeof format->shape; i++)
        format->shape[used++] = text[i];
}

/* Reads words, colours and padding. Returns what follows them, or NULL if there are none here. */
static const char *read_words(const char *at, Format *format) {
    const char *closing = strchr("[\"", *at) ? strchr(at + 1, *at == '[' ? ']' : '"') : NULL;
    if (closing && *at == '"')
        add_shape(format, at + 1, closing - at - 1);
    if (closing) {
        format->clock |= *at == '[' && closing == at + 1 + strspn(at + 1, "hmsHMS");
        return closing + 1;
    }
    if (!strchr("\\_*", *at) || !at[1])
        return NULL;
    size_t size = 1;
    while ((at[1 + size] & 0xC0) == 0x80)
        size++;
    add_shape(format, at + 1, *at == '\\' ? size : 0);
    return at + 1 + size;
}

static Format read_format(const char *at) {
    Format format = {0};
    bool point = false, months = false;
    for (const char *next; *at && *at != ';'; at = next) {
        if ((next = read_words(at, &format)))
            continue;
        next = at + 1;
        bool general = !strncasecmp(at, "General", strlen("General"));
        if (general || strchr("0#?@", *at)) {
            next = general ? at + strlen("General") : next;
            format.mixed |= format.places && at[-1] == ' ';
            *(point ? &format.decimals : &format.zeros) += *at == '0';
            format.places += !point;
            add_shape(&format, &(char){DIGIT}, !point);
        } else if (*at == '/' && format.places) {
            format.fraction = true;
            format.denominator = (int)MIN(strtol(next, NULL, 10), 1000000);
            format.denominator_places = (int)strspn(next, "0#?");
            break;
        } else if (strchr("Ee", *at) && *next && strchr("+-", *next)) {
            return (Format){0};
        } else {
            point |= *at == '.' && format.places;
            months |= tolower((unsigned char)*at) == 'm';
            format.day |= strchr("ydYD", *at) != NULL;
            format.clock |= strchr("hsHS", *at) != NULL;
            format.percent |= *at == '%';
            add_shape(&format, at, !(format.places && strchr(".,", *at)));
        }
    }
    format.day |= months && !format.clock;
    return format;
}

/* False when no denominator that the format allows gives the number exactly. A mixed number stays
 * a decimal, as "2 1/2" is points and not a share. */
static bool show_fraction(const Format *format, double number, Buffer *out) {
    int last = format->denominator > 0 ? format->denominator
                                       : (int)pow(10, MIN(format->denominator_places, 3)) - 1;
    if (format->mixed && (fabs(number) >= 1 || number == 0))
        return false;
    for (int under = MAX(format->denominator, 1); under <= last; under++) {
        if (fabs(number * under - round(number * under)) < 1e-9) {
            buffer_printf(out, "%.0f/%d", number * under, under);
            return true;
        }
    }
    return false;
}

/* The first place takes the digits that the others leave, and the last is followed by the rest. */
static void show_digits(const Format *format, double number, Buffer *out) {
    char plain[64], whole[64 + MOST_ZEROS];
    snprintf(plain, sizeof plain, "%.15g", fabs(number));
    int size = (int)strcspn(plain, ".e"), padding = MAX(MIN(format->zeros, MOST_ZEROS) - size, 0);
    const char *rest = plain + size, *digit = whole;
    int decimals = strchr(rest, 'e') ? MOST_ZEROS : (int)strlen(rest) - (*rest != '\0');
    memset(whole, '0', padding);
    memcpy(whole + padding, plain, size);
    int left = padding + size, places = 0;
    for (const char *at = format->shape; *at; at++)
        places += *at == DIGIT;
    buffer_add(out, "-", number < 0);
    for (const char *at = format->shape; *at; at++) {
        if (*at != DIGIT) {
            buffer_add(out, at, 1);
            continue;
        }
        places--;
        int taken = MAX(left - places, 0);
        buffer_add(out, digit, taken);
        digit += taken;
        left -= taken;
        if (places)
            continue;
        buffer_add_text(out, *rest || !format->decimals ? rest : ".");
        for (; decimals < MIN(format->decimals, MOST_ZEROS); decimals++)
            buffer_add(out, "0", 1);
    }
}

void number_format_show(const char *code, double number, bool from_1904, Buffer *out) {
    if (!*code) {
        buffer_printf(out, "%.15g", number + 0.0);
        return;
    }
    Format format = read_format(code);
    bool timed =
        (format.day || format.clock) && number >= 0 && number < LAST_SERIAL - DAYS_1900_TO_1904;
    /* A clock's format over a whole date still holds that date; a month of hours is a duration. */
    if (timed && number >= (format.day ? 1 : 31)) {
        date_add_text(out, date_from_serial(number + from_1904 * DAYS_1900_TO_1904));
    } else if (timed && format.clock) {
        long seconds = lround(number * DAY);
        buffer_printf(out, "%02ld:%02ld:%02ld", seconds / 3600, seconds / 60 % 60, seconds % 60);
    } else if (format.fraction || format.day || format.clock || !strchr(format.shape, DIGIT)) {
        if (!format.fraction || !show_fraction(&format, number, out))
            buffer_printf(out, "%.15g", number);
    } else {
        show_digits(&format, format.percent ? number * 100 : number, out);
    }
}
