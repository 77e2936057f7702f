"""Lists the reasons in the sources that docs/reasons.md has no row for."""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
sources = "".join(path.read_text() for path in root.glob("passes/**/*.c"))
names = set(re.findall(r'const Reason \w+ = \{\s*"([\w-]+)"', sources))
manual = (root / "docs/reasons.md").read_text()
missing = sorted(name for name in names if f"| `{name}` |" not in manual)
print(f"{len(names)} reasons, undocumented: {missing}")
