#include "ui/panes/review/editor.h"

#include "text/readable.h"
#include "ui/pane.h"
#include "ui/widgets/list.h"

enum { WIDEST = 124, TALLEST_LIST = 24, MOST_TEXT_ROWS = 6 };

typedef struct Editor Editor;

typedef struct {
    Editor *editor;
    int *terms; /* by row: those ticked at the start, those suggested, and the rest */
    bool touched;
    List list;
} Choices;

struct Editor {
    Editing editing;
    LoadedBank loaded;
    Example start, suggested;
    bool *ticked; /* by term */
    Choices choices[TERM_KINDS];
    Rect parts[TERM_KINDS];
    int focus, kinds, longest;
    Error problem;
    Arena storage;
};

static void cell_text(void *context, int row, int column UNUSED, Buffer *out) {
    const Choices *choices = context;
    const Editor *editor = choices->editor;
    int term = choices->terms[row];
    buffer_printf(out, "[%c]%c%s", editor->ticked[term] ? 'x' : ' ',
                  term_list_has(editor->suggested.yes, term) ? '*' : ' ',
                  term_name(&editor->loaded.taxonomy->terms[term]));
}

static Style cell_style(void *context, int row, int column UNUSED) {
    const Choices *choices = context;
    return choices->editor->ticked[choices->terms[row]] ? STYLE_GOOD | STYLE_BOLD : STYLE_PLAIN;
}

static void set_tick(Editor *editor, int term, bool on) {
    editor->choices[editor->loaded.taxonomy->terms[term].kind].touched |=
        editor->ticked[term] != on;
    editor->ticked[term] = on;
}

/* Only an AWP has labels. */
static bool is_reason_against(const Taxonomy *taxonomy, int reason, int label) {
    return reason != VERDICT_AWP && taxonomy->terms[reason].kind == TERM_VERDICT &&
           taxonomy->terms[label].kind == TERM_LABEL;
}

static void toggle(Editor *editor, int term) {
    const Taxonomy *taxonomy = editor->loaded.taxonomy;
    set_tick(editor, term, !editor->ticked[term]);
    for (int other = 0; editor->ticked[term] && other < taxonomy->count; other++)
        if (other != term &&
            (taxonomy_excludes(taxonomy, term, other) || is_reason_against(taxonomy, term, other) ||
             is_reason_against(taxonomy, other, term)))
            set_tick(editor, other, false);
}

static void save(App *app, Editor *editor) {
    const Taxonomy *taxonomy = editor->loaded.taxonomy;
    int terms[MOST_TERMS];
    Example ticked = {.yes.terms = terms, .complete = {false, true, true, true, true}};
    for (int term = 0; term < taxonomy->count; term++)
        if (editor->ticked[term])
            terms[ticked.yes.count++] = term;
    Labels labels = bank_labels(&editor->loaded, &ticked);
    Labels start = bank_labels(&editor->loaded, &editor->start);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (!editor->choices[kind].touched)
            labels.cell[kind] = start.cell[kind];
    if (bank_ok(&editor->loaded, &editor->problem) &&
        editor->editing.saved(app, editor->editing.context, &labels, &editor->problem))
        dialog_close(app, editor);
}

static bool key(App *app, void *self, const Key *pressed) {
    Editor *editor = self;
    *editor->problem.message = '\0';
    List *list = &editor->choices[editor->focus].list;
    int32_t code = list->filtering ? pressed->code : key_motion(pressed);
    Key move = {.code = code == K_RIGHT ? K_TAB : code == K_LEFT ? K_BACK_TAB : 0};
    if (pane_focus_key(&editor->focus, editor->parts, TERM_KINDS, move.code ? &move : pressed))
        return true;
    Choices *choices = &editor->choices[editor->focus];
    list = &choices->list;
    if (code == K_ENTER && !list->filtering) {
        save(app, editor);
        return true;
    }
    bool ticks = code == (list->filtering ? K_ENTER : ' ');
    ListResult result = ticks ? LIST_OPENED : list_key(list, pressed);
    bool clicked = code == K_CLICK && result >= LIST_MOVED;
    if ((ticks || clicked) && list->count) {
        int row = list_row(list);
        toggle(editor, choices->terms[row]);
        list_clear_filter(list);
        list_select(list, row);
    }
    return result != LIST_IGNORED;
}

static void draw(App *app, void *self, Rect screen) {
    Editor *editor = self;
    int width = MIN(screen.width - 2, WIDEST);
    int text_rows =
        MIN(wrap_height(editor->editing.text, width - 2), MIN(MOST_TEXT_ROWS, screen.height / 4));
    Rect area = dialog_frame(screen, editor->editing.title, width,
                             text_rows + MIN(editor->longest, TALLEST_LIST) + 3);
    draw_wrapped(rect_inset(rect_cut_top(&area, text_rows), 1, 0), STYLE_PLAIN,
                 editor->editing.text);
    Rect note = rect_inset(rect_cut_bottom(&area, 1), 1, 0);
    if (*editor->problem.message)
        draw_text(note, STYLE_BAD | STYLE_BOLD, editor->problem.message);
    else if (editor->suggested.yes.count)
        draw_text(note, STYLE_DIM, _("* marks the model's suggestion."));
    for (int kind = 0, left = editor->kinds; kind < TERM_KINDS; kind++) {
        if (!editor->choices[kind].terms)
            continue;
        editor->parts[kind] = rect_cut_left(&area, area.width / left--);
        list_draw_boxed(&editor->choices[kind].list, editor->parts[kind], term_kind_name(kind),
                        editor->focus == kind);
    }
    app_hints(app, editor->choices[editor->focus].list.filtering
                       ? _("Enter tick  Esc back")
                       : _("Space tick  Tab column  / find  Enter save  Esc cancel"));
}

static void release(void *self) {
    Editor *editor = self;
    for (int kind = 0; kind < TERM_KINDS; kind++)
        list_free(&editor->choices[kind].list);
    bank_close(&editor->loaded);
    arena_free(&editor->storage);
}

static void list_terms(Editor *editor, TermKind kind) {
    static const ListColumn COLUMN = {0};
    const Taxonomy *taxonomy = editor->loaded.taxonomy;
    int from = taxonomy->first[kind], to = taxonomy->first[kind + 1], rows = 0;
    Choices *choices = &editor->choices[kind];
    choices->editor = editor;
    if (from == to || !(choices->terms = ARENA_NEW(&editor->storage, int, to - from)))
        return;
    for (int rank = 0; rank < 3; rank++)
        for (int term = from; term < to; term++)
            if (rank == (editor->ticked[term]                         ? 0
                         : term_list_has(editor->suggested.yes, term) ? 1
                                                                      : 2))
                choices->terms[rows++] = term;
    list_set(&choices->list,
             (ListSource){&COLUMN, 1, rows, choices, cell_text, .style = cell_style});
    editor->parts[kind] = (Rect){-1, -1, 1, 1}; /* so that Tab works before the first frame */
    editor->longest = MAX(editor->longest, rows);
    if (!editor->kinds++ || kind == TERM_CATEGORY)
        editor->focus = kind;
}

static bool prepare(Editor *editor, const Editing *editing, Error *error) {
    if (!bank_open_taxonomy(editing->taxonomy, &editor->loaded, error))
        return false;
    Buffer wording = {0};
    editor->editing =
        (Editing){.title = arena_text(&editor->storage, editing->title),
                  .text = arena_text(&editor->storage, readable_text(&wording, editing->text)),
                  .saved = editing->saved,
                  .context = editing->context};
    buffer_free(&wording);
    editor->start = bank_terms(&editor->loaded, editing->start);
    editor->suggested = bank_terms(&editor->loaded, editing->suggested);
    editor->ticked = ARENA_NEW(&editor->storage, bool, editor->loaded.taxonomy->count);
    for (int i = 0; editor->ticked && i < editor->start.yes.count; i++)
        editor->ticked[editor->start.yes.terms[i]] = true;
    for (int kind = 0; editor->ticked && kind < TERM_KINDS; kind++)
        list_terms(editor, kind);
    return arena_ok(&editor->storage, error) && bank_ok(&editor->loaded, error);
}

void editor_open(App *app, const Editing *editing) {
    static const DialogType EDITOR = {sizeof(Editor), draw, key, release};
    Editor *editor = dialog_open(app, &EDITOR);
    Error error;
    if (editor && !prepare(editor, editing, &error)) {
        dialog_close(app, editor);
        app_error(app, &error);
    }
}
