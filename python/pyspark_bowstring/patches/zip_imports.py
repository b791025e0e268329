"""Every task invalidates the import caches, and so rereads each archive once per package."""

import os
import zipimport


def install() -> None:
    reread = getattr(zipimport.zipimporter, "invalidate_caches", None)
    # Python 3.9 never rereads.
    if reread is None:
        return
    directories = vars(zipimport)["_zip_directory_cache"]
    versions: dict[str, object] = {}

    def invalidate_caches(importer: zipimport.zipimporter) -> None:
        archive = importer.archive
        try:
            status = os.stat(archive)
        except OSError:
            version = None
        else:
            version = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        if version is None or version != versions.get(archive) or archive not in directories:
            reread(importer)
            versions[archive] = version
        elif "_files" in vars(importer):
            # Before Python 3.13, each package's importer holds the directory itself.
            vars(importer)["_files"] = directories[archive]

    setattr(zipimport.zipimporter, "invalidate_caches", invalidate_caches)  # noqa: B010
