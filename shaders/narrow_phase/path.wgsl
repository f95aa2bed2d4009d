// Moves a fast pair along its path to where it meets, and takes the contact there. The normal at
// the start would make a wall out of an edge that the body is about to pass.
import package::common::math;
import package::narrow_phase::{boxes, general, round, touch};
import package::narrow_phase::approach::Approach;
import package::narrow_phase::touch::Touch;
import package::shapes::convex;
import package::shapes::convex::Convex;
import package::state::{colliders, work};
import package::state::contacts::NO_POINT;

const SWEEP_TRIES = 8;
// A sweep has arrived within this share of the margin.
const ARRIVAL_SHARE = 0.025;

// The closing distance per step, in bounding radii, from which `centred` acts.
const TUMBLE_LIMIT = 1.5;

struct Meeting {
    // Has no points if they stay apart.
    found: Touch,
    // The share of the travel after which that was found.
    share: f32,
    // Whether they come to touch on the way.
    arrives: bool,
}

// `list` names the class of pair, and is a constant in each kernel.
fn collide(list: u32, a: Convex, b: Convex, pose: math::Transform, guess: vec3f, reach: f32) -> Touch {
    if list == work::BOX_PAIRS {
        return boxes::collide(a.half, b.half, pose, reach);
    }
    if list != work::ROUND_PAIRS {
        return general::collide(a, b, pose, guess, reach);
    }
    if b.kind != colliders::SHAPE_ROUND {
        return touch::swapped(round::collide(b.half, 0.0, a.half, math::inverse(pose)), pose);
    }
    return round::collide(a.half - convex::radius_of(a), convex::radius_of(a), b.half, pose);
}

fn follow(list: u32, a: Convex, b: Convex, motion: Approach, guess: vec3f) -> Meeting {
    let distance = length(motion.travel);
    var meeting: Meeting;
    for (var tries = 1; tries <= SWEEP_TRIES; tries++) {
        let left = 1.0 - meeting.share;
        meeting.found = collide(list, a, b, pose_after(motion, meeting.share), guess, motion.reach + distance * left);
        let gap = meeting.found.gap;
        let rate = -dot(motion.travel, meeting.found.normal);
        meeting.arrives = gap < ARRIVAL_SHARE * motion.margin;
        if gap > motion.reach + max(rate * left, 0.0) || (rate <= 0.0 && tries > 1) {
            meeting.found.gaps = vec4f(NO_POINT);
        }
        if meeting.arrives || distance < motion.margin || rate * left < gap || tries == SWEEP_TRIES {
            break;
        }
        meeting.share += gap / rate;
    }
    meeting.found = centred(meeting.found, pose_after(motion, meeting.share).position, b, motion.travel);
    return meeting;
}

// The solver takes a turn within one step to be small. A body that is hit at many times its size a
// step would tumble and hit again at once, so its points are drawn in towards its middle instead.
fn centred(found: Touch, middle: vec3f, b: Convex, travel: vec3f) -> Touch {
    let pull = 1.0 - TUMBLE_LIMIT * length(b.half) / max(-dot(travel, found.normal), 1e-9);
    if pull <= 0.0 {
        return found;
    }
    let offsets = found.points - mat4x3f(middle, middle, middle, middle);
    let heights = found.normal * offsets;
    let along = mat4x3f(found.normal * heights.x, found.normal * heights.y, found.normal * heights.z, found.normal * heights.w);
    return Touch(found.normal, found.gap, found.points - pull * (offsets - along), found.gaps);
}

fn pose_after(motion: Approach, share: f32) -> math::Transform {
    return math::Transform(motion.pose.position + motion.travel * share, motion.pose.rotation);
}
