// Gives bodies their bounce profiles. A batch has at most one command for each.
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::state::bouncers::{Throw, bouncers};
import package::state::params::params;
import package::state::work;

struct BouncerCommand {
    thrown: Throw,
    body: u32,
}

var<storage, read> bouncer_commands: array<BouncerCommand>;

@compute @workgroup_size(GROUP_SIZE)
fn command_bouncers(thread: Thread) {
    for (var i = thread.id.x; i < work::unless_halted(params.bouncer_commands); i += stride(thread)) {
        bouncers[bouncer_commands[i].body].thrown = bouncer_commands[i].thrown;
    }
}
