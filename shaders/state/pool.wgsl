// Slots for pairs and manifolds. Within a step all takes come before all returns, in different
// dispatches, and neither counts until `settle`: a halted step leaves the pools as they were.
import package::state::work;

fn stack(pool: u32) -> u32 {
    return work::FREE_PAIRS + pool;
}

fn taken(pool: u32) -> u32 {
    return atomicLoad(&work::work.counters.pools[pool].taken);
}

// The slot that this step's take number `ticket` gets, or 0 if the pool has run out.
fn slot_for(pool: u32, ticket: u32) -> u32 {
    let free = work::work.counters.pools[pool].free;
    if ticket < free {
        return work::item(stack(pool), free - 1u - ticket);
    }
    let slot = work::work.counters.pools[pool].used + 1u + ticket - free;
    return select(0u, slot, slot < work::capacity(stack(pool)));
}

fn take(pool: u32) -> u32 {
    return slot_for(pool, atomicAdd(&work::work.counters.pools[pool].taken, 1u));
}

fn free_after_takes(pool: u32) -> u32 {
    let free = work::work.counters.pools[pool].free;
    return free - min(free, taken(pool));
}

fn give_back(pool: u32, slot: u32) {
    let ticket = atomicAdd(&work::work.counters.pools[pool].returned, 1u);
    work::put(stack(pool), free_after_takes(pool) + ticket, slot);
}

// One more than the highest slot ever taken, this step's takes included.
fn extent(pool: u32) -> u32 {
    let free = work::work.counters.pools[pool].free;
    return work::work.counters.pools[pool].used + 1u + max(free, taken(pool)) - free;
}

// The capacity that leaves room for `more` slots.
fn needed_for(pool: u32, more: u32) -> u32 {
    return work::work.counters.pools[pool].used - work::work.counters.pools[pool].free + 1u + more;
}

fn forget_takes(pool: u32) {
    atomicStore(&work::work.counters.pools[pool].taken, 0u);
}

fn settle(pool: u32) {
    let used = extent(pool) - 1u;
    let returned = atomicExchange(&work::work.counters.pools[pool].returned, 0u);
    work::work.counters.pools[pool].free = free_after_takes(pool) + returned;
    work::work.counters.pools[pool].used = used;
    forget_takes(pool);
}
