// Lets contacts keep last step's colours, counts each body's contacts and passes calm along them.
// One thread per contact; bodies are only written by atomics whose order does not matter.
import package::colouring::graph;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::sleep::calm;
import package::state::{bodies, work};
import package::state::bodies::{motions, nodes};
import package::state::contacts::COLOUR_BITS;
import package::state::params::params;

// The colouring of a contact that moves neither of its bodies.
const IDLE = 0x80u;

@compute @workgroup_size(GROUP_SIZE)
fn keep_colours(thread: Thread) {
    let count = work::count(work::CONTACTS);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        let slot = work::item(work::CONTACTS, i);
        let edge = graph::edge_of(slot);
        let moves_a = bodies::is_movable(motions[edge.body_a].flags);
        let moves_b = bodies::is_movable(motions[edge.body_b].flags);
        let sides = graph::side_bits(moves_a, moves_b);
        let keeps = (edge.colouring & sides) == sides;
        let colouring = select(select(0u, (edge.colouring & COLOUR_BITS) | sides, keeps), IDLE, sides == 0u);
        if colouring != edge.colouring {
            graph::set_colouring(slot, colouring);
        }
        if !keeps {
            work::push(work::UNCOLOURED_EVEN, slot);
        }
        if moves_a {
            attach(edge.body_a, edge.body_b, keeps, colouring);
        }
        if moves_b {
            attach(edge.body_b, edge.body_a, keeps, colouring);
        }
    }
}

fn attach(body: u32, other: u32, keeps: bool, colouring: u32) {
    if keeps {
        atomicOr(&nodes[body].colours, 1u << (colouring & COLOUR_BITS));
    } else {
        atomicAdd(&nodes[body].uncoloured, 1u);
    }
    if params.sleep_steps != 0 && bodies::has(motions[other].flags, bodies::BODY_AWAKE) {
        let passed_on = calm::passed_on(motions[other].calm);
        if passed_on <= motions[body].calm {
            atomicMin(&nodes[body].neighbour_calm, passed_on);
        }
    }
}
