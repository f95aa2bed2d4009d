// Dust: motes that are only for show. Each thread writes only its own; the host hands out their slots.
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::query::{ray, search};
import package::state::{bodies, colliders, work};
import package::state::items::{Speck, UP, specks};
import package::state::params::params;
import package::state::water::{MOST_WATERS, NO_WATER, waters};
import package::water::surface;
import package::weather::wind;

const MOST_PUFFS = 64u;
// A mote looks around once in this many steps: by turns for its floor, this far down in m, and for a wall.
const LOOK_STEPS = 8u;
const DEEPEST_FALL = 50.0;
// It shrinks away over this long, in s.
const FADE_TIME = 1.0;

struct Mote {
    position: vec3f,
    // What is left, in s.
    life: f32,
    velocity: vec3f,
    drag: f32,
    half: vec3f,
    color: u32,
    // How far it can fall.
    clearance: f32,
    // Non-zero if a wall is in its way, or shelters it where it lies.
    is_walled: u32,
}

struct Puff {
    // In the frame of `body`, or with none in the world.
    position: vec3f,
    body: u32,
    half: vec3f,
    radius: f32,
    first: u32,
    count: u32,
    color: u32,
    speed: f32,
    life: f32,
    drag: f32,
}

var<storage, read_write> motes: array<Mote>;
var<storage, read> puffs: array<Puff>;

@compute @workgroup_size(GROUP_SIZE)
fn raise_dust(thread: Thread) {
    for (var index = 0u; index < work::unless_halted(params.chores.puffs); index++) {
        let puff = puffs[index];
        let middle = select(puff.position, math::apply(bodies::pose_between(puff.body, 1.0), puff.position), puff.body != 0u);
        for (var i = thread.id.x; i < puff.count; i += stride(thread)) {
            let slot = (puff.first + i) % params.chores.dust_slots;
            let own = math::noise(slot, ~params.step);
            let way = math::direction_or(math::noise(slot, params.step), UP) * sqrt(abs(own.x));
            let outward = vec3f(way.x, abs(way.y), way.z);
            let color = pack4x8unorm(unpack4x8unorm(puff.color) * vec4f(vec3f(1.0 + 0.12 * own.y), 1.0));
            let size = 1.0 + 0.5 * own.z;
            motes[slot] = Mote(middle + outward * puff.radius, puff.life * (0.8 + 0.2 * own.y), outward * puff.speed, puff.drag / size, puff.half * size, color, -1.0, 0u);
        }
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn drift_dust(thread: Thread) {
    for (var slot = thread.id.x; slot < work::unless_halted(params.chores.dust_slots); slot += stride(thread)) {
        if motes[slot].life > 0.0 {
            motes[slot] = drifted(slot, motes[slot]);
        }
    }
}

fn drifted(slot: u32, old: Mote) -> Mote {
    var mote = old;
    mote.life -= params.step_time;
    let level = 1.0 - UP;
    let lies = mote.clearance == 0.0;
    // Neighbouring threads look in the same step.
    let turn = params.step + slot / GROUP_SIZE;
    let is_new = mote.clearance < 0.0;
    if turn % LOOK_STEPS == 0u || is_new {
        let looks_down = turn / LOOK_STEPS % 2u == 0u || is_new;
        let gust = wind::at(mote.position);
        let ahead = select(select(mote.velocity, gust, mote.is_walled != 0u) * (2.0 * f32(LOOK_STEPS) * params.step_time), -gust, lies) * level;
        let line = select(ahead, -UP * DEEPEST_FALL, looks_down);
        let rise = 2.0 * mote.half.y;
        let hit = ray::nearest(mote.position + UP * rise, math::direction_or(line, UP), length(line), search::solids_without(colliders::TRAIT_CUBE));
        if looks_down {
            let water = surface::water_at(mote.position, DEEPEST_FALL);
            let to_water = select(math::HUGE, mote.position.y - waters.all[water % MOST_WATERS].level, water != NO_WATER);
            mote.clearance = max(min(hit.distance - rise, to_water) - mote.half.y - select(0.0, 0.01, lies), 0.0);
            mote.life = select(mote.life, min(mote.life, FADE_TIME), hit.collider != 0u && hit.distance == 0.0);
        } else {
            mote.is_walled = u32(hit.collider != 0u);
            let luck = math::hash_pair(slot, turn);
            if lies && hit.collider == 0u && wind::overcomes_grip(mote.drag * dot(gust, gust) * math::share_of(math::hash(luck))) {
                mote.velocity = wind::lift_off(gust, luck);
                mote.clearance = 1e-3;
                mote.position.y += mote.clearance;
            }
        }
    }
    if mote.clearance > 0.0 || is_new {
        mote.velocity = wind::carried(mote.position, mote.velocity, mote.drag, slot) * select(vec3f(1.0), UP, mote.is_walled != 0u);
        let rise = max(mote.velocity.y * params.step_time, -mote.clearance);
        mote.position += mote.velocity * level * params.step_time + UP * rise;
        mote.clearance += rise;
    }
    return mote;
}

@compute @workgroup_size(GROUP_SIZE)
fn list_dust(thread: Thread) {
    for (var slot = thread.id.x; slot < work::unless_halted(params.chores.dust_slots); slot += stride(thread)) {
        let mote = motes[slot];
        let flies = f32(mote.clearance != 0.0);
        let noise = math::noise(slot, 0u);
        let turn = noise * (3.0 * UP + flies * 1.5 * wind::wave(noise + 0.8 * mote.life));
        let position = mote.position - mote.velocity * (flies * (1.0 - params.chores.blend) * params.step_time);
        specks[params.chores.item_slots + slot] = Speck(position, u32(mote.life > 0.0), math::rotation_by(turn), mote.half * saturate(mote.life / FADE_TIME), mote.color);
    }
}
