"""The cores and memory that this process may use, within a container's or a scheduler's limits."""

import math
import os
import resource
from contextlib import suppress
from functools import cache
from pathlib import Path

_CGROUPS, _OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
_CPU_INFO = Path("/proc/cpuinfo")
_ADDRESSES_PER_THREAD = 72 << 20  # bytes that glibc reserves for its stack and its heap


def _hierarchy(controllers: str) -> Path:
    """Where the groups of these controllers are mounted."""
    # In the first version, a process may be in "cpuacct,cpu" when the folder is "cpu,cpuacct".
    for name in (controllers, *controllers.split(",")):
        if (_CGROUPS / name).is_dir():
            return _CGROUPS / name
    return _CGROUPS / ",".join(sorted(controllers.split(",")))


@cache
def _cgroup_settings(name: str) -> list[list[int]]:
    """The numbers in this file of the process's control group, and of each group above it."""
    found = []
    with suppress(OSError):
        for line in _OWN_CGROUPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            root, group = _hierarchy(controllers), Path(path.lstrip("/"))
            for folder in (group, *group.parents):
                # A group without the file, or with "max" in it, sets no limit.
                with suppress(OSError, ValueError):
                    words = (root / folder / name).read_text().split()
                    found.append([int(word) for word in words])
    return found


def usable_cores() -> int:
    """The cores that the process may run on, within any quota of CPU time."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quotas = [math.ceil(quota / period) for quota, period in _cgroup_settings("cpu.max")]
    # The first version of control groups has two files, and a quota of -1 for none.
    old = zip(
        _cgroup_settings("cpu.cfs_quota_us"), _cgroup_settings("cpu.cfs_period_us"), strict=False
    )
    quotas += [math.ceil(quota / period) for (quota,), (period,) in old if quota > 0]
    return min([allowed or 1, *quotas])


def cpu_has(feature: str) -> bool:
    """Whether Linux lists this feature of the processor. Elsewhere the answer is no."""
    with suppress(OSError), _CPU_INFO.open() as lines:
        for line in lines:
            if line.startswith("flags"):
                return feature in line.split()
    return False


def threads_with_room(wanted: int) -> int:
    """Lowers a thread count under `ulimit -v`, to leave most free addresses to the work."""
    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    if wanted < 2 or limit == resource.RLIM_INFINITY:
        return wanted
    with suppress(OSError):
        limit -= int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    return min(wanted, 1 + max(limit, 0) // (4 * _ADDRESSES_PER_THREAD))


def usable_memory() -> int:
    """The bytes that the process may use."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    # Past memory.high a process is not killed, but is throttled almost to a halt.
    for name in ("memory.max", "memory.high", "memory.limit_in_bytes"):
        limits += [limit for (limit,) in _cgroup_settings(name)]
    limits += [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    return min(limit for limit in limits if limit != resource.RLIM_INFINITY)
