//! Large allocations that may fail, huge pages, and prefetching.
#![allow(unsafe_code)]

use std::fs;
use std::path::Path;

#[derive(Debug, thiserror::Error)]
#[error("there is not enough free memory for {} MB", .0 >> 20)]
pub struct OutOfMemory(pub u64);

/// An empty vector with room for `count` items, in huge pages where the system has them.
pub fn reserve<T>(count: u64) -> Result<Vec<T>, OutOfMemory> {
    reserve_in_place_of(count, 0)
}

/// The same, for a caller that will give back `freed_bytes` before it fills the vector.
pub fn reserve_in_place_of<T>(count: u64, freed_bytes: u64) -> Result<Vec<T>, OutOfMemory> {
    let bytes = count.saturating_mul(size_of::<T>() as u64);
    // Linux grants more than it has, and ends the process when the pages are touched.
    let is_available = bytes < 64 << 20
        || available_bytes(Path::new("/")).is_none_or(|free| bytes < free + freed_bytes);
    let mut items = Vec::new();
    if !is_available
        || !usize::try_from(count).is_ok_and(|count| items.try_reserve_exact(count).is_ok())
    {
        return Err(OutOfMemory(bytes));
    }
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(items.spare_capacity_mut());
    Ok(items)
}

/// An array on the heap that was never on the stack.
pub fn boxed_array<T: Clone, const N: usize>(item: T) -> Box<[T; N]> {
    vec![item; N].try_into().unwrap_or_else(|_| unreachable!("the lengths are equal"))
}

pub fn boxed_array_with<T, const N: usize>(item: impl FnMut() -> T) -> Box<[T; N]> {
    let items: Vec<T> = std::iter::repeat_with(item).take(N).collect();
    items.try_into().unwrap_or_else(|_| unreachable!("the lengths are equal"))
}

/// The least that the machine and each cgroup above this process have left, where Linux's files
/// under `root` say so.
fn available_bytes(root: &Path) -> Option<u64> {
    let mut least = number_in(&root.join("proc/meminfo"), "MemAvailable:")? * 1024;
    for line in fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default().lines() {
        let Some((controllers, group)) = line.split_once(':').and_then(|it| it.1.split_once(":/"))
        else {
            continue;
        };
        // Version 2 names no controller. The page cache is not counted, since the kernel frees it when needed.
        let (mount, limit, used) = match controllers {
            "" => ("sys/fs/cgroup", "memory.max", "anon "),
            _ if controllers.split(',').any(|it| it == "memory") => {
                ("sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss ")
            }
            _ => continue,
        };
        for folder in Path::new(group).ancestors().map(|group| root.join(mount).join(group)) {
            let used = number_in(&folder.join("memory.stat"), used).unwrap_or(0);
            let limit = number_in(&folder.join(limit), "").unwrap_or(u64::MAX);
            least = least.min(limit.saturating_sub(used));
        }
    }
    Some(least)
}

/// The number after `label` at the start of a line.
fn number_in(path: &Path, label: &str) -> Option<u64> {
    let text = fs::read_to_string(path).ok()?;
    let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
    rest.split_whitespace().next()?.parse().ok()
}

#[cfg(target_os = "linux")]
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies inside `memory`, and this advice changes no contents.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

/// Starts loading a cache line that will soon be read.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    let address = std::ptr::from_ref(item);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint that cannot fault, and every x86-64 processor has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch is a hint that cannot fault, and changes no register or memory.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

#[cfg(test)]
mod tests {
    use super::*;

    fn available(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in [&[("proc/meminfo", "MemAvailable: 100 kB\n")], files].concat() {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        available_bytes(root.path())
    }

    #[test]
    fn the_tightest_limit_of_any_cgroup_above_counts() {
        assert_eq!(available(&[]), Some(102_400));
        let nested = [
            ("proc/self/cgroup", "0::/outer/inner\n"),
            ("sys/fs/cgroup/outer/inner/memory.max", "max\n"),
            ("sys/fs/cgroup/outer/memory.max", "9000\n"),
            ("sys/fs/cgroup/outer/memory.stat", "anon 1000\nfile 5000\n"),
        ];
        assert_eq!(available(&nested), Some(8000));
        // In a container the mount is the group itself, whatever the group is called outside.
        let version_1 = [
            ("proc/self/cgroup", "5:cpu,cpuacct:/\n4:memory:/docker/1f\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"),
            ("sys/fs/cgroup/memory/memory.stat", "rss 5\ntotal_rss 2000\n"),
        ];
        assert_eq!(available(&version_1), Some(5000));
    }
}
