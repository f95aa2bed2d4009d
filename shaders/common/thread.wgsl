// Kernels stride over their items, so any dispatch width gives the same result.

const GROUP_SIZE = 64u;
// For kernels whose threads cooperate, often as a single workgroup.
const TEAM_SIZE = 128u;

struct Thread {
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
}

fn stride(thread: Thread) -> u32 {
    return thread.groups.x * GROUP_SIZE;
}
