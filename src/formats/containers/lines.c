#include "base/i18n.h"
#include "base/text.h"
#include "formats/containers/container.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { CHUNK = 1 << 18, MOST_GROWTH = 4 /* bytes of UTF-8 for a byte of any encoding */ };

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

static void drop_start(Buffer *buffer, size_t size) {
    if (size)
        memmove(buffer->bytes, buffer->bytes + size, buffer->size - size);
    buffer_truncate(buffer, buffer->size - size);
}

static bool read_chunk(Rows *rows, Buffer *into) {
    Lines *lines = &rows->lines;
    char *room = buffer_extend(into, CHUNK);
    if (!room)
        return error_memory(&rows->error);
    int size = gzread(lines->file, room, CHUNK), code;
    gzerror(lines->file, &code);
    if (code == Z_MEM_ERROR)
        return error_memory(&rows->error);
    if (code == Z_ERRNO)
        return error_set(&rows->error, _("cannot read the file: %s"), strerror(errno));
    if (code != Z_OK)
        return error_set(&rows->error, _("the packed file is damaged or cut short; copy it again"));
    buffer_truncate(into, into->size - CHUNK + size);
    lines->ended = size < CHUNK;
    lines->unpacked += size;
    int64_t offset = gzoffset(lines->file);
    return rows_check_unpacked(rows, lines->unpacked, offset) &&
           progress_update(rows->source.progress, offset, &rows->error);
}

/* What cannot be decoded ends the text, and is reported when its line is reached. */
static bool convert(Lines *lines, Error *error) {
    size_t left = lines->raw.size, room = left * MOST_GROWTH;
    char *in = lines->raw.bytes, *out = buffer_extend(&lines->text, room);
    if (!out)
        return error_memory(error);
    if (iconv(lines->converter, &in, &left, &out, &room) == (size_t)-1 &&
        (errno != EINVAL || lines->ended))
        lines->undecodable = lines->ended = true;
    buffer_truncate(&lines->text, lines->text.size - room);
    drop_start(&lines->raw, lines->raw.size - left);
    return true;
}

static bool refill(Rows *rows) {
    Lines *lines = &rows->lines;
    drop_start(&lines->text, lines->at);
    lines->at = 0;
    return lines->converter ? read_chunk(rows, &lines->raw) && convert(lines, &rows->error)
                            : read_chunk(rows, &lines->text);
}

static bool open_converter(Rows *rows, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return error_usage(&rows->error,
                           _("unknown encoding '%s'; try GB18030, UTF-16 or Windows-1252"),
                           encoding);
    rows->lines.converter = converter;
    return true;
}

/* Excel's "Unicode Text" is UTF-16, and says so in its first two bytes. */
static bool follow_byte_order_mark(Rows *rows) {
    Lines *lines = &rows->lines;
    const char *start = buffer_text(&lines->text);
    if (lines->converter ||
        (strncmp(start, "\xFF\xFE", 2) != 0 && strncmp(start, "\xFE\xFF", 2) != 0))
        return true;
    lines->raw = lines->text;
    lines->text = (Buffer){0};
    return open_converter(rows, "UTF-16") && convert(lines, &rows->error);
}

bool lines_open(Rows *rows) {
    Lines *lines = &rows->lines;
    lines_close(lines);
    if (rows->source.encoding && !open_converter(rows, rows->source.encoding))
        return false;
    int fd = lseek(rows->fd, 0, SEEK_SET) ? -1 : dup(rows->fd);
    if (fd < 0)
        return error_set(&rows->error, _("cannot read the file: %s"), strerror(errno));
    if (!(lines->file = gzdopen(fd, "rb"))) {
        close(fd);
        return error_memory(&rows->error);
    }
    return refill(rows) && follow_byte_order_mark(rows);
}

static bool not_text(Rows *rows) {
    rows->line = rows->lines.number;
    if (rows->source.encoding)
        return error_set(&rows->error, _("the text is not %s; name another with --encoding"),
                         rows->source.encoding);
    return error_set(&rows->error, _("the text is not UTF-8; name its encoding with --encoding, "
                                     "such as GB18030, UTF-16 or Windows-1252"));
}

bool lines_next(Rows *rows, char **line, size_t *size) {
    Lines *lines = &rows->lines;
    char *start, *stop, *end;
    for (size_t scanned = 0;; scanned = stop - start) {
        start = lines->text.bytes + lines->at;
        end = lines->text.bytes + lines->text.size;
        stop = start + scanned + strcspn(start + scanned, "\r\n");
        if (stop - start > ROWS_MOST_BYTES) {
            rows->line = lines->number + 1;
            return rows_too_long(rows);
        }
        if (stop + 1 < end || lines->ended) /* a CR may be half of CR LF */
            break;
        if (!refill(rows))
            return false;
    }
    *line = NULL;
    if (start == end && !lines->undecodable)
        return true;
    lines->number++;
    rows->unterminated = stop == end;
    if (stop < end && !*stop) {
        rows->line = lines->number;
        return error_set(&rows->error, _("the line holds a zero character; remove it, or if the "
                                         "file is UTF-16, say so with --encoding"));
    }
    if ((stop == end && lines->undecodable) || !text_is_utf8(start, stop - start))
        return not_text(rows);
    lines->at = stop - lines->text.bytes + (stop < end) + (stop[0] == '\r' && stop[1] == '\n');
    *stop = '\0';
    *line = strncmp(start, BYTE_ORDER_MARK, 3) ? start : start + 3;
    *size = stop - *line;
    return true;
}

void lines_close(Lines *lines) {
    if (lines->file)
        gzclose(lines->file);
    if (lines->converter)
        iconv_close(lines->converter);
    buffer_free(&lines->raw);
    buffer_free(&lines->text);
    *lines = (Lines){0};
}
