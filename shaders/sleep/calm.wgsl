// A body's calm counts the steps since it moved, but is held to a hop's worth more than its
// neighbours'. So a body sleeps once everything within eight contacts of it has been still,
// and the settled part of a pile freezes while a corner still moves.
import package::state::{colliders, work};
import package::state::colliders::Placement;
import package::state::params::params;

const HOPS_AWAKE = 8;
// A moving kinematic body starts this far below zero, where a hop costs one step only.
// However slowly it moves, what it carries stays awake.
const DRIVEN_CALM = -100;
// A slower first touch, in m/s, is not felt beyond the bodies that are awake anyway.
const JOLT_SPEED = 0.5;

fn hop() -> i32 {
    return max(params.sleep_steps / HOPS_AWAKE, 1);
}

fn is_restless(calm: i32) -> bool {
    return calm < hop();
}

fn is_settled(calm: i32) -> bool {
    return params.sleep_steps != 0 && calm >= 2 * hop();
}

// Of a body woken by a neighbour: it wakes no others, and sleeps again soon if nothing happens.
fn woken_calm() -> i32 {
    return 3 * hop();
}

fn passed_on(calm: i32) -> i32 {
    return calm + select(hop(), 1, calm < 0);
}

// The sleepers connected to this body and near it will wake before the solver runs.
fn seed_wake(body: u32) {
    work::include(work::WAKE_SEEDS, body);
    atomicStore(&work::work.counters.seeded, 1u);
}

fn notice_contact(a: Placement, b: Placement) {
    notice_side(a, b);
    notice_side(b, a);
}

fn notice_side(own: Placement, other: Placement) {
    let sleeps = (own.flags & (colliders::COLLIDER_DYNAMIC | colliders::COLLIDER_AWAKE)) == colliders::COLLIDER_DYNAMIC;
    if sleeps && (other.flags & colliders::COLLIDER_AWAKE) != 0u {
        notice_border(own.body, (other.flags & colliders::COLLIDER_RESTLESS) != 0u);
    }
}

// Takes a sleeper that an awake body touches or is jointed to.
fn notice_border(sleeper: u32, is_moved: bool) {
    atomicStore(&work::work.counters.bordered, 1u);
    if is_moved {
        seed_wake(sleeper);
    }
}

// A settled body may lean on sleepers, which would stand like a wall against a blow to it.
fn notice_new_contact(a: Placement, b: Placement, travel: f32) {
    notice_contact(a, b);
    if travel > JOLT_SPEED * params.step_time {
        let settled = colliders::COLLIDER_DYNAMIC | colliders::COLLIDER_SETTLED;
        if (a.flags & settled) == settled {
            seed_wake(a.body);
        }
        if (b.flags & settled) == settled {
            seed_wake(b.body);
        }
    }
}
