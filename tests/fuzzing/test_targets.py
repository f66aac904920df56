import pytest

from tests.fuzzing.targets import FINDINGS, TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_the_seeds_and_all_that_the_fuzzer_once_found_are_read_or_refused(name):
    target = TARGETS[name]
    assert target.seeds
    for data in [*target.seeds, *(path.read_bytes() for path in FINDINGS.glob(f"{name}.*"))]:
        target.run(data)
