// Bodies of water, their ripples, and the compartments of hulls. Water takes y as up.

const MOST_WATERS = 16u;
const NO_WATER = 0xffffffffu;
const WAVE_COUNT = 4u;
const MOST_DROPS = 8u;
const MOST_BREACHES = 12u;
// Ripples are no higher than this, in m, and travel as if the water were no deeper than this.
const HIGHEST_RIPPLE = 1.0f;
const DEEPEST_RIPPLES = 4.0f;

struct Water {
    // Along x and z.
    lower: vec2f,
    upper: vec2f,
    current: vec3f,
    level: f32,
    // Per wind wave: its cycles a metre along x and z, its amplitude, and its phase in cycles.
    waves: array<vec4f, WAVE_COUNT>,
    // In rad/s.
    frequencies: vec4f,
    // The sum of those amplitudes; and the length over which the surface is about flat.
    swell: f32,
    flat_length: f32,
    bottom: f32,
    density: f32,
    // Multiples of the usual ones.
    drag: f32,
    added_mass: f32,
    // In kg/m²; 0 for no limit.
    most_load: f32,
    // Its ripples: the first cell's slot and middle, how many there are along x and z, and their width.
    first: u32,
    corner: vec2f,
    cells: vec2u,
    cell: f32,
    // Non-zero if those are to start afresh; and if they run off their grid instead of coming back.
    is_new: u32,
    is_open: u32,
    // Non-zero if it has changed, so that all that is in it wakes.
    is_changed: u32,
}

// A hollow that is pressed into the ripples.
struct Drop {
    place: vec2f,
    radius: f32,
    depth: f32,
    water: vec4u,
}

struct Waters {
    all: array<Water, MOST_WATERS>,
    drops: array<Drop, MOST_DROPS>,
    count: u32,
    drop_count: u32,
    ripple_slots: u32,
    compartment_slots: u32,
    // In s: of a step, and of one update of the ripples.
    step_time: f32,
    ripple_time: f32,
    // Non-zero if any water has changed or gone.
    has_changed: u32,
}

struct Ripple {
    // Over the wind waves, in m, and its rate in m/s.
    height: f32,
    rate: f32,
    // 0 on land.
    depth: f32,
}

// A space of air in a body, in that body's frame.
struct Compartment {
    position: vec3f,
    // Or 0.
    body: u32,
    rotation: vec4f,
    half: vec3f,
    shape: u32,
    // The lift that the host has been told of, in the body's axes; and the same for the share that is flooded.
    told_lift: vec3f,
    told_share: f32,
    // Each hole's place, and its area in m².
    breaches: array<vec4f, MOST_BREACHES>,
    breach_count: u32,
    // 0 if the body's own shape displaces the water already.
    displaces: f32,
    // The share of it that is water, and that water's density.
    flooded: f32,
    density: f32,
}

var<uniform> waters: Waters;
var<storage, read_write> ripples: array<Ripple>;
var<storage, read_write> compartments: array<Compartment>;
