import os

import pytest

from colinea.runtime import machine

pytestmark = pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="Linux only")

# For each version of control groups: the process's groups, and their files.
GROUPS = {
    2: (
        "0::/job/step\n",
        {
            "job/memory.max": "500000000",
            "job/cpu.max": "250000 100000",
            "job/step/memory.max": "max",
            "job/step/cpu.max": "max 100000",
        },
    ),
    1: (
        "5:memory:/job\n4:cpu,cpuacct:/job\n",
        {
            "memory/memory.limit_in_bytes": "9223372036854771712",
            "memory/job/memory.limit_in_bytes": "500000000",
            "cpu,cpuacct/cpu.cfs_quota_us": "-1",
            "cpu,cpuacct/cpu.cfs_period_us": "100000",
            "cpu,cpuacct/job/cpu.cfs_quota_us": "250000",
            "cpu,cpuacct/job/cpu.cfs_period_us": "100000",
        },
    ),
}
GROUPS["1, in another order"] = ("5:memory:/job\n4:cpuacct,cpu:/job\n", GROUPS[1][1])
GROUPS["2, throttled"] = (
    GROUPS[2][0],
    GROUPS[2][1] | {"job/memory.max": "900000000", "job/step/memory.high": "500000000"},
)


@pytest.mark.parametrize("version", GROUPS)
def test_the_tightest_control_group_sets_the_limits(version, tmp_path, monkeypatch, request):
    own, files = GROUPS[version]
    for name, text in {"own": own, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64))
    machine._cgroup_settings.cache_clear()
    request.addfinalizer(machine._cgroup_settings.cache_clear)
    assert (machine.usable_cores(), machine.usable_memory()) == (3, 500_000_000)


def test_a_feature_of_the_processor_is_a_whole_word(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "_CPU_INFO", tmp_path / "cpuinfo")
    assert not machine.cpu_has("avx512_bf16")
    (tmp_path / "cpuinfo").write_text("processor\t: 0\nflags\t\t: avx2 avx512_bf16\n")
    assert (machine.cpu_has("avx512_bf16"), machine.cpu_has("avx")) == (True, False)
