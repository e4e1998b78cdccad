"""The JSON Schema accepts what runs, and refuses common slips."""

import json

import jsonschema
import pytest
import yaml


@pytest.fixture
def validator(wardflow):
    schema = json.loads(wardflow("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def test_shipped_workflows_and_examples_are_valid(validator, city):
    root = city.parents[1]
    paths = [*root.glob("workflows/**/*.yaml"), city.parent / "basics.yaml"]
    assert len(paths) > 1
    for path in paths:
        errors = validator.iter_errors(yaml.safe_load(path.read_text()))
        assert [(path.name, error.message) for error in errors] == []


def test_slips_are_refused(validator):
    def valid(step):
        return validator.is_valid({"wardflow": 1, "steps": {"a": yaml.safe_load(step)}})

    assert valid("{use: threshold.top_k, similarity: s, k: $k}")
    assert valid("{use: ./own.lua, anything: 1}")
    assert not valid("{use: threshold.topk, similarity: s}")
    assert not valid("{use: threshold.top_k}")
    for key in ("k: 0", "k: many", "kk: 3", "split: maybe"):
        assert not valid(f"{{use: threshold.top_k, similarity: s, {key}}}")
