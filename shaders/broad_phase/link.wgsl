// Keeps the grid's lists up to date. The order within a list never reaches a result.
import package::broad_phase::grid;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::state::colliders::{PAIRING_RELINK, pairings, proxies};
import package::state::params::params;
import package::state::work;

// One thread per stale bucket, and a proxy is in one bucket only.
@compute @workgroup_size(GROUP_SIZE)
fn unlink_proxies(thread: Thread) {
    let count = work::count(work::STALE_BUCKETS);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        let bucket = work::item(work::STALE_BUCKETS, i);
        var kept = 0u;
        var slot = work::item(work::BUCKETS, bucket) & ~grid::STALE;
        for (var visits = 0u; slot != 0u && visits < params.collider_slots; visits++) {
            let next = proxies[slot].next;
            if (pairings[slot].flags & PAIRING_RELINK) == 0u {
                proxies[slot].next = kept;
                kept = slot;
            }
            slot = next;
        }
        work::put(work::BUCKETS, bucket, kept);
    }
}

fn link(slot: u32) {
    let key = proxies[slot].cell;
    if key != 0u {
        proxies[slot].next = atomicExchange(&work::work.words[work::address(work::BUCKETS, grid::bucket_of(key))], slot);
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn link_proxies(thread: Thread) {
    let count = work::count(work::MOVED_COLLIDERS);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        let slot = work::item(work::MOVED_COLLIDERS, i);
        let flags = pairings[slot].flags;
        if (flags & PAIRING_RELINK) != 0u {
            pairings[slot].flags = flags & ~PAIRING_RELINK;
            link(slot);
        }
    }
}

// For a grid that has been emptied.
fn link_anew(slot: u32) {
    link(slot);
    grid::count_proxy(proxies[slot].cell, 1);
}

// Fills new, empty tables. It runs even while the GPU is halted.
@compute @workgroup_size(GROUP_SIZE)
fn link_all_proxies(thread: Thread) {
    for (var slot = thread.id.x; slot < params.collider_slots; slot += stride(thread)) {
        link_anew(slot);
    }
}
