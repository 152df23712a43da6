# Writes R's answers beside this file, so that the tests run without R.
# Run from the repository's root: Rscript tests/library/estimators/r_answers/make.R
# Needs the glmnet and jsonlite packages. The small tables come from R's own datasets package.
suppressMessages(library(glmnet))
here <- "tests/library/estimators/r_answers"

small <- list(
  mtcars = mtcars, swiss = swiss, longley = longley, npk = npk,
  airquality = na.omit(airquality), chicks = as.data.frame(ChickWeight)
)
for (name in names(small)) {
  table <- small[[name]]
  names(table) <- gsub(".", "_", names(table), fixed = TRUE)
  write.csv(table, file.path(here, paste0(name, ".csv")), row.names = FALSE, quote = FALSE)
}

# Levels in byte order, as pandas sorts them.
invisible(Sys.setlocale("LC_COLLATE", "C"))
read_table <- function(case) {
  folder <- if (case$data %in% names(small)) here else "data"
  table <- read.csv(file.path(folder, paste0(case$data, ".csv")), stringsAsFactors = TRUE)
  droplevels(if (is.null(case$rows)) table else head(table, case$rows))
}
in_r <- function(text) as.formula(gsub("C(", "factor(", gsub("np.", "", text, fixed = TRUE), fixed = TRUE))
probes <- function(table) round(seq(1, nrow(table), length.out = 8))

answer_step <- function(case) {
  table <- read_table(case)
  options <- case$options
  if (is.list(options$scope)) options$scope <- lapply(options$scope, in_r)
  if (is.character(options$scope)) options$scope <- in_r(options$scope)
  start <- do.call(lm, list(in_r(case$formula), table))
  fit <- do.call(step, c(list(start, trace = 0), options))
  path <- fit$anova
  c(case, list(
    moves = I(gsub("factor(", "C(", as.character(path$Step[-1]), fixed = TRUE)),
    df_resid = I(path$`Resid. Df`), aic = I(path$AIC),
    terms = I(gsub("factor(", "C(", labels(terms(fit)), fixed = TRUE)),
    probes = probes(table) - 1, predictions = unname(fitted(fit)[probes(table)])
  ))
}

answer_lasso <- function(case) {
  table <- read_table(case)
  frame <- model.frame(in_r(case$formula), table)
  x <- model.matrix(in_r(case$formula), frame)[, -1]
  y <- model.response(frame)
  folds <- (seq_along(y) - 1) %% case$folds + 1
  usual <- cv.glmnet(x, y, foldid = folds)
  # Run to convergence, and with the grid given, so that the folds are not interpolated.
  grid <- glmnet(x, y, thresh = 1e-15, maxit = 1e8)$lambda
  exact <- cv.glmnet(x, y, foldid = folds, lambda = grid, thresh = 1e-15, maxit = 1e8)
  c(case, list(
    penalty = grid, cv_mse = exact$cvm, cv_se = exact$cvsd,
    lambda_min = exact$lambda.min, lambda_1se = exact$lambda.1se,
    usual_min = usual$lambda.min, usual_1se = usual$lambda.1se,
    coefficients = as.numeric(coef(exact, s = "lambda.min")), probes = probes(table) - 1,
    predictions = as.numeric(predict(exact, x[probes(table), ], s = "lambda.min"))
  ))
}

answer_fixed <- function(case) {
  table <- read_table(case)
  table$group <- factor(table[[case$group]])
  fit <- lm(in_r(sub("~", "~ group +", case$formula)), table)
  slopes <- coef(summary(fit))[-seq_len(nlevels(table$group)), , drop = FALSE]
  c(case, list(
    params = I(unname(slopes[, 1])), bse = I(unname(slopes[, 2])), df_resid = fit$df.residual,
    probes = probes(table) - 1, predictions = unname(fitted(fit)[probes(table)])
  ))
}

search <- function(data, formula, ..., rows = NULL) {
  c(list(data = data, formula = formula, options = list(...)), rows = rows)
}
cars <- "(wt + hp + qsec + am + C(cyl))"
steps <- list(
  backward = search("swiss", "Fertility ~ ."),
  bic = search("mtcars", "mpg ~ .", k = log(32)),
  no_penalty = search("swiss", "Fertility ~ 1", scope = "~ Education * Catholic", k = 0),
  down_to_intercept = search("mtcars", "qsec ~ drat + am", k = 10),
  pairs_backward = search("mtcars", paste0("mpg ~ ", cars, "**2")),
  pairs_both = search("swiss", "Fertility ~ (.)**2", direction = "both", k = 4),
  forward = search("mtcars", "mpg ~ 1", scope = paste0("~ ", cars, "**2"), direction = "forward"),
  backward_ignores_upper = search("mtcars", "mpg ~ drat + hp", scope = "~ . + wt", direction = "backward"),
  dot_in_scope = search("airquality", "np.log(Ozone) ~ Solar_R + Wind + Temp + Day", scope = "~ .**3"),
  lower_scope = search("mtcars", "mpg ~ wt + drat + gear + carb", scope = list(lower = "~ drat")),
  both_limits = search("mtcars", "mpg ~ drat + gear", scope = list(lower = "~ drat", upper = "~ . + wt * hp * qsec")),
  confounded_blocks = search("npk", "yield ~ C(block) + C(N) * C(P) * C(K)"),
  aliased_sum = search("mtcars", "mpg ~ wt + hp + I(wt + hp) + qsec + I(2 * qsec) + drat"),
  nested_factors = search("gapminder", "lifeExp ~ continent + country + year + pop", rows = 360),
  nested_entrants = search("gapminder", "lifeExp ~ continent", scope = "~ continent * year + country + pop", rows = 360),
  empty_cells = search("mtcars", "mpg ~ (C(cyl) + C(gear) + C(carb))**2 + wt"),
  collinear = search("longley", "Employed ~ ."),
  raw_powers = search("gapminder", "lifeExp ~ year + I(year**2) + I(year**3) + pop"),
  either_side_of_aliased = search("mtcars", "mpg ~ wt + I(wt + hp / 999999999) + I(wt + qsec / 999999) + drat"),
  polynomial = search("airquality", "Ozone ~ Wind", scope = "~ Wind * poly(Temp, 3) + C(Month)"),
  missing_margin = search("chicks", "weight ~ Time:C(Diet) + I(Time**2) + I(Time**3) + C(Diet)"),
  no_intercept = search("mtcars", "mpg ~ 0 + wt + qsec + drat + carb + am"),
  scope_wider_than_data = search("mtcars", "mpg ~ wt", scope = "~ (wt + hp + qsec + am + drat + disp + gear + carb)**2", k = 4),
  houses = search("ames", paste(
    "np.log(Sale_Price) ~ (Gr_Liv_Area + Year_Built + Bldg_Type + Central_Air + Foundation",
    "+ Garage_Cars + Lot_Shape)**2"
  ), rows = 800, direction = "both")
)

lassos <- list(
  cars = list(data = "mtcars", formula = "mpg ~ .", folds = 5),
  collinear = list(data = "longley", formula = "Employed ~ .", folds = 4),
  wide = list(data = "mtcars", formula = "mpg ~ (.)**2", folds = 8),
  air = list(data = "airquality", formula = "np.log(Ozone) ~ (Solar_R + Wind + Temp)**2 + C(Month)", folds = 10),
  houses = list(data = "saratoga", formula = "price ~ .", folds = 10),
  pairs = list(data = "saratoga", folds = 10, rows = 600,
               formula = "price ~ (lotSize + age + livingArea + bedrooms + bathrooms + rooms + centralAir)**2"),
  rare_levels = list(data = "ames", folds = 10, rows = 700,
                     formula = "np.log(Sale_Price) ~ Gr_Liv_Area + Year_Built + Neighborhood + Sale_Type + Roof_Style")
)

fixed <- list(
  chicks = list(data = "chicks", formula = "weight ~ Time + I(Time**2)", group = "Chick"),
  countries = list(data = "gapminder", formula = "np.log(lifeExp) ~ np.log(gdpPercap) * year + pop", group = "country"),
  two_way = list(data = "gapminder", formula = "lifeExp ~ np.log(gdpPercap) + C(year)", group = "country"),
  single_rows = list(data = "mtcars", formula = "mpg ~ wt + poly(hp, 2)", group = "carb")
)

save_answers <- function(name, answers) {
  lines <- vapply(answers, jsonlite::toJSON, "", auto_unbox = TRUE, digits = I(12))
  body <- paste0('"', names(answers), '": ', lines, collapse = ",\n")
  writeLines(c("{", body, "}"), file.path(here, paste0(name, ".json")))
}
save_answers("step", lapply(steps, answer_step))
save_answers("lasso", lapply(lassos, answer_lasso))
save_answers("fixed_effects", lapply(fixed, answer_fixed))
