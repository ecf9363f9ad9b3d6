"""Fields and content controls that print the file's name or properties, which may carry an earlier verdict.

In the body, a title or a custom property such as a party's name is part of the wording, so it stays. Headers and
footers are where document systems stamp a status, so there every property goes.
"""

import re
from xml.etree.ElementTree import Element

# As fields name them, and then as content controls do.
PRIVATE = {"filename", "comments", "keywords", "subject", "category", "author", "lastsavedby", "template"}
PRIVATE |= {"description", "contentstatus", "creator", "lastmodifiedby"}


def is_private_field(instruction: str, *, in_margin: bool) -> bool:
    name, argument, *_ = [*re.findall(r"\w+", instruction.lower()), "", ""]
    if name in ("docproperty", "docvariable", "info"):
        return in_margin or argument in PRIVATE
    return name in PRIVATE or (in_margin and name == "title")


def empty_private_controls(root: Element, *, in_margin: bool) -> None:
    for control in root.findall(".//sdt"):
        binding = control.find("sdtPr/dataBinding")
        path = re.findall(r"(\w+)\[", "" if binding is None else binding.get("xpath", "").lower())
        if path and path[0].endswith("properties") and (in_margin or path[-1] in PRIVATE):
            for text in control.iter("t"):
                text.text = ""
