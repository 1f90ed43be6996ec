import zlib

import pytest


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def pdf():
    """Builds a PDF from pages, each a list of (height, size, font, text) or a packed content stream."""

    def content(page):
        if isinstance(page, bytes):
            return page
        lines = (f"BT /{font} {size} Tf 72 {height} Td ({text}) Tj ET" for height, size, font, text in page)
        return zlib.compress("\n".join(lines).encode())

    def pdf(*pages):
        fonts = " ".join(f"/{name} <</Type/Font/Subtype/Type1/BaseFont/{name}>>" for name in ("Helvetica", "Courier"))
        kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
        objects = [b"<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>".encode()]
        for stream in map(content, pages):
            page = f"/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<<{fonts}>>>>/Contents {len(objects) + 2} 0 R"
            objects.append(f"<</Type/Page{page}>>".encode())
            objects.append(b"<</Length %d/Filter/FlateDecode>>stream\n%b\nendstream" % (len(stream), stream))
        body, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
        for number, each in enumerate(objects, start=1):
            table += b"%010d 00000 n \n" % len(body)
            body += b"%d 0 obj\n%b\nendobj\n" % (number, each)
        return body + table + b"trailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF" % (len(objects) + 1, len(body))

    return pdf
