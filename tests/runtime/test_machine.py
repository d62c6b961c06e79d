import pytest

from solvers.runtime import machine

VERSION_2 = {
    "own": "0::/pod/job",
    "pod/cpu.max": "50000 100000",
    "pod/memory.max": "9000",
    "pod/memory.current": "7000",
    "pod/memory.stat": "active_file 5\ninactive_file 1000",
    "pod/job/cpu.max": "max 100000",
    "pod/job/memory.max": "max",
}
VERSION_1 = {
    "own": "4:memory:/pod/job\n1:cpu,cpuacct:/docker/unseen",
    "cpu,cpuacct/cpu.cfs_quota_us": "100000",
    "cpu,cpuacct/cpu.cfs_period_us": "100000",
    "memory/pod/job/memory.limit_in_bytes": "4000",
    "memory/pod/job/memory.usage_in_bytes": "1500",
    "memory/pod/job/memory.stat": "inactive_file 7\ntotal_inactive_file 500",
    "memory/memory.limit_in_bytes": str(2**63 - 4096),
}


@pytest.mark.parametrize("files", [VERSION_1, VERSION_2])
def test_the_limits_of_every_enclosing_group_count(site, monkeypatch, files):
    for name, text in files.items():
        site.write(name, text)
    monkeypatch.setattr(machine, "GROUPS", site.folder)
    monkeypatch.setattr(machine, "OWN_GROUPS", site.folder / "own")
    assert (machine.usable_cores(), machine.available_memory()) == (1, 3000)
