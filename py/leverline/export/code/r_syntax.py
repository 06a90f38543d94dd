"""Names, values and expressions in R, and the functions that an R script may need."""

import re

from leverline.export.code.conversions import DIGITS, NEGATIVE, THREE_DECIMALS, Value
from leverline.export.code.expressions import Speller
from leverline.export.code.recipe import packed
from leverline.formula.bases import Basis, OrthogonalPolynomials, Powers
from leverline.formula.tokens import quote_name
from leverline.tables.column import number_text


def r_text(text: str) -> str:
    """In ASCII, so that the script means the same in every locale."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\t", "\\t").replace("\0", "")
    return '"' + re.sub("[^ -~]", lambda found: _code_point(ord(found[0])), escaped) + '"'


def _code_point(number: int) -> str:
    return f"\\u{number:04x}" if number < 0x10000 else f"\\U{number:08x}"


class RSpeller(Speller):
    def column(self, name: str) -> str:
        if re.fullmatch(r"\.+[0-9]*|NA_\w+_", name):
            return f"` {name}`"  # Special to R even in backquotes. No column's name begins with a space.
        quoted = quote_name(name)
        quoted = quoted if quoted.isascii() or quoted != name else f"`{name}`"
        return "".join(c if c.isprintable() else "".join(f"\\x{b:02x}" for b in c.encode()) for c in quoted)

    def literal(self, value: Value) -> str:
        if value is None or isinstance(value, bool):
            return {None: "NA", True: "TRUE", False: "FALSE"}[value]
        return r_text(value) if isinstance(value, str) else number_text(value)

    def listed(self, items: list[str]) -> str:
        return items[0] if len(items) == 1 else packed("c(", items, ")")

    def function(self, name: str, *arguments: str) -> str:
        return f"{name}({', '.join(arguments)})"

    def basis(self, basis: Basis, argument: str) -> str:
        if isinstance(basis, Powers):
            return f"poly({argument}, degree = {basis.width}, raw = TRUE)"
        if isinstance(basis, OrthogonalPolynomials):
            learnt = f"alpha = {self.numbers(basis.centres)}, norm2 = {self.numbers((1.0, *basis.norms))}"
            return f"poly({argument}, degree = {basis.width}, coefs = list({learnt}))"
        options = [f"knots = {self.numbers(basis.knots)}"] if basis.knots else []
        options.append(f"Boundary.knots = {self.numbers(basis.bounds)}")
        options += [] if basis.degree == 3 else [f"degree = {basis.degree}"]
        options += ["intercept = TRUE"] if basis.has_intercept else []
        return self.function("splines::ns" if basis.is_natural else "splines::bs", argument, *options)

    def matrix_column(self, matrix: str, index: int) -> str:
        return f"{matrix}[, {index + 1}]"

    def as_number(self, condition: str) -> str:
        return condition


HELPERS = {
    "tidy": r"""tidy <- function(text) {
  text <- trimws(gsub("[\\s\\h]+", " ", text, perl = TRUE), whitespace = "[ \u001a\ufeff\u200b\u200e\u200f]")
  replace(text, text == "", NA)
}""",
    "number": f"""# The number in a cell, without its unit, currency sign or thousands marks.
number <- function(text, decimal) {{
  found <- regexpr({r_text(DIGITS)}, text, perl = TRUE)
  digits <- substring(text, found, found + attr(found, "match.length") - 1)
  digits <- chartr(decimal, ".", gsub(paste0("[^-+0-9eE", decimal, "]"), "", digits, perl = TRUE))
  ifelse(grepl({r_text(NEGATIVE)}, text, perl = TRUE), -1, 1) * suppressWarnings(as.numeric(digits))
}}""",
    "padded": f"""# A fourth decimal tells the number 1.234 from a thousand typed as text.
padded <- function(text) if (grepl("{THREE_DECIMALS}", text)) paste0(text, "0") else text""",
    "dates": """# Dates as days since 1970. The format depends on the cell's text with 0 for each digit.
invisible(Sys.setlocale("LC_TIME", "C"))
dates <- function(text, formats) {
  shapes <- gsub("[0-9]", "0", text)
  text <- sub("(:.*[-+][0-9]{2}):([0-9]{2})$", "\\\\1\\\\2", text)
  days <- rep(NA_real_, length(text))
  for (shape in names(formats)) { # Given several formats at once, strptime mixes up fractions of seconds.
    at <- which(shapes == shape)
    days[at] <- as.numeric(as.POSIXct(strptime(text[at], formats[[shape]], tz = "UTC"))) / 86400
  }
  days
}""",
    "clock": """# readxl gives a time of day, or a duration, as a moment counted from the end of 1899.
clock <- function(text, hour_digits) {
  at <- grep("^(1899|190[0-9])-[0-9]{2}-[0-9]{2}", text)
  days <- as.numeric(as.Date(substr(text[at], 1, 10)) - as.Date("1899-12-31"))
  time <- substring(ifelse(nchar(text[at]) > 10, text[at], paste(text[at], "00:00:00")), 12)
  hours <- 24 * (days + (days > 59)) + as.numeric(substr(time, 1, 2)) # Excel has a 29 February 1900.
  replace(text, at, sprintf("%0*d%s", hour_digits, hours, substring(time, 3)))
}""",
    "day": 'day <- function(text) as.numeric(as.POSIXct(text, tz = "UTC")) / 86400',
    "with_exceptions": """# Cells that are written as in `from` take the values in `to`.
with_exceptions <- function(values, text, from, to) ifelse(text %in% from, to[match(text, from)], values)""",
    "defined": "defined <- function(x) replace(x, !is.finite(x), NA)",
    "only": "only <- function(x, levels) replace(x, !x %in% levels, NA)",
    "among": "among <- function(x, options) replace(x %in% options, is.na(x), NA)",
}
