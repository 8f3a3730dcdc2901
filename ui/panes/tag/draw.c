/* The pane's layout, its input with the highlighted words, and the nearest questions. */
#include "text/readable.h"
#include "ui/panes/tag/tag.h"

enum { WIDE = 130, INPUT_ROWS = 6, NOTICE_ROWS = 5 };

static Style style_at(void *context, size_t offset) {
    const Tag *tag = context;
    if (!tag->paper.questions.count)
        return STYLE_PLAIN;
    Span question = tag->paper.questions.items[tag->selected].text;
    int at = (int)offset - question.start;
    if (at < 0 || (int)offset >= question.end)
        return STYLE_DIM;
    for (int i = 0; i < tag->highlight_count; i++) {
        const Highlight *highlight = &tag->highlights[i];
        if (at >= highlight->span.start && at < highlight->span.end)
            return STYLE_WARN | STYLE_UNDERLINE | (highlight->strength > 0.5f ? STYLE_BOLD : 0);
    }
    return STYLE_PLAIN;
}

static void lay_out(App *app, Tag *tag, Rect area) {
    Rect *parts = tag->parts;
    bool several = tag->paper.questions.count > 1, wide = area.width >= WIDE;
    int rows = MAX(INPUT_ROWS, area.height / 5);
    parts[TAG_INPUT] = rect_cut_top(&area, !several ? rows : wide ? area.height * 2 / 5 : rows - 2);
    parts[TAG_QUESTIONS] =
        !several ? (Rect){0}
        : wide   ? rect_cut_right(&parts[TAG_INPUT], area.width * 3 / 5)
               : rect_cut_top(&area, MIN((int)tag->paper.questions.count + 3, area.height * 2 / 5));
    parts[TAG_RESULT] = rect_cut_left(&area, wide ? area.width * 3 / 8 : area.width * 11 / 20);
    if (!shared_dataset(app))
        parts[TAG_SOLVERS] = (Rect){0};
    else if (wide)
        parts[TAG_SOLVERS] = rect_cut_right(&area, area.width * 2 / 5);
    else
        parts[TAG_SOLVERS] =
            rect_cut_bottom(&area, tag->focus == TAG_NEAREST   ? NOTICE_ROWS
                                   : tag->focus == TAG_SOLVERS ? area.height - NOTICE_ROWS
                                                               : area.height / 2);
    parts[TAG_NEAREST] = area;
}

static Rect open_part(const Tag *tag, int part, const char *title) {
    return draw_box(tag->parts[part], title, tag->focus == part);
}

static void draw_input(Tag *tag) {
    tag->input.placeholder =
        _("Type or paste a maths question, or a whole paper, in Chinese or English.");
    tag->input.style_at = style_at;
    tag->input.context = tag;
    input_draw(&tag->input, rect_inset(open_part(tag, TAG_INPUT, _("Question")), 1, 0),
               tag->focus == TAG_INPUT);
    if (tag->tagger_path.size)
        draw_box_note(tag->parts[TAG_INPUT], strrchr(tag->tagger_path.bytes, '/') + 1);
}

static void draw_result(Tag *tag) {
    Rect area = open_part(tag, TAG_RESULT, _("Result")), padded = rect_inset(area, 1, 0);
    if (derived_failure(&tag->chosen_tagger))
        task_draw_failure(derived_failure(&tag->chosen_tagger), area);
    else if (tag->failed)
        draw_wrapped(padded, STYLE_BAD, tag->failure.message);
    else if (tag->tagged)
        result_draw(&tag->result, area, tag->focus == TAG_RESULT);
    else
        draw_wrapped(padded, STYLE_DIM,
                     _("Its knowledge points, its form, and what kind of word problem it is show "
                       "here as you type. The words behind them are underlined."));
}

static void draw_nearest(const Tag *tag) {
    Rect area = rect_inset(open_part(tag, TAG_NEAREST, _("Nearest labelled questions")), 1, 0);
    if (derived_failure(&tag->labelled))
        draw_wrapped(area, STYLE_BAD, derived_failure(&tag->labelled)->message);
    else if (tag->tagged && tag->library && !tag->nearest_count)
        draw_wrapped(area, STYLE_DIM, _("None has any of this wording."));
    bool spaced = area.height > 3 * NOTICE_ROWS;
    for (int i = tag->nearest_top; i < tag->nearest_count && area.height > 1; i++) {
        const LibraryEntry *entry = &tag->library->entries.items[tag->nearest[i].row];
        Rect line = rect_cut_top(&area, 1);
        draw_span(&line, STYLE_DIM, "%.0f%% ", 100 * tag->nearest[i].similarity);
        if (entry->bank)
            draw_span(&line, STYLE_NOTE, "%s: ", entry->bank);
        draw_text(line, STYLE_ACCENT, entry->terms);
        Buffer wording = {0};
        rect_cut_top(&area, draw_wrapped(area, STYLE_PLAIN, readable_text(&wording, entry->text)) +
                                spaced);
        buffer_free(&wording);
    }
}

void tag_draw(App *app, void *self, Rect area) {
    Tag *tag = self;
    lay_out(app, tag, area);
    draw_input(tag);
    if (tag->parts[TAG_QUESTIONS].width)
        list_draw_boxed(&tag->list, tag->parts[TAG_QUESTIONS],
                        *tag->title ? tag->title : _("Questions"), tag->focus == TAG_QUESTIONS);
    draw_result(tag);
    draw_nearest(tag);
    if (tag->parts[TAG_SOLVERS].width)
        solvers_draw(&tag->solvers, open_part(tag, TAG_SOLVERS, _("Who could solve it")),
                     tag->focus == TAG_SOLVERS);
    app_hints(app, tag->focus == TAG_INPUT ? _("Esc stop typing") : _("Tab next part"));
}
