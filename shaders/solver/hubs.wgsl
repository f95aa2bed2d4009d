// A hub has too many contacts to colour. Each of them gets a part of its mass and solves
// against its velocity from before the sweep; their changes are summed afterwards. The sums are in
// fixed point, as a coarse and a fine word, so that their order does not matter.
import package::state::solver::solver_bodies;
import package::state::work;

// The sums, then how many of its contacts are idle.
const HUB_WORDS = 13u;
// A contact that is not expected to push gets a part this many times smaller than one that is.
const IDLE_SMALLNESS = 64.0;
// Units of the coarse word per m/s or rad/s.
const COARSE_UNITS = 1024.0;

fn enrol() -> u32 {
    let first = work::reserve(work::HUBS, HUB_WORDS);
    for (var word = 0u; word < HUB_WORDS; word++) {
        work::put(work::HUBS, first + word, 0u);
    }
    return first;
}

fn count_idle(body: u32) {
    if solver_bodies[body].split > 1.0 {
        atomicAdd(&work::work.words[work::address(work::HUBS, solver_bodies[body].hub + 12u)], 1u);
    }
}

// The hub's mass over that of one constraint's part.
fn split_for(body: u32, is_idle: bool) -> f32 {
    let idle = f32(work::item(work::HUBS, solver_bodies[body].hub + 12u));
    return max(solver_bodies[body].split - idle + idle / IDLE_SMALLNESS, 1.001) * select(1.0, IDLE_SMALLNESS, is_idle);
}

// As fine as lets every contact add half a coarse unit without overflow.
fn fine_units(split: f32) -> f32 {
    return 2e9 / split;
}

fn add_word(word: u32, amount: f32) {
    if amount != 0.0 {
        atomicAdd(&work::work.words[work::address(work::HUBS, word)], bitcast<u32>(i32(amount)));
    }
}

fn add_vector(first: u32, change: vec3f, split: f32) {
    let scaled = clamp(change * COARSE_UNITS, vec3f(-1e9), vec3f(1e9));
    let coarse = round(scaled);
    let fine = round((scaled - coarse) * fine_units(split));
    add_word(first, coarse.x);
    add_word(first + 1u, coarse.y);
    add_word(first + 2u, coarse.z);
    add_word(first + 3u, fine.x);
    add_word(first + 4u, fine.y);
    add_word(first + 5u, fine.z);
}

// Takes the change in velocity of one part of the hub.
fn add_change(body: u32, split: f32, linear: vec3f, angular: vec3f) {
    let first = solver_bodies[body].hub;
    add_vector(first, linear / split, solver_bodies[body].split);
    add_vector(first + 6u, angular / split, solver_bodies[body].split);
}

fn take_triple(first: u32) -> vec3f {
    let at = work::address(work::HUBS, first);
    return vec3f(bitcast<vec3i>(vec3u(
        atomicExchange(&work::work.words[at], 0u),
        atomicExchange(&work::work.words[at + 1u], 0u),
        atomicExchange(&work::work.words[at + 2u], 0u),
    )));
}

fn take_vector(first: u32, split: f32) -> vec3f {
    return (take_triple(first) + take_triple(first + 3u) / fine_units(split)) / COARSE_UNITS;
}

// Call once per awake body after every sweep.
fn merge(body: u32) {
    let split = solver_bodies[body].split;
    if split > 1.0 {
        let first = solver_bodies[body].hub;
        solver_bodies[body].linear += take_vector(first, split);
        solver_bodies[body].angular += take_vector(first + 6u, split);
    }
}
