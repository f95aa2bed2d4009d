// Finds the manifolds of the convex pairs that need one, with a kernel for each class of pair.
// One thread per pair; it writes only that pair and its manifold.
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::narrow_phase::{approach, manifold, path, seams, watch};
import package::shapes::convex;
import package::sleep::calm;
import package::state::colliders::placements;
import package::state::contacts::{NO_POINT, manifolds, pairs};
import package::state::work;

@compute @workgroup_size(GROUP_SIZE)
fn collide_boxes(thread: Thread) {
    collide_list(work::BOX_PAIRS, thread);
}

@compute @workgroup_size(GROUP_SIZE)
fn collide_round(thread: Thread) {
    collide_list(work::ROUND_PAIRS, thread);
}

@compute @workgroup_size(GROUP_SIZE)
fn collide_general(thread: Thread) {
    collide_list(work::GENERAL_PAIRS, thread);
}

fn collide_list(list: u32, thread: Thread) {
    let count = work::count(list);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        collide_pair(list, work::item(list, i));
    }
}

fn collide_pair(list: u32, slot: u32) {
    let pair = pairs[slot];
    let a = placements[pair.a];
    let b = placements[pair.b];
    let motion = watch::path_to_check(pair, approach::between(a, b));
    let last_normal = select(vec3f(), math::axes(manifolds[pair.manifold].frame)[2], pair.manifold != 0u);
    let shape_a = convex::of_collider(pair.a, a);
    let shape_b = convex::of_collider(pair.b, b);
    let meeting = path::follow(list, shape_a, shape_b, motion, last_normal);
    var has_points = math::least(meeting.found.gaps) < NO_POINT;
    if has_points && list != work::BOX_PAIRS {
        has_points = !seams::only_skim(shape_a, shape_b, motion.pose, motion.travel, meeting.found.normal);
    }
    let gap = select(math::HUGE, meeting.found.gap, meeting.share == 0.0 && has_points);
    watch::update(slot, pair, a.flags | b.flags, motion.margin, gap, meeting.arrives);

    if has_points && !watch::is_sensed(a.flags | b.flags) {
        var own = pair.manifold;
        if own == 0u {
            calm::notice_new_contact(a, b, length(motion.travel));
            own = manifold::create(slot, pair, a, b, 0u);
        }
        manifold::update(own, meeting.found, path::pose_after(motion, meeting.share), pair.manifold != 0u);
        work::push(work::CONTACTS, own);
    } else if pair.manifold != 0u {
        work::push(work::PARTED_PAIRS, slot);
    }
}
