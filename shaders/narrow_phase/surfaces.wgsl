// A convex shape against a mesh or heightfield. A thread takes a pair with few triangles, and a
// workgroup one with many; both add them up in the same order, and write only that pair and its manifolds.
import package::common::{bounds, math};
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::narrow_phase::{approach, patches, path, touch, watch};
import package::narrow_phase::approach::Approach;
import package::narrow_phase::path::Meeting;
import package::narrow_phase::touch::Touch;
import package::shapes::{convex, triangles};
import package::shapes::triangles::Walk;
import package::sleep::calm;
import package::state::colliders::{COLLIDER_REFRESHED, COLLIDER_STIRRED, Placement, placements};
import package::state::contacts::{NO_POINT, Pair, manifolds, pairs};
import package::state::work;

// More would keep one thread busy for long after the others, and Debian 12's lavapipe would cut its loops short.
const FEW_TRIANGLES = 16u;

// All in the surface's frame.
struct Survey {
    pair: Pair,
    motion: Approach,
    shape: convex::Convex,
    sweep: bounds::Sweep,
    viewer: vec3f,
    may_be_buried: bool,
}

var<workgroup> meetings: array<Meeting, GROUP_SIZE>;
var<workgroup> wide_pairs: u32;
var<workgroup> has_more: bool;

fn sweep_of(b: Placement, motion: Approach) -> bounds::Sweep {
    return bounds::sweep_of(motion.pose, b.half, motion.reach, motion.travel, 1.0);
}

fn survey_of(pair: Pair) -> Survey {
    let a = placements[pair.a];
    let b = placements[pair.b];
    let motion = watch::path_to_check(pair, approach::between(a, b));
    // A heightfield lifts out what has sunk into it or was put there, but not what comes from below.
    let may_be_buried = pair.manifold != 0u || ((a.flags | b.flags) & (COLLIDER_REFRESHED | COLLIDER_STIRRED)) != 0u;
    // A thin body that is pressed halfway into a mesh stays on the side that it was on.
    let last_normal = select(vec3f(), math::axes(manifolds[pair.manifold].frame)[2], pair.manifold != 0u);
    let viewer = motion.pose.position + last_normal * math::smallest(b.half);
    return Survey(pair, motion, convex::of_collider(pair.b, b), sweep_of(b, motion), viewer, may_be_buried);
}

// Goes on by `count` triangles, and says whether there were that many.
fn skip(walk: ptr<function, Walk>, sweep: bounds::Sweep, count: u32) -> bool {
    var passed = 0u;
    while passed < count && triangles::next(walk, sweep) {
        passed++;
    }
    return passed == count;
}

fn nothing() -> Meeting {
    return Meeting(touch::apart(vec3f(), math::HUGE), 0.0, false);
}

// Each triangle is met at its own time, so its points are taken back to the step's start.
fn meet(survey: Survey, walk: Walk) -> Meeting {
    let motion = survey.motion;
    let triangle = triangles::triangle_of(walk, survey.viewer);
    let normal = convex::normal_of(triangle);
    let height = dot(motion.pose.position - triangle.corners[0], normal);
    let extent = dot(abs(math::unrotate(motion.pose.rotation, normal)), survey.shape.half);
    if (height < 0.0 && !survey.may_be_buried) || height - extent + min(dot(motion.travel, normal), 0.0) > motion.reach {
        return nothing();
    }
    let meeting = path::follow(work::SURFACE_PAIRS, convex::of_triangle(triangle), survey.shape, motion, vec3f());
    let found = meeting.found;
    let travelled = motion.travel * meeting.share;
    let gaps = select(found.gaps - dot(travelled, found.normal), found.gaps, found.gaps == vec4f(NO_POINT));
    let points = found.points - mat4x3f(travelled, travelled, travelled, travelled);
    return Meeting(Touch(found.normal, math::least(gaps), points, gaps), 0.0, meeting.arrives);
}

fn conclude(slot: u32, survey: Survey, found: ptr<function, patches::Patches>) {
    let pair = survey.pair;
    let a = placements[pair.a];
    let b = placements[pair.b];
    watch::update(slot, pair, a.flags | b.flags, survey.motion.margin, found.gap, found.arrives);
    if found.count != 0u && !watch::is_sensed(a.flags | b.flags) {
        if pair.manifold == 0u {
            calm::notice_new_contact(a, b, length(survey.motion.travel));
        }
        patches::store(found, slot, pair, a, b, survey.motion.pose);
    } else if pair.manifold != 0u {
        work::push(work::PARTED_PAIRS, slot);
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn collide_surfaces(thread: Thread) {
    let count = work::count(work::SURFACE_PAIRS);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        let slot = work::item(work::SURFACE_PAIRS, i);
        let survey = survey_of(pairs[slot]);
        var walk = triangles::start(survey.pair.a, survey.sweep);
        var scout = walk;
        if skip(&scout, survey.sweep, FEW_TRIANGLES + 1u) {
            work::push(work::WIDE_PAIRS, slot);
            continue;
        }
        var found = patches::none();
        while triangles::next(&walk, survey.sweep) {
            let meeting = meet(survey, walk);
            patches::add(&found, meeting.found, meeting.arrives);
        }
        conclude(slot, survey, &found);
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn collide_wide_surfaces(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u) {
    if lane == 0u {
        wide_pairs = work::count(work::WIDE_PAIRS);
    }
    let count = workgroupUniformLoad(&wide_pairs);
    for (var i = group.x; i < count; i += groups.x) {
        let slot = work::item(work::WIDE_PAIRS, i);
        let survey = survey_of(pairs[slot]);
        var walk = triangles::start(survey.pair.a, survey.sweep);
        var found = patches::none();
        var ahead = lane + 1u;
        loop {
            let exists = skip(&walk, survey.sweep, ahead);
            meetings[lane] = nothing();
            if exists {
                meetings[lane] = meet(survey, walk);
            }
            if lane + 1u == GROUP_SIZE {
                has_more = exists;
            }
            let goes_on = workgroupUniformLoad(&has_more);
            for (var other = select(GROUP_SIZE, 0u, lane == 0u); other < GROUP_SIZE; other++) {
                patches::add(&found, meetings[other].found, meetings[other].arrives);
            }
            workgroupBarrier();
            if !goes_on {
                break;
            }
            ahead = GROUP_SIZE;
        }
        if lane == 0u {
            conclude(slot, survey, &found);
        }
    }
}
