// The contact graph. No two contacts of one colour share a body that they both move, hubs aside.
import package::state::bodies;
import package::state::bodies::nodes;
import package::state::contacts::{COLOURED_FOR_A, COLOURED_FOR_B, Edge};
import package::state::solver::solver_bodies;

// A body with more contacts than this is a hub. Two bodies that are not take at most 30 colours
// between them, so one of the 31 is always left.
const MOST_CONTACTS = 16u;

fn contact_count(body: u32) -> u32 {
    return countOneBits(atomicLoad(&nodes[body].colours)) + atomicLoad(&nodes[body].uncoloured);
}

fn side_bits(a: bool, b: bool) -> u32 {
    return select(0u, COLOURED_FOR_A, a) | select(0u, COLOURED_FOR_B, b);
}

fn needs_colour(body: u32) -> bool {
    return bodies::is_movable(bodies::motions[body].flags) && solver_bodies[body].split == 1.0;
}
