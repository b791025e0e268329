"""An archive is reread only when it changes. Needs no pytest, so that any Python can run it."""

import importlib
import sys
import tempfile
import unittest
import zipfile
import zipimport
from pathlib import Path
from unittest import mock

from pyspark_bowstring.patches import zip_imports


class ZipImportsTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.archive = Path(folder.name, "modules.zip")
        self.add_module("first")
        self.stock = getattr(zipimport.zipimporter, "invalidate_caches", None)
        patches = [
            mock.patch.object(sys, "path", [str(self.archive), *sys.path]),
            mock.patch.dict(sys.modules),
            mock.patch.dict(sys.path_importer_cache),
        ]
        if self.stock:
            patches.append(
                mock.patch.object(zipimport.zipimporter, "invalidate_caches", self.stock)
            )
        for patch in patches:
            patch.start()
            self.addCleanup(patch.stop)
        zip_imports.install()
        self.assertTrue(self.next_task_finds("first"))

    def add_module(self, name):
        with zipfile.ZipFile(self.archive, "a") as archive:
            archive.writestr(f"zipped_{name}.py", "")

    def next_task_finds(self, name):
        importlib.invalidate_caches()
        try:
            return bool(importlib.import_module(f"zipped_{name}"))
        except ModuleNotFoundError:
            return False

    def test_an_unchanged_archive_is_not_read_again(self):
        self.assertFalse(self.next_task_finds("missing"))
        with mock.patch.object(zipimport, "_read_directory") as read:
            self.assertFalse(self.next_task_finds("missing"))
        read.assert_not_called()

    def test_a_changed_archive_is_read_again_where_python_would(self):
        self.assertFalse(self.next_task_finds("second"))
        self.add_module("second")
        self.assertEqual(self.next_task_finds("second"), self.stock is not None)

    def test_the_packages_of_an_archive_share_one_reading(self):
        with zipfile.ZipFile(self.archive, "a") as archive:
            archive.writestr("zipped_package/__init__.py", "")
            archive.writestr("zipped_package/first.py", "")
        self.assertEqual(self.next_task_finds("package.first"), self.stock is not None)
        with zipfile.ZipFile(self.archive, "a") as archive:
            archive.writestr("zipped_package/second.py", "")
        with mock.patch.object(
            zipimport, "_read_directory", wraps=zipimport._read_directory
        ) as read:
            self.assertEqual(self.next_task_finds("package.second"), self.stock is not None)
        self.assertLessEqual(read.call_args_list.count(mock.call(str(self.archive))), 1)

    def test_a_deleted_archive_holds_nothing(self):
        self.assertFalse(self.next_task_finds("missing"))
        self.archive.unlink()
        self.assertFalse(self.next_task_finds("missing"))
