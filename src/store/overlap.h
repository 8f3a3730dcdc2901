/* What a new file shares with the dataset it joins: all of it, some responses, or an assessment.
 * For staging.c. What must change is noted in temporary tables until it is settled. */
#pragma once

#include "store/staging.h"

bool overlap_prepare(Workspace *workspace, Error *error);

/* Fills the part's findings, and drops the hidden responses that the dataset has already. */
bool overlap_find(Workspace *workspace, int64_t dataset, int64_t import, StagedPart *part,
                  Progress *progress, Error *error);

/* Inside the publishing transaction, and before the catalog is saved: corrects marks, and retires
 * replaced assessments with the students and questions that only they had. */
bool overlap_settle(Workspace *workspace, int64_t dataset, Error *error);
