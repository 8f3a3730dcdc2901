/* Options that the verbs which train a tagger, or read a file of questions, share. */
#pragma once

#include "bank/files/read.h"
#include "cli/verb.h"
#include "tag/train.h"

// clang-format off
#define OPTIONS_TAG_SETTINGS \
    {"loss", "NAME", N_("asymmetric (the default), focal or cross-entropy")}, \
    {"upsample", "yes|no", N_("repeat the questions of rare terms, with words left out")}, \
    {"mine-hard", "yes|no", N_("repeat the questions that the last epoch got most wrong")}, \
    {"background", "yes|no", N_("teach new terms from ktlab's own questions what is not theirs")}, \
    {"epochs", "N", N_("passes over the questions")}, \
    {"rate", "X", N_("the learning rate")}, \
    {"hidden", "N", N_("hidden units of a model trained from scratch")}, \
    {"megabytes", "N", N_("the model file's greatest size")}, \
    {"tuning-folds", "N", N_("how many fifths are held out in turn to calibrate, 0 to 5")}, \
    {"seed", "N", N_("the same seed gives the same model")}

#define OPTIONS_BANK_FILE \
    {"map", "ROLE=COLUMN,...", N_("roles: text, id, verdict, categories, labels, topics, form, weight")}, \
    {"sheet", "NAME", N_("the sheet of a workbook")}, \
    OPTION_QUESTION_ENCODING
#define OPTION_QUESTION_ENCODING {"encoding", "NAME", N_("such as gb18030 (default: UTF-8)")}

#define OPTION_SKIP_BAD {"skip-bad", NULL, N_("name the rows that cannot be used, and go on")}
#define OPTION_TAGGER {"model", "FILE", N_("use this tagger model")}
// clang-format on

/* Changes the settings that an option was given for. */
bool call_tag_settings(const Call *call, TagSettings *settings, Error *error);

/* The file that the first operand names, or standard input. */
BankFile call_bank_file(const Call *call, Buffer *notes);

/* Prints each line on standard error, and frees the buffer. */
void cli_note_lines(Buffer *notes);

/* The tagger of --model, else the workspace's choice, else the shipped one. Makes no workspace. */
Tagger *call_tagger(Call *call, Error *error);
