"""The part of an R script that reads the file into `data`."""

import re

from leverline.export.code.conversions import Conversion
from leverline.export.code.r_syntax import RSpeller, r_text
from leverline.export.code.recipe import ESCAPED_QUOTE, Recipe, packed
from leverline.export.code.typed_reading import r_cells, r_stored
from leverline.tables.origin import Origin

# Python's names of encodings, where iconv has another.
_ENCODINGS = {"euc_jis_2004": "EUC-JP", "shift_jis_2004": "CP932"}
_CLOCK = re.compile(r"(0+):00:00(\.0+)?")
_EXCEL = """as_text <- function(cell) {{
  if (is.na(cell)) return("")
  if (inherits(cell, "POSIXct")) {{
    milliseconds <- round(1000 * as.numeric(cell))
    text <- format(.POSIXct(milliseconds %/% 1000, "UTC"), "%F %T")
    return(sub("( 00:00:00)?[.]000000$", "", sprintf("%s.%03d000", text, milliseconds %% 1000)))
  }}
  if (!is.numeric(cell)) return(as.character(cell))
  spellings <- sprintf(c(if (abs(cell) < 1e16) "%.0f", "%.15g", "%.16g", "%.17g"), cell)
  number <- spellings[c(which(as.numeric(spellings) == cell), length(spellings))[1]]
  {number}
}}
sheet <- readxl::read_{container}(
  path, {part}, readxl::cell_limits(c(1, NA), c(NA, NA)),
  col_names = FALSE, col_types = "list", .name_repair = "minimal"
)
cells <- lapply(sheet, function(column) vapply(column, as_text, ""))"""
_OPEN_DOCUMENT = """sheets <- xml2::xml_find_all(xml2::read_xml(unz(path, "content.xml")), "//table:table")
rows <- xml2::xml_find_all(sheets[xml2::xml_attr(sheets, "name") == {part}], ".//table:table-row")
repeats <- function(nodes, what) as.numeric(xml2::xml_attr(nodes, what, default = "1"))
as_text <- function(cell) {{
  stored <- xml2::xml_attrs(cell)[c("value", "date-value", "boolean-value", "time-value")]
  if (!is.na(stored[2])) return(sub("T", " ", stored[2]))
  if (!is.na(stored[4])) return(sub("PT(.*)H(.*)M(.*)S", "\\\\1:\\\\2:\\\\3", stored[4]))
  paragraphs <- xml2::xml_find_all(cell, "*[local-name() = 'p']", character())
  typed <- paste(xml2::xml_text(paragraphs), collapse = " ")
  number <- sub("[.]0$", "", stored[1])
  c(na.omit(c({number}, toupper(stored[3]))), typed)[[1]]
}}
records <- lapply(rows, function(row) {{
  record <- xml2::xml_children(row)
  record <- rep(vapply(record, as_text, ""), repeats(record, "number-columns-repeated"))
  head(record, max(0, which(record != "")))
}})
filled <- seq_len(max(which(lengths(records) > 0)))
records <- rep(records[filled], repeats(rows[filled], "number-rows-repeated"))
first <- min(unlist(lapply(records, function(record) which(record != ""))))
cells <- lapply(first - 1 + 1:{width}, function(at) vapply(records, function(record) record[at], ""))
cells <- lapply(cells, function(column) replace(column, is.na(column), ""))"""


def read_cells(recipe: Recipe, r: RSpeller) -> list[str]:
    origin = recipe.origin
    if origin.variables:
        return r_cells(recipe, r)
    lines = ["# Read every cell as text. Rows count from 1 below the names, and empty ones do not count."]
    lines += [
        f"path <- {r_text(recipe.path)}",
        *(_sheet(recipe, r) if origin.is_sheet else _delimited(origin)),
    ]
    lines.append(f'rows <- which(Reduce(`|`, lapply(cells, grepl, pattern = "[^ \\t]")))[1:{origin.n_rows}]')
    cell = "column[rows]"
    if origin.has_stray_quotes and not origin.is_sheet:
        cell = 'chartr("\\001", \'"\', column[rows])'
    places = r.listed([str(place + 1) for place in origin.places.values()])
    lines.append(f"cells <- lapply(cells[{places}], function(column) {r.call('tidy', cell)})")
    lines.append(f"names(cells) <- {packed('c(', [_name(name, r) for name in origin.places], ')')}")
    if origin.container in ("xlsx", "xls"):
        for name, cells in origin.cells.items():
            if hours := [len(found[1]) for shape in cells.shapes if (found := _CLOCK.fullmatch(shape))]:
                column = f"cells${r.column(name)}"
                lines.append(f"{column} <- {r.call('clock', column, f'hour_digits = {min(*hours, 2)}')}")
    return lines


def _name(name: str, r: RSpeller) -> str:
    """A column's name as an R string, with the same bytes as its symbol."""
    symbol = r.column(name)
    return '"' + symbol[1:-1].replace('"', '\\"') + '"' if symbol[0] == "`" else f'"{symbol}"'


def _sheet(recipe: Recipe, r: RSpeller) -> list[str]:
    origin = recipe.origin
    number = r.call("padded", "number") if recipe.pads_decimals else "number"
    template = _OPEN_DOCUMENT if origin.container == "ods" else _EXCEL
    part = r_text(origin.part)
    lines = [template.format(container=origin.container, part=part, width=origin.width, number=number)]
    if origin.merged:
        lines.append("# A merged cell is stored in its first row only.")
    for first, last, place in origin.merged:
        lines.append(f"cells[[{place + 1}]][{first}:{last}] <- cells[[{place + 1}]][{first}]")
    return [*lines, f"cells <- lapply(cells, tail, -{origin.skip})" if origin.skip else ""]


def _delimited(origin: Origin) -> list[str]:
    encoding = _ENCODINGS.get(origin.encoding, origin.encoding.replace("_", "-").upper())
    encoding = r_text(encoding.replace("-LE", "LE").replace("-BE", "BE").replace("ISO8859", "ISO-8859"))
    opened = f"unz(path, {r_text(origin.part)}" if origin.container == "zip" else "gzfile(path"
    if origin.encoding.startswith(("utf-16", "utf-32")):
        lines = [
            f"connection <- {opened}, encoding = {encoding})",
            "lines <- readLines(connection, warn = FALSE)",
        ]
    else:
        lines = [f"connection <- {opened})", "lines <- readLines(connection, warn = FALSE)"]
        if origin.encoding.startswith("mac"):
            upper = bytes(range(128, 256)).decode(origin.encoding, "replace")
            lines += [
                f"# The characters of {origin.encoding}, which iconv does not know on every system.",
                f"codes <- c(1:127, {packed('c(', [str(ord(char)) for char in upper], ')')})",
                'lines <- vapply(lines, function(line) intToUtf8(codes[as.integer(charToRaw(line))]), "")',
            ]
        else:
            lines.append(f'lines <- iconv(lines, {encoding}, "UTF-8", sub = "\\xef\\xbf\\xbd")')
    lines.append("close(connection)")
    lines.append(
        f"lines <- tail(lines, -{origin.skip})" if origin.skip else 'lines <- sub("^\\ufeff", "", lines)'
    )
    separator = origin.dialect.separator
    if origin.dialect.has_escapes and separator != " ":  # Between spaces, scan knows escapes itself.
        lines.append(f"""lines <- gsub({r_text(ESCAPED_QUOTE)}, '\\\\1""', lines, perl = TRUE)""")
    if origin.has_stray_quotes:
        mark = " \\t" if separator == " " else f"\\x{ord(separator):02x}"
        pattern = r_text(f'(?<![^{mark}\\n]) *"(?:[^"]++|"")*+"(*SKIP)(*FAIL)|"')
        lines += [
            '# A quote inside a cell, as in 15", is hidden for now: R would take it to open quoted text.',
            'lines <- paste(lines, collapse = "\\n")',
            f'lines <- gsub({pattern}, "\\001", lines, perl = TRUE, useBytes = TRUE)',
            'Encoding(lines) <- "UTF-8"',
        ]
    quote = "'\"'" if origin.dialect.quotes else '""'
    return [
        *lines,
        f'cells <- scan(\n  text = lines, what = rep(list(""), {origin.width}), '
        f"sep = {r_text(separator.strip(' '))}, quote = {quote}, na.strings = character(),\n"
        "  fill = TRUE, flush = TRUE, quiet = TRUE\n)",
    ]


def convert(recipe: Recipe, r: RSpeller) -> list[str]:
    lines = ["# Give each column its type.", "data <- data.frame(row.names = seq_along(rows))"]
    for column in recipe.conversions:
        text, values = f"cells${r.column(column.source)}", f"data${r.column(column.name)}"
        read = r_stored(recipe.origin, column) if column.is_stored else _by_rule(column, text, r)
        lines.append(f"{values} <- {read}")
        if column.exceptions:
            spellings = r.listed([r.literal(spelling) for spelling in column.exceptions])
            meanings = r.listed([r.value(value, column.kind) for value in column.exceptions.values()])
            lines.append(f"{values} <- {r.call('with_exceptions', values, text, spellings, meanings)}")
    if broken := [str(row) for row in recipe.origin.broken]:
        lines += ["# These rows have too many or too few cells.", f"data[{r.listed(broken)}, ] <- NA"]
    return lines


def _by_rule(column: Conversion, text: str, r: RSpeller) -> str:
    if column.kind == "category":
        return text
    if column.formats:
        pairs = []
        for shape, form in column.formats.items():
            # R ignores the text that follows a format's end.
            kept = form.partition("%z")[0].rstrip() if column.is_local else form
            pairs.append(f"{r_text(shape)} = {r_text(kept.replace('%S.%f', '%OS'))}")
        return r.call("dates", text, packed("c(", pairs, ")"))
    if column.kind != "number":
        return "NA"
    if column.decimal is None:
        return f"suppressWarnings(as.numeric({text}))"
    values = r.call("number", text, f"decimal = {r_text(column.decimal)}")
    return f"round(1000 * {values})" if column.is_in_thousands else values
