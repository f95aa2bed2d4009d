// Colours new contacts in rounds. Each bids on its bodies; one that holds both takes the lowest
// colour that is free on them. Bids depend on the colliders and the round, never on list order.
import package::colouring::graph;
import package::common::math;
import package::common::thread::{GROUP_SIZE, TEAM_SIZE, Thread, stride};
import package::state::bodies::nodes;
import package::state::contacts::Edge;
import package::state::params::dispatch;
import package::state::work;

// A body gains a colour about every other round, and needs at most 16.
const ROUND_LIMIT = 1023u;

var<workgroup> waiting: u32;

fn list_of(round: u32) -> u32 {
    return work::UNCOLOURED_EVEN + (round & 1u);
}

// Odd, and below every bid of an earlier round, so that bids need no clearing.
fn bid_of(edge: Edge, round: u32) -> u32 {
    // The bodies part the rare edges whose luck is the same.
    let luck = math::hash_pair(math::hash_pair(edge.luck, round), edge.body_a + 3u * edge.body_b);
    return ((ROUND_LIMIT - 1u - round) << 22u) | (luck >> 10u) | 1u;
}

fn bid_on(body: u32, bid: u32) {
    // Equal bids undercut themselves, so that neither wins.
    if graph::needs_colour(body) && atomicMin(&nodes[body].bid, bid) == bid {
        atomicMin(&nodes[body].bid, bid - 1u);
    }
}

fn place_bids(round: u32, first: u32, step: u32) {
    let count = work::count(list_of(round));
    for (var i = first; i < count; i += step) {
        let slot = work::item(list_of(round), i);
        let edge = graph::edge_of(slot);
        let bid = bid_of(edge, round);
        bid_on(edge.body_a, bid);
        bid_on(edge.body_b, bid);
    }
    if first == 0u {
        work::clear(list_of(round + 1u));
    }
}

fn claim_colours(round: u32, first: u32, step: u32) {
    let count = work::count(list_of(round));
    for (var i = first; i < count; i += step) {
        let slot = work::item(list_of(round), i);
        let edge = graph::edge_of(slot);
        let bid = bid_of(edge, round);
        let a = edge.body_a;
        let b = edge.body_b;
        let for_a = graph::needs_colour(a);
        let for_b = graph::needs_colour(b);
        if (for_a && atomicLoad(&nodes[a].bid) != bid) || (for_b && atomicLoad(&nodes[b].bid) != bid) {
            work::push(list_of(round + 1u), slot);
            continue;
        }
        // Colour 0 is solved last. It is kept for contacts with what cannot move, so that those win.
        let taken = select(0u, atomicLoad(&nodes[a].colours), for_a)
            | select(0u, atomicLoad(&nodes[b].colours), for_b)
            | select(0u, 1u, for_a && for_b);
        let colour = firstTrailingBit(~taken);
        if for_a {
            atomicOr(&nodes[a].colours, 1u << colour);
        }
        if for_b {
            atomicOr(&nodes[b].colours, 1u << colour);
        }
        graph::set_colouring(slot, colour | graph::side_bits(for_a, for_b));
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn bid_for_colours(thread: Thread) {
    place_bids(dispatch.argument, thread.id.x, stride(thread));
}

@compute @workgroup_size(GROUP_SIZE)
fn claim_won_colours(thread: Thread) {
    claim_colours(dispatch.argument, thread.id.x, stride(thread));
}

// One workgroup plays the remaining rounds, so the host's guess at their number changes nothing.
@compute @workgroup_size(TEAM_SIZE)
fn finish_colouring(@builtin(local_invocation_index) lane: u32) {
    for (var round = dispatch.argument; round < ROUND_LIMIT; round++) {
        if lane == 0u {
            waiting = work::count(list_of(round));
        }
        if workgroupUniformLoad(&waiting) == 0u {
            break;
        }
        place_bids(round, lane, TEAM_SIZE);
        storageBarrier();
        claim_colours(round, lane, TEAM_SIZE);
        storageBarrier();
    }
}
