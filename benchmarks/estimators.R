# The R side of estimators.py: times one job, from data frame to result.
# Arguments: step|sparse|dense, a CSV file, the formula, and the scope or "". Prints the seconds.
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[2], stringsAsFactors = TRUE)
model <- as.formula(arguments[3])

job <- if (arguments[1] != "step") {
  suppressMessages(library(glmnet))
  encode <- if (arguments[1] == "sparse") sparse.model.matrix else model.matrix
  function() {
    x <- encode(model, table)[, -1]
    cv.glmnet(x, eval(model[[2]], table), foldid = seq_len(nrow(table)) %% 10 + 1)
  }
} else if (arguments[4] == "") {
  function() step(lm(model, table), trace = 0)
} else {
  function() step(lm(model, table), scope = as.formula(paste("~", arguments[4])), trace = 0)
}

# The same rule as on the Python side: the best of three, unless three seconds are spent first.
seconds <- c()
while (length(seconds) < 3 && sum(seconds) < 3) {
  seconds <- c(seconds, system.time(job())[["elapsed"]])
}
cat(min(seconds))
