"""What the tests of the readers share."""

import io
import zipfile
from xml.sax.saxutils import escape

WORKFLOW = """
    wardflow: 1
    params: {data: {type: file}}
    steps: {census: {use: read.%s, path: $data}}
    outputs: {table.csv: census}
"""


def read(wardflow, contents, name="data.csv", status=0, use="table", **options):
    """Reads a path, or text or bytes saved under the name. The run has .text and .data."""
    if isinstance(contents, str | bytes):
        (wardflow.folder / name).write_bytes(
            contents.encode() if isinstance(contents, str) else contents
        )
        contents = name
    wardflow.write("read.yaml", WORKFLOW % use)
    keys = {f"census__{key}": value for key, value in options.items()}
    run = wardflow.run("read.yaml", "--no-report", status=status, data=contents, **keys)
    if status == 0:
        run.text, run.data = (run.out / "table.csv").read_text("utf-8"), run.table("table.csv")
    return run


def refusal(wardflow, contents, **options):
    return read(wardflow, contents, status=1, **options).stderr


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        for name, contents in files.items():
            file.writestr(name, contents)
    return archive.getvalue()


def workbook(**sheets):
    """The least that an xlsx file can be. Each sheet is a list of rows."""
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"

    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return "" if value is None else f'<c r="{place}"><v>{value}</v></c>'

    files, names, links = {}, "", ""
    for n, (name, rows) in enumerate(sheets.items(), 1):
        names += f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>'
        links += f'<Relationship Id="r{n}" Type="{office}/worksheet" Target="{n}.xml"/>'
        body = "".join(
            f'<row r="{i}">{"".join(cell(f"{chr(65 + j)}{i}", v) for j, v in enumerate(row))}</row>'
            for i, row in enumerate(rows, 1)
        )
        files[f"xl/{n}.xml"] = f"<worksheet><sheetData>{body}</sheetData></worksheet>"
    files["[Content_Types].xml"] = f'<Types><Default Extension="xml" ContentType="{kind}"/></Types>'
    files["xl/workbook.xml"] = f'<workbook xmlns:r="{office}"><sheets>{names}</sheets></workbook>'
    files["xl/_rels/workbook.xml.rels"] = f"<Relationships>{links}</Relationships>"
    return zipped(files)
