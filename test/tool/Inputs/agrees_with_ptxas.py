"""Usage: agrees_with_ptxas.py PTXAS REPORT.json STOCK.ptx ONCHIP.ptx"""

import json
import re
import subprocess
import sys
from pathlib import Path

PATTERNS = {
    "registers": r"Used (\d+) registers",
    "stack_bytes": r"(\d+) bytes stack frame",
    "spill_store_bytes": r"(\d+) bytes spill stores",
    "spill_load_bytes": r"(\d+) bytes spill loads",
    "shared_bytes": r"(\d+) bytes smem",
}

ptxas, report, *builds = sys.argv[1:]
(file,) = json.loads(Path(report).read_text())["files"]
assert file["kernels"]
for build, ptx in zip(("stock", "onchip"), builds, strict=True):
    command = [ptxas, "-v", f"-arch={file['arch']}", ptx, "-o", f"{ptx}.cubin"]
    log = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)
    for kernel in file["kernels"]:
        section = log.split(f"entry function '{kernel['symbol']}'")[1].split("Compiling entry")[0]
        for key, pattern in PATTERNS.items():
            printed = sum(map(int, re.findall(pattern, section)))
            assert kernel[build][key] == printed, (kernel["name"], build, key, printed)
