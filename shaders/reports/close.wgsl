// Ends a step, on one thread.
import package::state::{pool, work};
import package::state::params::params;

@compute @workgroup_size(1)
fn close_step() {
    if work::halted() {
        return;
    }
    pool::settle(work::PAIR_POOL);
    pool::settle(work::MANIFOLD_POOL);
    atomicStore(&work::work.counters.seeded, 0u);
    atomicStore(&work::work.counters.woken, 0u);
    // The next step would overwrite the notices that this one's read-back has no room for.
    if work::demand(work::NOTICES) > params.window {
        atomicStore(&work::work.counters.halt, work::HALT_UNREAD);
    }
}
