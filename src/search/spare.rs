//! How much memory is to spare. Linux grants more than it has, and kills the process that then
//! uses it, so a large table must be checked beforehand.

use std::fs;
use std::path::Path;

/// In MiB. None where the system does not say, as on those that refuse what they cannot give.
pub fn spare_mib() -> Option<usize> {
    let machine = fs::read_to_string("/proc/meminfo").ok()?;
    let kib = machine.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
    let spare = kib.split_whitespace().next()?.parse::<usize>().ok()? >> 10;
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    Some(groups.lines().filter_map(spare_in_group).fold(spare, usize::min))
}

/// What a container or a cluster job has left of its own limit, under either version of cgroups.
fn spare_in_group(line: &str) -> Option<usize> {
    let (controller, group) = line.split_once(':')?.1.split_once(":/")?;
    let (limit, used) = match controller {
        "" => ("memory.max", "anon "),
        "memory" => ("memory.limit_in_bytes", "total_rss "),
        _ => return None,
    };
    let spare = |group: &Path| {
        let read = |file| {
            fs::read_to_string(Path::new("/sys/fs/cgroup").join(controller).join(group).join(file))
                .ok()
        };
        let used: usize =
            read("memory.stat")?.lines().find_map(|line| line.strip_prefix(used))?.parse().ok()?;
        Some(read(limit)?.trim().parse::<usize>().ok()?.saturating_sub(used) >> 20)
    };
    Path::new(group).ancestors().filter_map(spare).min()
}
