// Decides, at the end of a step, how calm a body is.
import package::common::math;
import package::sleep::calm;
import package::state::bodies;
import package::state::bodies::{Motion, nodes};
import package::state::params::params;

// A body counts as moving if any point of it is faster than this, in m/s, or has strayed this far,
// in m, since it last did. Jitter passes both tests; a steady creep fails the second.
const STILL_SPEED = 0.1;
const STILL_STRAY = 0.015;
// And in the step in which it falls asleep it moves slower than this, in m/s.
const RESTING_SPEED = 0.02;
// A heavy body can tremble on light ones for ever. Once it has not strayed for this many times as
// long as sleep takes, it is still at up to this speed, in m/s.
const TREMBLING_SPANS = 4;
const TREMBLING_SPEED = 1.5;
// Rubble rocks on splinters, and may stray by this share of its reach, within these bounds, in m.
const ROCKING_SHARE = 0.12;
const LEAST_ROCKING = 0.04;
const MOST_ROCKING = 0.15;
// It also creeps under what is heavier, and would keep a whole ruin awake. So its straying is forgotten at this rate, in 1/s.
const FORGETTING = 1.5;

fn next_calm(body: u32, motion: Motion, shift: vec3f, turn: vec3f, reach: f32, is_falling: bool) -> i32 {
    if !bodies::has(motion.flags, bodies::BODY_DYNAMIC) {
        let moved = any(shift != vec3f()) || any(turn != vec3f());
        return select(min(max(motion.calm, 0) + 1, params.sleep_steps), calm::DRIVEN_CALM, moved);
    }
    if params.sleep_steps == 0 {
        return 0;
    }

    let packed = nodes[body].stray;
    let first = math::unpack_halves(vec2u(packed[0], packed[1]));
    let is_rubble = bodies::has(motion.flags, bodies::BODY_RUBBLE);
    let kept = select(1.0, 1.0 / (1.0 + FORGETTING * params.step_time), is_rubble);
    var strayed = kept * first.xyz + shift;
    var turned = kept * vec3f(first.w, unpack2x16float(packed[2])) + turn;
    let speed = length(motion.linear) + length(motion.angular) * reach;
    var own = min(motion.calm + 1, params.sleep_steps);
    var stayed = min(nodes[body].stayed + 1, TREMBLING_SPANS * params.sleep_steps);
    let rocking = select(0.0, clamp(ROCKING_SHARE * reach, LEAST_ROCKING, MOST_ROCKING), is_rubble);
    if speed > TREMBLING_SPEED || length(strayed) + length(turned) * reach > max(min(STILL_STRAY, 0.25 * reach), rocking) {
        own = min(own, 0);
        strayed = vec3f();
        turned = vec3f();
        stayed = 0;
    }
    let may_tremble = stayed == TREMBLING_SPANS * params.sleep_steps;
    own = select(own, min(own, 0), speed > STILL_SPEED && !may_tremble);
    // At the top of a swing or a slow fall it passes both tests, but is gathering speed.
    if is_falling || (length(shift) + length(turn) * reach > RESTING_SPEED * params.step_time && !may_tremble) {
        own = min(own, params.sleep_steps - 1);
    }
    nodes[body].stray = array(pack2x16float(strayed.xy), pack2x16float(vec2f(strayed.z, turned.x)), pack2x16float(turned.yz));
    own = min(own, atomicLoad(&nodes[body].neighbour_calm));
    nodes[body].stayed = select(stayed, 0, own == params.sleep_steps);
    return own;
}

fn falls_asleep(motion: Motion) -> bool {
    if (motion.flags & (bodies::BODY_DYNAMIC | bodies::BODY_KINEMATIC)) == 0u {
        return true;
    }
    return params.sleep_steps != 0 && motion.calm >= params.sleep_steps && !bodies::has(motion.flags, bodies::BODY_NEVER_SLEEPS);
}
