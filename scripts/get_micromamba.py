"""Installs conda-forge's micromamba with the conda project's library py-rattler: get_micromamba.py FOLDER."""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(folder: Path) -> None:
    records = await rattler.solve(
        ["conda-forge"], ["micromamba"], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1])))
    # py-rattler's threads can crash a Python that is shutting down.
    os._exit(0)
