# fit_mirt.R GIVEN HIDDEN: fits mirt's graded model with one dimension, and prints JSON.
suppressMessages(library(mirt))
files <- commandArgs(trailingOnly = TRUE)
given <- read.csv(files[1], colClasses = c(student = "character"))
hidden <- read.csv(files[2], colClasses = c(student = "character"))
marks <- tapply(given$points, list(given$student, given$question), identity)
seconds <- system.time(model <- mirt(marks, 1, itemtype = "graded", verbose = FALSE))[["elapsed"]]
theta <- fscores(model, verbose = FALSE)
p <- numeric(nrow(hidden))
for (question in unique(hidden$question)) {
  rows <- hidden$question == question
  abilities <- theta[match(hidden$student[rows], rownames(marks)), , drop = FALSE]
  chances <- probtrace(extract.item(model, match(question, colnames(marks))), abilities)
  p[rows] <- chances %*% sort(unique(marks[, question])) / hidden$maximum[rows]
}
slopes <- coef(model, simplify = TRUE)$items[, "a1"]
cat(sprintf(
  '{"seconds": %f, "p": [%s], "discrimination": {%s}}\n', seconds, paste(p, collapse = ","),
  paste(sprintf('"%s": %f', colnames(marks), slopes), collapse = ",")
))
