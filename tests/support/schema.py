"""Checks a parsed JSON report against the schema that is shipped."""
import json

import jsonschema

from support.paths import ROOT

SCHEMA = json.loads((ROOT / "packaging" / "hvprobe.schema.json").read_text())
_VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)


def validate(report):
    """Raises jsonschema.ValidationError unless `report` matches."""
    _VALIDATOR.validate(report)
