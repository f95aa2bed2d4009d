// Which colliders stop a wave, and what it takes to break them.
import package::common::bounds::Sweep;
import package::common::math;
import package::query::{ray, search};
import package::state::colliders;
import package::state::colliders::placements;

// A loose body is a wall from this many cells across.
const WALL_CELLS = 4.0;
// What breaks below this pressure, in Pa, casts no shadow, and is broken even if it is fixed.
const FRAGILE = 3000.0f;

fn is_wall(slot: u32, cell: f32) -> bool {
    let flags = placements[slot].flags;
    let is_large = 2.0 * math::median(placements[slot].half) >= WALL_CELLS * cell;
    return (flags & colliders::COLLIDER_DYNAMIC) == 0u || colliders::is_bonded(slot) || (is_large && !colliders::has_trait(slot, colliders::TRAIT_CUBE));
}

// The pressure that breaks it, in Pa; 0 if none does.
fn breaking_pressure(slot: u32) -> f32 {
    return bitcast<f32>(colliders::colliders[slot].flags & 0xffff0000u);
}

// The share of what breaks it. A short pulse must make up in impulse: stronger things take longer to give.
fn damage_share(slot: u32, peak: f32, impulse: f32) -> f32 {
    let pressure = breaking_pressure(slot);
    let response_time = 1e-3 * sqrt(pressure / 1000.0);
    return select(0.0, min(peak, impulse / max(response_time, 1e-9)) / max(pressure, 1e-9), pressure > 0.0);
}

fn solids() -> search::Filter {
    return search::solids_without(colliders::TRAIT_CUBE);
}

// Whether a wall other than `skipped` lies between two points. Glass only counts if `by_glass`.
fn is_hidden(start: vec3f, end: vec3f, cell: f32, skipped: u32, by_glass: bool) -> bool {
    let length = distance(start, end);
    let direction = math::direction_or(end - start, vec3f(0.0, 1.0, 0.0));
    var cursor = search::start();
    loop {
        let slot = search::next(&cursor, Sweep(start, vec3f(), direction, length), solids());
        if slot == 0u {
            return false;
        }
        let pressure = breaking_pressure(slot);
        let counts = slot != skipped && is_wall(slot, cell) && (by_glass || pressure == 0.0 || pressure >= FRAGILE);
        if counts && ray::at_collider(slot, start, direction, length).collider != 0u {
            return true;
        }
    }
    return false;
}
