// The Euler equations along one axis, for an ideal gas: MUSCL-Hancock with the MC limiter, and HLLC fluxes.

const GAMMA = 1.4;
// Density and pressure are kept above this share of the still air's.
const THINNEST_GAS = 1e-4;

// `motion` has the axis first, and density last. As a state: velocity and pressure. As a sum or a flux: momentum and energy.
struct Gas {
    motion: vec4f,
    last: f32,
}

// The states at a cell's two faces, half an update later.
struct Faces {
    lower: Gas,
    upper: Gas,
}

fn state_of(sums: Gas) -> Gas {
    let density = max(sums.motion.w, THINNEST_GAS);
    let velocity = sums.motion.xyz / density;
    return Gas(vec4f(velocity, density), max((GAMMA - 1.0) * (sums.last - 0.5 * dot(velocity, sums.motion.xyz)), THINNEST_GAS));
}

fn energy_of(state: Gas) -> f32 {
    return state.last * (1.0 / (GAMMA - 1.0)) + 0.5 * state.motion.w * dot(state.motion.xyz, state.motion.xyz);
}

fn sound_speed(state: Gas) -> f32 {
    return sqrt(GAMMA * state.last / state.motion.w);
}

// What a cell sees beyond a face: its neighbour, or its own image in a wall.
fn beyond(own: Gas, neighbour: Gas, is_closed: bool) -> Gas {
    return Gas(select(neighbour.motion, own.motion * vec4f(-1.0, 1.0, 1.0, 1.0), is_closed), select(neighbour.last, own.last, is_closed));
}

// The median of 0, the central difference and twice each one-sided one.
fn limited(below: vec4f, above: vec4f) -> vec4f {
    return clamp(0.5 * (below + above), min(2.0 * max(below, above), vec4f()), max(2.0 * min(below, above), vec4f()));
}

// `ratio` is the update's time over the cell's width.
fn faces_of(below: Gas, own: Gas, above: Gas, ratio: f32) -> Faces {
    let slope = limited(own.motion - below.motion, above.motion - own.motion);
    let rise = limited(vec4f(own.last - below.last), vec4f(above.last - own.last)).x;
    let speed = own.motion.x;
    let middle = own.motion - 0.5 * ratio * (speed * slope + vec4f(rise / own.motion.w, 0.0, 0.0, own.motion.w * slope.x));
    let pressure = own.last - 0.5 * ratio * (speed * rise + GAMMA * own.last * slope.x);
    // Beside a near vacuum it falls back to first order.
    let is_sound = min(middle.w - 0.5 * abs(slope.w), pressure - 0.5 * abs(rise)) > THINNEST_GAS;
    return Faces(
        Gas(select(own.motion, middle - 0.5 * slope, is_sound), select(own.last, pressure - 0.5 * rise, is_sound)),
        Gas(select(own.motion, middle + 0.5 * slope, is_sound), select(own.last, pressure + 0.5 * rise, is_sound)),
    );
}

fn flux(left: Gas, right: Gas) -> Gas {
    let speeds = vec2f(left.motion.x, right.motion.x);
    let sound = vec2f(sound_speed(left), sound_speed(right));
    let signals = vec2f(min(speeds.x - sound.x, speeds.y - sound.y), max(speeds.x + sound.x, speeds.y + sound.y));
    let swept = vec2f(left.motion.w, right.motion.w) * (signals - speeds);
    let contact = (right.last - left.last + swept.x * speeds.x - swept.y * speeds.y) / (swept.x - swept.y);

    let is_left = contact >= 0.0;
    let own = Gas(select(right.motion, left.motion, is_left), select(right.last, left.last, is_left));
    let signal = select(signals.y, signals.x, is_left);
    let is_supersonic = select(signal <= 0.0, signal >= 0.0, is_left);
    let speed = select(contact, own.motion.x, is_supersonic);
    let pressure = own.last + select(swept.y, swept.x, is_left) * (speed - own.motion.x);
    let per_gap = 1.0 / (signal - speed);
    let squeeze = (signal - own.motion.x) * per_gap;
    let energy = energy_of(own) * squeeze + (pressure * speed - own.last * own.motion.x) * per_gap;
    let carried = own.motion.w * squeeze * speed * vec4f(speed, own.motion.yz, 1.0);
    return Gas(carried + vec4f(pressure, 0.0, 0.0, 0.0), speed * (energy + pressure));
}

// Only pressure passes between a wall and gas that meets it at `speed`.
fn wall_flux(own: Gas, speed: f32) -> Gas {
    let pressure = own.last + own.motion.w * speed * (speed + abs(speed) + sound_speed(own));
    return Gas(vec4f(max(pressure, 0.0), 0.0, 0.0, 0.0), 0.0);
}
