#include "app/serve.h"
#include "cli/verb.h"

#include <errno.h>

/* All the lines that have arrived are one batch, and share one wait for the disk. */
static bool run(Call *call, Error *error) {
    Workspace *workspace = call_workspace(call, error);
    LiveDataset *live = workspace ? live_dataset_open(workspace, call->operands[0],
                                                      call_text(call, "run", NULL), NULL, error)
                                  : NULL;
    if (!live)
        return false;
    QuestionLines lines;
    Buffer replies = {0};
    bool ok = question_lines_open(&lines, "-", error);
    while (ok && (ok = question_lines_next(&lines, error)) && lines.batch.count) {
        buffer_truncate(&replies, 0);
        ok = serve_lines(live, lines.batch.items, lines.batch.count, &replies, error);
        if (ok && (fwrite(replies.bytes, 1, replies.size, stdout) < replies.size || fflush(stdout)))
            ok = error_set(error, _("cannot write the reply: %s"), strerror(errno));
    }
    question_lines_close(&lines);
    buffer_free(&replies);
    live_dataset_close(live);
    return ok;
}

const Verb SERVE_VERB = {
    "serve",
    "DATASET",
    N_("record answers and give chances, one JSON object a line"),
    "serve school --run ours",
    (const Option[]){{"run", "RUN", N_("take the chances from this run")}, {0}},
    run,
};
