"""Seeded random schemas, data, sources, plans and settings for each operator, off against on."""

import itertools

import pytest

from fuzz.apis import APIS
from fuzz.cases import cases_of
from fuzz.runner import Runner

CASES_PER_API = 3


@pytest.mark.parametrize("api", APIS)
def test_same_as_stock_spark(spark, tmp_path, api):
    with Runner(spark, tmp_path) as runner:
        verdicts = []
        for case in itertools.islice(cases_of(api, [api]), CASES_PER_API):
            verdict = runner.run(case)
            assert not verdict.fault, f"{verdict.fault}\n{verdict.detail}\n{case}"
            verdicts.append(verdict)
    assert any(verdict.fast for verdict in verdicts), verdicts
