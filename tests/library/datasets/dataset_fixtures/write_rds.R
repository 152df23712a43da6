# Writes six invented auctions as R users save them. Run from this folder: Rscript write_rds.R
sales <- data.frame(
  SalesID = 1:6,
  SalePrice = c(31000, 100000, 54500, 18000, 72000, 40250),
  saledate = as.Date(c("1995-03-04", "2001-11-20", "2004-06-15", "2008-02-01", "2010-09-30", "2011-12-31")),
  YearMade = c(1985L, 2000L, 1000L, 1972L, 2005L, NA),
  fiBaseModel = "D6",
  state = c("Texas", "New York", "Ohio", "Texas", "Unspecified", "Ohio"),
  fiSecondaryDesc = c("D", "R", "H", "C", "N", "M"),
  Enclosure = c("OROPS", "EROPS w AC", "EROPS", "OROPS", "EROPS w AC", "OROPS"),
  Travel_Controls = c("Lever", NA, "None or Unspecified", "", "Finger Tip", "Lever"),
  Ripper = c("Yes", "Multi Shank", "None or Unspecified", "Single Shank", NA, "Yes"),
  Transmission = "Standard",
  Blade_Type = c("U", "Semi U", "PAT", "Angle", "VPAT", "Straight"),
  Forks = NA
)
sales$saleyear <- as.numeric(format(sales$saledate, "%Y"))
sales$salemonth <- as.numeric(format(sales$saledate, "%m"))

save_samples <- function(table, folder, compress) {
  dir.create(folder, showWarnings = FALSE)
  saveRDS(table[c(1, 2, 4, 6), ], file.path(folder, "auction_tractor_train.rds"), compress = compress)
  saveRDS(table[c(3, 5), ], file.path(folder, "auction_tractor_test.rds"), compress = compress)
}

save_samples(sales, "dates", "gzip")

# As read.csv once left it: every text a factor, the date as Kaggle spells it.
factors <- transform(sales, saledate = format(saledate, "%m/%d/%Y 0:00"))
factors[] <- lapply(factors, function(column) if (is.character(column)) factor(column) else column)
save_samples(factors, "factors", "xz")

# As readr leaves it, with midnight in a zone where UTC is still in the day before.
tibble <- transform(sales, saledate = as.POSIXct(format(saledate), tz = "Asia/Tokyo"))
class(tibble) <- c("spec_tbl_df", "tbl_df", "tbl", "data.frame")
save_samples(tibble, "tibble", FALSE)
