"""Zip files, which is what Word and spreadsheet files are."""

import zipfile
from typing import BinaryIO

from corevent.io.binary import FREE_EXPANSION, BinaryFile


def open_zip(file: BinaryIO, source: BinaryFile) -> zipfile.ZipFile:
    """Open an archive, if it unpacks to no more than the limits."""
    archive = zipfile.ZipFile(file)
    members = archive.infolist()
    source.check_unpacked(sum(member.file_size for member in members))
    # Member by member, or a few photographs would make room for one that is all repetition.
    ratio = source.options.max_gzip_ratio
    if sum(max(0, each.file_size - ratio * each.compress_size) for each in members) > FREE_EXPANSION:
        raise source.too_dense("archive")
    # Python stops at the size that a member declares, and then finds a false one by its checksum.
    # Other libraries would read on.
    if (damaged := archive.testzip()) is not None:
        raise zipfile.BadZipFile(f"{damaged} fails its checksum")
    file.seek(0)
    return archive
