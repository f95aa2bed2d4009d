// Gathers a shape's contacts with many triangles into a few patches by their normals.
// Each patch is one manifold in the pair's chain.
import package::common::math;
import package::narrow_phase::{manifold, touch};
import package::narrow_phase::touch::{Candidates, Touch};
import package::state::colliders::Placement;
import package::state::contacts::{NO_POINT, Pair, edges, manifolds};
import package::state::work;

const MOST_PATCHES = 4u;
// Contacts whose normals are within this cosine share a patch; or the second, once all are in use.
const SAME_PATCH = 0.998;
const NEAR_PATCH = 0.9;

struct Patches {
    all: array<Touch, MOST_PATCHES>,
    count: u32,
    // The least of any triangle, and whether one is reached within the step.
    gap: f32,
    arrives: bool,
}

fn none() -> Patches {
    return Patches(array<Touch, MOST_PATCHES>(), 0u, math::HUGE, false);
}

fn add(patches: ptr<function, Patches>, found: Touch, arrives: bool) {
    if math::least(found.gaps) >= NO_POINT {
        return;
    }
    patches.gap = min(patches.gap, found.gap);
    patches.arrives |= arrives;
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
    let absent = vec4f(NO_POINT);
    let candidates = Candidates(
        mat4x4f(first[0], second[0], vec4f(), vec4f()),
        mat4x4f(first[1], second[1], vec4f(), vec4f()),
        mat4x4f(old.gaps, found.gaps, absent, absent),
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
