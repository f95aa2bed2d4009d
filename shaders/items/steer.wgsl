// Carries out the host's orders, and lets items go whose surface has gone, tipped over, been thrown or sunk.
// One thread per item. It writes only that item, and reads of others only the place that they began the step in.
import package::common::{bounds, math};
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::cubes::show;
import package::items::swim;
import package::state::{bodies, items, notices, work};
import package::state::bodies::motions;
import package::state::colliders::colliders;
import package::state::items::UP;
import package::state::params::params;
import package::state::solver::solver_bodies;
import package::weather::wind;

// Things slide off a surface that is steeper than this cosine, or whose speed is changed by a hit by this much, in m/s.
const STEEPEST = 0.7071;
const SPILL_SPEED = 2.5f;
// They then clear it by this much, in m, within this time, in s, if that is no faster than this.
const SPILL_MARGIN = 0.25;
const SPILL_TIME = 0.5;
const FASTEST_SPILL = 4.0;

// Items that ride on sleepers need no look.
fn count_if(is_forced: u32) -> u32 {
    return work::unless_halted(select(0u, params.chores.item_slots, (is_forced | work::demand(work::AWAKE_BODIES)) != 0u));
}

fn locate(slot: u32) {
    let pose = items::pose_of(slot, 1.0);
    items::items[slot].place = pose.position;
    items::items[slot].facing = pose.rotation;
}

@compute @workgroup_size(GROUP_SIZE)
fn locate_items(thread: Thread) {
    let count = count_if(params.chores.are_items_busy);
    for (var slot = thread.id.x; slot < count; slot += stride(thread)) {
        let item = &items::items[slot];
        if item.mode != items::ITEM_ABSENT && (item.order != items::ORDER_NONE || params.chores.locates_all != 0u) {
            locate(slot);
            if item.order == items::ORDER_SPILL && item.mode == items::ITEM_STACKED {
                item.goal = clear_of(slot, items::pose_of(item.body, 1.0).position, length(items::items[item.body].half));
            }
        }
    }
}

// The velocity that takes an item off something of that reach.
fn clear_of(slot: u32, middle: vec3f, reach: f32) -> vec3f {
    let level = vec3f(1.0, 0.0, 1.0);
    let noise = math::noise(slot, params.step);
    let offset = (items::items[slot].place - middle) * level;
    let way = math::direction_or(offset + 0.2 * reach * noise * level, vec3f(1.0, 0.0, 0.0));
    let speed = min((max(reach - length(offset), 0.0) + SPILL_MARGIN * (1.5 + noise.y)) / SPILL_TIME, FASTEST_SPILL);
    return way * speed - params.gravity * (0.5 * SPILL_TIME);
}

@compute @workgroup_size(GROUP_SIZE)
fn steer_items(thread: Thread) {
    let count = count_if(params.chores.are_items_busy);
    for (var slot = thread.id.x; slot < count; slot += stride(thread)) {
        let item = &items::items[slot];
        if item.mode == items::ITEM_ABSENT {
            continue;
        }
        if item.order != items::ORDER_NONE {
            obey(slot);
        }
        if item.mode == items::ITEM_RESTING && item.order == items::ORDER_NONE && item.body != 0u {
            check_support(slot);
        }
        if params.chores.locates_all != 0u && item.mode != items::ITEM_ABSENT {
            feel_surroundings(slot);
        }
        if item.order != items::ORDER_NONE || item.mode == items::ITEM_FLYING {
            work::push(work::LOOSE_ITEMS, slot);
        }
    }
}

fn obey(slot: u32) {
    let item = &items::items[slot];
    let order = item.order;
    if order == items::ORDER_SETTLE || order == items::ORDER_PLACE {
        return;
    }
    item.order = items::ORDER_NONE;
    let cube = colliders[item.goal_collider].body;
    if order == items::ORDER_VANISH {
        item.mode = items::ITEM_ABSENT;
    } else if order != items::ORDER_JOIN {
        items::let_go(slot, items::ITEM_FLYING, item.goal);
    } else if cube == 0u {
        items::let_go(slot, items::ITEM_WAITING, vec3f());
    } else {
        let laid = items::laid_on(slot, UP);
        item.mode = items::ITEM_IN_CUBE;
        item.body = cube;
        item.collider = item.goal_collider;
        item.position = item.goal + laid.position;
        item.rotation = laid.rotation;
        show::start_from(slot, item.place - (bodies::poses[cube].position + item.position));
    }
}

fn check_support(slot: u32) {
    let item = &items::items[slot];
    let body = item.body;
    let is_gone = colliders[item.collider].body != body;
    let is_awake = work::includes(work::AWAKE_BODIES, body);
    if !is_gone && !is_awake {
        return;
    }
    let pose = math::Transform(bodies::poses[body].position, bodies::poses[body].rotation);
    item.place = math::apply(pose, item.position);
    item.facing = math::compose(pose.rotation, item.rotation);
    let solved = &solver_bodies[body];
    let velocity = motions[body].linear + cross(motions[body].angular, item.place - select(pose.position, solved.centre, is_awake));
    if is_gone {
        items::let_go(slot, items::ITEM_WAITING, velocity);
        return;
    }
    // A hit can be spread over two steps.
    let jolt = select(0.0, show::jolt_of(body), bodies::is_movable(motions[body].flags));
    let hit = jolt + item.goal.x;
    item.goal.x = jolt;
    if params.gravity.y < 0.0 && hit > SPILL_SPEED {
        // The body is about to stop, and what left it backwards at its speed would come down on it again.
        let outward = clear_of(slot, solved.centre, bodies::masses[body].reach);
        items::let_go(slot, items::ITEM_FLYING, outward + select(vec3f(), solved.linear, dot(outward.xz, solved.linear.xz) > 0.0));
    } else if (params.gravity.y < 0.0 && math::rotate(pose.rotation, item.velocity).y < STEEPEST - 1e-3) || swim::lifts_off(slot, item.place) {
        items::let_go(slot, items::ITEM_FLYING, velocity);
    }
}

fn feel_surroundings(slot: u32) {
    let item = &items::items[slot];
    let chores = &params.chores;
    let half = items::extents(slot);
    var shoved = 0u;
    for (var index = 0u; index < chores.shove_count; index++) {
        let outside = max(abs(item.place - chores.shoves[index].xyz) - half, vec3f());
        shoved |= select(0u, 1u << index, length(outside) <= chores.shoves[index].w);
    }
    if shoved != 0u {
        items::post(notices::NOTICE_ITEM_STRUCK, slot, shoved, vec3f(), 0.0, 0.0);
    }
    if item.mode == items::ITEM_RESTING && item.order == items::ORDER_NONE {
        let gust = length(wind::at(item.place));
        if bounds::overlap(bounds::Bounds(item.place - half, item.place + half), bounds::Bounds(chores.unsettled_lower, chores.unsettled_upper)) {
            item.order = items::ORDER_SETTLE;
        } else if chores.lifts_items != 0u && wind::overcomes_grip(item.drag * gust * gust + length(chores.shaking)) {
            item.order = items::ORDER_LIFT;
        }
    }
}
