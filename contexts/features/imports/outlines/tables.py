"""Reads a table row as one statement, with the columns that give its date, its subject and its category."""

import re
from dataclasses import dataclass

from contexts.features.imports.dates import is_ongoing
from contexts.features.imports.outlines import labels, people
from contexts.features.imports.outlines.item_dates import Dated, read_stamp

_COLUMNS = {
    "number": r"#|no\.?|id|序号|编号",
    "since": r"date(?: (?:saved|added))?|when|since|from|start(?:ed| date)?"
    r"|(?:saved|added|created|updated|noted)(?: on| at)?|dates|years|period|joined|began"
    r"|(?:保存|记录)?(?:日期|时间)|(?:开始|起始|起止|入职|入学|在职|任职)(?:日期|时间|年月|年份)?|时间段|期间",
    "ended": r"until|to|end(?:ed| date)?|left|(?:结束|终止|离职)(?:日期|时间|年月|年份)?",
    "person": r"who|person|family member|relative|about|subject|entity|谁|人物|对象|关于|(?:家庭)?成员|家人",
    "name": r"name|姓名|名字",
    "relation": r"relation(?:ship)?|关系",
    "label": r"category|topic|type|section|kind|field|key|attribute|label|item|类别|分类|类型|主题|字段|项目",
    "text": r"memor(?:y|ies)|facts?|details?|notes?|value|content|text|statement|description|information|what|entry|"
    r"|(?:记忆|具体|详细)?(?:内容|信息|描述)|记忆|事实|详情|情况|备注|值",
}
_EMPTY_CELLS = ("", "-", "–", "—")


@dataclass(frozen=True)
class Row:
    dated: Dated
    person: str
    labels: list[str]


def read_row(cells: list[tuple[str, str]], *, is_about_people: bool) -> Row:
    columns = [(_column(labels.plain(header)), labels.plain(header), labels.plain(cell)) for header, cell in cells]
    is_about_people = is_about_people or any(column == "relation" for column, _header, _cell in columns)
    dates: dict[str, Dated] = {}
    person, heads, parts = "", [], []
    for column, header, cell in columns:
        if cell in _EMPTY_CELLS or column == "number":
            continue
        if column == "ended" and "since" in dates and is_ongoing(cell):
            continue
        if column in ("since", "ended") and column not in dates and (stamp := read_stamp(cell)):
            dates[column] = stamp
            if not stamp.text:
                continue
        if not person and (
            column == "person" or (column == "name" and (is_about_people or people.related_person(cell)))
        ):
            person = cell
        elif column == "label":
            heads.append(cell)
        else:
            parts.append(cell if column == "text" else labels.join([header, cell]))
    start, end = dates.get("since", Dated("")), dates.get("ended", Dated(""))
    text = "; ".join(parts) or (heads.pop() if heads else person)
    return Row(Dated(text, start.since, start.ended or end.since, start.ambiguous or end.ambiguous), person, heads)


def _column(header: str) -> str:
    return next((name for name, words in _COLUMNS.items() if re.fullmatch(words, header, re.IGNORECASE)), "")
