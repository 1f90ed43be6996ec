import subprocess
import sys
import zipfile
import zlib

import docx
import openpyxl
import pytest

from eci_assets.readers import limits

READ_UNDER_A_CAP = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (700_000_000, 700_000_000))
from eci_assets.readers.stories import read_stories
reading = read_stories(sys.argv[1])
print(*(story.story_id for story in reading.stories), *(failure.message for failure in reading.failures), sep="\\n")
"""


def inflate(path, save, megabytes):
    save(path)
    with (
        zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=4) as archive,
        archive.open("part.xml", "w") as part,
    ):
        for _ in range(megabytes):
            part.write(b" " * limits.MEGABYTE)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")
def test_input_past_a_limit_is_refused_under_a_cap_on_memory(write, pdf, tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    write("good.txt", "The crane fell.")
    write("deep.json", "[" * 100_000)
    write("deep.jsonl", '{"text": "It fell down.", "a": ' + "[" * 60 + "]" * 60 + "}")
    write("deep.md", "> " * 60 + "It fell.")
    write("long.txt", "word " * 200_001)
    write("many.txt", "It fell. " * 5001)
    write("endless.txt", "and so on " * 2000)
    write("links.md", "[" * 50_001)
    write("wide.csv", "text" + "," * 2000)
    write("open.csv", 'id,text\n1,"' + ("word " * 1000 + "\n") * 1001)
    write("pages.pdf", pdf(*[[]] * 1001))
    packer = zlib.compressobj(1)
    shapes = b"".join(packer.compress(b"0 0 1 1 re f\n" * 100_000) for _ in range(60)) + packer.flush()
    write("shapes.pdf", pdf(shapes))
    inflate(tmp_path / "bomb.xlsx", openpyxl.Workbook().save, 301)
    inflate(tmp_path / "bomb.docx", docx.Document().save, 10)
    with write("huge.docx", "").open("wb") as sparse:
        sparse.truncate(limits.DOCUMENT_BYTES + 1)

    done = subprocess.run([sys.executable, "-c", READ_UNDER_A_CAP, tmp_path], capture_output=True, text=True)
    read, *refused = done.stdout.splitlines() or [done.stderr]
    assert read == "good.txt"
    messages = dict(message.split(": ", 1) for message in refused)
    expected = {
        "deep.json": "50 levels",
        "deep.jsonl": "50 levels",
        "deep.md": "50 levels",
        "long.txt": "1,000,000 characters",
        "many.txt": "5,000 events",
        "endless.txt": "10,000 characters in a sentence",
        "links.md": "50,000 lines and links",
        "wide.csv": "2,000 columns",
        "open.csv": "5,000,000 characters in a row",
        "pages.pdf": "1,000 pages",
        "shapes.pdf": "memory",
        "bomb.xlsx": "300,000,000 bytes when unpacked",
        "bomb.docx": "200 times",
        "huge.docx": "100,000,000 bytes",
    }
    assert {name: messages[name] for name, cause in expected.items() if cause not in messages[name]} == {}
