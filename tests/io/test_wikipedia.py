import tarfile

import pytest

from speechseg import SpeechsegError
from speechseg.io.discovery import find_recordings
from speechseg.io.loading import load_documents
from speechseg.io.splits import split_of
from tests.builders import load, said, write

ARTICLE = (
    "========,1,preface.\nA is a town.\nIt is small.\n========,2,Empty.\n========,3,Past.\n***LIST***.\nIt grew.\n"
)


def documents(path):
    return [document for recording in find_recordings([path]) for document in load_documents(recording)]


def test_an_article_of_wiki_727k_has_no_suffix(tmp_path):
    write(tmp_path / "wiki/dev/00/123", ARTICLE)
    (document,) = documents(tmp_path / "wiki")
    assert document.id == "dev/00/123"
    assert said(document) == "A is a town. It is small. It grew."
    assert document.breaks == (7,)


def test_an_archive_of_articles(tmp_path):
    with tarfile.open(tmp_path / "wiki.tar.gz", "w:gz") as archive:
        for name in ("docs/1", "../../2"):
            archive.add(write(tmp_path / "source" / ".article", ARTICLE * 2000), name)
    assert [(document.id, document.breaks[0]) for document in documents(tmp_path)] == [("1", 7), ("2", 7)]
    write(tmp_path / "wiki.tar.gz", (tmp_path / "wiki.tar.gz").read_bytes()[:-200])
    with pytest.raises(SpeechsegError, match=r"wiki\.tar\.gz: the archive is damaged"):
        documents(tmp_path)


def test_wikisection(tmp_path):
    sections = [
        {"begin": 0, "length": 17, "sectionHeading": "Name"},
        {"begin": 17, "length": 8, "sectionHeading": "Past"},
    ]
    article = {"title": "A", "abstract": "Left out.", "text": "It is spelt 𐌀𐌁\nIt grew.", "annotations": sections}
    path = write(tmp_path / "wikisection_en_city_validation.json", [article])
    assert said(load(path)) == "It is spelt 𐌀𐌁 It grew."
    assert load(path).breaks == (4,)
    assert split_of(find_recordings([path])[0]) == "dev"


def test_wiki50(data):
    articles = documents(data / "wiki50")
    assert len(articles) == 50
    assert all(article.breaks and "====" not in said(article) for article in articles)
