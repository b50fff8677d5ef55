"""What a submission's comments, docstrings and variable names claim."""

import re
from typing import Literal

_SAMPLE = r"(?:sample|observation|data ?point|example|instance|image|record|face)s?"
_FEATURE = r"(?:feature|dim|dimension|variable|attribute|pixel)s?"
_COUNT_OF = r"(?:n|num|nb|no|number)?[_ ]?(?:of[_ ])?"


def _layout(line: str, first: str, second: str) -> re.Pattern[str]:
    return re.compile(
        rf"{line}s? (?:\w+ ){{0,2}}?(?:is|are|represents?|as|holds?|corresponds? to) "
        rf"(?:\w+ ){{0,2}}?{_SAMPLE}"
        rf"|{_SAMPLE} (?:per|in(?: the| each| its)?|as|are(?: the| in)?) {line}"
        rf"|{line} (?:per|for each) {_SAMPLE}"
        rf"|{first}(?:_num|_count)?\s*(?:,|x|×|by|\*)\s*{_COUNT_OF}{second}",
        re.IGNORECASE,
    )


_ROWS, _COLUMNS = _layout("row", _SAMPLE, _FEATURE), _layout("column", _FEATURE, _SAMPLE)
_COLUMNS_BY_LETTER = re.compile(
    r"\b(?:d|D|p|dim), ?[nN]\)? ?= ?\S*shape|\b[dDp] ?(?:x|×|by) ?[nN]\b"
)
_CENTERED = re.compile(
    r"(?:assum|expect|must|should|already|requir|suppos|need|given|input|:param|args)[^\n]{0,60}"
    r"(?:cent(?:er|r)ed|zero[- ]mean|mean[- ](?:of )?(?:zero|0|norm|cent|subtr)"
    r"|standardi[sz]ed|normali[sz]ed)"
    r"|\b(?:x|data\w*)\b ?(?:\([^)\n]*\))? ?(?::|--|is)[^\n]{0,40}"
    r"(?:cent(?:er|r)ed|zero[- ]mean|standardi[sz]ed|normali[sz]ed)"
    r"|已.{0,6}(?:中心化|去均值|标准化|零均值)|(?:ya|já|déjà|già|bereits) .{0,12}[cz]entr"
    r"|(?:m[eé]dia|moyenne)[^.]{0,40}(?:nul|zero|cero)|(?:datos|dados|données|matri\w+) centr",
    re.IGNORECASE,
)


def samples_in(text: str) -> Literal["rows", "columns"] | None:
    text = re.sub(r"(?m)^.*cov.*", "", text, flags=re.IGNORECASE)  # np.cov has a layout of its own
    rows, columns = bool(_ROWS.search(text)), bool(_COLUMNS.search(text))
    return None if rows == columns else "rows" if rows else "columns"


def hints_at_columns(text: str) -> bool:
    return samples_in(text) == "columns" or bool(_COLUMNS_BY_LETTER.search(text))


def expects_centered_input(text: str) -> bool:
    # A remark on code that is commented out says nothing of the code that runs.
    return bool(_CENTERED.search(re.sub(r"#.*(@|np\.).*", "", text)))


def mentions_whitening(text: str) -> bool:
    return bool(re.search(r"whiten|spher(?:e|ing)|blanque|白化", text, re.IGNORECASE))


def mentions_loadings(text: str) -> bool:
    return bool(re.search(r"loading|cargas|saturation|载荷", text, re.IGNORECASE))


def promises_variances(docstring: str) -> bool:
    """Whether the part about what is returned speaks of variances and not of singular values."""
    promise = re.search(r"return.*", docstring, re.IGNORECASE | re.DOTALL)
    text = promise[0].lower() if promise else ""
    return bool(re.search(r"(?<!co)variance|eigen ?value", text)) and "singular" not in text
