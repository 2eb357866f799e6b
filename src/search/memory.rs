//! Large allocations that may fail, huge pages, and prefetching.
#![allow(unsafe_code)]

use std::fs;

#[derive(Debug, thiserror::Error)]
#[error("there is not enough free memory for {} MB", .0 >> 20)]
pub struct OutOfMemory(pub u64);

/// An empty vector with room for `count` items, in huge pages where the system has them.
pub fn reserve<T>(count: u64) -> Result<Vec<T>, OutOfMemory> {
    let bytes = count.saturating_mul(size_of::<T>() as u64);
    // Linux grants more than it has, and ends the process when the pages are touched.
    let is_available =
        bytes < 64 << 20 || available_bytes().is_none_or(|available| bytes < available);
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

/// What the machine and the container have left, where Linux's files say so.
fn available_bytes() -> Option<u64> {
    let number = |path: &str, label: &str| {
        let text = fs::read_to_string(path).ok()?;
        let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
        rest.split_whitespace().next()?.parse::<u64>().ok()
    };
    let machine = number("/proc/meminfo", "MemAvailable:")? * 1024;
    let container_use = number("/sys/fs/cgroup/memory.stat", "anon ").unwrap_or(0);
    let container = number("/sys/fs/cgroup/memory.max", "").unwrap_or(u64::MAX);
    Some(machine.min(container.saturating_sub(container_use)))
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
