// The graph of contacts and joints. No two edges of one colour share a body that both move, hubs aside.
import package::state::bodies;
import package::state::bodies::nodes;
import package::state::contacts::{COLOURED_FOR_A, COLOURED_FOR_B, Edge, edges};
import package::state::joints::{JOINT_ITEM, joints};
import package::state::solver::solver_bodies;

// A body with more edges than this is a hub. Two bodies that are not take at most 30 colours
// between them, so one of the 31 is always left.
const MOST_CONTACTS = 16u;

// Takes an item of the contact list.
fn edge_of(item: u32) -> Edge {
    if item >= JOINT_ITEM {
        return joints[item - JOINT_ITEM].edge;
    }
    return edges[item];
}

fn set_colouring(item: u32, colouring: u32) {
    if item >= JOINT_ITEM {
        joints[item - JOINT_ITEM].edge.colouring = colouring;
    } else {
        edges[item].colouring = colouring;
    }
}

fn contact_count(body: u32) -> u32 {
    return countOneBits(atomicLoad(&nodes[body].colours)) + atomicLoad(&nodes[body].uncoloured);
}

fn side_bits(a: bool, b: bool) -> u32 {
    return select(0u, COLOURED_FOR_A, a) | select(0u, COLOURED_FOR_B, b);
}

fn needs_colour(body: u32) -> bool {
    return bodies::is_movable(bodies::motions[body].flags) && solver_bodies[body].split == 1.0;
}
