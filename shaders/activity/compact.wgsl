// Turns the three active sets into lists by count, scan and write, all three at once.
// Each thread writes only the totals or list items that the scan gave to it.
import package::common::thread::{GROUP_SIZE, TEAM_SIZE, Thread, stride};
import package::state::{pool, work};
import package::state::params::params;

// Words of a set that are counted together.
const RUN_WORDS = 16u;
// A prime, so that multiplying by it permutes any list whose length it does not divide.
const SHUFFLE_FACTOR = 61u;

var<workgroup> lane_totals: array<vec3u, TEAM_SIZE>;

fn triple(list: u32, index: u32) -> vec3u {
    let at = index * work::SET_COUNT;
    return vec3u(work::item(list, at), work::item(list, at + 1u), work::item(list, at + 2u));
}

fn put_totals(run: u32, totals: vec3u) {
    let at = run * work::SET_COUNT;
    work::put(work::SET_TOTALS, at, totals.x);
    work::put(work::SET_TOTALS, at + 1u, totals.y);
    work::put(work::SET_TOTALS, at + 2u, totals.z);
}

fn members_between(first_word: u32, end_word: u32) -> vec3u {
    var members = vec3u();
    for (var word = first_word; word < end_word; word++) {
        members += countOneBits(triple(work::SETS, word));
    }
    return members;
}

@compute @workgroup_size(GROUP_SIZE)
fn count_sets(thread: Thread) {
    for (var run = thread.id.x; run < work::unless_halted(params.set_runs); run += stride(thread)) {
        put_totals(run, members_between(run * RUN_WORDS, (run + 1u) * RUN_WORDS));
    }
}

// One workgroup. As the step's first serial point, it also empties the scratch lists.
@compute @workgroup_size(TEAM_SIZE)
fn scan_sets(@builtin(local_invocation_index) lane: u32) {
    let runs = work::unless_halted(params.set_runs);
    let share = (runs + TEAM_SIZE - 1u) / TEAM_SIZE;
    let first = min(lane * share, runs);
    let end = min(first + share, runs);
    var total = vec3u();
    for (var run = first; run < end; run++) {
        total += triple(work::SET_TOTALS, run);
    }
    lane_totals[lane] = total;
    workgroupBarrier();

    if first < end {
        var before = vec3u();
        for (var other = 0u; other < lane; other++) {
            before += lane_totals[other];
        }
        for (var run = first; run < end; run++) {
            let members = triple(work::SET_TOTALS, run);
            put_totals(run, before);
            before += members;
        }
        if end == runs {
            start_lists(before);
        }
    }
}

fn start_lists(members: vec3u) {
    atomicStore(&work::work.counters.lengths[work::AWAKE_BODIES], members.x);
    atomicStore(&work::work.counters.lengths[work::ACTIVE_COLLIDERS], members.y);
    atomicStore(&work::work.counters.lengths[work::ACTIVE_PAIRS], members.z);
    for (var list = work::MOVED_COLLIDERS; list <= work::NOTICES; list++) {
        work::clear(list);
    }
    for (var key = 0u; key < work::SORT_KEYS; key++) {
        atomicStore(&work::work.counters.key_counts[key], 0u);
    }
    atomicStore(&work::work.counters.manifold_demand, 0u);
    atomicStore(&work::work.counters.woken, 0u);
    atomicStore(&work::work.counters.bordered, 0u);
    atomicStore(&work::work.counters.stopped, 0u);
    atomicStore(&work::work.counters.impacts, 0u);
    pool::forget_takes(work::PAIR_POOL);
}

@compute @workgroup_size(GROUP_SIZE)
fn list_sets(thread: Thread) {
    for (var word = thread.id.x; word < work::unless_halted(params.set_runs * RUN_WORDS); word += stride(thread)) {
        let bits = triple(work::SETS, word);
        if any(bits != vec3u()) {
            let run = word / RUN_WORDS;
            let before = triple(work::SET_TOTALS, run) + members_between(run * RUN_WORDS, word);
            list_members(work::AWAKE_BODIES, word, bits.x, before.x);
            list_members(work::ACTIVE_COLLIDERS, word, bits.y, before.y);
            list_members(work::ACTIVE_PAIRS, word, bits.z, before.z);
        }
    }
}

fn list_members(list: u32, word: u32, bits: u32, before: u32) {
    let length = work::demand(list);
    let shuffled = params.shuffle != 0u && length % SHUFFLE_FACTOR != 0u;
    var index = before;
    for (var left = bits; left != 0u; left &= left - 1u) {
        var place = index;
        if shuffled {
            place = (length - 1u - index) * SHUFFLE_FACTOR % length;
        }
        work::put(list, place, word * 32u + firstTrailingBit(left));
        index++;
    }
}
