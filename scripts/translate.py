"""Update and compile a subject's translation catalogue: `python -m scripts.translate SUBJECT`."""

import argparse
import json
import sys

from scripts.catalogues import PLURAL_FORMS, Catalogue, subjects


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subject", choices=subjects())
    parser.add_argument("--language", choices=PLURAL_FORMS, default="zh_Hans")
    parser.add_argument("--fill", action="store_true", help="read a JSON object of translations from standard input")
    options = parser.parse_args()

    catalogue = Catalogue(options.subject, options.language)
    given = json.load(sys.stdin) if options.fill else {}
    elsewhere = {
        message: text
        for subject in subjects()
        if subject != options.subject
        for message, text in Catalogue(subject, options.language).translations().items()
    }
    known = elsewhere | catalogue.translations()
    translations = {message: given.get(message.key) or known.get(message, "") for message in catalogue.needed()}
    catalogue.write(translations)

    for message, text in sorted(translations.items()):
        # Django merges the catalogues, so only one of the two would ever be shown.
        if elsewhere.get(message, text) != text:
            print(f"another subject has “{elsewhere[message]}”; agree, or add a context: {message.key}")
    faults = catalogue.faults()
    print("\n".join(faults) or f"{len(translations)} strings, all translated.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
