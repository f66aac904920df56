"""Installs each peer once, beside the other things in the cache folder."""

import os
import subprocess
from pathlib import Path

from oneself_site.local.binaries import ensure_binaries
from oneself_site.local.layout import cache_dir

MEM0 = "mem0ai[nlp]==2.2.1"
BASIC_MEMORY = "basic-memory==0.24.1"

_NO_TELEMETRY = {
    "MEM0_TELEMETRY": "False",
    # Both peers load ONNX Runtime, which reports to its maker.
    "ORT_DISABLE_TELEMETRY": "1",
    "BASIC_MEMORY_AUTO_UPDATE": "false",
    "BASIC_MEMORY_NO_PROMOS": "1",
    "BASIC_MEMORY_CLOUD_PROMO_OPT_OUT": "true",
    "BASIC_MEMORY_LOGFIRE_ENABLED": "false",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "FASTMCP_SHOW_SERVER_BANNER": "false",
    "FASTMCP_LOG_LEVEL": "WARNING",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "DO_NOT_TRACK": "1",
}


def mem0_programs() -> Path:
    # Without spaCy's model and fastembed, mem0 would run without its keyword search.
    return _installed("mem0", conda=["spacy-model-en_core_web_sm"], pip=[MEM0, "fastembed", "psycopg[binary,pool]"])


def basic_memory_programs() -> Path:
    return _installed("basic-memory", conda=[], pip=[BASIC_MEMORY])


def peer_environment(home: Path) -> dict[str, str]:
    """With a home of its own, a peer neither reads nor touches the settings of whoever runs this."""
    return {"PATH": os.environ["PATH"], "HOME": str(home), "OPENAI_API_KEY": "unused", **_NO_TELEMETRY}


def _installed(name: str, *, conda: list[str], pip: list[str]) -> Path:
    # conda-forge's Python can load the SQLite extension that Basic Memory needs; many others cannot.
    packages = ["python 3.12.*", "pip", *conda]
    programs = ensure_binaries(cache_dir(), packages=packages, folder=f"peer-{name}", what=f"a Python for {name}")
    record = programs.parent / ".requirements"
    if not record.exists() or record.read_text() != " ".join(pip):
        subprocess.run([programs / "python", "-m", "pip", "install", "--quiet", *pip], check=True)
        record.write_text(" ".join(pip))
    return programs
