// A convex shape against a mesh or heightfield. Its contacts with the triangles are gathered into
// a few patches by their normals, and each patch is one manifold in the pair's chain.
// One thread per pair; it writes only that pair and its manifolds.
import package::common::{bounds, math};
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::narrow_phase::{approach, manifold, path, touch, watch};
import package::narrow_phase::approach::Approach;
import package::narrow_phase::touch::{Candidates, Touch};
import package::shapes::{convex, triangles};
import package::sleep::calm;
import package::state::colliders::{COLLIDER_REFRESHED, COLLIDER_STIRRED, Placement, placements};
import package::state::contacts::{NO_POINT, Pair, edges, manifolds, pairs};
import package::state::work;

const MOST_PATCHES = 4u;
// Contacts whose normals are within this cosine share a patch; or the second, once all are in use.
const SAME_PATCH = 0.998;
const NEAR_PATCH = 0.9;

struct Patches {
    all: array<Touch, MOST_PATCHES>,
    count: u32,
}

fn sweep_of(b: Placement, motion: Approach) -> bounds::Sweep {
    return bounds::sweep_of(motion.pose, b.half, motion.reach, motion.travel, 1.0);
}

@compute @workgroup_size(GROUP_SIZE)
fn collide_surfaces(thread: Thread) {
    let count = work::count(work::SURFACE_PAIRS);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        collide_pair(work::item(work::SURFACE_PAIRS, i));
    }
}

fn collide_pair(slot: u32) {
    let pair = pairs[slot];
    let a = placements[pair.a];
    let b = placements[pair.b];
    let motion = watch::path_to_check(pair, approach::between(a, b));
    let shape = convex::of_collider(pair.b, b);
    let sweep = sweep_of(b, motion);
    var patches: Patches;
    var gap = math::HUGE;
    var arrives = false;
    // A heightfield lifts out what has sunk into it or was put there, but not what comes from below.
    let may_be_buried = pair.manifold != 0u || ((a.flags | b.flags) & (COLLIDER_REFRESHED | COLLIDER_STIRRED)) != 0u;
    // A thin body that is pressed halfway into a mesh stays on the side that it was on.
    let last_normal = select(vec3f(), math::axes(manifolds[pair.manifold].frame)[2], pair.manifold != 0u);
    let viewer = motion.pose.position + last_normal * math::smallest(b.half);
    var walk = triangles::start(pair.a, sweep);
    while triangles::next(&walk, sweep) {
        let triangle = convex::of_triangle(triangles::triangle_of(walk, viewer));
        if !may_be_buried && dot(motion.pose.position - triangle.triangle.corners[0], convex::normal_of(triangle.triangle)) < 0.0 {
            continue;
        }
        let meeting = path::follow(work::SURFACE_PAIRS, triangle, shape, motion, vec3f());
        if math::least(meeting.found.gaps) < NO_POINT {
            let found = moved_back(meeting.found, motion.travel * meeting.share);
            gap = min(gap, found.gap);
            arrives |= meeting.arrives;
            add(&patches, found);
        }
    }
    watch::update(slot, pair, a.flags | b.flags, motion.margin, gap, arrives);

    if patches.count != 0u && !watch::is_sensed(a.flags | b.flags) {
        if pair.manifold == 0u {
            calm::notice_new_contact(a, b, length(motion.travel));
        }
        store(&patches, slot, pair, a, b, motion.pose);
    } else if pair.manifold != 0u {
        work::push(work::PARTED_PAIRS, slot);
    }
}

// Each triangle is met at its own time, so their points are all taken back to the step's start.
fn moved_back(found: Touch, travelled: vec3f) -> Touch {
    let gaps = select(found.gaps - dot(travelled, found.normal), found.gaps, found.gaps == vec4f(NO_POINT));
    return Touch(found.normal, math::least(gaps), found.points - mat4x3f(travelled, travelled, travelled, travelled), gaps);
}

fn add(patches: ptr<function, Patches>, found: Touch) {
    var nearest = 0u;
    var alignment = -1.0;
    var shallowest = 0u;
    for (var i = 0u; i < patches.count; i++) {
        let cosine = dot(patches.all[i].normal, found.normal);
        nearest = select(nearest, i, cosine > alignment);
        alignment = max(alignment, cosine);
        shallowest = select(shallowest, i, patches.all[i].gap > patches.all[shallowest].gap);
    }
    if alignment > select(SAME_PATCH, NEAR_PATCH, patches.count == MOST_PATCHES) {
        patches.all[nearest] = merged(patches.all[nearest], found);
    } else if patches.count < MOST_PATCHES {
        patches.all[patches.count] = found;
        patches.count++;
    } else if found.gap < patches.all[shallowest].gap {
        patches.all[shallowest] = found;
    }
}

// The deeper of the two gives the plane.
fn merged(old: Touch, found: Touch) -> Touch {
    let leads = found.gap < old.gap;
    let normal = select(old.normal, found.normal, leads);
    let gap = min(old.gap, found.gap);
    let origin = select(old.points[0], found.points[0], leads) - 0.5 * gap * normal;
    let origins = mat4x3f(origin, origin, origin, origin);
    let plane = math::axes(math::frame_about(normal));
    let first = transpose(old.points - origins) * plane;
    let second = transpose(found.points - origins) * plane;
    let none = vec4f(NO_POINT);
    let candidates = Candidates(
        mat4x4f(first[0], second[0], vec4f(), vec4f()),
        mat4x4f(first[1], second[1], vec4f(), vec4f()),
        mat4x4f(old.gaps, found.gaps, none, none),
    );
    return touch::reduce(candidates, plane, origin, gap);
}

// Each old manifold takes the patch that is most like it. Those left over stay in the chain, empty,
// because slots cannot be given back while others are being taken.
fn store(patches: ptr<function, Patches>, slot: u32, pair: Pair, a: Placement, b: Placement, pose: math::Transform) {
    var waiting = (1u << patches.count) - 1u;
    var old = pair.manifold;
    for (var link = 0u; link < MOST_PATCHES && (old != 0u || waiting != 0u); link++) {
        let last_normal = math::axes(manifolds[old].frame)[2];
        var best = MOST_PATCHES;
        var alignment = -2.0;
        for (var i = 0u; i < patches.count; i++) {
            let cosine = dot(patches.all[i].normal, last_normal);
            if (waiting & (1u << i)) != 0u && cosine > alignment {
                best = i;
                alignment = cosine;
            }
        }
        let is_old = old != 0u;
        var own = old;
        if is_old {
            old = edges[old].next;
        } else {
            own = manifold::create(slot, pair, a, b, link);
        }
        if best == MOST_PATCHES {
            manifold::empty(own, pose);
        } else {
            waiting &= ~(1u << best);
            manifold::update(own, patches.all[best], pose, is_old);
            work::push(work::CONTACTS, own);
        }
    }
}
