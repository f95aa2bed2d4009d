// A counting sort of the contacts by colour. The order within a colour reaches no result.
import package::colouring::graph;
import package::colouring::keep::IDLE;
import package::common::thread::TEAM_SIZE;
import package::state::contacts::COLOUR_BITS;
import package::state::joints::JOINT_ITEM;
import package::state::solver::schedule;
import package::state::work;
import package::state::work::SORT_KEYS;

const RANK_BITS = 26u;
const UNSORTED = 0xffffffffu;
// Contacts that one thread ranks between barriers.
const RANK_BATCH = 4u;

var<workgroup> block_counts: array<atomic<u32>, SORT_KEYS>;
var<workgroup> item_count: u32;

// Gives each contact its key and its rank within that key. A workgroup counts a block of contacts
// in its own memory first, so that the global counters are not fought over.
@compute @workgroup_size(TEAM_SIZE)
fn rank_contacts(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    if lane == 0u {
        item_count = work::count(work::CONTACTS);
    }
    let count = workgroupUniformLoad(&item_count);
    let block = TEAM_SIZE * RANK_BATCH;
    for (var first = group.x * block; first < count; first += groups.x * block) {
        let end = min(first + block, count);
        if lane < SORT_KEYS {
            atomicStore(&block_counts[lane], 0u);
        }
        workgroupBarrier();
        for (var i = first + lane; i < end; i += TEAM_SIZE) {
            let item = work::item(work::CONTACTS, i);
            let colouring = graph::edge_of(item).colouring;
            var ranked = UNSORTED;
            if colouring != IDLE {
                let key = 2u * (colouring & COLOUR_BITS) + u32(item >= JOINT_ITEM);
                ranked = (key << RANK_BITS) | atomicAdd(&block_counts[key], 1u);
            }
            work::put(work::SORT_RANKS, i, ranked);
        }
        workgroupBarrier();
        if lane < SORT_KEYS && atomicLoad(&block_counts[lane]) != 0u {
            atomicStore(&block_counts[lane], atomicAdd(&work::work.counters.key_counts[lane], atomicLoad(&block_counts[lane])));
        }
        workgroupBarrier();
        for (var i = first + lane; i < end; i += TEAM_SIZE) {
            let ranked = work::item(work::SORT_RANKS, i);
            if ranked != UNSORTED {
                work::put(work::SORT_RANKS, i, ranked + atomicLoad(&block_counts[ranked >> RANK_BITS]));
            }
        }
        workgroupBarrier();
    }
}

// One thread. While the GPU is halted the schedule is empty, which stops the sweeps.
@compute @workgroup_size(1)
fn schedule_colours() {
    var start = 0u;
    var colours = 0u;
    for (var key = 0u; key < SORT_KEYS; key++) {
        schedule.starts[key] = start;
        work::put(work::KEY_STARTS, key, start);
        let count = work::unless_halted(atomicLoad(&work::work.counters.key_counts[key]));
        start += count;
        colours = select(colours, key / 2u + 1u, count != 0u);
    }
    schedule.starts[SORT_KEYS] = start;
    schedule.colours = colours;
}

// Where the constraint of the i-th contact is stored.
fn place_of(i: u32) -> u32 {
    let ranked = work::item(work::SORT_RANKS, i);
    return work::item(work::KEY_STARTS, ranked >> RANK_BITS) + (ranked & ((1u << RANK_BITS) - 1u));
}

fn is_solved_contact(i: u32) -> bool {
    return work::item(work::SORT_RANKS, i) != UNSORTED && work::item(work::CONTACTS, i) < JOINT_ITEM;
}
