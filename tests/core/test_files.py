import pytest

from sfcw.errors import InputError
from sfcw.storage.files import writing


def write(file, content, *, force, meanwhile=lambda: None):
    with writing(file, force=force) as stream:
        stream.write(content)
        meanwhile()


def test_a_file_is_replaced_only_when_told_and_only_whole(tmp_path):
    (file := tmp_path / "kept").write_text("precious")
    with pytest.raises(InputError, match="--force"):
        write(file, b"new", force=False)
    with pytest.raises(ZeroDivisionError):
        write(file, b"half", force=True, meanwhile=lambda: 1 / 0)
    assert (file.read_text(), list(tmp_path.iterdir())) == ("precious", [file])


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    file = tmp_path / "kept"
    with pytest.raises(InputError, match="exists"):
        write(file, b"new", force=False, meanwhile=lambda: file.write_text("precious"))
    assert file.read_text() == "precious"


def test_a_link_and_its_files_permissions_are_kept(tmp_path):
    (file := tmp_path / "private").touch(0o600)
    (link := tmp_path / "link").symlink_to(file)
    write(link, b"new", force=True)
    assert (link.is_symlink(), file.read_text(), file.stat().st_mode & 0o777) == (True, "new", 0o600)
