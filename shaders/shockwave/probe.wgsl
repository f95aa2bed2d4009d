// Reads gauges, and answers what points and colliders have received. One thread for each; it writes only its own answer.
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::query::answer::answers;
import package::shockwave::{curve, euler, sample};
import package::shockwave::euler::Gas;
import package::state::{air, colliders, notices, work};
import package::state::air::{AIR_PRESSURE, BLOCK_CELLS, MOST_BLASTS, blasts, exposures, gas, gauges};
import package::state::params::params;

@compute @workgroup_size(GROUP_SIZE)
fn read_gauges(thread: Thread) {
    for (var slot = thread.id.x; slot < work::unless_halted(blasts.gauge_count); slot += stride(thread)) {
        for (var left = gauges[slot].awaited; left != 0u; left &= left - 1u) {
            let blast = firstTrailingBit(left);
            let reading = sample::at(blast, gauges[slot].position, 0u, false);
            if reading.is_complete {
                notices::post_vectors(notices::NOTICE_GAUGED, slot, blast, vec2i(), vec3f(reading.arrival, reading.peak, reading.impulse), vec3f());
            }
        }
    }
}

// A question comes in its answer's place: the point in the last row, or else a collider in `second`.
// The answer is peak, impulse, heat and radiation, then the pressure now and the radius rule's power.
@compute @workgroup_size(GROUP_SIZE)
fn expose_points(thread: Thread) {
    for (var i = thread.id.x; i < work::unless_halted(params.query_count); i += stride(thread)) {
        let point = answers[i].values[3].xyz;
        var received = vec4f();
        var now = vec4f();
        for (var blast = 0u; blast < MOST_BLASTS && answers[i].second == 0u; blast++) {
            if has_gone_off(blast) {
                let reading = sample::at(blast, point, 0u, true);
                let range = distance(point, blasts.all[blast].position);
                let has_come = f32(reading.peak > 0.0);
                let seen = has_come * f32(reading.is_exposed);
                received += vec4f(max(reading.peak - received.x, 0.0), reading.impulse, seen * curve::heat(blast, range), has_come * curve::radiation(blast, range));
                let fading = exp(-clamp((air::air.times[blast] - reading.arrival) * reading.peak / max(reading.impulse, 1e-20), 0.0, 80.0));
                now += vec4f(select(reading.peak * fading, 0.0, reading.is_in_grid), max(seen * curve::power(blast, range) - now.y, 0.0), 0.0, 0.0);
            }
        }
        answers[i].values[0] = received;
        answers[i].values[1] = now;
    }
}

fn has_gone_off(blast: u32) -> bool {
    return blasts.all[blast].scale > 0.0 && blasts.all[blast].followed_from < params.step;
}

@compute @workgroup_size(GROUP_SIZE)
fn finish_exposures(thread: Thread) {
    for (var i = thread.id.x; i < work::unless_halted(params.query_count); i += stride(thread)) {
        let slot = answers[i].second;
        let exposure = &exposures[slot];
        if slot != 0u && all(exposure.id == colliders::colliders[slot].id) {
            answers[i].values[0] = vec4f(exposure.peak, exposure.impulse, exposure.heat, exposure.radiation);
        }
        for (var blast = 0u; blast < MOST_BLASTS && slot == 0u; blast++) {
            if has_gone_off(blast) && sample::is_running(blast) && sample::is_in_grid(blast, answers[i].values[3].xyz) {
                answers[i].values[1].x += pressure_at(blasts.all[blast].grid, answers[i].values[3].xyz);
            }
        }
    }
    if thread.id.x == 0u && !work::halted() {
        atomicStore(&work::work.counters.lengths[work::ANSWERS], params.query_count);
    }
}

fn pressure_at(grid: u32, point: vec3f) -> f32 {
    let cell = vec3i(floor(air::in_cells(grid, point)));
    if !air::is_known(grid, air::block_of(cell)) {
        return 0.0;
    }
    let at = air::gas_start(grid, air::air.grids[grid].updates, air::block_of(cell)) + air::index_in_block(cell);
    let sums = Gas(vec4f(gas[at + BLOCK_CELLS], gas[at + 2u * BLOCK_CELLS], gas[at + 3u * BLOCK_CELLS], gas[at]), gas[at + 4u * BLOCK_CELLS]);
    return (euler::state_of(sums).last - 1.0) * AIR_PRESSURE;
}
