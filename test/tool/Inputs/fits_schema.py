"""Usage: fits_schema.py DOCS REPORT.json. Every field must fit the schema and be documented."""

# mypy: disable-error-code="import-not-found,import-untyped"
import json
import re
import sys
from pathlib import Path

import jsonschema

docs, report = Path(sys.argv[1]), Path(sys.argv[2]).read_text()
schema = (docs / "report.schema.json").read_text()
jsonschema.validate(json.loads(report), json.loads(schema))
for key in set(re.findall(r'^ *"(\w+)":', report, re.MULTILINE)):
    assert f'"{key}"' in schema, f"the schema lacks {key}"
    assert f"`{key}`" in (docs / "report-format.md").read_text(), f"the page lacks {key}"
