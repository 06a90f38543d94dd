"""Names, values and expressions in pandas, and the functions that a Python script may need.

Columns have pandas' nullable types, whose conditions treat a missing value as Leverline's do.
"""

from leverline.export.code.conversions import DIGITS, NEGATIVE, THREE_DECIMALS, Value
from leverline.export.code.expressions import Speller
from leverline.export.code.recipe import packed
from leverline.formula.bases import Basis, OrthogonalPolynomials, Powers
from leverline.formula.syntax import TRANSFORMS
from leverline.tables.column import number_text


def python_text(text: str) -> str:
    escaped = (char if char.isprintable() else ascii(char)[1:-1] for char in text.replace("\\", "\\\\"))
    return '"' + "".join(escaped).replace('"', '\\"') + '"'


class PythonSpeller(Speller):
    power = "**"
    negation = "~"

    def column(self, name: str) -> str:
        return f"data[{python_text(name)}]"

    def literal(self, value: Value) -> str:
        if isinstance(value, str):
            return python_text(value)
        return "pd.NA" if value is None else str(value) if isinstance(value, bool) else number_text(value)

    def listed(self, items: list[str]) -> str:
        return packed("[", items, "]")

    def function(self, name: str, *arguments: str) -> str:
        if name == "is.na":
            return f'{arguments[0]}.isna().astype("boolean")'
        if name == "ifelse":
            return self.call(name, *arguments)
        return f"np.{TRANSFORMS[name].__name__}({', '.join(arguments)})"

    def basis(self, basis: Basis, argument: str) -> str:
        x = f"{argument}.to_numpy(float)"
        if isinstance(basis, Powers):
            return f"np.vander({x}, {basis.width + 1}, increasing=True)[:, 1:]"
        if isinstance(basis, OrthogonalPolynomials):
            return self.call("poly", x, self.numbers(basis.centres), self.numbers(basis.norms))
        knots = self.numbers((basis.bounds[0], *basis.knots, basis.bounds[1]))
        options = [] if basis.degree == 3 else [f"degree={basis.degree}"]
        options += ["intercept=True"] if basis.has_intercept else []
        options += ["natural=True"] if basis.is_natural else []
        return self.call("spline", x, knots, *options)

    def matrix_column(self, matrix: str, index: int) -> str:
        return f"{matrix}[:, {index}]"

    def as_number(self, condition: str) -> str:
        return f'{condition}.astype("Float64")'


HELPERS = {
    "tidy": r"""def tidy(cell):
    return " ".join(cell.split()).strip(" \0\x1a\ufeff\u200b\u200e\u200f")""",
    "number": f'''def number(cell, decimal=None):
    """Given the decimal mark, it drops any unit, currency sign and thousands marks."""
    if decimal and (found := re.search({python_text(DIGITS)}, cell)):
        sign = "-" if re.search({python_text(NEGATIVE)}, cell) else ""
        cell = sign + re.sub(f"[^-+0-9eE{{decimal}}]", "", found[0]).replace(decimal, ".")
    try:
        return float(cell)
    except ValueError:
        return np.nan''',
    "padded": f'''def padded(text):
    """A fourth decimal tells the number 1.234 from a thousand typed as text."""
    return text + "0" if re.match("{THREE_DECIMALS}", text) else text''',
    "date": '''def date(cell, formats, is_local=False):
    """Days since 1970. A cell's format depends on its shape: its text with 0 for each digit."""
    try:
        moment = datetime.strptime(cell, formats[re.sub("[0-9]", "0", cell)])
    except (KeyError, ValueError):
        return np.nan
    if is_local or not moment.tzinfo:
        moment = moment.replace(tzinfo=timezone.utc)
    return moment.timestamp() / 86400''',
    "day": """def day(text):
    return datetime.fromisoformat(text).replace(tzinfo=timezone.utc).timestamp() / 86400""",
    "typed": '''def typed(cells, dtype, read, exceptions=()):
    """`exceptions` gives the values of particular cells, by their text."""
    values = {cell: read(cell) for cell in cells.unique()} | dict(exceptions)
    column = pd.Series([values[cell] for cell in cells], cells.index, object)
    return column.mask(column.isna(), None).astype(dtype)''',
    "defined": """def defined(x):
    return x.where(np.isfinite(x.to_numpy(float, na_value=np.nan)))""",
    "ifelse": """def ifelse(test, yes, no):
    test, yes, no = (pd.Series(x, data.index).astype("Float64") for x in (test, yes, no))
    return yes.where(test.fillna(0) == 1, no).mask(test.isna())""",
    "poly": '''def poly(x, centres, norms):
    """The orthogonal polynomials of R's poly(), from the constants of their recurrence."""
    columns = [np.zeros(len(x)), np.ones(len(x))]
    for k, centre in enumerate(centres):
        columns.append((x - centre) * columns[-1] - norms[k] / norms[k - 1] * columns[-2])
    return np.column_stack(columns[2:]) / np.sqrt(norms[1:])''',
    "spline": '''def spline(x, knots, degree=3, intercept=False, natural=False):
    """The columns of R's bs() or, if natural, its ns(). The first and last knots are the boundary."""
    from scipy.interpolate import BSpline

    padded = np.r_[[knots[0]] * degree, knots, [knots[-1]] * degree]
    basis = BSpline(padded, np.eye(len(knots) + degree - 1)[:, 0 if intercept else 1 :], degree)
    if not natural:
        return basis(x)
    inside = x.clip(knots[0], knots[-1])
    straight_at_ends = np.linalg.qr(basis([knots[0], knots[-1]], 2).T + 0.0, "complete")[0][:, 2:]
    return (basis(inside) + basis(inside, 1) * (x - inside)[:, None]) @ straight_at_ends''',
    "only": """def only(x, levels):
    return x.where(x.isin(levels))""",
    "among": """def among(x, options):
    return x.isin(options).astype("boolean").mask(x.isna())""",
}
