// Lists items as they are drawn, and finds them for queries. Nothing here changes the simulation.
import package::common::{bounds, math};
import package::common::math::Transform;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::query::{answer, ray};
import package::query::answer::queries;
import package::shapes::convex::{Convex, Triangle};
import package::state::{colliders, items, work};
import package::state::items::{Speck, shows, specks};
import package::state::params::params;

fn shown_pose(slot: u32) -> Transform {
    var base = slot;
    for (var depth = 0u; depth < items::HIGHEST_STACK && items::items[base].mode == items::ITEM_STACKED; depth++) {
        base = items::items[base].body;
    }
    // What is on an item moves with it.
    let pose = items::pose_of(slot, params.chores.blend);
    let behind = (1.0 - params.chores.blend) * params.step_time;
    let flight = select(vec3f(), items::items[base].velocity, items::items[base].mode == items::ITEM_FLYING);
    let offset = shows[base].offset + select(vec3f(), shows[slot].offset, base != slot) - flight * behind;
    return Transform(pose.position + offset, math::compose(math::rotation_by(shows[slot].tilt), pose.rotation));
}

@compute @workgroup_size(GROUP_SIZE)
fn list_items(thread: Thread) {
    for (var slot = thread.id.x; slot < work::unless_halted(params.chores.item_slots); slot += stride(thread)) {
        specks[slot] = Speck();
        if items::exists(slot) {
            let pose = shown_pose(slot);
            specks[slot] = Speck(pose.position, 1u, pose.rotation, items::items[slot].half, items::items[slot].color | 0xff000000u);
        }
    }
}

// After `list_items`. An answer is the item's middle and its distance, then its rotation.
@compute @workgroup_size(GROUP_SIZE)
fn find_items(thread: Thread) {
    for (var slot = thread.id.x; slot < work::unless_halted(params.chores.item_slots); slot += stride(thread)) {
        let speck = specks[slot];
        let pose = Transform(speck.position, speck.rotation);
        let around = bounds::of_sweep(pose, speck.half_extents, vec3f());
        for (var i = 0u; i < params.query_count * speck.exists; i++) {
            let query = &queries[i];
            let start = Transform(query.position, query.rotation);
            if !bounds::meets(bounds::sweep_of(start, query.half, answer::ARRIVED, query.direction, query.limit), around) {
                continue;
            }
            let box = Convex(colliders::SHAPE_BOX, speck.half_extents, 0u, Triangle());
            let seen = math::relative(pose, start);
            let direction = math::unrotate(pose.rotation, query.direction);
            let span = ray::through_convex(box, seen.position, direction, query.limit);
            var distance = select(math::HUGE, span.enters, span.enters <= span.leaves);
            if query.kind != answer::QUERY_RAY {
                distance = answer::first_touch(box, Convex(query.shape, query.half, query.geometry, Triangle()), seen, direction, query.limit)[0].w;
            }
            if distance <= query.limit {
                answer::give(i, slot, array(vec4f(speck.position, distance), speck.rotation, vec4f(), vec4f()));
            }
        }
    }
}
