"""The cores and memory that this process may use, within a container's or a scheduler's limits."""

import math
import os
import resource
from contextlib import suppress
from functools import cache
from pathlib import Path

_CGROUPS, _OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
_ADDRESSES_PER_THREAD = 72 << 20  # bytes that glibc reserves for its stack and its heap


@cache
def _cgroup_settings(name: str) -> list[list[int]]:
    """The numbers in this file of the process's control group, and of each group above it."""
    found = []
    with suppress(OSError):
        for line in _OWN_CGROUPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            group = Path(path.lstrip("/"))
            for folder in (group, *group.parents):
                # A group without the file, or with "max" in it, sets no limit.
                with suppress(OSError, ValueError):
                    words = (_CGROUPS / controllers / folder / name).read_text().split()
                    found.append([int(word) for word in words])
    return found


def usable_cores() -> int:
    """The cores that the process may run on, within any quota of CPU time."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quotas = [math.ceil(quota / period) for quota, period in _cgroup_settings("cpu.max")]
    # The first version of control groups has two files, and a quota of -1 for none.
    old = zip(*map(_cgroup_settings, ("cpu.cfs_quota_us", "cpu.cfs_period_us")), strict=False)
    quotas += [math.ceil(quota / period) for (quota,), (period,) in old if quota > 0]
    return min([allowed or 1, *quotas])


def threads_with_room(wanted: int) -> int:
    """Lowers a thread count under `ulimit -v`, to leave most free addresses to the work."""
    if wanted < 2 or (limit := resource.getrlimit(resource.RLIMIT_AS)[0]) == resource.RLIM_INFINITY:
        return wanted
    with suppress(OSError):
        limit -= int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    return min(wanted, 1 + max(limit, 0) // (4 * _ADDRESSES_PER_THREAD))


def usable_memory() -> int:
    """The bytes that the process may use."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for name in ("memory.max", "memory.limit_in_bytes"):
        limits += [limit for (limit,) in _cgroup_settings(name)]
    limits += [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    return min(limit for limit in limits if limit != resource.RLIM_INFINITY)
