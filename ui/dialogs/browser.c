/* The file browser: a path being typed, over the entries of its folder that begin that way. */
#include "base/system.h"
#include "ui/dialogs/path.h"
#include "ui/pane.h"
#include "ui/widgets/list.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

enum { WIDTH = 76, HEIGHT = 24, MOST_ENTRIES = 20000 };

typedef struct {
    char title[256];
    bool folders;
    FileChosen *chosen;
    void *context;
    Input typed;
    char folder[PATH_MAX], start[PATH_MAX]; /* what was typed, up to and after its last slash */
    char problem[256];
    ARRAY(const char *) entries; /* a folder's name ends in a slash */
    Arena names;
    List list;
} Browser;

static bool is_folder(const char *name) {
    return *name && name[strlen(name) - 1] == '/';
}

static bool stat_entry(const Browser *browser, const char *name, struct stat *status) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s%s", browser->folder, name);
    return !stat(path, status);
}

static int folders_first(const void *left, const void *right) {
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    return is_folder(a) != is_folder(b) ? is_folder(b) - is_folder(a) : compare_naturally(a, b);
}

static void add_entry(Browser *browser, const struct dirent *entry) {
    struct stat status;
    bool unsure = entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN;
    bool folder =
        entry->d_type == DT_DIR ||
        (unsure && stat_entry(browser, entry->d_name, &status) && S_ISDIR(status.st_mode));
    const char *name = arena_printf(&browser->names, "%s%s", entry->d_name, folder ? "/" : "");
    if (!name || !ARRAY_PUSH(browser->entries, name))
        snprintf(browser->problem, sizeof browser->problem, "%s", _("out of memory"));
}

static void read_folder(Browser *browser) {
    arena_free(&browser->names);
    browser->entries.count = 0;
    DIR *folder = opendir(*browser->folder ? browser->folder : ".");
    snprintf(browser->problem, sizeof browser->problem, "%s",
             folder ? _("No file here begins that way.") : strerror(errno));
    if (!folder)
        return;
    size_t typed = strlen(browser->start);
    for (const struct dirent *entry;
         browser->entries.count < MOST_ENTRIES && (entry = readdir(folder));) {
        const char *name = entry->d_name;
        bool wanted = *name != '.' || !strcmp(name, "..") || *browser->start == '.' ||
                      (browser->folders && !name[1]);
        if (wanted && !strncasecmp(name, browser->start, typed))
            add_entry(browser, entry);
    }
    closedir(folder);
    if (browser->entries.count)
        qsort(browser->entries.items, browser->entries.count, sizeof(char *), folders_first);
}

static void cell_text(void *context, int row, int column, Buffer *out) {
    const Browser *browser = context;
    const char *name = browser->entries.items[row];
    struct stat status;
    if (column == 0)
        buffer_add_text(out, strcmp(name, "./") ? name : _("./  (this whole folder)"));
    else if (!is_folder(name) && stat_entry(browser, name, &status))
        buffer_printf(out, status.st_size < 1000000 ? "%.1f kB" : "%.1f MB",
                      (double)status.st_size / (status.st_size < 1000000 ? 1e3 : 1e6));
}

static Style cell_style(void *context, int row, int column) {
    const Browser *browser = context;
    return column                                   ? STYLE_DIM
           : is_folder(browser->entries.items[row]) ? STYLE_INFO | STYLE_BOLD
                                                    : 0;
}

static void follow_typing(Browser *browser) {
    static const ListColumn COLUMNS[] = {{NULL, 0, false}, {NULL, 10, true}};
    path_from_typing(input_text(&browser->typed), browser->folder);
    char *slash = strrchr(browser->folder, '/'), *start = slash ? slash + 1 : browser->folder;
    snprintf(browser->start, sizeof browser->start, "%s", start);
    *start = '\0';
    read_folder(browser);
    list_set(&browser->list, (ListSource){COLUMNS, COUNT_OF(COLUMNS), (int)browser->entries.count,
                                          browser, cell_text, .style = cell_style});
    browser->list.empty = browser->problem;
    browser->list.cursor = 0;
    for (int row = 0; row < browser->list.count; row++)
        if (!strcmp(browser->entries.items[row], browser->start))
            browser->list.cursor = row;
}

static void type_name(Browser *browser, const char *name, int length) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s%.*s", browser->folder, length, name);
    char *parent = strcmp(name, "../") ? NULL : realpath(path, NULL);
    if (parent)
        snprintf(path, sizeof path, "%s%s", parent, parent[1] ? "/" : "");
    free(parent);
    input_set(&browser->typed, path);
    follow_typing(browser);
}

/* As far as the entries agree; if that adds nothing, the selected one. */
static void complete(Browser *browser) {
    if (!browser->list.count)
        return;
    const char *name = browser->entries.items[list_row(&browser->list)];
    size_t common = strlen(name);
    for (size_t i = 0; i < browser->entries.count; i++)
        while (strncmp(name, browser->entries.items[i], common) != 0 ||
               (name[common] & 0xC0) == 0x80)
            common--;
    type_name(browser, name, (int)(common > strlen(browser->start) ? common : strlen(name)));
}

static void open_selected(App *app, Browser *browser) {
    if (!browser->list.count)
        return;
    const char *name = browser->entries.items[list_row(&browser->list)];
    bool whole_folder = browser->folders && !strcmp(name, "./");
    if (is_folder(name) && !whole_folder) {
        type_name(browser, name, (int)strlen(name));
        return;
    }
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s%s", browser->folder,
             whole_folder && *browser->folder ? "" : name);
    dialog_close(app, browser);
    browser->chosen(app, browser->context, path);
}

static bool key(App *app, void *self, const Key *pressed) {
    Browser *browser = self;
    InputResult typed = input_key(&browser->typed, pressed);
    if (typed == INPUT_CHANGED)
        follow_typing(browser);
    else if (pressed->code == K_TAB)
        complete(browser);
    else if (!typed && list_key(&browser->list, pressed) == LIST_OPENED)
        open_selected(app, browser);
    return false;
}

static void draw(App *app, void *self, Rect screen) {
    Browser *browser = self;
    Rect inside = dialog_frame(rect_inset(screen, 1, 1), browser->title, WIDTH, HEIGHT);
    Rect line = rect_inset(rect_cut_top(&inside, 1), 1, 0);
    draw_span(&line, STYLE_BOLD, "%s ", _("File:"));
    input_draw(&browser->typed, line, true);
    draw_fill(rect_cut_top(&inside, 1), STYLE_DIM, glyph("─", "-"));
    list_draw(&browser->list, inside, true);
    app_hints(app, _("Enter open  Tab complete  ^W folder up  Esc cancel"));
}

static void release(void *self) {
    Browser *browser = self;
    input_free(&browser->typed);
    list_free(&browser->list);
    arena_free(&browser->names);
    free(browser->entries.items);
}

void dialog_open_file(App *app, const char *title, bool folders, FileChosen *chosen,
                      void *context) {
    static const DialogType BROWSER = {sizeof(Browser), draw, key, release};
    Browser *browser = path_dialog_allowed(app) ? dialog_open(app, &BROWSER) : NULL;
    if (!browser)
        return;
    snprintf(browser->title, sizeof browser->title, "%s", title);
    browser->folders = folders;
    browser->chosen = chosen;
    browser->context = context;
    browser->typed.placeholder = _("type or paste a path, or choose below");
    follow_typing(browser);
}
