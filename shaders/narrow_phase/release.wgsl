// Frees the manifolds of pairs that have parted, and the pairs whose loose bounds have too.
// One thread per pair.
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::narrow_phase::watch;
import package::state::{pool, work};
import package::state::contacts::{Pair, edges, pairs};

// Marks an item of the parted list whose pair is to go as well.
const ENDED = 0x80000000u;

@compute @workgroup_size(GROUP_SIZE)
fn release_pairs(thread: Thread) {
    let count = work::count(work::PARTED_PAIRS);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        let item = work::item(work::PARTED_PAIRS, i);
        let slot = item & ~ENDED;
        let pair = pairs[slot];
        for (var manifold = pair.manifold; manifold != 0u; manifold = edges[manifold].next) {
            edges[manifold].pair = 0u;
            pool::give_back(work::MANIFOLD_POOL, manifold);
        }
        pairs[slot].manifold = 0u;
        watch::set_state(slot, pair, 0u);
        if (item & ENDED) != 0u {
            pairs[slot] = Pair();
            work::exclude(work::ACTIVE_PAIRS, slot);
            pool::give_back(work::PAIR_POOL, slot);
        }
    }
}
