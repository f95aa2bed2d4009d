// Moves the world's origin. Manifolds and joints are relative, so contacts and sleep are untouched.
// The shift is whole metres and loose bounds lie on a lattice, so their overlaps stay exactly the same.
import package::broad_phase::{grid, link};
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::piles::rubble::rests;
import package::state::{air, bodies, colliders, items, work};
import package::state::colliders::{pairings, proxies};
import package::state::params::params;
import package::weather::dust::motes;

// Slot 0 moves too: it holds the anchors of joints to the world.
@compute @workgroup_size(GROUP_SIZE)
fn shift_bodies(thread: Thread) {
    for (var body = thread.id.x; body < work::unless_halted(params.body_slots); body += stride(thread)) {
        bodies::poses[body].position -= params.origin_shift;
        bodies::previous_poses[body].position -= params.origin_shift;
        bodies::motions[body].flags |= bodies::BODY_CHANGED;
    }
    for (var index = thread.id.x; index < work::unless_halted(arrayLength(&air::air.grids)); index += stride(thread)) {
        air::air.grids[index].origin -= params.origin_shift;
    }
    for (var bucket = thread.id.x; bucket < work::unless_halted(work::capacity(work::BUCKETS)); bucket += stride(thread)) {
        work::put(work::BUCKETS, bucket, 0u);
        work::put(work::CLUSTERS, bucket, 0u);
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn shift_colliders(thread: Thread) {
    for (var slot = thread.id.x; slot < work::unless_halted(params.collider_slots); slot += stride(thread)) {
        if proxies[slot].cell != 0u {
            // It is placed anew, which rounds the same whether or not it was still active.
            work::include(work::ACTIVE_COLLIDERS, slot);
            atomicStore(&work::work.counters.woken, 1u);
            pairings[slot].lower -= params.origin_shift;
            pairings[slot].upper -= params.origin_shift;
            proxies[slot].lower -= params.origin_shift;
            proxies[slot].upper -= params.origin_shift;
            proxies[slot].cell = grid::enter(grid::level_of(proxies[slot].cell), colliders::loose_bounds(slot));
            link::link_anew(slot);
        }
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn shift_debris(thread: Thread) {
    for (var slot = thread.id.x; slot < work::unless_halted(params.chores.item_slots); slot += stride(thread)) {
        items::items[slot].position -= select(vec3f(), params.origin_shift, items::items[slot].body == 0u);
    }
    for (var slot = thread.id.x; slot < work::unless_halted(params.chores.dust_slots); slot += stride(thread)) {
        motes[slot].position -= params.origin_shift;
    }
    for (var slot = thread.id.x; slot < work::unless_halted(arrayLength(&rests)); slot += stride(thread)) {
        rests[slot].place -= params.origin_shift;
    }
}
