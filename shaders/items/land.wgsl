// Flies loose items, and sets them on what is under them. One thread per listed item; it writes only that item.
import package::common::{bounds, math};
import package::common::math::Transform;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::cubes::show;
import package::items::steer::STEEPEST;
import package::items::swim;
import package::query::{ray, search};
import package::state::{colliders, items, notices, work};
import package::state::colliders::placements;
import package::state::items::UP;
import package::state::params::params;
import package::weather::wind;

// An item this far over a surface, in m, is put on it without a fall.
const SNAP = 0.15;
// How far over an item a pile is looked for, and how far terrain.
const DEEPEST_PILE = 4.0;
const DEEPEST_TERRAIN = 1.0;
const MOST_CLIMBS = 8;
// In m/s: what three steep faces let fall no faster is wedged.
const WEDGED_SPEED = 0.3;
// An item that falls slower than this, in m/s, is carried off by itself. Others need a cube, which starts at this speed.
const DRIFTING_SPEED = 8.0;
const NUDGE_SPEED = 0.5;
// An item rests on still water once that bears it to within this share, and it is slower than this, in m/s.
const AFLOAT_SHARE = 0.02;
const AFLOAT_SPEED = 0.005;

fn first_seat(origin: vec3f, direction: vec3f, limit: f32) -> ray::Hit {
    return ray::nearest(origin, direction, limit, search::solids_without(colliders::TRAIT_NO_SEAT));
}

// Rests the item at a pose in the world, and tells the host. `speed` is what it lands at.
fn seat(slot: u32, collider: u32, pose: Transform, normal: vec3f, speed: f32) {
    let item = &items::items[slot];
    let own = &colliders::colliders[collider];
    var frame = Transform(vec3f(), vec4f(0.0, 0.0, 0.0, 1.0));
    var on_collider = pose.position;
    if collider != 0u {
        frame = math::within(colliders::pose_of(placements[collider]), math::inverse(Transform(own.position, own.rotation)));
        on_collider = math::relative(colliders::pose_of(placements[collider]), pose).position;
    }
    let local = math::relative(frame, pose);
    item.mode = items::ITEM_RESTING;
    item.body = own.body;
    item.collider = collider;
    item.position = local.position;
    item.rotation = local.rotation;
    item.velocity = math::unrotate(frame.rotation, normal);
    item.goal = vec3f();
    let detail = pack2x16float(vec2f(0.0, speed));
    notices::post_words(notices::NOTICE_ITEM_SEATED, slot, collider, item.turn | detail, bitcast<vec3u>(pose.position), bitcast<vec3u>(on_collider));
}

// Flat on the plane through `point`, and straight above or below `middle`.
fn lying(slot: u32, middle: vec3f, point: vec3f, normal: vec3f) -> Transform {
    let laid = items::laid_on(slot, normal);
    return Transform(middle + UP * (dot(point + laid.position - middle, normal) / normal.y), laid.rotation);
}

@compute @workgroup_size(GROUP_SIZE)
fn settle_items(thread: Thread) {
    for (var i = thread.id.x; i < work::count(work::LOOSE_ITEMS); i += stride(thread)) {
        let slot = work::item(work::LOOSE_ITEMS, i);
        let order = items::items[slot].order;
        if order == items::ORDER_SETTLE || order == items::ORDER_PLACE {
            items::items[slot].order = items::ORDER_NONE;
            settle(slot, select(items::ITEM_FLYING, items::ITEM_WAITING, order == items::ORDER_PLACE));
        }
    }
}

// The height from which an item is clear of what a ray upward from its middle has hit; no more than its own if that does not bury it.
fn height_clear_of(hit: ray::Hit, middle: vec3f, half: f32) -> f32 {
    let placement = placements[hit.collider];
    if colliders::shape_of(placement.flags) == colliders::SHAPE_HEIGHTFIELD {
        let buries = hit.distance < DEEPEST_TERRAIN || colliders::has_trait(hit.collider, colliders::TRAIT_PILE);
        return middle.y + select(0.0, hit.distance + half, buries);
    }
    let is_solid = colliders::shape_of(placement.flags) != colliders::SHAPE_MESH;
    let presses = hit.distance < 0.9 * half && (placement.flags & colliders::COLLIDER_DYNAMIC) != 0u;
    let top = bounds::of_sweep(colliders::pose_of(placement), placement.half, vec3f()).upper.y;
    return select(middle.y, top + half, is_solid && (hit.distance == 0.0 || presses));
}

fn settle(slot: u32, mode_in_air: u32) {
    let item = &items::items[slot];
    let half = items::extents(slot).y;
    var middle = item.place;
    for (var climb = 0; climb < MOST_CLIMBS; climb++) {
        let hit = first_seat(middle, UP, DEEPEST_PILE);
        let height = select(middle.y, height_clear_of(hit, middle, half), hit.collider != 0u);
        if height <= middle.y {
            break;
        }
        middle.y = height;
    }
    let hit = first_seat(middle, -UP, half + SNAP + (middle.y - item.place.y));
    let from_above = item.place - middle;
    item.place = middle;
    if swim::dip_of(slot, middle).share > 0.0 && (hit.collider == 0u || swim::lifts_off(slot, middle)) {
        items::let_go(slot, items::ITEM_FLYING, vec3f());
    } else if hit.collider != 0u && hit.normal.y >= STEEPEST {
        let pose = lying(slot, middle, middle - UP * hit.distance, hit.normal);
        show::start_from(slot, from_above + (middle - pose.position));
        seat(slot, hit.collider, pose, hit.normal, 0.0);
    } else if params.gravity.y >= 0.0 {
        seat(slot, 0u, Transform(middle, item.facing), UP, 0.0);
    } else {
        items::let_go(slot, select(mode_in_air, items::ITEM_FLYING, hit.collider != 0u), vec3f());
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn lift_items(thread: Thread) {
    for (var i = thread.id.x; i < work::count(work::LOOSE_ITEMS); i += stride(thread)) {
        let slot = work::item(work::LOOSE_ITEMS, i);
        let item = &items::items[slot];
        if item.order != items::ORDER_LIFT {
            continue;
        }
        item.order = items::ORDER_NONE;
        let gust = wind::felt_at(item.place + UP * items::extents(slot).y, 0u);
        let drag = gust * (item.drag * length(gust));
        let push = drag + params.chores.shaking;
        let is_light = item.drag * DRIFTING_SPEED * DRIFTING_SPEED > length(params.gravity);
        if is_light && wind::overcomes_grip(length(drag)) {
            item.place.y += 0.01;
            items::let_go(slot, items::ITEM_FLYING, wind::lift_off(gust, math::hash_pair(slot, params.step)));
        } else if wind::overcomes_grip(length(push)) {
            items::post(notices::NOTICE_ITEM_STRUCK, slot, 0u, normalize(push) * NUDGE_SPEED, 0.0, 0.0);
        }
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn fly_items(thread: Thread) {
    for (var i = thread.id.x; i < work::count(work::LOOSE_ITEMS); i += stride(thread)) {
        let slot = work::item(work::LOOSE_ITEMS, i);
        if items::items[slot].mode == items::ITEM_FLYING {
            fly(slot);
        }
    }
}

// Whether both of two faces must push to bear a weight.
fn cradles(first: vec3f, second: vec3f) -> bool {
    return all(vec2f(first.y, second.y) - dot(first, second) * vec2f(second.y, first.y) > vec2f());
}

// It moves as its middle does, and keeps its height away from whatever that is about to hit.
fn fly(slot: u32) {
    let item = &items::items[slot];
    item.place = item.position;
    item.facing = item.rotation;
    let half = math::smallest(items::extents(slot));
    var velocity = wind::carried(item.position, item.velocity, item.drag, slot);
    let dip = swim::dip_of(slot, item.position);
    if dip.share > 0.0 {
        velocity = swim::swum(slot, dip, item.velocity);
        let is_borne = abs(dip.share * dip.lightness - 1.0) < AFLOAT_SHARE;
        if is_borne && length(velocity) + length(dip.flow) < AFLOAT_SPEED {
            seat(slot, 0u, Transform(item.place, item.facing), UP, 0.0);
            return;
        }
    }
    var time = params.step_time;
    var last_normal = vec3f();
    for (var hits = 0; hits < 3; hits++) {
        let direction = math::direction_or(velocity, -UP);
        let reach = length(velocity) * time;
        let hit = first_seat(item.place, direction, reach + half);
        if hit.collider == 0u {
            item.place += direction * reach;
            break;
        }
        let point = item.place + direction * hit.distance;
        let free = max(hit.distance - half, 0.0);
        item.place += direction * free;
        time *= 1.0 - free / max(reach, 1e-9);
        let surface = placements[hit.collider].travel / params.step_time;
        let closing = -dot(velocity - surface, hit.normal);
        if hit.distance == 0.0 {
            item.order = items::ORDER_SETTLE;
            break;
        } else if hit.normal.y >= STEEPEST && dip.share * dip.lightness <= 1.0 {
            seat(slot, hit.collider, lying(slot, point, point, hit.normal), hit.normal, max(closing, 0.0));
            return;
        }
        velocity += hit.normal * max(closing, 0.0);
        // Between two faces it follows their crease, or lies in it if that is flat enough.
        let crease = math::direction_or(cross(last_normal, hit.normal), vec3f());
        var is_wedged = hits == 2 && direction.y < 0.0 && distance(item.place, item.position) < WEDGED_SPEED * params.step_time;
        if abs(dot(last_normal, hit.normal)) < 0.9999 && hits != 0 {
            velocity = surface + crease * dot(velocity - surface, crease);
            is_wedged |= abs(crease.y) < STEEPEST && cradles(last_normal, hit.normal);
        }
        last_normal = hit.normal;
        if is_wedged && dip.share * dip.lightness <= 1.0 {
            seat(slot, hit.collider, Transform(item.place, item.facing), UP, 0.0);
            return;
        }
    }
    item.position = item.place;
    item.velocity = velocity;
    if any(item.place < params.world_lower) || any(item.place > params.world_upper) {
        item.mode = items::ITEM_WAITING;
        items::post(notices::NOTICE_ITEM_MOVED, slot, items::MOVED_LEFT_WORLD, velocity, 0.0, 0.0);
    }
}
