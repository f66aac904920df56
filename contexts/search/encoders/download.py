"""Fetches the built-in model and converts it, once for all processes that share a cache."""

import hashlib
import logging
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import huggingface_hub
from filelock import FileLock
from huggingface_hub import constants
from huggingface_hub.utils.tqdm import disable_progress_bars

from contexts.search.encoders import EncoderUnavailable

REPOSITORY = "ibm-granite/granite-embedding-107m-multilingual"
REVISION = "d6cffd338414d6a1c1f5decfad5fec62eebc90d5"
MODEL_NAME = f"granite-107m@{REVISION[:7]}"
PIECES = "sentencepiece.bpe.model"
# Pinned, so that a mirror cannot substitute other files.
SHA256 = {
    "config.json": "aa3b6a5d1d6efeacdb844fb8ba773556463af2195003ad5e70a6f014d11be9cf",
    PIECES: "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
    "model.safetensors": "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283",
}


def install(folder: Path, *, source: str) -> None:
    """Make `folder` hold the converted model. It is built elsewhere and renamed, so it is never partial.

    `source` is the address of a mirror of the model hub, a folder of the model's files, or empty for the hub.
    """
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if folder.exists():
            return
        workspace = folder.with_suffix(".partial")
        workspace.mkdir(exist_ok=True)
        is_folder = source and not source.startswith(("http://", "https://"))
        originals = Path(source).expanduser() if is_folder else _download(workspace / "download", source)
        try:
            _verify(originals)
            _convert(originals, Path(tempfile.mkdtemp(dir=workspace))).rename(folder)
        finally:
            shutil.rmtree(workspace, ignore_errors=True)


def _download(target: Path, mirror: str) -> Path:
    # With Xet, the client would fetch large files from the hub's own storage, even when given a mirror.
    constants.HF_HUB_DISABLE_XET = True
    disable_progress_bars()
    # The client logs a warning for each retry. Our caller reports the final failure once.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    for name in SHA256:
        try:
            huggingface_hub.hf_hub_download(
                REPOSITORY,
                name,
                revision=REVISION,
                local_dir=target,
                endpoint=mirror.rstrip("/") or None,
                token=False,
            )
        except Exception as error:  # The hub's client lets through the errors of each transport it has.
            raise EncoderUnavailable(
                f"Could not download {name} of {REPOSITORY} from {'the mirror' if mirror else 'the model hub'} "
                f"({type(error.__cause__ or error).__name__}). "
                "Set ONESELF_MODEL_SOURCE to a mirror that answers, or to a folder that holds the model."
            ) from error
    return target


def _verify(originals: Path) -> None:
    for name, expected in SHA256.items():
        path = originals / name
        if not path.is_file():
            raise EncoderUnavailable(f"{path} is missing. Copy it from {REPOSITORY}, revision {REVISION}.")
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != expected:
                raise EncoderUnavailable(
                    f"{path} is damaged or of another model. Get it from {REPOSITORY}, revision {REVISION}."
                )


def _convert(originals: Path, target: Path) -> Path:
    script = Path(__file__).with_name("convert.py")
    run = subprocess.run([sys.executable, "-P", script, originals, target], capture_output=True, text=True)
    if run.returncode:
        raise EncoderUnavailable(f"Converting the model failed ({run.returncode}): {run.stderr[-300:]}")
    shutil.copyfile(originals / PIECES, target / PIECES)
    target.chmod(0o755)
    return target
