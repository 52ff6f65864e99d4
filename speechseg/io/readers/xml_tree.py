"""What the readers of XML share."""

from __future__ import annotations

import re
from xml.etree import ElementTree

from speechseg.io.raw import FormatError

PROLOGUE = r"\s*(?:<[!?][^>]{0,500}>\s*)*"


def parse(text: str) -> ElementTree.Element:
    """Without namespaces, of which each version of a format has its own."""
    if "<!ENTITY" in text:
        raise FormatError("its XML declares entities, which no transcript needs")
    try:
        root = ElementTree.fromstring(re.sub(r"^\s*<\?xml[^>]*>", "", text))
    except ElementTree.ParseError as error:
        raise FormatError(f"its XML is damaged or cut short ({error})") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
    return root
